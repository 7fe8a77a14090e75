"""Which columns to adjust for, under each way that the undecided edges may point."""

from collections import Counter
from collections.abc import Sequence

import attrs
import numpy as np

from andrey_core.graph import Graph
from andrey_core.numerics import Bools
from andrey_effects.hidden import HiddenCauses
from andrey_effects.order import Order
from andrey_effects.orientations import Orientation, orientations

Columns = tuple[int, ...]


@attrs.frozen(kw_only=True, eq=False)
class Choice:
    """The sets of columns to adjust for. None stands for no set: a hidden cause is in the way.

    Args:
        likeliest: The set for the graph as it leans.
        shares: The probability of each set over the ways that the edges may point.
        obstacle: What to say where there is no set.
        arcs: The graph as it leans, if there is one.
        undecided: The columns that follow the cause in some of those ways, and not in others.

    >>> Choice(likeliest=(0, 3)).shares
    {(0, 3): 1.0}
    """

    likeliest: Columns | None
    shares: dict[Columns | None, float] = attrs.Factory(
        lambda self: {self.likeliest: 1.0}, takes_self=True
    )
    obstacle: str = ""
    arcs: Bools | None = None
    undecided: Columns = ()

    @property
    def columns(self) -> list[int]:
        """Every column that is in some set."""
        return sorted({at for each in self.shares for at in each or ()})


def choose(graph: Graph, order: Order, candidates: Sequence[int], seed: int) -> Choice:
    """The sets among ``candidates`` that ``graph`` and ``order`` call for; ``seed`` fixes draws.

    Each has every column that does not follow the cause, linked to it or not: a confounder may be
    too weak for an edge, or its edge may be cancelled by the path through the outcome.

    >>> from andrey_core import Knowledge, Table
    >>> from andrey_core.edge import Edge
    >>> from andrey_core.effects import Query
    >>> order = Order.of(Table.from_data(np.eye(3)), Knowledge(), Query(cause=1, outcome=2), True)
    >>> graph = Graph((0, 1, 2), [Edge(0, 1, 0.5, "undecided", confidence=0.8), Edge(0, 2, 0.5)])
    >>> {each: round(share, 1) for each, share in choose(graph, order, [0], 0).shares.items()}
    {(0,): 0.8, (): 0.2}
    """
    hidden, draws = HiddenCauses.of(graph, order), list(orientations(graph, order, seed))
    fixed = order.fixed_set(candidates)

    def among(marked: Bools) -> Columns:
        return tuple(at for at in candidates if marked[at])

    def needed(each: Orientation) -> Columns | None:
        columns = among(~each.after) if fixed is None else fixed
        if hidden.closed_by(each.arcs, columns):
            return columns
        ancestors = hidden.ancestors(each.arcs)
        columns = tuple(at for at in among(~each.after) if at in ancestors)
        return columns if hidden.closed_by(each.arcs, columns) else None

    sets, afters = list(map(needed, draws)), np.array([each.after for each in draws])
    return Choice(
        likeliest=sets[0],
        shares={columns: count / len(sets) for columns, count in Counter(sets).items()},
        obstacle=hidden.obstacle(),
        arcs=draws[0].arcs,
        undecided=among((afters != afters[0]).sum(axis=0) > 0) if fixed is None else (),
    )
