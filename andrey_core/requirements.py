"""Checks that a method makes of a table before it starts, each with a message that helps."""

import numpy as np

from andrey_core.errors import DataError
from andrey_core.intake.memory import require_memory as require_memory
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.numerics.ranks import count_distinct
from andrey_core.table import Table


def require_numbers(table: Table, method: str, *, allow_empty: bool = False) -> Floats:
    """The values of a ``table`` of numbers; empty cells are refused unless ``allow_empty``.

    Like every check here, it raises a ``DataError`` that names the ``method`` and the column.

    >>> require_numbers(Table.from_data({"ward": ["a", "b"]}), "mine")
    Traceback (most recent call last):
    andrey_core.errors.DataError: mine needs numeric columns, but 'ward' is a category...
    """
    for column in table.columns:
        if column.kind != "number":
            article = "an" if column.kind == "identifier" else "a"
            example = f", such as {column.levels[0]!r}" if column.levels else ""
            raise DataError(
                f"{method} needs numeric columns, but {column.label!r} is {article} {column.kind} "
                f"column{example}. Drop it, or use the default method, which takes such tables."
            )
    if not allow_empty:
        require_no_empty_cells(table, method)
    return table.values


def require_no_empty_cells(table: Table, method: str) -> None:
    """Refuses, for ``method``, a ``table`` with an empty cell.

    >>> require_no_empty_cells(Table.from_data({"rain": [1, None]}), "mine")
    Traceback (most recent call last):
    andrey_core.errors.DataError: mine takes no empty cells...
    """
    for label, values in zip(table.labels, table.values.T, strict=True):
        if (empty := np.flatnonzero(np.isnan(values))).size:
            raise DataError(
                f"{method} takes no empty cells (NaN), but the column {label!r} has "
                f"{empty.size:,}, the first in data row {empty[0] + 1:,}. Drop those rows, or use "
                "the default method, which takes empty cells."
            )


def require_rows(rows: int, least: int, method: str) -> None:
    """Refuses, for ``method``, fewer ``rows`` than ``least``.

    >>> require_rows(5, 20, "mine")
    Traceback (most recent call last):
    andrey_core.errors.DataError: mine needs at least 20 usable rows here; got 5.
    """
    if rows < least:
        raise DataError(f"{method} needs at least {least:,} usable rows here; got {rows:,}.")


def require_distinct_values(table: Table, least: int, method: str) -> None:
    """Refuses, for ``method``, a ``table`` with a column of fewer distinct values than ``least``.

    >>> require_distinct_values(Table.from_data({"rain": [1, 1]}), 2, "mine")
    Traceback (most recent call last):
    andrey_core.errors.DataError: The column 'rain' is constant...
    """
    for label, values in zip(table.labels, table.values.T, strict=True):
        # The first rows nearly always settle it, which spares a sort of the whole column.
        if count_distinct(values[:100]) < least and (count := count_distinct(values)) < least:
            problem = "is constant" if count <= 1 else f"has only {count} distinct values"
            raise DataError(
                f"The column {label!r} {problem}, and {method} needs at least {least} distinct "
                "values. Drop it, or use the default method, which takes such tables."
            )


def require_continuous(table: Table, method: str) -> Floats:
    """The values of a ``table``, if ``method`` can fit a smooth term of every column at once.

    >>> table = Table.from_data({"rain": [1, 2, 4, 3], "crop": [3, 5, 6, 9]})
    >>> require_continuous(table, "mine").shape
    (4, 2)
    """
    values = require_numbers(table, method)
    if table.shape[0] < 2 * table.shape[1]:
        raise DataError(
            f"{method} needs at least twice as many rows as columns; got {table.shape[0]:,} rows "
            f"and {table.shape[1]:,} columns. Add rows, or choose fewer columns."
        )
    require_distinct_values(table, 3, method)
    standard = standardize(values)
    repeats = np.abs(standard.T @ standard) > (1 - 1e-12) * len(standard)
    for first, second in np.argwhere(np.triu(repeats, 1)):
        raise DataError(
            f"The column {table.labels[second]!r} repeats {table.labels[first]!r} up to scale and "
            f"shift, which {method} cannot take. Drop one, or use the default method."
        )
    return values


def require_at_most_columns(table: Table, most: int, method: str) -> None:
    """Refuses, for ``method``, a ``table`` with more columns than ``most``.

    >>> require_at_most_columns(Table.from_data([[1, 2, 3]]), 2, "mine")
    Traceback (most recent call last):
    andrey_core.errors.DataError: mine takes at most 2 columns; got 3. Choose fewer.
    """
    if table.shape[1] > most:
        raise DataError(
            f"{method} takes at most {most:,} columns; got {table.shape[1]:,}. Choose fewer."
        )


def require_pair(table: Table, method: str) -> None:
    """Refuses, for ``method``, a ``table`` that does not have two columns.

    >>> require_pair(Table.from_data([[1, 2, 3]]), "mine")
    Traceback (most recent call last):
    andrey_core.errors.DataError: mine takes exactly 2 columns; got 3...
    """
    if table.shape[1] != 2:
        raise DataError(
            f"{method} takes exactly 2 columns; got {table.shape[1]}. Choose two, or use discover "
            "with a method for graphs."
        )


def require_number_pair(table: Table, least_rows: int, method: str) -> None:
    """Refuses, for ``method``, any ``table`` but two whole, varying numbers in ``least_rows``.

    >>> table = Table.from_data({"rain": [1, 2, 4, 3], "crop": [3, 5, 6, 9]})
    >>> require_number_pair(table, 4, "mine")
    """
    require_pair(table, method)
    require_numbers(table, method)
    require_rows(table.shape[0], least_rows, method)
    require_distinct_values(table, 2, method)
