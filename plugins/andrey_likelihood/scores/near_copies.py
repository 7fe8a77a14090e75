"""What an edge costs extra, in nats ``[any column, effect]``, between near copies.

The constants were chosen on SynTReN and the light tunnel.
"""

import numpy as np

from andrey_core.numerics import Floats
from andrey_likelihood.model.sample import Sample

# The preference for simple causes rises from nothing to full between these shares of variance.
NEAR_COPY = (0.7, 0.9)
# It is this share of the gap in complexity, which counts up to as many nats a row.
SIMPLICITY = 0.3
# The largest partial correlation that is put down to leaks.
MOST_LEAK = 0.3


def _shared_variance(sample: Sample, associated: Floats) -> Floats:
    return np.clip(2 * associated / sample.free_rows, 0, 0.999)


def complexity_prices(sample: Sample, associated: Floats) -> Floats:
    """With hardly any noise either direction fits, so a prior leans towards the simpler cause.

    A curve that is unrelated to the law of its input makes that law more complex (Daniušis et al.
    2010).
    """
    own = np.array([column.complexity for column in sample.columns[: sample.size]])
    gaps = np.zeros_like(associated)
    gaps[: sample.size] = np.clip(np.nan_to_num(own[:, None] - own), 0, SIMPLICITY)
    closeness = np.interp(_shared_variance(sample, associated), NEAR_COPY, (0, 1))
    return SIMPLICITY * sample.rows * gaps * closeness


def leak_prices(sample: Sample, associated: Floats, tolerance: float) -> Floats:
    """What a false edge could gain if the share ``tolerance`` of a common cause went unmodelled."""
    shared = _shared_variance(sample, associated)
    leak = np.minimum(tolerance * shared / (1 - shared), MOST_LEAK)
    return -0.5 * sample.free_rows * np.log1p(-(leak**2))
