"""Finds components in installed metadata, and imports one only when it is asked for."""

import re
import sys
from functools import cache

import attrs
import importlib_metadata

from andrey_core.errors import ConfigError, PluginError, nearest
from andrey_core.kinds import KINDS, PROTOCOL_VERSION, methods_of

DISTRIBUTION = "andrey-kit"
GROUP_PREFIX = "andrey_core."


@attrs.frozen(order=True)
class Provider:
    """One entry point: the ``kind`` and ``name`` of a component, and its class as ``target``.

    ``distribution`` and ``version`` are those of the package that provides it.

    >>> find("pruner", "cam").qualified_name
    'andrey-kit:cam'
    """

    kind: str
    name: str
    distribution: str
    version: str
    target: str

    @property
    def qualified_name(self) -> str:
        return f"{self.distribution}:{self.name}"

    def load(self) -> type:
        """Imports the class. One that is broken or no component raises a ``PluginError``."""
        subject = f"The {self.kind} {self.qualified_name!r}"
        try:
            loaded = importlib_metadata.EntryPoint(self.name, self.target, self.kind).load()
        except (Exception, SystemExit) as error:
            raise PluginError(
                f"{subject} cannot be imported ({type(error).__name__}: {error}). "
                f"Reinstall or remove {self.distribution}."
            ) from error
        version = getattr(loaded, "protocol_version", PROTOCOL_VERSION)
        if version != PROTOCOL_VERSION:
            raise PluginError(
                f"{subject} is built for protocol version {version}, and this andrey-kit has "
                f"version {PROTOCOL_VERSION}. Install releases of the two that agree."
            )
        if not (isinstance(loaded, type) and attrs.has(loaded) and methods_of(loaded, self.kind)):
            raise PluginError(
                f"{subject} is not an attrs class with the method {method_names(self.kind)}. "
                f"Report this to the authors of {self.distribution}."
            )
        return loaded


@attrs.frozen
class Scan:
    """Every provider, and for each distribution whose metadata cannot be read, the reason."""

    providers: tuple[Provider, ...]
    unreadable: dict[str, str]


def method_names(kind: str) -> str:
    return " or ".join(KINDS[kind])


def builtin(name: str) -> str:
    """The qualified form of a built-in component's ``name``, which no plugin can shadow.

    >>> builtin("cam")
    'andrey-kit:cam'
    """
    return f"{DISTRIBUTION}:{name}"


def offered(group: str) -> importlib_metadata.EntryPoints:
    """What our own plugins offer to a way in, such as ``andrey_core.scm``. None is a component."""
    entries = importlib_metadata.distribution(DISTRIBUTION).entry_points
    return entries.select(group=f"andrey_kit.{group}")


def _normalized(distribution: str) -> str:
    return re.sub(r"[-_.]+", "-", distribution).lower()


@cache
def scan() -> Scan:
    """All that is installed. Each package is read apart, so a malformed one spoils no other.

    >>> find("pruner", "cam") in scan().providers
    True
    """
    found: dict[tuple[str, str, str], Provider] = {}
    unreadable = {}
    for distribution in importlib_metadata.distributions():
        try:
            for entry in distribution.entry_points:
                if entry.group.startswith(GROUP_PREFIX):
                    key = (entry.group.removeprefix(GROUP_PREFIX), entry.name)
                    owner = _normalized(distribution.name)
                    # An editable install is listed twice; the first on the path is imported.
                    provider = Provider(*key, owner, distribution.version, entry.value)
                    found.setdefault((*key, owner), provider)
        except Exception as error:
            place = getattr(distribution, "_path", distribution)
            unreadable[str(place)] = f"{type(error).__name__}: {error}"
    return Scan(tuple(sorted(found.values())), unreadable)


def providers(kind: str) -> list[Provider]:
    """Those that are installed of one ``kind``.

    >>> "cam" in [each.name for each in providers("pruner")]
    True
    """
    if kind not in KINDS:
        raise ConfigError(
            f"There is no kind {kind!r}.{nearest(kind, KINDS)} The kinds are {', '.join(KINDS)}."
        )
    return [provider for provider in scan().providers if provider.kind == kind]


def find(kind: str, name: str) -> Provider:
    """The one provider of a ``kind`` with that ``name`` or ``distribution:name``.

    >>> find("pruner", "cam").distribution
    'andrey-kit'
    """
    installed = providers(kind)
    distribution, _, short_name = name.rpartition(":")
    matches = [
        provider
        for provider in installed
        if provider.name == short_name and _normalized(distribution) in ("", provider.distribution)
    ]
    if len(matches) > 1:
        choices = " or ".join(repr(provider.qualified_name) for provider in matches)
        raise ConfigError(f"Several packages provide the {kind} {name!r}. Write {choices}.")
    if not matches:
        names = sorted({each.qualified_name if distribution else each.name for each in installed})
        raise ConfigError(
            f"There is no {kind} named {name!r}.{nearest(name, names)} "
            f"Installed: {', '.join(names) or 'none'}."
        )
    return matches[0]


def preferring_builtin(kind: str, name: str) -> str | None:
    """A spec for the ``name``, if one of that ``kind`` is installed; the built-in, if there is one.

    >>> preferring_builtin("pruner", "cam"), preferring_builtin("pruner", "can")
    ('andrey-kit:cam', None)
    """
    owners = [each.distribution for each in providers(kind) if each.name == name]
    if DISTRIBUTION in owners:
        return builtin(name)
    return name if owners else None


def provider_of(component: object) -> Provider | None:
    """The entry point that names this component's class. Imports nothing new."""
    for provider in scan().providers:
        module, _, attribute = provider.target.partition(":")
        namespace = getattr(sys.modules.get(module), "__dict__", {})
        if namespace.get(attribute) is type(component):
            return provider
    return None
