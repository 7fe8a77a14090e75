"""What an edge costs extra, in nats ``[cause, effect]``, between columns that are near copies."""

import numpy as np

from andrey_core.numerics import Floats
from andrey_likelihood.model.sample import Sample

# The preference for simple causes rises from nothing to full between these shares of variance.
NEAR_COPY = (0.7, 0.9)
SIMPLICITY_WEIGHT = 0.3
MOST_COMPLEXITY_GAP = 0.3
# The largest partial correlation that is put down to leaks.
MOST_LEAK = 0.3


def _shared_variance(sample: Sample, associations: Floats) -> Floats:
    return np.clip(2 * associations / sample.rows, 0, 0.999)


def complexity_prices(sample: Sample, associations: Floats) -> Floats:
    """With hardly any noise either direction fits, so a prior leans towards the simpler cause.

    A curve that is unrelated to the law of its input makes that law more complex (Daniušis et al.
    2010).
    """
    complexity = np.array([column.complexity for column in sample.columns])
    gaps = np.clip(np.nan_to_num(complexity[:, None] - complexity), 0, MOST_COMPLEXITY_GAP)
    closeness = np.interp(_shared_variance(sample, associations), NEAR_COPY, (0, 1))
    return SIMPLICITY_WEIGHT * sample.rows * gaps * closeness


def leak_prices(sample: Sample, associations: Floats, tolerance: float) -> Floats:
    """What a false edge could gain if the share ``tolerance`` of a common cause went unmodelled."""
    shared = _shared_variance(sample, associations)
    leak = np.minimum(tolerance * shared / (1 - shared), MOST_LEAK)
    return -0.5 * sample.rows * np.log1p(-(leak**2))
