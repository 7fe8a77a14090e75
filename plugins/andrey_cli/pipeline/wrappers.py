"""An estimator that runs another is a key of every pipeline, under its own name."""

from collections.abc import Collection, Mapping
from typing import Any

import attrs

from andrey_core import registry
from andrey_core.config import build, under
from andrey_core.errors import ConfigError, nearest
from andrey_core.protocols import Estimator

INNER = "estimator"


@attrs.frozen
class Wrapper:
    """An estimator with a part named ``estimator``, and the parameters that a pipeline gives it."""

    provider: registry.Provider
    settings: dict[str, Any]

    def around(self, estimator: Estimator) -> Estimator:
        """One that is already of this class, as in a saved result, only takes the settings."""
        with under(self.provider.name):
            if isinstance(estimator, self.provider.load()):
                return build("estimator", estimator, **self.settings)
            return build(
                "estimator", self.provider.qualified_name, **{INNER: estimator}, **self.settings
            )


def wrappers_among(keys: Mapping[str, Any], own: Collection[str]) -> tuple[Wrapper, ...]:
    """Every key that is not a pipeline's ``own`` must name a wrapper."""
    wrappers = []
    for key, value in keys.items():
        if (provider := _wrapping(key)) is None:
            installed = (each.name for each in registry.providers("estimator"))
            raise ConfigError(
                f"A pipeline has no key {key!r}.{nearest(key, [*own, *installed])} It accepts: "
                f"{', '.join(sorted(own))}, and the name of an estimator that runs another.",
                (str(key),),
            )
        if value is not None:
            wrappers.append(Wrapper(provider, _settings(provider, value)))
    return tuple(wrappers)


def _wrapping(name: str) -> registry.Provider | None:
    if (spec := registry.preferring_builtin("estimator", name)) is None:
        return None
    provider = registry.find("estimator", spec)
    inner = attrs.fields_dict(provider.load()).get(INNER)
    return provider if inner and inner.metadata.get("kind") == "estimator" else None


def _settings(provider: registry.Provider, value: Any) -> dict[str, Any]:
    """A single value is that of the first parameter."""
    first = next((name for name in attrs.fields_dict(provider.load()) if name != INNER), INNER)
    settings = dict(value) if isinstance(value, Mapping) else {first: value}
    if INNER in settings:
        raise ConfigError("Give the estimator at the top of the pipeline.", (provider.name, INNER))
    return settings
