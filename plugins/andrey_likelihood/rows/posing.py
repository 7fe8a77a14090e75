"""From arranged rows to the engine's problem, and from its edges back to the table's columns."""

from collections.abc import Iterable
from typing import NamedTuple

import attrs
import numpy as np

from andrey_core.edge import Edge
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.numerics.layout import canonical_layout, standardize
from andrey_core.table import Table
from andrey_likelihood.problem import Problem
from andrey_likelihood.rows.arrange import Arrangement

# A column's own last value is always fitted, and is listed if it explains this much.
LEAST_MEMORY = 0.01


class Posed(NamedTuple):
    """The table's ``rows`` that the ``problem`` has. For each of its columns, ``sources`` has the
    table's column (two, for a product) and ``lags`` the lag."""

    problem: Problem
    rows: Ints
    sources: list[tuple[int, ...]]
    lags: list[int]

    @property
    def columns(self) -> Ints:
        """The table's index of each column that the problem explains."""
        return np.ravel(self.sources[: self.problem.size])

    def in_table(self, edges: Iterable[Edge]) -> list[Edge]:
        """Those ``edges`` that start at a column of the table or at its past, by its indices."""
        found: dict[tuple[int, int, int], Edge] = {}
        for edge in sorted(edges, key=lambda each: each.strength):
            if edge.cause >= len(self.sources):
                continue
            causes, (effect,) = self.sources[edge.cause], self.sources[edge.effect]
            lag, sign = self.lags[edge.cause], edge.sign if len(causes) == 1 else "~"
            for cause in causes:
                found[cause, effect, lag] = attrs.evolve(
                    edge, cause=cause, effect=effect, lag=lag, sign=sign
                )
        return [e for e in found.values() if not e.own_past or e.strength >= LEAST_MEMORY]


def pose(
    table: Table, arranged: Arrangement, knowledge: Constraints, rows: int, seed: int
) -> Posed:
    """The problem on so many ``rows``, in a seeded layout that rests on the data alone."""
    layout = canonical_layout(arranged.present)
    drawn = np.random.default_rng(seed).permutation(len(layout.rows))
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
    own, place = [table.columns[each] for each in columns], np.argsort(layout.columns)
    sources, lags, given, offered, kept = _given(arranged, chosen, place)
    categories = np.array([each.kind == "category" and not each.ordered for each in own])
    known = knowledge.take(columns)
    permitted = np.array([known.permitted_past[list(each)].all(axis=0) for each in sources], bool)
    permitted = permitted.reshape(offered.shape)
    problem = Problem(
        values=np.hstack([layout.values[drawn], given]),
        categories=np.append(categories, categories[[each[0] for each in sources]]),
        knowledge=known,
        seed=seed,
        given_permitted=offered[:, layout.columns] & permitted,
        given_required=kept[:, layout.columns] & permitted,
        controls=None if arranged.controls is None else arranged.controls[chosen],
        groups=groups,
    )
    sources = [(at,) for at in range(len(columns))] + sources
    named = [tuple(columns[list(each)].tolist()) for each in sources]
    return Posed(problem, arranged.rows[chosen], named, [0] * len(columns) + lags)


def _given(
    arranged: Arrangement, rows: Ints, place: Ints
) -> tuple[list[tuple[int, ...]], list[int], Floats, Bools, Bools]:
    """The sources, lags and values of the past columns and their products, and for which effects
    each is offered and kept. They follow the order of the layout, where ``place`` puts a column."""
    past, last = standardize(arranged.past[rows]), {}
    entries = []
    for at, (column, lag) in enumerate(arranged.lagged):
        entries.append(
            ((place[column],), lag, past[:, at], arranged.offered[at], arranged.kept[at])
        )
        last.setdefault(column, past[:, at])
    for (one, other), effects in arranged.products.items():
        offered = np.isin(np.arange(len(place)), effects)
        product = standardize(last[one] * last[other])
        entries.append((tuple(sorted(place[[one, other]])), 1, product, offered, offered & False))
    entries.sort(key=lambda each: each[:2])
    sources, lags, values, offered, kept = ([each[at] for each in entries] for at in range(5))
    marks = np.array([offered, kept], bool).reshape(2, -1, len(place))
    return sources, lags, np.reshape(values, (-1, len(rows))).T, *marks
