"""The edges as a table for a spreadsheet."""

import csv
from io import StringIO
from typing import Any

import attrs

from andrey_core.display import safe
from andrey_core.result import Result

FORMULA_STARTS = ("=", "+", "-", "@")


def edge_records(result: Result) -> list[dict[str, Any]]:
    """The rows of ``result.edges``, with ``frequency`` where stability was measured."""
    records: list[Any] = result.edges.to_dict("records")
    if (shares := result.arrow_shares()) is not None:
        for record in records:
            record["frequency"] = float(shares.get((record["cause"], record["effect"]), 0))
    return records


def _cell(label: object) -> str:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    text = safe(label)
    return (
        "'" + text if isinstance(label, str) and text.lstrip().startswith(FORMULA_STARTS) else text
    )


@attrs.frozen(kw_only=True)
class CsvExporter:
    """One row for each edge: cause, effect, strength, orientation, and frequency if measured."""

    def export(self, result: Result) -> bytes:
        header = [*result.edges.columns, *["frequency"] * ("stability" in result.metadata)]
        content = StringIO()
        content.write(",".join(header) + "\r\n")
        # Quotes keep a name whole in a spreadsheet that also splits at semicolons.
        writer = csv.DictWriter(content, header, quoting=csv.QUOTE_NONNUMERIC)
        for record in edge_records(result):
            writer.writerow(record | {end: _cell(record[end]) for end in ("cause", "effect")})
        text = content.getvalue()
        # Excel reads UTF-8 only after a byte-order mark, which plain ASCII is better without.
        return text.encode("ascii" if text.isascii() else "utf-8-sig")
