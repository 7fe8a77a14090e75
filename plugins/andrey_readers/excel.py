"""Excel workbooks. Only filled cells are kept, since a sheet's declared size means little."""

import re
from collections import Counter
from collections.abc import Iterator
from datetime import datetime, time
from itertools import islice, pairwise
from typing import IO, Any

import pandas as pd

from andrey_core.errors import ConfigError, DataError, nearest
from andrey_core.intake import check_size
from andrey_readers.extras import using
from andrey_readers.header import MOST_ROWS_SEARCHED, find_header
from andrey_readers.overrides import Overrides
from andrey_readers.parsing.spellings import tidy

LEAST_ROWS_OF_A_TABLE = 10
# More empty columns than a screen shows: what lies beyond them is out of its author's sight.
MOST_EMPTY_COLUMNS = 50
_MERGE = re.compile(rb"mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)[\"']")
_CHUNK = 2**20

# The filled cells of each row that has any; rows and columns count from 1.
Grid = dict[int, dict[int, Any]]
# First column, first row, last column, last row.
Range = tuple[int, int, int, int]


def read_excel(file: IO[bytes], stated: Overrides) -> tuple[list[str] | None, pd.DataFrame]:
    """The header and the rows below it, from the stated sheet or else the one with a table."""
    with using("openpyxl", "excel"):
        import openpyxl

        book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheet = _choose({sheet.title: sheet for sheet in book.worksheets}, stated.sheet)
        grid, merges = dict(_filled_rows(sheet)), _merges(sheet)
    columns = _columns(grid)
    check_size(len(grid), len(columns))
    for merge in merges:
        _fill(grid, merge, across=False)
    top = min(grid, default=1)
    numbers = range(1, stated.header + 1) if stated.header else _head_rows(grid, top)
    head = [[tidy(grid.get(row, {}).get(column, "")) for column in columns] for row in numbers]
    names, start = find_header(head, stated.header)
    last_above = numbers[start - 1] if start else 0
    for merge in (merge for merge in merges if merge[1] > last_above):
        _fill(grid, merge, across=True)
    if names:
        names = _with_groups(names, columns, grid, merges, last_above)
    rows = [[cells.get(at) for at in columns] for row, cells in grid.items() if row > last_above]
    return names, pd.DataFrame(rows, columns=range(len(columns)), dtype=object)


def _head_rows(grid: Grid, top: int) -> list[int]:
    """The first filled rows, with one empty row for each gap between them."""
    filled = list(islice(grid, MOST_ROWS_SEARCHED))
    return sorted({*filled, *(row - 1 for row in filled if row > top)})


def _choose(sheets: dict[str, Any], name: str | None) -> Any:
    if name is not None:
        if name not in sheets:
            raise ConfigError(
                f"There is no sheet {name!r}.{nearest(name, sheets)} The sheets are {[*sheets]}."
            )
        return sheets[name]
    heads = {
        name: [len(cells) for _, cells in islice(_filled_rows(sheet), MOST_ROWS_SEARCHED)]
        for name, sheet in sheets.items()
        if sheet.sheet_state == "visible"
    }
    tables = [
        name
        for name, sizes in heads.items()
        if len(sizes) >= LEAST_ROWS_OF_A_TABLE and max(sizes) > 1
    ]
    if len(tables) > 1:
        raise DataError(
            f"The sheets {tables} each hold a table. Choose one with --sheet or sheet=."
        )
    return sheets[tables[0] if tables else max(heads, key=lambda name: sum(heads[name]))]


def _filled_rows(sheet: Any) -> Iterator[tuple[int, dict[int, Any]]]:
    sheet.reset_dimensions()  # some programs declare a wrong size, which would cut or pad the rows
    for number, row in enumerate(sheet.iter_rows(), 1):
        if cells := {cell.column: _value(cell) for cell in row if cell.value not in (None, "")}:
            yield number, cells


def _value(cell: Any) -> Any:
    """A time that is shown without hours, as in 04:30 for mm:ss, is a duration."""
    if isinstance(cell.value, time) and "h" not in cell.number_format.lower():
        return datetime.combine(datetime.min, cell.value) - datetime.min
    return cell.value


def _merges(sheet: Any) -> list[Range]:
    """openpyxl lists merged cells only by building an object for each, which takes gigabytes."""
    from openpyxl.utils import range_boundaries

    found, tail = set(), b""
    with sheet._get_source() as source:
        while chunk := source.read(_CHUNK):
            found |= set(_MERGE.findall(tail + chunk))
            tail = chunk[-64:]  # a tag may lie across two chunks
    return sorted(range_boundaries(reference.decode()) for reference in found)


def _columns(grid: Grid) -> list[int]:
    from openpyxl.utils import get_column_letter

    counts = Counter(column for cells in grid.values() for column in cells)
    columns = sorted(counts)
    for before, column in pairwise(columns):
        if column - before > MOST_EMPTY_COLUMNS and 2 * counts[column] < len(grid):
            row = next(row for row, cells in grid.items() if column in cells)
            value = tidy(grid[row][column])[:30]
            raise DataError(
                f"The cell {get_column_letter(column)}{row} holds {value!r}, "
                f"far to the right of the table, which ends at column {get_column_letter(before)}. "
                "Delete that cell."
            )
    return list(range(columns[0], columns[-1] + 1)) if columns else []


def _fill(grid: Grid, merge: Range, across: bool) -> None:
    """Repeats a merged value in the rows that hold more than it, and so are no title or note."""
    left, top, right, bottom = merge
    if (value := grid.get(top, {}).get(left)) is None:
        return
    for row in range(top, min(bottom, next(reversed(grid))) + 1):
        if (cells := grid.get(row)) and not all(left <= column <= right for column in cells):
            cells.update(dict.fromkeys(range(left, (right if across else left) + 1), value))


def _with_groups(
    names: list[str], columns: list[int], grid: Grid, merges: list[Range], header: int
) -> list[str]:
    """Where names repeat, as "before" under "weight" and "pulse", the cell above joins in."""
    if max(Counter(filter(None, names)).values(), default=0) < 2:
        return names
    groups = {
        column: tidy(grid.get(top, {}).get(left, ""))
        for left, top, right, bottom in merges
        if bottom == header - 1
        for column in range(left, right + 1)
    }
    return [
        f"{groups.get(column, '')} {name}".strip() if name else ""
        for column, name in zip(columns, names, strict=True)
    ]
