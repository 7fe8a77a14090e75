"""A glance at a table: which columns could name a unit or count steps."""

from collections.abc import Collection
from typing import Self

import attrs
import numpy as np

from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.table import Table

# Enough to see a correlation of 0.1 at seven standard errors.
GLANCED_ROWS = 5000
# A sample of k·√n rows holds k²/2 pairs of rows from one unit, even if each unit has only two.
ROWS_PER_ROOT = 20


@attrs.frozen(eq=False)
class Survey:
    """A random ``sample`` of the rows of ``table``, and for each column what it shows.

    ``measured`` lists the columns whose values can depend on others. A ``free`` column may be given
    a role. ``evenness`` is 1 where all of a column's ``levels`` are equally common. ``on_grid``
    marks numbers that lie whole strides apart, with no more strides than the table could fill, and
    ``whole`` those that are whole numbers too.
    """

    table: Table
    sample: Floats
    measured: Ints
    free: Bools
    kinds: np.ndarray
    levels: Ints
    evenness: Floats
    on_grid: Bools
    whole: Bools

    @classmethod
    def of(cls, table: Table, spared: Collection[int] = ()) -> Self:
        """The survey of ``table``, whose ``spared`` columns are to get no role."""
        rows, columns = table.shape
        size = max(GLANCED_ROWS, int(ROWS_PER_ROOT * rows**0.5))
        sample = table.values
        if rows > size:
            sample = sample[np.sort(np.random.default_rng(0).choice(rows, size, replace=False))]
        ordered = np.sort(sample.T, axis=1)
        strides, seen = np.diff(ordered), (~np.isnan(ordered)).sum(axis=1)
        rises = strides > 0
        levels = rises.sum(axis=1) + (seen > 0)
        places = np.arange(1, len(sample))
        since_rise = places - np.maximum.accumulate(places * rises, axis=1)
        tied_pairs = (since_rise * (strides == 0)).sum(axis=1)
        evenness = seen**2 / np.maximum((2 * tied_pairs + seen) * levels, 1)
        least = np.min(strides, axis=1, where=rises, initial=np.inf)
        span = np.sum(strides, axis=1, where=rises)
        kinds = np.array([column.kind for column in table.columns])
        # Stamps of which four in five are absent are not told from measurements.
        on_grid = (kinds == "number") & (levels > 2) & (span <= 5 * rows * least)
        whole = on_grid.copy()
        whole[on_grid] = ~(ordered[on_grid] % 1 > 0).any(axis=1)
        free = (levels > 1) & (kinds != "free text") & ~np.isin(np.arange(columns), list(spared))
        measured = np.flatnonzero(np.isin(kinds, ("number", "category")) & (levels > 1))
        return cls(table, sample, measured, free, kinds, levels, evenness, on_grid, whole)

    @property
    def text(self) -> Bools:
        """Marks the columns of words or codes that have no order."""
        ordered = np.array([column.ordered for column in self.table.columns])
        return np.isin(self.kinds, ("category", "identifier")) & ~ordered

    def likeliest(self, candidates: Bools, most: int) -> list[int]:
        """At most ``most`` free ``candidates``: text and dates, then those used most evenly."""
        ranked = np.lexsort((-self.levels, -self.evenness.round(2), self.kinds == "number"))
        return ranked[(candidates & self.free)[ranked]][:most].tolist()
