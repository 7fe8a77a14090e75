"""A result in words."""

from collections.abc import Sequence
from itertools import permutations

from andrey_core.display import counted, safe
from andrey_core.graph import Edge, Label
from andrey_core.pairs import ENDS
from andrey_core.result import Result

MEANINGS = {
    "supported": "the data favour this direction",
    "undecided": "the two are linked, but the other direction fits about as well",
    "given": "the direction was stated beforehand, and not found in the data",
    "assumed": "the method chose this direction and does not check it",
}


def is_pair(result: Result) -> bool:
    return "verdict" in result.metadata and len(result.structure.labels) == 2


def links(result: Result) -> tuple[Edge, ...]:
    """The edges that a list or a picture shows: all but those of a column's own past."""
    return tuple(edge for edge in result.structure.edges if not edge.own_past)


def set_aside(result: Result) -> dict[Label, str]:
    """The reason for each column that took no part."""
    return {each["column"]: each["reason"] for each in result.metadata.get("set_aside", ())}


def headline(result: Result) -> str:
    """For a pair, the answer; for a graph, its size and where it came from."""
    from andrey_core.wording import answer

    if is_pair(result):
        return safe(answer(result))
    graph, metadata = result.structure, result.metadata
    line = f"{counted(len(graph.edges), 'edge')} among {counted(len(graph.labels), 'column')}"
    if "algorithm" in metadata and "rows" in metadata:
        rows, used = counted(metadata["rows"], "row"), metadata.get("rows_used", metadata["rows"])
        sample = f"a random {used:,} of " * (used < metadata["rows"])
        line += f", found by {safe(metadata['algorithm'])} in {sample}{rows}"
    return line + "."


def edge_table(result: Result) -> list[list[str]]:
    """A header, then a row of safe text for each edge, in causal order."""
    labels, place = result.structure.labels, {each: at for at, each in enumerate(result.ordering)}
    shares = result.arrow_shares()
    header = ["cause", "", "effect", "strength", "orientation"]
    rows = [header if shares is None else [*header, "frequency", "reversed"]]
    for edge in sorted(result.structure.edges, key=lambda e: (place[e.cause], place[e.effect])):
        ends = labels[edge.cause], labels[edge.effect]
        link = "-?-" if edge.orientation == "undecided" else "-->"
        row = [safe(ends[0]), link, safe(ends[1]), f"{edge.strength:.2f}", edge.orientation]
        if shares is not None:
            row += [f"{shares.get(way, 0):.0%}" for way in (ends, ends[::-1])]
        rows.append(row)
    return rows


def notes(result: Result) -> list[str]:
    """Safe sentences on what a list of edges does not show."""
    metadata = result.metadata
    lines = []
    if any(edge.orientation == "undecided" for edge in result.structure.edges):
        lines.append(f"-?- is undecided: {MEANINGS['undecided']}.")
    lines += [f"Set aside {label!r}: {reason}" for label, reason in set_aside(result).items()]
    if (shares := result.arrow_shares()) is not None:
        if is_pair(result):
            lines += [
                f"{cause!r} --> {effect!r}: frequency {shares.get((cause, effect), 0):.0%}."
                for cause, effect in permutations(result.structure.labels)
            ]
        lines.append(metadata["stability"]["summary"])
    diagnostics = metadata.get("diagnostics", {})
    lines += [each["summary"] for each in diagnostics.get("columns", ())]
    lines += [f"Warning: {warning}" for warning in diagnostics.get("warnings", ())]
    return list(map(safe, lines))


def describe(result: Result, most_edges: int | None = None) -> str:
    """The whole result as plain text."""
    parts = [[headline(result)]]
    header, *rows = edge_table(result)
    if rows and not is_pair(result):
        shown = rows[:most_edges]
        parts.append(_aligned([header, *shown]))
        if len(shown) < len(rows):
            parts[-1].append(f"... and {len(rows) - len(shown):,} more; see .edges")
    parts.append(notes(result))
    return "\n\n".join("\n".join(lines) for lines in parts if lines)


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(set_cell_size, row, widths)).rstrip() for row in rows]


def answer(result: Result) -> str:
    """A pair's result as sentences."""
    labels, metadata = result.structure.labels, result.metadata
    cause, effect = (repr(labels[end]) for end in ENDS[metadata["leaning"] or "forward"])
    leaning = f" They lean towards {cause} causing {effect}." if metadata["leaning"] else ""
    sentence = {
        "directed": f"{cause} causes {effect}.",
        "undecided": f"The data do not tell which way {labels[0]!r} and {labels[1]!r} are linked."
        + leaning,
        "independent": f"{labels[0]!r} and {labels[1]!r} look independent.",
    }[metadata["verdict"]]
    return f"{sentence} {metadata['evidence']}"
