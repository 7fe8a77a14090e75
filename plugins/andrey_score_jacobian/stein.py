"""Stein's estimate of ∂² log p / ∂x² at every row, and how much it varies over the rows.

With a Gaussian kernel K of width s and a ridge η, the estimate is g₂ − g₁², where (K + ηI) g = b
and b₁, b₂ are the kernel's first and second derivatives, summed over the rows (Rolland et al. 2022,
eq. 12). Points are divided by s first, so the formulas below have s = 1.
"""

import numpy as np
from scipy.linalg import blas, cho_solve, cholesky, lapack

from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.layout import row_blocks

RIDGE = 1e-3
_WIDTH_ROWS = 1000
_BLOCK_ROWS = 512
# Below this share of a standard deviation, rounding errors swamp the kernel's second derivative.
_LEAST_WIDTH = 1e-5


class NoWidthError(ArithmeticError):
    """More than half of the pairs of rows coincide."""


def exact_variances(points: Floats, wanted: Ints) -> Floats:
    """The variance for each ``wanted`` column, in time cubic in the rows."""
    rows = len(points)
    packed = _squared_distances(points)
    width = _median_distance(packed, rows)
    packed *= -0.5 / width**2
    kernel, _ = lapack.dtpttr(rows, np.exp(packed, out=packed), uplo="L")
    columns = points[:, wanted] / width
    sums = _derivative_sums(columns, blas.dsymm(1.0, kernel, _powers(columns), lower=True))
    kernel[np.diag_indices(rows)] += RIDGE
    factor, failed = lapack.dpotrf(kernel, lower=True, overwrite_a=True, clean=False)
    if failed:
        raise NoWidthError
    solution = cho_solve((factor, True), sums, check_finite=False)
    return _second_derivatives(solution).var(axis=0) / width**4


def low_rank_variances(points: Floats, wanted: Ints, most_centres: int) -> Floats:
    """The same in linear time, with g confined to sums of kernels on some of the rows.

    With N the kernel of rows by centres and M that of the centres, g = N (NᵀN + ηM)⁻¹ b, and b is
    exact at the centres. Putting a low-rank K into the exact formula instead would let 1/η
    magnify the part of b that lies outside its range.
    """
    sample = _evenly_spaced(points, _WIDTH_ROWS)
    width = _median_distance(_squared_distances(sample), len(sample))
    points = points / width
    centres = _independent_centres(_evenly_spaced(points, most_centres))
    blocks = list(row_blocks(len(points), _BLOCK_ROWS))

    system = np.asfortranarray(RIDGE * _kernel(centres, centres))
    moments = np.zeros((len(centres), 1 + 2 * len(wanted)))
    for block in blocks:
        kernel = _kernel(points[block], centres).T
        system = blas.dsyrk(1.0, kernel, 1.0, system, lower=True, overwrite_c=True)
        moments += kernel @ _powers(points[block][:, wanted])
    # NᵀN is singular to rounding when few columns remain; this lifts it just clear.
    system[np.diag_indices(len(centres))] += 4e-15 * np.trace(system)
    factor = cholesky(system, lower=True)
    weights = cho_solve((factor, True), _derivative_sums(centres[:, wanted], moments))

    estimates = np.empty((len(points), len(wanted)))
    for block in blocks:
        estimates[block] = _second_derivatives(_kernel(points[block], centres) @ weights)
    return estimates.var(axis=0) / width**4


def _squared_distances(points: Floats) -> Floats:
    """The lower triangle, diagonal included, in LAPACK's packed order."""
    products = blas.dsyrk(-2.0, points, lower=True)
    packed, _ = lapack.dtrttp(products, uplo="L")
    norms = -0.5 * products.diagonal()
    return blas.dspr2(
        len(points), 1.0, norms, np.ones(len(points)), packed, lower=True, overwrite_ap=True
    )


def _median_distance(packed: Floats, rows: int) -> float:
    """Over pairs of different rows: the diagonal's zeros sort first, and are skipped."""
    pairs = len(packed) - rows
    middle = rows + pairs // 2
    parted = np.partition(packed, middle)
    both = [parted[middle], parted[middle] if pairs % 2 else parted[:middle].max()]
    width = float(np.sqrt(np.maximum(both, 0)).mean())
    if width < _LEAST_WIDTH:
        raise NoWidthError
    return width


def _kernel(points: Floats, centres: Floats) -> Floats:
    """exp(x·c − ½|x|² − ½|c|²), with the whole exponent from one product."""
    left = np.column_stack([points, -0.5 * (points**2).sum(axis=1), np.ones(len(points))])
    right = np.column_stack([centres, np.ones(len(centres)), -0.5 * (centres**2).sum(axis=1)])
    exponent = left @ right.T
    return np.exp(exponent, out=exponent)


def _evenly_spaced(points: Floats, most: int) -> Floats:
    count = min(most, len(points))
    return points[np.linspace(0, len(points) - 1, count).round().astype(int)]


def _independent_centres(candidates: Floats) -> Floats:
    """Drops those whose kernel the others span: most of them, once few columns remain."""
    # Rounding, and a slight slope, keep the choice of pivots from hanging on the last digit.
    kernel = _kernel(candidates, candidates).round(10)
    kernel[np.diag_indices(len(kernel))] = 1 + np.linspace(0, 1e-8, len(kernel))
    _, pivots, rank, _ = lapack.dpstrf(kernel, tol=1e-6)
    return candidates[np.sort(pivots[:rank] - 1)]


def _powers(columns: Floats) -> Floats:
    return np.column_stack([np.ones(len(columns)), columns, columns**2])


def _derivative_sums(at: Floats, moments: Floats) -> Floats:
    """[b₁, b₂] at some points, from the kernel's products with [1, x, x²] there."""
    mass = moments[:, :1]
    first, second = np.hsplit(moments[:, 1:], 2)
    return np.hstack([at * mass - first, (at**2 - 1) * mass - 2 * at * first + second])


def _second_derivatives(solution: Floats) -> Floats:
    count = solution.shape[1] // 2
    return solution[:, count:] - solution[:, :count] ** 2
