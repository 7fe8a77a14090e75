"""Chooses columns, and narrows what is known of the whole table to them."""

import re
import warnings
from collections.abc import Container, Iterable, Iterator, Sequence
from typing import Any

import attrs

from andrey_core.column import ColumnFinder
from andrey_core.errors import ConfigError, DataWarning
from andrey_core.graph import Label
from andrey_core.knowledge import Knowledge
from andrey_core.roles import Roles


def chosen(
    labels: Sequence[Label],
    columns: Iterable[Label] | None,
    drop: Iterable[Label],
    needed: Iterable[Label] = (),
) -> list[int]:
    """The indices of ``columns`` (of all, if None), in that order, less those of ``drop``.

    Columns that are ``needed`` for a role stay, whatever the choice.
    """
    wanted = range(len(labels)) if columns is None else list(indices(labels, columns, "columns"))
    if len(set(wanted)) < len(wanted):
        twice = next(index for index in wanted if wanted.count(index) > 1)
        raise ConfigError(f"The column {labels[twice]!r} is named twice.", ("columns",))
    dropped = set(indices(labels, drop, "drop"))
    roles = [labels.index(label) for label in needed]
    kept = [index for index in wanted if index not in dropped or index in roles]
    if len(kept) < min(2, len(labels)):
        raise ConfigError(f"Keep at least 2 columns; the choice leaves {len(kept)}.", ("columns",))
    return kept + [index for index in roles if index not in kept]


def indices(labels: Sequence[Label], names: Iterable[Label], key: str) -> Iterator[int]:
    """Text that is no column's name may be an index, or several names with commas between."""
    index_of = ColumnFinder(labels)
    longest = 1 + max((str(label).count(",") for label in labels), default=0)
    for name in names:
        if isinstance(name, int):
            yield index_of(name, key)
            continue
        pieces = name.split(",")
        while pieces:
            # A name may hold commas itself, so the longest run of pieces that is one is taken.
            runs = (pieces[:count] for count in range(min(longest, len(pieces)), 1, -1))
            run = next((run for run in runs if index_of.get(",".join(run)) is not None), pieces[:1])
            text, pieces = ",".join(run), pieces[len(run) :]
            if index_of.get(text) is not None:
                yield index_of(text, key)
            elif text := text.strip():
                yield index_of(int(text) if re.fullmatch(r"\d{1,9}", text) else text, key)


def named(labels: Sequence[Label], names: Iterable[Label], key: str) -> list[Label]:
    """The same as ``indices``, in the table's own spelling."""
    return [labels[index] for index in indices(labels, names, key)]


def one(labels: Sequence[Label], name: Label, key: str) -> Label:
    if len(found := named(labels, [name], key)) != 1:
        raise ConfigError(f"Give one column; got {name!r}.", (key,))
    return found[0]


def spelt_roles(roles: Roles, labels: Sequence[Label]) -> Roles:
    """The roles by name, since an index would shift with the choice of columns."""
    columns: dict[str, Any] = {key: one(labels, name, key) for key, name in roles.columns.items()}
    targets = {at: named(labels, hit, "targets") for at, hit in (roles.targets or {}).items()}
    return attrs.evolve(roles, **columns, targets=targets or None)


def narrow_roles(roles: Roles, kept: Container[Label]) -> Roles:
    """A condition whose targets are all left out may act anywhere among the rest."""
    stated = roles.targets or {}
    targets = {level: [each for each in hit if each in kept] for level, hit in stated.items()}
    known = {level: hit for level, hit in targets.items() if hit or not stated[level]}
    return attrs.evolve(roles, targets=known or None)


def narrow_knowledge(knowledge: Knowledge, labels: Sequence[Label], kept: list[int]) -> Knowledge:
    """The knowledge is checked against every column, so a misspelt name is still an error."""
    knowledge.resolve(labels)
    index_of, inside = ColumnFinder(labels), set(kept)

    def within(group: Iterable[Label]) -> tuple[Label, ...]:
        indices = (index_of(column, "knowledge") for column in group)
        return tuple(labels[index] for index in indices if index in inside)

    def pairs(groups: Iterable[Iterable[Label]]) -> tuple[tuple[Label, ...], ...]:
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
        before=tuple(map(within, knowledge.before)),
        hidden=knowledge.hidden and [g for g in map(within, knowledge.hidden) if len(g) > 1],
    )
