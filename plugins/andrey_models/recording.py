"""What a column's own values show of how it was recorded."""

from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from andrey_core.numerics import Floats
from andrey_core.parts import Problem
from andrey_models.arrays import group_means

# In the order of ``Recording.habits``. Each is a habit of real tables, and no evidence on a link.
HABITS = ("lone values", "point mass", "empty cells", "balanced levels", "text", "short scale")
# Ratings, grades and small counts have fewer values than this.
SHORT_SCALE = 8
# No column is taken to be more exact than this share of its variance: four digits or so.
LEAST_BLUR = 1e-7


class Recording(NamedTuple):
    """``tied`` is the share of cells that repeat an earlier value, and ``commonest`` the share
    that hold the commonest. ``blur`` is the share of variance that ties hide, on normal scores. A
    column of two values is no number here."""

    is_number: bool
    tied: float
    commonest: float
    blur: float
    habits: Floats

    @classmethod
    def of(cls, values: Floats, category: bool) -> "Recording":
        counts = np.unique(values[~np.isnan(values)], return_counts=True)[1]
        seen, levels = max(counts.sum(), 1), len(counts)
        commonest, is_number = counts.max(initial=0) / seen, not category and levels > 2
        # Levels more even than chance would leave them were set by a design.
        unevenness = ((counts - seen / max(levels, 1)) ** 2).sum() * levels / seen
        habits = [
            (counts == 1).sum() / max(levels, 1),
            commonest,
            np.sqrt(1 - seen / len(values)),
            unevenness < levels - 1 and seen > 5 * levels,
            category and levels > 2,
            is_number and levels < SHORT_SCALE,
        ]
        blur = 1.0 if category else _blur(counts)
        return cls(is_number, 1 - levels / seen, commonest, blur, np.array(habits, float))


def recordings(problem: Problem) -> list[Recording]:
    """That of each explained column."""
    own = problem.values[:, : problem.size] if problem.recorded is None else problem.recorded
    return list(map(Recording.of, own.T, problem.categories))


def _blur(counts: np.ndarray) -> float:
    scores = ndtri((np.arange(counts.sum()) + 0.5) / counts.sum())
    means = group_means(scores, np.repeat(np.arange(len(counts)), counts))
    return max(1 - counts @ means**2 / (scores @ scores + 1e-300), LEAST_BLUR)


def selective_share(empty: np.ndarray, summaries: Floats) -> float:
    """The share of a column's cells that are empty, if other columns tell which; otherwise 0.

    Cells that are empty when high cut the column's law off just as a cap does.
    """
    share = float(empty.mean())
    if not 0 < share < 1:
        return 0.0
    strongest = np.abs(summaries @ (empty - share)).max() / np.sqrt(
        len(empty) * share * (1 - share)
    )
    return share if ndtr(-strongest) * len(summaries) < 1e-3 else 0.0
