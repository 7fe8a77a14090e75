"""Which pairs of columns the search may join: a lenient screen, widened as it goes."""

from collections.abc import Sequence

import numpy as np

from andrey_core.numerics import Bools, Floats
from andrey_core.numerics.blocks import row_blocks
from andrey_likelihood.model.algebra import centred_gram
from andrey_likelihood.model.design import Design
from andrey_likelihood.model.features import SPREAD_WIDTH
from andrey_likelihood.model.priors import SHARES, prior_costs
from andrey_likelihood.model.sample import Sample
from andrey_likelihood.model.selection import select
from andrey_likelihood.scores import Columns, Family

SHORTLIST = 16
STRONGEST = 2
MOST_ADDED = 3
MOST_JOINED = 6
JOINT_COST = 2.0


def leads(sample: Sample, targets: Floats) -> Floats:
    """``[cause, target]``: the nats that a smooth term of the cause would gain on each target."""
    targets = targets - targets.mean(axis=1, keepdims=True)
    targets /= np.sqrt((targets**2).sum(axis=1, keepdims=True) * sample.rows) + 1e-300
    gains = np.empty((len(sample.columns), len(targets)))
    for block in row_blocks(len(sample.columns), 32):
        features = [column.features for column in sample.columns[block]]
        stacked = np.concatenate([each.spread[0] for each in features])
        shares = ((stacked @ targets.T) ** 2).reshape(len(features), SPREAD_WIDTH, -1)
        costs = [
            prior_costs(min(each.sizes[0], SPREAD_WIDTH), each.smooth, sample.rows)
            for each in features
        ]
        nats = 0.5 * sample.rows * SHARES[:, :SPREAD_WIDTH] @ shares
        gains[block] = (nats - np.array(costs)[:, :, None]).max(axis=1)
    return gains.round(6)


def associations(sample: Sample) -> Floats:
    """For each pair of columns, the greater of what each gains from the other."""
    gains = leads(sample, np.array([column.summary for column in sample.columns]))
    return np.maximum(gains, gains.T)


def _tamed(values: Floats) -> Floats:
    centred = values - np.median(values, axis=1, keepdims=True)
    return np.tanh(centred / (3 * np.abs(centred).mean(axis=1, keepdims=True) + 1e-300))


def strongest(gains: Floats, least: float, most: int) -> list[int]:
    ranked = np.argsort(-gains, kind="stable")[:most]
    return ranked[gains[ranked] > least].tolist()


def symmetric(chosen: Sequence[set[int]]) -> list[Columns]:
    both = [set(each) for each in chosen]
    for column, others in enumerate(chosen):
        for other in others:
            both[other].add(column)
    return [frozenset(each) for each in both]


def screen(
    sample: Sample, associated: Floats, joinable: Bools, required: Bools, price: float
) -> list[Columns]:
    """Each column's strongest partners in mean and in spread, and those a regression keeps."""
    targets = np.array([column.summary for column in sample.columns])
    either = np.where(joinable, associated, -np.inf)
    in_spread = np.where(joinable, leads(sample, np.abs(targets)), -np.inf)
    chosen = []
    for column, target in enumerate(targets):
        found = set(np.flatnonzero(required[:, column]).tolist())
        found.update(strongest(either[:, column], price - 3, STRONGEST))
        found.update(strongest(in_spread[:, column], price, STRONGEST))
        if shortlist := strongest(either[:, column], price - 4, SHORTLIST):
            design = Design(
                {each: sample.columns[each].features for each in shortlist}, sample.rows
            )
            design.matrix[-1] = target
            prices = dict.fromkeys(shortlist, price - 2)
            found |= select(centred_gram(design.matrix), design.offers, prices, sample.rows).columns
        chosen.append(found)
    return symmetric(chosen)


def widen(
    sample: Sample,
    neighbours: Sequence[Columns],
    families: Sequence[Family],
    residuals: Floats,
    joinable: Bools,
    price: float,
) -> list[Columns]:
    """Adds the columns that a residual still depends on, and joins the parents of each family.

    Reversing an edge may call for an edge between parents, however independent they look.
    """
    tamed = _tamed(residuals)
    unit = tamed - tamed.mean(axis=1, keepdims=True)
    unit /= np.linalg.norm(unit, axis=1, keepdims=True) + 1e-300
    between = 0.5 * (sample.rows * (unit @ unit.T) ** 2 - np.log(sample.rows))
    gains = np.max([leads(sample, tamed), leads(sample, np.abs(tamed)), between.round(6)], axis=0)
    # A cause that acts only together with a parent shows in the residual times that parent.
    arcs = [
        (cause, effect)
        for effect, family in enumerate(families)
        for cause in sorted(family.parents)
    ]
    for block in row_blocks(len(arcs), 1000):
        pulls = [tamed[effect] * sample.columns[cause].summary for cause, effect in arcs[block]]
        effects = [effect for _, effect in arcs[block]]
        np.maximum.at(gains.T, effects, leads(sample, np.array(pulls)).T - JOINT_COST)
    gains[~joinable] = -np.inf
    chosen = []
    for column, around in enumerate(neighbours):
        gains[list(around), column] = -np.inf
        chosen.append(set(around).union(strongest(gains[:, column], price - 3, MOST_ADDED)))
    for parents in (family.parents for family in families):
        for parent in parents if len(parents) <= MOST_JOINED else ():
            chosen[parent].update(other for other in parents if joinable[parent, other])
    return symmetric(chosen)
