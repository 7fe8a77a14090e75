"""Applies what the user has stated of a table's cells: empty-cell words, and columns' kinds."""

from collections.abc import Mapping, Sequence

import pandas as pd

from andrey_core.column import ColumnFinder, Label
from andrey_core.errors import DataError
from andrey_core.intake import IDENTIFIERS
from andrey_readers.numbered_days import as_dates
from andrey_readers.parsing.cells import Cells
from andrey_readers.parsing.spellings import is_number, quantity, tidy


def without_words(frame: pd.DataFrame, words: Sequence[str], decimal: str | None) -> pd.DataFrame:
    """Empties the cells that hold one of the words, in any letter case, or the number it spells."""
    if not words:
        return frame

    def meaning(cell: object) -> object:
        return quantity(text := tidy(cell), decimal or ".") or text.casefold()

    meanings = set(map(meaning, words))
    numbers = [each.value for word in words if (each := quantity(word, decimal or "."))]
    frame = frame.copy(deep=False)
    for name, column in frame.items():
        if column.dtype.kind in "iuf":
            frame[name] = column.mask(column.isin(numbers))
            continue
        cells = [cell for cell in Cells(column, str(name)).distinct if meaning(cell) in meanings]
        if isinstance(column.dtype, pd.CategoricalDtype):
            frame[name] = column.cat.remove_categories(cells)
        elif cells:
            frame[name] = column.mask(column.isin(cells))
    return frame


def with_kinds(
    frame: pd.DataFrame, written: pd.DataFrame, kinds: Mapping[Label, str], decimal: str | None
) -> pd.DataFrame:
    """``written`` has the same columns, as the file spells them."""
    labels = list(frame.columns)
    for name, kind in kinds.items():
        # On the command line a column's number arrives as text.
        numbered = isinstance(name, str) and name.isdecimal() and name not in labels
        label = labels[ColumnFinder(labels)(int(name) if numbered else name, "kinds")]
        column = written[label]
        if kind == "number":
            frame[label] = Cells(column, label).as_numbers(decimal, declared=True)
        elif kind == "category":
            frame[label] = _category(column)
        elif kind == "identifier":
            frame[label] = _category(column).astype(object)
            frame.attrs[IDENTIFIERS] = [*frame.attrs.get(IDENTIFIERS, ()), label]
        else:
            frame[label] = _dates(frame[label], label, None if kind == "date" else kind)
    return frame


def _category(column: pd.Series) -> pd.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return column
    texts = column.map(tidy, na_action="ignore")
    levels = sorted(set(texts.dropna()) - {""})
    if all(map(is_number, levels)):
        levels.sort(key=lambda level: quantity(level, ".") or quantity(level, ",") or ())
    return texts.where(texts.isin(levels)).astype(pd.CategoricalDtype(levels))


def _dates(column: pd.Series, label: Label, reading: str | None) -> pd.Series:
    if (numbered := as_dates(column)) is not None:
        return numbered
    if column.dtype.kind in "if" and column.dropna().between(1000, 9999).all():
        column = column.map(lambda year: f"{tidy(year)}-01", na_action="ignore")
    dates = Cells(column, label).as_dates(reading)
    if dates is None or dates[1]:
        raise DataError(
            dates[1] if dates else f"The column {label!r} holds no dates. Write them as 2024-01-31."
        )
    return pd.to_datetime(pd.Series(dates[0]), unit="s")
