"""Knowledge from a file, and our own TOML form of it."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import attrs

from andrey_core import registry
from andrey_core.config import build
from andrey_core.errors import KnowledgeError, PluginError, nearest
from andrey_core.files import PathLike, named_by_extension
from andrey_core.files.documents import read_toml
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
        source = named_by_extension("knowledge", path) or registry.builtin("tetrad")
    reader = build("knowledge", source)
    with reading(path):
        knowledge = reader.read(Path(path))
    if not isinstance(knowledge, Knowledge):
        raise PluginError(f"The knowledge source {source!r} did not return a Knowledge.")
    return knowledge


def knowledge_from(statements: Mapping[str, Any]) -> Knowledge:
    keys = attrs.fields_dict(Knowledge)
    for key in statements:
        if key not in keys:
            raise KnowledgeError(
                f"Knowledge has no key {key!r}.{nearest(key, keys)} It accepts: {', '.join(keys)}."
            )
    try:
        return Knowledge(**statements)
    except TypeError as error:
        raise KnowledgeError(str(error)) from error


@attrs.frozen(kw_only=True)
class TomlKnowledge:
    """A TOML file with any of the keys of Knowledge, such as first, last, tiers or required."""

    def read(self, path: Path) -> Knowledge:
        if not (statements := read_toml(path)):
            keys = ", ".join(attrs.fields_dict(Knowledge))
            raise KnowledgeError(f"The file is empty. Give any of: {keys}.")
        return knowledge_from(statements)
