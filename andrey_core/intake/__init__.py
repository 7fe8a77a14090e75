"""Checks the shape, size and names of the user's data. An array of numbers needs no pandas."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence, Sized
from os import PathLike
from typing import TYPE_CHECKING, Any

import numpy as np

from andrey_core.column import Label
from andrey_core.errors import DataError
from andrey_core.intake.memory import require_memory

if TYPE_CHECKING:
    import pandas as pd

MOST_TABLE_ROWS = 50_000_000
MOST_TABLE_COLUMNS = 10_000
# pandas has no type for an identifier, so a reader lists their labels in ``DataFrame.attrs``.
IDENTIFIERS = "andrey_identifiers"


def with_index(data: Any, named: Collection[Any] = ()) -> Any:
    """A DataFrame with the levels of its index that tell time or unit as its last columns.

    Those are the levels in ``named`` and, if one level holds dates, that one and all with a name.
    Any other data come back as they are.

    >>> import pandas as pd
    >>> list(with_index(pd.DataFrame({"x": [1, 2]}, pd.date_range("2024", periods=2))))
    ['x', 'time']
    """
    if not _is_frame(data):
        return data
    levels = [data.index.get_level_values(at) for at in range(data.index.nlevels)]
    dated = any(_holds_dates(level.dtype) for level in levels)
    for level in levels:
        name = "time" if level.name is None and _holds_dates(level.dtype) else level.name
        if isinstance(name, str) and (dated or name in named) and name not in data.columns:
            data = data.assign(**{name: level.array})
    return data


def _holds_dates(dtype: object) -> bool:
    return getattr(dtype, "kind", "") == "M" or isinstance(dtype, sys.modules["pandas"].PeriodDtype)


def _is_frame(data: Any) -> bool:
    return "pandas" in sys.modules and isinstance(data, sys.modules["pandas"].DataFrame)


def check_size(rows: int, columns: int) -> None:
    """Raises ``DataError`` if that many rows and columns pass a limit, or this machine's memory.

    >>> check_size(1000, 20)
    """
    for count, most, noun in (
        (rows, MOST_TABLE_ROWS, "rows"),
        (columns, MOST_TABLE_COLUMNS, "columns"),
    ):
        if count > most:
            raise DataError(
                f"The table has more {noun} than the limit of {most:,}. Keep fewer, and check that "
                "each row is a sample and each column a variable."
            )
    require_memory(8 * rows * columns, f"A table of {rows:,} rows and {columns:,} columns")


def labels_of(names: Iterable[Any]) -> list[Label]:
    """The ``names`` as labels: whole numbers stay, the rest become text. No two may read alike.

    >>> labels_of(["age", 2020, ("weight", "kg")])
    ['age', 2020, 'weight kg']
    """
    labels = list(map(_label, names))
    for name, count in Counter(map(str, labels)).items():
        if count > 1:
            places = ", ".join(str(at) for at, each in enumerate(labels, 1) if str(each) == name)
            raise DataError(
                f"The header repeats the name {name!r} (columns {places}). "
                "Give each column its own name."
            )
    return labels


def _label(name: Any) -> Label:
    if isinstance(name, int | np.integer) and not isinstance(name, bool):
        return int(name)
    return " ".join(map(str, name)).strip() if isinstance(name, tuple) else str(name)


def rectangular(data: Any) -> Any:
    """Any ``data`` as a 2-D array or a DataFrame, or else a ``DataError``. No cell is parsed.

    >>> rectangular([[1, 2], [3, 5], [4, 4]]).shape
    (3, 2)
    """
    if _is_frame(data):
        return data
    if isinstance(data, str | PathLike):
        raise DataError("The data must be a table, not a path. read_table(path) reads a file.")
    if hasattr(data, "to_pandas"):
        return rectangular(data.to_pandas())
    if isinstance(data, Mapping):
        _require_one_length(data.items(), "column {!r}")
        return as_frame(dict(data))
    if isinstance(data, Sequence) and data:
        if all(isinstance(row, Mapping) or hasattr(row, "_fields") for row in data):
            return as_frame(list(data))
        if _is_series(data[0]):
            check_size(len(data), len(data[0]))
            _require_one_length(enumerate(data, 1), "row {:,}")
    try:
        array = np.asanyarray(data)
    except ValueError as error:
        raise DataError("The data must be 2-D, with one value in each cell.") from error
    if array.dtype.names and array.ndim == 1:
        return as_frame(array)
    if array.ndim != 2:
        raise DataError(
            "The data must be 2-D, with a row for each sample and a column for each variable: a "
            "DataFrame, an array or a mapping of columns. "
            f"Got a {array.ndim}-D {type(data).__name__}."
        )
    return array


def _is_series(value: object) -> bool:
    single = isinstance(value, str | bytes) or getattr(value, "ndim", 1) != 1
    return isinstance(value, Sized) and not single


def _require_one_length(parts: Iterable[tuple[Any, Any]], place: str) -> None:
    first = None
    for name, part in parts:
        if not _is_series(part):
            raise DataError(f"The data must be 2-D, but {place.format(name)} is not a flat list.")
        first = first or (name, len(part))
        check_size(len(part), 1)
        if len(part) != first[1]:
            raise DataError(
                f"The table is ragged: {place.format(name)} has {len(part):,} values, and "
                f"{place.format(first[0])} has {first[1]:,}. Write None for an empty cell."
            )


def as_frame(data: Any) -> pd.DataFrame:
    import pandas as pd

    try:
        return pd.DataFrame(data)
    except OverflowError:  # pandas 2 tries a huge whole number as a float; the parser refuses it
        return pd.DataFrame(data, dtype=object)
    except (TypeError, ValueError) as error:
        raise DataError(f"The data do not make a table: {error}.") from error
