"""Reads knowledge in our own form."""

from pathlib import Path

import attrs

from andrey_core.errors import KnowledgeError
from andrey_core.files.documents import read_toml
from andrey_core.knowledge import Knowledge


@attrs.frozen(kw_only=True)
class TomlKnowledge:
    """A TOML file with any of the keys of Knowledge, such as first, last, tiers or required."""

    def read(self, path: Path) -> Knowledge:
        if not (statements := read_toml(path)):
            keys = ", ".join(attrs.fields_dict(Knowledge))
            raise KnowledgeError(f"The file is empty. Give any of: {keys}.")
        return Knowledge.of(statements)
