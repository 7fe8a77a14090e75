"""What any number of observers may watch: a run and its stages starting, advancing and ending."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import pluggy

hookspec = pluggy.HookspecMarker("andrey_core")
hookimpl = pluggy.HookimplMarker("andrey_core")
_observers: ContextVar[pluggy.PluginManager | None] = ContextVar("observers", default=None)


class Hooks:
    """An observer implements any of these, marked with ``hookimpl``, with any of the arguments."""

    @hookspec
    def run_started(self, config: dict[str, Any]) -> None:
        """A fit begins, with this filled-in config."""

    @hookspec
    def run_ended(self, result: Any) -> None:
        """The fit is over; ``result`` is None if it failed."""

    @hookspec
    def stage_started(self, name: str, total: int | None) -> None:
        """A stage of ``total`` steps begins, perhaps inside another."""

    @hookspec
    def stage_advanced(self, name: str, steps: int) -> None:
        """That many more steps are done."""

    @hookspec
    def stage_ended(self, name: str) -> None:
        """The stage is over, finished or not."""


@contextmanager
def observing(*observers: object, alone: bool = False) -> Iterator[None]:
    """Adds observers for the fits made inside the block; ``alone`` silences the outer ones."""
    manager = pluggy.PluginManager("andrey_core")
    manager.add_hookspecs(Hooks)
    outer = None if alone else _observers.get()
    for observer in (*(outer.get_plugins() if outer else ()), *observers):
        manager.register(observer)
    manager.check_pending()
    token = _observers.set(manager)
    try:
        yield
    finally:
        _observers.reset(token)


def notify(hook: str, **arguments: Any) -> None:
    """Calls each observer apart, so that one that raises costs the others nothing."""
    if (manager := _observers.get()) is None:
        return
    for listener in getattr(manager.hook, hook).get_hookimpls():
        try:
            listener.function(*(arguments[name] for name in listener.argnames))
        except Exception as error:
            manager.unregister(listener.plugin)
            warnings.warn(
                f"The observer {type(listener.plugin).__name__} failed in {hook} ({error!r}). "
                "The fit goes on without it.",
                RuntimeWarning,
                stacklevel=2,
            )


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """Announces a stage, and yields the function that advances it (by one step, unless told)."""
    notify("stage_started", name=name, total=total)
    try:
        yield lambda steps=1: notify("stage_advanced", name=name, steps=steps)
    finally:
        notify("stage_ended", name=name)
