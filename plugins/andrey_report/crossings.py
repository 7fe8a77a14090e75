"""Orders the slots of each layer so that few lines cross."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats, Ints

BARYCENTRE_SWEEPS = 4
MOST_STARTS = 24
# The slots that all starts together may sift. A larger drawing is ordered by barycentres alone.
SIFTING_BUDGET = 3_000


class Gap(NamedTuple):
    """The lines between two layers: the slot of each in the ``upper`` and the ``lower`` one."""

    upper: Ints
    lower: Ints


def untangle(sizes: Sequence[int], gaps: Sequence[Gap]) -> list[Ints]:
    """For each layer, every slot's place from the left."""
    rng = np.random.default_rng(0)
    starts = min(MOST_STARTS, SIFTING_BUDGET // sum(sizes))
    if not starts:
        return _sweep([np.arange(size) for size in sizes], gaps, 4 * BARYCENTRE_SWEEPS)
    tries = []
    for _ in range(starts):
        places = _sweep([rng.permutation(size) for size in sizes], gaps, BARYCENTRE_SWEEPS)
        while sum(_sift(places, gaps, layer) for layer in range(len(sizes))):
            pass
        tries.append((_count(places, gaps), places))
        if not tries[-1][0]:
            break
    return min(tries, key=lambda each: each[0])[1]


def sides(gaps: Sequence[Gap], layer: int) -> Iterator[tuple[int, Ints, Ints]]:
    """For each neighbouring layer: its index, and the ends of the lines here and there."""
    if layer > 0:
        yield layer - 1, gaps[layer - 1].lower, gaps[layer - 1].upper
    if layer < len(gaps):
        yield layer + 1, gaps[layer].upper, gaps[layer].lower


def _sweep(places: list[Ints], gaps: Sequence[Gap], sweeps: int) -> list[Ints]:
    """Down and up, sorts each layer by the mean place of its neighbours in the layer just done."""
    for step in (1, -1) * sweeps:
        for layer in range(len(places))[::step]:
            for other, here, there in sides(gaps, layer):
                if other == layer - step:
                    size = len(places[layer])
                    # A little of its own place holds a slot with no neighbour, and breaks ties.
                    own = 1e-6 * (places[layer] + 0.5) * len(places[other]) / size
                    pull = np.bincount(here, places[other][there] + 0.5, size) + own
                    centres = pull / (np.bincount(here, minlength=size) + 1e-6)
                    places[layer] = np.argsort(np.argsort(centres, kind="stable"))
    return places


def _sift(places: list[Ints], gaps: Sequence[Gap], layer: int) -> bool:
    """Moves each slot of a layer to its best place, and tells whether any moved."""
    size = len(places[layer])
    # crossed[u, v] counts the crossings between the lines of u and of v, with u on the left.
    crossed: Floats = np.zeros((size, size))
    for other, here, there in sides(gaps, layer):
        lines = np.zeros((size, len(places[other])))
        lines[here, places[other][there]] = 1
        crossed += lines @ (lines.cumsum(axis=1) - lines).T
    passing = (crossed.T - crossed).tolist()
    order, moved = np.argsort(places[layer]).tolist(), False
    for slot in range(size):
        now = order.index(slot)
        del order[now]
        costs = [0.0]
        for other in order:
            costs.append(costs[-1] + passing[slot][other])
        best = costs.index(min(costs)) if min(costs) < costs[now] else now
        order.insert(best, slot)
        moved |= best != now
    places[layer] = np.argsort(order)
    return moved


def _count(places: Sequence[Ints], gaps: Sequence[Gap]) -> int:
    total = 0
    for layer, gap in enumerate(gaps):
        upper, lower = places[layer][gap.upper], places[layer + 1][gap.lower]
        total += int(((upper[:, None] < upper) & (lower[:, None] > lower)).sum())
    return total
