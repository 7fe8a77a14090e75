"""Whether a hidden cause leaves a path open from the cause back round to the outcome."""

from collections.abc import Collection
from itertools import product

import attrs
import networkx
import numpy as np

from andrey_core.display import listed
from andrey_core.edge import TWO_HEADS
from andrey_core.graph import Graph
from andrey_core.numerics import Bools
from andrey_effects.order import Order, reached

LATER_OUTCOME, COMMON_ROOT = "the outcome, later", "what relates the hidden causes"


@attrs.frozen(eq=False)
class HiddenCauses:
    """The ``groups`` of columns that share a hidden cause, in a ``graph`` or by the ``order``.

    >>> from andrey_core import Knowledge, Table
    >>> from andrey_core.effects import Query
    >>> known, query = Knowledge(hidden=[[0, 1]]), Query(cause=1, outcome=2)
    >>> order = Order.of(Table.from_data(np.eye(3)), known, query, True)
    >>> hidden = HiddenCauses.of(Graph((0, 1, 2), []), order)
    >>> arcs = np.array([[0, 0, 1], [0, 0, 1], [0, 0, 0]], bool)
    >>> hidden.closed_by(arcs, []), hidden.closed_by(arcs, [0])
    (False, True)
    """

    graph: Graph
    order: Order
    groups: list[tuple[int, ...]]
    found: list[tuple[int, ...]]

    @classmethod
    def of(cls, graph: Graph, order: Order) -> "HiddenCauses":
        """Those that ``graph`` has or allows and that ``order`` states, unless it denies all."""
        stated = order.known.hidden
        if stated == ():
            return cls(graph, order, [], [])
        unsure = [
            (edge.cause, edge.effect)
            for edge in graph.edges
            if edge.marks == TWO_HEADS or edge.marks[0] == "circle"
        ]
        found = [tuple(sorted(each.effects)) for each in graph.hidden]
        found = [group for group in found if group not in (stated or ())]
        return cls(graph, order, [*(stated or ()), *found, *unsure], found)

    def closed_by(self, arcs: Bools, adjusted: Collection[int]) -> bool:
        """Whether the ``adjusted`` columns close every back-door path among ``arcs`` (Pearl 1993).

        They must hold the cause's parents and none of its descendants, which is enough where
        nothing is hidden.
        """
        if not self.groups:
            return True
        paths, outcome = self._paths(arcs)
        paths.remove_edges_from(list(paths.out_edges(self.order.cause)))
        return networkx.is_d_separator(paths, self.order.cause, outcome, set(adjusted))

    def ancestors(self, arcs: Bools) -> set[int]:
        """The columns from which ``arcs`` lead to the cause or the outcome.

        If any set closes the paths, these do, less the cause's descendants (van der Zander,
        Liśkiewicz and Textor 2014).
        """
        paths, outcome = self._paths(arcs)
        return networkx.ancestors(paths, self.order.cause) | networkx.ancestors(paths, outcome)

    def _paths(self, arcs: Bools) -> tuple[networkx.DiGraph, int | str]:
        paths = networkx.DiGraph(np.argwhere(arcs).tolist())
        paths.add_nodes_from(range(len(arcs)))
        paths.add_edges_from((group, at) for group in self.groups for at in group)
        # A graph does not say whether the hidden causes that it found are related; often they are.
        paths.add_edges_from(product([COMMON_ROOT], self.found))
        if self.order.same_step:
            return paths, self.order.outcome
        at_any_lag = arcs | self.graph.to_numpy().astype(bool)
        leads = set(np.flatnonzero(reached(at_any_lag.T, self.order.outcome)).tolist())
        # A hidden cause may last, and act again after the step of the cause.
        lasting = [group for group in self.groups if leads.intersection(group) - {self.order.cause}]
        paths.add_edges_from(product([*leads, *lasting], [LATER_OUTCOME]))
        return paths, LATER_OUTCOME

    def obstacle(self) -> str:
        """Sentences that say which hidden causes are in the way, and what to do."""
        cause, outcome = self.order.cause, self.order.outcome
        near = [group for group in self.groups if cause in group and outcome in group]
        near = near or [group for group in self.groups if cause in group or outcome in group]
        named = "; ".join(listed(repr(self.graph.labels[at]) for at in group) for group in near[:3])
        remedy = "Measure it, or set the cause in an experiment"
        if not self.order.known.hidden:
            remedy += "; or, if nothing is hidden, give Knowledge(hidden=[]) (--hidden none)"
        behind = f" (behind {named})" if near else ""
        return f"A hidden cause{behind} is in the way, and no column makes up for it. {remedy}."
