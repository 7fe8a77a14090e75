"""Whether a weighted sum of terms is constant but for the rounding of the columns behind them."""

from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Bools, Floats

LEAST_DISTINCT_ROWS = 20
# What is left of the first term's spread: by six printed digits, and at most by any rounding.
PRINTING_ERROR, MOST_LEFT = 1e-4, 0.2
# Rounding errors are uniform, so they have a known variance as well as a bound. Noise that is
# merely small has another variance, or breaks the bound.
VARIANCE_RATIOS = 0.5, 1.5
# A column worked out by hand has a few slips.
MOST_EXCEPTIONS = 0.025


class Relation(NamedTuple):
    """``weights`` of the terms' standard scores. ``rounded`` marks each term whose own rounding
    explains all that is left, as that of a column computed from the recorded others does."""

    weights: Floats
    exact: bool
    rounded: Bools


def relation_of(terms: Floats, slack: Floats, counts: Bools) -> Relation | None:
    """``slack`` is how far rounding may have moved each cell of ``terms``, which has no NaN.

    The terms marked as ``counts`` may be exact although they are coarse.
    """
    rows, size = terms.shape
    scale = terms.std(axis=0)
    if rows < LEAST_DISTINCT_ROWS + size or not scale.all():
        return None
    terms, slack = (terms - terms.mean(axis=0)) / scale, slack / scale
    # Quartiles, since a heavy tail would make any noise look small beside the variance.
    spread = np.ptp(np.quantile(terms[:, 0], [0.25, 0.75])) / 1.35 or 1
    weights, left = _fit(terms, np.ones(rows))
    if np.abs(left).max() < 3 * PRINTING_ERROR * spread:
        return Relation(weights, True, np.zeros(size, bool))
    weights, left = _fit(terms, 1 / (slack @ np.abs(weights) + PRINTING_ERROR * spread))
    if np.median(np.abs(left)) > MOST_LEFT * spread * 0.675:
        return None
    moves = slack * np.abs(weights)
    # The fitted weights are a little off, the more so on few rows.
    allowance = 1.02 + 2 * np.sqrt(size / rows)

    def explains(sources: Bools) -> bool:
        bound = allowance * moves[:, sources].sum(axis=1) + PRINTING_ERROR * spread
        within = np.abs(left) <= bound
        if np.mean(~within) > MOST_EXCEPTIONS:
            return False
        variance = (moves[within][:, sources] ** 2).sum(axis=1) / 3 + (PRINTING_ERROR * spread) ** 2
        return VARIANCE_RATIOS[0] < np.mean(left[within] ** 2 / variance) < VARIANCE_RATIOS[1]

    rounded = np.array([explains(alone) for alone in np.eye(size, dtype=bool)])
    if rounded.any() or explains(np.ones(size, bool)) or explains(~counts):
        return Relation(weights, False, rounded)
    return None


def _fit(terms: Floats, precision: Floats) -> tuple[Floats, Floats]:
    """The weights, with 1 for the first term, and what they leave in each row."""
    centred = terms - np.average(terms, axis=0, weights=precision**2)
    scaled = centred * precision[:, None]
    weights = np.append(1, -np.linalg.lstsq(scaled[:, 1:], scaled[:, 0], rcond=None)[0])
    return weights, centred @ weights
