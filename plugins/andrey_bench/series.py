"""Runs a graph with lags forward in time."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from andrey_bench import mechanisms
from andrey_bench.circumstances import Circumstances
from andrey_bench.wiring import Wiring
from andrey_core.numerics import Floats, Ints

MEMORY = (0.2, 0.6)  # the weight of a column's own last value
WEIGHT = (0.4, 0.8)  # of an edge; lower than in a plain table, since memory adds to it
# Below 1, so that what goes round a loop dies away.
MOST_FEEDBACK = 0.95
# Steps run before the first row, after which under 1% of the start is left: 0.95 ** 100.
WARM_UP = 100
_SERIES_CURVE_GRID = np.linspace(-4, 4, 161)


class Family(NamedTuple):
    """The share of links that are random curves, the others' bend, and the noise."""

    curved: float
    bend: float
    noise: mechanisms.Mechanism


SERIES_FAMILIES = {
    "linear": Family(0, 0, mechanisms.non_gaussian),
    "linear-gaussian": Family(0, 0, mechanisms.gaussian),
    "nearly-linear": Family(0, 0.4, mechanisms.gaussian),
    "smooth": Family(1, 0, mechanisms.gaussian),
    "mixed": Family(0.5, 0, mechanisms.any_noise),
}


def run_series(
    family: Family, wiring: Wiring, circumstances: Circumstances, rng: Generator
) -> Floats:
    """The rows of ``circumstances``, with a column for each of ``wiring.order``.

    A link is a slope plus a bounded curve, so only slopes can make a loop explode.
    """
    size, count = len(wiring.order), len(wiring.causes)
    memory = rng.uniform(*MEMORY, size)
    weights = rng.uniform(*WEIGHT, count) * rng.choice([-1, 1], count)
    curved = rng.random(count) < family.curved
    slopes = _damped(np.where(curved, 0, weights), memory, wiring)
    curves = slopes[:, None] * family.bend * np.sin(1.5 * _SERIES_CURVE_GRID)
    for edge in np.flatnonzero(curved):
        curves[edge] = 1.5 * weights[edge] * mechanisms.curve(_SERIES_CURVE_GRID, rng)

    # Time by unit by column. Each starts as its noise, and its causes are added step by step.
    start = int(wiring.lags.max(initial=1))
    steps = circumstances.step + start + WARM_UP
    shape = steps.max() + 1, circumstances.unit.max() + 1
    no_causes = np.empty((np.prod(shape), 0))
    values = np.stack([family.noise(no_causes, rng).reshape(shape) for _ in range(size)], axis=2)
    rows, columns = (steps, circumstances.unit), circumstances.offsets.shape[1]
    settings = np.full_like(values, np.nan)
    values[*rows, :columns] += circumstances.offsets
    values[: start + WARM_UP, :, :columns] += circumstances.offsets[circumstances.step == 0]
    settings[*rows, :columns] = circumstances.settings

    stages = [
        (edges, wiring.causes[edges], wiring.effects[edges], wiring.lags[edges])
        for edges in _stages(wiring)
    ]
    for step in range(start, len(values)):
        now, held = values[step], ~np.isnan(settings[step])
        now += memory * values[step - 1]
        for edges, causes, effects, lags in stages:
            seen = values[step - lags, :, causes].T
            np.add.at(now.T, effects, (slopes[edges] * seen + _along(curves, edges, seen)).T)
            np.copyto(now, settings[step], where=held)
    return values[rows]


def _damped(slopes: Floats, memory: Floats, wiring: Wiring) -> Floats:
    """Shrinks the slopes in loops until each column passes on less than it takes from them."""
    size, ends = len(memory), (wiring.causes, wiring.effects)
    arcs = coo_matrix((np.ones(len(slopes)), ends), (size, size))
    loop = connected_components(arcs, connection="strong")[1]
    looped = loop[wiring.causes] == loop[wiring.effects]
    taken, room = np.bincount(wiring.effects, looped * abs(slopes), size), MOST_FEEDBACK - memory
    return slopes * np.where(looped, (room / np.maximum(taken, room))[wiring.effects], 1)


def _stages(wiring: Wiring) -> list[Ints]:
    """The edges in groups, such that a cause is whole before it acts within a step."""
    depth, within = np.zeros(len(wiring.order), int), wiring.lags == 0
    for column in wiring.order:
        causes = wiring.causes[within & (wiring.effects == column)]
        depth[column] = depth[causes].max(initial=-1) + 1
    stage = np.where(within, depth[wiring.effects], 0)
    return [np.flatnonzero(stage == each) for each in range(depth.max() + 1)]


def _along(curves: Floats, edges: Ints, seen: Floats) -> Floats:
    """Each edge's curve at the value that it sees; level beyond the grid."""
    place = np.interp(seen, _SERIES_CURVE_GRID, np.arange(len(_SERIES_CURVE_GRID)))
    left = np.minimum(place.astype(int), len(_SERIES_CURVE_GRID) - 2)
    return curves[edges, left] * (left + 1 - place) + curves[edges, left + 1] * (place - left)
