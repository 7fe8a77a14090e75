"""Work with a library that is installed only with an extra."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from andrey_core.errors import ConfigError, DataError, UsageError


@contextmanager
def using(module: str, extra: str) -> Iterator[None]:
    """Names the extra if ``module`` is missing, and the file if the module fails on it."""
    try:
        import_module(module)
    except ImportError as error:
        raise ConfigError(
            f"Reading {extra.title()} files needs the extra andrey-kit[{extra}]. "
            f"Add it with: pip install {module}"
        ) from error
    try:
        # The readers warn of styles and other parts of a file that hold no data.
        with warnings.catch_warnings(action="ignore"):
            yield
    except (DataError, UsageError, MemoryError):
        raise
    except Exception as error:  # a damaged archive fails in many ways, with no common class
        raise DataError(f"The file is damaged, or is not {extra.title()} ({error}).") from error
