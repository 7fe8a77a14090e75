"""Each column with its causes, as plain columns of one table, whatever the design of the rows."""

from typing import NamedTuple

import attrs
import numpy as np
import pandas as pd

from andrey_core.column import Column
from andrey_core.design import Design
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_core.timeline import unit_codes, waves, with_past

# As in the default method: less a drift, a column's few levels would be smeared into numbers.
LEAST_VALUES_DETRENDED = 12


class Families(NamedTuple):
    """``table`` has the columns of the data, less their drifts and swings, and then their pasts.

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


def families(table: Table, result: Result) -> Families:
    """The families of the graph in ``result``, whose data are ``table``.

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
    wider = with_past(_without_waves(table, design, list(causes)), design, lagged)
    return Families(attrs.evolve(wider, design=Design()), causes, unit_codes(table, design), place)


def unit_means(values: Floats, units: Ints) -> Floats:
    """In each row of ``values``, the means of its unit; ``units`` has a code for each row.

    >>> unit_means(np.array([[1.0], [3], [7]]), np.array([0, 0, 1])).tolist()
    [[2.0], [2.0], [7.0]]
    """
    return pd.DataFrame(values).groupby(units).transform("mean").to_numpy()


def varies_within(values: Floats, units: Ints) -> Bools:
    """Marks the columns of ``values`` that take several values in one of the ``units``.

    >>> varies_within(np.array([[1.0, 5], [3, 5], [7, 6]]), np.array([0, 0, 1])).tolist()
    [True, False]
    """
    return (pd.DataFrame(values).groupby(units).nunique() > 1).any().to_numpy()


def with_levels(family: Table, units: Ints) -> Table:
    """A ``family``, effect first, and then its units' means, which stand in for the units' own
    levels as further causes (Mundlak 1978).

    >>> with_levels(Table.from_data({"y": [1, 3, 7]}), np.array([0, 0, 1])).values[0].tolist()
    [1.0, 2.0]
    """
    numbers = [len(column.levels) <= 2 for column in family.columns]
    means = unit_means(family.values[:, numbers & varies_within(family.values, units)], units)
    columns = (*family.columns, *(Column(f"mean {at}") for at in range(means.shape[1])))
    return Table(np.hstack([family.values, means]), columns)


def _without_waves(table: Table, design: Design, columns: list[int]) -> Table:
    terms = waves(table, design)
    if not terms.size:
        return table
    values, terms = table.values.copy(), np.column_stack([np.ones(len(terms)), terms])
    for column in set(columns) - set(design.repeating):
        seen = ~np.isnan(values[:, column] + terms[:, 1])
        own = values[seen, column]
        if table.columns[column].kind == "number" and len(np.unique(own)) >= LEAST_VALUES_DETRENDED:
            values[:, column] -= terms[:, 1:] @ np.linalg.lstsq(terms[seen], own, rcond=1e-6)[0][1:]
    return attrs.evolve(table, values=values)
