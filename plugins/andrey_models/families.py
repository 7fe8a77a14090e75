"""Each column with its causes, as plain columns of one table, whatever the design of the rows."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import numpy as np

from andrey_core.column import Column
from andrey_core.design import Design
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.parts import Timeline
from andrey_core.protocols import RowModel
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_models.arrays import group_means

# A column with fewer values keeps them: less a drift, its levels would be smeared into numbers.
LEAST_VALUES_DETRENDED = 12


class Families(NamedTuple):
    """``table`` has the columns of the data, less their drifts and seasons, and then their pasts.

    ``causes`` are keyed by effect, in causal order. ``units`` has each row's unit, if any, and
    ``places`` the index in ``table`` of each (column, lag) that is a cause.

    >>> table = Table.from_data({"rain": [1, 2], "crop": [3, 5]})
    >>> families(table, Result.of(table, [], [1, 0])).causes
    {1: [], 0: []}
    """

    table: Table
    causes: dict[int, list[int]]
    units: Ints | None
    places: dict[tuple[int, int], int]


def design_taken(table: Table, result: Result) -> Design:
    """The design that the ``result`` took; that of the ``table``, from a method that does not say.

    >>> table = Table.from_data([[1, 2], [3, 5]])
    >>> design_taken(table, Result.of(table, [], [0, 1], design=Design(time=True))).time
    True
    """
    return table.design if result.design == Design() else result.design


def families(table: Table, result: Result, row_model: RowModel | None = None) -> Families:
    """The families of the graph in ``result``, whose data are ``table``.

    The rows are placed by the ``row_model``, which by default is the result's own.

    >>> from andrey_core.edge import Edge
    >>> table, edges = Table.from_data({"x": range(30), "y": range(30)}), [Edge(0, 1, 0.5, lag=2)]
    >>> found = families(table, Result.of(table, edges, [0, 1], design=Design(time=True)))
    >>> [found.table.labels[cause] for cause in found.causes[1]]
    ['x (lag 2)']
    """
    design, edges = design_taken(table, result), result.structure.edges
    lagged = sorted({(edge.cause, edge.lag) for edge in edges if edge.lag})
    place = {each: table.shape[1] + at for at, each in enumerate(lagged)}
    causes: dict[int, list[int]] = {
        column: []
        for column in result.ordering
        if table.labels[column] not in result.set_aside and column not in design.role_columns
    }
    for edge in edges:
        causes[edge.effect].append(place[edge.cause, edge.lag] if edge.lag else edge.cause)
    changed = {change.column for change in result.ranked_changes}
    for column, its_causes in causes.items():
        if table.labels[column] in changed and design.condition not in (None, *its_causes):
            its_causes.append(design.role_columns[-1])
    units, line, trends = (row_model or result.part("row_model")).index(table, design)
    if trends is not None:
        table = _detrended(table, trends, set(causes) - set(design.repeating))
    wider = with_past(table, line, lagged) if line else table
    return Families(attrs.evolve(wider, design=Design()), causes, units, place)


def with_past(table: Table, line: Timeline, lagged: Sequence[tuple[int, int]]) -> Table:
    """``table`` with a further column for each (column, lag) of ``lagged``, in that order.

    ``line`` says how the rows follow each other. A cell is empty where there is no row that many
    steps before. The new columns are labelled like ``x (lag 2)``.

    >>> line = Timeline(np.zeros(30, int), np.arange(30), 1.0)
    >>> wider = with_past(Table.from_data({"x": range(30)}), line, [(0, 2)])
    >>> wider.labels, wider.values[5].tolist()
    (('x', 'x (lag 2)'), [5.0, 3.0])
    """
    if not lagged:
        return table
    earlier = {lag: line.earlier(lag) for lag in {lag for _, lag in lagged}}
    columns, pasts = list(table.columns), []
    for column, lag in lagged:
        label = f"{table.labels[column]} (lag {lag})"
        while label in table.labels:
            label += "'"
        columns.append(attrs.evolve(table.columns[column], label=label))
        pasts.append(np.where(earlier[lag] < 0, np.nan, table.values[earlier[lag], column]))
    values = np.column_stack([table.values, *pasts])
    return attrs.evolve(table, values=values, columns=tuple(columns))


def varies_within(values: Floats, units: Ints) -> Bools:
    """Marks the columns of ``values`` that take several values in one of the ``units``.

    >>> varies_within(np.array([[1.0, 5], [3, 5], [7, 6]]), np.array([0, 0, 1])).tolist()
    [True, False]
    """
    varies = np.zeros(values.shape[1], bool)
    for at, column in enumerate(values.T):
        seen = ~np.isnan(column)
        last = np.empty(units.max() + 1)
        last[units[seen]] = column[seen]
        varies[at] = (last[units[seen]] != column[seen]).any()
    return varies


def with_levels(family: Table, units: Ints) -> Table:
    """A ``family``, effect first, and then its units' means, which stand in for the units' own
    levels as further causes (Mundlak 1978).

    >>> with_levels(Table.from_data({"y": [1, 3, 7]}), np.array([0, 0, 1])).values[0].tolist()
    [1.0, 2.0]
    """
    numbers = [len(column.levels) <= 2 for column in family.columns]
    means = group_means(family.values[:, numbers & varies_within(family.values, units)], units)[
        units
    ]
    columns = (*family.columns, *(Column(f"mean {at}") for at in range(means.shape[1])))
    return Table(np.hstack([family.values, means]), columns)


def _detrended(table: Table, terms: Floats, columns: set[int]) -> Table:
    values, terms = table.values.copy(), np.column_stack([np.ones(len(terms)), terms])
    for column in columns:
        seen = ~np.isnan(values[:, column] + terms[:, 1])
        own = values[seen, column]
        if table.columns[column].kind == "number" and len(np.unique(own)) >= LEAST_VALUES_DETRENDED:
            values[:, column] -= terms[:, 1:] @ np.linalg.lstsq(terms[seen], own, rcond=1e-6)[0][1:]
    return attrs.evolve(table, values=values)
