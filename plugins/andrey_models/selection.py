"""Chooses terms, and a prior for each, from a Gram matrix alone."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats, Ints
from andrey_models.algebra import cholesky_factors, inverse_factor, solve
from andrey_models.priors import FREE, PRIORS, Priors

# In nats. Smaller gains would only trade one prior for its neighbour, at the cost of a step.
LEAST_STEP_GAIN = 0.2


class Offer(NamedTuple):
    """A block on offer: the columns it reads, and its cost under each prior."""

    columns: tuple[int, ...]
    costs: Floats


class Term(NamedTuple):
    prior: int
    ridge: Floats


class Selection(NamedTuple):
    """The chosen ``terms`` by block, the features they use, and the ridge fit of those.

    ``cost`` is that of the priors. What the columns cost as parents is left to the caller.
    """

    terms: dict[int, Term]
    features: Ints
    ridge: Floats
    coefficients: Floats
    cost: float
    columns: frozenset[int]


def select(
    gram: Floats,
    offers: Sequence[Offer],
    prices: Mapping[int, float],
    rows: float | None,
    start: Mapping[int, Term] | None = None,
    family: Priors = PRIORS,
) -> Selection:
    """Adds, drops or re-tunes one term at a time, taking the best change until none pays.

    ``gram`` holds equal blocks and then the target. A column's price is paid once, however many
    terms read it. The noise variance is estimated from ``rows`` rows, or is 1 if that is None.
    """
    members = _members(len(offers), (len(gram) - 1) // len(offers))
    width = members.shape[1] - 1
    blocks = gram[members[:, :, None], members[:, None, :]]
    costs, shares = np.array([offer.costs for offer in offers]), family.shares[:, :width].T
    terms = dict(start or {})
    for remaining in range(4 * len(offers) + 4, -1, -1):
        features, ridge = _assemble(terms, width)
        apart, coefficients, squares = _apart(gram, blocks, members, terms, features, ridge)
        factors = cholesky_factors(apart)
        without = apart[:, -1, -1:]
        gains = np.square(factors[:, -1, :-1]) @ shares
        if rows is None:
            totals, held = costs - 0.5 * gains, 0.5 * (squares - without)
        else:
            totals = costs + 0.5 * rows * np.log(np.maximum(1 - gains / without, 1e-12))
            held = 0.5 * rows * np.log(np.maximum(squares / without, 1e-12))
        priors = totals.argmin(axis=1).tolist()
        gain, change = LEAST_STEP_GAIN, None
        for block, entry in enumerate(_entry_prices(offers, terms, prices)):
            best = totals.item(block, priors[block]) + entry
            now = (
                held.item(block) + costs.item(block, terms[block].prior) + entry
                if block in terms
                else 0
            )
            if now - min(best, 0) > gain:
                gain, change = now - min(best, 0) + 1e-6, (block, best < 0)
        if change is None or not remaining:
            break
        block, wanted = change
        if wanted:
            terms[block] = _term(factors[block], priors[block], family)
        else:
            del terms[block]
    cost = sum(costs.item(block, term.prior) for block, term in terms.items())
    columns = frozenset(column for block in terms for column in offers[block].columns)
    return Selection(terms, features, ridge, coefficients, cost, columns)


def select_slopes(
    gram: Floats,
    places: Mapping[int, Sequence[int]],
    prices: Mapping[int, float],
    rows: float,
    start: Iterable[int] = (),
    fixed: Sequence[int] = (),
) -> frozenset[int]:
    """``select`` for plain least squares, with the target last in ``gram``.

    Each column that has a price offers all its features, which lie at its ``places``. The features
    at ``fixed`` are always in the fit, and the columns of ``start`` are at first.
    """
    if not prices:
        return frozenset()
    width = max(len(places[each]) for each in prices)
    slots = np.append([[at < len(places[each]) for at in range(width)] for each in prices], True)
    used = np.array([*(at for each in prices for at in places[each]), -1])
    left, cross = gram[used[:, None], used], gram[np.ix_(np.array(fixed, int), used)]
    if len(fixed):
        left = left - cross.T @ solve(gram[np.ix_(fixed, fixed)], cross)
    padded = np.eye(len(slots))
    padded[np.ix_(slots, slots)] = left
    offers, first = [Offer((each,), np.zeros(1)) for each in prices], frozenset(start)
    terms = {
        at: Term(0, np.zeros((width, width))) for at, each in enumerate(prices) if each in first
    }
    return select(padded, offers, prices, rows, terms, _unshrunk(width)).columns


@cache
def _unshrunk(width: int) -> Priors:
    return Priors.of(np.full((1, width), FREE))


@cache
def _members(blocks: int, width: int) -> Ints:
    """The places in the Gram matrix of each block, followed by the target's."""
    places = np.arange(blocks * width).reshape(blocks, width)
    return np.column_stack([places, np.full(blocks, blocks * width)])


def _term(factor: Floats, prior: int, family: Priors) -> Term:
    """The prior applies to the block's features once they are orthogonal to the other terms."""
    length = min(family.lengths[prior], len(factor) - 1)
    leading = factor[:length, :length]
    return Term(int(prior), (leading / family.variances[prior, :length]) @ leading.T)


def _assemble(terms: Mapping[int, Term], width: int) -> tuple[Ints, Floats]:
    features = [
        block * width + place for block, term in terms.items() for place in range(len(term.ridge))
    ]
    ridge, start = np.zeros((len(features),) * 2), 0
    for term in terms.values():
        own = slice(start, start := start + len(term.ridge))
        ridge[own, own] = term.ridge
    return np.array(features, int), ridge


def _apart(
    gram: Floats,
    blocks: Floats,
    members: Ints,
    terms: Mapping[int, Term],
    features: Ints,
    ridge: Floats,
) -> tuple[Floats, Floats, float]:
    """Each block with the target, given all other terms; the coefficients; the penalised RSS."""
    if not terms:
        return blocks, np.zeros(0), gram[-1, -1]
    cross = gram[features]
    inverse = inverse_factor(cross[:, features] + ridge)
    half = inverse @ cross
    solved = inverse.T @ half
    by_block = half.T[members]
    apart = blocks - by_block @ by_block.transpose(0, 2, 1)
    squares, start = apart.item(0, -1, -1), 0
    if len(terms) == 1:
        (block,) = terms
        apart[block] = blocks[block]
        return apart, solved[:, -1], squares
    for block, term in terms.items():
        own = slice(start, start := start + len(term.ridge))
        undone = solved[own][:, members[block]]
        apart[block] += undone.T @ solve(inverse[:, own].T @ inverse[:, own], undone)
    return apart, solved[:, -1], squares


def _entry_prices(
    offers: Sequence[Offer], terms: Mapping[int, Term], prices: Mapping[int, float]
) -> list[float]:
    """For each block, the price of those of its columns that no other term reads."""
    read = [column for block in terms for column in {*offers[block].columns}]
    entries = [0.0] * len(offers)
    for block, offer in enumerate(offers):
        for column in {*offer.columns}:
            if read.count(column) == (block in terms):
                entries[block] += prices[column]
    return entries
