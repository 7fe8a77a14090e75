"""What the user already knows, and the same resolved against a table's columns."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise
from numbers import Integral
from typing import Any

import attrs
import numpy as np

from andrey_core.column import ColumnFinder, Label
from andrey_core.design import as_indices
from andrey_core.edge import TWO_HEADS, Edge
from andrey_core.errors import KnowledgeError, nearest
from andrey_core.graph import Graph
from andrey_core.numerics import Bools, Ints

Statements = Sequence[Sequence[Label]]


def _is_list(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping)


def _columns(value: Any, key: str, shape: str) -> tuple[Label, ...]:
    members = tuple(value) if _is_list(value) else (None,)
    if not all(isinstance(m, str | Integral) and not isinstance(m, bool) for m in members):
        raise TypeError(f"Knowledge accepts {shape}, by name or index, in {key}; got {value!r}.")
    return tuple(str(m) if isinstance(m, str) else int(m) for m in members)


def _groups(value: Any, field: attrs.Attribute) -> Any:
    if value is None:
        return field.default
    pairs = field.name not in ("tiers", "before", "hidden")
    shape = "pairs of columns" if pairs else "lists of columns"
    if not _is_list(value):
        raise TypeError(f"Knowledge accepts a list of {shape} for {field.name}; got {value!r}.")
    groups = []
    for group in value:
        groups.append(_columns(group, field.name, shape))
        if pairs and (len(groups[-1]) != 2 or isinstance(group, set)):
            raise TypeError(f"Knowledge accepts {shape} in {field.name}; got {group!r}.")
    return tuple(groups)


def _group(value: Any, field: attrs.Attribute) -> Any:
    """A single column may stand without its brackets."""
    if value is None:
        return ()
    return _columns([value] if isinstance(value, str | Integral) else value, field.name, "columns")


def _field(convert: Callable[..., Any], default: Any) -> Any:
    return attrs.field(default=default, converter=attrs.Converter(convert, takes_field=True))


@attrs.frozen(kw_only=True)
class Knowledge:
    """What is known before the data are seen. Columns are given by name or index.

    Args:
        required: (cause, effect) pairs that are edges.
        forbidden: (cause, effect) pairs that are not; the reverse edge may be.
        allowed: If given, the only pairs that may be linked, either way round.
        tiers: Lists of columns. No edge runs into an earlier tier; a column in none is free.
        first: Columns that no other column causes, such as age or an assigned treatment.
        last: Columns that cause no other, such as death.
        before: Lists of columns, each earliest first. Unlike tiers, the lists say nothing of
            each other.
        hidden: Groups of columns that each share a hidden cause. ``[]`` says that nothing is
            hidden, and None lets the data decide.

    >>> known = Knowledge(first=["age"], forbidden=[("pain", "dose")])
    >>> known.resolve(["age", "dose", "pain"]).permitted.astype(int).tolist()
    [[0, 1, 1], [0, 0, 1], [0, 0, 0]]
    """

    required: Statements = _field(_groups, ())
    forbidden: Statements = _field(_groups, ())
    allowed: Statements | None = _field(_groups, None)
    tiers: Statements = _field(_groups, ())
    first: Sequence[Label] = _field(_group, ())
    last: Sequence[Label] = _field(_group, ())
    before: Statements = _field(_groups, ())
    hidden: Statements | None = _field(_groups, None)

    @classmethod
    def of(cls, statements: Mapping[str, Any]) -> Knowledge:
        """From ``statements`` by their keys, as a file has them. Any fault is a ``KnowledgeError``.

        >>> Knowledge.of({"first": "age"}).first
        ('age',)
        """
        keys = attrs.fields_dict(cls)
        for key in (key for key in statements if key not in keys):
            raise KnowledgeError(
                f"Knowledge has no key {key!r}.{nearest(key, keys)} It accepts: {', '.join(keys)}."
            )
        try:
            return cls(**statements)
        except TypeError as error:
            raise KnowledgeError(str(error)) from error

    def resolve(self, labels: Sequence[Label]) -> Constraints:
        """The ``Constraints`` among ``labels``, or a ``KnowledgeError`` on a contradiction.

        >>> known = Knowledge(first=["age"]).resolve(["age", "pay"])
        >>> known.permitted.tolist()
        [[False, True], [False, False]]
        """
        marked = _Marker(labels)
        first, last = marked.columns(self.first, "first"), marked.columns(self.last, "last")
        for column in np.flatnonzero(first & last).tolist():
            raise KnowledgeError(f"The column {labels[column]!r} is both first and last. Keep one.")
        other = ~np.eye(len(labels), dtype=bool)
        at_any_lag = {
            "is also forbidden": marked.pairs(self.forbidden, "forbidden"),
            "runs into a column that is first": other & first,
            "starts at a column that is last": other & last[:, None],
        }
        if self.allowed is not None:
            allowed = marked.pairs(self.allowed, "allowed")
            at_any_lag["is not among the allowed pairs"] = other & ~(allowed | allowed.T)
        earlier = marked.earlier(self.tiers)
        bans = {"joins a column to itself": ~other, **at_any_lag}
        bans["runs from a later tier into an earlier one"] = earlier.T
        steps = (step for chain in self.before for step in combinations(chain, 2))
        before = marked.pairs(list(steps), "before")
        bans["runs against the order in 'before'"] = before.T
        required = marked.pairs(self.required, "required")
        for reason, banned in bans.items():
            for cause, effect in np.argwhere(required & banned):
                raise KnowledgeError(
                    f"The required edge {labels[cause]!r} -> {labels[effect]!r} {reason}. "
                    "Remove one of the two statements."
                )
        precedes = required | earlier | before
        if required.any() or before.any():
            _refuse_cycles(precedes, required, before, labels)
        # A first column leads the order even from a later tier: it has no edge with an earlier one.
        precedes[:, first] = precedes[last] = False
        precedes |= np.outer(first, ~first) | np.outer(~last, last)
        return Constraints(
            required,
            ~np.any(list(bans.values()), axis=0),
            precedes,
            permitted_past=~np.any(list(at_any_lag.values()), axis=0),
            hidden=None if self.hidden is None else tuple(map(marked.group, self.hidden)),
        )


class _Marker:
    """Turns statements into arrays over a table's columns."""

    def __init__(self, labels: Sequence[Label]) -> None:
        self.labels, self.finder = labels, ColumnFinder(labels)

    def index(self, column: Label, key: str) -> int:
        if (index := self.finder.get(column)) is None:
            name = f"column {column}" if isinstance(column, int) else repr(column)
            raise KnowledgeError(
                f"The knowledge names {name} in {key}, but the table has no such column."
                + self.finder.hint(column)
            )
        return index

    def columns(self, columns: Iterable[Label], key: str) -> Bools:
        return np.isin(range(len(self.labels)), [self.index(each, key) for each in columns])

    def pairs(self, pairs: Statements, key: str) -> Bools:
        marked = np.zeros((len(self.labels),) * 2, bool)
        for cause, effect in pairs:
            marked[self.index(cause, key), self.index(effect, key)] = True
        return marked

    def earlier(self, tiers: Statements) -> Bools:
        tier = np.full(len(self.labels), np.nan)
        for number, members in enumerate(tiers, 1):
            for column in (self.index(member, "tiers") for member in members):
                if tier[column] < number:
                    raise KnowledgeError(
                        f"The column {self.labels[column]!r} is in tiers {tier[column]:.0f} and "
                        f"{number}. Keep it in one."
                    )
                tier[column] = number
        return tier[:, None] < tier

    def group(self, members: Sequence[Label]) -> tuple[int, ...]:
        if len(group := np.flatnonzero(self.columns(members, "hidden"))) < 2:
            raise KnowledgeError(
                f"A hidden cause drives at least two columns; the knowledge gives {list(members)}."
            )
        return as_indices(group)


def topological_order(precedes: Bools) -> tuple[int, ...]:
    """An order that puts ``i`` before ``j`` wherever ``precedes[i, j]``.

    >>> topological_order(np.array([[False, False], [True, False]]))
    (1, 0)
    """
    earlier = {column: np.flatnonzero(row).tolist() for column, row in enumerate(precedes.T)}
    return tuple(TopologicalSorter(earlier).static_order())


def _refuse_cycles(
    precedes: Bools, required: Bools, before: Bools, labels: Sequence[Label]
) -> None:
    try:
        topological_order(precedes)
    except CycleError as error:
        cycle = error.args[1]
        steps = [
            f"{labels[first]!r} -> {labels[second]!r} is required"
            if required[first, second]
            else f"{labels[first]!r} comes before {labels[second]!r}"
            if before[first, second]
            else f"{labels[first]!r} is in an earlier tier than {labels[second]!r}"
            for first, second in pairwise(cycle)
        ]
        raise KnowledgeError(
            f"The knowledge forms a cycle: {'; '.join(steps)}. Remove one of these."
        ) from None


@attrs.frozen(eq=False)
class Constraints:
    """Knowledge as components see it: consistent boolean matrices, read ``[cause, effect]``.

    Args:
        required: Edges that the graph has; in a series, at some lag.
        permitted: The only edges that it may have at lag 0.
        precedes: Its order puts ``i`` before ``j`` wherever this holds. Not transitively closed.
        permitted_past: The only edges that it may have at a lag, where tiers bar nothing.
        hidden: The groups of columns stated to share a hidden cause. An empty tuple says that
            nothing is hidden, and None that the data decide.

    >>> known = Knowledge(tiers=[["rain"], ["crop"]]).resolve(["rain", "crop"])
    >>> known.fixes(0, 1), bool(known.permitted[1, 0]), bool(known.permitted_past[1, 0])
    (True, False, True)
    """

    required: Bools
    permitted: Bools
    precedes: Bools
    permitted_past: Bools = attrs.Factory(
        lambda self: self.permitted | np.eye(len(self.permitted), dtype=bool), takes_self=True
    )
    hidden: tuple[tuple[int, ...], ...] | None = None

    @classmethod
    def none(cls, columns: int) -> Constraints:
        """The constraints of no knowledge, among that many ``columns``.

        >>> Constraints.none(2).permitted.tolist()
        [[False, True], [True, False]]
        """
        return Knowledge().resolve(range(columns))

    @property
    def needed(self) -> Bools:
        """Marks the columns at either end of a required edge."""
        return (self.required | self.required.T).sum(axis=0) > 0

    def take(self, columns: Sequence[int] | Ints) -> Constraints:
        """The constraints among ``columns``, in that order.

        >>> known = Knowledge(first=["age"]).resolve(["age", "pay"])
        >>> known.take([1, 0]).permitted.tolist()
        [[False, False], [True, False]]
        """
        indices = np.asarray(columns, int)
        block = np.ix_(indices, indices)
        groups = (as_indices(np.flatnonzero(np.isin(indices, each))) for each in self.hidden or ())
        return Constraints(
            self.required[block],
            self.permitted[block],
            self.precedes[block],
            self.permitted_past[block],
            None if self.hidden is None else tuple(group for group in groups if len(group) > 1),
        )

    def fixes(self, cause: int, effect: int) -> bool:
        """Whether knowledge alone settles that a link runs from ``cause`` to ``effect``.

        >>> known = Knowledge(first=["age"]).resolve(["age", "pay"])
        >>> known.fixes(0, 1), known.fixes(1, 0)
        (True, False)
        """
        if not self.permitted[effect, cause]:
            return True
        # Not networkx: importing it would take longer than a small fit.
        later = frontier = self.precedes[cause]
        while frontier.any():
            frontier = self.precedes[frontier].any(axis=0) & ~later
            later = later | frontier
        return bool(later[effect])

    def breach(self, graph: Graph, order: Sequence[int]) -> tuple[str, int, int] | None:
        """The first way in which a ``graph`` and its ``order`` break these, or each other.

        Returns:
            The fault in words, with its cause and its effect; None if there is none.

        >>> known = Knowledge(first=["age"]).resolve(["age", "pay"])
        >>> known.breach(Graph(("age", "pay"), [Edge(0, 1, 0.5)]), [0, 1]) is None
        True
        """
        position = np.argsort(order)
        forward = position[:, None] < position

        def marked(edges: Iterable[Edge]) -> Bools:
            matrix = np.zeros_like(forward)
            for edge in edges:
                matrix[edge.cause, edge.effect] = True
            return matrix

        ordered = marked(graph.ordered_edges())
        lagged = marked(edge for edge in graph.edges if edge.lag)
        # Two heads claim no edge; any other link needs a way that it may run.
        linked = marked(e for e in graph.edges if not e.lag and e.marks != TWO_HEADS)
        faults = {
            "lacks the required edge": self.required & ~ordered & ~lagged,
            "has the ruled-out edge": (ordered & ~self.permitted)
            | (lagged & ~self.permitted_past)
            | (linked & ~self.permitted & ~self.permitted.T),
            "has an order against the knowledge": self.precedes & ~forward,
            "has an order against its own edge": ordered & ~forward,
        }
        for fault, pairs in faults.items():
            for cause, effect in np.argwhere(pairs):
                return fault, int(cause), int(effect)
        if self.hidden == () and graph.hidden:
            cause, effect, *_ = graph.hidden[0].effects
            return "has a ruled-out hidden cause behind", cause, effect
        return None
