"""Whether a smooth term is zero: a Wald test of fractional rank (Wood 2013)."""

import numpy as np
from scipy.special import fdtrc

from andrey_cam.gcv import Fit
from andrey_core.numerics import Floats, Ints
from andrey_core.protocols import TermTests

_COSINES = np.cos((np.arange(8) + 0.5) * np.pi / 16) ** 2
_QUADRATURE_NODES, _NODE_WEIGHTS = np.polynomial.legendre.leggauss(12)
_HEIGHTS = (_QUADRATURE_NODES + 1) / 2


def term_tests(fit: Fit) -> TermTests:
    """A term's strength is the share of the residual without it that it removes."""
    starts, sizes = fit.problem.starts, fit.problem.sizes
    # The trace of 2F − F², for F = BG, over each term's columns.
    ranks = np.add.reduceat(1 - (fit.shrinker**2).sum(axis=1), starts).clip(1, sizes)
    # Each term's coefficients in standard units, the least certain direction first; then zeros.
    scores = np.zeros((len(starts), sizes.max() + 1))
    for size in np.unique(sizes):
        terms = np.flatnonzero(sizes == size)
        columns = starts[terms, None] + np.arange(size)
        variances, axes = np.linalg.eigh(fit.inverse[columns[:, :, None], columns[:, None]])
        variances = np.maximum(variances, 1e-15 * variances[:, -1:])
        coordinates = np.einsum("ti,tij->tj", fit.coefficients[columns], axes)
        scores[terms, :size] = (coordinates / np.sqrt(variances))[:, ::-1]
    explained = (scores**2).sum(axis=1)
    return TermTests(
        p_values=_p_values(scores * np.sqrt(fit.freedom / fit.rss), ranks, fit.freedom),
        strengths=explained / (explained + fit.rss),
    )


def _p_values(scores: Floats, ranks: Floats, freedom: float) -> Floats:
    terms, whole = np.arange(len(ranks)), ranks.astype(int)
    part = ranks - whole
    last, beyond = scores[terms, whole - 1], scores[terms, whole]
    statistic = np.cumsum(scores**2, axis=1)[terms, whole - 1] + part * beyond**2
    # An eigenvector's sign is arbitrary, so both signs of the cross term count equally.
    cross = np.sqrt(2 * part * (1 - part)) * last * beyond
    both = [tail(statistic + sign * cross, whole, part, freedom) for sign in (1, -1)]
    return np.mean(both, axis=0)


def tail(statistic: Floats, whole: Ints, part: Floats, freedom: float) -> Floats:
    """P(χ²ₘ₋₁ + aχ²₁ + bχ²₁ > statistic · χ²_κ/κ), for the rank m + ν = ``whole`` + ``part``.

    The numerator is a χ²ₘ₊₁ times a weight that depends only on a direction on the sphere, so the
    tail is an F tail averaged over an angle and a height h of density (m − 1)h^(m − 2).
    """
    statistic = np.maximum(statistic, 0)
    larger = (1 + part + np.sqrt(1 - part**2)) / 2
    circle = np.outer(larger, _COSINES) + np.outer(1 + part - larger, 1 - _COSINES)
    rank = whole[:, None]
    heights = np.where(rank > 1, _HEIGHTS, 0)[:, :, None]
    density = _NODE_WEIGHTS * _HEIGHTS ** np.maximum(rank - 2, 0)
    weights = heights**2 + (1 - heights**2) * circle[:, None]
    count = rank[:, :, None] + 1
    tails = fdtrc(count, freedom, statistic[:, None, None] / (count * weights)).mean(axis=2)
    fractional = np.average(tails, axis=1, weights=density)
    return np.where(part > 0, fractional, fdtrc(whole, freedom, statistic / whole))
