"""Files for graph tools. In each, an arc runs from the cause (source) to the effect (target)."""

from io import BytesIO
from typing import Any

import attrs
import networkx

from andrey_core.display import safe
from andrey_core.graph import Label
from andrey_core.result import Result
from andrey_core.wording import set_aside
from andrey_report.edge_list import edges_with_frequency


def _names(result: Result) -> dict[Label, str]:
    """Each label as safe text; labels that would read alike (1 and "1") are kept apart."""
    names: dict[str, Label] = {}
    for label in result.structure.labels:
        name = safe(label)
        while name in names:
            name += "′"
        names[name] = label
    return {label: name for name, label in names.items()}


def _graph(result: Result) -> networkx.DiGraph:
    names, graph = _names(result), networkx.DiGraph()
    graph.add_nodes_from(names.values())
    for label, reason in set_aside(result).items():
        graph.nodes[names[label]]["set_aside"] = safe(reason)
    records: list[Any] = edges_with_frequency(result).to_dict("records")
    for record in records:
        graph.add_edge(names[record.pop("cause")], names[record.pop("effect")], **record)
    return graph


@attrs.frozen(kw_only=True)
class GraphmlExporter:
    """GraphML, for Cytoscape, Gephi, igraph and NetworkX."""

    def export(self, result: Result) -> bytes:
        content = BytesIO()
        networkx.write_graphml_xml(_graph(result), content, named_key_ids=True)
        return content.getvalue()


@attrs.frozen(kw_only=True)
class GmlExporter:
    """GML, which DoWhy reads."""

    def export(self, result: Result) -> bytes:
        return "".join(line + "\n" for line in networkx.generate_gml(_graph(result))).encode()


def _quoted(text: object) -> str:
    return '"' + str(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _statement(subject: str, attributes: dict[str, object]) -> str:
    listed = ", ".join(f"{key}={_quoted(value)}" for key, value in attributes.items())
    return f"  {subject} [{listed}];\n"


@attrs.frozen(kw_only=True)
class DotExporter:
    """DOT, for Graphviz. An undecided edge is dashed and has no head."""

    def export(self, result: Result) -> bytes:
        graph = _graph(result)
        lines = [_statement("node", {"shape": "box", "style": "rounded"})]
        for name, facts in graph.nodes(data=True):
            look = {"style": "rounded,dotted"} if "set_aside" in facts else {}
            # Graphviz decodes HTML entities in a label.
            label = {"label": name.replace("&", "&amp;")}
            lines.append(_statement(_quoted(name), label | facts | look))
        for cause, effect, facts in graph.edges(data=True):
            look = {"style": "dashed", "dir": "none"} if facts["orientation"] == "undecided" else {}
            lines.append(_statement(f"{_quoted(cause)} -> {_quoted(effect)}", facts | look))
        return f"digraph {{\n{''.join(lines)}}}\n".encode()
