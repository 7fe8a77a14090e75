"""Reads a graph in the text form that Tetrad saves and causal-learn prints."""

import re
from collections.abc import Iterator

from andrey_core.edge import ARROW, Marks
from andrey_core.errors import DataError
from andrey_core.named_graph import NamedGraph

NODES_HEADING, EDGES_HEADING = "Graph Nodes:", "Graph Edges:"
MARKS = {"-": "tail", "o": "circle", "<": "arrow", ">": "arrow"}
NUMBER = re.compile(r"\d+\.\s+")
CONNECTOR = re.compile(r"\s([-o<])-([-o>])\s")
LAGGED_NODE = re.compile(r"(.+):(\d{1,6})")

Marked = tuple[str, str, Marks]


def parse_tetrad_graph(text: str) -> NamedGraph:
    """The graph of ``text``. A node in brackets is hidden, and ``X:2`` is ``X`` two steps before.

    >>> graph = parse_tetrad_graph("Graph Nodes:\\nA;B;(L)\\n\\nGraph Edges:\\n1. A <-o B")
    >>> graph.links
    (Link(cause='B', effect='A', lag=0, direction='leaning'),)
    """
    head, found, _ = text.partition(EDGES_HEADING)
    if not found:
        raise DataError(f"A graph of Tetrad's needs the line {EDGES_HEADING!r}.")
    listed = head.partition(NODES_HEADING)[2].strip()
    nodes = [node.strip() for node in listed.split(";" if ";" in listed else ",")]
    latent = {node[1:-1] for node in nodes if node.startswith("(") and node.endswith(")")}
    measured = dict.fromkeys(n for n in nodes if not (n.startswith("(") and n[1:-1] in latent))
    edges = list(_edges(text, head.count("\n") + 1, latent.union(measured)))

    def in_time(node: str) -> tuple[str, int]:
        lagged = LAGGED_NODE.fullmatch(node)
        return (lagged[1], int(lagged[2])) if lagged and lagged[1] in measured else (node, 0)

    driven: dict[str, list[str]] = {node: [] for node in sorted(latent)}
    for start, end, _ in edges:
        driven.get(start, []).append(end)
    links = []
    for start, end, marks in edges:
        for reached in () if start in latent else _measured_ends(end, driven):
            (cause, before), (effect, after) = in_time(start), in_time(reached)
            if before < after:
                cause, effect, marks = effect, cause, (marks[1], marks[0])
            links.append((cause, effect, abs(before - after), marks))
    return NamedGraph.of_marked(
        dict.fromkeys(links),
        [{in_time(end)[0]: 0 for end in ends if end not in latent} for ends in driven.values()],
        columns=list(dict.fromkeys(in_time(node)[0] for node in measured)),
    )


def _edges(text: str, skipped: int, nodes: set[str]) -> Iterator[Marked]:
    """An arrow starts at its cause. The next heading, such as that of attributes, ends the list."""
    for number, line in enumerate(map(str.strip, text.split("\n")[skipped:]), skipped + 1):
        numbered = NUMBER.match(line)
        if line.endswith(":") and not numbered:
            return
        if not line:
            continue
        parts = CONNECTOR.split(line[numbered.end() if numbered else 0 :], maxsplit=1)
        if len(parts) < 4:
            raise DataError(f"Line {number:,} is not an edge such as '1. X --> Y'.")
        start, first, second, rest = map(str.strip, parts)
        # Properties such as "dd nl", and a bootstrap's probabilities, may follow the name.
        end = rest if rest in nodes else rest.split()[0]
        for node in (node for node in (start, end) if node not in nodes):
            raise DataError(
                f"Line {number:,} names {node!r}, which is not under {NODES_HEADING!r}."
            )
        marks = MARKS[first], MARKS[second]
        yield (end, start, ARROW) if marks == ARROW[::-1] else (start, end, marks)


def _measured_ends(node: str, driven: dict[str, list[str]]) -> list[str]:
    """``node`` if it is measured, or else those that it reaches through hidden nodes."""
    reached, seen = [node], {node}
    for each in reached:
        new = [end for end in driven.get(each, ()) if end not in seen]
        reached += new
        seen.update(new)
    return [each for each in reached if each not in driven]
