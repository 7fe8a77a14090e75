"""Reading within limits, and writing whole or not at all, whatever a file holds."""

import os
from pathlib import Path

from andrey_core import registry

PathLike = str | os.PathLike[str]


def named_by_extension(kind: str, path: PathLike) -> str | None:
    """The component for a file's extension, if any. A plugin never displaces a built-in one."""
    return registry.preferring_builtin(kind, Path(path).suffix.removeprefix(".").lower())
