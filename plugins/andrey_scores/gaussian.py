"""The linear Gaussian BIC."""

from collections.abc import Iterable, Sequence

import attrs
import numpy as np
from andrey_models.adjustment import Adjustment
from andrey_models.algebra import centred_gram, solve
from andrey_models.arrays import codes_of
from andrey_models.encoding import ordered_by_likeness
from andrey_models.gaps import fill_gaps
from andrey_models.screening import symmetric
from andrey_models.selection import select_slopes

from andrey_core.numerics import Bools, Floats
from andrey_core.numerics.layout import standardize
from andrey_core.parameters import number
from andrey_core.parts import BoundScore, Columns, Family, Problem

# Roughly, in milliseconds; and the candidates that double it.
EFFORT, MANY_CANDIDATES = 0.1, 30


@attrs.frozen(kw_only=True)
class Gaussian:
    """The BIC of straight links with Gaussian noise. It misses curves.

    A category is its indicator columns as a cause, and its levels' order of likeness as an effect.

    Reference: Schwarz (1978).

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
    """Its features are each column's as a cause, and then each explained column as an effect."""

    widenings = 3

    def __init__(self, problem: Problem, penalty: float) -> None:
        super().__init__(problem)
        values = fill_gaps(problem.values, problem.categories, problem.settings.seed)
        blocks, targets = [each[None] for each in values.T], values.T[: problem.size].copy()
        for column in np.flatnonzero(problem.categories).tolist():
            codes = codes_of(values[:, column])
            blocks[column] = 1.0 * (codes == np.arange(1, max(codes.max(), 1) + 1)[:, None])
            if column < problem.size:
                targets[column] = standardize(ordered_by_likeness(codes, values, column) * 1.0)
        adjustment = Adjustment(len(values), problem.controls, problem.groups)
        self._features, self._freedom = (
            adjustment(np.vstack([*blocks, targets])),
            adjustment.freedom,
        )
        ends = np.cumsum([0, *map(len, blocks)]).tolist()
        self._places, self._targets = list(map(range, ends, ends[1:])), ends[-1]
        self._penalty, self._gram = penalty, centred_gram(self._features)

    @property
    def rows(self) -> float:
        return self._freedom * len(self.problem.values)

    def _counted(self, column: int) -> Bools:
        counted = self.problem.counted
        return np.ones(len(self.problem.values), bool) if counted is None else counted[column]

    def _gram_of(self, column: int, causes: Iterable[int]) -> tuple[list[int], Floats]:
        """The features of the causes, and their Gram matrix with the column last."""
        used = [*(at for each in causes for at in self._places[each]), self._targets + column]
        if (rows := self._counted(column)).all():
            return used[:-1], self._gram[np.ix_(used, used)]
        return used[:-1], centred_gram(self._features[used][:, rows])

    def fit(self, column: int, allowed: Columns) -> Family:
        causes, rows = sorted(allowed), self._freedom * self._counted(column).sum()
        ends = np.cumsum([0, *(len(self._places[each]) for each in causes)]).tolist()
        places = dict(zip(causes, map(range, ends, ends[1:]), strict=True))
        # An order of levels that was chosen to fit the other columns gains this much by chance.
        chance = max(len(self._places[column]) - 2, 0)
        costs = {at: 0.5 * self._penalty * np.log(rows) * len(places[at]) + chance for at in causes}
        required = frozenset(each for each in causes if self.problem.required[each, column])
        prices = {each: costs[each] for each in causes if each not in required}
        fixed = [at for each in required for at in places[each]]
        gram = self._gram_of(column, causes)[1]
        parents = required | select_slopes(gram, places, prices, rows, fixed=fixed)
        used = np.array([at for each in parents for at in places[each]], int)
        left = gram[-1, -1] - gram[-1, used] @ solve(gram[np.ix_(used, used)], gram[used, -1])
        score = 0.5 * rows * np.log(max(left / gram[-1, -1], 1e-12)) + sum(
            map(costs.__getitem__, parents)
        )
        return Family(float(score), parents, EFFORT * (1 + len(causes) / MANY_CANDIDATES))

    def residual(self, column: int, parents: Columns) -> Floats:
        (used, gram), rows = self._gram_of(column, sorted(parents)), self._counted(column)
        fitted = solve(gram[:-1, :-1], gram[:-1, -1]) @ self._features[used]
        left = self._features[self._targets + column] - fitted
        return (left - left[rows].mean()) * rows

    def neighbours(self) -> list[Columns]:
        """Each column's Markov blanket, as a regression on all the others shows it."""
        return symmetric([self.fit(*each).parents for each in enumerate(super().neighbours())])

    def widened(self, neighbours: Sequence[Columns], parents: Sequence[Columns]) -> list[Columns]:
        """Adds all within two links: paths cancel in a blanket, and a move may need a detour."""
        linked, joinable = symmetric(parents), super().neighbours()
        return [
            around
            | (
                joinable[at]
                & {far for near in linked[at] if near < len(linked) for far in linked[near]}
            )
            for at, around in enumerate(neighbours)
        ]
