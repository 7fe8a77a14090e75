"""The table while it is being cleaned, with a summary of each column that the steps share."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import attrs
import numpy as np
from andrey_models.usable import column_fault

from andrey_core.display import listed
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.protocols import Cleaned
from andrey_core.table import Column, Table

# A column with more distinct values than this is a measurement, and not a rating or a choice.
FEW_VALUES = 10
# Rounding moves a sum of shares by far less than this part of the widest share's spread.
STEADY_SUM = 0.5


class Profile(NamedTuple):
    """A column's distinct values in rising order, their counts, and its 5, 25, 50, 75, 95% points.

    ``step`` is the least gap between two values, and so the coarsest rounding that they allow.
    """

    distinct: Floats
    counts: Ints
    filled: int
    quantiles: Floats
    step: float
    whole: bool

    @classmethod
    def of(cls, values: Floats) -> "Profile":
        rising = np.sort(values)
        rising = rising[: np.searchsorted(rising, np.nan)]
        if not len(rising):
            return cls(rising, np.zeros(0, int), 0, np.full(5, np.nan), 0.0, False)
        starts = np.flatnonzero(np.append(True, rising[1:] != rising[:-1]))
        distinct = rising[starts]
        counts = np.diff(starts, append=len(rising)).astype(np.int32)
        quantiles = rising[(np.array([0.05, 0.25, 0.5, 0.75, 0.95]) * len(rising)).astype(int)]
        gaps = np.diff(distinct)
        # Smaller gaps are the float's own error, as between 0.1 + 0.2 and 0.3.
        gaps = gaps[gaps > 1e-12 * np.abs(quantiles).max()]
        whole = all((part == part.round()).all() for part in (distinct[:10], distinct))
        return cls(distinct, counts, len(rising), quantiles, gaps.min() if len(gaps) else 0, whole)


class Draft:
    """``reasons`` complete the sentence "It …" for each column that is set aside.

    ``compositions`` are the groups of columns that add up to a constant.
    """

    def __init__(self, table: Table, needed: Bools) -> None:
        self.table, self.needed = table, needed
        self.values: Floats = table.values
        self.columns = list(table.columns)
        self.profiles = [Profile.of(values) for values in table.values.T]
        self.roles = table.design.role_columns
        self.reasons: dict[int, str] = {}
        self.notes: list[str] = []
        self.compositions: list[set[int]] = []
        self.copies = np.zeros(table.shape[0], bool)

    def cleaned(self) -> Cleaned:
        table = attrs.evolve(self.table, values=self.values, columns=tuple(self.columns))
        reasons = {index: f"It {reason}." for index, reason in sorted(self.reasons.items())}
        shares = [
            f"The columns {self.list_columns(whole)} add up to a constant, which links them."
            for whole in self.compositions
        ]
        return Cleaned(table, reasons, self.copies, self.notes + shares, self.compositions)

    @property
    def active(self) -> list[int]:
        """The columns still in play, those to keep first. Names break ties, and never positions."""

        def preference(index: int) -> tuple[bool, int, int, str]:
            name = self.name(index)
            return not self.needed[index], -self.profiles[index].filled, len(name), name

        out = {*self.reasons, *self.roles}
        return sorted(set(range(len(self.columns))) - out, key=preference)

    @property
    def numbers(self) -> list[int]:
        return [index for index in self.active if self.columns[index].kind == "number"]

    @property
    def measurements(self) -> list[int]:
        return [index for index in self.numbers if self.size(index) > FEW_VALUES]

    def size(self, index: int) -> int:
        """How many distinct values a column has."""
        return len(self.profiles[index].distinct)

    def name(self, index: int) -> str:
        return str(self.columns[index].label)

    def replace(self, index: int, values: Floats, column: Column | None = None) -> None:
        if self.values is self.table.values:
            self.values = np.array(self.values, order="F")
        self.values[:, index] = values
        self.profiles[index] = Profile.of(values)
        self.columns[index] = column or self.columns[index]

    def empty(self, index: int, rows: Bools | Ints) -> None:
        values = self.values[:, index].copy()
        values[rows] = np.nan
        self.replace(index, values)
        if fault := column_fault(self.columns[index], values):
            self.reasons[index] = fault

    def note_if_shares(self, members: list[int]) -> None:
        """Records ``members``, which are known to be related, if their plain sum hardly varies."""
        values = self.values[:, members]
        values = values[~np.isnan(values).any(axis=1)]
        steady = (
            len(values) > 0 and values.sum(axis=1).std() < STEADY_SUM * values.std(axis=0).max()
        )
        if len(members) > 2 and steady:
            self.compositions.append(set(members))

    def scores(self, index: int) -> Floats:
        """A column with its tails cut back, at mean 0 and variance 1, and 0 where it is empty.

        A category is represented by its commonest level.
        """
        values, profile = self.values[:, index], self.profiles[index]
        low, *_, high = profile.quantiles
        if self.columns[index].kind == "category" or low == high:
            scores = (values == profile.distinct[profile.counts.argmax()]) + 0 * values
        else:
            scores = (np.clip(values, low, high) - low) / (high - low)
        scores = np.nan_to_num(scores - np.nanmean(scores), copy=False)
        return scores / (np.sqrt(scores @ scores / profile.filled) or 1)

    def relevance(self, members: Sequence[int]) -> Floats:
        """For each member, its largest squared correlation with any column outside them."""
        inside = np.array([self.scores(index) for index in members])
        best = np.zeros(len(members))
        for other in set(self.active) - set(members):
            best = np.maximum(best, (inside @ self.scores(other) / len(self.values)) ** 2)
        return best.round(9)

    def list_columns(self, indices: Iterable[int]) -> str:
        return listed([repr(self.columns[index].label) for index in sorted(indices)])

    def list_rows(self, rows: Ints) -> str:
        places = self.table.positions[rows] + 1
        return f"data row{'s' * (len(rows) > 1)} {listed([f'{place}' for place in places])}"
