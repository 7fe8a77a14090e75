"""The edges as a table for a spreadsheet."""

import attrs
import pandas as pd

from andrey_core.files.spreadsheet import to_csv
from andrey_core.result import Result


def edges_with_frequency(result: Result) -> pd.DataFrame:
    """``result.edges``, with ``frequency`` where stability was measured."""
    edges, shares = result.edges, result.arrow_shares()
    if shares is not None:
        arrows = zip(edges.cause, edges.effect, strict=True)
        edges["frequency"] = [shares.get(arrow, 0.0) for arrow in arrows]
    return edges


@attrs.frozen(kw_only=True)
class CsvExporter:
    """One row for each edge: cause, effect, strength, orientation, and frequency if measured."""

    def export(self, result: Result) -> bytes:
        return to_csv(edges_with_frequency(result))
