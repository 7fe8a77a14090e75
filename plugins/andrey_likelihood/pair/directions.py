"""One direction's account of a pair: the cause's own law, then the best model of the effect."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_likelihood.model.marginals import spread_ties
from andrey_likelihood.pair.law import fit_laws
from andrey_likelihood.pair.location_scale import refined_nats, robust_curves
from andrey_likelihood.pair.smoother import Smoother, matern_features, spaced_points

# Prior odds, in nats against a straight line.
CURVE_COST, SPREAD_COST, NORMAL_SCORES_COST = 5.0, 2.0, 5.0
# In standard deviations of the warped cause.
LENGTH_SCALE = 1.5
# No column is taken as more exact than this share of its spread, so no residual is ever 0.
RESOLUTION = 1e-6


class Variable:
    """A column's own law. Ties are spread out alike for its part as cause and as effect."""

    def __init__(self, values: Floats, rng: np.random.Generator) -> None:
        untied = spread_ties(values, rng) + RESOLUTION * rng.normal(size=len(values))
        tailed, self.law = fit_laws(untied)
        self.warp = tailed.warp
        # The share of the column's variance that rounding accounts for.
        warped = self.warp(untied)
        self.blur = float(np.var(warped - self.warp(values)) / np.var(warped))
        self.alone = self.law.nats + self.law.cost


class Account(NamedTuple):
    """``gain`` is the nats of marginal likelihood that knowing the cause saves the effect."""

    gain: float
    model: str


def account(cause: Variable, effect: Variable) -> Account:
    """Both columns' own laws are common to the two directions, so their gains can be compared."""
    values, target = cause.law.sample, effect.law.sample
    ones, warped = np.ones(len(values)), standardize(cause.warp(values))
    ordered = np.sort(warped)
    bends = matern_features(warped, spaced_points(ordered, 24), LENGTH_SCALE, rough=False)
    swells = matern_features(warped, spaced_points(ordered, 14), LENGTH_SCALE, rough=True)
    spreading = Smoother([ones], swells, most_log_variance=3.4)
    kinds = [
        ("additive", None, CURVE_COST),
        ("location-scale", spreading, CURVE_COST + SPREAD_COST),
    ]

    line = Smoother([ones, values])
    model = "linear"
    best = refined_nats(target, line, None, robust_curves(target, line, None), np.inf)
    for scale in _scales(effect):
        mean, curves = Smoother([ones, warped if scale.name else values], bends), None
        for kind, spread, price in kinds:
            curves = robust_curves(scale.target, mean, spread, curves)
            extra = scale.nats + price
            nats = extra + refined_nats(scale.target, mean, spread, curves, best - extra)
            if nats < best:
                model, best = kind + scale.name, nats
    return Account(effect.alone - best, model)


class _Scale(NamedTuple):
    """The effect, transformed. ``nats`` holds the Jacobian and the transformation's cost."""

    name: str
    target: Floats
    nats: float


def _scales(effect: Variable) -> Iterator[_Scale]:
    law = effect.law
    yield _Scale("", law.sample, 0.0)
    if effect.warp.cost:
        warped = effect.warp(law.sample)
        jacobian = np.log(effect.warp.stretch(law.sample) * warped.std()).sum()
        yield _Scale(", on a log-like scale", standardize(warped), jacobian + effect.warp.cost)
    scores = law.normal_scores()
    jacobian = law.nats - 0.5 * (scores @ scores + len(scores) * np.log(2 * np.pi))
    nats = jacobian + law.cost + NORMAL_SCORES_COST
    yield _Scale(", on normal scores", scores, nats)
