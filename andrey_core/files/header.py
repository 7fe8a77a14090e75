"""Finds the header among the first rows of a text file or a sheet, below any titles."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from andrey_core.errors import DataError
from andrey_core.intake.spellings import is_missing_number, is_number, quantity

Rows = Sequence[Sequence[str]]
MOST_ROWS_SEARCHED = 200
MOST_COLUMNS_JUDGED = 50


class Header(NamedTuple):
    """``names`` is None where the table has no header. The data begin at row ``start``."""

    names: list[str] | None
    start: int


def find_header(rows: Rows) -> Header:
    """The header is the row, just above the data, with most words where the data have numbers."""
    filled = {
        at: {c for c, cell in enumerate(row) if cell} for at, row in enumerate(rows) if any(row)
    }
    if not filled:
        raise DataError("The table is empty.")
    body = list(filled)[len(filled) // 2 :]
    used = sorted(set().union(*(filled[at] for at in body)))
    numeric = [
        column
        for column in used[:MOST_COLUMNS_JUDGED]
        if mostly_numbers([rows[at][column] for at in body if column in filled[at]])
    ]
    first = next(iter(filled))
    wide = [at for at in filled if len(filled[at]) > len(used) / 2] or [first]
    words_in: dict[int, int] = {}
    for at in filled if numeric else ():
        cells = [rows[at][column] for column in numeric if column in filled[at]]
        cells = [cell for cell in cells if not is_missing_number(cell)]
        words = sum(not is_number(cell) for cell in cells)
        if cells and not words and (words_in or at in wide):
            break
        if words and at in wide:
            # An empty row ends a block of details about the export.
            words_in = (words_in if at - 1 in filled else {}) | {at: words}
    if words_in:
        top = max(words_in, key=lambda at: (words_in[at], not rows[at][0].startswith("#")))
    elif not numeric:
        top = next((at for at in wide if len(filled[at] | {0}) >= len(used)), wide[0])
    elif not _counts_up(rows[top := wide[0]]):
        return Header(None, top)
    return Header([rows[top][0].removeprefix("# "), *rows[top][1:]], top + 1)


def mostly_numbers(cells: Sequence[str]) -> bool:
    verdicts = [is_number(cell) for cell in cells[:10] if not is_missing_number(cell)]
    return 2 * sum(verdicts) > len(verdicts)


def _counts_up(row: Sequence[str]) -> bool:
    """Whether a row of numbers is a header all the same: 0, 1, 2, or a run of years."""
    numbers = [each.value for cell in row if (each := quantity(cell, "."))]
    steps = {second - first for first, second in pairwise(numbers)}
    even = steps == {1} or (len(numbers) > 3 and len(steps) == 1 and min(steps) > 0)
    return even and all(cell.isdecimal() for cell in row if cell)
