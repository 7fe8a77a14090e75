"""Text tables: finds the header and the decimal mark, checks every line, and lets pandas parse."""

import io
import re
import warnings
from collections.abc import Iterable, Sequence
from itertools import islice, zip_longest
from statistics import mode
from typing import IO, Any

import pandas as pd

from andrey_core.column import folded
from andrey_core.display import counted
from andrey_core.errors import DataError
from andrey_core.files.inputs import ENCODING
from andrey_core.intake import check_size
from andrey_core.intake.matrices import MATRIX_REFUSAL
from andrey_readers.header import (
    MOST_COLUMNS_JUDGED,
    MOST_ROWS_SEARCHED,
    Header,
    Rows,
    find_header,
    mostly_numbers,
)
from andrey_readers.overrides import Overrides
from andrey_readers.parsing.spellings import MISSING, MISSING_NUMBER, decimal_mark, is_number, tidy
from andrey_readers.records import (
    CELL_SEPARATORS,
    COMMENT_LINE,
    check_length,
    find_separator,
    lines,
    records,
    split,
)

# Older pandas may be off in the last bit, which would change the hash of unchanged data.
PANDAS = tuple(map(int, pd.__version__.split(".")[:2]))
EXACT_FLOATS: dict[str, Any] = {"float_precision": "round_trip"} if PANDAS < (3, 1) else {}


def read_delimited(
    file: IO[bytes], stated: Overrides
) -> tuple[list[str] | None, pd.DataFrame, str | None]:
    """The header, the rows below it, and the decimal mark if the file shows it."""
    with io.TextIOWrapper(file, ENCODING) as text:
        skipped = max((stated.header or 0) - 1, 0)
        separator = stated.separator or find_separator(text, skipped)
        head = _head(text, separator, skipped + MOST_ROWS_SEARCHED)
        _refuse_triangle(text, separator)
        names, start = _header(head, separator, stated.header)
        body = [row for row in head[start:] if any(row)]
        if names and _has_row_names(names, body):
            names = ["", *names]
        width = _width(names or body[0], body)
        check_length(file, width)
        count = _check_lines(islice(records(text, separator), start, None), width, separator)
        if not body:
            return names, pd.DataFrame(columns=range(width)), None
        decimal = stated.decimal or _decimal(text, separator, start)
        first = head.index(body[0], start)
        text.seek(0)
        for _ in islice(records(text, separator), first):
            pass  # leaves the file at the first row of data
        # Numbers with the other mark stay text, and are settled a column at a time.
        mark = decimal or ("," if separator == ";" else ".")
        missing = dict(enumerate(map(_missing, islice(zip_longest(*body, fillvalue=""), width))))
        declared = set(map(folded, stated.kinds))
        as_written = [
            at for at, name in enumerate((names or [])[:width]) if folded(name) in declared
        ]
        missing |= {at: [""] for at in as_written}
        options = {"dtype": dict.fromkeys(as_written, object)} | EXACT_FLOATS
        if count is not None:
            options |= {"nrows": start + count - first, "skip_blank_lines": False}
        rows = _parse(text, separator, missing, "." if mark == separator else mark, options)
        if decimal is None and separator == ";":
            _refuse_doubtful_points(rows)
        return names, rows, decimal


def read_cells(file: IO[bytes], separator: str | None) -> list[list[str]]:
    """Every row of a small file, as text."""
    with io.TextIOWrapper(file, ENCODING) as text:
        return [list(map(tidy, row)) for _, row in records(text, separator or find_separator(text))]


def _head(text: IO[str], separator: str, count: int) -> list[list[str]]:
    head = []
    for _, row in islice(records(text, separator), count):
        check_size(1, len(row))
        head.append(list(map(tidy, row)))
    if head and re.match("sep=", "".join(head[0])):
        head[0] = []
    return head


def _refuse_triangle(text: IO[str], separator: str) -> None:
    """Tetrad and LISREL write a covariance matrix as rows of one, two, three, … numbers."""
    head = [
        re.split(rf"[\s,;{re.escape(separator)}]+", line.strip())
        for line in islice(lines(text), 12)
    ]
    sizes = [len(list(filter(None, row))) for row in head if is_number(row[0])]
    if [1, 2, 3] in (sizes[:3], sizes[1:4]) and len(set(sizes[1:])) == len(sizes) - 1:
        raise DataError(MATRIX_REFUSAL)


def _header(head: list[list[str]], separator: str, stated: int | None) -> Header:
    """A comment is the header only if no other row is, as in the files that NumPy writes."""
    filled = [row for row in head if any(row)]
    width = mode(map(len, filled[len(filled) // 2 :])) if filled else 0
    rows, commented = list(head), None
    for at, row in enumerate(head):
        line, spaces = separator.join(row), separator == " "
        comment = COMMENT_LINE.match(line) or (spaces and re.match("#", line))
        if comment and (spaces or len(row) == 1):
            rows[at] = []
            if names := _split_in(width, line[comment.end() :]):
                commented = Header(names, at + 1)
            if commented and commented.start == stated:
                return commented
        elif mostly_numbers(row):
            break
        elif spaces and len(row) not in (width, width - 1) and at + 1 != stated:
            rows[at] = []  # a title, whose words would pass for names
    found = find_header(rows, stated, lowest=separator == " ")
    nameless = stated is None and all(map(is_number, found.names or ()))
    return commented if commented and nameless and not _set_off(head, commented) else found


def _set_off(head: list[list[str]], header: Header) -> bool:
    return not any(any(row) for row in head[header.start : header.start + 1])


def _split_in(width: int, line: str) -> list[str] | None:
    """NumPy writes a header as it was handed over, whatever separates the numbers."""
    splits: Iterable[list[str]] = (
        next(split([line], separator), []) for separator in (*CELL_SEPARATORS, " ")
    )
    return next((list(map(tidy, cells)) for cells in splits if len(cells) == width), None)


def _decimal(text: IO[str], separator: str, start: int) -> str | None:
    """From the first rows that show it, wherever in the file they are."""
    rows = (row for _, row in islice(records(text, separator), start, None))
    if separator == ",":
        rows = islice(rows, MOST_ROWS_SEARCHED)  # type: ignore[assignment]
    while batch := list(islice(rows, MOST_ROWS_SEARCHED)):
        if mark := decimal_mark(
            {cell.strip() for row in batch for cell in row[:MOST_COLUMNS_JUDGED]}
        ):
            return mark
    return "." if separator == "," else None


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


def _refuse_doubtful_points(rows: pd.DataFrame) -> None:
    """Those who separate cells with semicolons often write a thousand as 1.000."""
    for _, column in rows.select_dtypes(exclude=["number", "bool"]).items():
        numbers = list(filter(is_number, map(tidy, column.dropna().unique())))
        marked = [cell for cell in numbers if "." in cell]
        if 0 < len(marked) < len(numbers) and decimal_mark(marked) is None:
            raise DataError(
                f"The point in {marked[0]!r} may mark decimals or thousands. Give the decimal mark "
                "with --decimal or decimal=, or save the numbers without a thousands mark."
            )


def _check_lines(rows: Iterable[tuple[int, list[str]]], width: int, separator: str) -> int | None:
    """How many rows stand above any notes. pandas would fill up a short row in silence."""
    after_gap, note, end = False, None, None
    for count, (line, row) in enumerate(rows):
        if not any(map(str.strip, row)):
            after_gap = True
        elif (separator == " " and row[0] == "#") or _is_note(row, width, after_gap):
            note = note or (line, row)  # it may stand below the table, but not inside it
            end = end or count
        elif note or len(row) < width or any(map(str.strip, row[width:])):
            line, row = note or (line, row)
            raise DataError(
                f"Line {line:,}, which starts with {row[0][:30]!r}, has {counted(len(row), 'cell')}"
                f", but the table has {width:,} columns. Give each row one cell a column, quote "
                "cells that hold the separator, and remove any notes."
            )
        else:
            after_gap = False
    return end


def _is_note(row: list[str], width: int, after_gap: bool) -> bool:
    if len(row) == width:
        return False
    return bool(COMMENT_LINE.match(row[0])) or (
        after_gap and len(row) == 1 and not is_number(row[0])
    )


def _missing(cells: Sequence[str]) -> list[str]:
    """What pandas may take as empty in a column. Other spellings are found later, more slowly."""
    return list(MISSING | MISSING_NUMBER if mostly_numbers(cells) else [""])


def _parse(
    text: IO[str],
    separator: str,
    missing: dict[Any, list[str]],
    decimal: str,
    options: dict[str, Any],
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
                **options,
            )
    except pd.errors.ParserError as error:
        # The file has been read through once. This is how pandas reports a Ctrl-C inside a read.
        if "Calling read(nbytes) on source failed" in str(error):
            raise KeyboardInterrupt from None
        raise DataError(f"The text is not a table ({str(error).strip()}).") from error
