"""``effect``: how much an outcome changes when a cause is changed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any

import attrs

from andrey_core.column import Label
from andrey_core.config import build, name_of
from andrey_core.effect_request import DEFAULT_ANALYSIS, Request
from andrey_core.effects import Effect
from andrey_core.errors import ConfigError, ConfigTypeError, PluginError
from andrey_core.fitting import DEFAULT_METHOD, check_arguments, fit
from andrey_core.hooks import stage
from andrey_core.knowledge import Knowledge
from andrey_core.result import Result, plain
from andrey_core.roles import Roles
from andrey_core.table import Table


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
    method: Any = DEFAULT_METHOD,
    estimator: Any = None,
    analysis: Any = DEFAULT_ANALYSIS,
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
        return effect_in_table(request, roles.table(data), knowledge, method, seed)
    return effect_in_result(request, with_table(graph, data, roles), knowledge, seed)


def effect_in_table(
    request: Request, table: Table, knowledge: Knowledge | None, method: Any, seed: int
) -> Effect:
    """Answers ``request`` in ``table``, finding a graph by ``method`` only if that is needed.

    >>> table = Table.from_data({"x": range(9), "y": [1, 5, 2, 8, 3, 9, 4, 7, 6]})
    >>> request = Request.of({"cause": "x", "outcome": "z"})
    >>> effect_in_table(request, table, None, DEFAULT_METHOD, 0)  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    andrey_core.errors.ConfigError: outcome: The table has no column 'z'...
    """
    estimator = build("estimator", method)

    def find(known: Knowledge) -> Result:
        with stage(name_of(estimator)):
            return fit(estimator, table, known, seed)

    return _analysed(request, table, knowledge, find, seed)


def effect_in_result(
    request: Request, result: Result, knowledge: Knowledge | None, seed: int
) -> Effect:
    """Answers ``request`` from ``result``, under its own knowledge unless ``knowledge`` is given.

    >>> table = Table.from_data({"x": range(40), "y": [1, 5, 2, 8] * 10})
    >>> request = Request.of({"cause": "x", "outcome": "y"})
    >>> result = attrs.evolve(Result.of(table, [], [0, 1]), table=table)
    >>> effect_in_result(request, result, None, 0).rows
    40
    """
    if result.table is None:
        raise ConfigError(
            "A saved result holds no rows. Give them: effect(data, cause, outcome, graph=result)."
        )
    if "focus" in result.config:
        raise ConfigError(
            f"The result is only the part around {result.config['focus']!r}, which may lack "
            "columns that must be adjusted for. Give the whole result."
        )
    if knowledge is None and result.config.get("knowledge"):
        knowledge = Knowledge(**result.config["knowledge"])
    return _analysed(request, result.table, knowledge, result, seed)


def with_effect(result: Result, request: Request) -> Result:
    """``result`` with the answer to a ``request``, under its own knowledge and seed.

    >>> table = Table.from_data({"x": range(40), "y": [1, 5, 2, 8] * 10})
    >>> request = Request.of({"cause": "x", "outcome": "y"})
    >>> result = attrs.evolve(Result.of(table, [], [0, 1]), table=table)
    >>> with_effect(result, request).effects[0].cause
    'x'
    """
    found = effect_in_result(request, result, None, result.config.get("seed", 0))
    return attrs.evolve(result, effects=[*result.effects, found])


def with_table(result: Result, data: Any, roles: Roles) -> Result:
    """``result`` holding the rows of ``data``, with ``roles`` laid over those that it took.

    >>> loaded = Result.of(Table.from_data({"x": [1], "y": [2]}), [], [0, 1])
    >>> with_table(loaded, {"y": [3, 4], "x": [5, 6]}, Roles()).table.labels
    ('x', 'y')
    """
    if not isinstance(result, Result):
        raise ConfigTypeError(f"Give a Result; got {type(result).__name__}.", ("graph",))
    if data is None:
        return result
    together = attrs.evolve(Roles.saved_in(result.config), **roles.given)
    table = together.table_of(data, result.structure.labels)
    stated = {key: getattr(table.design, key) for key in roles.given}
    stated |= {"repeating": ()} if "unit" in stated else {}
    return attrs.evolve(result, table=table, design=attrs.evolve(result.design, **stated))


def _analysed(
    request: Request,
    table: Table,
    knowledge: Knowledge | None,
    graph: Result | Callable[[Knowledge], Result],
    seed: int,
) -> Effect:
    query, name = request.query(table), name_of(request.analysis)
    with stage(f"the effect of {table.labels[query.cause]}"):
        known = request.added_to(knowledge)
        found = request.analysis.analyse(table, query, known, graph, int(seed))
    if not isinstance(found, Effect):
        raise PluginError(f"{name} did not return an Effect. This is a fault in that component.")
    config = request.spec() | {"knowledge": knowledge, **Roles.of(table).given, "seed": seed}
    return attrs.evolve(found, config=plain(config))
