"""Scales on which a skewed, bounded or heavy-tailed column may have simpler noise."""

import attrs
import numpy as np
from scipy.special import expit

from andrey_core.numerics import Floats

# In nats a row. A Gumbel column gains about 0.09 from a logarithm.
LEAST_LOG_GAIN = 0.02
# Laplace noise gains 0.06 from an arcsinh, and is better left as it is.
LEAST_ARCSINH_GAIN = 0.1
# Standardized values closer than this differ by rounding alone.
RESOLUTION = 1e-13


@attrs.frozen
class Logit:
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


@attrs.frozen
class Arcsinh:
    """Linear within ``width`` of the centre, and logarithmic in both tails."""

    centre: float
    width: float

    def __call__(self, values: Floats) -> Floats:
        return np.arcsinh((values - self.centre) / self.width)

    def stretch(self, values: Floats) -> Floats:
        """One over the slope."""
        return np.hypot(values - self.centre, self.width)

    def log_slope(self, values: Floats) -> Floats:
        return -np.log(self.stretch(values))

    def inverse(self, warped: Floats) -> Floats:
        return self.centre + self.width * np.sinh(warped)


@attrs.frozen(eq=False)
class NormalScores:
    """Takes each of the ``ordered`` values to the Gaussian quantile of its rank."""

    ordered: Floats
    scores: Floats

    def inverse(self, warped: Floats) -> Floats:
        return np.interp(warped, self.scores, self.ordered)


Formula = Logit | Arcsinh
Warp = Formula | NormalScores


def find_warps(values: Floats) -> list[Formula]:
    """Those of logarithm, logit and arcsinh that make untied values more Gaussian, best last."""
    ordered = np.sort(values)
    if len(ordered) > 1000:
        ordered = ordered[np.linspace(0, len(ordered) - 1, 1000).astype(int)]
    warps: list[Formula] = []
    least = np.log(ordered.std())
    gains = (LEAST_LOG_GAIN, LEAST_LOG_GAIN, LEAST_ARCSINH_GAIN)
    candidates: list[Formula] = [*_bounded(ordered), _arcsinh(ordered)]
    for warp, gain in zip(candidates, gains, strict=True):
        if (nll := np.log(warp(ordered).std()) - warp.log_slope(ordered).mean()) < least - gain:
            warps.append(warp)
            least = nll
    return warps


def _arcsinh(ordered: Floats) -> Arcsinh:
    centre = float(np.median(ordered))
    widths = np.median(np.abs(ordered - centre)) * np.geomspace(0.01, 4, 10)[:, None] + RESOLUTION
    centred = ordered - centre
    nll = np.log(np.arcsinh(centred / widths).std(axis=1)) + np.log(np.hypot(centred, widths)).mean(
        axis=1
    )
    return Arcsinh(centre, widths.item(nll.argmin()))


def _bounded(ordered: Floats) -> tuple[Logit, Logit]:
    """The best logarithm, from either end, and the best logit."""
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
    best = int(one_sided.round(9).argmin())
    logarithm = Logit(lows[best], np.inf) if best < count else Logit(-np.inf, highs[best - count])
    low, high = np.unravel_index(two_sided.round(9).argmin(), two_sided.shape)
    return logarithm, Logit(lows[low], highs[high])


def _offsets(distances: Floats) -> Floats:
    """The likelihood has no limit as a bound nears the data, so the bounds tried stay clear."""
    floor, middle = np.quantile(distances[distances > 0], [0.005, 0.5])
    return np.geomspace(floor / 2, 8 * middle, 20) + RESOLUTION
