"""From standardized values to a graph: screen, search, settle, and confirm on more rows."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import attrs

from andrey_core.graph import Edge
from andrey_core.hooks import stage
from andrey_core.knowledge import Constraints, topological_order
from andrey_core.numerics import Bools, Floats
from andrey_likelihood.judge import Judge
from andrey_likelihood.neighbours import screen, symmetric, widen
from andrey_likelihood.scores import Columns
from andrey_likelihood.search import Arc, Search, State
from andrey_likelihood.support import MENDABLE, SUPPORT_MARGIN, settle
from andrey_likelihood.workers import thread_count

SEARCH_ROWS = 3000
WIDENINGS = 3


class Finding(NamedTuple):
    order: Sequence[int]
    edges: list[Edge]


@attrs.frozen(eq=False)
class Problem:
    """The rows of ``values`` are in random order, so the first of them are a fair sample."""

    values: Floats
    categories: Bools
    knowledge: Constraints
    seed: int
    workers: int | None

    def judge(self, rows: int | None = None) -> Judge:
        values = self.values[:rows]
        threads = thread_count(self.workers, len(values))
        return Judge(values, self.categories, self.knowledge.required, self.seed, threads)

    @property
    def joinable(self) -> Bools:
        return self.knowledge.permitted | self.knowledge.permitted.T


def learn(problem: Problem, tolerance: float) -> Finding:
    knowledge, columns = problem.knowledge, range(problem.values.shape[1])
    long = len(problem.values) > 2 * SEARCH_ROWS
    with stage("Finding the graph", 5 + long) as advance:
        judge = problem.judge(SEARCH_ROWS if long else None)
        neighbours = screen(
            judge.sample, judge.associations, problem.joinable, knowledge.required, judge.price
        )
        advance()
        rough = Search(judge.rough_score, neighbours, knowledge, MENDABLE)
        sketch = rough.climb(rough.start(topological_order(knowledge.precedes)), columns)
        judge.expect(len(sketch.arcs()))
        advance()
        search, state = _grow(problem, judge, neighbours, sketch.order, columns)
        advance()
        state, margins = settle(search, state, state.arcs())
        advance()
        if long:
            judge = problem.judge()
            judge.expect(len(margins))
            state, margins = _confirm(problem, judge, state, margins)
            advance()
        edges = []
        for effect, strengths in enumerate(judge.strengths(state.families, tolerance)):
            for cause, strength in strengths.items():
                margin = margins[cause, effect] - judge.hunch(cause, effect)
                edges.append(
                    Edge(cause, effect, strength, _orientation((cause, effect), margin, knowledge))
                )
        advance()
    return Finding(state.order, edges)


def _grow(
    problem: Problem,
    judge: Judge,
    neighbours: Sequence[Columns],
    order: Sequence[int],
    unsettled: Iterable[int] | None,
) -> tuple[Search, State]:
    """Climbs, and widens the neighbourhoods by what the residuals show, until the graph stays.

    With ``unsettled`` None, the order is kept.
    """
    arcs = None
    for remaining in range(WIDENINGS, -1, -1):
        search = Search(judge.score, neighbours, problem.knowledge, MENDABLE)
        state = search.climb(search.start(order, judge.threads), unsettled or ())
        if state.arcs() == arcs or not remaining:
            break
        order, arcs = state.order, state.arcs()
        residuals = judge.residuals(state.families)
        neighbours = widen(
            judge.sample, neighbours, state.families, residuals, problem.joinable, judge.price
        )
        if unsettled is not None:
            unsettled = [c for c, around in enumerate(neighbours) if around != search.neighbours[c]]
    return search, state


def _confirm(
    problem: Problem, judge: Judge, state: State, margins: dict[Arc, float]
) -> tuple[State, dict[Arc, float]]:
    """Chooses the edges anew on more rows, and challenges those that are new or were close."""
    neighbours = symmetric([set(family.parents) for family in state.families])
    search, state = _grow(problem, judge, neighbours, state.order, None)
    return settle(search, state, [arc for arc in state.arcs() if margins.get(arc, 0) < MENDABLE])


def _orientation(arc: Arc, margin: float, knowledge: Constraints) -> str:
    if knowledge.fixes(*arc):
        return "given"
    return "supported" if margin >= SUPPORT_MARGIN else "undecided"
