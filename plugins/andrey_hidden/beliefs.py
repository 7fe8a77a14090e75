"""What columns say of the hidden cause in each row. A hidden cause is standard normal.

A column's *evidence* is its log-likelihood as a function of the hidden cause, so the evidence of
several columns is a sum, and that of all but one a difference.
"""

from typing import NamedTuple, Protocol

import numpy as np

from andrey_core.numerics import Bools, Floats

# A quarter of a standard deviation apart: finer than the noise of any but a near copy.
GRID = np.linspace(-3, 3, 25)
PRIOR = np.exp(-0.5 * GRID**2) / np.exp(-0.5 * GRID**2).sum()


def _curves(count: int) -> Floats:
    """Orthonormal under the prior: the constant, the line, then polynomials with tame ends."""
    powers = [GRID**0, GRID, *(np.arcsinh(GRID) ** power for power in range(2, count))]
    vectors, triangle = np.linalg.qr((powers * np.sqrt(PRIOR)).T)
    return (vectors * np.sign(triangle.diagonal())).T / np.sqrt(PRIOR)


CURVES = _curves(8)


class Belief(NamedTuple):
    """The expected value of each curve in each row, and their mean covariance about that."""

    means: Floats
    doubt: Floats


class Loadings(Protocol):
    """A kind of link from a hidden cause to a column."""

    def evidence(self, rest: Floats, present: Bools, curve: Floats, noise: float) -> Floats:
        """Of a column that is ``curve`` of the hidden cause, plus noise of variance ``noise``."""

    def belief(self, evidence: Floats) -> Belief:
        """The posterior."""


class Straight:
    """Lines. Evidence is a precision and a weighted sum for each row, and is exact."""

    def evidence(self, rest: Floats, present: Bools, curve: Floats, noise: float) -> Floats:
        return curve[0] / noise * np.array([curve[0] * present, rest])

    def belief(self, evidence: Floats) -> Belief:
        variance = 1 / (1 + evidence[0])
        return Belief((evidence[1] * variance)[None], np.array([[variance.mean()]]))


class Curved:
    """Smooth curves. Evidence is a log-likelihood for each point of the grid and each row."""

    _curves = CURVES[1:6]
    _weighted = (CURVES[:6] * PRIOR).astype(np.float32)

    def evidence(self, rest: Floats, present: Bools, curve: Floats, noise: float) -> Floats:
        mean = curve @ self._curves[: len(curve)]
        factors = np.array([mean / noise, -0.5 * mean * mean / noise], np.float32)
        return factors.T @ np.array([rest, present], np.float32)

    def belief(self, evidence: Floats) -> Belief:
        # The floor keeps clear of subnormal numbers, which are slow.
        weights = np.exp(np.maximum(evidence - evidence.max(axis=0), -40))
        sums = self._weighted @ weights
        means, rows = (sums[1:] / sums[0]).astype(float), evidence.shape[1]
        shares = PRIOR * (weights @ (1 / sums[0])) / rows
        return Belief(means, (self._curves * shares) @ self._curves.T - means @ means.T / rows)


STRAIGHT, CURVED = Straight(), Curved()
