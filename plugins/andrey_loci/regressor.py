"""A Gaussian whose natural parameters are splines of the cause (Immer et al. 2023).

With η = Φw₁ and λ = Φw₂, w₂ ≥ 0, the effect has the mean η / 2λ and the variance 1 / 2λ. The
log-likelihood is concave in the weights.
"""

import math
import warnings

import attrs
import numpy as np
from scipy.linalg.lapack import dpotrf, dtrtrs
from scipy.optimize import nnls

from andrey_core.errors import DataError, DataWarning
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.parameters import integer, number
from andrey_core.protocols import LocationScaleFit
from andrey_loci.splines import Block, spline_blocks

MOST_FITTING_STEPS = 100
SMALLEST_GAIN_PER_ROW = 1e-6


@attrs.frozen(kw_only=True)
class BsplineLocationScale:
    """Fits the mean and the spread of an effect by B-splines and a Gaussian likelihood."""

    knots: int = integer(25, "Evenly spaced knots across the cause's range.", least=2, most=200)
    degree: int = integer(5, "The degree of the splines.", least=1, most=9)
    prior_precision: float = number(1e-6, "The precision of each weight's prior.", above=0)

    def fit_location_scale(self, cause: Floats, effect: Floats) -> LocationScaleFit:
        cause, effect = np.asarray(cause, float), np.asarray(effect, float)
        if not (0 < np.ptp(cause) < np.inf and 0 < np.ptp(effect) < np.inf):
            raise DataError("bspline_location_scale needs columns that are finite and vary.")
        standard = standardize(effect)
        unit = np.ptp(effect) / np.ptp(standard)
        blocks = spline_blocks(cause, self.knots, self.degree)
        likelihood = Likelihood(blocks, standard, self.prior_precision)
        with one_blas_thread():
            weights = maximize(likelihood, self.knots + self.degree - 1)
        mean, scale = np.empty((2, len(effect)))
        for block in blocks:
            natural, rate = block.evaluate(weights)
            mean[block.rows], scale[block.rows] = natural / (2 * rate), (2 * rate) ** -0.5
        return LocationScaleFit(
            mean=effect + unit * (mean - standard),
            scale=unit * scale,
            log_likelihood=likelihood.of_data(weights) / len(effect) - math.log(unit),
        )


class Likelihood:
    """The log-posterior of ``weights``, whose two rows are w₁ and w₂."""

    def __init__(self, blocks: list[Block], effect: Floats, prior_precision: float) -> None:
        self.parts = [(block, effect[block.rows]) for block in blocks]
        self.rows = len(effect)
        self.prior_precision = prior_precision

    def of_data(self, weights: Floats) -> float:
        total = 0.0
        for block, effect in self.parts:
            natural, rate = block.evaluate(weights)
            if rate.min() <= 0:
                return -math.inf
            terms = 0.5 * np.log(rate / np.pi) - (rate * effect - natural / 2) ** 2 / rate
            total += float(np.vdot(terms, block.real))
        return total

    def __call__(self, weights: Floats) -> float:
        return self.of_data(weights) - 0.5 * self.prior_precision * float(np.vdot(weights, weights))

    def derivatives(self, weights: Floats) -> tuple[Floats, Floats]:
        """The gradient, and the negative Hessian."""
        size = weights.shape[1]
        gradient = -self.prior_precision * weights
        grams = np.zeros((3, size, size))
        for block, effect in self.parts:
            natural, rate = block.evaluate(weights)
            variance = 0.5 / rate
            mean = natural * variance
            miss, cross = effect - mean, -2 * mean * variance
            gradient += block.project([miss, variance - miss * (effect + mean)], size)
            grams += block.gram([variance, cross, 2 * (variance**2 - mean * cross)], size)
        curvature = np.block([[grams[0], grams[1]], [grams[1], grams[2]]])
        return gradient, curvature + self.prior_precision * np.eye(2 * size)


def maximize(likelihood: Likelihood, size: int) -> Floats:
    """Damped Newton steps under w₂ ≥ 0, from the standard Gaussian."""
    weights = np.array([np.zeros(size), np.full(size, 0.5)])
    value = likelihood(weights)
    for _ in range(MOST_FITTING_STEPS):
        gradient, curvature = likelihood.derivatives(weights)
        step = _constrained_step(gradient, curvature, weights[1])
        slope = np.vdot(gradient, step)
        for length in 0.5 ** np.arange(40):
            gain = likelihood(weights + length * step) - value
            if gain >= max(1e-4 * length * slope, 0):
                break
        else:
            if slope < SMALLEST_GAIN_PER_ROW * likelihood.rows:
                return weights
            break
        weights, value = weights + length * step, value + gain
        if length == 1 and gain < SMALLEST_GAIN_PER_ROW * likelihood.rows:
            return weights
    warnings.warn(
        "bspline_location_scale did not converge; the effect may be an exact function of the "
        "cause over part of its range.",
        DataWarning,
        stacklevel=2,
    )
    return weights


def _constrained_step(gradient: Floats, curvature: Floats, rate_weights: Floats) -> Floats:
    """Maximises the quadratic model under w₂ ≥ 0.

    The last rows of the Cholesky factor involve w₂ alone, so they are a non-negative least-squares
    problem, and w₁ follows by back substitution.
    """
    size = len(rate_weights)
    scale = np.sqrt(curvature.diagonal())
    factor = _ridged_cholesky(curvature / scale / scale[:, None])
    target = dtrtrs(factor, gradient.ravel() / scale, trans=1)[0]
    corner, current = factor[size:, size:], rate_weights * scale[size:]
    target[size:] += corner @ current
    rate_step = nnls(corner, target[size:], maxiter=30 * size)[0] - current
    rest = target[:size] - factor[:size, size:] @ rate_step
    natural_step = dtrtrs(factor[:size, :size], rest)[0]
    return np.array([natural_step, rate_step]) / scale.reshape(2, size)


def _ridged_cholesky(matrix: Floats, ridge: float = 1e-12) -> Floats:
    factor, failed = dpotrf(matrix + ridge * np.eye(len(matrix)))
    return _ridged_cholesky(matrix, 100 * ridge) if failed else factor
