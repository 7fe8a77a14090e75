"""A bounded sample of rows that does not depend on their order or units."""

import numpy as np

from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.layout import canonical_layout


def sample_rows(values: Floats, most: int) -> Ints:
    """At ``most`` that many row indices of ``values``, shuffled, so any first few are fair too.

    >>> len(sample_rows(np.random.default_rng(0).random((9, 2)), 4))
    4
    """
    return np.random.default_rng(0).permutation(canonical_layout(values).rows)[:most]
