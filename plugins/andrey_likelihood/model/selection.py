"""Chooses terms, and a prior for each, from a Gram matrix alone."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from scipy.linalg.lapack import dposv

from andrey_core.numerics import Floats, Ints
from andrey_likelihood.model.priors import LENGTHS, SHARES, VARIANCES

# Relative to the diagonal. It keeps collinear blocks solvable and exact fits finite.
JITTER = 1e-9
LEAST_GAIN = 0.05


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


def solve(matrix: Floats, right: Floats) -> Floats:
    """For a positive definite matrix. LAPACK directly, as SciPy's checks outweigh the work."""
    _, solution, failed = dposv(matrix, right)
    return np.linalg.lstsq(matrix, right, rcond=None)[0] if failed else solution


def centred_gram(design: Floats, weights: Floats | None = None) -> Floats:
    """Of the rows of ``design``, about their weighted means, with the jitter on the diagonal."""
    if weights is None:
        sums, total = design.sum(axis=1), float(design.shape[1])
    else:
        sums, total = design @ weights, float(weights.sum())
        design = design * np.sqrt(weights)
    gram = design @ design.T
    jitter = JITTER * (gram.diagonal() + 1e-6 * total)
    gram -= np.outer(sums, sums / total)
    gram.flat[:: len(gram) + 1] += jitter
    return gram


def select(
    gram: Floats,
    offers: Sequence[Offer],
    prices: Mapping[int, float],
    rows: int | None,
    start: Mapping[int, Term] | None = None,
) -> Selection:
    """Adds, drops or re-tunes one term at a time, taking the best change until none pays.

    ``gram`` holds equal blocks and then the target. A column's price is paid once, however many
    terms read it. The noise variance is estimated from ``rows`` rows, or is 1 if that is None.
    """
    width = (len(gram) - 1) // len(offers)
    members = np.empty((len(offers), width + 1), int)
    members[:, :-1], members[:, -1] = np.arange(len(gram) - 1).reshape(-1, width), len(gram) - 1
    blocks = gram[members[:, :, None], members[:, None, :]]
    costs = np.array([offer.costs for offer in offers])
    terms = dict(start or {})
    for step in range(4 * len(offers) + 5):
        features, ridge = _assemble(terms, width)
        apart, coefficients, squares = _apart(gram, blocks, members, terms, features, ridge)
        factors = _factors(apart)
        without = apart[:, -1, -1]
        gains = factors[:, -1, :-1] ** 2 @ SHARES[:, :width].T
        entries = _entry_prices(offers, terms, prices)
        totals = _nats(gains, without[:, None], rows) + costs + entries[:, None]
        priors = totals.argmin(axis=1)
        best = totals.min(axis=1)
        changes = np.minimum(best, 0)
        for block, term in terms.items():
            held = _nats(without[block] - squares, without[block], rows)
            changes[block] -= held + costs[block, term.prior] + entries[block]
        block = int(changes.round(6).argmin())
        if changes[block] > -LEAST_GAIN or step == 4 * len(offers) + 4:
            break
        if best[block] < 0:
            terms[block] = _term(factors[block], priors[block], width)
        else:
            del terms[block]
    cost = sum(costs[block, term.prior] for block, term in terms.items())
    columns = frozenset(column for block in terms for column in offers[block].columns)
    return Selection(terms, features, ridge, coefficients, float(cost), columns)


def _nats(gain: Floats, squares: Floats, rows: int | None) -> Floats:
    return (
        -0.5 * gain if rows is None else 0.5 * rows * np.log(np.maximum(1 - gain / squares, 1e-12))
    )


def _term(factor: Floats, prior: int, width: int) -> Term:
    """The prior applies to the block's features once they are orthogonal to the other terms."""
    length = min(LENGTHS[prior], width)
    leading = factor[:length, :length]
    return Term(int(prior), (leading / VARIANCES[prior, :length]) @ leading.T)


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
    both = solve(cross[:, features] + ridge, np.hstack([cross, np.eye(len(features))]))
    solved, inverse = both[:, : len(gram)], both[:, len(gram) :]
    by_block = solved[:, members].transpose(1, 0, 2)
    apart = blocks - cross.T[members] @ by_block
    squares, start = apart[0, -1, -1], 0
    for block, term in terms.items():
        own = slice(start, start := start + len(term.ridge))
        apart[block] += by_block[block, own].T @ solve(inverse[own, own], by_block[block, own])
    return apart, solved[:, -1], squares


def _factors(blocks: Floats) -> Floats:
    try:
        return np.linalg.cholesky(blocks)
    except np.linalg.LinAlgError:
        # Rounding has eaten the jitter of a block that the other terms determine exactly.
        values, vectors = np.linalg.eigh(blocks)
        values = np.maximum(values, 1e-12 * np.abs(values).max(axis=1, keepdims=True))
        return np.linalg.cholesky((vectors * values[:, None]) @ vectors.transpose(0, 2, 1))


def _entry_prices(
    offers: Sequence[Offer], terms: Mapping[int, Term], prices: Mapping[int, float]
) -> Floats:
    """For each block, the price of those of its columns that no other term reads."""
    readers = dict.fromkeys(prices, 0)
    for block in terms:
        for column in offers[block].columns:
            readers[column] += 1
    return np.array(
        [
            sum(prices[column] for column in offer.columns if readers[column] == (block in terms))
            for block, offer in enumerate(offers)
        ]
    )
