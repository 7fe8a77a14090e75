"""A result as JSON, and back."""

import json
from typing import Any

import attrs

from andrey_core.errors import DataError
from andrey_core.files import PathLike
from andrey_core.files.inputs import read_text, reading
from andrey_core.graph import ORIENTATIONS, Edge, Graph
from andrey_core.result import Result, plain

# Raise this only for a change that earlier releases would misread, and keep reading the old ones.
FORMAT = 1
PARTS = {"labels": list, "edges": list, "ordering": list, "metadata": dict, "config": dict}


def to_json(result: Result) -> str:
    """ASCII only, so no name can drive a terminal and no pipe's encoding can garble one."""
    return json.dumps(to_document(result), indent=2) + "\n"


def to_document(result: Result) -> dict[str, Any]:
    labels = result.structure.labels
    edges = [
        attrs.asdict(edge) | {"cause": labels[edge.cause], "effect": labels[edge.effect]}
        for edge in result.structure.edges
    ]
    document = {
        "format": FORMAT,
        "labels": labels,
        "edges": edges,
        "ordering": result.ordering,
        "metadata": result.metadata,
        "config": result.config,
    }
    return plain(document)


def load(path: PathLike) -> Result:
    """Reads a result that was saved as JSON. It equals the original, but holds no table."""
    with reading(path, protect=False):
        try:
            document = json.loads(read_text(path))
        except (json.JSONDecodeError, RecursionError) as error:
            raise DataError(f"This is not JSON, or it is cut short: {error}.") from error
        return _result(document)


def _result(document: Any) -> Result:
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise DataError("This is not a saved result: it has no 'format' number.")
    if version > FORMAT:
        raise DataError(
            f"The result has format {version}, and this release reads up to format {FORMAT}. "
            "Upgrade andrey-kit."
        )
    for key, expected in PARTS.items():
        _require(isinstance(document.get(key), expected), f"{key!r} is missing or of a wrong type")
    labels, ordering = document["labels"], document["ordering"]
    _require(
        all(type(label) in (str, int) for label in labels) and len(set(labels)) == len(labels),
        "'labels' does not name each column once",
    )
    _require(
        all(type(each) is int for each in ordering) and sorted(ordering) == [*range(len(labels))],
        "'ordering' does not list each column once",
    )
    index_of = {label: index for index, label in enumerate(labels)}
    edges = [_edge(entry, number, index_of) for number, entry in enumerate(document["edges"], 1)]
    place = {column: place for place, column in enumerate(ordering)}
    forward = {
        (edge.cause, edge.effect) for edge in edges if place[edge.cause] < place[edge.effect]
    }
    _require(len(forward) == len(edges), "an edge is repeated or runs against 'ordering'")
    return Result(
        structure=Graph(tuple(labels), edges),
        ordering=ordering,
        metadata=document["metadata"],
        config=document["config"],
    )


def _edge(entry: Any, number: int, index_of: dict[Any, int]) -> Edge:
    try:
        ends = index_of[entry["cause"]], index_of[entry["effect"]]
        strength = "nan" if entry["strength"] is None else entry["strength"]
        return Edge(*ends, strength, entry["orientation"])
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise DataError(
            f"The saved result is damaged: edge {number} needs a 'cause' and an 'effect' from "
            f"'labels', a 'strength', and an 'orientation' among {', '.join(ORIENTATIONS)}."
        ) from error


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise DataError(f"The saved result is damaged: {fault}.")


@attrs.frozen(kw_only=True)
class JsonExporter:
    """The whole result as JSON, which ``load`` reads back and ``run`` repeats."""

    def export(self, result: Result) -> bytes:
        return to_json(result).encode()
