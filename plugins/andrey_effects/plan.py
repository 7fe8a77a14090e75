"""What is settled before any estimate: the design, the lag, and the sets to adjust for."""

from collections.abc import Callable
from typing import Any

import attrs

from andrey_core.effects import Query
from andrey_core.errors import ConfigError, DataError
from andrey_core.knowledge import Knowledge
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_effects.adjustment import Choice, choose
from andrey_effects.coding import unfit
from andrey_effects.order import Order
from andrey_effects.series import usual_lag
from andrey_effects.thresholds import doubting_thresholds


@attrs.frozen(eq=False)
class Plan:
    """How to answer a ``query``.

    ``found`` gives the design, and has links if ``searched``. ``lag`` is None without time.
    ``unusable`` says why a column cannot be adjusted for.

    >>> table = Table.from_data({"age": [1, 2], "drug": [0, 1], "pain": [3, 1]})
    >>> no_edges = Result.of(table, [], range(3))
    >>> Plan.of(table, Query(cause=1, outcome=2), Knowledge(), no_edges, None, 0).choice.likeliest
    (0,)
    """

    query: Query
    found: Result
    searched: bool
    lag: int | None
    order: Order
    unusable: dict[int, str]
    choice: Choice

    @classmethod
    def of(
        cls,
        table: Table,
        query: Query,
        knowledge: Knowledge,
        found: Result,
        search: Callable[[Knowledge], Result] | None,
        seed: int,
    ) -> "Plan":
        """The plan for ``query`` in ``table``. With a ``search``, ``found`` has only the design."""
        found, searched, lag = _own_roles(found, query), search is None, None
        if found.design.is_series:
            if search:
                found = _own_roles(search(knowledge), query)
            searched = True
            lag = usual_lag(found.structure, query) if query.lag is None else query.lag
        elif query.lag:
            raise ConfigError("Only a series has lags. Say how time runs, with time.", ("lag",))

        order = Order.of(table, knowledge, query, same_step=not lag)
        unusable = _unusable(table, found, order)
        barred = {query.cause, *[query.outcome] * (not lag), *found.design.role_columns, *unusable}
        candidates = [at for at in range(table.shape[1]) if at not in barred]
        fixed = order.fixed_set(candidates)
        if query.adjust_for is not None:
            choice = Choice(likeliest=query.adjust_for)
        elif fixed is not None and not searched and not order.known.hidden:
            choice = Choice(likeliest=fixed)
        else:
            if fixed is None:
                _require_in_graph(found, query)
            if not searched and search:
                # The search is not told that the cause comes first. The graph is then the one
                # that `discover` shows, and can warn that the arrow runs the other way.
                linked = search(knowledge)
                found, searched = attrs.evolve(linked, design=found.design), True
            choice = choose(
                doubting_thresholds(found.structure, table, query), order, candidates, seed
            )
        return cls(query, found, searched, lag, order, unusable, choice)


def _own_roles(found: Result, query: Query) -> Result:
    """A column that was taken for time or for the unit loses that role if it is asked about."""
    design, asked = found.design, (query.cause, query.outcome)
    lost: dict[str, Any] = {
        role: False for role in ("time", "unit") if getattr(design, f"{role}_column") in asked
    }
    return attrs.evolve(found, design=attrs.evolve(design, **lost)) if lost else found


def _unusable(table: Table, found: Result, order: Order) -> dict[int, str]:
    """The graph cannot place a column that it set aside, but knowledge can."""
    before, unusable = order.before, {}
    for at, label in enumerate(table.labels):
        if reason := unfit(table, at):
            unusable[at] = reason
        elif label in found.set_aside and not before[at]:
            unusable[at] = _clause(found.set_aside[label])
    return unusable


def _clause(sentence: str) -> str:
    return sentence[:1].lower() + sentence[1:].rstrip(".")


def _require_in_graph(found: Result, query: Query) -> None:
    for label in (found.structure.labels[at] for at in (query.cause, query.outcome)):
        if label in found.set_aside:
            raise DataError(
                f"The graph cannot tell what to adjust for, since it sets aside {label!r}: "
                f"{_clause(found.set_aside[label])}. Drop the columns that it repeats, or say "
                "which come before and after the cause."
            )
