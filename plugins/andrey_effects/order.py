"""What is known to come before and after the cause, without looking at the data."""

from collections.abc import Iterable

import attrs
import numpy as np

from andrey_core.effects import Query
from andrey_core.errors import KnowledgeError
from andrey_core.knowledge import Constraints, Knowledge
from andrey_core.numerics import Bools
from andrey_core.table import Table


def reached(arcs: Bools, start: int) -> Bools:
    """The column ``start``, and those to which a chain of ``arcs[from, to]`` leads from it.

    >>> reached(np.eye(3, k=1, dtype=bool), 1).tolist()
    [False, True, True]
    """
    found = frontier = np.arange(len(arcs)) == start
    while frontier.any():
        frontier = arcs[frontier].any(axis=0) & ~found
        found = found | frontier
    return found


@attrs.frozen(eq=False)
class Order:
    """The user's knowledge, and that the cause comes before the outcome.

    ``same_step`` is false where the outcome is read at a later step. Its value in the step of the
    cause is then a column like any other.

    >>> table = Table.from_data({"age": [1, 2], "drug": [0, 1], "pain": [3, 1]})
    >>> query = Query(cause=1, outcome=2)
    >>> Order.of(table, Knowledge(first=["age"]), query, True).fixed_set([0])
    (0,)
    >>> Order.of(table, Knowledge(), query, True).fixed_set([0]) is None
    True
    """

    known: Constraints
    cause: int
    outcome: int
    same_step: bool

    @classmethod
    def of(cls, table: Table, knowledge: Knowledge, query: Query, same_step: bool) -> "Order":
        """Resolves ``knowledge`` in ``table``. Raises ``KnowledgeError`` if ``query`` defies it."""
        known, cause = knowledge.resolve(table.labels), query.cause
        precedes, permitted = known.precedes.copy(), known.permitted.copy()
        if same_step:
            if reached(precedes, query.outcome)[cause]:
                raise KnowledgeError(
                    f"The knowledge puts {table.labels[query.outcome]!r} before "
                    f"{table.labels[cause]!r}, so there can be no such effect. Swap the cause and "
                    "the outcome, or correct the knowledge."
                )
            precedes[cause, query.outcome], permitted[query.outcome, cause] = True, False
        permitted[:, list(table.design.role_columns)] = False
        known = attrs.evolve(known, precedes=precedes, permitted=permitted)
        return cls(known, cause, query.outcome, same_step)

    @property
    def before(self) -> Bools:
        """The columns stated to come before the cause, and the cause."""
        return reached(self.known.precedes.T, self.cause)

    @property
    def after(self) -> Bools:
        """The columns stated to come after the cause, and the cause."""
        return reached(self.known.precedes, self.cause)

    def fixed_set(self, candidates: Iterable[int]) -> tuple[int, ...] | None:
        """The ``candidates`` to adjust for, or None if one may both cause and follow the cause."""
        after, candidates = self.after, list(candidates)
        may_follow = after | reached(self.known.permitted & ~self.before, self.cause)
        may_cause = self.known.permitted[:, self.cause] & ~after
        if (may_follow & may_cause)[candidates].any():
            return None
        return tuple(at for at in candidates if not may_follow[at])
