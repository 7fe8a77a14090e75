"""The linear Gaussian BIC."""

from functools import cache

import attrs
import numpy as np
from andrey_models.adjustment import Adjustment
from andrey_models.algebra import centred_gram, solve
from andrey_models.gaps import fill_gaps
from andrey_models.screening import symmetric
from andrey_models.stepwise import toggling

from andrey_core.numerics import Floats, Ints
from andrey_core.parameters import number
from andrey_core.parts import BoundScore, Columns, Family, Problem

# Roughly, in milliseconds for each candidate.
EFFORT = 0.02


@attrs.frozen(kw_only=True)
class Gaussian:
    """The BIC of straight links with Gaussian noise. It misses curves.

    A category counts as its indicator columns, which keeps equivalent graphs at one score.

    Reference: Schwarz (1978); for categories, Andrews, Ramsey and Cooper (2019).

    >>> from andrey_core import discover
    >>> a, b, c = np.random.default_rng(0).normal(size=(3, 1000))
    >>> found = discover({"a": a, "b": b, "c": a + b + c}, score="gaussian")
    >>> sorted(found.edges.cause), set(found.edges.effect)
    (['a', 'b'], {'c'})
    """

    penalty: float = number(2.0, "The multiple of BIC's penalty that each slope costs.", above=0)

    def bind(self, problem: Problem, edges: int) -> BoundScore:
        return GaussianScore(problem, self.penalty)


class GaussianScore(BoundScore):
    def __init__(self, problem: Problem, discount: float) -> None:
        super().__init__(problem)
        values = fill_gaps(problem.values, problem.categories, problem.settings.seed)
        blocks = list(map(_features, values.T, problem.categories))
        adjustment = Adjustment(len(values), problem.controls, problem.groups)
        self._features, self._freedom = adjustment(np.vstack(blocks)), adjustment.freedom
        self._places = np.split(np.arange(len(self._features)), np.cumsum(list(map(len, blocks))))
        self._discount, self._whole_gram = discount, centred_gram(self._features)
        self._gram = cache(self._gram_of)

    @property
    def rows(self) -> float:
        return self._freedom * len(self.problem.values)

    def _counted(self, column: int) -> Ints:
        counted = self.problem.counted
        return (
            np.arange(len(self.problem.values))
            if counted is None
            else np.flatnonzero(counted[column])
        )

    def _gram_of(self, column: int) -> Floats:
        rows = self._counted(column)
        whole = len(rows) == len(self.problem.values)
        return self._whole_gram if whole else centred_gram(self._features[:, rows])

    def _regress(self, column: int, parents: Columns) -> tuple[Ints, Floats, Floats]:
        """The parents' features, their coefficients, and the Gram matrix of the residual."""
        gram, own = self._gram(column), self._places[column]
        used = np.array([at for each in sorted(parents) for at in self._places[each]], int)
        cross = gram[used[:, None], own]
        weights = solve(gram[used[:, None], used], cross)
        return used, weights, gram[own[:, None], own] - cross.T @ weights

    def fit(self, column: int, allowed: Columns) -> Family:
        rows = self._freedom * len(self._counted(column))
        required = frozenset(each for each in allowed if self.problem.required[each, column])

        def bic(parents: Columns) -> float:
            _, weights, left = self._regress(column, parents)
            return 0.5 * (
                rows * np.linalg.slogdet(left)[1] + self._discount * np.log(rows) * weights.size
            )

        score, parents = toggling(bic, allowed - required, required)
        return Family(score, parents, EFFORT * len(allowed))

    def residual(self, column: int, parents: Columns) -> Floats:
        used, weights, _ = self._regress(column, parents)
        left = self._features[self._places[column][0]] - weights[:, 0] @ self._features[used]
        rows, residual = self._counted(column), np.zeros(len(left))
        residual[rows] = left[rows] - left[rows].mean()
        return residual

    def neighbours(self) -> list[Columns]:
        """Each column's Markov blanket, as a regression on all the others shows it."""
        return symmetric(
            [self.fit(at, each).parents for at, each in enumerate(super().neighbours())]
        )


def _features(values: Floats, category: bool) -> Floats:
    """A number itself, or an indicator for each level but the rarest, the commonest first."""
    levels, counts = np.unique(values, return_counts=True)
    if not category or len(levels) <= 2:
        return values[None]
    return 1.0 * (values == levels[np.argsort(-counts, kind="stable")[:-1], None])
