"""Linear algebra on small Gram matrices, which may be singular."""

from collections.abc import Iterator

import numpy as np
from scipy.linalg.lapack import dposv, dpotrf, dtrtri

from andrey_core.numerics import Floats

# Relative to the diagonal. It keeps collinear blocks solvable and exact fits finite.
JITTER = 1e-9


def solve(matrix: Floats, right: Floats) -> Floats:
    """For a positive definite matrix. LAPACK directly, as SciPy's checks outweigh the work."""
    if not len(matrix):
        return right
    _, solution, failed = dposv(matrix, right)
    return np.linalg.lstsq(matrix, right, rcond=None)[0] if failed else solution


def centred_gram(design: Floats, weights: Floats | None = None) -> Floats:
    """Of the rows of ``design``, about their weighted means, with the jitter on the diagonal."""
    if weights is None:
        sums, total = design.sum(axis=1), float(design.shape[1])
    else:
        sums, total = design @ weights, float(weights.sum())
        design = design * np.sqrt(weights)
    gram = design @ design.T
    jitter = JITTER * (gram.diagonal() + 1e-6 * total)
    gram -= np.outer(sums, sums / total)
    gram.flat[:: len(gram) + 1] += jitter
    return gram


def inverse_factor(matrix: Floats) -> Floats:
    """The inverse of the lower Cholesky factor."""
    factor, failed = dpotrf(matrix, lower=True)
    return dtrtri(cholesky_factors(matrix[None])[0] if failed else factor, lower=True)[0]


def cholesky_factors(blocks: Floats) -> Floats:
    try:
        return np.linalg.cholesky(blocks)
    except np.linalg.LinAlgError:
        # Rounding has eaten the jitter of a block that the other terms determine exactly.
        values, vectors = np.linalg.eigh(blocks)
        values = np.maximum(values, 1e-12 * np.abs(values).max(axis=1, keepdims=True))
        return np.linalg.cholesky((vectors * values[:, None]) @ vectors.transpose(0, 2, 1))


def gram_schmidt(gram: Floats, least: Floats) -> Iterator[tuple[Floats, bool]]:
    """For each variable in turn, the weights that take the earlier ones out of it.

    With them comes whether more than its ``least`` variance is left, which they then scale to 1.
    """
    mixing, found = np.empty_like(gram), 0
    for index in range(len(gram)):
        shares = mixing[:found] @ gram[index]
        weights = -shares @ mixing[:found]
        weights[index] += 1
        variance = weights @ gram @ weights
        if independent := bool(variance > least[index]):
            weights /= np.sqrt(variance)
            mixing[found], found = weights, found + 1
        yield weights, independent
