"""What any number of observers may watch: a run and its stages starting, advancing and ending."""

import warnings
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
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
    """A context in which observers hear of each run and stage.

    Args:
        observers: Objects with any of the methods of ``Hooks``, marked with ``hookimpl``. One
            that raises is dropped with a warning, and the fit goes on.
        alone: Whether to silence the observers of outer contexts.

    Returns:
        A context manager, which yields nothing.

    >>> class Log:
    ...     @hookimpl
    ...     def stage_started(self, name):
    ...         print(name)
    >>> with observing(Log()), stage("sorting"):
    ...     pass
    sorting
    """
    manager = pluggy.PluginManager("andrey_core")
    manager.add_hookspecs(Hooks)
    outer = None if alone else _observers.get()
    inherited = [observer for _, observer in outer.list_name_plugin()] if outer else []
    for observer in (*inherited, *observers):
        manager.register(observer)
    manager.check_pending()
    for hook in vars(manager.hook).values():
        for listener in hook.get_hookimpls():
            _contain(listener, hook, manager)
    token = _observers.set(manager)
    try:
        yield
    finally:
        _observers.reset(token)


def _contain(listener: Any, hook: pluggy.HookCaller, manager: pluggy.PluginManager) -> None:
    """Guards a listener, since pluggy calls no others after one that raises."""
    function = listener.function

    @contextmanager
    def dropped_on_failure() -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if manager.is_registered(listener.plugin):
                manager.unregister(listener.plugin)
            warnings.warn(
                f"The observer {type(listener.plugin).__name__} failed in {hook.name} "
                f"({error!r}). The fit goes on without it.",
                RuntimeWarning,
                stacklevel=2,
            )

    def call(*values: Any, **named: Any) -> None:
        with dropped_on_failure():
            function(*values, **named)

    def wrap(*values: Any, **named: Any) -> Generator[None, Any, Any]:
        steps = function(*values, **named)
        with dropped_on_failure():
            next(steps)
        outcome = yield
        with dropped_on_failure(), suppress(StopIteration):
            steps.send(outcome)
        return outcome

    listener.function = wrap if listener.wrapper or listener.hookwrapper else call


def notify(hook: str, **arguments: Any) -> None:
    if (manager := _observers.get()) is not None:
        getattr(manager.hook, hook)(**arguments)


@contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Callable[..., None]]:
    """A context in which a component reports its progress to any observers.

    Args:
        name: What is being done.
        total: How many steps it takes, if that is known.

    Returns:
        A context that yields a function to call after each step, or with a number of steps.

    >>> with stage("columns", total=3) as advance:
    ...     advance(3)
    """
    notify("stage_started", name=name, total=total)
    try:
        yield lambda steps=1: notify("stage_advanced", name=name, steps=steps)
    finally:
        notify("stage_ended", name=name)
