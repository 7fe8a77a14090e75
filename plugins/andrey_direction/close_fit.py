"""The model of a link, fitted as closely as a single cause allows.

A table of two columns has no surroundings to read, so all rests on the link's own shape. With one
cause there is time to give the location-scale model Gaussian processes for its curves, and to fit
the noise's density in place of estimating its entropy.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from andrey_models.density import fit_densities
from andrey_models.design_matrix import DesignMatrix
from andrey_models.entropy import noise_nll
from andrey_models.gaussian_process import matern_features, ordered_features, spaced_points
from andrey_models.location_scale import LocationScale
from andrey_models.marginals import find_point_masses, spread_ties
from andrey_models.priors import FREE, Priors
from andrey_models.selection import Offer

from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.pairs import LEAST_ROWS

# Prior odds, in nats against a straight line; checked on simulated and public pairs.
PROCESS_COST, SPREAD_COST, NORMAL_SCORES_COST = 5.0, 2.0, 5.0
# The variances that are tried for the process of the mean, over the noise's; and of the log-scale.
_MEAN_AMPLITUDES, _SPREAD_AMPLITUDES = np.exp(np.arange(-7, 22, 0.5)), np.exp(np.arange(-7, 4, 0.5))
# In standard deviations of the warped cause.
LENGTH_SCALE = 1.5
# No column is taken as more exact than this share of its spread, so no residual is ever 0.
LEAST_JITTER = 1e-6
# A fit of this many rows takes about a second.
MOST_CLOSE_ROWS = 20_000


class Variable:
    """A column's own law. Ties are spread out alike for its part as cause and as effect."""

    def __init__(self, values: Floats, rng: np.random.Generator) -> None:
        untied = spread_ties(values, rng) + LEAST_JITTER * rng.normal(size=len(values))
        tailed, self.law = fit_densities(untied)
        self.warp = tailed.warp
        self.alone = self.law.nll + self.law.cost


def close_lead(values: Floats, seed: int) -> float | None:
    """The nats by which the first column does better as the cause than the second.

    Rows with an empty cell or on a point mass are left out. None if too few rows or values remain.
    """
    values = values[~np.isnan(values).any(axis=1)][:MOST_CLOSE_ROWS]
    values = values[~np.any([np.isin(each, find_point_masses(each)) for each in values.T], axis=0)]
    if len(values) < LEAST_ROWS or min(len(np.unique(each)) for each in values.T) < 3:
        return None
    rng = np.random.default_rng(seed)
    first, second = (Variable(_centred(each), rng) for each in values.T)
    return _gain(first, second) - _gain(second, first)


def _centred(column: Floats) -> Floats:
    """In units that no outlier moves. Rounding joins values that only float error keeps apart."""
    offsets = column - np.median(column)
    return (offsets / np.median(np.abs(offsets[offsets != 0]))).round(9)


class _Processes(DesignMatrix):
    """The terms of one cause: a ``line``, and Matérn processes along its ``warped`` values."""

    def __init__(self, warped: Floats, line: Floats) -> None:
        def process(knots: int, free: list[Floats], rough: bool) -> tuple[Floats, Floats]:
            points = spaced_points(np.sort(warped), knots)
            return ordered_features(
                matern_features(warped, points, LENGTH_SCALE, rough=rough), free
            )

        (bends, sizes), (self._swells, spreads) = process(24, [line], False), process(14, [], True)
        self.matrix = np.vstack([standardize(line), bends, np.zeros(len(line))])
        curves, costs = _priors(np.outer(np.append(0, _MEAN_AMPLITUDES), sizes))
        self.priors = Priors.of(np.column_stack([np.full(len(curves), FREE), curves]))
        self.offers = [Offer((0,), costs + PROCESS_COST * curves.any(axis=1))]
        curves, costs = _priors(np.outer(_SPREAD_AMPLITUDES, spreads))
        self.spread_priors, self._spread = Priors.of(curves), Offer((0,), costs + SPREAD_COST)

    def spread_offers(self) -> tuple[Floats, list[Offer]]:
        return np.vstack([self._swells, self.matrix[-1]]), [self._spread]

    def extend(self, gradient: Floats, prices: Mapping[int, float]) -> bool:
        return False


def _priors(variances: Floats) -> tuple[Floats, Floats]:
    """The variances, without those too small to matter, and the cost of each prior."""
    variances = variances * (variances > 0.01)
    return variances, 0.5 * np.log1p(variances).sum(axis=1)


def _gain(cause: Variable, effect: Variable) -> float:
    """The nats of marginal likelihood that knowing the cause saves the effect."""
    values, best = cause.law.sample, np.inf
    warped = standardize(cause.warp(values))
    for scale in _scales(effect):
        design, spread = _Processes(warped, warped if scale.warped else values), scale.target.std()
        model = LocationScale(scale.target / spread, design, {0: 0.0}, 1.0)
        plain, refined = model.plain, model.refined()
        for fit in [plain] if refined is plain else [plain, refined]:
            law = fit_densities(fit.residual)[1]
            scales = fit.nll - noise_nll(fit.residual) + len(values) * np.log(spread)
            best = min(best, scale.nll + scales + fit.cost + law.nll + law.cost)
    return effect.alone - best


class _Scale(NamedTuple):
    """The effect, transformed. ``nll`` holds the Jacobian and the transformation's cost."""

    warped: bool
    target: Floats
    nll: float


def _scales(effect: Variable) -> Iterator[_Scale]:
    law = effect.law
    yield _Scale(False, law.sample, 0.0)
    if effect.warp.cost:
        warped = effect.warp(law.sample)
        jacobian = np.log(effect.warp.stretch(law.sample) * warped.std()).sum()
        yield _Scale(True, standardize(warped), jacobian + effect.warp.cost)
    scores = law.normal_scores()
    jacobian = law.nll - 0.5 * (scores @ scores + len(scores) * np.log(2 * np.pi))
    nll = jacobian + law.cost + NORMAL_SCORES_COST
    yield _Scale(True, scores, nll)
