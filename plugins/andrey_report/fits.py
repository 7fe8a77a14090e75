"""The fits behind the curves. One regressor makes them, whichever method found the graph."""

from collections.abc import Iterator, Sequence
from functools import cache

import attrs
import numpy as np
from andrey_models.families import families, varies_within, with_levels

from andrey_core.column import Column
from andrey_core.config import build
from andrey_core.edge import Edge
from andrey_core.errors import DataError
from andrey_core.numerics.sampling import sample_rows
from andrey_core.protocols import Curve, FamilyFit
from andrey_core.registry import builtin
from andrey_core.result import Result
from andrey_core.table import Table

MOST_CURVE_ROWS = 5_000


def sample(table: Table) -> Table:
    """Enough rows for a curve. A column of two numbers becomes a category: nothing lies between."""
    table = table.take_rows(sample_rows(table.values, MOST_CURVE_ROWS))
    values, columns = table.values.copy(), list(table.columns)
    for at, cells in enumerate(values.T):
        known = ~np.isnan(cells)
        distinct, codes = np.unique(cells[known], return_inverse=True)
        if columns[at].kind == "number" and len(distinct) == 2:
            cells[known] = codes
            levels = tuple(f"{value:.12g}" for value in distinct)
            columns[at] = Column(columns[at].label, "category", levels)
    return attrs.evolve(table, values=values, columns=tuple(columns))


def fit_family(table: Table, effect: int, causes: Sequence[int]) -> FamilyFit | None:
    """None if too few rows are whole; the rest of a picture or report is still worth having."""
    try:
        return build("regressor", builtin("likelihood")).fit_family(table, effect, causes)
    except DataError:
        return None


def curves(
    table: Table, result: Result, edges: Sequence[Edge]
) -> Iterator[tuple[Edge, Curve, Column, Column]]:
    """Each of ``edges`` that can be fitted, with its curve and the columns at its ends.

    A curve allows for the effect's other causes at their lags, for its own past, for drifts and
    seasons, for a condition that changes it, and for each unit's own level.
    """
    wide, causes_of, units, places = families(table, result)
    varies = np.zeros(wide.shape[1], bool) if units is None else varies_within(wide.values, units)

    @cache
    def fitted(columns: tuple[int, ...], within_units: bool) -> tuple[Table, FamilyFit | None]:
        family = wide.take_columns(columns)
        if units is not None and within_units:
            family = with_levels(family, units)
        family = sample(family)
        return family, fit_family(family, 0, range(1, family.shape[1]))

    for edge in edges:
        cause = places.get((edge.cause, edge.lag), edge.cause)
        # A pair is also fitted the way that is not in its graph.
        columns = (edge.effect, *dict.fromkeys([*causes_of.get(edge.effect, ()), cause]))
        # A unit's own level would absorb all that an invariant of the unit does.
        family, fit = fitted(columns, varies[cause] and varies[edge.effect])
        if fit:
            place = columns.index(cause)
            yield edge, fit.curves[place], family.columns[place], family.columns[0]
