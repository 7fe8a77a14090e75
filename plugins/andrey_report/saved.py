"""The whole result, in the form that can be loaded again."""

import json
from typing import ClassVar

import attrs

from andrey_core.formats.results import to_document
from andrey_core.result import Result


@attrs.frozen(kw_only=True)
class JsonExporter:
    """The whole result as JSON, which ``load`` reads back and ``run`` repeats."""

    signature: ClassVar[bytes] = rb'\A\{\s*"format": \d+,\s*"(kind|labels)": '

    def export(self, result: Result) -> bytes:
        """ASCII only, so no name can drive a terminal and no pipe's encoding can garble one."""
        return f"{json.dumps(to_document(result), indent=2)}\n".encode()
