"""Text tables: finds the separator, checks every line, and lets pandas parse."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from operator import ge
from statistics import median_high
from typing import IO, Any

import pandas as pd

from andrey_core.display import counted
from andrey_core.errors import DataError
from andrey_core.files.inputs import ENCODING
from andrey_core.intake import check_size
from andrey_core.intake.spellings import MISSING, MISSING_NUMBER, decimal_mark, is_number, tidy
from andrey_readers.header import (
    MOST_COLUMNS_JUDGED,
    MOST_ROWS_SEARCHED,
    Rows,
    find_header,
    mostly_numbers,
)

# In order of preference on a tie: a comma may also be a decimal mark.
SEPARATORS = "\t;|,"
MOST_LINE_LENGTH = 2**20
ROWS_BETWEEN_SIZE_CHECKS = 1000
# Older pandas may be off in the last bit, which would change the hash of unchanged data.
PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
EXACT_FLOATS: dict[str, Any] = {"float_precision": "round_trip"} if PANDAS < (3, 1) else {}


def read_delimited(file: IO[bytes]) -> tuple[list[str] | None, pd.DataFrame, str | None]:
    """The header, the rows below it, and the decimal mark if the file shows it."""
    with io.TextIOWrapper(file, ENCODING) as text:
        separator, head = _head(text)
        names, start = find_header(head)
        body = [row for row in head[start:] if any(row)]
        if names and _has_row_names(names, body):
            names = ["", *names]
        width = _width(names or head[start], body)
        check_size(len(body), width)
        _check_lines(islice(_records(text, separator), start, None), width)
        if not body:
            return names, pd.DataFrame(columns=range(width)), None
        decimal = decimal_mark(cell for row in body for cell in row[:MOST_COLUMNS_JUDGED])
        decimal = decimal or ("." if separator == "," else None)
        if decimal is None and separator == ";":
            _refuse_doubtful_points(body)
        text.seek(0)
        for _ in islice(_records(text, separator), head.index(body[0], start)):
            pass  # leaves the file at the first row of data
        # Numbers with the other mark stay text, and are settled a column at a time.
        mark = decimal or ("," if separator == ";" else ".")
        missing = dict(enumerate(map(_missing, islice(zip_longest(*body, fillvalue=""), width))))
        return names, _parse(text, separator, missing, "." if mark == separator else mark), decimal


def read_cells(file: IO[bytes]) -> list[list[str]]:
    """Every row of a small file, as text."""
    with io.TextIOWrapper(file, ENCODING) as text:
        return [list(map(tidy, row)) for _, row in _records(text, _head(text)[0])]


def _lines(text: IO[str]) -> Iterator[str]:
    text.seek(0)
    while line := text.readline(MOST_LINE_LENGTH + 1):
        if len(line) > MOST_LINE_LENGTH:
            raise DataError(f"A line is longer than the limit of {MOST_LINE_LENGTH:,} characters.")
        yield line.rstrip(" \n") + "\n"


def _reader(lines: Iterable[str], separator: str, strict: bool) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _records(text: IO[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row from the top, with the number of the line that it starts on."""
    reader, line = _reader(_lines(text), separator, strict=True), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"Line {line:,} cannot be split into cells ({error}). Check its quotation marks."
        ) from error


def _head(text: IO[str]) -> tuple[str, list[list[str]]]:
    separator = _separator(list(islice(_lines(text), MOST_ROWS_SEARCHED)))
    head = []
    for _, row in islice(_records(text, separator), MOST_ROWS_SEARCHED):
        check_size(1, len(row))
        head.append(list(map(tidy, row)))
    if head and re.match("sep=", "".join(head[0])):
        head[0] = []
    return separator, head


def _separator(lines: list[str]) -> str:
    """Spaces also stand inside cells, so they must do at least as well in every respect."""
    merits = {separator: _merit(lines, separator) for separator in SEPARATORS}
    best, spaces = max(merits, key=merits.__getitem__), _merit(lines, " ")
    return " " if spaces != merits[best] and all(map(ge, spaces, merits[best])) else best


def _merit(lines: list[str], separator: str) -> tuple[bool, int, int]:
    """Whether most lines split alike, how many numbers that lays bare in each, and in how many."""
    try:
        rows = [row for row in _reader(lines, separator, strict=False) if row]
    except csv.Error:
        rows = []
    for width, alike in Counter(len(row) for row in rows if len(row) > 1).most_common(1):
        sample = [row[:MOST_COLUMNS_JUDGED] for row in rows if len(row) == width][-20:]
        numbers = median_high(sum(is_number(cell.strip()) for cell in row) for row in sample)
        return 2 * alike > len(rows), numbers, alike
    return False, 0, 0


def _extent(row: Iterable[str]) -> int:
    return max((at for at, cell in enumerate(row, 1) if cell), default=0)


def _width(top: list[str], body: Rows) -> int:
    """Empty cells at the end of every row do not count."""
    return min(len(top), max(map(_extent, [top, *body])))


def _has_row_names(names: list[str], body: Rows) -> bool:
    """R writes a name at the start of each row, and no header for those names."""
    firsts = [row[0] for row in body]
    if len(set(firsts)) < max(len(body), 3) or {len(row) for row in body} != {len(names) + 1}:
        return False
    numbered = all(map(str.isdecimal, firsts)) and firsts == sorted(firsts, key=int)
    return any(row[-1] for row in body) and (numbered or not any(map(is_number, firsts)))


def _refuse_doubtful_points(body: Rows) -> None:
    """Those who separate cells with semicolons often write a thousand as 1.000."""
    for column in zip_longest(*body, fillvalue=""):
        numbers = [cell for cell in column if is_number(cell)]
        marked = [cell for cell in numbers if "." in cell]
        if 0 < len(marked) < len(numbers) and decimal_mark(marked) is None:
            raise DataError(
                f"The point in {marked[0]!r} may mark decimals or thousands. Save the numbers "
                "without a thousands mark, or separate the cells with commas."
            )


def _check_lines(records: Iterable[tuple[int, list[str]]], width: int) -> None:
    """pandas would fill up a short row in silence, and learn the size only by allocating it."""
    count, after_gap, note = 0, False, None
    for count, (line, row) in enumerate(records, 1):
        if not any(map(str.strip, row)):
            after_gap = True
        elif after_gap and len(row) == 1 < width and not is_number(row[0]):
            note = note or (line, row)  # it may stand below the table, but not inside it
        elif note or len(row) < width or any(map(str.strip, row[width:])):
            line, row = note or (line, row)
            raise DataError(
                f"Line {line:,}, which starts with {row[0][:30]!r}, has {counted(len(row), 'cell')}"
                f", but the table has {width:,} columns. Give each row one cell a column, quote "
                "cells that hold the separator, and remove any notes."
            )
        else:
            after_gap = False
        if count % ROWS_BETWEEN_SIZE_CHECKS == 0:
            check_size(count, width)
    check_size(count, width)


def _missing(cells: Sequence[str]) -> list[str]:
    """What pandas may take as empty in a column. Other spellings are found later, more slowly."""
    return list(MISSING | MISSING_NUMBER if mostly_numbers(cells) else MISSING)


def _parse(
    text: IO[str], separator: str, missing: dict[Any, list[str]], decimal: str
) -> pd.DataFrame:
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(
                text,
                sep=separator,
                header=None,
                names=list(missing),
                usecols=list(missing),
                index_col=False,
                skipinitialspace=True,
                decimal=decimal,
                keep_default_na=False,
                na_values=missing,
                **EXACT_FLOATS,
            )
    except pd.errors.ParserError as error:
        # The file has been read through once. This is how pandas reports a Ctrl-C inside a read.
        if "Calling read(nbytes) on source failed" in str(error):
            raise KeyboardInterrupt from None
        raise DataError(f"The text is not a table ({str(error).strip()}).") from error
