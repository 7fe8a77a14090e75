"""Two columns, reduced to weights on a grid of interpolation nodes.

Each axis is cut into panels two bandwidths wide. With φ(x) the Lagrange weights of x in its panel,
a function as smooth as the kernel is f(x, x′) = φ(x)ᵀ F φ(x′), where F holds its values at the
nodes. Every sum over pairs of rows then follows from the one matrix Σᵢ φ(xᵢ) ψ(yᵢ)ᵀ.
"""

from itertools import pairwise
from typing import Any

import numpy as np
from numpy.polynomial import chebyshev

from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.blocks import row_blocks
from andrey_hsic.bandwidth import median_gap

# A NumPy array while the grid is small, and a SciPy sparse array once heavy tails make it large.
Matrix = Any

PANEL_NODES = 16
BLOCK_ROWS = 4096
_CHEBYSHEV_POINTS = chebyshev.chebpts1(PANEL_NODES)
_TO_LAGRANGE = np.linalg.inv(chebyshev.chebvander(_CHEBYSHEV_POINTS, PANEL_NODES - 1)).T


class Axis:
    """A column in bandwidths from its middle, its occupied panels, and their sorted ``nodes``.

    A panel with no more distinct values than nodes takes those values as its nodes. That is exact,
    and it keeps an outlier from costing a whole panel.
    """

    def __init__(self, column: Floats) -> None:
        values, counts = np.unique(column, return_counts=True)
        middle = values[np.searchsorted(counts.cumsum(), len(column) / 2)]
        width = median_gap(values - middle, counts)
        self.positions = (column - middle) / width
        values = (values - middle) / width
        centres = 2 * np.floor(values / 2) + 1
        starts = np.flatnonzero(np.append(True, centres[1:] != centres[:-1]))
        distinct = np.diff(starts, append=len(values))
        sizes = np.minimum(distinct, PANEL_NODES)

        self.centres = centres[starts]
        self.exact = distinct <= PANEL_NODES
        self.first_node = sizes.cumsum() - sizes
        self.panel_of_row = np.searchsorted(values[starts[1:]], self.positions, "right")
        panel = np.repeat(np.arange(len(starts)), sizes)
        slot = np.arange(len(panel)) - self.first_node[panel]
        self.nodes = np.where(
            self.exact[panel],
            values[starts[panel] + slot],
            self.centres[panel] + _CHEBYSHEV_POINTS[slot],
        )

    def weights(self, rows: Ints) -> Floats:
        """A column for each row: its weights on the nodes of its panel."""
        panel, positions = self.panel_of_row[rows], self.positions[rows]
        offsets = np.clip(positions - self.centres[panel], -1, 1)
        weights = _TO_LAGRANGE @ chebyshev.chebvander(offsets, PANEL_NODES - 1).T
        on_node = np.flatnonzero(self.exact[panel])
        slots = np.searchsorted(self.nodes, positions[on_node]) - self.first_node[panel[on_node]]
        weights[:, on_node] = 0
        weights[slots, on_node] = 1
        return weights


def joint_weights(x: Axis, y: Axis, *, sparse: bool) -> Matrix:
    """Σᵢ φ(xᵢ) ψ(yᵢ)ᵀ, with one matrix product for each run of rows that share both panels."""
    cells = x.panel_of_row * len(y.centres) + y.panel_of_row
    # The narrowest type lets NumPy use a radix sort.
    order = np.argsort(cells.astype(np.min_scalar_type(cells.max())), kind="stable")
    entries = []
    for block in row_blocks(len(order), BLOCK_ROWS):
        rows = order[block]
        left, right = x.weights(rows), y.weights(rows)
        starts = np.flatnonzero(np.diff(cells[rows], prepend=-1))
        runs = pairwise([*starts.tolist(), len(rows)])
        sums = np.array([left[:, start:stop] @ right[:, start:stop].T for start, stop in runs])
        run, down, across = np.nonzero(sums)
        down += x.first_node[x.panel_of_row[rows[starts]]][run]
        across += y.first_node[y.panel_of_row[rows[starts]]][run]
        entries.append((sums[sums != 0], down.astype(np.int32), across.astype(np.int32)))
    weights, down, across = map(np.concatenate, zip(*entries, strict=True))
    del entries
    return assemble(weights, down, across, (len(x.nodes), len(y.nodes)), sparse=sparse)


def assemble(
    entries: Floats, down: Ints, across: Ints, shape: tuple[int, int], *, sparse: bool
) -> Matrix:
    """The matrix with these entries; those at one place add up."""
    if not sparse:
        return np.bincount(down * shape[1] + across, entries, shape[0] * shape[1]).reshape(shape)
    from scipy.sparse import csr_array

    return csr_array((entries, (down, across)), shape)
