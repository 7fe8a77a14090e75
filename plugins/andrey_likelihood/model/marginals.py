"""What a column's own values say about how to model it: heaps, rounding, skew and bounds."""

import attrs
import numpy as np
from scipy.special import expit

from andrey_core.numerics import Floats

MOST_HEAPS = 3
# In nats a row. A Gumbel column gains about 0.09 from a logarithm.
LEAST_WARP_GAIN = 0.02


def find_heaps(values: Floats) -> Floats:
    """Values far more common than their neighbours, such as zeros or a detection limit."""
    distinct, counts = np.unique(values, return_counts=True)
    around = np.pad(counts, 2)
    neighbours = np.max([around[:-4], around[1:-3], around[3:-1], around[4:]], axis=0)
    heaped = np.flatnonzero((counts >= max(10, 0.02 * len(values))) & (counts > 5 * neighbours))
    return distinct[heaped[np.argsort(-counts[heaped], kind="stable")][:MOST_HEAPS]]


def spread_ties(values: Floats, rng: np.random.Generator) -> Floats:
    """Spreads equal values evenly, in random order, over the interval they were rounded from."""
    shuffled = rng.permutation(len(values))
    order = shuffled[np.argsort(values[shuffled], kind="stable")]
    distinct, first, counts = np.unique(values[order], return_index=True, return_counts=True)
    if len(distinct) in (1, len(values)):
        return values
    gaps = np.pad(np.diff(distinct), 1, constant_values=np.inf)
    widths = np.minimum(gaps[:-1], gaps[1:])
    place = np.arange(len(values)) - np.repeat(first, counts) + 0.5
    spread = values.copy()
    spread[order] += (place / np.repeat(counts, counts) - 0.5) * np.repeat(widths, counts)
    return spread


@attrs.frozen
class Warp:
    """log(value - low) - log(high - value): a logit or, with one bound infinite, a logarithm."""

    low: float
    high: float

    def __call__(self, values: Floats) -> Floats:
        above = np.log(values - self.low) if self.low > -np.inf else np.zeros_like(values)
        return above - np.log(self.high - values) if self.high < np.inf else above

    def log_slope(self, values: Floats) -> Floats:
        return np.log(1 / (values - self.low) + 1 / (self.high - values))

    def inverse(self, warped: Floats) -> Floats:
        if self.high == np.inf:
            return self.low + np.exp(warped)
        if self.low == -np.inf:
            return self.high - np.exp(-warped)
        return self.low + (self.high - self.low) * expit(warped)


def find_warps(values: Floats) -> list[Warp]:
    """The logarithm, then the logit, that make a sample without ties clearly more Gaussian."""
    ordered = np.sort(values)
    if len(ordered) > 1000:
        ordered = ordered[np.linspace(0, len(ordered) - 1, 1000).astype(int)]
    lows = ordered[0] - _offsets(ordered - ordered[0])
    highs = ordered[-1] + _offsets(ordered[-1] - ordered)
    above, below = np.log(ordered - lows[:, None]), np.log(highs[:, None] - ordered)
    covariance = np.cov(above, below, bias=True)
    variances, means = covariance.diagonal(), np.append(above.mean(axis=1), below.mean(axis=1))
    count = len(lows)
    one_sided = 0.5 * np.log(variances) + means
    logit_variances = variances[:count, None] + variances[count:] - 2 * covariance[:count, count:]
    two_sided = 0.5 * np.log(logit_variances) + means[:count, None] + means[count:]
    two_sided -= np.log(highs - lows[:, None])
    least, warps = np.log(ordered.std()) - LEAST_WARP_GAIN, []
    if one_sided.min() < least:
        best = one_sided.round(9).argmin()
        warps.append(
            Warp(lows[best], np.inf) if best < count else Warp(-np.inf, highs[best - count])
        )
        least = one_sided.min() - LEAST_WARP_GAIN
    if two_sided.min() < least:
        low, high = np.unravel_index(two_sided.round(9).argmin(), two_sided.shape)
        warps.append(Warp(lows[low], highs[high]))
    return warps


def _offsets(distances: Floats) -> Floats:
    """The likelihood has no limit as a bound nears the data, so the bounds tried stay clear."""
    floor, middle = np.quantile(distances[distances > 0], [0.005, 0.5])
    return np.geomspace(floor / 2, 8 * middle, 20)
