"""A graph as a search leaves it, before its directions are weighed."""

from collections.abc import Mapping, Sequence, Set

import attrs

from andrey_core.edge import HiddenCause
from andrey_core.parts.scoring import BoundScore, Columns

Arc = tuple[int, int]


@attrs.frozen(eq=False, kw_only=True)
class Skeleton:
    """Which columns of a problem are linked, each link in the direction that scored best.

    Args:
        score: The bound score under which it was found, and through it the problem.
        order: The explained columns, causes first.
        parents: Those of each explained column, given ones included.
        margins: By how much the best graph without each (cause, effect) scores worse, where known.
        trust: From 0 to 1, how far the table fits the score's model, so that margins are evidence.
        unfinished: The columns around which the search ran out of effort.
        hidden: Each ``HiddenCause``, from a hidden finder.
        doubtful: The pairs whose link may as well be a hidden cause.

    >>> from andrey_core.testing import parts
    >>> parts.true_skeleton().arcs
    [(1, 0), (0, 3)]
    """

    score: BoundScore
    order: Sequence[int]
    parents: Sequence[Columns]
    margins: Mapping[Arc, float] = attrs.field(factory=dict)
    trust: float = 0.0
    unfinished: Sequence[int] = ()
    hidden: Sequence[HiddenCause] = ()
    doubtful: Set[Columns] = frozenset()

    @property
    def arcs(self) -> list[Arc]:
        """Each (cause, effect) among the explained columns."""
        size = len(self.parents)
        return [
            (cause, at) for at in range(size) for cause in sorted(self.parents[at]) if cause < size
        ]
