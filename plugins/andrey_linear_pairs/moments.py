"""Fits y = b x + e to the moments of orders 2 to 4, by generalised least squares."""

from math import comb
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv

from andrey_core.numerics import Floats
from andrey_core.numerics.blocks import row_blocks

MOST_MOMENT_STEPS = 100
BLOCK_ROWS = 4096
# The powers of y and of x in each of the 12 moments.
Y_POWER, X_POWER = np.array([(i, order - i) for order in (2, 3, 4) for i in range(order + 1)]).T
# The model's moments are linear in seven terms, each given by its powers of x and of e:
# c₂, then c₃, c₄, e₂, e₃, e₄, and last the product c₂e₂.
TERMS = [(2, 0), (3, 0), (4, 0), (0, 2), (0, 3), (0, 4), (2, 2)]
C2, E2, PRODUCT = 0, 3, 6
# [power of b, moment, term], from the binomial expansion of (b x + e)ⁱ xʲ.
EXPANSION = np.array(
    [
        [
            [comb(i, power) * ((power + j, i - power) == term) for term in TERMS]
            for i, j in zip(Y_POWER, X_POWER, strict=True)
        ]
        for power in range(5)
    ],
    float,
)


class MomentFit(NamedTuple):
    """``distance`` is the least (m − σ)ᵀ S⁻¹ (m − σ)."""

    slope: float
    distance: float
    converged: bool
    full_rank: bool


class _Point(NamedTuple):
    """The best fit for a given b and c₂. ``basis`` holds σ's whitened terms, then ∂/∂b, ∂²/∂b²."""

    slope: float
    terms: Floats
    basis: Floats
    misfit: Floats
    distance: float


def power_means(x: Floats, y: Floats) -> Floats:
    """The mean of yⁱxʲ at [i, j], up to the eighth powers. Nothing later reads the rows."""
    sums = np.zeros((9, 9))
    for block in row_blocks(len(x), BLOCK_ROWS):
        powers = np.empty((9, 2, block.stop - block.start))
        powers[0], powers[1] = 1, (y[block], x[block])
        for power in range(2, 9):
            np.multiply(powers[power - 1], powers[1], out=powers[power])
        sums += powers[:, 0] @ powers[:, 1].T
    return sums / len(x)


def fit_moments(means: Floats, rows: int) -> MomentFit:
    """Newton's method from b = 0, c₂ = 1, so x and y must be standardized and uncorrelated."""
    moments = means[Y_POWER, X_POWER]
    covariance = means[Y_POWER[:, None] + Y_POWER, X_POWER[:, None] + X_POWER]
    whitener = _whitener((covariance - moments[:, None] * moments) * (rows / (rows - 1)))
    target, expansion = whitener @ moments, (whitener @ EXPANSION).reshape(5, -1)
    point = _profile(target, expansion, 0.0, 1.0)
    converged = False
    for _ in range(MOST_MOMENT_STEPS):
        step, gain = _newton_step(point)
        if converged := gain <= 1e-12 * point.distance + 1e-20:
            break
        for halving in range(40):
            c2, slope = step[[C2, -1]] / 2**halving
            trial = _profile(target, expansion, point.slope + slope, point.terms[C2] + c2)
            if trial.distance < point.distance:
                break
        else:
            # No step helps, which is convergence if the gain on offer is lost in rounding.
            converged = gain <= 1e-7 * point.distance
            break
        point = trial
    return MomentFit(float(point.slope), point.distance, converged, len(whitener) == len(moments))


def _whitener(covariance: Floats) -> Floats:
    """W with WᵀW = S⁻¹, less the directions that a column of two or three values leaves empty."""
    variances = covariance.diagonal()
    scale = np.sqrt(np.where(variances > 1e-12, variances, np.inf))
    eigenvalues, eigenvectors = np.linalg.eigh(covariance / scale / scale[:, None])
    kept = eigenvalues > 1e-13 * eigenvalues[-1]
    return (eigenvectors[:, kept] / np.sqrt(eigenvalues[kept])).T / scale


def _solve(matrix: Floats, vector: Floats) -> Floats:
    _, solution, failed = dposv(matrix, vector)
    return np.linalg.lstsq(matrix, vector, rcond=1e-14)[0] if failed else solution


def _profile(target: Floats, expansion: Floats, b: float, c2: float) -> _Point:
    powers = [
        [1, b, b**2, b**3, b**4],
        [0, 1, 2 * b, 3 * b**2, 4 * b**3],
        [0, 0, 2, 6 * b, 12 * b**2],
    ]
    basis = (powers @ expansion).reshape(3, -1, len(TERMS))
    design = basis[0, :, 1:PRODUCT].copy()
    design[:, E2 - 1] += c2 * basis[0, :, PRODUCT]
    others = _solve(design.T @ design, (target - c2 * basis[0, :, C2]) @ design)
    terms = np.array([c2, *others.tolist(), c2 * others[E2 - 1]])
    misfit = target - basis[0] @ terms
    return _Point(b, terms, basis, misfit, float(misfit @ misfit))


def _newton_step(point: _Point) -> tuple[Floats, float]:
    """The step in the six moments and, last, b; and the fall in distance that it predicts."""
    chain = np.eye(len(TERMS))
    chain[PRODUCT, C2], chain[PRODUCT, E2] = point.terms[E2], point.terms[C2]
    jacobian = point.basis[0] @ chain
    jacobian[:, -1] = point.basis[1] @ point.terms
    pull = point.misfit @ point.basis
    bend = np.zeros_like(chain)
    bend[-1] = bend[:, -1] = pull[1] @ chain
    bend[-1, -1] = pull[2] @ point.terms
    bend[C2, E2] = bend[E2, C2] = pull[0, PRODUCT]
    gauss_newton, descent = jacobian.T @ jacobian, point.misfit @ jacobian
    _, step, indefinite = dposv(gauss_newton - bend, descent)
    if indefinite:
        step = _solve(gauss_newton, descent)
    return step, float(descent @ step)
