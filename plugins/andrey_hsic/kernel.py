"""The centred Gaussian kernel at an axis's nodes, and sums of two kernels over pairs of rows."""

from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats
from andrey_core.numerics.blocks import row_blocks
from andrey_hsic.panels import Matrix, assemble

# In bandwidths; the kernel is below 3e-16 beyond it.
KERNEL_REACH = 8.5
BLOCK_NODES = 1024


class BandAndLowRank(NamedTuple):
    """The symmetric matrix ``band + left @ right.T``, never formed."""

    band: Matrix
    left: Floats
    right: Floats


class CentredKernel:
    """k(x, x′) − a(x) − a(x′), where a centres it on the rows; ``shares`` weigh the nodes."""

    def __init__(self, nodes: Floats, shares: Floats, *, sparse: bool) -> None:
        first = np.searchsorted(nodes, nodes - KERNEL_REACH)
        lengths = np.searchsorted(nodes, nodes + KERNEL_REACH, "right") - first
        down = np.repeat(np.arange(len(nodes)), lengths)
        across = np.arange(len(down)) + np.repeat(first + lengths - lengths.cumsum(), lengths)
        kernel = np.exp(-0.5 * (nodes[down] - nodes[across]) ** 2)
        band = assemble(kernel, down, across, (len(nodes),) * 2, sparse=sparse)
        row_means = band @ shares
        self.mean = float(shares @ row_means)
        shift, ones = row_means - self.mean / 2, np.ones(len(nodes))

        self.values = BandAndLowRank(band, -np.c_[shift, ones], np.c_[ones, shift])
        # (k − a − a′)² = k (k − 2a − 2a′) + (a + a′)²
        squared = kernel * (kernel - 2 * shift[down] - 2 * shift[across])
        self.squares = BandAndLowRank(
            assemble(squared, down, across, band.shape, sparse=sparse),
            np.c_[shift**2, 2 * shift, ones],
            np.c_[ones, shift, shift**2],
        )
        self.squared_diagonal = (1 - 2 * shift) ** 2


def sum_over_pairs(f: BandAndLowRank, g: BandAndLowRank, joint: Matrix) -> float:
    """Σᵢⱼ f(xᵢ, xⱼ) g(yᵢ, yⱼ) = ⟨F C, C G⟩, where C is ``joint``."""
    bands = sum(
        ((f.band[block] @ joint) * (joint[block] @ g.band)).sum()
        for block in row_blocks(joint.shape[0], BLOCK_NODES)
    )
    g_left, g_right = joint @ g.left, joint @ g.right
    f_g_low_rank = np.vdot(f.band @ g_right + f.left @ (f.right.T @ g_right), g_left)
    f_low_rank_g_band = np.vdot(g.band @ (joint.T @ f.left), joint.T @ f.right)
    return float(bands + f_g_low_rank + f_low_rank_g_band)
