"""From a spec (a name, a table with ``use``, or an instance) to a component, and back."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import attrs

from andrey_core import registry
from andrey_core.errors import ConfigError, ConfigTypeError, UsageError, nearest
from andrey_core.kinds import KINDS, methods_of


@contextmanager
def under(key: str) -> Iterator[None]:
    """Puts ``key`` at the front of the path of any usage error raised inside.

    >>> with under("pruner"):
    ...     build("pruner", "cam", alpha=2)
    Traceback (most recent call last):
    andrey_core.errors.ConfigError: ...pruner.alpha...
    """
    try:
        yield
    except UsageError as error:
        error.path = (key, *error.path)
        raise


def name_of(component: object) -> str:
    """The name under which a ``component`` is installed, or else that of its class.

    >>> name_of(build("pruner", "cam"))
    'cam'
    """
    provider = registry.provider_of(component)
    return provider.name if provider else type(component).__name__


def build(kind: str, spec: Any, /, **parameters: Any) -> Any:
    """Makes a component.

    Args:
        kind: Such as ``estimator`` or ``pruner``; ``andrey-kit list`` shows them all.
        spec: A name, a mapping with ``use`` and parameters, or an instance.
        parameters: These are laid over the spec's own.

    Returns:
        The component, whose parameters have been checked.

    >>> build("pruner", {"use": "cam", "alpha": 0.05}, alpha=0.01).alpha
    0.01
    """
    registry.providers(kind)
    if isinstance(spec, str):
        spec = {"use": spec}
    if isinstance(spec, Mapping):
        if not isinstance(spec.get("use"), str):
            raise ConfigError(f"A table that describes a {kind} needs its name.", ("use",))
        provider = registry.find(kind, spec["use"])
        parameters = {key: value for key, value in spec.items() if key != "use"} | parameters
        component_class = provider.load()
        check_keys(provider.name, component_class, parameters)
        return component_class(**parameters)
    if isinstance(spec, type) or not methods_of(spec, kind):
        raise ConfigTypeError(
            f"Give the {kind} as a name, a table with 'use', or an instance with the method "
            f"{registry.method_names(kind)}; got {spec!r}."
        )
    if not parameters:
        return spec
    check_keys(name_of(spec), type(spec), parameters, complete=False)
    return attrs.evolve(spec, **parameters)


def check_keys(owner: str, cls: type, given: Mapping[str, Any], complete: bool = True) -> None:
    """Refuses keys that are not fields of ``cls`` and, if ``complete``, missing ones."""
    fields = attrs.fields_dict(cls) if attrs.has(cls) else {}
    for key in given:
        if key not in fields:
            raise ConfigError(
                f"{owner} has no parameter {key!r}.{nearest(key, fields)} "
                f"It accepts: {', '.join(fields) or 'none'}.",
                (str(key),),
            )
    for key, field in fields.items():
        if complete and field.default is attrs.NOTHING and key not in given:
            raise ConfigError(f"{owner} needs a value for {key!r}.", (key,))


def _is_component(value: object) -> bool:
    return any(methods_of(value, kind) for kind in KINDS)


def spec_of(component: Any) -> dict[str, Any]:
    """The spec, with every parameter filled in, that builds ``component`` again.

    A class that no entry point names is recorded by its own name, which ``build`` refuses.

    >>> spec_of(build("pruner", "cam", alpha=0.01))["alpha"]
    0.01
    """
    provider = registry.provider_of(component)
    spec = {"use": provider.qualified_name if provider else type(component).__name__}
    values = attrs.asdict(component, recurse=False) if attrs.has(type(component)) else {}
    return spec | {
        key: spec_of(value) if _is_component(value) else value for key, value in values.items()
    }


def part_within(component: Any, kind: str) -> Any:
    """The first part of a ``kind`` in a ``component``, or in its spec, at any depth; else None.

    >>> name_of(part_within(build("estimator", "stability"), "search"))
    'orders'
    """
    values = attrs.asdict(component, recurse=False) if attrs.has(type(component)) else component
    if not isinstance(values, Mapping):
        return None
    own = values.get(kind)
    if methods_of(own, kind) or (isinstance(own, Mapping) and "use" in own):
        return own
    return next(filter(None, (part_within(value, kind) for value in values.values())), None)
