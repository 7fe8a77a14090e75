"""Parquet files, whose columns keep the types that they were saved with."""

from typing import IO

import pandas as pd

from andrey_core.intake import check_size
from andrey_readers.extras import using


def read_parquet(file: IO[bytes]) -> pd.DataFrame:
    with using("pyarrow", "parquet"):
        import pyarrow.parquet

        metadata = pyarrow.parquet.read_metadata(file)
        check_size(metadata.num_rows, metadata.num_columns)
        frame = pd.read_parquet(file)
        # An index of dates is worth keeping even without a name.
        if isinstance(frame.index, pd.DatetimeIndex | pd.PeriodIndex) and not frame.index.name:
            frame = frame.rename_axis("time")
        named = [name for name in frame.index.names if name not in (None, *frame.columns)]
        frame = frame.reset_index(named).reset_index(drop=True)
        # pyarrow restores a category of text, but one of numbers only stands in pandas' own notes.
        notes = metadata.schema.to_arrow_schema().pandas_metadata or {}
        declared = {
            column["name"]: bool((column["metadata"] or {}).get("ordered"))
            for column in notes.get("columns", ())
            if column["pandas_type"] == "categorical"
        }
        for name, column in frame.items():
            if str(name) in declared and not isinstance(column.dtype, pd.CategoricalDtype):
                frame[name] = pd.Categorical(column, ordered=declared[str(name)])
        return frame
