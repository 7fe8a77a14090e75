"""The ways in which a graph's undecided edges may point within a step, drawn by confidence."""

from collections.abc import Iterator
from itertools import combinations

import attrs
import numpy as np

from andrey_core.edge import TWO_HEADS
from andrey_core.graph import Graph
from andrey_core.numerics import Bools
from andrey_effects.order import Order, reached

# An undecided edge is reversed in at least a tenth of these, so twenty times.
DRAWS = 200


@attrs.frozen(eq=False)
class Orientation:
    """An acyclic graph, as ``arcs[cause, effect]``, and the columns ``after`` the cause in it."""

    arcs: Bools
    after: Bools

    def add(self, start: int, end: int, reach: Bools, permitted: Bools) -> None:
        """Adds an arc from ``start`` to ``end``; reversed, if ``permitted`` or ``reach`` bar it.

        ``reach[a, b]`` says that a comes no later than b, and is kept up to date.
        """
        for first, second in (start, end), (end, start):
            if permitted[first, second] and not reach[second, first]:
                self.arcs[first, second] = True
                if not reach[first, second]:
                    reach[reach[:, first]] |= reach[second]
                return


def orientations(graph: Graph, order: Order, seed: int) -> Iterator[Orientation]:
    """``graph`` as it leans, and then, if any edge is undecided, draws made with ``seed``.

    All keep ``order``. An edge that would break it, or close a cycle, turns round.

    >>> from andrey_core import Knowledge, Table
    >>> from andrey_core.edge import Edge
    >>> from andrey_core.effects import Query
    >>> order = Order.of(Table.from_data(np.eye(3)), Knowledge(), Query(cause=1, outcome=2), True)
    >>> graph = Graph((0, 1, 2), [Edge(0, 1, 0.5, "undecided", confidence=0.8)])
    >>> int(sum(each.after[0] for each in orientations(graph, order, 0)))
    40
    """
    size, permitted = len(graph.labels), order.known.permitted
    links = _links(graph, order)
    reach = order.known.precedes | np.eye(size, dtype=bool)
    for middle in range(size):
        reach[reach[:, middle]] |= reach[middle]
    settled = Orientation(np.zeros_like(reach), reach[order.cause])
    for start, end, _ in (link for link in links if link[2] == 1):
        settled.add(start, end, reach, permitted)
    undecided = [link for link in links if link[2] < 1]

    def drawn(reversals: Bools) -> Orientation:
        own = reach.copy()
        each = Orientation(settled.arcs.copy(), own[order.cause])
        # Reversed edges go first, so that the others make way for them.
        for at in np.argsort(~reversals, kind="stable"):
            start, end, _ = undecided[at]
            each.add(*((end, start) if reversals[at] else (start, end)), own, permitted)
        return attrs.evolve(each, after=each.after.copy())

    yield drawn(np.zeros(len(undecided), bool))
    # Each edge is reversed in just its share of the draws; only which ones is left to chance.
    grid = np.tile((np.arange(DRAWS) + 0.5) / DRAWS, (len(undecided), 1))
    chances = np.random.default_rng(seed).permuted(grid, axis=1).T
    for row in chances if undecided else ():
        each = drawn(row > [confidence for *_, confidence in undecided])
        if graph.kind != "cpdag" or not _new_collider(each, settled, order.cause):
            yield each


def settled_arrows(graph: Graph) -> Bools:
    """The matrix ``[cause, effect]`` of the arrows of ``graph`` that act within a step.

    >>> from andrey_core.edge import Edge
    >>> settled_arrows(Graph((0, 1), [Edge(0, 1, 0.5, "undecided")])).any().item()
    False
    """
    arrows = np.zeros((len(graph.labels),) * 2, bool)
    for edge in graph.edges:
        arrows[edge.cause, edge.effect] |= edge.directed and not edge.lag
    return arrows


def _links(graph: Graph, order: Order) -> list[tuple[int, int, float]]:
    """Each link as it leans, with the chance that this is right; the surest first."""
    links = {(int(a), int(b)): 1.0 for a, b in np.argwhere(order.known.required)}
    # In a series, a required edge may be met at a lag.
    links = {} if graph.kind == "series" else links
    for edge in graph.edges:
        if not edge.lag and edge.marks != TWO_HEADS:
            chance = 1.0 if edge.marks[1] == "arrow" else edge.confidence or 0.5
            links.setdefault((edge.cause, edge.effect), chance)
    if order.same_step:
        # A chain of arrows from the outcome to the cause is wrong somewhere, but who knows where.
        arrows = settled_arrows(graph)
        back = np.outer(reached(arrows, order.outcome), reached(arrows.T, order.cause))
        back &= arrows & ~order.known.required
        links |= {ends: 0.5 for ends in links if back[ends]}
    if order.known.hidden == ():
        # If the graph's hidden causes are denied, the links that they explained are arrows.
        for cause in graph.hidden:
            for ends in combinations(cause.effects, 2):
                if ends[::-1] not in links:
                    links.setdefault(ends, 0.5)

    def rank(link: tuple[int, int, float]) -> tuple[float, str, str]:
        return -link[2], str(graph.labels[link[0]]), str(graph.labels[link[1]])

    return sorted(((*ends, chance) for ends, chance in links.items()), key=rank)


def _new_collider(each: Orientation, settled: Orientation, cause: int) -> bool:
    """A CPDAG shows all its colliders (Maathuis, Kalisch and Bühlmann 2009)."""
    parents = each.arcs[:, cause]
    apart = ~(each.arcs | each.arcs.T | np.eye(len(parents), dtype=bool))
    return bool(apart[np.ix_(parents & ~settled.arcs[:, cause], parents)].any())
