"""What each column alone would gain on many targets at once, from one product of matrices."""

from collections.abc import Iterable, Sequence

import numpy as np

from andrey_core.numerics import Floats
from andrey_core.numerics.blocks import row_blocks
from andrey_models.features import PLAIN_WIDTH, Features
from andrey_models.priors import PRIORS, prior_costs

# The partners of a column that a first regression chooses among: twice the usual neighbours.
SHORTLIST = 16


def smooth_gains(causes: Sequence[Features], targets: Floats) -> Floats:
    """``[cause, target]``: the nats that a smooth term of the cause would gain on each target."""
    rows = targets.shape[1]
    targets = targets - targets.mean(axis=1, keepdims=True)
    targets /= np.sqrt((targets**2).sum(axis=1, keepdims=True) * rows) + 1e-300
    gains = np.empty((len(causes), len(targets)))
    for block in row_blocks(len(causes), 32):
        stacked = np.concatenate([each.plain for each in causes[block]])
        shares = (np.concatenate(stacked) @ targets.T).reshape(len(stacked), PLAIN_WIDTH, -1) ** 2
        costs = [
            prior_costs(size, each.smooth, rows)
            for each in causes[block]
            for size in each.plain_sizes
        ]
        by_prior = (
            0.5 * rows * PRIORS.shares[:, :PLAIN_WIDTH] @ shares - np.array(costs)[:, :, None]
        )
        starts = np.cumsum([0, *(len(each.plain) for each in causes[block])])[:-1]
        gains[block] = np.maximum.reduceat(by_prior.max(axis=1), starts)
    return gains.round(6)


def strongest(gains: Floats, least: float, most: int) -> list[int]:
    ranked = np.argsort(-gains, kind="stable")[:most]
    return ranked[gains[ranked] > least].tolist()


def symmetric(chosen: Sequence[Iterable[int]]) -> list[frozenset[int]]:
    """Each column's ``chosen`` partners, and those that chose it."""
    both = [set(each) for each in chosen]
    for column, others in enumerate(chosen):
        for other in others:
            if other < len(both):
                both[other].add(column)
    return [frozenset(each) for each in both]
