"""A table as CSV in which a spreadsheet finds only text and numbers."""

from __future__ import annotations

import csv
import re
from typing import TYPE_CHECKING

from andrey_core.display import safe

if TYPE_CHECKING:
    import pandas as pd

# A lone sign is text to a spreadsheet. Text with apostrophes before a formula gets one more, so
# that taking one off gives back what was written.
FORMULA = re.compile(r"(?![-+] *\Z)'*\s*[-=+@]")


def to_csv(table: pd.DataFrame) -> bytes:
    """The content of a CSV file that holds ``table``, without its index.

    >>> import pandas as pd
    >>> to_csv(pd.DataFrame({"name": ["=1+1"], "sign": ["-"]})).decode().split()
    ['name,sign', '"\\'=1+1","-"']
    """
    # Quotes keep a name whole in a spreadsheet that also splits at semicolons.
    rows = table.map(_cell).to_csv(
        header=False, index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\r\n"
    )
    text = ",".join(str(_cell(name)) for name in table.columns) + "\r\n" + rows
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def unescaped(cell: str) -> str:
    """The text of a ``cell`` without the apostrophe that ``to_csv`` may have put before it.

    >>> unescaped("'-logP"), unescaped("'tis")
    ('-logP', "'tis")
    """
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell[1:]) else cell


def _cell(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    if not isinstance(value, str):
        return value
    text = safe(value)
    return "'" * bool(FORMULA.match(text)) + text
