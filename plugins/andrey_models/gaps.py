"""Fills empty cells by chained regression with predictive mean matching (Little 1988).

A cell takes the value of a row whose prediction is close to its own, so filled values keep the
column's levels, point masses, bounds and noise.
"""

import numpy as np

from andrey_core.numerics import Bools, Floats, Ints
from andrey_models.algebra import centred_gram
from andrey_models.design_matrix import DesignMatrix
from andrey_models.encoding import encode
from andrey_models.screening import SHORTLIST, smooth_gains, strongest
from andrey_models.selection import select

# A few sweeps and five donors are the usual choices for chained matching.
IMPUTATION_SWEEPS = 4
DONORS = 5


def fill_gaps(values: Floats, categories: Bools, seed: int) -> Floats:
    empty = np.isnan(values)
    if not empty.any():
        return values
    rng = np.random.default_rng(seed)
    filled = np.where(empty, 0, values)
    incomplete = np.flatnonzero(empty.any(axis=0) & ~empty.all(axis=0))
    for column in incomplete:
        gaps = empty[:, column]
        filled[gaps, column] = rng.choice(values[~gaps, column], gaps.sum())
    columns = [encode(filled, seed, *each) for each in enumerate(categories)]
    features = [column.features for column in columns]
    summaries = np.array([column.summary for column in columns])
    del columns
    related = smooth_gains(features, summaries)
    np.fill_diagonal(related, -np.inf)
    price = 0.5 * np.log(len(features))
    for column in np.tile(incomplete, IMPUTATION_SWEEPS):
        if not (shortlist := strongest(related[:, column], 0, SHORTLIST)):
            continue
        known, gaps = np.flatnonzero(~empty[:, column]), np.flatnonzero(empty[:, column])
        design = DesignMatrix({each: features[each] for each in shortlist}, len(values))
        design.matrix[-1] = summaries[column]
        gram = centred_gram(design.matrix[:, known])
        chosen = select(gram, design.offers, dict.fromkeys(shortlist, price), len(known))
        predicted = (chosen.coefficients @ design.matrix[chosen.features]).round(6)
        source = np.arange(len(values))
        source[gaps] = _donors(predicted, known, gaps, rng)
        filled[:, column] = values[source, column]
        features[column] = features[column].take(source)
    return filled


def _donors(predicted: Floats, known: Ints, gaps: Ints, rng: np.random.Generator) -> Ints:
    shuffled = rng.permutation(known)
    ranked = shuffled[np.argsort(predicted[shuffled], kind="stable")]
    low = np.searchsorted(predicted[ranked], predicted[gaps], "left")
    high = np.searchsorted(predicted[ranked], predicted[gaps], "right")
    # Where many rows share the prediction, all of them are donors, and no others.
    reach = np.where(high - low >= DONORS, 0, DONORS)
    low, high = np.maximum(low - reach, 0), np.minimum(high + reach, len(known))
    return ranked[low + (rng.random(len(gaps)) * (high - low)).astype(int)]
