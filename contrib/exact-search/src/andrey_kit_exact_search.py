"""The best of all causal orders, by dynamic programming (Silander and Myllymäki 2006)."""

import attrs
import numpy as np

from andrey_core.errors import DataError
from andrey_core.hooks import stage
from andrey_core.parameters import flag
from andrey_core.parts import BoundScore, Family, Problem, Skeleton
from andrey_core.protocols import Score

MOST_COLUMNS = 14


@attrs.frozen(kw_only=True)
class ExactSearch:
    """Tries every causal order of up to 14 columns, by dynamic programming."""

    trusting: bool = flag(False, "Whether the table is known to fit the score's model.")

    def search(self, score: Score, problem: Problem) -> Skeleton:
        size = problem.size
        if size > MOST_COLUMNS:
            raise DataError(
                f"exact takes at most {MOST_COLUMNS} columns; got {size}. Choose fewer."
            )
        bound, sets = score.bind(problem, size).refined(size), np.arange(2**size)
        inside = (sets[:, None] >> np.arange(size)) & 1 == 1
        joined = sets[:, None] ^ (1 << np.arange(size))
        # The score of each column just after each set of columns; and the best way on from a set.
        steps, ahead = np.full(inside.shape, np.inf), np.zeros(len(sets))
        with stage("Trying every order", len(sets) - 1) as advance:
            for at in sets[-2::-1]:
                waiting = problem.knowledge.precedes[~inside[at]].any(axis=0)
                for column in np.flatnonzero(~inside[at] & ~waiting).tolist():
                    steps[at, column] = _family(bound, column, inside[at]).score
                ahead[at] = (steps[at] + ahead[joined[at]]).min()
                advance()
        behind = np.append(0, np.full(len(sets) - 1, np.inf))
        for at in sets:
            behind[joined[at]] = np.minimum(behind[joined[at]], behind[at] + steps[at])
        order, parents, at = [], [frozenset[int]()] * size, 0
        for _ in range(size):
            order.append(column := int((steps[at] + ahead[joined[at]]).argmin()))
            parents[column], at = _family(bound, column, inside[at]).parents, joined[at, column]
        found = Skeleton(score=bound, order=order, parents=parents, trust=float(self.trusting))
        losses = behind + ahead - ahead[0]
        margins = {
            (a, b): max(losses[inside[:, b] & ~inside[:, a]].min(), 0) for a, b in found.arcs
        }
        return attrs.evolve(found, margins=margins)


def _family(score: BoundScore, column: int, earlier: np.ndarray) -> Family:
    problem = score.problem
    own = earlier & problem.knowledge.permitted[:, column]
    allowed = np.append(own, problem.joinable[problem.size :, column])
    return score.best_parents(column, frozenset(np.flatnonzero(allowed).tolist()))
