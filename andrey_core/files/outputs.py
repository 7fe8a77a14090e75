"""Writes files whole or not at all, never over an input, and unasked only over our own."""

import os
import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any
from uuid import uuid4

from andrey_core import registry
from andrey_core.config import build
from andrey_core.errors import ConfigError
from andrey_core.files import PathLike, named_by_extension

# How much of a file is searched for the signature of an earlier output.
HEAD_BYTES = 4096


def _same_file(first: PathLike, second: PathLike) -> bool:
    """Sees through links, letter case where the file system ignores it, and ``- < file``."""
    try:
        return os.path.samestat(
            Path(first).stat(), os.fstat(0) if second == "-" else Path(second).stat()
        )
    except OSError:
        return os.path.realpath(first) == os.path.realpath(second)


def check_outputs(
    paths: Iterable[PathLike],
    inputs: Iterable[PathLike] = (),
    *,
    overwrite: bool = False,
    signature: bytes | None = None,
) -> None:
    """Raises a ``ConfigError`` for any path that cannot or must not be written.

    Args:
        paths: The files to write. None may be named twice.
        inputs: Files that are never replaced.
        overwrite: Whether a file that is no earlier output may be replaced.
        signature: A pattern that marks an earlier output in its first 4 KiB, beside the
            ``signature`` of the exporter for its extension.

    >>> check_outputs(["graph.json", "report.html"], ["table.csv"])
    """
    inputs, targets = list(inputs), [Path(path) for path in paths]
    for count, path in enumerate(targets):
        try:
            fault = _fault(path, inputs, targets[:count])
            if not (fault or overwrite or _is_replaceable(path, signature)):
                fault = (
                    "a file of that name exists, and is not known to be an earlier output. Choose "
                    "another name, or give --overwrite (overwrite=True in Python)"
                )
        except OSError as error:
            fault = f"{error.strerror}. Choose another name"
        if fault:
            raise ConfigError(f"Cannot write {str(path)!r}: {fault}.")


def _is_replaceable(path: Path, signature: bytes | None) -> bool:
    if not path.exists():
        return True
    with path.open("rb") as file:
        head = file.read(HEAD_BYTES)
    name = named_by_extension("exporter", path)
    usual = name and getattr(registry.find("exporter", name).load(), "signature", None)
    return not head or any(re.search(each, head) for each in (signature, usual) if each)


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.stat().st_size == len(content) > 0 and path.read_bytes() == content
    except OSError:
        return False


def _fault(path: Path, inputs: list[PathLike], earlier: list[Path]) -> str | None:
    folder = Path(os.path.realpath(path)).parent
    if any(_same_file(path, each) for each in inputs):
        return "it is an input, and inputs are never overwritten. Choose another name"
    if any(_same_file(path, each) for each in earlier):
        return "it is named as an output twice. Give each output its own name"
    if not folder.is_dir():
        return "its folder does not exist. Make the folder first"
    if path.exists() and not path.is_file():
        return "it is a folder or a device. Name a file"
    if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
        return "it or its folder is read-only. Choose another place"
    return None


def write_whole(
    path: PathLike,
    content: bytes,
    inputs: Iterable[PathLike] = (),
    *,
    overwrite: bool = False,
    signature: bytes | None = None,
) -> None:
    """Writes ``content``; a failure or an interruption leaves whatever was at ``path`` as it was.

    ``inputs``, ``overwrite`` and ``signature`` are those of ``check_outputs``. A file that already
    holds exactly this content counts as an earlier output.

    >>> write_whole("note.md", b"Done.")
    >>> Path("note.md").read_bytes()
    b'Done.'
    """
    overwrite = overwrite or _holds(Path(path), content)
    check_outputs([path], inputs, overwrite=overwrite, signature=signature)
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
    """The exporter that the extension of ``path`` names.

    >>> exporter_for("graph.json")
    JsonExporter()
    """
    if (name := named_by_extension("exporter", path)) is None:
        endings = ", ".join(sorted({f".{each.name}" for each in registry.providers("exporter")}))
        raise ConfigError(f"Cannot write {str(path)!r}: its name must end in one of {endings}.")
    return build("exporter", name)
