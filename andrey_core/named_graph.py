"""A graph by its columns' names, from any source, in the form in which two are compared."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import attrs

from andrey_core.column import folded
from andrey_core.display import safe
from andrey_core.edge import ARROW, TWO_HEADS, Marks
from andrey_core.errors import DataError, nearest
from andrey_core.graph import LEANING_KINDS, Graph
from andrey_core.result import Result

Name = Hashable
# In an edge list, this column tells a row that starts at a column from one that does not.
CAUSE_IS, COLUMN, HIDDEN, CONDITION = "cause_is", "column", "hidden", "condition"
INTERVENTION = "intervention"


class Link(NamedTuple):
    """An edge from ``cause`` to ``effect`` by name, ``lag`` steps later.

    Its ``direction`` is ``settled``, only ``leaning``, or ``open``.

    >>> Link("rain", "crop", 2).direction
    'settled'
    """

    cause: Name
    effect: Name
    lag: int = 0
    direction: str = "settled"


def _links(links: Iterable[Link]) -> tuple[Link, ...]:
    return tuple(link for link in links if link.cause != link.effect)


def _groups(groups: Iterable[Iterable[Name]]) -> tuple[tuple[Name, ...], ...]:
    return tuple(members for group in groups if len(members := tuple(group)) > 1)


@attrs.frozen
class NamedGraph:
    """What a result, a file or a simulation says. Unlike a ``Graph``, it may have any cycle.

    Args:
        links: ``Link`` values. A column's own past is left out.
        hidden: For each hidden cause, the columns that it drives.
        targets: For each condition, the columns whose own mechanism it changes.
        columns: Every column, also those with no link; None if the source does not list them.

    >>> NamedGraph.of([("rain", "crop"), ("crop", "price", 1)]).links[1]
    Link(cause='crop', effect='price', lag=1, direction='settled')
    """

    links: tuple[Link, ...] = attrs.field(converter=_links)
    hidden: tuple[tuple[Name, ...], ...] = attrs.field(default=(), converter=_groups, kw_only=True)
    targets: Mapping[str, Sequence[Name]] = attrs.field(factory=dict, kw_only=True)
    columns: Sequence[Name] | None = attrs.field(default=None, kw_only=True)

    @classmethod
    def of(cls, source: NamedGraph | Result | Graph | Iterable[Sequence[Any]]) -> NamedGraph:
        """The graph of a ``source``: a result, a graph, or (cause, effect[, lag or type]) edges."""
        if isinstance(source, NamedGraph):
            return source
        if isinstance(source, Result):
            targets: dict[str, list[Name]] = {}
            for change in source.ranked_changes:
                targets.setdefault(change.condition, []).append(change.column)
            return attrs.evolve(cls.of(source.structure), targets=targets)
        if isinstance(source, Graph):
            labels, leans = source.labels, source.kind in LEANING_KINDS
            marked = [
                (
                    labels[e.cause],
                    labels[e.effect],
                    e.lag,
                    None if leans and not e.directed else e.marks,
                )
                for e in source.edges
            ]
            hidden = [[labels[effect] for effect in cause.effects] for cause in source.hidden]
            return cls.of_marked(marked, hidden, columns=labels)
        return cls.of_marked(map(_marked, source))

    @classmethod
    def of_marked(
        cls,
        edges: Iterable[tuple[Name, Name, int, Marks | None]],
        hidden: Iterable[Iterable[Name]] = (),
        **more: Any,
    ) -> NamedGraph:
        """The graph of ``edges`` as (cause, effect, lag, marks); without marks, one only leans.

        Two heads are a hidden cause and no link. A lone head after a circle, which says that the
        other way is ruled out, leans; an edge with no head is open. ``hidden`` and ``more`` are
        arguments of the class.
        """
        links, groups = [], list(hidden)
        for cause, effect, lag, marks in edges:
            if marks == TWO_HEADS:
                groups.append(dict.fromkeys((cause, effect)))
            elif marks is None:
                links.append(Link(cause, effect, lag, "leaning"))
            else:
                if marks[0] == "arrow":
                    cause, effect, marks = effect, cause, (marks[1], marks[0])
                direction = {ARROW: "settled", ("circle", "arrow"): "leaning"}.get(marks, "open")
                links.append(Link(cause, effect, lag, direction))
        return cls(links, hidden=groups, **more)

    @property
    def names(self) -> list[Name]:
        """Every column that it lists or speaks of."""
        groups = [self.columns or (), *(link[:2] for link in self.links), *self.hidden]
        return list(dict.fromkeys(n for group in [*groups, *self.targets.values()] for n in group))

    def spelt_as(self, other: NamedGraph) -> NamedGraph:
        """This graph with the names of ``other``, where they differ only as a file changes them.

        Raises a ``DataError`` for a name that ``other``, if it lists its columns, does not have.
        """
        spelt = _spelt(self.names, other.names, complete=other.columns is not None)
        condition = _spelt(self.targets, other.targets, complete=False)
        if other.columns is not None:
            known = set(other.columns)
            for name in (name for name in spelt.values() if name not in known):
                raise DataError(
                    f"The true graph names {name!r}, but there is no such column."
                    f"{nearest(name, other.columns)}"
                )
        return NamedGraph(
            [Link(spelt[each.cause], spelt[each.effect], *each[2:]) for each in self.links],
            hidden=[[spelt[name] for name in group] for group in self.hidden],
            targets={condition[c]: [spelt[n] for n in hit] for c, hit in self.targets.items()},
        )

    def among(self, columns: Iterable[Name]) -> NamedGraph:
        """The part that speaks only of ``columns``."""
        kept = set(columns)
        return NamedGraph(
            [link for link in self.links if kept.issuperset(link[:2])],
            hidden=[[name for name in group if name in kept] for group in self.hidden],
            targets={c: [name for name in hit if name in kept] for c, hit in self.targets.items()},
        )


def _marked(edge: Sequence[Any]) -> tuple[Name, Name, int, Marks | None]:
    """The types are those of ``oriented_edges``, which lists an undirected edge as it leans."""
    cause, effect, third = (*edge, 0)[:3]
    if isinstance(third, str):
        return cause, effect, 0, {"directed": ARROW, "bidirected": TWO_HEADS}.get(third)
    return cause, effect, int(third), ARROW


def _spelt(names: Collection[Any], known: Collection[Any], complete: bool) -> dict[Any, Any]:
    """Each name as ``known`` has it: the same, as a file holds it, or else in another case.

    Unless ``known`` is ``complete``, a second spelling may be a column that it does not mention.
    """
    exact = {safe(name): name for name in known} | {name: name for name in known}
    found = {name: exact[key] for name in names for key in (safe(name), name) if key in exact}
    taken = set() if complete else set(found.values())
    alike = {folded(safe(name)): name for name in known if name not in taken}
    return {name: found.get(name, alike.get(folded(safe(name)), name)) for name in names}
