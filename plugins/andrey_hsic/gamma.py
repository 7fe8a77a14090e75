"""HSIC with a gamma approximation of its null distribution (Gretton et al. 2008)."""

import math

import attrs
import numpy as np

from andrey_core.errors import DataError
from andrey_core.numerics import Floats
from andrey_core.numerics.tails import log_gamma_tail
from andrey_core.protocols import IndependenceResult
from andrey_core.requirements import require_rows
from andrey_hsic.kernel import CentredKernel, sum_over_pairs
from andrey_hsic.panels import Axis, joint_weights

# The null variance has the factor (n − 4)(n − 5).
LEAST_HSIC_ROWS = 6
MOST_DENSE_NODES = 400


@attrs.frozen(kw_only=True)
class HsicGamma:
    """The kernel test of independence, HSIC, in time and memory linear in rows.

    Each Gaussian kernel's bandwidth is its column's median gap. ``statistic`` is HSIC over its
    mean under independence, so it is near 1 for independent columns.
    """

    def test(self, x: Floats, y: Floats) -> IndependenceResult:
        first, second = map(Axis, _checked(x, y))
        rows = len(x)
        sparse = max(len(first.nodes), len(second.nodes)) > MOST_DENSE_NODES
        joint = joint_weights(first, second, sparse=sparse)
        left = CentredKernel(first.nodes, joint.sum(axis=1) / rows, sparse=sparse)
        right = CentredKernel(second.nodes, joint.sum(axis=0) / rows, sparse=sparse)

        hsic = max(sum_over_pairs(left.values, right.values, joint), 0) / rows
        mean = (1 - left.mean) * (1 - right.mean) * (rows / (rows - 1)) ** 2
        squares = sum_over_pairs(left.squares, right.squares, joint)
        diagonal = left.squared_diagonal @ (joint @ right.squared_diagonal)
        factor = 2 * (rows - 4) * (rows - 5) / ((rows - 1) ** 2 * (rows - 2) * (rows - 3))
        # Columns that are constant but for a few rows leave less variance than rounding does.
        variance = max(factor * (squares - diagonal), (1e-4 * mean) ** 2)
        log_p_value = log_gamma_tail(mean**2 / variance, hsic * mean / variance)
        return IndependenceResult(
            statistic=hsic / mean, p_value=math.exp(log_p_value), log_p_value=log_p_value
        )


def _checked(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    x, y = np.asarray(x, float), np.asarray(y, float)
    if x.ndim != 1 or x.shape != y.shape:
        raise DataError(
            f"hsic_gamma takes two 1-D columns of one length; got shapes {x.shape} and {y.shape}."
        )
    require_rows(len(x), LEAST_HSIC_ROWS, "hsic_gamma")
    for name, column in (("x", x), ("y", y)):
        if not np.isfinite(column).all():
            raise DataError(f"hsic_gamma takes no NaN or infinity, but {name} has some.")
        if column.min() == column.max():
            raise DataError(f"hsic_gamma cannot test {name}, which is constant.")
    return x, y
