"""The edges as a table for a spreadsheet."""

from collections.abc import Iterator
from typing import Any, ClassVar

import attrs
import pandas as pd

from andrey_core.effects import Effect
from andrey_core.formats.spreadsheet import to_csv
from andrey_core.graph import LEANING_KINDS
from andrey_core.named_graph import CAUSE_IS, COLUMN, CONDITION, HIDDEN, INTERVENTION
from andrey_core.result import Result
from andrey_report.subsamples import Shares


@attrs.frozen(kw_only=True)
class CsvExporter:
    """One row for each edge, link of a hidden cause, change by a condition, and effect asked for.

    >>> from andrey_core.edge import Edge
    >>> from andrey_core.graph import Graph
    >>> graph = Graph(("rain", "crop"), [Edge(0, 1, 0.5, "supported", confidence=0.97, sign="+")])
    >>> CsvExporter().export(Result(structure=graph, ordering=[0, 1])).decode().split()[1]
    '"rain","crop",0.5,"supported",0.97,"+",0'
    """

    signature: ClassVar[bytes] = rb"\A(\xef\xbb\xbf)?cause,effect,strength,orientation[,\r]"

    def export(self, result: Result) -> bytes:
        """The columns of ``result.edges``; then those of marks, frequency and other rows."""
        graph, shares = result.structure, Shares(result)
        table = result.edges.drop(columns="marks", errors="ignore")
        if graph.kind not in LEANING_KINDS:
            table["start_mark"] = [edge.marks[0] for edge in graph.edges]
            table["end_mark"] = [edge.marks[1] for edge in graph.edges]
        if shares.measured:
            table["frequency"] = [
                None if edge.own_past else shares.forward(edge) for edge in graph.edges
            ]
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
        sizes = [row for effect in result.effects for row in _sizes(effect)]
        if others or sizes:
            table[CAUSE_IS] = COLUMN
            columns = dict.fromkeys([*table.columns, *(key for row in sizes for key in row)])
            rows = [*sizes, *table.to_dict("records"), *({"lag": 0} | row for row in others)]
            table = pd.DataFrame(rows, columns=list(columns))
        return to_csv(table)


def _sizes(effect: Effect) -> Iterator[dict[str, Any]]:
    for contrast in effect.contrasts:
        yield {
            "cause": effect.cause,
            "effect": effect.outcome,
            "lag": effect.lag or 0,
            CAUSE_IS: INTERVENTION,
            "level": contrast.level,
            "baseline": effect.baseline,
            "event": effect.event,
            "estimate": contrast.estimate,
            "low": contrast.low,
            "high": contrast.high,
            "adjusted_for": "; ".join(map(str, effect.adjusted_for)),
            "answer": attrs.evolve(effect, contrasts=(contrast,)).sentence,
        }
