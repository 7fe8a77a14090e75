"""The fits behind the curves. One regressor makes them, whichever method found the graph."""

from collections.abc import Iterator, Sequence

import attrs
import numpy as np

from andrey_core.column import Column
from andrey_core.config import build
from andrey_core.edge import Edge
from andrey_core.errors import DataError
from andrey_core.numerics.sampling import sample_rows
from andrey_core.protocols import Curve, FamilyFit
from andrey_core.registry import builtin
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_core.timeline import with_past

MOST_ROWS = 5_000


def sample(table: Table) -> Table:
    """Enough rows for a curve. A column of two numbers becomes a category: nothing lies between."""
    table = table.take_rows(sample_rows(table.values, MOST_ROWS))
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

    A curve allows for the effect's other causes at their lags, for its own past, and for a
    condition that changes it.
    """
    families: dict[int, dict[tuple[int, int], None]] = {edge.effect: {} for edge in edges}
    for edge in (*edges, *result.structure.edges):
        families.get(edge.effect, {})[edge.cause, edge.lag] = None
    changed = {change.column for change in result.ranked_changes}
    for effect, causes in families.items():
        if result.structure.kind == "series":
            causes[effect, 1] = None
        if result.design.condition is not None and table.labels[effect] in changed:
            causes[result.design.condition, 0] = None
    lagged = sorted({cause for causes in families.values() for cause in causes if cause[1]})
    place = {cause: at for at, cause in enumerate(lagged, table.shape[1])}
    rows = sample(with_past(table, result.design, lagged))
    fits = {
        effect: fit_family(rows, effect, [place.get(cause, cause[0]) for cause in causes])
        for effect, causes in families.items()
    }
    for edge in edges:
        if fit := fits[edge.effect]:
            cause = place.get((edge.cause, edge.lag), edge.cause)
            yield edge, fit.curves[cause], rows.columns[cause], rows.columns[edge.effect]
