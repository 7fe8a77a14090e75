"""A component under test, and how a check fails."""

from collections.abc import Callable
from typing import Any

import attrs

Arguments = tuple[Any, ...]


class ConformanceError(AssertionError):
    """A component breaks its contract.

    >>> expect(False, "It has no docstring.")
    Traceback (most recent call last):
    andrey_core.testing.subject.ConformanceError: It has no docstring.
    """


def expect(condition: object, fault: str) -> None:
    if not condition:
        raise ConformanceError(fault)


def raises(errors: tuple[type[Exception], ...], call: Callable[..., Any], *arguments: Any) -> bool:
    try:
        call(*arguments)
    except errors:
        return True
    return False


@attrs.frozen
class Subject:
    """``arguments(n)`` makes sample input number n for ``method``, afresh each time."""

    component: Any
    method: str
    arguments: Callable[[int], Arguments]

    def __call__(self, *arguments: Any) -> Any:
        return getattr(self.component, self.method)(*arguments)

    def on_sample(self, number: int = 0) -> Any:
        return self(*self.arguments(number))
