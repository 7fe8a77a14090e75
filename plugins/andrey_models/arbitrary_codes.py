"""Whether numbers only name groups, told by how other columns follow them.

Along a quantity, another column's mean changes little from one value to the next. Along codes it
jumps as much between neighbours as between any two.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri, ndtri

from andrey_core.numerics import Bools, Floats, Ints
from andrey_models.arrays import group_sums

# Among so few values, a curve cannot be told from jumps.
LEAST_CODES = 10
# Jumps must have twice the variance that sampling gives them.
LEAST_ROUGHNESS = 2
# Neighbouring second differences overlap: their squared correlations sum to 35/18.
OVERLAP = 35 / 18
MEDIAN_OF_A_SQUARE = 0.455


class Jumps(NamedTuple):
    """For each witness: whether its mean jumps beyond chance ``somewhere``, and at ``most`` codes;
    whether it ``differs`` between them at all; and the variances that the ``jumps`` and the
    ``codes`` explain."""

    somewhere: Bools
    most: Bools
    differs: Bools
    jumps: Floats
    codes: Floats


def jumps_along(codes: Ints, scores: Floats, seen: Bools | None, level: float) -> Jumps:
    """How the witnesses in ``scores`` follow the ``codes``, in tests at that ``level``.

    The scores are centred, and 0 in the cells that are not ``seen``. A row whose code is -1 is left
    out.
    """
    sums = group_sums(scores, codes + 1)[1:]
    tallies = group_sums(np.ones((len(codes), 1)) if seen is None else 1.0 * seen, codes + 1)[1:]
    counts, squares = np.broadcast_to(tallies, sums.shape), np.einsum("ij,ij->j", scores, scores)
    cells, size = counts.sum(axis=0), np.maximum((counts > 0).sum(axis=0), 2)
    means = sums / np.maximum(counts, 1)
    explained = (means * sums).sum(axis=0)
    noise = np.maximum(squares - explained, 1e-3 * squares + 1e-9) / np.maximum(cells - size, 1)
    varying = (explained - size * noise) / np.maximum(cells, 1)
    if (common := counts.any(axis=1)).sum() <= LEAST_CODES:
        never = np.zeros(len(varying), bool)
        return Jumps(never, never, never, 0 * varying, varying)
    means, variances = means[common], noise / np.maximum(counts[common], 1)
    bends = np.diff(means, 2, axis=0) ** 2
    chance = variances[2:] + 4 * variances[1:-1] + variances[:-2]
    freedom = len(bends) / OVERLAP
    bar = max(chdtri(freedom, level) / freedom, LEAST_ROUGHNESS)
    somewhere = (bends / chance).mean(axis=0) > bar
    # A few special values, such as a cap or the age of retirement, do not make the others codes.
    # The logarithm of the median of k squares has a variance of about 6 / k.
    error = np.sqrt(6 / len(bends) + 2 / np.maximum(cells - size, 1))
    least = MEDIAN_OF_A_SQUARE * np.maximum(np.exp(-ndtri(level) * error), LEAST_ROUGHNESS)
    most = np.median(bends / chance, axis=0) > least
    jumping = np.average(bends - chance, axis=0, weights=1 / chance) / 6
    return Jumps(somewhere, most, explained > bar * size * noise, jumping, varying)
