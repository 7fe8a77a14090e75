"""Edges as a CSV file with the columns ``cause`` and ``effect``."""

import csv
import io
from collections.abc import Collection, Hashable, Iterable
from pathlib import Path

from andrey_core.errors import DataError, nearest
from andrey_core.files.inputs import read_text, reading

HEADER = ("cause", "effect")


def edges_to_csv(edges: Iterable[tuple[Hashable, Hashable]]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([HEADER, *edges])
    return text.getvalue()


def read_edges(
    path: Path, known: Collection[str] = (), *, only_known: bool = False
) -> list[tuple[str, str]]:
    """A name that differs from just one of the ``known`` ones by letter case means that one."""

    def column(name: str, line: int) -> str:
        alike = [each for each in known if each.casefold() == name.casefold()]
        if only_known and name not in known and len(alike) != 1:
            raise DataError(
                f"Line {line}: the result has no column {name!r}.{nearest(name, known)}"
            )
        return alike[0] if len(alike) == 1 else name

    edges = []
    with reading(path):
        for line, cause, effect in _rows(read_text(path)):
            if not cause or not effect or cause == effect:
                raise DataError(f"Line {line} does not name two different columns.")
            edges.append((column(cause, line), column(effect, line)))
    return edges


def _rows(text: str) -> list[tuple[int, str, str]]:
    """Line number, cause and effect below the header, which also shows the separator."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
        try:
            for cells in reader:
                names = [cell.strip().casefold() for cell in cells]
                if set(HEADER) <= set(names):
                    cause, effect = map(names.index, HEADER)
                    padded = ([*map(str.strip, row), *[""] * len(names)] for row in reader)
                    return [
                        (reader.line_num, row[cause], row[effect]) for row in padded if any(row)
                    ]
        except csv.Error as error:
            raise DataError(f"Line {reader.line_num} is not CSV: {error}.") from error
    raise DataError("There is no header with the columns 'cause' and 'effect'. Add one.")
