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
CLEAR = 4.3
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
    for edge in lagged:
        if (
            _asymmetry(_features(table, edge.cause), _features(table, edge.effect), edge.lag)
            > CLEAR
        ):
            return []
    return lagged


def _features(table: Table, column: int) -> Floats:
    """Three waves along the column's ranks, which follow a straight or a curved link."""
    values = table.values[:, column]
    shares = mid_ranks(values) / len(values)
    waves = np.cos(np.pi * np.arange(1, 4)[:, None] * shares) * ~np.isnan(values)
    return waves - waves.mean(axis=1, keepdims=True)


def _asymmetry(cause: Floats, effect: Floats, lag: int) -> float:
    lead = cause[:, None, :-lag] * effect[:, lag:] - cause[:, None, lag:] * effect[:, :-lag]
    sums = np.array([each.sum(axis=2) for each in np.array_split(lead, BLOCKS, axis=2)])
    return float(
        (np.abs(sums.mean(axis=0)) / (sums.std(axis=0, ddof=1) + 1e-12)).max() * BLOCKS**0.5
    )
