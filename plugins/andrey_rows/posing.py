"""From arranged rows to the engine's problem, and from its edges back to the table's columns."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import attrs
import numpy as np

from andrey_core.edge import Edge
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.numerics.layout import canonical_layout, standardize
from andrey_core.parts import Problem, Settings
from andrey_core.table import Table
from andrey_rows.arrange import Arrangement

# A column's own last value is always fitted, and is listed if it explains this much.
LEAST_MEMORY = 0.01


class _Source(NamedTuple):
    """What one of a problem's columns stands for: a column (two, for a product) at a ``lag``, or
    its ``increment`` over the step before."""

    columns: tuple[int, ...]
    lag: int = 0
    increment: bool = False


class _Given(NamedTuple):
    """A column that is never caused, and the effects for which it is ``offered`` and ``kept``."""

    source: _Source
    values: Floats
    offered: Bools
    kept: Bools


class Posed(NamedTuple):
    """The table's ``rows`` that the ``problem`` has, and the ``sources`` of its columns.

    ``wandering`` is that of the arrangement, by the table's indices.
    """

    problem: Problem
    rows: Ints
    sources: list[_Source]
    wandering: dict[int, float]

    @property
    def columns(self) -> Ints:
        """The table's index of each column that the problem explains."""
        return np.ravel([each.columns for each in self.sources[: self.problem.size]])

    def in_table(self, edges: Iterable[Edge]) -> list[Edge]:
        """Those ``edges`` that start at a column of the table or at its past, by its indices."""
        found: dict[tuple[int, int, _Source], Edge] = {}
        for edge in (each for each in edges if each.cause < len(self.sources)):
            source, (effect,) = self.sources[edge.cause], self.sources[edge.effect].columns
            sign = edge.sign if len(source.columns) == 1 else "~"
            for cause in source.columns:
                found[cause, effect, source] = attrs.evolve(
                    edge, cause=cause, effect=effect, lag=source.lag, sign=sign
                )
        for column, memory in self.wandering.items():
            own = Edge(column, column, memory, "given", sign="+", lag=1)
            found[column, column, _Source((column,), 1)] = own
        # An increment and the value before it add up to the value itself, which is one edge.
        for (cause, effect, source), edge in list(found.items()):
            before = cause, effect, _Source((cause,), source.lag + 1)
            if source.increment and cause != effect and before in found:
                strength = max(edge.strength, found.pop(before).strength)
                found[cause, effect, source] = attrs.evolve(edge, strength=strength)
        strongest = {
            (edge.cause, edge.effect, edge.lag): edge
            for edge in sorted(found.values(), key=lambda each: each.strength)
        }
        return [e for e in strongest.values() if not e.own_past or e.strength >= LEAST_MEMORY]


def pose(
    table: Table, arranged: Arrangement, knowledge: Constraints, rows: int, settings: Settings
) -> Posed:
    """The problem on so many ``rows``, in a seeded layout that rests on the data alone."""
    present = arranged.present.copy() if arranged.wandering else arranged.present
    for column in arranged.wandering:
        present[:, column] -= arranged.past[:, arranged.lagged.index((column, 1))]
    layout = canonical_layout(present)
    drawn = np.random.default_rng(settings.seed).permutation(len(layout.rows))
    groups = None
    if arranged.groups is not None:
        # Units are numbered as they first come, so that their names decide nothing.
        _, first, codes = np.unique(
            arranged.groups[layout.rows[drawn]], return_index=True, return_inverse=True
        )
        kept = np.sort(np.argsort(first[codes], kind="stable")[:rows])
        drawn, groups = drawn[kept], first[codes[kept]]
    drawn = drawn[:rows]
    chosen, columns = layout.rows[drawn], arranged.columns[layout.columns]
    known, place = knowledge.take(columns), np.argsort(layout.columns)
    given = sorted(_given(arranged, chosen, place), key=lambda each: each.source)
    sources = [
        _Source((at,), 0, each in arranged.wandering) for at, each in enumerate(layout.columns)
    ]
    sources += [each.source for each in given]
    own = [table.columns[columns[each.columns[0]]] for each in sources]
    marks = np.zeros((2, len(given), len(columns)), bool)
    for at, each in enumerate(given):
        permitted = known.permitted_past[list(each.source.columns)].all(axis=0)
        marks[:, at] = (
            each.offered[layout.columns] & permitted,
            each.kept[layout.columns] & permitted,
        )
    problem = Problem(
        values=np.column_stack([layout.values[drawn], *(each.values for each in given)]),
        categories=np.array([each.kind == "category" and not each.ordered for each in own]),
        knowledge=known,
        labels=tuple(table.labels[at] for at in columns),
        settings=settings,
        given_permitted=marks[0],
        given_required=marks[1],
        controls=None if arranged.controls is None else arranged.controls[chosen],
        groups=groups,
        past=frozenset(range(len(columns), len(sources))),
        # Taking out a drift or the step before hides a column's ties, but not what they lost.
        recorded=table.values[np.ix_(arranged.rows[chosen], columns)]
        if given or arranged.control_names
        else None,
    )
    named = [each._replace(columns=tuple(columns[list(each.columns)].tolist())) for each in sources]
    wandering = {int(arranged.columns[at]): memory for at, memory in arranged.wandering.items()}
    return Posed(problem, arranged.rows[chosen], named, wandering)


def _given(arranged: Arrangement, rows: Ints, place: Ints) -> Iterator[_Given]:
    """The past, its increments and its products. ``place`` renumbers the columns."""
    pasts = dict(zip(arranged.lagged, arranged.past[rows].T, strict=True))
    nothing = np.zeros(len(place), bool)
    for (column, lag), offered, kept in zip(pasts, arranged.offered, arranged.kept, strict=True):
        source, values = _Source((int(place[column]),), lag), pasts[column, lag]
        if column in arranged.wandering:
            if (column, lag + 1) not in pasts:
                continue  # the oldest is there to make an increment
            change = standardize(values - pasts[column, lag + 1])
            yield _Given(source._replace(increment=True), change, offered, nothing)
        yield _Given(source, standardize(values), offered, kept)
    for pair, effects in arranged.products.items():
        product = standardize(pasts[pair[0], 1]) * standardize(pasts[pair[1], 1])
        source = _Source(tuple(sorted(place[list(pair)].tolist())), 1)
        yield _Given(source, standardize(product), np.isin(range(len(place)), effects), nothing)
