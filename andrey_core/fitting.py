"""Runs an estimator: resolves the knowledge, tells observers, and records how to do it again."""

import platform
from collections.abc import Iterator, Mapping
from numbers import Integral
from typing import Any

import attrs
import numpy as np
import scipy

from andrey_core import registry
from andrey_core.config import name_of, spec_of
from andrey_core.errors import ConfigError, ConfigTypeError, PluginError
from andrey_core.hooks import notify
from andrey_core.knowledge import Constraints, Knowledge
from andrey_core.protocols import Estimator
from andrey_core.result import Result
from andrey_core.table import Table


def fit(estimator: Estimator, data: Any, knowledge: Knowledge | None, seed: int) -> Result:
    method = name_of(estimator)
    if not isinstance(knowledge, Knowledge | None):
        raise ConfigTypeError(
            f"{method} accepts a Knowledge or None for knowledge; got {knowledge!r}. "
            "read_knowledge(path) reads one from a file."
        )
    whole = isinstance(seed, Integral) and not isinstance(seed, bool)
    if not whole or seed < 0:
        raise (ConfigError if whole else ConfigTypeError)(
            f"{method} accepts a whole number of at least 0 for seed; got {seed!r}."
        )
    table = Table.from_data(data)
    constraints = (knowledge or Knowledge()).resolve(table.labels)
    spec = spec_of(estimator)
    config = {
        "estimator": spec,
        "knowledge": knowledge and attrs.asdict(knowledge),
        "seed": seed,
        "data_hash": table.digest(),
        "versions": _versions(spec),
    }
    result = None
    notify("run_started", config=config)
    try:
        found = estimator.fit(table, constraints, int(seed))
        check_result(found, table, constraints, method)
        metadata = {"algorithm": method, "rows": table.shape[0]} | found.metadata
        result = attrs.evolve(found, metadata=metadata, config=config, table=table)
        return result
    finally:
        notify("run_ended", result=result)


def check_result(result: Result, table: Table, knowledge: Constraints, method: str) -> None:
    """No plugin's result reaches the user with a cycle in it, or against their knowledge."""
    if not isinstance(result, Result) or sorted(result.ordering) != list(range(table.shape[1])):
        raise PluginError(f"{method} did not return a Result that orders each column once.")
    if breach := knowledge.breach(result.structure.to_numpy(), result.ordering):
        fault, cause, effect = breach
        raise PluginError(
            f"The result of {method} {fault} {table.labels[cause]!r} -> {table.labels[effect]!r}. "
            "This is a fault in that component."
        )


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
