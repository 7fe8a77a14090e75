"""``effect``: how much an outcome changes when a cause is changed."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import attrs

from andrey_core.api.request import Request
from andrey_core.column import Label
from andrey_core.defaults import DEFAULTS
from andrey_core.effects import Effect
from andrey_core.errors import ConfigTypeError
from andrey_core.fitting import check_arguments
from andrey_core.knowledge import Knowledge
from andrey_core.result import Result
from andrey_core.roles import Roles


def effect(
    data: Any,
    cause: Label,
    outcome: Label,
    *,
    knowledge: Knowledge | None = None,
    before: Iterable[Label] = (),
    after: Iterable[Label] = (),
    adjust_for: Iterable[Label] | None = None,
    baseline: Any = None,
    event: Any = None,
    time: Label | None = None,
    lag: int | None = None,
    unit: Label | None = None,
    condition: Label | None = None,
    control: Any = None,
    targets: Mapping[Any, Any] | None = None,
    graph: Result | None = None,
    method: Any = DEFAULTS["discover"],
    estimator: Any = None,
    analysis: Any = DEFAULTS["effect_analysis"],
    seed: int = 0,
) -> Effect:
    """How much ``outcome`` changes, in its own units, when ``cause`` is changed.

    Args:
        data: A table, or a ``Result`` that still holds its table.
        cause: A column: yes-or-no, a category or a number. It is taken to come before the outcome.
        outcome: A column: a number or yes-or-no.
        knowledge: What is known; by default, what the graph was found with.
        before: Columns known to come before the cause.
        after: Columns known to come after it.
        adjust_for: The columns to adjust for, if you choose them yourself.
        baseline: The value of the cause that the others are compared with.
        event: The value of the outcome whose chance is wanted.
        time: As in ``discover``; so are ``unit``, ``condition``, ``control`` and ``targets``.
        lag: In a series, the steps from cause to outcome; by default, the fewest in the graph.
        graph: A found ``Result`` for ``data``, such as a loaded one.
        method: The spec of the estimator that finds a graph, if one is needed.
        estimator: The spec of an ``effect_estimator``; ``doubly_robust`` unless given.
        analysis: The spec of an ``effect_analysis``, which chooses what to adjust for.
        seed: The seed of every random choice.

    Returns:
        An ``Effect``, with ``estimate``, ``low``, ``high`` and ``adjusted_for``. ``estimate`` is
        None where undecided edges change the answer; all three are where no number can be given.

    >>> import numpy as np
    >>> age, dose, noise = np.random.default_rng(0).normal(size=(3, 2000))
    >>> data = {"age": age, "dose": age + dose, "pain": 3 * age - 2 * (age + dose) + noise}
    >>> found = effect(data, "dose", "pain", before=["age"])
    >>> round(found.estimate, 1), found.adjusted_for
    (-2.0, ('age',))
    """
    check_arguments("effect", knowledge, seed)
    request = Request.of(
        {"cause": cause, "outcome": outcome, "baseline": baseline, "event": event, "lag": lag}
        | {"before": before, "after": after, "adjust_for": adjust_for}
        | {"estimator": estimator, "analysis": analysis}
    )
    roles = Roles(time=time, unit=unit, condition=condition, control=control, targets=targets)
    if isinstance(data, Result) and graph is None:
        data, graph = data.table, data
    if graph is None:
        return request.in_table(roles.table(data), knowledge, method, seed)
    return request.in_result(with_table(graph, data, roles), knowledge, seed)


def with_table(result: Result, data: Any, roles: Roles) -> Result:
    """``result`` holding the rows of ``data``, with ``roles`` laid over those that it took.

    >>> from andrey_core import Table
    >>> loaded = Result.of(Table.from_data({"x": [1], "y": [2]}), [], [0, 1])
    >>> with_table(loaded, {"y": [3, 4], "x": [5, 6]}, Roles()).table.labels
    ('x', 'y')
    """
    if not isinstance(result, Result):
        raise ConfigTypeError(f"Give a Result; got {type(result).__name__}.", ("graph",))
    if data is None:
        return result
    together = attrs.evolve(Roles.saved_in(result.config), **roles.given)
    table = together.table_of(data, result.structure.labels, result.config.get("parser"))
    stated = {key: getattr(table.design, key) for key in roles.given}
    stated |= {"repeating": ()} if "unit" in stated else {}
    return attrs.evolve(result, table=table, design=attrs.evolve(result.design, **stated))
