"""Plain stand-ins for the parts of the default, beside which one part can be tried alone."""

import attrs
import numpy as np

from andrey_core.knowledge import Knowledge, topological_order
from andrey_core.numerics import Floats
from andrey_core.parts import BoundScore, Columns, Family, Problem, Skeleton
from andrey_core.testing import samples


class _LeastSquares(BoundScore):
    """Keeps each parent whose slope alone is worth 8 in log-likelihood."""

    def residual(self, column: int, parents: Columns) -> Floats:
        causes, effect = self.problem.values[:, sorted(parents)], self.problem.values[:, column]
        return effect - causes @ np.linalg.lstsq(causes, effect, rcond=None)[0]

    def _score(self, column: int, parents: Columns) -> float:
        return 0.5 * self.rows * np.log(self.residual(column, parents).var()) + 8 * len(parents)

    def fit(self, column: int, allowed: Columns) -> Family:
        parents = frozenset(
            each
            for each in allowed
            if self.problem.required[each, column]
            or self._score(column, allowed - {each}) > self._score(column, allowed)
        )
        return Family(self._score(column, parents), parents, 0.1)


@attrs.frozen
class PlainScore:
    def bind(self, problem: Problem, edges: int) -> BoundScore:
        return _LeastSquares(problem)


def problem(seed: int = 0, knowledge: Knowledge | None = None) -> Problem:
    """That of the sample table, whose true edges are a -> b -> c."""
    table = samples.table(seed)
    return Problem.of(table, (knowledge or Knowledge()).resolve(table.labels))


def plain_search(asked: Problem) -> Skeleton:
    """Each column's best parents, in one order that keeps the knowledge."""
    score, known = _LeastSquares(asked), asked.knowledge
    order = topological_order(known.precedes) if known.precedes.any() else samples.ORDER
    given = np.vstack([np.zeros_like(known.permitted), asked.joinable[asked.size :]])
    parents = []
    for column in range(asked.size):
        earlier = [at for at in order[: order.index(column)] if known.permitted[at, column]]
        allowed = frozenset([*earlier, *np.flatnonzero(given[:, column]).tolist()])
        parents.append(score.best_parents(column, allowed).parents)
    return Skeleton(score=score, order=order, parents=parents)


def true_skeleton(seed: int = 0) -> Skeleton:
    parents = [frozenset(each) for each in ([1], [], [], [0])]
    return Skeleton(score=_LeastSquares(problem(seed)), order=samples.ORDER, parents=parents)
