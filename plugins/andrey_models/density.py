"""The density of a sample of any law: Gaussian after a warp, times a smooth correction."""

import attrs
import numpy as np
from scipy.special import ndtri

from andrey_core.numerics import Floats
from andrey_models.gaussian_process import matern_features, spaced_points
from andrey_models.warps import Arcsinh

# Prior odds, in nats against a plain law; set by hand on simulated pairs.
JOHNSON_COST = 3.0
# Cells of the density: about four to each knot of its correction.
CELLS = 160
_PLACES = np.arange(CELLS, dtype=float)
_CORRECTIONS = matern_features(_PLACES, np.linspace(0, CELLS - 1, 36), CELLS / 8, rough=True)
_AMPLITUDES = np.exp(np.arange(-7, 6, 0.35))[:, None]
_BLUR = np.exp(-np.abs(_PLACES[:, None] - _PLACES) / 3)
_BLUR /= _BLUR.sum(axis=0)
# Each quantile as a centre with each width, and last a warp so wide that it changes nothing.
_CENTRES = np.append(np.repeat([0, 0.05, 0.25, 0.5, 0.75, 0.95, 1], 5), 0.5)
_WIDTHS = np.append(np.tile([0.02, 0.06, 0.2, 0.6, 1.5], 7), 50)


@attrs.frozen
class PricedWarp(Arcsinh):
    """Johnson's warp: a logarithm when centred at an edge, and a tamer of tails in the middle."""

    cost: float


def _quantiles(ordered: Floats, shares: Floats) -> Floats:
    return np.interp(shares * (len(ordered) - 1), np.arange(len(ordered)), ordered)


def _best_warp(ordered: Floats) -> PricedWarp:
    """The warp with the largest Gaussian likelihood, which may be the identity."""
    rows = len(ordered)
    # A summary of the sample, dense in the tails.
    lower = np.unique((rows - 1) * (1 - np.cos(np.linspace(0, np.pi / 2, 50))) // 2).astype(int)
    places = np.union1d(lower, rows - 1 - lower)
    shares = np.gradient(places) / np.gradient(places).sum()
    centres = _quantiles(ordered, _CENTRES)
    widths = _WIDTHS * np.ptp(_quantiles(ordered, np.array([0.15, 0.85])))
    scaled = (ordered[places] - centres[:, None]) / widths[:, None]
    warped = np.arcsinh(scaled)
    variances = (warped - (warped @ shares)[:, None]) ** 2 @ shares
    costs = JOHNSON_COST * (_WIDTHS[-1] > _WIDTHS)
    nll = 0.5 * (np.log(variances) + np.log1p(scaled**2) @ shares) + np.log(widths)
    best = int((rows * nll + costs).argmin())
    return PricedWarp(centres[best], widths[best], costs[best])


def _smoothed(basis: Floats, response: Floats, precisions: Floats) -> tuple[Floats, float]:
    """A free parabola plus the correction, at the amplitude with the largest marginal likelihood;
    and by how much that falls short of the fit's own likelihood."""
    weighted = basis.T * precisions
    gram, moments = weighted @ basis, weighted @ response
    # The ridge only matters when one cell holds nearly all of the weight.
    free = gram[:3, :3] * (1 + 1e-12 * np.eye(3))
    solved = np.linalg.solve(free, np.column_stack([moments[:3], gram[:3, 3:]]))
    plain, overlap = solved[:, 0], solved[:, 1:]
    # With the parabola taken out and the rest rotated, each weight is a problem of its own.
    information, rotation = np.linalg.eigh(gram[3:, 3:] - gram[3:, :3] @ overlap)
    information = np.maximum(information, 0)
    projected = (moments[3:] - moments[:3] @ overlap) @ rotation
    posteriors = _AMPLITUDES / (1 + _AMPLITUDES * information)
    volumes = np.log1p(_AMPLITUDES * information).sum(axis=1)
    best = (volumes - posteriors @ projected**2).argmin()
    weights = rotation @ (posteriors[best] * projected)
    cost = 0.5 * float(volumes[best] + weights @ weights / _AMPLITUDES[best, 0])
    return basis @ np.append(plain - overlap @ weights, weights), cost


class Density:
    """``nll`` is the sample's negative log-likelihood, and ``cost`` the price of the law's shape.

    The log-density is fitted as a Poisson regression of counts on a grid (Lindsey's method).
    """

    def __init__(self, sample: Floats) -> None:
        ordered = np.sort(sample)
        self.sample, self.warp = sample, _best_warp(ordered)
        ranks = np.linspace(0, 1, 17)
        marks = self.warp(_quantiles(ordered, ranks))
        tail = 0.15 * (marks[-1] - marks[0])
        marks = np.concatenate([[marks[0] - tail], marks, [marks[-1] + tail]])
        self._grid = spaced_points(marks, CELLS, np.pad(ranks, 1, "edge"))
        warped = self.warp(sample)
        self._places = np.interp(warped, self._grid, _PLACES)
        cell, beyond = self._places.astype(int), self._places % 1
        counts = np.bincount(cell, 1 - beyond, CELLS) + np.bincount(cell + 1, beyond, CELLS)

        log_widths = np.log(np.convolve(np.diff(self._grid), [0.5, 0.5]))
        line = (self._grid - warped.mean()) / warped.std()
        basis = np.column_stack([np.ones(CELLS), line, line**2, _CORRECTIONS])
        log_means = np.log(_BLUR @ counts + 0.02)
        for _ in range(12):
            means = np.exp(log_means) + 1e-6
            fitted, cost = _smoothed(basis, log_means - log_widths + counts / means - 1, means)
            # Newton's step overshoots where a cell's mean is far below its count.
            step = np.minimum(fitted + log_widths, np.maximum(log_means, -2) + 2) - log_means
            log_means += step
            if means @ step**2 < 0.05:
                break
        log_masses = log_means - np.log(np.exp(log_means).sum())
        self._masses, log_density = np.exp(log_masses), log_masses - log_widths
        self.nll = float(np.log(self.warp.stretch(sample)).sum() - counts @ log_density)
        self.cost = cost + self.warp.cost

    def normal_scores(self) -> Floats:
        below = np.interp(self._places, _PLACES, self._masses.cumsum() - self._masses / 2)
        return ndtri(below.clip(1e-9, 1 - 1e-9))
