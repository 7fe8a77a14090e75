"""A table as CSV in which a spreadsheet finds only text and numbers."""

from __future__ import annotations

import csv
from typing import TYPE_CHECKING

from andrey_core.display import safe

if TYPE_CHECKING:
    import pandas as pd

FORMULA_STARTS = ("=", "+", "-", "@")


def to_csv(table: pd.DataFrame) -> bytes:
    # Quotes keep a name whole in a spreadsheet that also splits at semicolons.
    rows = table.map(_cell).to_csv(
        header=False, index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n"
    )
    text = ",".join(str(_cell(name)) for name in table.columns) + "\r\n" + rows
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _cell(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(FORMULA_STARTS) + safe(value)
