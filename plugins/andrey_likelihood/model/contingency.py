"""A few-valued effect of few-valued causes, with a free law for each combination of their levels.

The score is BDeu (Heckerman, Geiger and Chickering 1995), which equivalent graphs share.
"""

from collections.abc import Mapping
from functools import cache
from itertools import combinations

import numpy as np
from scipy.special import gammaln

from andrey_core.numerics import Ints

MOST_LEVELS = 8
PRIOR_ROWS = 8.0
# With this few candidates, they are also tried two at a time: some act only together.
MOST_PAIRED = 8


def best_table(
    effect: Ints, causes: Mapping[int, Ints], prices: Mapping[int, float]
) -> tuple[float, frozenset[int]]:
    """The best parents, after their score less that of having none. Levels count from 0."""
    levels = int(effect.max()) + 1

    @cache
    def score(parents: frozenset[int]) -> float:
        cells, size = effect, levels
        for parent in parents:
            cells, size = cells + size * causes[parent], size * (int(causes[parent].max()) + 1)
            if size > len(effect):
                return np.inf
        counts, prior = np.bincount(cells, minlength=size), PRIOR_ROWS / size
        totals = counts.reshape(-1, levels).sum(axis=1)
        nats = (gammaln(totals + levels * prior) - gammaln(levels * prior)).sum()
        nats -= (gammaln(counts + prior) - gammaln(prior)).sum()
        return round(float(nats) + sum(prices[parent] for parent in parents), 6)

    changes = [frozenset([cause]) for cause in causes]
    changes += map(frozenset, combinations(causes, 2)) if len(causes) <= MOST_PAIRED else ()
    parents: frozenset[int] = frozenset()
    while score(better := min((parents ^ change for change in changes), key=score)) < score(
        parents
    ):
        parents = better
    return score(parents) - score(frozenset()), parents
