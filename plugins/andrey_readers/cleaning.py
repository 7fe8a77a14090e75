"""From the cells below a header to a table: numbers typed, notes and totals gone, columns named."""

import re
import warnings
from contextlib import suppress

import numpy as np
import pandas as pd

from andrey_core.column import Label
from andrey_core.display import counted
from andrey_core.errors import DataError, DataWarning
from andrey_core.intake import labels_of
from andrey_readers.declared import with_kinds, without_words
from andrey_readers.numbered_days import as_dates, is_calendar
from andrey_readers.overrides import Overrides
from andrey_readers.parsing.cells import Cells
from andrey_readers.parsing.spellings import decimal_mark, is_number, missing_words, tidy
from andrey_readers.summaries import summary_rows

SAVED_INDEX = re.compile(r"(Unnamed: 0(\.\d+)?)?")
MOST_NOTES = 50
# "start_date" and "date of birth" name a date; "sales_to_date" and "date_value" name an amount.
DATE_NAME = re.compile(
    r"((?!(to|at|on|by|per|of|since|from|until|till|through|thru|before|after) )\w+ )*"
    r"(date( ?time)?|timestamp)|date of \w+|datum|fecha"
)
# These name a date or an amount ("day" beside "night"), so the numbers must make a calendar.
PERIOD_NAME = re.compile("day|week|month|tag|jour|d[ií]a")


def clean(
    names: list[str] | None, rows: pd.DataFrame, decimal: str | None, stated: Overrides
) -> pd.DataFrame:
    """The columns of ``rows`` are numbered from 0. ``decimal`` is the file's mark, if known."""
    rows = without_words(_without_headers(rows, names or []), stated.empty, decimal)
    texts = {at: Cells(rows[at], at) for at in rows.select_dtypes(exclude=["number", "bool"])}
    decimal = decimal or decimal_mark(
        cell for cells in texts.values() for cell in cells.distinct if isinstance(cell, str)
    )
    frame = _typed(rows, texts, decimal)
    if (empty := frame.isna().all(axis=1)).any():
        rows, frame = rows[~empty], frame[~empty]
    if len(kept := _data_rows(frame)) < len(frame):
        rows = rows.iloc[kept]
        frame = _typed(rows, {at: Cells(rows[at], at) for at in texts}, decimal)
    labels = _labels(frame, names, guessed=stated.header is None)
    frame, rows = (_named(each, labels) for each in (frame, rows))
    if frame.shape[1] == 1:
        raise DataError(
            f"There is only one column, {frame.columns[0]!r}. Separate the cells with commas, "
            "semicolons, tabs, bars or spaces, or give the mark with --separator or separator=."
        )
    for name, column in frame.items():
        words = _words_of(name)
        dated = DATE_NAME.fullmatch(words)
        if (dated or PERIOD_NAME.fullmatch(words)) and (dates := as_dates(column)) is not None:
            frame[name] = dates if dated or is_calendar(dates) else column
    return with_kinds(frame, rows, stated.kinds, decimal)


def _without_headers(rows: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Files that were joined end to end repeat their header."""
    named = {at: name for at, name in enumerate(names[: rows.shape[1]]) if name}
    if len(named) < 2 or not rows.select_dtypes("number").columns.intersection(list(named)).empty:
        return rows
    repeats = rows
    for at, name in named.items():
        # Each of the files may start with a byte-order mark.
        spelt = [cell for cell in repeats[at].unique() if tidy(cell).lstrip("\ufeff") == name]
        repeats = repeats[repeats[at].isin(spelt)]
    return rows.drop(index=repeats.index) if len(repeats) else rows


def _words_of(name: object) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", str(name))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def _typed(rows: pd.DataFrame, texts: dict[int, Cells], decimal: str | None) -> pd.DataFrame:
    frame = rows.copy(deep=False)
    for at, cells in texts.items():
        numbers = None
        # Stray words are refused only when the column is used, so that it can still be dropped.
        with suppress(DataError):
            numbers = cells.as_numbers(decimal)
        frame[at] = _words(cells) if numbers is None else numbers
    return frame


def _words(cells: Cells) -> np.ndarray:
    missing = missing_words(cells.texts)
    values = [
        None if text in missing else text if isinstance(each, str) else each
        for each, text in zip(cells.distinct, cells.texts, strict=True)
    ]
    return np.array([*values, None], object)[cells.codes]


def _data_rows(frame: pd.DataFrame) -> np.ndarray:
    """All but the notes below the table and the rows that sum up others."""
    summaries = summary_rows(frame.iloc[: _start_of_notes(frame)])
    if count := int(summaries.sum()):
        first = int(summaries.argmax())
        which = f"{counted(count, 'row')}, from data row {first + 1:,}, sum up the others, and are"
        if count == 1:
            place = "The last row" if summaries[-1] else f"Data row {first + 1:,}"
            which = f"{place} sums up the others, and is"
        warnings.warn(f"{which} left out.", DataWarning, stacklevel=6)
    return np.flatnonzero(~summaries)


def _start_of_notes(frame: pd.DataFrame) -> int:
    """A note fills one cell of its row, with words that stand nowhere else in the column."""
    end = len(frame)
    while end > max(len(frame) - MOST_NOTES, 2):
        cells = frame.iloc[end - 1].dropna()
        if len(cells) > 1 or not isinstance(note := cells.iloc[0], str) or is_number(note):
            break
        if (frame[cells.index[0]] == note).sum() > 1:
            break
        end -= 1
    return end


def _labels(frame: pd.DataFrame, names: list[str] | None, guessed: bool) -> dict[int, Label]:
    """Leaves out a saved index, which has no name, and columns with neither name nor values."""
    if names is None:
        if guessed:
            warnings.warn(
                "The first row holds numbers, so the table is taken to have no header, and its "
                "columns are numbered from 0. If it has one, say so with --header or header=.",
                DataWarning,
                stacklevel=6,
            )
        filled = [at for at in range(frame.shape[1]) if frame[at].notna().any()]
        return {at: label for label, at in enumerate(filled)}
    first = next((at for at, name in enumerate(names) if not SAVED_INDEX.fullmatch(name)), 0)
    kept = [at for at in range(first, frame.shape[1]) if names[at] or frame[at].notna().any()]
    return dict(zip(kept, labels_of(names[at] or f"column {at + 1}" for at in kept), strict=True))


def _named(frame: pd.DataFrame, labels: dict[int, Label]) -> pd.DataFrame:
    frame = frame.copy(deep=False) if len(labels) == frame.shape[1] else frame[list(labels)]
    frame.index, frame.columns = pd.RangeIndex(len(frame)), pd.Index(labels.values())
    return frame
