"""Warnings of what about a table should make one doubt a result."""

import warnings

import numpy as np

from andrey_core.display import counted
from andrey_core.errors import DataTypeWarning
from andrey_core.numerics.ranks import count_distinct
from andrey_core.table import Table

ADVISED_ROWS = 100
ADVISED_ROWS_PER_COLUMN = 2
MOST_CATEGORY_CODES = 10
_warned: set[str] = set()


def cautions(table: Table) -> list[str]:
    """What should make one doubt any method's result on a ``table``: that it has too few rows.

    >>> cautions(Table.from_data([[1, 2], [3, 5]]))
    ['The table has only 2 rows for 2 columns, which is too few: below about 100, many links...']
    """
    rows, columns = table.shape[0], sum(c.kind in ("number", "category") for c in table.columns)
    wanted = max(ADVISED_ROWS, ADVISED_ROWS_PER_COLUMN * columns)
    if rows >= wanted:
        return []
    return [
        f"The table has only {counted(rows, 'row')} for {counted(columns, 'column')}, which is too "
        f"few: below about {wanted:,}, many links are missed and directions are unreliable."
    ]


def warn_of_category_codes(table: Table, method: str) -> None:
    """Warns of number columns of a ``table`` that may be codes, which ``method`` reads as numbers.

    Each warning is given once in a process.

    >>> warn_of_category_codes(Table.from_data({"dose": [0.5, 1.25, 2.0]}), "mine")
    """
    for label, values in zip(table.labels, table.values.T, strict=True):
        if count_distinct(values[:100]) > MOST_CATEGORY_CODES:
            continue
        distinct = np.unique(values[~np.isnan(values)])
        message = (
            f"The column {label!r} holds only {len(distinct)} distinct whole numbers and may be "
            f"category codes; {method} reads them as numbers."
        )
        whole = len(distinct) <= MOST_CATEGORY_CODES and (distinct % 1 == 0).all()
        if whole and message not in _warned:
            _warned.add(message)
            warnings.warn(message, DataTypeWarning, stacklevel=2)
