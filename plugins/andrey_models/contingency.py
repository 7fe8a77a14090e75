"""A few-valued effect of few-valued causes, with a free law for each combination of their levels.

The score is the Dirichlet marginal likelihood (Cooper and Herskovits 1992), under the best of
several priors.
"""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
from scipy.special import gammaln

from andrey_core.numerics import Ints

# The months of a year fit. With more levels, a table of two causes is mostly empty cells.
MOST_COUNTED_LEVELS = 12
# Imagined rows for each level: from laws that are nearly certain to laws that hardly differ.
STRENGTHS = np.array([0.03, 0.1, 0.3, 1, 4, 16, 64])[:, None]
# With this few candidates, they are also tried two at a time: some act only together.
MOST_PAIRED = 8


class ContingencyTables:
    """The tables of one ``effect``. Each column's ``codes`` count from 0."""

    def __init__(self, codes: Mapping[int, Ints], effect: int) -> None:
        self.codes, self.effect = codes, codes[effect]
        self.levels = int(self.effect.max()) + 1
        self._known: dict[frozenset[int], float] = {}

    def nll(self, parents: frozenset[int]) -> float:
        if parents not in self._known:
            self._known[parents] = round(self._nll(parents), 6)
        return self._known[parents]

    def _nll(self, parents: frozenset[int]) -> float:
        cells, size = self.effect, self.levels
        for parent in parents:
            codes = self.codes[parent]
            cells, size = cells + size * codes, size * (int(codes.max()) + 1)
            if size > 4 * len(cells):
                return np.inf
        counts = np.bincount(cells, minlength=size).reshape(-1, self.levels)
        totals, whole = counts.sum(axis=1), self.levels * STRENGTHS
        nll = (gammaln(totals[totals > 0] + whole) - gammaln(whole)).sum(axis=1)
        nll -= (gammaln(counts[counts > 0] + STRENGTHS) - gammaln(STRENGTHS)).sum(axis=1)
        return float(nll.min())

    def best(self, prices: Mapping[int, float]) -> tuple[float, frozenset[int]]:
        """The best parents among those with a price, after their score less that of having none."""

        def score(parents: frozenset[int]) -> float:
            return self.nll(parents) + sum(prices[parent] for parent in parents)

        parents: frozenset[int] = frozenset()
        changes = [parents, *(frozenset([cause]) for cause in prices)]
        while True:
            better = min((parents ^ change for change in changes), key=score)
            if better == parents and len(others := sorted(prices.keys() - parents)) <= MOST_PAIRED:
                pairs = (parents.union(pair) for pair in combinations(others, 2))
                better = min([parents, *pairs], key=score)
            if better == parents:
                return score(parents) - self.nll(frozenset()), parents
            parents = better
