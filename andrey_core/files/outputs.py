"""Writes files whole or not at all, and never over an input."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import uuid4

from andrey_core import registry
from andrey_core.config import build
from andrey_core.errors import ConfigError
from andrey_core.files import PathLike, named_by_extension
from andrey_core.files.inputs import sources


def same_file(first: PathLike, second: PathLike) -> bool:
    """Sees through links, letter case where the file system ignores it, and ``- < file``."""
    try:
        return os.path.samestat(
            Path(first).stat(), os.fstat(0) if second == "-" else Path(second).stat()
        )
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def check_outputs(paths: Iterable[PathLike], inputs: Iterable[PathLike] = ()) -> None:
    """Refuses any path that cannot be written, is one of ``inputs``, or is named twice."""
    inputs, targets = list(inputs), [Path(path) for path in paths]
    for count, path in enumerate(targets):
        try:
            fault = _fault(path, inputs, targets[:count])
        except OSError as error:
            fault = f"{error.strerror}. Choose another name"
        if fault:
            raise ConfigError(f"Cannot write {str(path)!r}: {fault}.")


def _fault(path: Path, inputs: list[PathLike], earlier: list[Path]) -> str | None:
    folder = Path(os.path.realpath(path)).parent
    if any(same_file(path, each) for each in inputs):
        return "it is an input, and inputs are never overwritten. Choose another name"
    if any(same_file(path, each) for each in earlier):
        return "it is named as an output twice. Give each output its own name"
    if not folder.is_dir():
        return "its folder does not exist. Make the folder first"
    if path.exists() and not path.is_file():
        return "it is a folder or a device. Name a file"
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        return "it or its folder is read-only. Choose another place"
    return None


def write_whole(path: PathLike, content: bytes, inputs: Iterable[PathLike] = ()) -> None:
    """A failure or an interruption leaves whatever was at ``path`` as it was."""
    check_outputs([path], inputs)
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise ConfigError(f"Cannot write {str(path)!r}: {error.strerror}.") from error
    finally:
        draft.unlink(missing_ok=True)


def exporter_for(path: PathLike) -> Any:
    if (name := named_by_extension("exporter", path)) is None:
        endings = ", ".join(sorted({f".{each.name}" for each in registry.providers("exporter")}))
        raise ConfigError(f"Cannot write {str(path)!r}: its name must end in one of {endings}.")
    return build("exporter", name)


def save(result: Any, path: PathLike) -> None:
    """Writes a result in the format of the extension, but over no table or knowledge read here."""
    write_whole(path, exporter_for(path).export(result), sources)
