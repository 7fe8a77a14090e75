"""The checked table that every component reads."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from andrey_core.column import Column, Label
from andrey_core.config import build, name_of
from andrey_core.defaults import DEFAULTS
from andrey_core.design import Design
from andrey_core.errors import DataError, PluginError
from andrey_core.intake import as_frame, check_size, labels_of, rectangular
from andrey_core.intake.matrices import refuse_covariances
from andrey_core.numerics import REAL_KINDS, Floats, Ints


def _read_only(values: Floats) -> Floats:
    view = np.asarray(values, float).view()
    view.flags.writeable = False
    return view


@attrs.frozen(eq=False)
class Table:
    """The data as a component sees them.

    Args:
        values: Read-only floats, one row a sample, with NaN for an empty cell and no infinity.
        columns: A ``Column`` for each: its label, its kind and its levels.
        design: Which columns were declared to hold time, units and conditions.
        positions: Each row's place in the original table; 0, 1, ... unless given.

    >>> table = Table.from_data({"dose": [1, 2, 4], "ward": ["a", "b", "a"]})
    >>> table.shape, table.columns[1].levels
    ((3, 2), ('a', 'b'))
    >>> table.take_rows([2, 0]).positions.tolist()
    [2, 0]
    """

    values: Floats = attrs.field(converter=_read_only)
    columns: tuple[Column, ...]
    design: Design = attrs.field(factory=Design)
    _positions: Ints | None = None

    @classmethod
    def from_data(cls, data: Any, *, parser: Any = None) -> Table:
        """The checked table of ``data``: a DataFrame, a mapping of columns, rows or a 2-D array.

        ``parser`` is the spec of what reads its cells, in place of the built-in ``auto``.

        >>> Table.from_data([[1, 2], [3, 5], [4, 4]]).labels
        (0, 1)
        """
        if isinstance(data, Table):
            return data
        data = rectangular(data)
        check_size(*data.shape)
        if 0 in data.shape:
            lacking = "columns" if len(data) else "data rows"
            raise DataError(f"The table is empty: it has no {lacking}.")
        if parser is None and isinstance(data, np.ndarray) and data.dtype.kind in REAL_KINDS:
            values = data.astype(float, copy=False)
            values = values.filled(np.nan) if hasattr(values, "filled") else values
            table = cls(values, tuple(map(Column, range(data.shape[1]))))
        else:
            table = _parsed(as_frame(data) if isinstance(data, np.ndarray) else data, parser)
        _require_samples(table)
        return table

    @property
    def labels(self) -> tuple[Label, ...]:
        """The name of each column."""
        return tuple(column.label for column in self.columns)

    @property
    def shape(self) -> tuple[int, int]:
        """The numbers of rows and of columns."""
        return len(self.values), len(self.columns)

    @property
    def positions(self) -> Ints:
        """Each row's place in the original table."""
        return np.arange(len(self.values)) if self._positions is None else self._positions

    def whole_rows(self) -> Ints:
        """The indices of the rows with no empty cell.

        >>> table = Table.from_data({"dose": [1, None, 4], "pain": [5, 3, 2]})
        >>> table.whole_rows().tolist()
        [0, 2]
        """
        return np.flatnonzero(~np.isnan(self.values).any(axis=1))

    def take_rows(self, rows: Ints) -> Table:
        """The table of those ``rows``, with its design and their positions.

        >>> table = Table.from_data({"dose": [1, None, 4], "pain": [5, 3, 2]})
        >>> table.take_rows([2]).values.tolist()
        [[4.0, 2.0]]
        """
        return Table(self.values[rows], self.columns, self.design, self.positions[rows])

    def take_whole_rows(self) -> Table:
        """The table without the rows that have an empty cell.

        >>> table = Table.from_data({"dose": [1, None, 4], "pain": [5, 3, 2]})
        >>> table.take_whole_rows().shape
        (2, 2)
        """
        whole = self.whole_rows()
        return self.take_rows(whole) if len(whole) < self.shape[0] else self

    def take_columns(self, columns: Sequence[int] | Ints) -> Table:
        """The table of those ``columns``, in that order, with the roles that they have.

        >>> table = Table.from_data({"dose": [1, None, 4], "pain": [5, 3, 2]})
        >>> table.take_columns([1]).labels
        ('pain',)
        """
        kept = tuple(self.columns[index] for index in columns)
        design = self.design.take(list(columns))
        return Table(self.values[:, columns], kept, design, self._positions)

    def digest(self) -> str:
        """A SHA-256 of names, levels and values, the same on every platform.

        >>> Table.from_data({"a": [1, 2]}).digest() == Table.from_data({"a": ["1", "2"]}).digest()
        True
        """
        # Order is named only where there is one, so other tables keep the hash that is saved.
        header = [[c.label, c.kind, c.levels, *["ordered"] * c.ordered] for c in self.columns]
        digest = hashlib.sha256(json.dumps(header).encode())
        for column in self.values.T:
            # NaN has many bit patterns and zero has two.
            digest.update(np.where(np.isnan(column), np.inf, column + 0.0).astype("<f8").data)
        return digest.hexdigest()


def _parsed(frame: Any, spec: Any) -> Table:
    parser, labels = build("parser", spec or DEFAULTS["parser"]), tuple(labels_of(frame.columns))
    table = parser.parse(frame)
    if not isinstance(table, Table) or (table.labels, table.values.shape) != (labels, frame.shape):
        raise PluginError(
            f"The parser {name_of(parser)} did not return a Table with the same rows and columns."
        )
    return table


def _require_samples(table: Table) -> None:
    if (infinite := np.isinf(table.values)).any():
        row, column = np.unravel_index(infinite.argmax(), infinite.shape)
        raise DataError(
            f"The column {table.labels[column]!r} holds infinity, first in data row "
            f"{row + 1:,}. Put a finite number there, or empty the cell."
        )
    numbers = [at for at, column in enumerate(table.columns) if column.kind == "number"]
    if len(numbers) == table.shape[0]:
        refuse_covariances(table.values[:, numbers])
