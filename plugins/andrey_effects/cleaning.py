"""The table without the cells and rows that a graph would not count as evidence either."""

import attrs
import numpy as np

from andrey_core.effects import Query
from andrey_core.numerics.ranks import count_distinct
from andrey_core.protocols import Cleaned, Cleaner
from andrey_core.table import Table
from andrey_effects.coding import MOST_CAUSE_LEVELS


def cleaned_for(query: Query, table: Table, cleaner: Cleaner) -> Cleaned:
    """``table`` as ``cleaner`` leaves it, but with the columns of ``query`` still what was asked.

    A yes-or-no column is not joined with its siblings, and an outcome stays a number. A cause whose
    numbers are only codes does become a category, since a slope along them would mean nothing.

    >>> from andrey_core import build
    >>> table = Table.from_data({"x": [*range(30)] * 2 + [-999] * 2, "y": np.sin(range(62))})
    >>> cleaned = cleaned_for(Query(cause=0, outcome=1), table, build("cleaner", "likelihood"))
    >>> np.nanmin(cleaned.table.values[:, 0]).item()
    0.0
    """
    asked = [query.cause, query.outcome, *(query.adjust_for or ())]
    cleaned = cleaner.clean(table, np.isin(range(table.shape[1]), asked))
    values, columns = cleaned.table.values.copy(), list(cleaned.table.columns)
    for at in asked:
        if at == query.outcome or not 2 < count_distinct(table.values[:, at]) <= MOST_CAUSE_LEVELS:
            values[:, at] = np.where(np.isnan(values[:, at]), np.nan, table.values[:, at])
            columns[at] = table.columns[at]
    return attrs.evolve(cleaned, table=attrs.evolve(table, values=values, columns=tuple(columns)))
