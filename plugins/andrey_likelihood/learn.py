"""From standardized values to a graph: screen, search, widen, settle, and confirm on more rows."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from andrey_core.graph import Edge
from andrey_core.hooks import stage
from andrey_core.knowledge import Constraints, topological_order
from andrey_core.numerics import Bools, Floats
from andrey_likelihood.judge import Judge
from andrey_likelihood.neighbours import screen, symmetric, widen
from andrey_likelihood.scores import Columns
from andrey_likelihood.search import Arc, Search, State
from andrey_likelihood.support import MENDABLE, SUPPORT_MARGIN, settle

SEARCH_ROWS = 3000
WIDENINGS = 3


class Finding(NamedTuple):
    order: list[int]
    edges: list[Edge]


def learn(values: Floats, categories: Bools, knowledge: Constraints, seed: int) -> Finding:
    """The rows of ``values`` are in random order, so the first of them are a fair sample."""
    joinable = knowledge.permitted | knowledge.permitted.T
    columns = range(values.shape[1])
    long = len(values) > 2 * SEARCH_ROWS
    with stage("Finding the graph", 4 + long) as advance:
        judge = Judge(values[: SEARCH_ROWS if long else None], categories, knowledge.required, seed)
        neighbours = screen(judge.sample, joinable, knowledge.required, judge.price)
        advance()
        rough = Search(judge.rough_score, neighbours, knowledge)
        order = rough.climb(rough.start(topological_order(knowledge.precedes)), columns).order
        advance()
        search, state = _grow(judge, neighbours, order, knowledge, columns)
        advance()
        state, margins = settle(search, state, state.arcs())
        advance()
        if long:
            judge = Judge(values, categories, knowledge.required, seed)
            state, margins = _confirm(judge, state, margins, knowledge)
            advance()
    edges = [
        Edge(
            *arc, judge.strength(*arc, state.families[arc[1]]), _orientation(arc, margin, knowledge)
        )
        for arc, margin in margins.items()
    ]
    return Finding(state.order, edges)


def _grow(
    judge: Judge,
    neighbours: Sequence[Columns],
    order: Sequence[int],
    knowledge: Constraints,
    unsettled: Iterable[int] | None,
) -> tuple[Search, State]:
    """Climbs, and widens the neighbourhoods by what the residuals show, until the graph stays.

    With ``unsettled`` None, the order is kept.
    """
    joinable = knowledge.permitted | knowledge.permitted.T
    arcs = None
    for remaining in range(WIDENINGS, -1, -1):
        search = Search(judge.score, neighbours, knowledge)
        state = search.climb(search.start(order), unsettled or ())
        if state.arcs() == arcs or not remaining:
            break
        order, arcs = state.order, state.arcs()
        residuals = judge.residuals(state.families)
        neighbours = widen(judge.sample, neighbours, residuals, joinable, judge.price)
        if unsettled is not None:
            unsettled = [c for c, around in enumerate(neighbours) if around != search.neighbours[c]]
    return search, state


def _confirm(
    judge: Judge, state: State, margins: dict[Arc, float], knowledge: Constraints
) -> tuple[State, dict[Arc, float]]:
    """Chooses the edges anew on more rows, and challenges those that are new or were close."""
    neighbours = symmetric([set(family.parents) for family in state.families])
    search, state = _grow(judge, neighbours, state.order, knowledge, None)
    return settle(search, state, [arc for arc in state.arcs() if margins.get(arc, 0) < MENDABLE])


def _orientation(arc: Arc, margin: float, knowledge: Constraints) -> str:
    if knowledge.fixes(*arc):
        return "given"
    return "supported" if margin >= SUPPORT_MARGIN else "undecided"
