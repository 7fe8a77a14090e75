"""What can go wrong, sorted by who can put it right."""

from collections.abc import Iterable
from difflib import get_close_matches
from typing import Any


class UsageError(Exception):
    """A mistake in the request.

    Args:
        message: What is wrong, and what to do.
        path: The keys that lead to the one at fault, outermost first.

    >>> str(UsageError("Give a number.", ("pruner", "alpha")))
    'pruner.alpha: Give a number.'
    """

    # What was finished before the fault, if anything was.
    result: Any = None

    def __init__(self, message: str, path: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.message = message
        self.path = path

    def __str__(self) -> str:
        return f"{'.'.join(self.path)}: {self.message}" if self.path else self.message


class ConfigError(UsageError, ValueError):
    """An unknown name or key, or a value out of range.

    Its ``message`` says what to do, and its ``path`` holds the keys that lead to the fault.

    >>> import andrey_core
    >>> andrey_core.build("pruner", "can")
    Traceback (most recent call last):
    andrey_core.errors.ConfigError: There is no pruner named 'can'. Did you mean 'cam'?...
    """


class ConfigTypeError(UsageError, TypeError):
    """A value of the wrong type.

    Its ``message`` says what to do, and its ``path`` holds the keys that lead to the fault.

    >>> import andrey_core
    >>> andrey_core.build("pruner", "cam", alpha="low")
    Traceback (most recent call last):
    andrey_core.errors.ConfigTypeError: alpha: cam accepts a number...
    """


class PluginError(UsageError, RuntimeError):
    """A plugin that cannot be loaded, or that breaks the contract of its kind.

    Its ``message`` says what to do, and its ``path`` holds the keys that lead to the fault.

    >>> str(PluginError("The orderer did not list each column once."))
    'The orderer did not list each column once.'
    """


class DataError(ValueError):
    """A table or file that cannot be used as it is.

    >>> import andrey_core
    >>> andrey_core.discover({"a": [1, 2], "b": [3]})
    Traceback (most recent call last):
    andrey_core.errors.DataError: The table is ragged...
    """

    # What was finished before the fault, if anything was.
    result: Any = None


class KnowledgeError(DataError):
    """Knowledge that contradicts itself or does not fit the table.

    >>> import andrey_core
    >>> andrey_core.Knowledge(first=["agee"]).resolve(["age", "pay"])
    Traceback (most recent call last):
    andrey_core.errors.KnowledgeError: The knowledge names 'agee' in first...
    """


class DataWarning(UserWarning):
    """The fit goes on, but something about the data bears on its result.

    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore", category=DataWarning):
    ...     warnings.warn("This one is not shown.", DataWarning)
    """


class DataTypeWarning(DataWarning):
    """A column read as numbers may hold category codes.

    >>> import warnings
    >>> with warnings.catch_warnings(action="ignore", category=DataTypeWarning):
    ...     warnings.warn("This one is not shown.", DataTypeWarning)
    """


def nearest(name: object, known: Iterable[object]) -> str:
    """A sentence, with a leading space, that offers the ``known`` name closest to ``name``.

    It is empty if none is close.

    >>> nearest("rian", ["rain", "crop"])
    " Did you mean 'rain'?"
    """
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
