"""Columns that tell a yes-or-no cause outright, as a score does that decides who is treated."""

import attrs
import numpy as np

from andrey_core.effects import Query
from andrey_core.graph import Graph
from andrey_core.numerics import Floats
from andrey_core.numerics.ranks import count_distinct
from andrey_core.table import Table


def doubting_thresholds(graph: Graph, table: Table, query: Query) -> Graph:
    """``graph`` with every edge undecided at a column of ``table`` that parts the cause's values.

    Methods read directions from noise, and a rule has none, so they take the score for an effect.
    Leaving it out would then give a firm number for the ``query`` where the rows do not overlap.

    >>> from andrey_core.edge import Edge
    >>> table = Table.from_data({"grant": [0, 0, 1, 1], "pay": [1, 3, 2, 5], "mark": [4, 5, 6, 7]})
    >>> graph = Graph(table.labels, [Edge(0, 2, 0.8, "supported")])
    >>> doubting_thresholds(graph, table, Query(cause=0, outcome=1)).edges[0].orientation
    'undecided'
    """
    cause = table.values[:, query.cause]
    if count_distinct(cause) != 2:
        return graph
    effects = {edge.effect for edge in graph.edges if edge.cause == query.cause} - {query.outcome}
    scores = {at for at in effects if _parts(table.values[:, at], cause)}
    edges = [
        attrs.evolve(edge, orientation="undecided", confidence=0.5)
        if scores & {edge.cause, edge.effect} and edge.orientation != "given" and not edge.lag
        else edge
        for edge in graph.edges
    ]
    return attrs.evolve(graph, edges=edges)


def _parts(cells: Floats, cause: Floats) -> bool:
    known = ~np.isnan(cells + cause)
    in_order = cause[known][np.lexsort((cause[known], cells[known]))]
    reverse = cause[known][np.lexsort((-cause[known], cells[known]))]
    return np.count_nonzero(np.diff(in_order)) == np.count_nonzero(np.diff(reverse)) == 1
