"""The default search: a quick climb, a closer one, the challenges, and then all the rows."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np
from andrey_models.screening import symmetric
from andrey_models.workers import thread_count

from andrey_core.hooks import stage
from andrey_core.parameters import flag
from andrey_core.parts import Arc, BoundScore, Columns, Problem, Skeleton
from andrey_core.protocols import Score
from andrey_search.orders import Climber, State, first_order, touched
from andrey_search.rivals import MENDABLE, settle
from andrey_search.signs import deserves_a_closer_look, signs, trust

# A table of twice as many rows is searched on this many, which show a partial correlation of 0.07.
SEARCH_ROWS = 3000
# On all the rows, a bound on the time; the rounds stop sooner once the graph stays.
WIDENINGS = 3
# So few columns cost nothing to try in full, which finds links too rough for the screen to see.
UNSCREENED = 3


@attrs.frozen(kw_only=True)
class OrderSearch:
    """Hill climbing over causal orders, which then sets each edge against its closest rival.

    It climbs under the score as bound, and again under its refinement if the table shows signs of
    fitting the model. There each edge is also forced the other way; a better rival takes over, and
    otherwise the edge's lead is its margin. A long table is searched on 3,000 rows, and its edges
    are then chosen anew on all of them.

    Reference: Teyssier and Koller (2005), for the search over orders.

    >>> from andrey_core import build
    >>> from andrey_core.testing import samples
    >>> OrderSearch().search(build("score", "likelihood"), Problem.of(samples.table())).arcs
    [(1, 0), (0, 3)]
    """

    thorough: bool = flag(True, "False stops after the first climb, on the first rows.")

    def search(self, score: Score, problem: Problem) -> Skeleton:
        head = problem.head(SEARCH_ROWS) if len(problem.values) > 2 * SEARCH_ROWS else problem
        with stage("Searching for the graph", 3) as advance:
            quick = score.bind(head, head.size)
            screened = quick.neighbours()
            found = _grow(quick, screened, first_order(head.knowledge.precedes), quick.widenings)
            seen = signs(quick, found.state.parents)
            advance()
            if not self.thorough:
                return found.skeleton({}, trust(seen))
            closer = quick.refined(found.edges) if deserves_a_closer_look(seen) else quick
            if closer is not quick:
                found = _grow(
                    closer, _narrowed(screened, found), found.state.order, closer.widenings
                )
                seen = seen if trust(seen) == 1 else signs(closer, found.state.parents)
            advance()
            # Where the margins will have no say, no arc is challenged.
            challenging = bool(trust(seen) or problem.experiments)
            found, margins = found.challenged(found.state.arcs()) if challenging else (found, {})
            advance()
            if head is not problem:
                whole = score.bind(problem, found.edges)
                whole = whole if closer is quick else whole.refined(found.edges)
                found, margins = _on_all_rows(whole, found, margins, challenging)
        return found.skeleton(margins, trust(seen))


class _Summit(NamedTuple):
    """Where a climber came to rest."""

    climber: Climber
    state: State

    @property
    def edges(self) -> int:
        return sum(map(len, self.state.parents))

    def challenged(self, arcs: list[Arc]) -> tuple["_Summit", dict[Arc, float]]:
        state, margins = settle(self.climber, self.state, arcs)
        return _Summit(self.climber, state), margins

    def skeleton(self, margins: dict[Arc, float], trust: float) -> Skeleton:
        score, order = self.climber.score, self.state.order
        # What the prior alone prefers an arc by is no evidence.
        evident = {
            arc: max(margin - max(score.penalty(*arc[::-1]) - score.penalty(*arc), 0), 0)
            for arc, margin in margins.items()
        }
        return Skeleton(
            score=score,
            order=order,
            parents=self.state.parents,
            margins=evident,
            trust=trust,
            unfinished=[column for column in sorted(order) if self.climber.spent([column])],
        )


def _narrowed(screened: Sequence[Columns], found: _Summit) -> list[Columns]:
    """Most of what the quick climb added in vain only patched its own misfit."""
    joinable = found.climber.score.problem.joinable
    if len(joinable) <= UNSCREENED:
        return [frozenset(np.flatnonzero(each).tolist()) for each in joinable.T]
    return symmetric(list(map(frozenset.union, screened, found.state.parents)))


def _on_all_rows(
    score: BoundScore, found: _Summit, margins: dict[Arc, float], challenging: bool
) -> tuple[_Summit, dict[Arc, float]]:
    """Chooses the edges anew in the same order, and challenges those whose margin was not clear."""
    growth = len(score.problem.values) / len(found.climber.score.problem.values)
    clear = {arc: growth * margin for arc, margin in margins.items() if margin >= MENDABLE}
    found = _grow(score, symmetric(found.state.parents), found.state.order, WIDENINGS, moving=False)
    if not challenging:
        return found, {}
    found, margins = found.challenged([arc for arc in found.state.arcs() if arc not in clear])
    return found, {arc: min(margin, clear.get(arc, margin)) for arc, margin in margins.items()}


def _grow(
    score: BoundScore,
    neighbours: Sequence[Columns],
    order: Sequence[int],
    widenings: int,
    moving: bool = True,
) -> _Summit:
    """Climbs, and widens the neighbourhoods by what the residuals show, until the graph stays.

    Unless ``moving``, the order is kept.
    """
    problem, before = score.problem, None
    for remaining in range(widenings, -1, -1):
        climber = Climber(score, neighbours, problem.knowledge, MENDABLE)
        state = climber.start(order, thread_count(problem))
        if moving:
            state = climber.climb(state, touched(before, state) if before else range(problem.size))
        if not remaining or (before and not touched(before, state)):
            break
        neighbours, order, before = score.widened(neighbours, state.parents), state.order, state
    return _Summit(climber, state)
