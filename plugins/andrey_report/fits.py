"""The fits behind the curves. One regressor makes them, whichever method found the graph."""

from collections.abc import Sequence

from andrey_core.config import build
from andrey_core.errors import DataError
from andrey_core.numerics.sampling import sample_rows
from andrey_core.protocols import FamilyFit
from andrey_core.registry import builtin
from andrey_core.table import Table

MOST_ROWS = 5_000


def sample(table: Table) -> Table:
    return table.take_rows(sample_rows(table.values, MOST_ROWS))


def fit_family(table: Table, effect: int, causes: Sequence[int]) -> FamilyFit | None:
    """None if too few rows are whole; the rest of a picture or report is still worth having."""
    try:
        return build("regressor", builtin("likelihood")).fit_family(table, effect, causes)
    except DataError:
        return None
