"""Ranks, without the cost of importing ``scipy.stats``."""

import numpy as np

from andrey_core.numerics import Floats


def mid_ranks(values: Floats) -> Floats:
    """The ranks of ``values``, from ½ to n − ½; equal ones share the mean of theirs.

    >>> mid_ranks(np.array([7.0, 2.0, 7.0])).tolist()
    [2.0, 0.5, 2.0]
    """
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[inverse]


def count_distinct(values: Floats) -> int:
    """How many different ``values`` there are, other than NaN.

    >>> count_distinct(np.array([7.0, np.nan, 7.0]))
    1
    """
    return len(np.unique(values[~np.isnan(values)]))
