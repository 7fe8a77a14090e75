"""A result as plain text, which is also what printing one shows."""

from typing import ClassVar

import attrs

from andrey_core import wording
from andrey_core.parameters import integer
from andrey_core.result import Result


@attrs.frozen(kw_only=True)
class TextExporter:
    """The result in words, as it is printed."""

    signature: ClassVar[bytes] = wording.OPENING.encode()

    most_edges: int | None = integer(None, "A longer list of edges is cut short.", least=1)

    def export(self, result: Result) -> bytes:
        return f"{wording.describe(result, self.most_edges)}\n".encode()
