"""Files for graph tools. An arc runs from cause to effect; an undecided edge has one each way."""

from collections import defaultdict
from io import BytesIO
from typing import Any, ClassVar

import attrs
import networkx

from andrey_core.column import Label
from andrey_core.display import safe
from andrey_core.result import Result
from andrey_report.subsamples import Shares

# The graph's attribute that holds its kind. It also tells our files from a user's.
KIND = "andrey_kit_kind"
# Graphviz's names for the marks at the ends of an edge.
ARROW_SHAPES = {"tail": "none", "arrow": "normal", "circle": "odot"}


def _names(nodes: list[Label]) -> dict[Label, str]:
    """Each node as safe text; labels that would read alike (1 and "1") are kept apart."""
    names: dict[str, Label] = {}
    for label in nodes:
        name = safe(label)
        while name in names:
            name += "′"
        names[name] = label
    return {label: name for name, label in names.items()}


def _graph(result: Result) -> networkx.DiGraph:
    """The graph's own arcs, with what the rest of the result says of them and of the nodes."""
    graph, labels = result.structure.to_networkx(), result.structure.labels
    graph.graph[KIND] = result.structure.kind
    if result.stability:
        _add_frequencies(graph, result)
    for label, reason in result.set_aside.items():
        graph.nodes[label]["set_aside"] = safe(reason)
    acting = defaultdict(list)
    for change in result.ranked_changes:
        acting[change.column].append(change)
    for label, changes in acting.items():
        conditions = "; ".join(safe(change.condition) for change in changes)
        graph.nodes[label]["changed_by"] = conditions
        # Without this arc, a tool would miss that the condition confounds two of its targets.
        if (at := result.design.condition) is not None and not graph.has_edge(labels[at], label):
            facts = {"strength": max(change.strength for change in changes), "orientation": "given"}
            graph.add_edge(
                labels[at], label, **facts, **{"lag": 0} if graph.is_multigraph() else {}
            )
    return networkx.relabel_nodes(graph, _names(list(graph)))


def _add_frequencies(graph: networkx.DiGraph, result: Result) -> None:
    structure, shares = result.structure, Shares(result)
    labels, found = structure.labels, {}
    for start, end, edge in structure.arcs():
        share = shares.forward(edge) if start == edge.cause else shares.backward(edge)
        found[labels[start], labels[end], edge.lag] = share
    for name, cause in zip(structure.hidden_names, structure.hidden, strict=True):
        found |= {(name, labels[at], 0): shares.in_group(cause, at) for at in cause.effects}
    for start, end, facts in graph.edges(data=True):
        if start != end:  # subsamples do not count a column's own past
            facts["frequency"] = float(found[start, end, facts.get("lag", 0)])


@attrs.frozen(kw_only=True)
class GraphmlExporter:
    """GraphML, for Cytoscape, Gephi, igraph and NetworkX.

    >>> from andrey_core.graph import Graph
    >>> result = Result(structure=Graph(("rain",), []), ordering=[0])
    >>> b'<node id="rain">' in GraphmlExporter().export(result)
    True
    """

    signature: ClassVar[bytes] = KIND.encode()

    def export(self, result: Result) -> bytes:
        """The content of the file."""
        graph, content = _graph(result), BytesIO()
        if graph.is_multigraph():
            # NetworkX writes an arc's key as its id, which GraphML wants to be unique in the file.
            arcs, graph = list(graph.edges(data=True)), networkx.create_empty_copy(graph)
            graph.add_edges_from((*arc[:2], f"e{key}", arc[2]) for key, arc in enumerate(arcs))
        networkx.write_graphml_xml(graph, content, named_key_ids=True)
        return content.getvalue()


@attrs.frozen(kw_only=True)
class GmlExporter:
    """GML, which DoWhy reads.

    >>> from andrey_core.graph import Graph
    >>> result = Result(structure=Graph(("rain",), []), ordering=[0])
    >>> b'label "rain"' in GmlExporter().export(result)
    True
    """

    signature: ClassVar[bytes] = KIND.encode()

    def export(self, result: Result) -> bytes:
        """The content of the file."""
        return "".join(line + "\n" for line in networkx.generate_gml(_graph(result))).encode()


@attrs.frozen(kw_only=True)
class DotExporter:
    """DOT, for Graphviz, which draws the two arcs of an undecided edge as one dashed line.

    >>> from andrey_core.graph import Graph
    >>> result = Result(structure=Graph(("rain",), []), ordering=[0])
    >>> b'label="rain"' in DotExporter().export(result)
    True
    """

    signature: ClassVar[bytes] = KIND.encode()

    def export(self, result: Result) -> bytes:
        """The content of the file."""
        graph = _graph(result)
        names = list(graph)
        place = {names[column]: at for at, column in enumerate(result.ordering)}
        lines = [
            _statement(_quoted(name), facts | _node_look(name, facts))
            for name, facts in graph.nodes(data=True)
        ]
        for start, end, facts in graph.edges(data=True):
            look = _arc_look(
                facts, forward=place.get(start, -1) < place[end], own_past=start == end
            )
            lines.append(_statement(f"{_quoted(start)} -> {_quoted(end)}", facts | look))
        return f'digraph {{\n  {KIND}="{graph.graph[KIND]}";\n{"".join(lines)}}}\n'.encode()


def _node_look(name: str, facts: dict[str, Any]) -> dict[str, str]:
    # Graphviz decodes HTML entities in a label.
    label = {"label": name.replace("&", "&amp;")}
    if facts["observed"] == "no":
        return label | {"shape": "ellipse", "style": "dashed"}
    return label | {"shape": "box", "style": "rounded" + ",dotted" * ("set_aside" in facts)}


def _arc_look(facts: dict[str, Any], forward: bool, own_past: bool) -> dict[str, str]:
    undecided = facts["orientation"] == "undecided"
    if own_past or (undecided and not forward):
        return {"style": "invis", "constraint": "false"}
    if undecided:
        tail, head = (ARROW_SHAPES[facts.get(key, "tail")] for key in ("start_mark", "end_mark"))
        return {"style": "dashed", "dir": "both", "arrowtail": tail, "arrowhead": head}
    return {"label": f" lag {facts['lag']}"} if facts.get("lag") else {}


def _quoted(text: object) -> str:
    return '"' + str(text).replace("\\", "\\\\").replace('"', '\\"') + '"'


def _statement(subject: str, attributes: dict[str, Any]) -> str:
    listed = ", ".join(f"{key}={_quoted(value)}" for key, value in attributes.items())
    return f"  {subject} [{listed}];\n"
