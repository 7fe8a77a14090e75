"""The linear pair methods under scmopy's class names, as a plugin offers them by entry point."""

from typing import Any

from andrey_core.registry import offered

_CLASSES = offered("scm")
__all__ = sorted(_CLASSES.names)


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return _CLASSES[name].load()


def __dir__() -> list[str]:
    return __all__
