"""A Gaussian process along one column, as a few features."""

from collections.abc import Sequence

import numpy as np

from andrey_core.numerics import Floats


def spaced_points(ordered: Floats, count: int, ranks: Floats | None = None) -> Floats:
    """Evenly spaced in rank plus value, so they follow the data and the tails keep some."""
    ranks = np.linspace(0, 1, len(ordered)) if ranks is None else ranks
    position = ranks + (ordered - ordered[0]) / (ordered[-1] - ordered[0])
    return np.interp(np.linspace(0, 2, count), position, ordered)


def matern_features(values: Floats, knots: Floats, length: float, *, rough: bool) -> Floats:
    """Features whose standard Gaussian weights give a Matérn process: 3/2 if rough, else 5/2."""

    def kernel(points: Floats) -> Floats:
        gaps = np.abs(points[:, None] - knots) / length
        return (1 + gaps + (0 if rough else gaps**2 / 3)) * np.exp(-gaps)

    eigenvalues, eigenvectors = np.linalg.eigh(kernel(knots))
    kept = eigenvalues > 1e-11 * eigenvalues[-1]
    return kernel(values) @ (eigenvectors[:, kept] / np.sqrt(eigenvalues[kept]))


def ordered_features(features: Floats, free: Sequence[Floats]) -> tuple[Floats, Floats]:
    """The process beside a constant and the ``free`` terms, as orthonormal features by rows, from
    smooth to rough; and the prior variance of each one's coefficient."""
    plain = np.column_stack([np.ones(len(features)), *free])
    left = features - plain @ np.linalg.lstsq(plain, features, rcond=None)[0]
    vectors, sizes, _ = np.linalg.svd(left, full_matrices=False)
    kept = sizes > 1e-6 * sizes[0]
    return vectors.T[kept] * np.sqrt(len(features)), sizes[kept] ** 2
