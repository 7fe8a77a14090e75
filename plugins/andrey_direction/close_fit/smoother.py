"""Gaussian-process smoothing in a small basis, with the amplitude chosen by marginal likelihood."""

from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats

_LOG_VARIANCES = np.arange(-7, 14, 0.35)


class Smooth(NamedTuple):
    """``cost`` is the nats by which the marginal likelihood falls short of the fit's own."""

    fitted: Floats
    cost: float
    leverage: Floats | float = 0.0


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


class Smoother:
    """The ``free`` columns have a flat prior, and the ``features`` one of a variance to choose."""

    def __init__(
        self, free: list[Floats], features: Floats | None = None, most_log_variance: float = np.inf
    ) -> None:
        self.free = len(free)
        self.basis = np.column_stack(free if features is None else [*free, features])
        self.variances = np.exp(_LOG_VARIANCES[most_log_variance > _LOG_VARIANCES])[:, None]

    def __call__(self, response: Floats, weights: Floats, *, leverage: bool = False) -> Smooth:
        """``weights`` are the response's precisions, or a likelihood's Fisher information."""
        free, weighted = self.free, self.basis.T * weights
        gram, moments = weighted @ self.basis, weighted @ response
        # The ridge only matters when one row holds nearly all of the weight.
        free_gram = gram[:free, :free] * (1 + 1e-12 * np.eye(free))
        solved = np.linalg.solve(free_gram, np.column_stack([moments[:free], gram[:free, free:]]))
        plain, overlap = solved[:, 0], solved[:, 1:]
        if len(gram) == free:
            return Smooth(self.basis @ plain, 0.0)

        # With the free columns taken out and the rest rotated, each weight is a problem of its own.
        information, rotation = np.linalg.eigh(gram[free:, free:] - gram[free:, :free] @ overlap)
        information = np.maximum(information, 0)
        projected = (moments[free:] - moments[:free] @ overlap) @ rotation
        posteriors = self.variances / (1 + self.variances * information)
        volumes = np.log1p(self.variances * information).sum(axis=1)
        best = (volumes - posteriors @ projected**2).argmin()
        rotated = posteriors[best] * projected
        to_basis = np.vstack([-overlap @ rotation, rotation])
        coefficients = to_basis @ rotated
        coefficients[:free] += plain
        return Smooth(
            self.basis @ coefficients,
            0.5 * float(volumes[best] + rotated @ rotated / self.variances[best, 0]),
            weights * ((self.basis @ to_basis) ** 2 @ posteriors[best]) if leverage else 0.0,
        )
