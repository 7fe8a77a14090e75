"""A result as plain text, which is also what printing one shows."""

from collections.abc import Sequence
from typing import ClassVar

import attrs
from rich.cells import cell_len, set_cell_size

from andrey_core.parameters import integer
from andrey_core.result import Result
from andrey_report.wording.results import OPENING


@attrs.frozen(kw_only=True)
class TextExporter:
    """The result in words, as it is printed."""

    signature: ClassVar[bytes] = OPENING.encode()

    most_edges: int | None = integer(None, "A longer list of edges is cut short.", least=1)

    def export(self, result: Result) -> bytes:
        words = result.describe()
        parts = [words.headlines, self._table(words.edges), *words.paragraphs.values()]
        text = "\n\n".join("\n".join(lines) for lines in [*parts, words.questions] if lines)
        return f"{text}\n".encode()

    def _table(self, rows: Sequence[Sequence[str]]) -> list[str]:
        shown = rows[: self.most_edges and 1 + self.most_edges]
        widths = [max(map(cell_len, column)) for column in zip(*shown, strict=True)]
        lines = ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in shown]
        more = len(rows) - len(shown)
        return lines + [f"... and {more:,} more; see .edges"] * bool(more)
