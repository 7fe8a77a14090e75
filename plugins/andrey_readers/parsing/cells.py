"""A column of text or mixed objects, read as numbers, as dates or as codes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from decimal import Decimal
from numbers import Real

import numpy as np
import pandas as pd
from andrey_models.identifiers import names_an_identifier

from andrey_core.column import Label
from andrey_core.errors import DataError
from andrey_core.numerics import Floats
from andrey_readers.parsing import spellings
from andrey_readers.parsing.dates import settle
from andrey_readers.parsing.stamps import read_stamp

FEW_DISTINCT_CELLS = 10
MOST_STRAY_SHARE = 0.2
CELLS_NAMED = 3
VALUES_GLANCED_AT = 1000
# 136A, 12-b, B204, 17/2, 0042_rep: a number with a mark that tells it from its neighbours.
_MARKED_NUMBER = re.compile(r"[A-Z]{0,3}[-_/]?\d+(?:[-_/ ]?(?:[A-Z]{1,3}|[a-f])\d*|[-_/]\w+)?")


class Cells:
    """A ``series`` of text or mixed objects, named ``label``. Each distinct value is read once.

    >>> Cells(pd.Series(["1,5", "n/a"]), "crop").as_numbers().tolist()
    [1.5, nan]
    """

    def __init__(self, series: pd.Series, label: Label) -> None:
        self.label = label
        try:
            # Of a Series of objects, pandas 2 would guess a type, and overflow on a huge number.
            cells = series.to_numpy() if series.dtype == object else series
            self.codes, distinct = pd.factorize(cells)
        except (TypeError, NotImplementedError) as error:
            raise DataError(
                f"The column {label!r} holds lists or other collections. Give one value a cell, "
                "or drop the column."
            ) from error
        self.distinct = distinct.tolist()
        self.texts = list(map(spellings.tidy, self.distinct))
        self.counts = np.bincount(self.codes[self.codes >= 0], minlength=len(self.texts))

    def _spread(self, values: Sequence[float] | Floats) -> Floats:
        """From one value for each distinct cell to one for each row. An empty cell has code -1."""
        return np.append(values, np.nan)[self.codes]

    def coded(self, groups: Sequence[Sequence[str]]) -> Floats:
        """For each row, the index of the one among ``groups`` that holds its text."""
        code_of = {text: code for code, group in enumerate(groups) for text in group}
        return self._spread([code_of.get(text, np.nan) for text in self.texts])

    def as_numbers(self, decimal: str | None = None, *, declared: bool = False) -> Floats | None:
        """None for a column of words. ``decimal`` is the mark to take if the cells do not tell.

        A column ``declared`` to hold numbers is refused instead, and its clock times are durations.
        """
        if (durations := self._as_durations(declared)) is not None:
            return durations
        first = self.texts[:VALUES_GLANCED_AT]
        if (
            len(first) == VALUES_GLANCED_AT
            and not declared
            and not any(map(spellings.is_number, first))
        ):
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
            if declared or self._are_slips(strays, sorted(found.keys() - strays), usual):
                self._refuse_strays(strays, usual)
            return None
        if (
            not numbers
            and not declared
            and len(set(self.texts) - spellings.missing_words(self.texts))
        ):
            return None
        if decimal is None:
            self._refuse_ambiguity([written.get(at, "") for at in numbers])
        everywhere = range(len(self.texts))
        return self._spread([numbers[at].value if at in numbers else np.nan for at in everywhere])

    def _as_durations(self, declared: bool) -> Floats | None:
        """In seconds. Cells like 7:30 are times of day unless one of them cannot be."""
        seconds, lasting = [], declared
        for each, text in zip(self.distinct, self.texts, strict=True):
            if isinstance(each, timedelta):
                seconds.append(each.total_seconds())
                lasting = True
            elif (span := spellings.duration(text)) is not None:
                seconds.append(span)
                lasting = lasting or not read_stamp(text)
            elif spellings.is_missing_number(text):
                seconds.append(np.nan)
            else:
                return None
        return self._spread(seconds) if lasting else None

    def _are_slips(self, strays: list[int], numbers: list[int], unit: str) -> bool:
        """Few codes beside a common word (2, 4, "more") are a category; tickets are identifiers."""
        if all(self.texts[at].lower() in spellings.TRUTH_VALUES for at in numbers):
            return False
        if self._are_identifiers(strays, numbers):
            return False
        stray_cells, number_cells = self.counts[strays].sum(), self.counts[numbers].sum()
        rare = stray_cells <= max(
            MOST_STRAY_SHARE * (stray_cells + number_cells), min(CELLS_NAMED, number_cells)
        )
        shapes = {"".join(filter(str.isalpha, self.texts[at])) for at in strays}
        measured = len(numbers) > FEW_DISTINCT_CELLS and len(shapes) <= CELLS_NAMED
        return bool(measured or (rare and (not unit or len(numbers) > FEW_DISTINCT_CELLS)))

    def _are_identifiers(self, strays: list[int], numbers: list[int]) -> bool:
        """Whole numbers and a few like 136A, under a fitting name or each on as many rows."""
        if not all(self.texts[at].isdecimal() for at in numbers):
            return False
        if not all(_MARKED_NUMBER.fullmatch(self.texts[at]) for at in strays):
            return False
        counts = self.counts[numbers]
        even = len(numbers) > FEW_DISTINCT_CELLS and np.mean(counts == np.median(counts)) > 0.9
        return bool(even or names_an_identifier(self.label, loosely=True))

    def _named(self, cells: list[int]) -> str:
        rows = np.flatnonzero(np.isin(self.codes, cells))
        named = ", ".join(
            f"{self.texts[self.codes[row]][:40]!r} in data row {row + 1:,}"
            for row in rows[:CELLS_NAMED]
        )
        return named + f" and {len(rows) - CELLS_NAMED:,} more" * (len(rows) > CELLS_NAMED)

    def _refuse_strays(self, strays: list[int], unit: str) -> None:
        only_first = self.codes[0] in strays and self.counts[strays].sum() == 1
        raise DataError(
            f"The column {self.label!r} holds numbers{f' in {unit!r}' * bool(unit)}, but also "
            f"{self._named(strays)}. Correct or empty those cells, or drop the column."
            + " If that row holds units or names, remove it."
            * int(only_first)
        )

    def _refuse_ambiguity(self, texts: list[str]) -> None:
        """If every cell has the mark, the two readings differ only in unit, and either will do."""
        marked = [text for text in texts if "," in text]
        if 0 < len(marked) < len(texts):
            raise DataError(
                f"In the column {self.label!r}, the comma of {marked[0]!r} may mark decimals or "
                "thousands. Write the numbers with a decimal point and no thousands mark."
            )

    def as_dates(self, reading: str | None = None) -> tuple[Floats, str] | None:
        """Seconds since 1970, and any reason to doubt them. None unless most cells are dates.

        ``reading`` is the one to prefer: ``day-first`` or ``month-first``.
        """
        filled = [at for at, text in enumerate(self.texts) if not spellings.is_missing_number(text)]
        texts = [self.texts[at] for at in filled]
        if not any(map(read_stamp, texts[:VALUES_GLANCED_AT])):
            return None
        stamps = list(map(read_stamp, texts))
        counts = self.counts[filled]
        if 2 * counts[[stamp is not None for stamp in stamps]].sum() <= counts.sum():
            return None
        # Those who write 03.04.2024 put the day first.
        dotted = all(re.match(r"\d\d?\. ?\d", text) for text in texts)
        dates = settle(stamps, reading or ("day-first" if dotted else None))
        doubt = ""
        if dates.misfit is not None:
            doubt = (
                f"The column {self.label!r} holds dates, but {self._named([filled[dates.misfit]])} "
                "is none, or is not written as the others are. Correct or empty that cell."
            )
        elif dates.ambiguous is not None:
            doubt = (
                f"The column {self.label!r} holds dates such as {texts[dates.ambiguous]!r}, which "
                "read in two ways. Write them as 2024-01-31, or give the column's kind, day-first "
                "or month-first, with --kind or read_table's kinds=."
            )
        seconds = np.full(len(self.texts), np.nan)
        seconds[filled] = dates.seconds
        return self._spread(seconds), doubt
