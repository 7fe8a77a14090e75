"""The checked table that every component reads."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import attrs
import numpy as np

from andrey_core.column import Column, Label
from andrey_core.intake import values_and_columns
from andrey_core.numerics import Floats, Ints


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
        return data if isinstance(data, Table) else cls(*values_and_columns(data))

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

    def take_whole_rows(self) -> Table:
        whole = self.whole_rows()
        return self.take_rows(whole) if len(whole) < self.shape[0] else self

    def take_columns(self, columns: Sequence[int] | Ints) -> Table:
        return Table(self.values[:, columns], tuple(self.columns[index] for index in columns))

    def digest(self) -> str:
        """A SHA-256 of names, levels and values, the same on every platform."""
        digest = hashlib.sha256(json.dumps([attrs.astuple(each) for each in self.columns]).encode())
        for column in self.values.T:
            # NaN has many bit patterns and zero has two.
            digest.update(np.where(np.isnan(column), np.inf, column + 0.0).astype("<f8").data)
        return digest.hexdigest()
