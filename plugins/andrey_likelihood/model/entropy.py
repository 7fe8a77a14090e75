"""What a sample gains by not being held to a Gaussian law."""

from functools import lru_cache

import numpy as np
from scipy.special import digamma, ndtri

from andrey_core.numerics import Floats

# The estimate scatters by about 3 nats on Gaussian samples. Unshrunk, that would orient edges.
SHAPE_COST = 6.0


def _spacings(ordered: Floats, window: int) -> Floats:
    return np.concatenate(
        [
            ordered[window : 2 * window] - ordered[0],
            ordered[2 * window :] - ordered[: -2 * window],
            ordered[-1] - ordered[-2 * window : -window],
        ]
    )


@lru_cache(maxsize=1024)
def _gaussian_log_spacings(size: int, window: int) -> float:
    """The expected sum on standardized Gaussian samples; k steps span about a gamma(k) length."""
    quantiles = ndtri((np.arange(size) + 0.625) / (size + 0.25))
    steps = _spacings(np.arange(size, dtype=float), window)
    expected = np.log(_spacings(quantiles, window) / steps) + digamma(steps)
    return float(expected.sum()) + 1.0


def negentropy(sample: Floats) -> float:
    """n times the entropy by which a sample without ties falls short of a Gaussian of its variance.

    The entropy is Vasicek's m-spacing estimate, taken relative to its mean on Gaussian samples.
    """
    window = max(1, round(0.5 * len(sample) ** 0.5))
    spacings = _spacings(np.sort(sample), window) / sample.std()
    observed = np.log(spacings + 1e-12).sum()
    return _gaussian_log_spacings(len(sample), window) - float(observed)


def noise_nats(residual: Floats) -> float:
    """The negative log-likelihood of a residual, under a Gaussian law or, if it pays, its own."""
    gaussian = 0.5 * len(residual) * np.log(2 * np.pi * np.e * residual.var())
    return float(gaussian) - max(0.0, negentropy(residual) - SHAPE_COST)
