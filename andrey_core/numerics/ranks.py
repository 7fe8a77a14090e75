"""Ranks, without the cost of importing ``scipy.stats``."""

import numpy as np

from andrey_core.numerics import Floats


def mid_ranks(values: Floats) -> Floats:
    """From ½ to n − ½; equal values share the mean of their ranks."""
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[inverse]


def count_distinct(values: Floats) -> int:
    return len(np.unique(values[~np.isnan(values)]))
