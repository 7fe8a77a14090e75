"""What a sample gains by not being held to a Gaussian law."""

import math
from functools import lru_cache

import numpy as np
from scipy.special import digamma, ndtri

from andrey_core.numerics import Floats, Ints


@lru_cache(maxsize=64)
def _windows(size: int) -> tuple[Ints, Ints, float]:
    """The two ends of each window, and the sum of log widths expected of a Gaussian sample.

    Windows narrow towards the tails. At full width each would reach the extreme value, whose
    scatter would then count many times over.
    """
    place = np.arange(size - 1)
    reach = np.minimum(round(0.5 * size**0.55), np.minimum(place, place[::-1]) // 2)
    low, high = place - reach, place + reach + 1
    quantiles = ndtri((np.arange(size) + 0.625) / (size + 0.25))
    # A window of k steps has about the length of k mean steps times gamma(k) / k.
    expected = np.log((quantiles[high] - quantiles[low]) / (high - low)) + digamma(high - low)
    return low, high, float(expected.sum())


def _negentropy(standard: Floats) -> float:
    """n times the entropy a sample of variance 1 lacks, by Vasicek's spacing estimate."""
    low, high, expected = _windows(len(standard))
    ordered = np.sort(standard)
    return expected - float(np.log(ordered[high] - ordered[low] + 1e-12).sum())


def _shape_cost(size: int) -> float:
    """One Gaussian sample in a hundred gains this much by chance, which must not orient edges."""
    return 2.5 * size**0.17


def shape_complexity(sample: Floats) -> float:
    """The divergence, in nats a row, from the nearer of a Gaussian and a uniform law."""
    standard = sample / (sample.std() + 1e-300)
    range_over_gaussian = np.ptp(standard) / math.sqrt(2 * math.pi * math.e) + 1e-300
    from_gaussian = (_negentropy(standard) - _shape_cost(len(sample))) / len(sample)
    return max(0.0, from_gaussian + min(0.0, math.log(range_over_gaussian)))


def gaussian_nll(residual: Floats) -> float:
    return 0.5 * len(residual) * math.log(2 * math.pi * math.e * residual.var() + 1e-300)


def noise_nll(residual: Floats) -> float:
    """The negative log-likelihood of a residual without ties, under the law that suits it best."""
    size = len(residual)
    if size < 3:
        return 0.0
    centred = residual - residual.sum() / size
    variance = float(centred @ centred) / size + 1e-300
    gain = _negentropy(centred / math.sqrt(variance)) - _shape_cost(size)
    return 0.5 * size * math.log(2 * math.pi * math.e * variance) - max(0.0, gain)
