"""Checks that a method makes of a table before it starts, each with a message that helps."""

import numpy as np

from andrey_core.errors import DataError
from andrey_core.memory import require_memory as require_memory
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.numerics.ranks import count_distinct
from andrey_core.table import Table


def require_numbers(table: Table, method: str, *, allow_empty: bool = False) -> Floats:
    """The table's values, if every column is a number and (unless allowed) no cell is empty."""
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
    for label, values in zip(table.labels, table.values.T, strict=True):
        if (empty := np.flatnonzero(np.isnan(values))).size:
            raise DataError(
                f"{method} takes no empty cells (NaN), but the column {label!r} has "
                f"{empty.size:,}, the first in data row {empty[0] + 1:,}. Drop those rows, or use "
                "the default method, which takes empty cells."
            )


def require_rows(rows: int, least: int, method: str) -> None:
    if rows < least:
        raise DataError(f"{method} needs at least {least:,} usable rows here; got {rows:,}.")


def require_distinct_values(table: Table, least: int, method: str) -> None:
    for label, values in zip(table.labels, table.values.T, strict=True):
        # The first rows nearly always settle it, which spares a sort of the whole column.
        if count_distinct(values[:100]) < least and (count := count_distinct(values)) < least:
            problem = "is constant" if count <= 1 else f"has only {count} distinct values"
            raise DataError(
                f"The column {label!r} {problem}, and {method} needs at least {least} distinct "
                "values. Drop it, or use the default method, which takes such tables."
            )


def require_continuous(table: Table, method: str) -> Floats:
    """The table's values, if a smooth term of every column can be fitted beside all the others."""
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
    if table.shape[1] > most:
        raise DataError(
            f"{method} takes at most {most:,} columns; got {table.shape[1]:,}. Choose fewer."
        )


def require_pair(table: Table, method: str) -> None:
    if table.shape[1] != 2:
        raise DataError(
            f"{method} takes exactly 2 columns; got {table.shape[1]}. Choose two, or use discover "
            "with a method for graphs."
        )


def require_number_pair(table: Table, least_rows: int, method: str) -> None:
    require_pair(table, method)
    require_numbers(table, method)
    require_rows(table.shape[0], least_rows, method)
    require_distinct_values(table, 2, method)
