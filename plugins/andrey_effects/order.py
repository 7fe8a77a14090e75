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
    """The user's knowledge, with what the query itself says of the order.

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
        later = [*[query.outcome] * same_step, *query.after]
        for first, second in [
            *((cause, at) for at in later),
            *((at, cause) for at in query.before),
        ]:
            if reached(precedes, second)[first]:
                raise KnowledgeError(
                    f"This effect needs {table.labels[first]!r} to come before "
                    f"{table.labels[second]!r}, but they are stated to come the other way round. "
                    "Correct one of the two statements."
                )
            precedes[first, second], permitted[second, first] = True, False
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


def for_search(knowledge: Knowledge, table: Table, query: Query) -> Knowledge:
    """``knowledge`` with what ``query`` puts before and after the cause in ``table``.

    The outcome is not placed: the graph is then the one that ``discover`` shows, and can still
    warn that the arrow runs the other way.

    >>> table = Table.from_data({"age": [1, 2], "drug": [0, 1], "pain": [3, 1]})
    >>> for_search(Knowledge(), table, Query(cause=1, outcome=2, before=(0,))).tiers
    (('age',), ('drug',))
    """
    groups = query.before, [query.cause], query.after
    before, cause, after = ([table.labels[at] for at in each] for each in groups)
    if (before or after) and not knowledge.tiers:
        return attrs.evolve(knowledge, tiers=list(filter(None, (before, cause, after))))
    # Two lists of tiers need not merge into one.
    backward = [*((*cause, each) for each in before), *((each, *cause) for each in after)]
    return attrs.evolve(knowledge, forbidden=[*knowledge.forbidden, *backward])
