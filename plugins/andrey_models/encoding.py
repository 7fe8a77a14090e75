"""Decides how a column is modelled, as a cause and as an effect."""

from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.layout import standardize
from andrey_models.arrays import group_means
from andrey_models.contingency import MOST_COUNTED_LEVELS
from andrey_models.entropy import shape_complexity
from andrey_models.features import Features, category_features, number_features
from andrey_models.marginals import evenly_spread, find_point_masses, spread_ties
from andrey_models.responses import (
    MOST_ORDINAL_LEVELS,
    Response,
    level_responses,
    number_responses,
)
from andrey_models.warps import find_warps

# A rating scale has fewer levels than this, too few to show a density.
LEAST_CONTINUOUS_LEVELS = 7


class Encoded(NamedTuple):
    """``summary`` is the column as one tame number a row, for screening.

    ``codes`` number the values of a column that has few. ``chance_gain`` is the nats that an
    unrelated column gains on a summary that was chosen to fit the other columns.
    ``complexity`` is that of a continuous column's shape, and otherwise NaN.
    """

    features: Features
    responses: list[Response]
    summary: Floats
    codes: Ints | None = None
    chance_gain: float = 0.0
    complexity: float = np.nan


def encode(values: Floats, seed: int, column: int, category: bool) -> Encoded:
    """Encodes one column of ``values``, which are standardized and have no empty cell."""
    own = values[:, column]
    distinct, codes = np.unique(own, return_inverse=True)
    few = codes if len(distinct) <= MOST_COUNTED_LEVELS else None
    if category or len(distinct) <= 2:
        levels = ordered_by_likeness(codes, values, column)
        return Encoded(
            category_features(codes),
            level_responses(levels, False),
            standardize(levels.astype(float)),
            few,
            chance_gain=max(len(distinct) - 3, 0),
        )
    ordinal = (
        level_responses(codes, True)
        if len(distinct) <= np.clip(len(own) / 10, 4, MOST_ORDINAL_LEVELS)
        else []
    )
    if ordinal and len(distinct) < LEAST_CONTINUOUS_LEVELS:
        features = number_features(own, own, np.zeros(0))
        return Encoded(features, ordinal, features.spread[0, 0], codes=few)
    masses = find_point_masses(own)
    rest = ~np.isin(own, masses)
    untied = np.full(len(own), np.median(own[rest]))
    rng = np.random.default_rng([seed, column])
    # The warps and the features rest on no random draw, so the cheap search is free of the seed.
    even = evenly_spread(own[rest])
    warps, inside = find_warps(even), np.clip(own, even[0], even[-1])
    untied[rest] = _within(spread_ties(own[rest], rng), even)
    features = number_features(own, warps[-1](inside) if warps else own, masses)
    responses = number_responses(own, untied, masses, warps, rng) + ordinal
    complexity = np.nan if len(masses) else shape_complexity(untied)
    return Encoded(features, responses, features.spread[0, 0], complexity=complexity)


def _within(values: Floats, ordered: Floats) -> Floats:
    """Mirrors the few values that lie beyond either end, where a warp may not reach."""
    low, high = ordered[0], ordered[-1]
    return values + 2 * np.maximum(low - values, 0) - 2 * np.maximum(values - high, 0)


def ordered_by_likeness(codes: Ints, values: Floats, column: int) -> Ints:
    """Renumbers levels along the main axis of their means in the other columns."""
    counts = np.bincount(codes)
    if len(counts) <= 2 or values.shape[1] == 1:
        return codes
    others = np.delete(values, column, axis=1)
    means = np.hstack([group_means(others, codes), group_means(np.abs(others), codes)])
    deviations = means - counts @ means / len(codes)
    axis = np.linalg.svd(deviations * np.sqrt(counts)[:, None], full_matrices=False)[0][:, 0]
    scores = (axis / np.sqrt(counts)).round(9)
    scores *= np.sign(scores[np.abs(scores).argmax()])
    return np.argsort(np.argsort(scores, kind="stable"))[codes]
