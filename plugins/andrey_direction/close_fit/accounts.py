"""One direction's account of a pair: the cause's own law, then the best model of the effect."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from andrey_models.marginals import find_heaps, spread_ties

from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.pairs import LEAST_ROWS
from andrey_direction.close_fit.law import fit_laws
from andrey_direction.close_fit.location_scale import refined_nats, robust_curves
from andrey_direction.close_fit.smoother import Smoother, matern_features, spaced_points

# Prior odds, in nats against a straight line; checked on simulated and public pairs.
CURVE_COST, SPREAD_COST, NORMAL_SCORES_COST = 5.0, 2.0, 5.0
# In standard deviations of the warped cause.
LENGTH_SCALE = 1.5
# No column is taken as more exact than this share of its spread, so no residual is ever 0.
RESOLUTION = 1e-6
# A fit of this many rows takes about a second.
MOST_ROWS = 20_000


class Variable:
    """A column's own law. Ties are spread out alike for its part as cause and as effect."""

    def __init__(self, values: Floats, rng: np.random.Generator) -> None:
        untied = spread_ties(values, rng) + RESOLUTION * rng.normal(size=len(values))
        tailed, self.law = fit_laws(untied)
        self.warp = tailed.warp
        self.alone = self.law.nats + self.law.cost


def close_lead(values: Floats, seed: int) -> float | None:
    """The nats by which the first column does better as the cause than the second.

    Rows with an empty cell or on a heap are left out. None if too few rows or values remain.
    """
    values = values[~np.isnan(values).any(axis=1)][:MOST_ROWS]
    values = values[~np.any([np.isin(each, find_heaps(each)) for each in values.T], axis=0)]
    if len(values) < LEAST_ROWS or min(len(np.unique(each)) for each in values.T) < 3:
        return None
    rng = np.random.default_rng(seed)
    first, second = (Variable(_centred(each), rng) for each in values.T)
    return _gain(first, second) - _gain(second, first)


def _centred(column: Floats) -> Floats:
    """In units that no outlier moves. Rounding joins values that only float error keeps apart."""
    offsets = column - np.median(column)
    return (offsets / np.median(np.abs(offsets[offsets != 0]))).round(9)


def _gain(cause: Variable, effect: Variable) -> float:
    """The nats of marginal likelihood that knowing the cause saves the effect."""
    values, target = cause.law.sample, effect.law.sample
    ones, warped = np.ones(len(values)), standardize(cause.warp(values))
    ordered = np.sort(warped)
    bends = matern_features(warped, spaced_points(ordered, 24), LENGTH_SCALE, rough=False)
    swells = matern_features(warped, spaced_points(ordered, 14), LENGTH_SCALE, rough=True)
    spreading = Smoother([ones], swells, most_log_variance=3.4)
    kinds = [(None, CURVE_COST), (spreading, CURVE_COST + SPREAD_COST)]

    line = Smoother([ones, values])
    best = refined_nats(target, line, None, robust_curves(target, line, None), np.inf)
    for scale in _scales(effect):
        mean, curves = Smoother([ones, warped if scale.warped else values], bends), None
        for spread, price in kinds:
            curves = robust_curves(scale.target, mean, spread, curves)
            extra = scale.nats + price
            nats = extra + refined_nats(scale.target, mean, spread, curves, best - extra)
            best = min(best, nats)
    return effect.alone - best


class _Scale(NamedTuple):
    """The effect, transformed. ``nats`` holds the Jacobian and the transformation's cost."""

    warped: bool
    target: Floats
    nats: float


def _scales(effect: Variable) -> Iterator[_Scale]:
    law = effect.law
    yield _Scale(False, law.sample, 0.0)
    if effect.warp.cost:
        warped = effect.warp(law.sample)
        jacobian = np.log(effect.warp.stretch(law.sample) * warped.std()).sum()
        yield _Scale(True, standardize(warped), jacobian + effect.warp.cost)
    scores = law.normal_scores()
    jacobian = law.nats - 0.5 * (scores @ scores + len(scores) * np.log(2 * np.pi))
    nats = jacobian + law.cost + NORMAL_SCORES_COST
    yield _Scale(True, scores, nats)
