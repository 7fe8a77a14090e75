"""Finds the header among the first rows of a text file or a sheet, below any titles."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from andrey_core.errors import DataError
from andrey_readers.parsing.spellings import is_missing_number, is_number, quantity

Rows = Sequence[Sequence[str]]
MOST_ROWS_SEARCHED = 200
MOST_COLUMNS_JUDGED = 50
CELLS_JUDGED = 10


class Header(NamedTuple):
    """``names`` is None where the table has no header. The data begin at row ``start``."""

    names: list[str] | None
    start: int


def find_header(rows: Rows, stated: int | None = None, *, lowest: bool = False) -> Header:
    """The header is the row, above the data, with most words where the data have numbers.

    ``stated`` is the user's row from 1, or 0 for none. Of rows that tie the upper wins, since the
    lower may hold units; ``lowest`` is for files in which a title splits into cells as well.
    """
    filled = {
        at: {column for column, cell in enumerate(row) if cell}
        for at, row in enumerate(rows)
        if any(row)
    }
    if not filled:
        raise DataError("The table is empty.")
    if stated == 0:
        return Header(None, min(filled))
    if stated:
        if stated - 1 not in filled:
            raise DataError(f"Row {stated:,} is empty, and so cannot be the header.")
        return _header_at(rows, stated - 1)
    body = list(filled)[len(filled) // 2 :]
    used = sorted(set().union(*(filled[at] for at in body)))
    wide = [at for at in filled if len(filled[at]) > len(used) / 2] or list(filled)
    units = {}
    for column in used[:MOST_COLUMNS_JUDGED]:
        if mostly_numbers(cells := [rows[at][column] for at in body if column in filled[at]]):
            units[column] = set(map(_unit, cells)) - {None}

    if not units:
        top = next((at for at in wide if len(filled[at] | {0}) >= len(used)), wide[0])
    elif merits := _merits(rows, wide, units):
        top = max(reversed(merits) if lowest else merits, key=merits.__getitem__)
    elif not _counts_up(rows[top := wide[0]]):
        return Header(None, top)
    return _header_at(rows, top)


def _header_at(rows: Rows, top: int) -> Header:
    return Header([rows[top][0].removeprefix("# "), *rows[top][1:]], top + 1)


def mostly_numbers(cells: Iterable[str]) -> bool:
    filled = [cell for cell in cells if not is_missing_number(cell)][:CELLS_JUDGED]
    return 2 * sum(map(is_number, filled)) > len(filled)


def _unit(cell: str) -> str | None:
    """None for a word. The name ``10m`` differs from the numbers below it by its unit."""
    number = quantity(cell, ".") or quantity(cell, ",")
    return number.unit if number else None


def _merits(
    rows: Rows, wide: list[int], units: dict[int, set[str | None]]
) -> dict[int, tuple[int, bool, int]]:
    """How much like a header each row above the first row of numbers is.

    On a tie, comments and details that an empty row sets off lose.
    """
    merits: dict[int, tuple[int, bool, int]] = {}
    block = 0
    for at, row in enumerate(rows):
        block += not any(row)
        cells = {column: cell for column, cell in enumerate(row) if column in units}
        cells = {column: cell for column, cell in cells.items() if not is_missing_number(cell)}
        words = sum(_unit(cell) not in units[column] for column, cell in cells.items())
        if cells and not words and (merits or at in wide):
            break
        if words and at in wide:
            merits[at] = (words, not row[0].startswith("#"), block)
    return merits


def _counts_up(row: Sequence[str]) -> bool:
    """Whether a row of numbers is a header all the same: 0, 1, 2, or a run of years."""
    numbers = list(filter(is_number, row))
    if not all(map(str.isdecimal, numbers)):
        return False
    steps = {float(second) - float(first) for first, second in pairwise(numbers)}
    return steps == {1} or (len(numbers) > 3 and len(steps) == 1 and min(steps) > 0)
