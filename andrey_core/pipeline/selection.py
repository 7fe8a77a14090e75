"""Chooses columns, and narrows what is known of the whole table to them."""

import re
import warnings
from collections.abc import Iterable, Iterator, Sequence

from andrey_core.column import ColumnFinder
from andrey_core.errors import ConfigError, DataError, DataWarning, nearest
from andrey_core.graph import Label
from andrey_core.knowledge import Knowledge, Statements


def chosen(
    labels: Sequence[Label], columns: Iterable[Label] | None, drop: Iterable[Label]
) -> list[int]:
    """The indices of ``columns`` (of all, if None), in that order, less those of ``drop``."""
    wanted = range(len(labels)) if columns is None else list(_indices(labels, columns, "columns"))
    if len(set(wanted)) < len(wanted):
        twice = next(index for index in wanted if wanted.count(index) > 1)
        raise ConfigError(f"The column {labels[twice]!r} is named twice.", ("columns",))
    dropped = set(_indices(labels, drop, "drop"))
    if len(kept := [index for index in wanted if index not in dropped]) < min(2, len(labels)):
        raise ConfigError(f"Keep at least 2 columns; the choice leaves {len(kept)}.", ("columns",))
    return kept


def _indices(labels: Sequence[Label], names: Iterable[Label], key: str) -> Iterator[int]:
    """Text that is no column's name may be an index, or several names with commas between."""
    index_of = ColumnFinder(labels)
    for name in names:
        if isinstance(name, int) or index_of.get(name) is not None:
            yield index_of(name, key)
        elif "," in name:
            yield from _indices(labels, filter(None, map(str.strip, name.split(","))), key)
        else:
            yield index_of(int(name) if re.fullmatch(r"\d{1,9}", name) else name, key)


def narrow_knowledge(knowledge: Knowledge, labels: Sequence[Label], kept: list[int]) -> Knowledge:
    """The knowledge is checked against every column, so a misspelt name is still an error."""
    knowledge.resolve(labels)
    index_of, inside = ColumnFinder(labels), set(kept)

    def within(group: Iterable[Label]) -> tuple[Label, ...]:
        indices = (index_of(column, "knowledge") for column in group)
        return tuple(labels[index] for index in indices if index in inside)

    def pairs(groups: Statements) -> Statements:
        return tuple(pair for pair in map(within, groups) if len(pair) == 2)

    for cause, effect in (edge for edge in knowledge.required if len(within(edge)) < 2):
        warnings.warn(
            f"The required edge {cause!r} -> {effect!r} is left out with its column.",
            DataWarning,
            stacklevel=2,
        )
    return Knowledge(
        required=pairs(knowledge.required),
        forbidden=pairs(knowledge.forbidden),
        allowed=None if knowledge.allowed is None else pairs(knowledge.allowed),
        tiers=tuple(map(within, knowledge.tiers)),
        first=within(knowledge.first),
        last=within(knowledge.last),
        hidden=knowledge.hidden and [g for g in map(within, knowledge.hidden) if len(g) > 1],
    )


def narrow_graph(
    edges: Iterable[tuple[str, str]], labels: Sequence[Label], kept: list[int]
) -> list[tuple[Label, Label]]:
    """The edges of a true graph that join two kept columns, in the table's own spelling."""
    index_of, inside = ColumnFinder(labels), set(kept)

    def index(name: str) -> int:
        try:
            return index_of(name, "truth")
        except ConfigError:
            raise DataError(
                f"The true graph names {name!r}, but the table has no such column."
                f"{nearest(name, labels)}"
            ) from None

    ends = [(index(cause), index(effect)) for cause, effect in edges]
    return [(labels[cause], labels[effect]) for cause, effect in ends if {cause, effect} <= inside]
