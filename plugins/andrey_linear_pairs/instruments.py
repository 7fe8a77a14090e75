"""Synthetic instruments: coarse, rising functions of a column, equal where it is equal."""

import warnings

import attrs
import numpy as np

from andrey_core.errors import DataError, DataWarning
from andrey_core.numerics import Floats
from andrey_core.parameters import choice, integer


@attrs.frozen(kw_only=True)
class DenseRank:
    """Numbers the distinct values 1, 2, … in rising order."""

    def instrument(self, column: Floats) -> Floats:
        return _varying(np.unique(column, return_inverse=True)[1] + 1.0, "dense_rank")


@attrs.frozen(kw_only=True)
class MSplit:
    """+1 above a cut, and -1 elsewhere."""

    strategy: str = choice(
        "auto",
        "Where to cut. auto takes the median, or dense_rank if that is the maximum.",
        among=("auto", "median", "mean"),
    )

    def instrument(self, column: Floats) -> Floats:
        column = np.asarray(column, float)
        if self.strategy == "mean":
            # A value at the mean stays below the cut however the sum rounds.
            cut = column.mean() + 1e-12 * np.ptp(column)
        else:
            cut = np.median(column)
        if self.strategy == "auto" and cut == column.max():
            return DenseRank().instrument(column)
        return _varying(np.where(column > cut, 1.0, -1.0), "m_split")


@attrs.frozen(kw_only=True)
class Esa:
    """Elastic segment allocation: labels M equal runs of the sorted values 1 to M."""

    M: int = integer(2, "The number of segments; ties can lower it.", least=2)

    def instrument(self, column: Floats) -> Floats:
        _, value_of_row, counts = np.unique(column, return_inverse=True, return_counts=True)
        rows = len(column)
        segments = min(self.M, rows // int(counts.max()))
        if segments < self.M:
            outcome = f"{segments} segments" if segments > 1 else "dense_rank"
            warnings.warn(
                f"esa cannot fill M={self.M} segments, as one value takes {counts.max():,} of "
                f"{rows:,} rows. It uses {outcome} instead.",
                DataWarning,
                stacklevel=2,
            )
        if segments < 2:
            return DenseRank().instrument(column)
        lengths = rows // segments + (np.arange(segments) < rows % segments)
        labels = np.repeat(np.arange(1.0, segments + 1), lengths)
        return (np.add.reduceat(labels, counts.cumsum() - counts) / counts)[value_of_row]


def _varying(instrument: Floats, name: str) -> Floats:
    if np.ptp(instrument) == 0:
        raise DataError(f"The instrument {name} is constant on this column.")
    return instrument
