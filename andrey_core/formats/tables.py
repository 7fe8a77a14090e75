"""A table from a file, through a reader."""

from typing import Any

import pandas as pd

from andrey_core.config import build
from andrey_core.defaults import DEFAULTS
from andrey_core.errors import PluginError
from andrey_core.files import PathLike, named_by_extension
from andrey_core.files.inputs import reading


def read_table(path: PathLike, *, reader: Any = None, **options: Any) -> pd.DataFrame:
    """Reads CSV, TSV or other delimited text (gzipped or not), Excel or Parquet.

    Args:
        path: The file, or ``"-"`` for standard input.
        reader: A spec. By default it is a plugin named after the file's extension, if one is
            installed, and else the built-in reader, which tells the format from the content.
        **options: The reader's parameters, for when a guess is wrong. The built-in one takes
            ``sheet``, ``separator``, ``decimal``, ``header`` (a row from 1, or 0 for none),
            ``empty`` (more words that mean an empty cell) and ``kinds`` (for a column's name, one
            of number, category, identifier, date, day-first and month-first).

    Returns:
        The table without titles, notes or totals, and with its numbers as numbers.

    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "beds.csv")
    ...     _ = path.write_text("bed;crop\\n7;1,5\\n9;lost\\n")
    ...     table = read_table(path, empty=["lost"], kinds={"bed": "category"})
    >>> table["crop"].tolist(), table["bed"].tolist()
    ([1.5, nan], ['7', '9'])
    """
    if reader is None:
        reader = named_by_extension("reader", path) or DEFAULTS["reader"]
    given = {key: value for key, value in options.items() if value is not None}
    component = build("reader", reader, **given)
    with reading(path):
        table = component.read_table(path)
    if not isinstance(table, pd.DataFrame):
        raise PluginError(f"The reader {reader!r} did not return a DataFrame.")
    return table
