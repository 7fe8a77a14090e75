"""Which rows a subsample has: single rows, whole units or blocks of steps, within conditions."""

from typing import Self

import attrs
import numpy as np
from andrey_models.arrays import codes_of

from andrey_core.design import Design
from andrey_core.numerics import Ints
from andrey_core.parts import RowIndex, Timeline
from andrey_core.table import Table

# With fewer, the halves would be a handful of the same ones; ten units have 252.
LEAST_CLUSTERS_DRAWN = 10
# The first steps of a block lack their past. This many for each lag lose a tenth of the rows.
STEPS_PER_LAG = 10
LEAST_BLOCKS = 4


@attrs.frozen(eq=False)
class Draws:
    """Rows are drawn in ``clusters``, a code for each row, and as large a share of all ``strata``.

    ``noun`` says what a cluster is.
    """

    clusters: Ints
    strata: list[Ints]
    fraction: float
    noun: str

    @classmethod
    def of(
        cls, table: Table, design: Design, index: RowIndex, order: Ints, fraction: float
    ) -> Self:
        """Clusters are numbered along the rows in ``order``, so no label or position decides."""
        units, strata = index.units, np.zeros(table.shape[0], int)
        if design.condition is not None:
            strata = _numbered(table.values[:, design.condition], order)
        if units is not None and units.max() + 1 >= LEAST_CLUSTERS_DRAWN:
            clusters, noun = units, "whole units"
        elif index.timeline:
            clusters, length = _blocks(index.timeline, design.max_lag)
            noun = f"blocks of {length:,} steps"
        else:
            clusters, noun = np.arange(table.shape[0]), ""
            strata = (
                strata if units is None else _numbered(strata * LEAST_CLUSTERS_DRAWN + units, order)
            )
        clusters = _numbered(clusters, order)
        # A cluster that spans conditions goes with the rarest, which would else be lost soonest.
        rank = np.argsort(np.argsort(np.bincount(strata), kind="stable"))[strata]
        stratum = np.full(clusters.max() + 1, rank.max())
        np.minimum.at(stratum, clusters, rank)
        members: list[Ints] = [np.flatnonzero(stratum == each) for each in np.unique(stratum)]
        return cls(clusters, members, fraction, noun)

    def rows(self, rng: np.random.Generator) -> Ints:
        """The rows of one subsample, cluster by cluster in random order."""
        sizes = (max(1, int(self.fraction * len(each))) for each in self.strata)
        drawn = np.concatenate(
            list(map(rng.choice, self.strata, sizes, [False] * len(self.strata)))
        )
        turn = np.full(self.clusters.max() + 1, -1)
        turn[drawn] = np.arange(len(drawn))
        rows = np.flatnonzero(turn[self.clusters] >= 0)
        return rows[np.argsort(turn[self.clusters[rows]], kind="stable")]


def _numbered(values: np.ndarray, order: Ints) -> Ints:
    """Codes from 0, as the values first appear along ``order``."""
    codes = codes_of(values)
    first = np.unique(codes[order], return_index=True)[1]
    return np.argsort(np.argsort(first))[codes]


def _blocks(line: Timeline, max_lag: int) -> tuple[Ints, int]:
    """Runs of steps within units, and their length."""
    steps = len(line.order)
    length = max(STEPS_PER_LAG * max(max_lag, 1), steps // (2 * LEAST_CLUSTERS_DRAWN))
    length = min(length, steps // LEAST_BLOCKS)
    units = line.units[line.order]
    within = np.arange(steps) - np.searchsorted(units, units)
    blocks = np.zeros(len(line.steps), int)
    blocks[line.order] = units * steps + within // length
    return blocks, length
