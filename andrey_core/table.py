"""The checked table that every component reads."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from andrey_core.graph import Label
from andrey_core.numerics import Floats, Ints


@attrs.frozen
class Column:
    """``kind`` is ``number``, ``category``, ``date``, ``identifier`` or ``free text``.

    A category's values are indices into its sorted ``levels``. Only numbers and categories can
    take part in a fit.
    """

    label: Label
    kind: str = "number"
    levels: tuple[str, ...] = ()


def _read_only(values: Floats) -> Floats:
    view = np.asarray(values, float).view()
    view.flags.writeable = False
    return view


@attrs.frozen(eq=False)
class Table:
    """``values`` is read-only, one row a sample, with NaN for an empty cell and no infinity."""

    values: Floats = attrs.field(converter=_read_only)
    columns: tuple[Column, ...]

    @classmethod
    def from_data(cls, data: Any) -> Table:
        """Checks a DataFrame, a mapping of columns, or a 2-D array (whose labels are 0, 1, …)."""
        from andrey_core.intake import to_table

        return data if isinstance(data, Table) else to_table(data)

    @property
    def labels(self) -> tuple[Label, ...]:
        return tuple(column.label for column in self.columns)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.values), len(self.columns)

    def whole_rows(self) -> Ints:
        """The rows with no empty cell."""
        return np.flatnonzero(~np.isnan(self.values).any(axis=1))

    def take_rows(self, rows: Ints) -> Table:
        return Table(self.values[rows], self.columns)

    def take_columns(self, columns: Sequence[int] | Ints) -> Table:
        return Table(self.values[:, columns], tuple(self.columns[index] for index in columns))

    def digest(self) -> str:
        """A SHA-256 of names, levels and values, the same on every platform."""
        digest = hashlib.sha256(json.dumps([attrs.astuple(each) for each in self.columns]).encode())
        for column in self.values.T:
            # NaN has many bit patterns and zero has two.
            digest.update(np.where(np.isnan(column), np.inf, column + 0.0).astype("<f8").data)
        return digest.hexdigest()
