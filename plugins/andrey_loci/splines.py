"""B-splines of one column, stored so that each product with them is one batched multiplication."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.interpolate import BSpline

from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.blocks import row_blocks

BLOCK_ROWS = 8192


class Block(NamedTuple):
    """Runs of equal length, each within one knot interval and so on the same few splines.

    ``rows`` and ``real`` are [run, place], where ``real`` is 0 for the padding that fills a run,
    ``splines`` is [run, spline] and ``basis`` is [run, spline, place].
    """

    rows: Ints
    real: Floats
    splines: Ints
    basis: Floats

    def evaluate(self, weights: Floats) -> Floats:
        """From [function, spline] to [function, run, place]."""
        return (weights[:, self.splines].swapaxes(0, 1) @ self.basis).swapaxes(0, 1)

    def project(self, values: Sequence[Floats], size: int) -> Floats:
        """Φᵀv for each v in ``values``."""
        sums = self._masked(values) @ self.basis.swapaxes(1, 2)
        places = np.arange(len(values))[:, None] * size + self.splines[:, None]
        return _add_up(sums, places, (len(values), size))

    def gram(self, values: Sequence[Floats], size: int) -> Floats:
        """Φᵀ diag(v) Φ for each v in ``values``."""
        weighted = self._masked(values)[:, :, None] * self.basis[:, None]
        sums = weighted.reshape(len(weighted), -1, weighted.shape[-1]) @ self.basis.swapaxes(1, 2)
        lines = np.arange(len(values))[:, None] * size + self.splines[:, None]
        places = lines[..., None] * size + self.splines[:, None, None]
        return _add_up(sums, places, (len(values), size, size))

    def _masked(self, values: Sequence[Floats]) -> Floats:
        return np.stack(values, axis=1) * self.real[:, None]


def _add_up(sums: Floats, places: Ints, shape: tuple[int, ...]) -> Floats:
    return np.bincount(places.ravel(), sums.ravel(), math.prod(shape)).astype(float).reshape(shape)


def spline_blocks(column: Floats, knots: int, degree: int) -> list[Block]:
    """The ``knots + degree − 1`` splines on evenly spaced knots that span the column."""
    position = (column - column.min()) / np.ptp(column) * (knots - 1)
    interval = np.minimum(position.astype(np.int16), knots - 2)
    order = np.argsort(interval, kind="stable")
    counts = np.bincount(interval)
    length = int(np.clip(len(column) // (4 * knots), 16, 1024))
    runs = -(-counts // length)
    run_interval = np.repeat(np.arange(len(counts)), runs)
    places = np.arange(runs.sum() * length).reshape(-1, length)
    places -= (length * (runs.cumsum() - runs))[run_interval, None]
    real = places < counts[run_interval, None]
    rows = order[(counts.cumsum() - counts)[run_interval, None] + places * real]
    return [
        Block(
            rows[part],
            real[part].astype(float),
            run_interval[part, None] + np.arange(degree + 1),
            _basis(position[rows[part]] - run_interval[part, None], degree),
        )
        for part in row_blocks(len(rows), BLOCK_ROWS // length)
    ]


def _basis(offset: Floats, degree: int) -> Floats:
    """[run, spline, place] for unit knot spacing, at offsets from 0 to 1 in an interval."""
    splines = BSpline(np.arange(-degree, degree + 2.0), np.eye(degree + 1), degree)
    return np.ascontiguousarray(splines(offset).swapaxes(1, 2))
