"""Reads a graph from a table of edges, or from Tetrad's text form."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import attrs

from andrey_core.edge import ARROW, Marks
from andrey_core.errors import DataError
from andrey_core.files import PathLike
from andrey_core.files.inputs import read_text
from andrey_core.formats.spreadsheet import unescaped
from andrey_core.named_graph import CAUSE_IS, COLUMN, CONDITION, HIDDEN, INTERVENTION, NamedGraph
from andrey_readers.tables import AnyTable
from andrey_readers.tetrad_graphs import MARKS, NODES_HEADING, parse_tetrad_graph

# A log of settings may come before Tetrad's graph.
FIRST_BYTES = 2**16
TETRADS = re.compile(rb"^(\xef\xbb\xbf)?%s *\r?$" % NODES_HEADING.encode(), re.MULTILINE)


@attrs.frozen(kw_only=True)
class AnyGraph:
    """A table with the columns cause and effect, or Tetrad's text form, told by content."""

    def read_graph(self, path: PathLike) -> NamedGraph:
        if _is_tetrads(Path(path)):
            return parse_tetrad_graph(read_text(path))
        return _edge_list(AnyTable().read_cells(path))


def _is_tetrads(path: Path) -> bool:
    # A pipe can be read only once, and that is left to the reader of tables.
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return bool(TETRADS.search(file.read(FIRST_BYTES)))


def _edge_list(lines: Iterable[list[str]]) -> NamedGraph:
    groups: dict[str, dict[str, list[str]]] = {HIDDEN: {}, CONDITION: {}}
    edges = []
    for number, cells in _records(lines):
        cause, effect = cells.get("cause"), cells.get("effect")
        if not cause or not effect:
            raise DataError(f"Row {number:,} does not name a cause and an effect.")
        kind = _one_of([COLUMN, *groups, INTERVENTION], CAUSE_IS, cells, number)
        if kind in groups:
            groups[kind].setdefault(cause, []).append(effect)
        elif kind == COLUMN:
            edges.append((cause, effect, _lag(cells, number), _marks(cells, number)))
    return NamedGraph.of_marked(edges, groups[HIDDEN].values(), targets=groups[CONDITION])


def _records(lines: Iterable[list[str]]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each row below the header, with its number, and without its empty cells."""
    rows = ((number, row) for number, row in enumerate(lines, 1) if any(row))
    for _, row in rows:
        if {"cause", "effect"} <= set(header := [cell.lower() for cell in row]):
            break
    else:
        raise DataError(
            "A graph needs a header with the columns 'cause' and 'effect', or the line "
            f"{NODES_HEADING!r} of Tetrad's text form."
        )
    for number, row in rows:
        yield number, {key: unescaped(cell) for key, cell in zip(header, row, strict=False) if cell}


def _one_of(words: list[str], key: str, cells: dict[str, str], number: int) -> str:
    """The cell under ``key``; the first of ``words`` if it is empty."""
    if (word := cells.get(key, words[0]).lower()) not in words:
        raise DataError(f"Row {number:,} has {word!r} for {key}. Give one of {', '.join(words)}.")
    return word


def _lag(cells: dict[str, str], number: int) -> int:
    digits = cells.get("lag", "0").removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 9:
        raise DataError(f"Row {number:,} has {digits[:20]!r} for lag. Give a number of steps.")
    return int(digits)


def _marks(cells: dict[str, str], number: int) -> Marks | None:
    if "start_mark" in cells or "end_mark" in cells:
        words = list(dict.fromkeys(MARKS.values()))
        return _one_of(words, "start_mark", cells, number), _one_of(
            words, "end_mark", cells, number
        )
    return None if cells.get("orientation") == "undecided" else ARROW
