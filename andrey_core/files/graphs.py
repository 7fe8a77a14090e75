"""Reads a graph to compare with."""

from pathlib import Path

from andrey_core.config import build
from andrey_core.errors import DataError
from andrey_core.files import PathLike
from andrey_core.files.inputs import reading
from andrey_core.files.results import load
from andrey_core.files.tables import DEFAULT_READER


def read_graph(path: PathLike) -> list[tuple[str, str]]:
    """The (cause, effect) names in a saved result, or in a text table with those two columns."""
    if Path(path).suffix.lower() == ".json":
        return [(str(edge[0]), str(edge[1])) for edge in load(path).structure.oriented_edges()]
    with reading(path):
        lines = build("reader", DEFAULT_READER).read_cells(path)
        rows = ((number, row) for number, row in enumerate(lines, 1) if any(row))
        for _, row in rows:
            if {"cause", "effect"} <= set(header := [cell.lower() for cell in row]):
                break
        else:
            raise DataError("A graph needs a header with the columns 'cause' and 'effect'.")
        edges = []
        for number, row in rows:
            cells = dict(zip(header, row, strict=False))
            cause, effect = cells.get("cause"), cells.get("effect")
            if not cause or not effect or cause == effect:
                raise DataError(f"Row {number:,} does not name a cause and another as its effect.")
            edges.append((cause, effect))
        return edges
