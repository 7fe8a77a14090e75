"""The linear pair methods under scmopy's class names, as a plugin offers them by entry point."""

from typing import Any

import importlib_metadata

from andrey_core.registry import DISTRIBUTION

_CLASSES = importlib_metadata.distribution(DISTRIBUTION).entry_points.select(group="andrey_kit.scm")
__all__ = sorted(_CLASSES.names)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _CLASSES[name].load()


def __dir__() -> list[str]:
    return __all__
