"""A bounded sample of rows that does not depend on their order or units."""

import numpy as np

from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.layout import canonical_layout


def sample_rows(values: Floats, most: int) -> Ints:
    """At most ``most`` row indices, shuffled, so that any first few are a fair sample too."""
    return np.random.default_rng(0).permutation(canonical_layout(values).rows)[:most]
