"""The default parser: from a DataFrame to a table."""

import attrs
import numpy as np
import pandas as pd

from andrey_core.column import Column
from andrey_core.intake import IDENTIFIERS, labels_of
from andrey_core.table import Table
from andrey_readers.parsing.columns import encode, encode_identifier
from andrey_readers.parsing.dates import join_clock


@attrs.frozen(kw_only=True)
class AutoParser:
    """Tells numbers, dates, categories, identifiers and free text apart, as people write them.

    >>> table = AutoParser().parse(pd.DataFrame({"crop": ["1,5 kg", "n/a"], "bed": ["a", "b"]}))
    >>> table.values.tolist(), table.columns[1].kind
    ([[1.5, 0.0], [nan, 1.0]], 'category')
    """

    def parse(self, frame: pd.DataFrame) -> Table:
        """The table of a ``frame``. One of 64-bit floats is used in place, without a copy."""
        labels = labels_of(frame.columns)
        identifiers = frame.attrs.get(IDENTIFIERS, ())
        if not identifiers and all(dtype == np.float64 for dtype in frame.dtypes):
            return Table(frame.to_numpy(), tuple(map(Column, labels)))
        values = np.empty(frame.shape, order="F")
        columns = []
        for index, (_, series) in enumerate(frame.items()):
            encoder = encode_identifier if labels[index] in identifiers else encode
            column, values[:, index] = encoder(series, labels[index])
            columns.append(column)
        dates = [values[:, at] for at, column in enumerate(columns) if column.kind == "date"]
        if len(dates) == 2:
            join_clock(*sorted(dates, key=lambda seconds: -np.abs(np.nan_to_num(seconds)).max()))
        return Table(values, tuple(columns))
