"""A directed acyclic graph over a table's columns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

import attrs

from andrey_core.column import Label

if TYPE_CHECKING:
    import networkx

    from andrey_core.numerics import Ints

ORIENTATIONS = ("supported", "undecided", "given", "assumed")


@attrs.frozen(order=True)
class Edge:
    """An edge between column indices.

    ``strength`` runs from 0 to 1: how much of the effect, given its other causes, this cause
    explains. ``orientation`` is ``supported`` by the data, ``undecided`` (the other way fits as
    well), ``given`` by knowledge, or ``assumed`` (the method does not check).
    """

    cause: int = attrs.field(converter=int)
    effect: int = attrs.field(converter=int)
    strength: float = attrs.field(converter=float)
    orientation: str = attrs.field(default="assumed", validator=attrs.validators.in_(ORIENTATIONS))


def as_indices(order: Iterable[int]) -> tuple[int, ...]:
    return tuple(map(int, order))


def _sorted_edges(edges: Iterable[Edge]) -> tuple[Edge, ...]:
    return tuple(sorted(edges))


@attrs.frozen
class Graph:
    kind: ClassVar[str] = "dag"
    labels: tuple[Label, ...]
    edges: tuple[Edge, ...] = attrs.field(converter=_sorted_edges)

    def oriented_edges(self, index: bool = False) -> list[tuple[Label, Label, str]]:
        """``(cause, effect, "directed")`` for every edge; an undecided one as it leans."""
        names = range(len(self.labels)) if index else self.labels
        return [(names[edge.cause], names[edge.effect], "directed") for edge in self.edges]

    def parents(self, effect: int) -> list[int]:
        return [edge.cause for edge in self.edges if edge.effect == effect]

    def to_numpy(self) -> Ints:
        """The matrix with ``A[cause, effect] == 1``."""
        import numpy as np

        matrix = np.zeros((len(self.labels),) * 2, int)
        for edge in self.edges:
            matrix[edge.cause, edge.effect] = 1
        return matrix

    def to_networkx(self) -> networkx.DiGraph:
        """Arcs run from cause to effect, and carry ``strength`` and ``orientation``."""
        import networkx

        graph = networkx.DiGraph()
        graph.add_nodes_from(self.labels)
        for edge in self.edges:
            ends = self.labels[edge.cause], self.labels[edge.effect]
            graph.add_edge(*ends, strength=edge.strength, orientation=edge.orientation)
        return graph
