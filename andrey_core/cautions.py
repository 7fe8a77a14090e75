"""Cheap checks of what about a table's rows should make one doubt any method's result."""

import warnings

import numpy as np

from andrey_core.display import counted
from andrey_core.errors import DataTypeWarning
from andrey_core.numerics import Floats
from andrey_core.numerics.ranks import count_distinct, mid_ranks
from andrey_core.table import Table

LEAST_ROWS = 100
LEAST_ROWS_PER_COLUMN = 2
MOST_ROWS_READ = 5_000
# Below this, serial correlation hardly changes what a row is worth, however significant it is.
NOTABLE_CORRELATION = 0.3
STANDARD_ERRORS = 4.0
MOST_NAMED = 3
MOST_CATEGORY_CODES = 10
_warned: set[str] = set()


def cautions(table: Table) -> list[str]:
    """A few sentences for each of: too few rows, and rows that look like a time series."""
    usable = [at for at, each in enumerate(table.columns) if each.kind in ("number", "category")]
    found = _too_few_rows(table.shape[0], len(usable)), _serial_rows(table)
    return [caution for caution in found if caution]


def _too_few_rows(rows: int, columns: int) -> str | None:
    wanted = max(LEAST_ROWS, LEAST_ROWS_PER_COLUMN * columns)
    if rows >= wanted:
        return None
    return (
        f"The table has only {counted(rows, 'row')} for {counted(columns, 'column')}, which is too "
        f"few: below about {wanted:,}, many links are missed and directions are unreliable."
    )


def _serial_rows(table: Table) -> str | None:
    serial = []
    for column, values in zip(table.columns, table.values[:MOST_ROWS_READ].T, strict=True):
        if column.kind == "number" and abs(found := _serial_correlation(values)) > 0:
            serial.append((found, column.label))
    if not serial:
        return None
    serial.sort(key=lambda each: -abs(each[0]))
    named = ", ".join(f"{label!r} {found:.2f}" for found, label in serial[:MOST_NAMED])
    more = f", and {len(serial) - MOST_NAMED:,} more" * (len(serial) > MOST_NAMED)
    return (
        "The rows look like a time series, or come in groups: values follow those of the row "
        f"before (correlation: {named}{more}). The methods take rows to be independent, so trends "
        "and delayed effects can show as false links. If the table was only sorted, all is well."
    )


def _serial_correlation(values: Floats) -> float:
    """The lag-1 rank correlation, or 0 where it is slight or could be chance."""
    values = values[~np.isnan(values)]
    steps = np.diff(values)
    # A column that only rises or only falls is a row number or the key of a sort.
    if (steps >= 0).all() or (steps <= 0).all():
        return 0.0
    ranks = mid_ranks(values) - len(values) / 2
    squares = ranks**2
    products = ranks[1:] @ ranks[:-1]
    # The standard error is taken from the products themselves: two rare values that happen to be
    # neighbours are one piece of evidence, not many.
    chance = STANDARD_ERRORS * np.sqrt(squares[1:] @ squares[:-1])
    notable = abs(products) > max(chance, NOTABLE_CORRELATION * squares.sum())
    return float(products / squares.sum()) if notable else 0.0


def warn_of_category_codes(table: Table, method: str) -> None:
    """Warns, once a process for each message, of number columns that may be codes."""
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
