"""One direction's account of a pair: the cause's own law, then the best model of the effect."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_likelihood.model.marginals import spread_ties
from andrey_likelihood.pair.law import fit_laws
from andrey_likelihood.pair.location_scale import Description, describe, robust_curves
from andrey_likelihood.pair.smoother import Smoother, matern_features, spaced_points

# Prior odds, in nats against a straight line.
CURVE_COST, SPREAD_COST, NORMAL_SCORES_COST = 5.0, 2.0, 5.0
# In standard deviations of the warped cause.
LENGTH_SCALE = 1.5
# No column is taken as more exact than this share of its spread, so no residual is ever 0.
RESOLUTION = 1e-6


class Variable:
    """A column's ``values``, and the ``law`` of the same with ties spread out."""

    def __init__(self, values: Floats, rng: np.random.Generator) -> None:
        self.values = values
        untied = spread_ties(values, rng) + RESOLUTION * rng.normal(size=len(values))
        tailed, self.law = fit_laws(untied)
        self.warp = tailed.warp
        self.alone = Description(self.law.nats + self.law.cost, self.law.cost)


class Account(NamedTuple):
    """``nats`` and ``cost`` are of both columns; ``gain`` is the nats the cause saves the effect."""

    nats: float
    cost: float
    gain: float
    model: str


def account(cause: Variable, effect: Variable) -> Account:
    model, best = min(_models(cause, effect), key=lambda each: each[1].nats)
    return Account(
        nats=cause.alone.nats + best.nats,
        cost=cause.alone.cost + best.cost,
        gain=effect.alone.nats - best.nats,
        model=model,
    )


def _models(cause: Variable, effect: Variable) -> Iterator[tuple[str, Description]]:
    ones, warped = np.ones(len(cause.values)), standardize(cause.warp(cause.values))
    ordered = np.sort(warped)
    bends = matern_features(warped, spaced_points(ordered, 24), LENGTH_SCALE, rough=False)
    swells = matern_features(warped, spaced_points(ordered, 14), LENGTH_SCALE, rough=True)
    spread = Smoother([ones], swells, most_log_variance=3.4)

    line, target = Smoother([ones, cause.values]), effect.law.sample
    yield "linear", describe(target, line, None, robust_curves(target, line, None))
    for scale in _scales(effect):
        mean = Smoother([ones, warped if scale.name else cause.values], bends)
        curves = None
        for name, smoother, price in [
            ("additive", None, CURVE_COST),
            ("location-scale", spread, CURVE_COST + SPREAD_COST),
        ]:
            curves = robust_curves(scale.target, mean, smoother, curves)
            found = describe(scale.target, mean, smoother, curves)
            yield (
                name + scale.name,
                Description(found.nats + scale.nats + price, found.cost + scale.cost),
            )


class _Scale(NamedTuple):
    """The effect, transformed. ``nats`` holds the Jacobian and the transformation's ``cost``."""

    name: str
    target: Floats
    nats: float
    cost: float


def _scales(effect: Variable) -> Iterator[_Scale]:
    law = effect.law
    yield _Scale("", law.sample, 0.0, 0.0)
    if effect.warp.cost:
        warped = effect.warp(law.sample)
        jacobian = np.log(effect.warp.stretch(law.sample) * warped.std()).sum()
        cost = effect.warp.cost
        yield _Scale(", on a log-like scale", standardize(warped), jacobian + cost, cost)
    scores = law.normal_scores()
    jacobian = law.nats - 0.5 * (scores @ scores + len(scores) * np.log(2 * np.pi))
    nats = jacobian + law.cost + NORMAL_SCORES_COST
    yield _Scale(", on normal scores", scores, nats, law.cost)
