"""The edges as a table for a spreadsheet."""

from typing import ClassVar

import attrs
import pandas as pd

from andrey_core.formats.spreadsheet import to_csv
from andrey_core.graph import LEANING_KINDS
from andrey_core.named_graph import CAUSE_IS, COLUMN, CONDITION, HIDDEN
from andrey_core.result import Result
from andrey_report.subsamples import Shares


@attrs.frozen(kw_only=True)
class CsvExporter:
    """One row for each edge, each link of a hidden cause, and each change by a condition.

    >>> from andrey_core.edge import Edge
    >>> from andrey_core.graph import Graph
    >>> graph = Graph(("rain", "crop"), [Edge(0, 1, 0.5, "supported", confidence=0.97, sign="+")])
    >>> CsvExporter().export(Result(structure=graph, ordering=[0, 1])).decode().split()[1]
    '"rain","crop",0.5,"supported",0.97,"+",0'
    """

    signature: ClassVar[bytes] = rb"\A(\xef\xbb\xbf)?cause,effect,strength,orientation[,\r]"

    def export(self, result: Result) -> bytes:
        """The columns of ``result.edges``; then marks, frequency and ``cause_is`` if they apply."""
        graph, shares = result.structure, Shares(result)
        table = result.edges.drop(columns="marks", errors="ignore")
        if graph.kind not in LEANING_KINDS:
            table["start_mark"] = [edge.marks[0] for edge in graph.edges]
            table["end_mark"] = [edge.marks[1] for edge in graph.edges]
        if shares.measured:
            table["frequency"] = list(map(shares.forward, graph.edges))
        others = [
            {"cause": name, "effect": graph.labels[effect], "strength": strength, "sign": sign}
            | {"frequency": shares.in_group(cause, effect), CAUSE_IS: HIDDEN}
            for name, cause in zip(graph.hidden_names, graph.hidden, strict=True)
            for effect, strength, sign in cause.links()
        ] + [
            {"cause": each.condition, "effect": each.column, "strength": each.strength}
            | {CAUSE_IS: CONDITION}
            for each in result.ranked_changes
        ]
        if others:
            table[CAUSE_IS] = COLUMN
            rows = [*table.to_dict("records"), *({"lag": 0} | row for row in others)]
            table = pd.DataFrame(rows, columns=table.columns)
        return to_csv(table)
