"""An effect with a few ordered levels, or two: a cumulative logistic model (McCullagh 1980)."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import expit, logit

from andrey_core.numerics import Floats, Ints
from andrey_likelihood.model.design import Design, Fit, Linear, unpaid
from andrey_likelihood.model.selection import Selection, Term, centred_gram, select, solve

MOST_ROUNDS = 4
# A wide prior on every coefficient, which keeps them finite when a cause separates the levels.
SEPARATION_RIDGE = 1e-3


class _State(NamedTuple):
    """``upper`` and ``lower`` are the probabilities of at most, and of less than, a row's level."""

    cuts: Floats
    centre: Floats
    upper: Floats
    lower: Floats
    nats: float

    @property
    def pull(self) -> Floats:
        """The gradient of each row's log-likelihood in its centre."""
        return self.upper + self.lower - 1


def _state(levels: Ints, cuts: Floats, centre: Floats) -> _State:
    edges = np.concatenate([[-np.inf], cuts, [np.inf]])
    upper, lower = expit(edges[levels + 1] - centre), expit(edges[levels] - centre)
    return _State(cuts, centre, upper, lower, -np.log(np.maximum(upper - lower, 1e-300)).sum())


def _alone(levels: Ints) -> _State:
    cuts = logit(np.cumsum(np.bincount(levels))[:-1] / len(levels))
    return _state(levels, cuts, np.zeros(len(levels)))


def fit_levels_alone(levels: Ints) -> Fit:
    state = _alone(levels)
    return Fit(state.nats, 0.0, frozenset(), state.pull, Linear(0.0), cuts=state.cuts)


def fit_levels(levels: Ints, design: Design, prices: Mapping[int, float]) -> Fit:
    """``levels`` holds each of 0, 1, … at least once. Terms are chosen on the working response."""
    state = _alone(levels)
    best = fit_levels_alone(levels)
    terms: dict[int, Term] = {}
    for round_number in range(MOST_ROUNDS):
        weights = state.upper * (1 - state.upper) + state.lower * (1 - state.lower) + 1e-6
        design.offer_products(state.pull, unpaid(prices, best.parents))
        design.matrix[-1] = state.centre + state.pull / weights
        chosen = select(centred_gram(design.matrix, weights), design.offers, prices, None, terms)
        if not chosen.terms or (round_number > 1 and chosen.terms.keys() == terms.keys()):
            break
        terms = chosen.terms
        state, coefficients, penalty = _newton(
            levels, design.matrix[chosen.features], chosen, state.cuts
        )
        centre = Linear(0.0, tuple(design.offers), chosen.features, coefficients)
        fit = Fit(
            state.nats, chosen.cost + penalty, chosen.columns, state.pull, centre, cuts=state.cuts
        )
        best = min(best, fit, key=lambda each: each.score(prices))
    return best


def _newton(
    levels: Ints, features: Floats, chosen: Selection, cuts: Floats
) -> tuple[_State, Floats, float]:
    """The penalised maximum in cuts and coefficients together: state, coefficients, penalty."""
    count = len(cuts)
    above = np.vstack([levels == np.arange(count)[:, None], -features])
    below = np.vstack([levels == np.arange(1, count + 1)[:, None], -features])
    ridge = np.diag(np.repeat([1e-9, SEPARATION_RIDGE], [count, len(features)]))
    ridge[count:, count:] += chosen.ridge

    def at(point: Floats) -> tuple[_State, float]:
        state = _state(levels, point[:count], point[count:] @ features)
        return state, 0.5 * point @ ridge @ point

    point = np.concatenate([cuts, chosen.coefficients])
    state, penalty = at(point)
    for _ in range(30):
        chance = np.maximum(state.upper - state.lower, 1e-12)
        up, down = state.upper * (1 - state.upper), state.lower * (1 - state.lower)
        scores = above * (up / chance) - below * (down / chance)
        hessian = (
            scores @ scores.T
            - (above * (up * (1 - 2 * state.upper) / chance)) @ above.T
            + (below * (down * (1 - 2 * state.lower) / chance)) @ below.T
        )
        gradient = scores.sum(axis=1) - ridge @ point
        step = solve(hessian + ridge, gradient)
        if gradient @ step < 0.02:
            break
        for length in 0.5 ** np.arange(12):
            trial, trial_penalty = at(point + length * step)
            if trial.nats + trial_penalty < state.nats + penalty:
                point, state, penalty = point + length * step, trial, trial_penalty
                break
        else:
            break
    return state, point[count:], penalty
