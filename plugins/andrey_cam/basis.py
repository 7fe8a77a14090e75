"""Thin-plate regression splines of one column (Wood 2003), in time linear in the rows.

A spline is a line plus Σⱼ vⱼ|x − uⱼ|³ over knots u. The regression spline keeps v in the span of
the leading eigenvectors of E = |uᵢ − uⱼ|³, and its penalty is vᵀEv.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import qr, solve_triangular

from andrey_core.numerics import Floats

MOST_FUNCTIONS = 10
_MOST_KNOTS = 2000
_MOST_DENSE_KNOTS = 60
_SUBSPACE_ITERATIONS = 4


class Cubics:
    """The functions Σⱼ vⱼ|x − uⱼ|³, one for each column of ``weights``.

    Between two knots each is a cubic in x, whose coefficients are running sums of uⱼ^q·vⱼ.
    """

    def __init__(self, knots: Floats, weights: Floats) -> None:
        self.knots = knots
        factors = np.array([np.ones_like(knots), -3 * knots, 3 * knots**2, -(knots**2) * knots])
        sums = np.zeros((4, len(knots) + 1, weights.shape[1]))
        np.cumsum(factors[:, :, None] * weights, axis=1, out=sums[:, 1:])
        self.coefficients = 2 * sums - sums[:, -1:]

    def __call__(self, x: Floats) -> Floats:
        interval = np.searchsorted(self.knots, x, side="right")
        result = self.coefficients[0].take(interval, axis=0)
        for coefficient in self.coefficients[1:]:
            result *= x[:, None]
            result += coefficient.take(interval, axis=0)
        return result


class Term(NamedTuple):
    """``features @ mixing`` has centred orthonormal columns, with a diagonal penalty.

    The first is the straight line, whose penalty is 0.
    """

    mixing: Floats
    penalties: Floats


class Basis:
    """What all of a column's terms share, whatever their number of functions."""

    def __init__(self, column: Floats) -> None:
        self.x = column - np.median(column)
        self.x /= np.abs(self.x).max()
        self.knots = _knots(self.x)
        self.eigenvalues, self.eigenvectors = _leading_eigenpairs(self.knots)
        self.cubics = Cubics(self.knots, self.eigenvectors)
        # The triangle has the same inner products as the rows, so terms need not read them again.
        features = self.features(slice(None))
        self.triangle = qr(features, mode="raw", overwrite_a=True, check_finite=False)[1]

    def features(self, rows: slice) -> Floats:
        """[1, x, EU] at those rows."""
        x = self.x[rows]
        return np.column_stack([np.ones(len(x)), x, self.cubics(x)])

    def term(self, functions: int) -> Term:
        """At most ``functions`` − 1 columns: the constant is left out."""
        functions = min(functions, len(self.knots))
        vectors = self.eigenvectors[:, :functions]
        # The weights must be orthogonal to 1 and u, which makes the spline straight at its ends.
        natural = np.linalg.svd([vectors.sum(axis=0), self.knots @ vectors])[2][2:].T
        roughness, axes = np.linalg.eigh((natural.T * self.eigenvalues[:functions]) @ natural)
        # An extreme outlier squeezes the other knots so close that their curves are rounding noise.
        real = roughness > 1e-15 * abs(self.eigenvalues[0])
        whitened = np.zeros((len(self.eigenvalues), real.sum()))
        whitened[:functions] = natural @ axes[:, real] / np.sqrt(roughness[real])
        _, sizes, turn = np.linalg.svd(self.triangle[2:, 2:] @ whitened, full_matrices=False)
        kept = sizes > 1e-8 * sizes.max(initial=0)
        sizes, curves = sizes[kept], whitened @ turn[kept].T / sizes[kept]

        mixing = np.zeros((2 + len(curves), 1 + len(sizes)))
        mixing[2:, 1:] = curves
        straight_parts = np.column_stack([[0, 1], -self.triangle[:2, 2:] @ curves])
        mixing[:2] = solve_triangular(self.triangle[:2, :2], straight_parts, check_finite=False)
        return Term(mixing, np.append(0, (sizes[:1] / sizes) ** 2))


def _knots(x: Floats) -> Floats:
    """The distinct values, or evenly spaced ones among them. A last digit makes none distinct."""
    ordered = np.sort(x)
    distinct = ordered[np.append(True, np.diff(ordered) > 1e-14)]
    count = min(len(distinct), _MOST_KNOTS)
    return distinct[np.linspace(0, len(distinct) - 1, count).round().astype(int)]


def _leading_eigenpairs(knots: Floats) -> tuple[Floats, Floats]:
    """Those of E that are largest in magnitude, by subspace iteration from cosines."""
    count = len(knots)
    if count <= _MOST_DENSE_KNOTS:
        space, image = np.eye(count), np.abs(knots[:, None] - knots) ** 3
    else:
        angles = np.outer((np.arange(count) + 0.5) / count, np.pi * np.arange(2 * MOST_FUNCTIONS))
        image = Cubics(knots, np.cos(angles))(knots)
        for _ in range(_SUBSPACE_ITERATIONS - 1):
            space = qr(image, mode="economic", check_finite=False)[0]
            image = Cubics(knots, space)(knots)
    values, vectors = np.linalg.eigh(space.T @ image)
    leading = np.argsort(-np.abs(values))[:MOST_FUNCTIONS]
    return values[leading], space @ vectors[:, leading]
