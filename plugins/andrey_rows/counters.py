"""Columns that only count off time."""

import numpy as np
from andrey_models.arrays import codes_of

from andrey_core.numerics import Floats
from andrey_core.parts import Timeline

MOST_CHANGES_READ = 20_000


def tells_time(values: Floats, line: Timeline, text: bool = False) -> bool:
    """Whether a column only counts off time, as an hour, a weekday or a year does.

    It moves on at even intervals, and either by one stride or round one cycle; ``text`` can
    only do the latter.
    """
    follows = np.diff(line.steps) == 1
    changes = np.flatnonzero((np.diff(values) != 0) & follows & ~np.isnan(np.diff(values)))
    changes = changes[:MOST_CHANGES_READ]
    before, after = codes_of(values[changes]), values[changes + 1]
    if len(changes) < 3 or before.max() < 2:
        return False
    lengths = np.diff(line.steps[changes])
    strides = after - values[changes]
    usual = np.isclose(strides, np.median(strides), rtol=1e-6, atol=0)
    successor = np.empty(before.max() + 1)
    successor[before] = after
    cycles = len(changes) >= 2 * len(successor) and (successor[before] == after).mean() > 0.9
    even = np.isclose(lengths, np.median(lengths), rtol=0.12).mean() > 0.5
    return bool(even and (cycles or (usual.mean() > 0.9 and not text)))
