"""Runs an estimator: resolves the knowledge, tells observers, and records how to do it again."""

import platform
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any

import attrs
import numpy as np
import scipy

from andrey_core import registry
from andrey_core.config import name_of, part_within, spec_of
from andrey_core.defaults import DEFAULTS
from andrey_core.display import briefly
from andrey_core.errors import (
    ConfigError,
    ConfigTypeError,
    DataError,
    Interrupted,
    KnowledgeError,
    PluginError,
    UsageError,
)
from andrey_core.hooks import notify
from andrey_core.knowledge import Constraints, Knowledge
from andrey_core.parameters import LARGEST_NUMBER
from andrey_core.protocols import Estimator, takes_of
from andrey_core.requirements import require_no_empty_cells, require_numbers, require_pair
from andrey_core.result import Result
from andrey_core.roles import Roles
from andrey_core.table import Table

ROLES_IN_WORDS = {
    "time": "takes the rows to be independent, and so cannot use time",
    "unit": "takes the rows to be independent, and so cannot use a unit",
    "condition": "takes all rows to come from one experiment, and so cannot use a condition",
}


def fit(
    estimator: Estimator,
    data: Any,
    knowledge: Knowledge | None,
    seed: int,
    roles: Roles | None = None,
) -> Result:
    """Runs a built ``estimator`` as ``discover`` does, and returns its result with the config.

    ``data`` is any table. One that is a ``Table`` keeps its design, unless ``roles`` are given.
    ``knowledge`` and ``seed`` are as for ``discover``.

    >>> from andrey_core import build
    >>> data = build("example", "greenhouse").table(0)[["humidity", "mildew"]].dropna()
    >>> fit(build("estimator", "nnsem"), data, None, 7).config["seed"]
    7
    """
    method = name_of(estimator)
    check_arguments(method, knowledge, seed)
    roles = roles or Roles()
    check_roles(estimator, roles)
    table = roles.table(data, dated=takes_dates(estimator))
    constraints = (knowledge or Knowledge()).resolve(table.labels)
    check_taken(estimator, table, constraints)
    spec = spec_of(estimator)
    config = {
        "estimator": spec,
        "knowledge": knowledge and attrs.asdict(knowledge),
        **Roles.of(table).given,
        "seed": seed,
        "data_hash": table.digest(),
        "versions": _versions(spec),
    }

    def completed(found: Result) -> Result:
        check_result(found, table, constraints, method)
        metadata = {"algorithm": method, "rows": table.shape[0]} | found.metadata
        return attrs.evolve(
            found, metadata=metadata, config=config, table=table, estimator=estimator
        )

    result = None
    notify("run_started", config=config)
    try:
        result = completed(estimator.fit(table, constraints, int(seed)))
        return result
    except (Interrupted, DataError, UsageError) as error:
        if isinstance(error.result, Result) and error.result.structure.labels == table.labels:
            error.result = completed(error.result)
        raise
    finally:
        notify("run_ended", result=result)


def check_arguments(method: str, knowledge: object, seed: int) -> None:
    """Raises a ``ConfigError`` that names ``method`` if ``knowledge`` or ``seed`` is not one.

    >>> check_arguments("likelihood", None, 7)
    """
    if not isinstance(knowledge, Knowledge | None):
        raise ConfigTypeError(
            f"{method} accepts a Knowledge or None for knowledge; got {knowledge!r}. "
            "read_knowledge(path) reads one from a file."
        )
    whole = isinstance(seed, Integral) and not isinstance(seed, bool)
    if not whole or not 0 <= seed <= LARGEST_NUMBER:
        raise (ConfigError if whole else ConfigTypeError)(
            f"{method} accepts a whole number from 0 to 2**128 - 1 for seed; got {briefly(seed)}."
        )


def require_verdict(estimator: object) -> None:
    """Raises a ``ConfigError`` unless the ``estimator`` is one for pairs.

    >>> from andrey_core import build
    >>> require_verdict(build("estimator", "nnsem"))
    """
    if not getattr(estimator, "pair", False):
        raise ConfigError(f"{name_of(estimator)} finds graphs and gives no verdict. Use discover.")


def takes_dates(estimator: Estimator) -> bool:
    """Whether an index of dates can be one more column for an ``estimator``: not so for a pair.

    >>> takes_dates(object())
    False
    """
    return takes_of(estimator).time and not getattr(estimator, "pair", False)


def check_roles(estimator: Estimator, roles: Roles) -> None:
    """Raises a ``ConfigError`` for any of the ``roles`` that the ``estimator`` does not take.

    >>> check_roles(object(), Roles(time=False))
    """
    for role, fault in ROLES_IN_WORDS.items():
        declared = roles.given.get(role, False) is not False
        if declared and not getattr(takes_of(estimator), role):
            default = DEFAULTS["discover"].partition(":")[2]
            message = (
                f"{name_of(estimator)} {fault}. The default method of discover, {default}, can."
            )
            if row_model := part_within(estimator, "row_model"):
                message = f"The row model {name_of(row_model)!r} {fault}. The default one can."
            raise ConfigError(message, (role,))
        if role in roles.columns and getattr(estimator, "pair", False):
            raise ConfigError(
                f"{name_of(estimator)} takes two columns, and no third for the {role}. Use "
                "discover, with all three.",
                (role,),
            )


def check_taken(estimator: Estimator, table: Table, knowledge: Constraints) -> None:
    """Refuses a ``table``, a role or ``knowledge`` that the ``estimator`` says it does not take.

    >>> check_taken(object(), Table.from_data([[1, 2], [3, 5]]), Constraints.none(2))
    """
    method, takes = name_of(estimator), takes_of(estimator)
    check_roles(estimator, Roles.of(table))
    if getattr(estimator, "pair", False):
        require_pair(table, method)
    if not (takes.text and takes.empty_cells):
        roles = table.design.role_columns
        others = [at for at in range(table.shape[1]) if at not in roles]
        measured = table.take_columns(others) if roles else table
        if not takes.text:
            require_numbers(measured, method, allow_empty=True)
        if not takes.empty_cells:
            require_no_empty_cells(measured, method)
    if knowledge.hidden and not takes.hidden:
        finder = part_within(estimator, "hidden_finder")
        refuser = f"the hidden finder {name_of(finder)!r}" if finder else method
        raise KnowledgeError(
            f"The knowledge states a hidden cause, which {refuser} cannot take. Remove it, or use "
            f"the default {'one' if finder else 'method'}."
        )
    for cause, at in np.argwhere(knowledge.required[:, list(table.design.role_columns)]):
        effect = table.labels[table.design.role_columns[at]]
        raise KnowledgeError(
            f"The knowledge requires {table.labels[cause]!r} -> {effect!r}, but time, a unit or a "
            "condition is never an effect. Remove that edge."
        )


def check_result(result: Result, table: Table, knowledge: Constraints, method: str) -> None:
    """Raises a ``PluginError`` if the ``result`` of ``method`` on a ``table`` breaks a rule.

    The rules are those of its kind of graph, and the ``knowledge``.

    >>> table = Table.from_data([[1, 2], [3, 5]])
    >>> check_result(Result.of(table, [], [1, 0]), table, Constraints.none(2), "mine")
    """
    if not isinstance(result, Result) or sorted(result.ordering) != list(range(table.shape[1])):
        raise PluginError(f"{method} did not return a Result that orders each column once.")
    if fault := result_fault(result, table, knowledge):
        raise PluginError(f"The result of {method} {fault}. This is a fault in that component.")


def result_fault(result: Result, table: Table, knowledge: Constraints) -> str | None:
    """What is wrong with a ``result`` for its ``table`` and ``knowledge``, if anything.

    >>> table = Table.from_data({"a": [1, 2], "b": [3, 5]})
    >>> known = Knowledge(required=[("a", "b")]).resolve(table.labels)
    >>> result_fault(Result.of(table, [], [0, 1]), table, known)
    "lacks the required edge 'a' -> 'b'"
    """
    if fault := result.structure.fault():
        return fault
    if breach := knowledge.breach(result.structure, result.ordering):
        fault, cause, effect = breach
        return f"{fault} {table.labels[cause]!r} -> {table.labels[effect]!r}"
    for _, end, _ in result.structure.arcs():
        if end == table.design.condition:
            return f"makes the condition {table.labels[end]!r} an effect"
    return None


def _distributions(spec: Mapping[str, Any]) -> Iterator[str]:
    yield str(spec.get("use")).partition(":")[0]
    for value in spec.values():
        if isinstance(value, Mapping):
            yield from _distributions(value)


def _versions(spec: Mapping[str, Any]) -> dict[str, str]:
    used = {registry.DISTRIBUTION, *_distributions(spec)}
    installed = registry.scan().providers
    return {each.distribution: each.version for each in installed if each.distribution in used} | {
        "numpy": np.__version__,
        "scipy": scipy.__version__,
        "python": platform.python_version(),
    }
