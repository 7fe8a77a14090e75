"""Whether rows that resemble their neighbours have a direction of time.

Batches, clusters and a sort by a key that has since been removed all make neighbours alike, and so
make lagged edges. But such rows read the same backwards, and a delayed effect does not.
"""

from collections.abc import Sequence

import numpy as np

from andrey_core.edge import Edge
from andrey_core.numerics import Floats
from andrey_core.numerics.ranks import mid_ranks
from andrey_core.table import Table

# Stretches whose sums are taken as independent.
BLOCKS = 30
# In standard errors. Chance passes this about once in 5,000 tries, and a table has dozens.
CLEAR_ASYMMETRY = 4.3
# A timeless edge this strong reads the key of a sort off the row before. Real sorted tables had
# 0.95 and more, and real batches under 0.3.
SORTED = 0.5
DROPPED = (
    "Neighbouring rows are alike, but no more so forwards than backwards, as in batches. So no "
    "delayed effect is claimed; if the rows are steps in time, say time=True (--time true)."
)
UNORDERED = (
    "The rows seem to be sorted by something that is not in the table, and were taken as "
    "independent; if they are steps in time, say time=True (--time true)."
)


def timeless(table: Table, edges: Sequence[Edge]) -> list[Edge]:
    """The lagged edges between columns, unless any is much plainer forwards than backwards."""
    lagged = [edge for edge in edges if edge.lag and not edge.own_past]
    return [] if any(_runs_one_way(table, edge) for edge in lagged) else lagged


def _runs_one_way(table: Table, edge: Edge) -> bool:
    """A link between columns that wander shows in their increments, and hardly in their levels."""
    levels = table.values[:, [edge.cause, edge.effect]].T
    # Backwards, increments change sign, which only a product of two straight features survives.
    return any(
        _asymmetry([_waves(each, count) for each in both], edge.lag) > CLEAR_ASYMMETRY
        for both, count in ((levels, 3), (np.diff(levels), 1))
    )


def _waves(values: Floats, count: int) -> Floats:
    """Cosines along the ranks: the first follows a straight link, and the next a curved one."""
    shares = mid_ranks(values) / len(values)
    waves = np.cos(np.pi * np.arange(1, count + 1)[:, None] * shares) * ~np.isnan(values)
    return waves - waves.mean(axis=1, keepdims=True)


def _asymmetry(ends: Sequence[Floats], lag: int) -> float:
    cause, effect = ends
    lead = cause[:, None, :-lag] * effect[:, lag:] - cause[:, None, lag:] * effect[:, :-lag]
    sums = np.array([each.sum(axis=2) for each in np.array_split(lead, BLOCKS, axis=2)])
    return float(
        (np.abs(sums.mean(axis=0)) / (sums.std(axis=0, ddof=1) + 1e-12)).max() * BLOCKS**0.5
    )
