"""What a series adds to an effect: its lag, and the past and the calendar to adjust for."""

import networkx
import numpy as np

from andrey_core.column import Column
from andrey_core.effects import Query
from andrey_core.graph import Graph
from andrey_core.numerics import Floats
from andrey_core.parts import Timeline

# A weak link may have no edge, so the last steps of this many columns are adjusted for in any case.
MOST_RECALLED = 12
STEPS_RECALLED = (1, 2)


def usual_lag(graph: Graph, query: Query) -> int:
    """The fewest steps in which ``graph`` leads from the cause of ``query`` to its outcome, or 0.

    >>> from andrey_core.edge import Edge
    >>> graph = Graph((0, 1, 2), [Edge(0, 1, 0.5, lag=2), Edge(1, 2, 0.5, lag=1)], "series")
    >>> usual_lag(graph, Query(cause=0, outcome=2))
    3
    """
    paths = networkx.MultiDiGraph()
    paths.add_node(query.cause)
    paths.add_weighted_edges_from((edge.cause, edge.effect, edge.lag) for edge in graph.edges)
    return networkx.single_source_dijkstra_path_length(paths, query.cause).get(query.outcome, 0)


def recalled(graph: Graph, query: Query, lag: int, usable: list[int]) -> list[tuple[int, int]]:
    """The (column, lag) pairs among ``usable`` to adjust for, for ``query`` at ``lag``.

    >>> recalled(Graph((0, 1), [], "series"), Query(cause=0, outcome=1), 0, [0, 1])
    [(0, 1), (0, 2), (1, 1), (1, 2)]
    """
    ends = {query.cause: 0, query.outcome: lag}
    closeness = dict.fromkeys(ends, np.inf)
    pairs = set()
    for edge in graph.edges:
        for end, other in (edge.cause, edge.effect), (edge.effect, edge.cause):
            if end in ends:
                closeness[other] = closeness.get(other, 0) + np.nan_to_num(edge.strength)
        if edge.effect in ends and edge.lag > ends[edge.effect] and edge.cause in usable:
            pairs.add((edge.cause, edge.lag - ends[edge.effect]))
    nearest = sorted(usable, key=lambda at: -closeness.get(at, -1))[:MOST_RECALLED]
    return sorted(pairs.union((at, step) for at in nearest for step in STEPS_RECALLED))


def calendar(line: Timeline, trends: Floats | None) -> list[tuple[Column, Floats]]:
    """Each row's step on ``line``, and the terms of its ``trends``, as columns to adjust for."""
    # Rounding makes equal phases equal, so that a curve along them has distinct knots.
    terms = () if trends is None else trends.round(9).T
    return [(Column("time"), cells) for cells in (line.steps * 1.0, *terms)]
