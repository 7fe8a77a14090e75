"""A prior on the direction between near copies.

The constants were chosen on SynTReN and the light tunnel.
"""

import numpy as np
from andrey_models.sample import Sample

from andrey_core.numerics import Floats

# The preference for simple causes rises from nothing to full between these shares of variance.
NEAR_COPY = (0.7, 0.9)
# It is this share of the gap in complexity, which counts up to as many nats a row.
SIMPLICITY = 0.3


def shared_variance(associations: Floats, sample: Sample) -> Floats:
    return np.clip(2 * associations / sample.free_rows, 0, 0.999)


def complexity_prices(sample: Sample) -> Floats:
    """With hardly any noise either direction fits, so a prior leans towards the simpler cause.

    A curve that is unrelated to the law of its input makes that law more complex (Daniušis et al.
    2010).
    """
    own = np.array([column.complexity for column in sample.columns[: sample.size]])
    gaps = np.zeros_like(sample.associations)
    gaps[: sample.size] = np.clip(np.nan_to_num(own[:, None] - own), 0, SIMPLICITY)
    closeness = np.interp(shared_variance(sample.associations, sample), NEAR_COPY, (0, 1))
    return SIMPLICITY * sample.rows * gaps * closeness
