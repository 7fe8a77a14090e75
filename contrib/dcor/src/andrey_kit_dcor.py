"""Distance correlation of two columns, with no matrix of distances."""

import math

import attrs
import numpy as np
from scipy.special import log_ndtr

from andrey_core import DataError, IndependenceResult
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.requirements import require_rows


@attrs.frozen(kw_only=True)
class DistanceCorrelation:
    """The distance-correlation test, in memory linear in the rows.

    The statistic is the bias-corrected squared correlation of Székely and Rizzo (2014). The p-value
    is that of Shen, Panda and Vogelstein (2022), which errs on the safe side at levels up to 0.05.
    """

    protocol_version = 1

    def test(self, x: Floats, y: Floats) -> IndependenceResult:
        if np.ndim(x) != 1 or np.shape(x) != np.shape(y):
            raise DataError("dcor needs two columns of one length.")
        require_rows(len(x), 4, "dcor")
        if not all(np.isfinite(each).all() and np.ptp(each) > 0 for each in (x, y)):
            raise DataError("dcor needs finite columns that are not constant.")
        # Without the shift, a large offset would leave a mean that is not quite 0.
        correlation = _correlation(*(standardize(each - np.median(each)) for each in (x, y)))
        # n · correlation + 1 is taken as χ²₁, the square of a standard normal variable.
        deviate = math.sqrt(max(len(x) * correlation + 1, 0))
        log_p_value = min(math.log(2) + float(log_ndtr(-deviate)), 0.0)
        return IndependenceResult(
            statistic=correlation, p_value=math.exp(log_p_value), log_p_value=log_p_value
        )


def _correlation(x: Floats, y: Floats) -> float:
    """Of standardized columns, whose squared distances sum to 2n²."""
    rows = len(x)

    def centred(products: float, first: Floats, second: Floats) -> float:
        totals = first.sum() * second.sum() / ((rows - 1) * (rows - 2))
        return products - 2 * (first @ second) / (rows - 2) + totals

    x_sums, y_sums = _distance_sums(x), _distance_sums(y)
    variances = [centred(2 * rows**2, sums, sums) for sums in (x_sums, y_sums)]
    if min(variances) < 1e-12 * rows**2:  # all values but the extremes are equal
        return 0.0
    covariance = centred(_distance_products(x, y), x_sums, y_sums)
    return float(covariance / math.sqrt(math.prod(variances)))


def _distance_sums(x: Floats) -> Floats:
    """Σⱼ|xᵢ − xⱼ| for each i, where x sums to 0."""
    order = np.argsort(x)
    sums = np.empty(len(x))
    sums[order] = (2 * np.arange(1, len(x) + 1) - len(x)) * x[order] - 2 * np.cumsum(x[order])
    return sums


def _distance_products(x: Floats, y: Floats) -> float:
    """Σᵢⱼ|xᵢ − xⱼ||yᵢ − yⱼ|, from the pairs that x and y put in the same order.

    Two ranks of y first differ at exactly one bit. For each bit, rows are grouped by their higher
    bits and kept in the order of x, and a running sum pairs each 1 with the 0s before it.
    """
    order = np.argsort(x)
    x, y = x[order], y[order]
    ranks = np.argsort(np.argsort(y))
    terms = np.column_stack([np.ones(len(x)), x, y, x * y])
    concordant = 0.0
    for bit in reversed(range((len(x) - 1).bit_length())):
        high = (ranks >> bit & 1).astype(bool)
        running = np.zeros((len(x) + 1, 4))
        np.cumsum(terms * ~high[:, None], axis=0, out=running[1:])
        group_starts = ranks[high] >> (bit + 1) << (bit + 1)
        before = running[:-1][high] - running[group_starts]
        # (xⱼ − xᵢ)(yⱼ − yᵢ) = xⱼyⱼ·1 − yⱼ·xᵢ − xⱼ·yᵢ + 1·xᵢyᵢ
        concordant += np.einsum("ij,ij->j", terms[high, ::-1], before) @ [1, -1, -1, 1]
        regrouped = np.argsort(ranks >> bit, kind="stable")
        ranks, terms = ranks[regrouped], terms[regrouped]
    return 4 * concordant - 2 * len(x) * float(x @ y)
