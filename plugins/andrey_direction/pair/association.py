"""How strongly two columns of any type go together, by canonical correlations of a few features."""

from typing import NamedTuple

import numpy as np
from numpy.polynomial.legendre import legvander
from scipy.special import chdtrc

from andrey_core.numerics import Floats
from andrey_core.numerics.blocks import row_blocks

# Rarer levels are pooled, since they would break the χ² approximation.
LEAST_LEVEL_ROWS = 5
# Polynomials of the ranks up to this degree see a link with three turns.
DEGREE = 4


class Association(NamedTuple):
    """``strength`` is the largest squared canonical correlation."""

    strength: float
    p_value: float


def association(values: Floats, categories: list[bool]) -> Association:
    """Pillai's trace against χ², which for two categories is Pearson's test."""
    (first, left), (second, right) = map(_features, values.T, categories)
    blocks = row_blocks(len(values), 10_000)
    cross = sum(left[first[block]].T @ right[second[block]] for block in blocks)
    if not np.size(cross):
        return Association(0.0, 1.0)
    squares = np.linalg.svd(cross, compute_uv=False) ** 2
    p_value = chdtrc(np.size(cross), (len(values) - 1) * squares.sum())
    return Association(min(float(squares[0]), 1.0), float(p_value))


def _features(column: Floats, category: bool) -> tuple[np.ndarray, Floats]:
    """Each row's distinct value, and each distinct value's features, orthonormal over the rows."""
    _, codes, counts = np.unique(column, return_inverse=True, return_counts=True)
    if category:
        features = np.eye(len(counts))[:, counts >= min(LEAST_LEVEL_ROWS, counts.max())]
    else:
        features = legvander((2 * counts.cumsum() - counts) / len(column) - 1, DEGREE)[:, 1:]
    features = features - counts @ features / len(column)
    eigenvalues, eigenvectors = np.linalg.eigh(features.T * counts @ features)
    kept = eigenvalues > 1e-9 * len(column)
    return codes, features @ (eigenvectors[:, kept] / np.sqrt(eigenvalues[kept]))
