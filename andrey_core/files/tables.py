"""A table from a file, through a reader."""

import pandas as pd

from andrey_core.config import build
from andrey_core.files import PathLike
from andrey_core.files.inputs import reading
from andrey_core.registry import builtin

DEFAULT_READER = builtin("any")


def read_table(path: PathLike, *, sheet: str | None = None) -> pd.DataFrame:
    """Reads CSV, TSV or other delimited text (gzipped or not), Excel or Parquet.

    The path ``"-"`` is standard input. ``sheet`` names an Excel sheet, where several hold a table.
    """
    with reading(path):
        return build("reader", DEFAULT_READER, sheet=sheet).read_table(path)
