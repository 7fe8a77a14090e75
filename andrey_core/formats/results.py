"""A result as JSON, and back."""

import math
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from typing import Any

import attrs

from andrey_core.edge import ORIENTATIONS, Edge, HiddenCause
from andrey_core.errors import DataError, nearest
from andrey_core.files import PathLike
from andrey_core.files.documents import read_json
from andrey_core.files.inputs import reading
from andrey_core.graph import Graph
from andrey_core.pairs import RULED_OUT
from andrey_core.result import Result, plain
from andrey_core.sections import record

# Raise this only for a change that earlier releases would misread, and keep reading the old ones.
FORMAT = 2
PARTS = {"labels": list, "edges": list, "ordering": list, "metadata": dict, "config": dict}
# Each is written always, and read as empty where it is absent.
LATER_PARTS = {
    "kind": str,
    "hidden": list,
    "design": dict,
    "changes": list,
    "effects": list,
    "notes": list,
}
SAVED_SECTIONS = ("design", "changes", "effects", "notes", "metadata", "config")
MALFORMED = (AttributeError, KeyError, TypeError, ValueError, OverflowError)


def to_document(result: Result) -> dict[str, Any]:
    """A ``result`` in plain values, as it is saved. What ``metadata`` shows is saved only there.

    >>> from andrey_core.testing.samples import result
    >>> to_document(result())["labels"]
    ['b', 'a', 'd', 'c']
    """
    graph, labels = result.structure, result.structure.labels
    edges = [
        plain(edge)
        | {"cause": labels[edge.cause], "effect": labels[edge.effect], "marks": edge.marks}
        for edge in graph.edges
    ]
    hidden = [
        plain(cause) | {"effects": effects}
        for cause, effects in zip(graph.hidden, result.hidden, strict=True)
    ]
    document = {
        "format": FORMAT,
        "kind": graph.kind,
        "labels": labels,
        "edges": edges,
        "hidden": hidden,
        "ordering": result.ordering,
        "design": result.design,
        "changes": result.ranked_changes,
        "effects": result.effects,
        "notes": result.notes,
        "metadata": result.metadata,
        "config": result.config,
    }
    return plain(document)


def load(path: PathLike) -> Result:
    """Reads a result that was saved as JSON, by this release or an earlier one.

    Args:
        path: The file.

    Returns:
        A result that equals the original, but holds no table.

    >>> import andrey_core
    >>> table = andrey_core.build("example", "greenhouse").table(0)
    >>> result = andrey_core.direction(table[["humidity", "mildew"]])
    >>> result.save("pair.json")
    >>> load("pair.json") == result
    True
    """
    with reading(path, protect=False):
        return _result(read_json(path))


def _result(document: Any) -> Result:
    _check_parts(document)
    labels, ordering = document["labels"], document["ordering"]
    index_of = {label: index for index, label in enumerate(labels)}
    edges = [_edge(entry, number, index_of) for number, entry in enumerate(document["edges"], 1)]
    with _part("'hidden'"):
        hidden = [
            record(HiddenCause)(entry | {"effects": [index_of[each] for each in entry["effects"]]})
            for entry in document.get("hidden", ())
        ]
    with _part("'kind'"):
        graph = Graph(tuple(labels), edges, document.get("kind", "dag"), hidden)
    _require(not (fault := graph.fault()), f"its graph {fault}")
    place = {column: place for place, column in enumerate(ordering)}
    forward = all(place[edge.cause] < place[edge.effect] for edge in graph.ordered_edges())
    _require(forward, "an edge runs against 'ordering'")
    result = Result(structure=graph, ordering=ordering)
    for key in filter(document.__contains__, SAVED_SECTIONS):
        with _part(repr(key)):
            result = attrs.evolve(result, **{key: document[key]})
    design = result.design
    named = [*design.role_columns, *design.repeating, *chain(*design.targets.values())]
    _require(set(named) <= place.keys(), "'design' names a column that is not in 'labels'")
    return _with_its_link(result) if document["format"] == 1 else result


def _check_parts(document: Any) -> None:
    version = document.get("format") if isinstance(document, dict) else None
    if type(version) is not int or version < 1:
        raise DataError("This is not a saved result: it has no 'format' number.")
    if version > FORMAT:
        raise DataError(
            f"The result has format {version}, and this release reads up to format {FORMAT}. "
            "Upgrade andrey-kit."
        )
    known = {"format": int} | PARTS | LATER_PARTS
    for key in document.keys() - known:
        raise DataError(
            f"The saved result has the key {key!r}, which this release does not know."
            f"{nearest(key, known)} Remove it, or upgrade andrey-kit."
        )
    for key in {*PARTS, *document}:
        _require(
            isinstance(document.get(key), known[key]), f"{key!r} is missing or of a wrong type"
        )
    labels, ordering = document["labels"], document["ordering"]
    _require(
        all(type(label) in (str, int) for label in labels) and len(set(labels)) == len(labels),
        "'labels' does not name each column once",
    )
    _require(
        all(type(each) is int for each in ordering) and sorted(ordering) == [*range(len(labels))],
        "'ordering' does not list each column once",
    )


def _edge(entry: Any, number: int, index_of: dict[Any, int]) -> Edge:
    needs = (
        f"edge {number} (it needs a 'cause' and an 'effect' from 'labels', a 'strength', and an "
        f"'orientation' among {', '.join(ORIENTATIONS)})"
    )
    with _part(needs):
        ends = {end: index_of[entry[end]] for end in ("cause", "effect")}
        strength = math.nan if entry["strength"] is None else entry["strength"]
        return record(Edge)(
            entry | ends | {"strength": strength, "orientation": entry["orientation"]}
        )


def _with_its_link(result: Result) -> Result:
    """Format 1 gave an undecided pair no edge, and so kept no strength for it."""
    verdict, graph = result.verdict, result.structure
    if not verdict or verdict.verdict != "undecided" or graph.edges:
        return result
    if verdict.evidence.startswith(RULED_OUT):
        return result
    link = Edge(result.ordering[0], result.ordering[1], math.nan, "undecided")
    return attrs.evolve(result, structure=attrs.evolve(graph, edges=[link]))


@contextmanager
def _part(name: str) -> Iterator[None]:
    try:
        yield
    except MALFORMED as error:
        detail = f"{error} is missing or unknown" if isinstance(error, KeyError) else error.args[0]
        raise DataError(f"The saved result is damaged: in {name}, {detail}.") from error


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise DataError(f"The saved result is damaged: {fault}.")
