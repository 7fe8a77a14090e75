"""Each column with its causes, as plain columns of one table, whatever the design of the rows."""

from typing import NamedTuple

import attrs
import numpy as np
import pandas as pd

from andrey_core.column import Column
from andrey_core.design import Design
from andrey_core.numerics import Floats, Ints
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_core.timeline import unit_codes, waves, with_past
from andrey_stability.subsamples import design_taken

# As in the default method: less a drift, a column's few levels would be smeared into numbers.
LEAST_VALUES_DETRENDED = 12


class Families(NamedTuple):
    """``table`` has the columns of the data, less their drifts and swings, and then their pasts.

    ``causes`` are keyed by effect, in causal order. ``units`` has each row's unit, if any.
    """

    table: Table
    causes: dict[int, list[int]]
    units: Ints | None


def families(table: Table, result: Result) -> Families:
    """The families of the graph in ``result``, whose data are ``table``."""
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
    return Families(attrs.evolve(wider, design=Design()), causes, unit_codes(table, design))


def unit_means(values: Floats, units: Ints) -> Floats:
    """In each row, the means of its unit."""
    return pd.DataFrame(values).groupby(units).transform("mean").to_numpy()


def varies_within(values: Floats, units: Ints) -> np.ndarray:
    """Marks the columns that take several values in some unit."""
    return (pd.DataFrame(values).groupby(units).nunique() > 1).any().to_numpy()


def with_levels(family: Table, units: Ints) -> Table:
    """A ``family``, effect first, and then its units' means, which stand in for the units' own
    levels as further causes (Mundlak 1978)."""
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
