"""Knowledge from a file, through a knowledge source."""

from pathlib import Path
from typing import Any

from andrey_core.config import build
from andrey_core.defaults import DEFAULTS
from andrey_core.errors import PluginError
from andrey_core.files import PathLike, named_by_extension
from andrey_core.files.inputs import reading
from andrey_core.knowledge import Knowledge


def read_knowledge(path: PathLike, *, source: Any = None) -> Knowledge:
    """Reads what is known from a file.

    Args:
        path: A ``.toml`` file with the keys of ``Knowledge``, or a Tetrad knowledge file.
        source: The spec of a component of the kind ``knowledge``. By default the extension names
            it, and any other file is Tetrad's.

    Returns:
        The ``Knowledge``.

    >>> _ = Path("known.toml").write_text('first = ["age"]')
    >>> read_knowledge("known.toml").first
    ('age',)
    """
    if source is None:
        source = named_by_extension("knowledge", path) or DEFAULTS["knowledge"]
    reader = build("knowledge", source)
    with reading(path):
        knowledge = reader.read(Path(path))
    if not isinstance(knowledge, Knowledge):
        raise PluginError(f"The knowledge source {source!r} did not return a Knowledge.")
    return knowledge
