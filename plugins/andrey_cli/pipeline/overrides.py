"""Lays values, named by dotted keys, over a pipeline or a spec."""

from collections.abc import Mapping, Sequence
from typing import Any

import attrs

from andrey_cli.parts import PARTS
from andrey_cli.pipeline.wrappers import INNER
from andrey_core import registry
from andrey_core.config import spec_of, under
from andrey_core.defaults import DEFAULTS
from andrey_core.errors import ConfigError
from andrey_core.files.documents import MOST_DEPTH, excess


def overridden(document: Mapping[str, Any], overrides: Mapping[str, Any]) -> dict[str, Any]:
    """A copy. ``estimator.pruner.alpha`` works also where the pruner is a name or a default."""
    changed = dict(document)
    # A whole is replaced before its parts, or it would undo them.
    for key, value in sorted(overrides.items(), key=lambda each: each[0].count(".")):
        if key.count(".") > MOST_DEPTH:
            raise ConfigError(f"A key is nested more than {MOST_DEPTH} deep.")
        changed = _assigned(changed, key.split("."), value, KIND_UNDER)
    if fault := excess({key: value for key, value in changed.items() if key != "data"}):
        raise ConfigError(f"A setting {fault}.")
    return changed


# What stands under each key of a pipeline: the kind of a component, or a collection of them.
KIND_UNDER = {
    "estimator": "estimator",
    "example": "example",
    "reader": "reader",
    "parser": "parser",
    "wording": "wording",
    "estimators": ["estimator"],
}


def _assigned(node: Any, keys: Sequence[str], value: Any, kind: Any) -> Any:
    if not keys:
        return value
    key, *rest = keys
    if isinstance(kind, str) and node is not None and not isinstance(node, Mapping):
        node = {"use": node} if isinstance(node, str) else spec_of(node)
    if kind == "estimator" and key in PARTS and not _has(node, key):
        if not _has(node, INNER):
            raise _no_such_part(node, key)
        key, rest = INNER, list(keys)  # one that runs another, as in a saved stability result
    if isinstance(node, list):
        if key not in map(str, range(len(node))):
            raise ConfigError(
                f"This is a list: name an item from 0 to {len(node) - 1}, not {key!r}."
            )
        copy, slot = list(node), int(key)
        inner, inner_kind = node[slot], kind[0] if isinstance(kind, list) else None
    elif isinstance(node, Mapping | None):
        copy, slot = dict(node or {}), key  # type: ignore[assignment]
        inner, inner_kind = _part(node or {}, key, kind)
    else:
        raise ConfigError(f"This is the single value {node!r}, and has no key {key!r}.")
    with under(key):
        copy[slot] = _assigned(inner, rest, value, inner_kind)
    return copy


def _has(estimator: Mapping[str, Any] | None, parameter: str) -> bool:
    """One that is not named is taken to have it, and is refused for that when it is built."""
    if not isinstance(name := (estimator or {}).get("use"), str):
        return True
    return parameter in attrs.fields_dict(registry.find("estimator", name).load())


def _no_such_part(estimator: Mapping[str, Any], kind: str) -> ConfigError:
    name, default = (each.rpartition(":")[2] for each in (estimator["use"], DEFAULTS["discover"]))
    return ConfigError(
        f"{name} has no {kind} to choose. The default method of discover, {default}, has one.",
        (kind,),
    )


def _part(node: Mapping[str, Any], key: str, kind: Any) -> tuple[Any, Any]:
    """The value at ``key``, or else the component that is its default, and its kind."""
    if isinstance(kind, str) and isinstance(node.get("use"), str):
        field = attrs.fields_dict(registry.find(kind, node["use"]).load()).get(key)
        if field and "kind" in field.metadata:
            default = None if field.default is attrs.NOTHING else field.default
            return node.get(key, default), field.metadata["kind"]
    if isinstance(kind, list):
        return node.get(key), kind[0]
    return node.get(key), kind.get(key) if isinstance(kind, dict) else None
