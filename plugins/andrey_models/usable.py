"""Which columns the models can describe at all."""

import numpy as np

from andrey_core.column import Column
from andrey_core.numerics import Floats
from andrey_core.numerics.ranks import count_distinct
from andrey_core.table import Table

LEAST_FILLED = 20
# The most levels that the model of a category takes, and as many as it takes in any table.
MOST_LEVELS, FEW_LEVELS = 500, 10
_KINDS = {"date": "holds dates", "identifier": "is an identifier", "free text": "holds free text"}


def column_fault(column: Column, values: Floats) -> str | None:
    """Why a column with these values cannot take part, to complete the sentence "It …"."""
    if column.kind in _KINDS:
        return _KINDS[column.kind]
    if not (filled := int(np.count_nonzero(values == values))):
        return "is empty"
    if np.nanmin(values) == np.nanmax(values):
        return "is constant"
    if filled < min(LEAST_FILLED, len(values) // 2):
        return f"has only {filled} filled cells"
    levels = count_distinct(values) if column.kind == "category" else 0
    if levels > min(MOST_LEVELS, max(FEW_LEVELS, filled / 2)):
        return f"has too many levels for a category: {levels:,} in {filled:,} rows"
    return None


def unusable(table: Table) -> dict[int, str]:
    """A sentence for each column that has no role and cannot take part, by its index."""
    return {
        at: f"It {fault}."
        for at, column in enumerate(table.columns)
        if at not in table.design.role_columns
        and (fault := column_fault(column, table.values[:, at]))
    }
