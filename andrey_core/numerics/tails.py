"""Tail probabilities in logarithms, which stay finite where the probability underflows."""

import math

from scipy.special import gammaincc

SMALLEST_DIRECT_TAIL = 1e-280


def log_gamma_tail(shape: float, x: float) -> float:
    """log P(X > x) for a gamma X of that ``shape`` and unit scale.

    For χ² with k degrees of freedom, give (k / 2, x / 2).

    >>> round(log_gamma_tail(shape=1, x=2000))
    -2000
    """
    tail = float(gammaincc(shape, max(x, 0.0)))
    if tail > SMALLEST_DIRECT_TAIL:
        return math.log(tail)
    # Legendre's continued fraction, from the inside out. This far past the mean, each level
    # shrinks the error by a factor of tens at least.
    fraction = 0.0
    for level in range(40, 0, -1):
        fraction = level * (shape - level) / (x - shape + 2 * level + 1 + fraction)
    return shape * math.log(x) - x - math.lgamma(shape) - math.log(x - shape + 1 + fraction)
