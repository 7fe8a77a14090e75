"""A graph over a table's columns, of one of four kinds."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import count, islice
from typing import TYPE_CHECKING, Any

import attrs

from andrey_core.column import Label
from andrey_core.edge import ARROW, EDGE_TYPES, LINE, TWO_HEADS, Edge, HiddenCause
from andrey_core.errors import ConfigError

if TYPE_CHECKING:
    import networkx

    from andrey_core.numerics import Ints

GRAPH_KINDS = ("dag", "cpdag", "pag", "series")
# In these an undecided edge leans one way, and an order binds it as it binds an arrow.
LEANING_KINDS = ("dag", "series")


def _sorted_edges(edges: Iterable[Edge]) -> tuple[Edge, ...]:
    return tuple(sorted(edges))


def _causes(hidden: Iterable[HiddenCause]) -> tuple[HiddenCause, ...]:
    return tuple(hidden)


@attrs.frozen
class Graph:
    """The edges among some columns, and the hidden causes behind them.

    Args:
        labels: The name of every column.
        edges: ``Edge`` values, whose ends are indices into ``labels``.
        kind: ``dag``: acyclic, with undecided edges as they lean. ``series``: the same within a
            step, and any edges at a lag. ``cpdag``: undecided edges have no leaning. ``pag``: edges
            may also have circles or two heads.
        hidden: ``HiddenCause`` values.

    >>> graph = Graph(("rain", "crop"), [Edge(0, 1, 0.6, "undecided")])
    >>> graph.oriented_edges()
    [('rain', 'crop', 'undirected')]
    >>> graph.to_numpy().tolist(), graph.leaning().to_numpy().tolist()
    ([[0, 1], [1, 0]], [[0, 1], [0, 0]])
    """

    labels: tuple[Label, ...]
    edges: tuple[Edge, ...] = attrs.field(converter=_sorted_edges)
    kind: str = attrs.field(default="dag", validator=attrs.validators.in_(GRAPH_KINDS))
    hidden: tuple[HiddenCause, ...] = attrs.field(default=(), converter=_causes)

    @property
    def hidden_names(self) -> tuple[str, ...]:
        """``hidden 1``, ``hidden 2``, ...: a name for each hidden cause that no column has."""
        free = (name for number in count(1) if (name := f"hidden {number}") not in self.labels)
        return tuple(islice(free, len(self.hidden)))

    def oriented_edges(self, index: bool = False) -> list[tuple[Label, Label, str]]:
        """``(cause, effect, type)`` for every edge, by name or, with ``index``, by index.

        The type is ``directed``, or ``undirected`` for an undecided edge, which is listed as it
        leans; in a PAG also ``bidirected`` or ``partially_directed``. A link at several lags is
        listed once, and a column's own past not at all.
        """
        names = range(len(self.labels)) if index else self.labels
        listed = [
            (names[edge.cause], names[edge.effect], EDGE_TYPES[edge.marks][0])
            for edge in self.edges
            if not edge.own_past
        ]
        return list(dict.fromkeys(listed))

    def parents(self, effect: int, lag: int = 0) -> list[int]:
        """The columns with an edge into ``effect`` at that ``lag``; undecided ones as they lean."""
        return [edge.cause for edge in self.edges if edge.effect == effect and edge.lag == lag]

    def arcs(self) -> Iterator[tuple[int, int, Edge]]:
        """The start, the end and the edge of every arc. An undecided edge has one each way."""
        for edge in self.edges:
            yield edge.cause, edge.effect, edge
            if not edge.directed:
                yield edge.effect, edge.cause, edge

    def to_numpy(self) -> Ints:
        """The matrix with ``A[cause, effect] == 1`` at any lag; both ways for an undecided edge."""
        import numpy as np

        matrix = np.zeros((len(self.labels),) * 2, int)
        for start, end, edge in self.arcs():
            matrix[start, end] = not edge.own_past
        return matrix

    def to_networkx(self) -> networkx.DiGraph:
        """Arcs run from cause to effect, and both ways if undecided, so a tool for DAGs refuses.

        An arc has ``strength``, ``orientation``, ``sign`` and, if known, its own ``confidence``. A
        hidden cause is a node with ``observed="no"``. A series is a ``MultiDiGraph`` whose arcs
        have a ``lag``; in a PAG they have a ``start_mark`` and an ``end_mark``.
        """
        import networkx

        graph = networkx.MultiDiGraph() if self.kind == "series" else networkx.DiGraph()
        graph.add_nodes_from(self.labels, observed="yes")
        graph.add_nodes_from(self.hidden_names, observed="no")
        for start, end, edge in self.arcs():
            attributes = self._attributes(edge, forward=start == edge.cause)
            graph.add_edge(self.labels[start], self.labels[end], **attributes)
        for name, cause in zip(self.hidden_names, self.hidden, strict=True):
            for effect, strength, sign in cause.links():
                link = Edge(effect, effect, strength, sign=sign)
                graph.add_edge(name, self.labels[effect], **self._attributes(link, forward=True))
        return graph

    def _attributes(self, edge: Edge, forward: bool) -> dict[str, Any]:
        attributes: dict[str, Any] = (
            {} if math.isnan(edge.strength) else {"strength": edge.strength}
        )
        attributes |= {"orientation": edge.orientation, "sign": edge.sign}
        if edge.confidence is not None:
            attributes["confidence"] = edge.confidence if forward else 1 - edge.confidence
        if self.kind == "series":
            attributes["lag"] = edge.lag
        if self.kind == "pag":
            attributes["start_mark"], attributes["end_mark"] = edge.marks[:: 1 if forward else -1]
        return attributes

    def leaning(self) -> Graph:
        """The graph with each undecided edge ``assumed`` to run as it leans: a guess, by choice."""
        if self.kind not in LEANING_KINDS and not all(edge.directed for edge in self.edges):
            raise ConfigError(
                f"The undecided edges of a {self.kind.upper()} lean neither way. Settle them with "
                "knowledge, or use the default method."
            )
        edges = [e if e.directed else attrs.evolve(e, orientation="assumed") for e in self.edges]
        return attrs.evolve(self, edges=edges)

    def take(self, columns: Sequence[int]) -> Graph:
        """The graph among ``columns``, in that order."""
        place = {column: at for at, column in enumerate(columns)}
        edges = [
            attrs.evolve(edge, cause=place[edge.cause], effect=place[edge.effect])
            for edge in self.edges
            if edge.cause in place and edge.effect in place
        ]
        hidden = []
        for cause in self.hidden:
            links = [(place[effect], *rest) for effect, *rest in cause.links() if effect in place]
            if len(links) > 1:
                hidden.append(HiddenCause(*zip(*links, strict=True)))
        return Graph(tuple(self.labels[column] for column in columns), edges, self.kind, hidden)

    @property
    def links(self) -> tuple[Edge, ...]:
        """The edges between two columns: all but those from a column's own past."""
        return tuple(edge for edge in self.edges if not edge.own_past)

    def ordered_edges(self) -> list[Edge]:
        """The edges that run forward in a causal order: those of lag 0 that point or lean."""
        leans = self.kind in LEANING_KINDS
        return [edge for edge in self.edges if not edge.lag and (leans or edge.directed)]

    def fault(self) -> str | None:
        """What keeps this from being a graph of its kind, as in "has a cycle"; None if nothing."""
        return next(self._faults(), None)

    def _faults(self) -> Iterator[str]:
        columns, seen = set(range(len(self.labels))), set()
        for cause in self.hidden:
            if len(cause.effects) < 2 or not columns.issuperset(cause.effects):
                yield "has a hidden cause that does not drive two or more of its columns"
        for edge in self.edges:
            ends = edge.cause, edge.effect
            if not columns.issuperset(ends):
                yield f"has an edge at no column, {ends}"
            name = " -> ".join(repr(self.labels[end]) for end in ends)
            if (key := (ends if edge.lag else frozenset(ends), edge.lag)) in seen:
                yield f"repeats the link {name}"
            seen.add(key)
            if edge.own_past and not edge.lag:
                yield f"joins a column to itself, {name}"
            if edge.lag and not (self.kind == "series" and edge.directed):
                yield f"has a lag on {name}, which only a directed edge of a series can have"
            if self.kind != "pag" and edge.marks not in (ARROW, LINE):
                yield f"has marks on {name} that only a PAG can have"
        causes = defaultdict(list)
        for edge in self.ordered_edges():
            causes[edge.effect].append(edge.cause)
        try:
            TopologicalSorter(causes).prepare()
        except CycleError as error:
            yield f"has a cycle, {' -> '.join(repr(self.labels[at]) for at in error.args[1])}"
        yield from self._two_headed_faults(causes)

    def _two_headed_faults(self, causes: dict[int, list[int]]) -> Iterator[str]:
        """Two heads say that neither end is an ancestor of the other."""
        two_headed = [(e.cause, e.effect) for e in self.edges if e.marks == TWO_HEADS]
        if not two_headed:
            return
        import networkx

        upwards = networkx.DiGraph({at: causes[at] for at in range(len(self.labels))})
        for ends in two_headed:
            if networkx.has_path(upwards, *ends) or networkx.has_path(upwards, *ends[::-1]):
                name = " <-> ".join(repr(self.labels[end]) for end in ends)
                yield f"has {name}, though a chain of arrows leads from one to the other"
