"""Draws the random graph that a simulated table follows."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from andrey_core.numerics import Ints

# In a series, the share of edges that act within a step; the others act at a lag.
SHARE_WITHIN_A_STEP = 1 / 3


class Wiring(NamedTuple):
    """Edge ``k`` runs from ``causes[k]`` to ``effects[k]`` in ``lags[k]`` steps.

    Edges of lag 0 run forward in ``order``. Hidden causes are numbered after the columns.
    """

    order: Ints
    causes: Ints
    effects: Ints
    lags: Ints


def draw_wiring(columns: int, edges: int, largest_lag: int, rng: Generator) -> Wiring:
    """A uniformly drawn graph. With lags, two lagged edges or more always close a loop."""
    order = rng.permutation(columns)
    causes, effects = (order[places] for places in _forward_pairs(columns, edges, rng))
    lags = np.zeros(edges, int)
    if largest_lag:
        lagged = rng.permutation(edges)[int(SHARE_WITHIN_A_STEP * edges) :]
        lags[lagged] = rng.integers(1, largest_lag + 1, len(lagged))
        lags[lagged[:1]] = largest_lag
        turned = lagged[rng.random(len(lagged)) < 0.5]
        causes[turned], effects[turned] = effects[turned], causes[turned]
        if len(lagged) > 1:
            causes[lagged[1]], effects[lagged[1]] = effects[lagged[0]], causes[lagged[0]]
    return Wiring(order, causes, effects, lags)


def with_hidden_causes(wiring: Wiring, count: int, group: int, rng: Generator) -> Wiring:
    """Adds causes of ``group`` columns each. No column has two until every column has one."""
    if not count:
        return wiring
    columns = len(wiring.order)
    hidden = columns + np.arange(count)
    driven = np.resize(rng.permutation(columns), count * group)
    return Wiring(
        np.concatenate([hidden, wiring.order]),
        np.concatenate([wiring.causes, hidden.repeat(group)]),
        np.concatenate([wiring.effects, driven]),
        np.concatenate([wiring.lags, np.zeros_like(driven)]),
    )


def _forward_pairs(columns: int, count: int, rng: Generator) -> tuple[Ints, Ints]:
    """Distinct pairs i < j, drawn by their number j(j − 1)/2 + i without listing them all."""
    starts = np.arange(columns + 1) * np.arange(-1, columns) // 2
    numbers = rng.choice(starts[-1], count, replace=False)
    later = np.searchsorted(starts, numbers, side="right") - 1
    return numbers - starts[later], later
