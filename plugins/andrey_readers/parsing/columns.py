"""Decides what a column holds, and gives its values as floats."""

from __future__ import annotations

import unicodedata
import warnings
from collections import Counter, defaultdict

import numpy as np
import pandas as pd

from andrey_core.column import Column, Label
from andrey_core.errors import DataError, DataWarning
from andrey_core.numerics import REAL_KINDS, Floats
from andrey_readers.parsing import spellings
from andrey_readers.parsing.cells import FEW_DISTINCT_CELLS, Cells
from andrey_readers.parsing.dates import seconds_of

# Room for the world's countries or a nation's districts.
MOST_CATEGORY_WORDS = 500
# A form marks what applies, and leaves the other cells blank.
TICKS = {"x", "y", "yes", "checked", "✓", "✔", "☑"}


def encode(series: pd.Series, label: Label) -> tuple[Column, Floats]:
    kind = series.dtype.kind
    if isinstance(series.dtype, pd.CategoricalDtype):
        return _declared_category(series, label)
    if kind == "c":
        raise DataError(
            f"The column {label!r} holds complex numbers. Give their real part or their size."
        )
    if kind in REAL_KINDS:
        return Column(label), series.to_numpy(float, na_value=np.nan)
    if kind == "m":
        return Column(label), series.dt.total_seconds().to_numpy(float, na_value=np.nan)
    if kind == "M" or isinstance(series.dtype, pd.PeriodDtype):
        return Column(label, "date"), seconds_of(series)
    cells = Cells(series, label)
    if (numbers := cells.as_numbers()) is not None:
        return Column(label), numbers
    if dates := cells.as_dates():
        return Column(label, "date", doubt=dates[1]), dates[0]
    return _words(cells)


def encode_identifier(series: pd.Series, label: Label) -> tuple[Column, Floats]:
    cells = Cells(series, label)
    return Column(label, "identifier"), cells.coded([[text] for text in sorted({*cells.texts})])


def _declared_category(series: pd.Series, label: Label) -> tuple[Column, Floats]:
    """Every level stays, in its place, whatever it spells."""
    levels = list(map(spellings.tidy, series.cat.categories))
    if len(set(levels)) < len(levels):
        levels = list(map(repr, series.cat.categories))
    codes = series.cat.codes.to_numpy(float)
    column = Column(label, "category", tuple(levels), bool(series.cat.ordered))
    return column, np.where(codes < 0, np.nan, codes)


def _words(cells: Cells) -> tuple[Column, Floats]:
    counts: Counter[str] = Counter()
    for text, count in zip(cells.texts, cells.counts.tolist(), strict=True):
        counts[text] += count
    for text in spellings.missing_words(counts):
        del counts[text]
    if len(counts) > min(MOST_CATEGORY_WORDS, max(FEW_DISTINCT_CELLS, counts.total() / 2)):
        words = sum(text.count(" ") + 1 for text in counts)
        kind = "free text" if words >= 3 * len(counts) else "identifier"
        return Column(cells.label, kind), cells.coded([[text] for text in sorted(counts)])
    groups = _spellings_of_levels(counts)
    for group in (group for group in groups if len(group) > 1):
        warnings.warn(
            f"In the column {cells.label!r}, {' and '.join(map(repr, group))} are read as one.",
            DataWarning,
            stacklevel=2,
        )
    levels, codes = tuple(each[0] for each in groups), cells.coded(groups)
    if len(levels) == 1 and levels[0].casefold() in TICKS and np.isnan(codes).any():
        levels, codes = ("blank", *levels), np.isfinite(codes).astype(float)
    return Column(cells.label, "category", levels), codes


def _spellings_of_levels(counts: Counter[str]) -> list[list[str]]:
    """The levels in sorted order, each as its spellings, the most common first."""
    groups = defaultdict(list)
    for text in sorted(counts, key=lambda text: (-counts[text], text)):
        groups[unicodedata.normalize("NFKC", text).casefold().removesuffix(".")].append(text)
    if any(_case_matters(text) for group in groups.values() if len(group) > 1 for text in group):
        return [[text] for text in sorted(counts)]
    return [groups[key] for key in sorted(groups)]


def _case_matters(text: str) -> bool:
    """Whether letter case may carry meaning, as in the genotypes AA, Aa and aa."""
    if len(text) <= 2:
        return text.lower() not in ("no", "ok", "on")
    return text not in (text.lower(), text.upper(), text.title(), text.capitalize())
