"""The model of a link, fitted as closely as a single cause allows.

A table of two columns has no surroundings to read, so all rests on the link's own shape. With one
cause there is time to give the location-scale model Gaussian processes for its curves, and to fit
the noise's density in place of estimating its entropy.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from andrey_models.density import Density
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
        self.density = Density(untied)
        self.alone = self.density.nll + self.density.cost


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


class _Block(NamedTuple):
    """Features by rows, the priors that their coefficients may have, and what each costs."""

    features: Floats
    priors: Priors
    costs: Floats


class _OneCause(DesignMatrix):
    """One block for the mean, and one for the spread."""

    def __init__(self, mean: _Block, spread: _Block) -> None:
        self.matrix = np.vstack([mean.features, np.zeros(mean.features.shape[1])])
        self.priors, self.offers = mean.priors, [Offer((0,), mean.costs)]
        self.spread_priors, self._spread = spread.priors, spread

    def spread_offers(self) -> tuple[Floats, list[Offer]]:
        return np.vstack([self._spread.features, self.matrix[-1]]), [
            Offer((0,), self._spread.costs)
        ]

    def extend(self, gradient: Floats, prices: Mapping[int, float]) -> bool:
        return False


def _process(features: Floats, lines: list[Floats], amplitudes: Floats, cost: float) -> _Block:
    """Free ``lines``, and beside them the process of the ``features`` at each of the amplitudes."""
    ordered, sizes = ordered_features(features, lines)
    variances = np.outer(amplitudes, sizes)
    variances *= variances > 0.01
    priors = Priors.of(np.hstack([np.full((len(amplitudes), len(lines)), FREE), variances]))
    costs = cost + 0.5 * np.log1p(variances).sum(axis=1)
    return _Block(np.vstack([*map(standardize, lines), ordered]), priors, costs)


def _models(cause: Variable, effect: Variable) -> Iterator[tuple["_Scale", _OneCause]]:
    """A straight line with a constant spread, and then curves on each scale of the effect."""
    values, scales = cause.density.sample, list(_scales(effect))
    line = _Block(standardize(values)[None], Priors.of(np.array([[FREE]])), np.zeros(1))
    yield scales[0], _OneCause(line, line._replace(costs=np.array([np.inf])))
    warped = standardize(cause.density.warp(values))
    bends = matern_features(warped, spaced_points(np.sort(warped), 24), LENGTH_SCALE, rough=False)
    swells = matern_features(warped, spaced_points(np.sort(warped), 14), LENGTH_SCALE, rough=True)
    spread = _process(swells, [], _SPREAD_AMPLITUDES, SPREAD_COST)
    for scale in scales:
        mean = _process(bends, [warped if scale.warped else values], _MEAN_AMPLITUDES, PROCESS_COST)
        yield scale, _OneCause(mean, spread)


def _gain(cause: Variable, effect: Variable) -> float:
    """The log marginal likelihood that knowing the cause adds to the effect."""
    best = np.inf
    for scale, design in _models(cause, effect):
        unit = scale.target.std()
        model = LocationScale(scale.target / unit, design, {0: 0.0}, 1.0)
        plain, refined = model.plain, model.refined()
        for fit in [plain] if refined is plain else [plain, refined]:
            noise = Density(fit.residual)
            jacobian = fit.nll - noise_nll(fit.residual) + len(fit.residual) * np.log(unit)
            best = min(best, scale.nll + jacobian + fit.cost + noise.nll + noise.cost)
    return effect.alone - best


class _Scale(NamedTuple):
    """The effect, transformed. ``nll`` holds the Jacobian and the transformation's cost."""

    warped: bool
    target: Floats
    nll: float


def _scales(effect: Variable) -> Iterator[_Scale]:
    law = effect.density
    yield _Scale(False, law.sample, 0.0)
    if law.warp.cost:
        warped = law.warp(law.sample)
        jacobian = np.log(law.warp.stretch(law.sample) * warped.std()).sum()
        yield _Scale(True, standardize(warped), jacobian + law.warp.cost)
    scores = law.normal_scores()
    jacobian = law.nll - 0.5 * (scores @ scores + len(scores) * np.log(2 * np.pi))
    nll = jacobian + law.cost + NORMAL_SCORES_COST
    yield _Scale(True, scores, nll)
