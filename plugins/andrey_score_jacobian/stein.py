"""Stein's estimate of ∂² log p / ∂x² at every row, and how much it varies over the rows.

With a Gaussian kernel K of width s and a ridge η, (K + ηI) g = b, where b₁ and b₂ are the kernel's
first and second derivatives summed over the rows. Then −g₁ estimates ∂ log p / ∂x, and g₂ − g₁² its
derivative (Rolland et al. 2022, eq. 12). Points are divided by s first, so the formulas have s = 1.
"""

import numpy as np
from scipy.linalg import blas, cho_solve, cholesky, lapack

from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.blocks import row_blocks

STEIN_RIDGE = 1e-3
LOW_RANK_RIDGE = 1e-2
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
    x = points[:, wanted] / width
    moments = blas.dsymm(1.0, kernel, np.column_stack([np.ones(rows), x, x**2]), lower=True)
    mass, first, second = np.hsplit(moments, [1, 1 + len(wanted)])
    sums = np.hstack([x * mass - first, (x**2 - 1) * mass - 2 * x * first + second])
    kernel[np.diag_indices(rows)] += STEIN_RIDGE
    factor, failed = lapack.dpotrf(kernel, lower=True, overwrite_a=True, clean=False)
    if failed:
        raise NoWidthError
    g_1, g_2 = np.hsplit(cho_solve((factor, True), sums, check_finite=False), 2)
    return (g_2 - g_1**2).var(axis=0) / width**4


def low_rank_variances(points: Floats, wanted: Ints, most_centres: int) -> Floats:
    """The same in linear time, with g₁ confined to sums of kernels on some of the rows.

    With N the kernel of rows by centres and M that of the centres, g₁ = N (NᵀN + ηM)⁻¹ b₁, and b₁
    is exact at the centres. This g₁ is a smooth function, so it is differentiated directly.
    g₂ − g₁² is a difference of two large terms, whose error more rows hardly reduce.
    """
    sample = _evenly_spaced(points, _WIDTH_ROWS)
    width = _median_distance(_squared_distances(sample), len(sample))
    points = points / width
    centres = _independent_centres(_evenly_spaced(points, most_centres))
    blocks = list(row_blocks(len(points), _BLOCK_ROWS))

    system = np.asfortranarray(LOW_RANK_RIDGE * _kernel(centres, centres))
    at = centres[:, wanted]
    sums = np.zeros_like(at)
    for block in blocks:
        kernel = _kernel(points[block], centres).T
        system = blas.dsyrk(1.0, kernel, 1.0, system, lower=True, overwrite_c=True)
        sums += at * kernel.sum(axis=1)[:, None] - kernel @ points[block, wanted]
    # NᵀN is singular to rounding when few columns remain; this lifts it just clear.
    system[np.diag_indices(len(centres))] += 4e-15 * np.trace(system)
    weights = cho_solve((cholesky(system, lower=True), True), sums)

    # The kernel's derivative in x is (c − x) times the kernel.
    weights = np.hstack([weights, at * weights])
    derivatives = np.empty((len(points), len(wanted)))
    for block in blocks:
        g_1, moved = np.hsplit(_kernel(points[block], centres) @ weights, 2)
        derivatives[block] = moved - points[block, wanted] * g_1
    return derivatives.var(axis=0) / width**4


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
