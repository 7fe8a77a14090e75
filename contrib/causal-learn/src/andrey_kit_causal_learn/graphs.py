"""Turns causal-learn's matrix of marks into a result of its kind.

On a finite sample its tests can contradict each other, so that arrows form a cycle. Such an edge
is left undecided, and the result says so.
"""

import networkx
import numpy as np

from andrey_core import Constraints, KnowledgeError, Result, Table
from andrey_core.edge import ARROW, EDGE_TYPES, LINE, TWO_HEADS, Edge, Marks
from andrey_core.numerics import Floats, Ints

# In causal-learn's matrix, ``[i, j]`` is the mark at ``i`` of the edge between ``i`` and ``j``.
TAIL_CODE, ARROW_CODE = -1, 1
MARKS = {TAIL_CODE: "tail", ARROW_CODE: "arrow", 2: "circle"}

Links = dict[tuple[int, int], Marks]


def to_result(
    table: Table, values: Floats, matrix: Ints, kind: str, knowledge: Constraints
) -> Result:
    """The result that ``matrix`` stands for, as a graph of that ``kind``.

    Args:
        table: The data.
        values: Its standardized values, for strengths and signs.
        matrix: The marks, in causal-learn's codes.
        kind: ``dag``, ``cpdag`` or ``pag``.
        knowledge: What the result must keep.

    >>> table = Table.from_data({"a": [-1, 0, 1], "b": [-1, 1, 0]})
    >>> marks = np.array([[0, TAIL_CODE], [ARROW_CODE, 0]])
    >>> to_result(table, table.values, marks, "dag", Constraints.none(2)).structure.oriented_edges()
    [('a', 'b', 'directed')]
    """
    links = _read(matrix, kind, knowledge)
    order, doubtful = _order(table, links, knowledge)
    if kind == "pag":
        doubtful += _two_heads_along_a_chain(links, len(order))
    else:
        doubtful += [ends for ends, marks in links.items() if marks == TWO_HEADS]
    links |= dict.fromkeys(doubtful, ("circle", "circle") if kind == "pag" else LINE)
    notes = [
        f"The tests contradict each other on the link between {table.labels[one]!r} and "
        f"{table.labels[other]!r}, so it is left undecided."
        for one, other in doubtful
    ]
    correlations = np.corrcoef(values, rowvar=False)
    edges = []
    for (cause, effect), marks in links.items():
        partial = _partial_correlation(correlations, links, cause, effect)
        # Knowledge that rules out one way does not rule out a hidden cause.
        given = kind != "pag" and marks == ARROW and knowledge.fixes(cause, effect)
        sign = "+" if partial > 0 else "-"
        orientation = "given" if given else "assumed"
        edges.append(Edge(cause, effect, partial**2, orientation, sign=sign, marks=marks))
    return Result.of(table, edges, order, kind=kind, notes=notes)


def _read(matrix: Ints, kind: str, knowledge: Constraints) -> Links:
    """Each link the way round that ``Edge`` takes it, and as the knowledge permits."""
    links, permitted = {}, knowledge.permitted
    for one, other in np.argwhere(np.triu(matrix != 0) & (permitted | permitted.T)).tolist():
        marks = MARKS[matrix[one, other]], MARKS[matrix[other, one]]
        if marks not in EDGE_TYPES:
            one, other, marks = other, one, (marks[1], marks[0])
        if (marks == ARROW or kind != "pag") and permitted[one, other] != permitted[other, one]:
            one, other, marks = (
                (one, other, ARROW) if permitted[one, other] else (other, one, ARROW)
            )
        links[one, other] = marks
    return links


def _order(
    table: Table, links: Links, knowledge: Constraints
) -> tuple[list[int], list[tuple[int, int]]]:
    """A causal order, and the arrows that fit none. Those that the knowledge fixes go in first."""
    graph, against = networkx.DiGraph(knowledge.precedes), []
    arrows = [ends for ends, marks in links.items() if marks == ARROW]
    for cause, effect in sorted(arrows, key=lambda ends: bool(knowledge.permitted[ends[::-1]])):
        if not networkx.has_path(graph, effect, cause):
            graph.add_edge(cause, effect)
        elif knowledge.permitted[effect, cause]:
            against.append((cause, effect))
        else:
            raise KnowledgeError(
                f"The knowledge turns the links that were found into a cycle, through "
                f"{table.labels[cause]!r} -> {table.labels[effect]!r}. Forbid fewer edges."
            )
    return list(networkx.topological_sort(graph)), against


def _two_heads_along_a_chain(links: Links, columns: int) -> list[tuple[int, int]]:
    """Two heads say that no chain of arrows leads from one end to the other."""
    graph = networkx.empty_graph(columns, networkx.DiGraph)
    graph.add_edges_from(ends for ends, marks in links.items() if marks == ARROW)
    return [
        ends
        for ends, marks in links.items()
        if marks == TWO_HEADS and any(networkx.has_path(graph, *way) for way in (ends, ends[::-1]))
    ]


def _partial_correlation(correlations: Floats, links: Links, cause: int, effect: int) -> float:
    """Given whatever else points at the effect; for an undecided link, at either end."""
    ends = {effect} if links[cause, effect] == ARROW else {cause, effect}
    others = {start for (start, end), marks in links.items() if end in ends and marks[1] == "arrow"}
    family = [cause, effect, *sorted(others - {cause, effect})]
    precision = np.linalg.inv(correlations[np.ix_(family, family)])
    return float(-precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1]))
