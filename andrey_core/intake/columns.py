"""Decides what a column holds, and gives its values as floats."""

from __future__ import annotations

import unicodedata
import warnings
from collections import Counter, defaultdict
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd

from andrey_core.column import Column, Label
from andrey_core.errors import DataError, DataWarning
from andrey_core.intake import spellings
from andrey_core.numerics import REAL_KINDS, Floats

MOST_LEVELS = 100
FEW_VALUES = 10
MOST_STRAY_SHARE = 0.2
CELLS_NAMED = 3
VALUES_GLANCED_AT = 1000


def encode(series: pd.Series, label: Label) -> tuple[Column, Floats]:
    kind = series.dtype.kind
    if kind == "c":
        raise DataError(
            f"The column {label!r} holds complex numbers. Give their real part or their size."
        )
    if kind in REAL_KINDS:
        return Column(label), series.to_numpy(float, na_value=np.nan)
    if kind == "m":
        return Column(label), series.dt.total_seconds().to_numpy(float, na_value=np.nan)
    if kind == "M" or isinstance(series.dtype, pd.PeriodDtype):
        return Column(label, "date"), np.where(series.isna(), np.nan, 0)
    cells = Cells(series, label)
    declared = isinstance(series.dtype, pd.CategoricalDtype)
    if not declared and (numbers := cells.as_numbers()) is not None:
        return Column(label), numbers
    return cells.as_words()


class Cells:
    """A column of text or mixed objects. Each distinct value is looked at once."""

    def __init__(self, series: pd.Series, label: Label) -> None:
        self.label = label
        try:
            self.codes, distinct = pd.factorize(series)
        except (TypeError, NotImplementedError) as error:
            raise DataError(
                f"The column {label!r} holds lists or other collections. Give one value a cell, "
                "or drop the column."
            ) from error
        self.distinct = distinct.tolist()
        self.texts = list(map(spellings.tidy, self.distinct))
        self.counts = np.bincount(self.codes[self.codes >= 0], minlength=len(self.texts))

    def _spread(self, values: list[float]) -> Floats:
        """From one value for each distinct cell to one for each row. An empty cell has code -1."""
        return np.array([*values, np.nan])[self.codes]

    def as_numbers(self, decimal: str | None = None) -> Floats | None:
        """None for a column of words. ``decimal`` is the mark to take if the cells do not tell."""
        first = self.texts[:VALUES_GLANCED_AT]
        if len(first) == VALUES_GLANCED_AT and not any(map(spellings.is_number, first)):
            return None
        if any(isinstance(each, complex) for each in self.distinct):
            raise DataError(f"The column {self.label!r} holds complex numbers. Give real ones.")
        written = {
            at: text
            for at, (each, text) in enumerate(zip(self.distinct, self.texts, strict=True))
            if isinstance(each, str | int) or not isinstance(each, Real | Decimal)
        }
        decimal = spellings.decimal_mark(written.values()) or decimal
        found = {
            at: spellings.quantity(text, decimal or ".")
            if at in written
            else spellings.Quantity(float(self.distinct[at]))
            for at, text in enumerate(self.texts)
            if not spellings.is_missing_number(text)
        }
        numbers = {at: each for at, each in found.items() if each}
        units: Counter[str] = Counter()
        for at, each in numbers.items():
            units[each.unit] += self.counts[at]
        usual = max(sorted(units), key=units.__getitem__, default="")
        strays = [at for at, each in found.items() if not each or each.unit != usual]
        if strays:
            self._refuse_strays(strays, sorted(found.keys() - strays), usual)
            return None
        if not numbers and len(set(self.texts) - spellings.missing_words(self.texts)):
            return None
        if decimal is None:
            self._refuse_ambiguity([written.get(at, "") for at in numbers])
        everywhere = range(len(self.texts))
        return self._spread([numbers[at].value if at in numbers else np.nan for at in everywhere])

    def _refuse_strays(self, strays: list[int], numbers: list[int], unit: str) -> None:
        """Few codes beside a common word (2, 4, "more") are a category; tickets are identifiers."""
        if all(self.texts[at].lower() in spellings.TRUTH_VALUES for at in numbers):
            return
        stray_cells, number_cells = self.counts[strays].sum(), self.counts[numbers].sum()
        rare = stray_cells <= max(
            MOST_STRAY_SHARE * (stray_cells + number_cells), min(CELLS_NAMED, number_cells)
        )
        shapes = {"".join(filter(str.isalpha, self.texts[at])) for at in strays}
        measured = len(numbers) > FEW_VALUES and len(shapes) <= CELLS_NAMED
        if measured or (rare and (not unit or len(numbers) > FEW_VALUES)):
            rows = np.flatnonzero(np.isin(self.codes, strays))
            named = ", ".join(
                f"{self.texts[self.codes[row]][:40]!r} in data row {row + 1:,}"
                for row in rows[:CELLS_NAMED]
            )
            more = f" and {len(rows) - CELLS_NAMED:,} more" * (len(rows) > CELLS_NAMED)
            units = " If that row holds units or names, remove it." * (rows.tolist() == [0])
            raise DataError(
                f"The column {self.label!r} holds numbers{f' in {unit!r}' * bool(unit)}, but also "
                f"{named}{more}. Correct or empty those cells, or drop the column.{units}"
            )

    def _refuse_ambiguity(self, texts: list[str]) -> None:
        """If every cell has the mark, the two readings differ only in unit, and either will do."""
        marked = [text for text in texts if "," in text]
        if 0 < len(marked) < len(texts):
            raise DataError(
                f"In the column {self.label!r}, the comma of {marked[0]!r} may mark decimals or "
                "thousands. Write the numbers with a decimal point and no thousands mark."
            )

    def as_words(self) -> tuple[Column, Floats]:
        """A column that cannot take part in a fit has the value 0 wherever it is not empty."""
        counts: Counter[str] = Counter()
        for text, count in zip(self.texts, self.counts.tolist(), strict=True):
            counts[text] += count
        for text in spellings.missing_words(counts):
            del counts[text]
        if (kind := _kind(counts)) != "category":
            zeros = [0 if text in counts else np.nan for text in self.texts]
            return Column(self.label, kind), self._spread(zeros)
        groups = _spellings_of_levels(counts)
        for group in (group for group in groups if len(group) > 1):
            warnings.warn(
                f"In the column {self.label!r}, {' and '.join(map(repr, group))} are read as one.",
                DataWarning,
                stacklevel=2,
            )
        code_of = {text: code for code, group in enumerate(groups) for text in group}
        column = Column(self.label, kind, tuple(group[0] for group in groups))
        return column, self._spread([code_of.get(text, np.nan) for text in self.texts])


def _kind(counts: Counter[str]) -> str:
    cells, distinct = counts.total(), len(counts)
    if 2 * sum(count for text, count in counts.items() if spellings.is_date(text)) > cells:
        return "date"
    if distinct <= min(MOST_LEVELS, max(FEW_VALUES, cells / 2)):
        return "category"
    words = sum(text.count(" ") + 1 for text in counts)
    return "free text" if words >= 3 * distinct else "identifier"


def _spellings_of_levels(counts: Counter[str]) -> list[list[str]]:
    """The levels in sorted order, each as its spellings, the most common first."""
    groups = defaultdict(list)
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        groups[unicodedata.normalize("NFKC", text).casefold().removesuffix(".")].append(text)
    if any(_is_code(text) for group in groups.values() if len(group) > 1 for text in group):
        return [[text] for text in sorted(counts)]
    return [groups[key] for key in sorted(groups)]


def _is_code(text: str) -> bool:
    """Whether letter case may carry meaning, as in the genotypes AA, Aa and aa."""
    if len(text) <= 2:
        return text.lower() not in ("no", "ok", "on")
    return text not in (text.lower(), text.upper(), text.title(), text.capitalize())
