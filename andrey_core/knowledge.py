"""What the user already knows, and the same resolved against a table's columns."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import pairwise
from numbers import Integral
from typing import Any
from unicodedata import normalize

import attrs
import numpy as np

from andrey_core.errors import KnowledgeError, nearest
from andrey_core.graph import Label
from andrey_core.numerics import Bools, Ints

Statements = Sequence[Sequence[Label]]


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _groups(value: Any, field: attrs.Attribute) -> Any:
    if value is None:
        return field.default
    shape = "lists of columns" if field.name == "tiers" else "pairs of columns"
    if not _is_list(value):
        raise TypeError(f"Knowledge accepts a list of {shape} for {field.name}; got {value!r}.")
    groups = []
    for group in value:
        members = tuple(group) if _is_list(group) else (None,)
        valid = all(isinstance(m, str | Integral) and not isinstance(m, bool) for m in members)
        if not valid or (field.name != "tiers" and (len(members) != 2 or isinstance(group, set))):
            raise TypeError(
                f"Knowledge accepts {shape}, by name or index, in {field.name}; got {group!r}."
            )
        groups.append(tuple(str(m) if isinstance(m, str) else int(m) for m in members))
    return tuple(groups)


def _groups_field(default: Statements | None) -> Any:
    return attrs.field(default=default, converter=attrs.Converter(_groups, takes_field=True))


@attrs.frozen(kw_only=True)
class Knowledge:
    """Columns are given by name or index.

    ``required`` and ``forbidden`` hold (cause, effect) pairs. ``allowed``, if given, holds the only
    pairs that may be adjacent, either way round. No edge runs from one of ``tiers`` into an earlier
    one; a column in no tier is free.
    """

    required: Statements = _groups_field(())
    forbidden: Statements = _groups_field(())
    allowed: Statements | None = _groups_field(None)
    tiers: Statements = _groups_field(())

    def resolve(self, labels: Sequence[Label]) -> Constraints:
        """Turns names into indices, or spells out what contradicts what."""
        size = len(labels)
        index_of = ColumnFinder(labels)

        def matrix(key: str) -> Bools:
            marked = np.zeros((size, size), bool)
            for cause, effect in getattr(self, key):
                marked[index_of(cause, key), index_of(effect, key)] = True
            return marked

        tier = np.full(size, np.nan)
        for number, members in enumerate(self.tiers, 1):
            for column in (index_of(member, "tiers") for member in members):
                if tier[column] < number:
                    raise KnowledgeError(
                        f"The column {labels[column]!r} is in tiers {tier[column]:.0f} and "
                        f"{number}. Keep it in one."
                    )
                tier[column] = number
        earlier = tier[:, None] < tier
        bans = {
            "joins a column to itself": np.eye(size, dtype=bool),
            "is also forbidden": matrix("forbidden"),
            "runs from a later tier into an earlier one": earlier.T,
        }
        if self.allowed is not None:
            allowed = matrix("allowed")
            bans["is not among the allowed pairs"] = ~(allowed | allowed.T)
        required = matrix("required")
        for reason, banned in bans.items():
            for cause, effect in np.argwhere(required & banned):
                raise KnowledgeError(
                    f"The required edge {labels[cause]!r} -> {labels[effect]!r} {reason}. "
                    "Remove one of the two statements."
                )
        precedes = required | earlier
        if required.any():
            _refuse_cycles(precedes, required, labels)
        return Constraints(required, ~np.any(list(bans.values()), axis=0), precedes)


def _folded(name: str) -> str:
    """Without letter case, extra spaces, or the two ways to store an accent."""
    return " ".join(normalize("NFC", name).casefold().split())


class ColumnFinder:
    def __init__(self, labels: Sequence[Label]) -> None:
        self.labels = labels
        self.exact = {label: index for index, label in enumerate(labels)}
        self.numbered = all(isinstance(label, int) for label in labels)

    def __call__(self, column: Label, key: str) -> int:
        if column in self.exact:
            return self.exact[column]
        if isinstance(column, int):
            if 0 <= column < len(self.labels):
                return column
            raise KnowledgeError(
                f"The knowledge names column {column} in {key}, but the table's columns are "
                f"numbered 0 to {len(self.labels) - 1}."
            )
        alike = [label for label in self.labels if _folded(str(label)) == _folded(column)]
        if len(alike) == 1:
            return self.exact[alike[0]]
        hint = f" It could mean any of {alike}." if alike else nearest(column, self.labels)
        raise KnowledgeError(
            f"The knowledge names {column!r} in {key}, but the table has no such column.{hint}"
        )


def topological_order(precedes: Bools) -> tuple[int, ...]:
    """An order that puts ``i`` before ``j`` wherever ``precedes[i, j]``."""
    earlier = {column: np.flatnonzero(row).tolist() for column, row in enumerate(precedes.T)}
    return tuple(TopologicalSorter(earlier).static_order())


def _refuse_cycles(precedes: Bools, required: Bools, labels: Sequence[Label]) -> None:
    try:
        topological_order(precedes)
    except CycleError as error:
        cycle = error.args[1]
        steps = [
            f"{labels[first]!r} -> {labels[second]!r} is required"
            if required[first, second]
            else f"{labels[first]!r} is in an earlier tier than {labels[second]!r}"
            for first, second in pairwise(cycle)
        ]
        raise KnowledgeError(
            f"The knowledge forms a cycle: {'; '.join(steps)}. Remove one of these."
        ) from None


@attrs.frozen(eq=False)
class Constraints:
    """Knowledge as components see it: consistent boolean matrices, read ``[cause, effect]``.

    A graph holds every ``required`` edge and only ``permitted`` ones, and its order puts ``i``
    before ``j`` wherever ``precedes[i, j]`` (tiers and required edges; not transitively closed).
    """

    required: Bools
    permitted: Bools
    precedes: Bools

    @classmethod
    def none(cls, columns: int) -> Constraints:
        return Knowledge().resolve(range(columns))

    def take(self, columns: Sequence[int] | Ints) -> Constraints:
        """The constraints among ``columns``, in that order."""
        indices = np.asarray(columns, int)
        block = np.ix_(indices, indices)
        return Constraints(self.required[block], self.permitted[block], self.precedes[block])

    def fixes(self, cause: int, effect: int) -> bool:
        """Whether knowledge alone settles that an edge between the two runs this way."""
        if not self.permitted[effect, cause]:
            return True
        later = frontier = self.precedes[cause]
        while frontier.any():
            frontier = self.precedes[frontier].any(axis=0) & ~later
            later = later | frontier
        return bool(later[effect])

    def breach(self, adjacency: Ints, order: Sequence[int]) -> tuple[str, int, int] | None:
        """The first way in which a graph and its order break the constraints, or each other."""
        position = np.argsort(order)
        forward, present = position[:, None] < position, adjacency.astype(bool)
        faults = {
            "lacks the required edge": self.required & ~present,
            "has the ruled-out edge": present & ~self.permitted,
            "has an order against the knowledge": self.precedes & ~forward,
            "has an order against its own edge": present & ~forward,
        }
        for fault, pairs in faults.items():
            for cause, effect in np.argwhere(pairs):
                return fault, int(cause), int(effect)
        return None
