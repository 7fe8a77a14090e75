"""An effect with a few ordered levels, or two: a cumulative probit model (McCullagh 1980)."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from andrey_core.numerics import Floats, Ints
from andrey_models.algebra import centred_gram, solve
from andrey_models.design_matrix import DesignMatrix, Fit, Linear, unpaid
from andrey_models.selection import Selection, Term, select

# A bound on the time of a fit, which stops sooner once its terms stay the same.
MOST_ROUNDS = 4
# Stands for an infinite cut, and keeps its products with a density of 0 finite.
INFINITE_CUT = 1e9
# What a free cut gains by chance, in nats.
CUT_COST = 0.5
# A wide prior on every coefficient, which keeps them finite when a cause separates the levels.
SEPARATION_RIDGE = 1e-3


class _State(NamedTuple):
    """A row's level says that its latent noise lies between ``lower`` and ``upper``.

    ``up`` and ``down`` are the noise's densities there, over the probability of that level.
    """

    cuts: Floats
    centre: Floats
    lower: Floats
    upper: Floats
    down: Floats
    up: Floats
    nll: float

    @property
    def gradient(self) -> Floats:
        """Of each row's log-likelihood in its centre."""
        return self.down - self.up


def _state(levels: Ints, cuts: Floats, centre: Floats) -> _State:
    edges = np.concatenate([[-INFINITE_CUT], cuts, [INFINITE_CUT]])
    lower, upper = edges[levels] - centre, edges[levels + 1] - centre
    # Differences are exact in the lower tail, so a row in the upper one is mirrored.
    side = np.where(lower + upper > 0, -1.0, 1.0)
    chance = np.maximum(side * (ndtr(side * upper) - ndtr(side * lower)), 1e-200)
    scale = 1 / (chance * math.sqrt(2 * math.pi))
    down, up = np.exp(-0.5 * lower * lower) * scale, np.exp(-0.5 * upper * upper) * scale
    return _State(cuts, centre, lower, upper, down, up, -np.log(chance).sum())


def _alone(levels: Ints) -> _State:
    cuts = ndtri(np.cumsum(np.bincount(levels))[:-1] / len(levels))
    return _state(levels, cuts, np.zeros(len(levels)))


def fit_levels_alone(levels: Ints) -> Fit:
    state = _alone(levels)
    return Fit(
        state.nll,
        CUT_COST * len(state.cuts),
        frozenset(),
        state.gradient,
        Linear(0.0),
        cuts=state.cuts,
    )


def fit_levels(levels: Ints, design: DesignMatrix, prices: Mapping[int, float]) -> Fit:
    """``levels`` holds each of 0, 1, … at least once. Terms are chosen on the working response."""
    state = _alone(levels)
    best = fit_levels_alone(levels)
    terms: dict[int, Term] = {}
    for round_number in range(MOST_ROUNDS):
        weights = np.clip(
            state.gradient**2 + state.upper * state.up - state.lower * state.down, 1e-6, 1
        )
        design.extend(state.gradient, unpaid(prices, best.parents))
        design.matrix[-1] = state.centre + state.gradient / weights
        chosen = select(centred_gram(design.matrix, weights), design.offers, prices, None, terms)
        if not chosen.terms or (round_number > 1 and chosen.terms.keys() == terms.keys()):
            break
        terms = chosen.terms
        state, coefficients, penalty = _newton(
            levels, design.matrix[chosen.features], chosen, state.cuts
        )
        centre = Linear(0.0, tuple(design.offers), chosen.features, coefficients)
        fit = Fit(
            state.nll,
            chosen.cost + penalty + CUT_COST * len(state.cuts),
            chosen.columns,
            state.gradient,
            centre,
            cuts=state.cuts,
        )
        best = min(best, fit, key=lambda each: each.score(prices))
    return best


def _derivatives(levels: Ints, features: Floats, state: _State) -> tuple[Floats, Floats]:
    """The log-likelihood's gradient and negative Hessian, in the cuts and then the coefficients."""
    count = len(state.cuts)
    # A row's second derivatives in its upper cut, in its lower cut, and across the two.
    upper = state.up * (state.up + state.upper)
    lower = state.down * (state.down - state.lower)
    across = -state.up * state.down

    def by_cut(from_below: Floats, from_above: Floats) -> Floats:
        return np.add(np.bincount(levels, from_below)[:-1], np.bincount(levels, from_above)[1:])

    hessian = np.empty((count + len(features),) * 2)
    beside = np.diag(np.bincount(levels, across)[1:-1], 1)
    hessian[:count, :count] = np.diag(by_cut(upper, lower)) + beside + beside.T
    mixed = zip(features * (upper + across), features * (lower + across), strict=True)
    hessian[count:, :count] = [-by_cut(*each) for each in mixed]
    hessian[:count, count:] = hessian[count:, :count].T
    hessian[count:, count:] = (features * (upper + lower + 2 * across)) @ features.T
    return np.concatenate([by_cut(state.up, -state.down), features @ state.gradient]), hessian


def _newton(
    levels: Ints, features: Floats, chosen: Selection, cuts: Floats
) -> tuple[_State, Floats, float]:
    """The penalised maximum in cuts and coefficients together: state, coefficients, penalty."""
    count = len(cuts)
    ridge = np.diag(np.repeat([1e-9, SEPARATION_RIDGE], [count, len(features)]))
    ridge[count:, count:] += chosen.ridge

    def at(point: Floats) -> tuple[_State, float]:
        state = _state(levels, point[:count], point[count:] @ features)
        return state, 0.5 * point @ ridge @ point

    point = np.concatenate([cuts, chosen.coefficients])
    state, penalty = at(point)
    for _ in range(30):
        gradient, hessian = _derivatives(levels, features, state)
        gradient -= ridge @ point
        step = solve(hessian + ridge, gradient)
        if gradient @ step < 0.02:
            break
        for length in 0.5 ** np.arange(12):
            trial, trial_penalty = at(point + length * step)
            if (
                trial.nll + trial_penalty < state.nll + penalty
                and (np.diff(trial.cuts) > 1e-9).all()
            ):
                point, state, penalty = point + length * step, trial, trial_penalty
                break
        else:
            break
    return state, point[count:], penalty
