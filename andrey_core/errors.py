"""What can go wrong, sorted by who can put it right."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class UsageError(Exception):
    """A mistake in the request. ``path`` leads to the key at fault, outermost first."""

    # What was finished before the fault, if anything was.
    result: Any = None

    def __init__(self, message: str, path: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.path = path

    def __str__(self) -> str:
        return f"{'.'.join(self.path)}: {self.message}" if self.path else self.message


class ConfigError(UsageError, ValueError):
    """An unknown name or key, or a value out of range."""


class ConfigTypeError(UsageError, TypeError):
    """A value of the wrong type."""


class PluginError(UsageError, RuntimeError):
    """A plugin that cannot be loaded, or that breaks the contract of its kind."""


class DataError(ValueError):
    """A table or file that cannot be used as it is."""

    # What was finished before the fault, if anything was.
    result: Any = None


class KnowledgeError(DataError):
    """Knowledge that contradicts itself or does not fit the table."""


class DataWarning(UserWarning):
    """The fit goes on, but something about the data bears on its result."""


class DataTypeWarning(DataWarning):
    """A column read as numbers may hold category codes."""


def nearest(name: object, known: Iterable[object]) -> str:
    """A sentence, with a leading space, that offers the closest known name; empty if none is."""
    spellings = {str(other).casefold(): other for other in known}
    matches = get_close_matches(str(name).casefold(), spellings, n=1, cutoff=0.4)
    return f" Did you mean {spellings[matches[0]]!r}?" if matches else ""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C came when part of the work was done; ``result`` holds that part.

    >>> Interrupted("the finished fit").result
    'the finished fit'
    """

    def __init__(self, result: Any) -> None:
        super().__init__()
        self.result = result
