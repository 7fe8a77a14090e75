"""Splits a text file into rows of cells, and finds the separator that does so."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import ge
from statistics import median_high
from typing import IO, Any

from andrey_core.errors import DataError
from andrey_core.intake import check_size
from andrey_readers.header import MOST_COLUMNS_JUDGED, MOST_ROWS_SEARCHED
from andrey_readers.parsing.spellings import is_number

# In order of preference on a tie: a comma may also be a decimal mark.
CELL_SEPARATORS = "\t;|,"
MOST_LINE_LENGTH = 2**20
COMMENT_LINE = re.compile(r"\s*(#+|//|%+)(\s+|$)")
_LONG_LINE = f"A line is longer than the limit of {MOST_LINE_LENGTH:,} characters."


def check_length(file: IO[bytes], width: int) -> None:
    """Counts line ends, which refuses an oversized file a hundred times sooner than parsing."""
    file.seek(0)
    feeds = returns = 0
    # A character takes up to four bytes.
    while chunk := file.read(4 * MOST_LINE_LENGTH):
        before = feeds + returns
        feeds += chunk.count(b"\n")
        returns += 0 if feeds else chunk.count(b"\r")
        if feeds + returns == before and len(chunk) == 4 * MOST_LINE_LENGTH:
            raise DataError(_LONG_LINE)
        check_size(max(feeds, returns) - MOST_ROWS_SEARCHED, width)


def lines(text: IO[str]) -> Iterator[str]:
    text.seek(0)
    while line := text.readline(MOST_LINE_LENGTH + 1):
        if len(line) > MOST_LINE_LENGTH:
            raise DataError(_LONG_LINE)
        yield line.rstrip(" \n") + "\n"


def split(source: Iterable[str], separator: str, *, strict: bool = False) -> Any:
    if separator != " ":
        # The csv module takes no space after a closing quote, though pandas does.
        blanks = " \t".replace(separator, "")
        padded = re.compile(f'"[{blanks}]+(?={re.escape(separator)}|$)')
        source = (padded.sub('"', line) if '"' in line else line for line in source)
    return csv.reader(source, delimiter=separator, skipinitialspace=True, strict=strict)


def records(text: IO[str], separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row from the top, with the number of the line that it starts on."""
    reader, line = split(_with_plain_comments(lines(text)), separator, strict=True), 1
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"Line {line:,} cannot be split into cells ({error}). Check its quotation marks."
        ) from error


def _with_plain_comments(source: Iterator[str]) -> Iterator[str]:
    """A quotation mark in a comment at the top opens no cell."""
    for line in source:
        if not COMMENT_LINE.match(line):
            yield line
            break
        yield line.replace('"', "") if line.count('"') % 2 else line
    yield from source


def find_separator(text: IO[str], skipped: int = 0) -> str:
    """Spaces also stand inside cells, so they must do at least as well in every respect."""
    head = list(islice(lines(text), skipped, skipped + MOST_ROWS_SEARCHED))
    head = [line for line in head if not COMMENT_LINE.match(line)] or head
    merits = {separator: _merit(head, separator) for separator in CELL_SEPARATORS}
    best, spaces = max(merits, key=merits.__getitem__), _merit(head, " ")
    return " " if spaces != merits[best] and all(map(ge, spaces, merits[best])) else best


def _merit(head: list[str], separator: str) -> tuple[bool, int, int]:
    """Whether most lines split alike, how many numbers that lays bare in each, and in how many."""
    try:
        rows = [row for row in split(head, separator) if row]
    except csv.Error:
        rows = []
    for width, alike in Counter(len(row) for row in rows if len(row) > 1).most_common(1):
        sample = [row[:MOST_COLUMNS_JUDGED] for row in rows if len(row) == width][-20:]
        numbers = median_high(sum(is_number(cell.strip()) for cell in row) for row in sample)
        return 2 * alike > len(rows), numbers, alike
    return False, 0, 0
