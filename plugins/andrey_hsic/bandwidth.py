"""The exact median gap between the rows of a column, without listing every pair."""

from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats, Ints

FEW_PAIRS = 2000


class _Probe(NamedTuple):
    """Value ``i`` is within ``gap`` of the later ones before ``reach[i]``: ``pairs`` of rows."""

    gap: float
    reach: Ints
    pairs: int


def median_gap(values: Floats, counts: Ints) -> float:
    """Takes sorted distinct values. Where ties make the median 0, it is that of the other gaps."""
    rows = int(counts.sum())
    pairs, tied = rows * (rows - 1) // 2, int(counts @ (counts - 1)) // 2
    # The two middle ranks, counted from 1 among the gaps that are not 0.
    if tied > pairs // 2:
        pairs, tied = pairs - tied, 0
    ranks = np.array([(pairs + 1) // 2, pairs // 2 + 1]) - tied
    low, high = _bracket(values, counts, max(int(ranks[0]), 1))

    lengths = high.reach - low.reach
    first = np.repeat(np.arange(len(values)), lengths)
    second = np.arange(len(first)) + np.repeat(high.reach - lengths.cumsum(), lengths)
    gaps = values[second] - values[first]
    order = np.argsort(gaps)
    places = np.searchsorted(low.pairs + (counts[first] * counts[second])[order].cumsum(), ranks)
    beyond = (np.append(values, np.inf)[high.reach] - values).min()
    return float(np.where(ranks > 0, np.append(gaps[order], beyond)[places], 0).mean())


def _bracket(values: Floats, counts: Ints, rank: int) -> tuple[_Probe, _Probe]:
    """Two probes on either side of ``rank``, with few enough pairs between them to list."""
    size = len(values)
    before = np.append(0, counts.cumsum())
    not_later = counts @ before[1:]

    def probe(gap: float, reach: Ints) -> _Probe:
        return _Probe(gap, reach, int(counts @ before[reach] - not_later))

    low = latest = probe(0.0, np.arange(1, size + 1))
    high = probe(values[-1] - values[0], np.full(size, size))
    gap = 0.7 * (values[3 * size // 4] - values[size // 4])
    steps = 0
    while high.reach.sum() - low.reach.sum() > max(2 * size, FEW_PAIRS):
        steps += 1
        if not low.gap < gap < high.gap or steps % 8 == 0:
            # Floats sort as their bits do, so halving the bits ends within 64 steps at any scale.
            bits = np.array([low.gap, high.gap]).view(np.int64)
            if bits[1] - bits[0] < 2:
                break
            gap = float((bits[0] + (bits[1] - bits[0]) // 2).view(float))
        previous, latest = latest, probe(gap, np.searchsorted(values, values + gap, "right"))
        low, high = (latest, high) if latest.pairs < rank else (low, latest)
        # A secant step, aimed just past the rank so that the farther end closes in too.
        aim = rank + (1 if high.pairs - rank > rank - low.pairs else -1) * (before[-1] // 4)
        if rise := latest.pairs - previous.pairs:
            gap += (gap - previous.gap) * (aim - latest.pairs) / rise
    return low, high
