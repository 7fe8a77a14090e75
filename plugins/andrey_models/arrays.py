"""Ranks, and means within groups of rows."""

import numpy as np
from scipy import sparse

from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.layout import standardize
from andrey_core.numerics.ranks import mid_ranks

# In typical distances from the median. Squared, it still leaves the rest four of a float's digits.
FURTHEST = 1e6
GLANCE = 10_000


def rank_scores(values: Floats) -> Floats:
    """Each column's ranks, with mean 0 and variance 1; an empty cell or a constant becomes 0."""
    empty, ranks = np.isnan(values), np.empty(values.shape)
    for at, column in enumerate(values.T):
        ranks[:, at] = mid_ranks(column)
    ranks -= (~empty).sum(axis=0) / 2
    ranks[empty] = 0
    return ranks / np.maximum(ranks.std(axis=0), 1e-12)


def codes_of(values: Floats | Ints) -> Ints:
    """Codes from 0 in the order of the values; empty cells share the last."""
    return np.unique(values, return_inverse=True)[1]


def joint_codes(one: Ints, other: Ints) -> Ints:
    """A code for each pair of codes that occurs."""
    return codes_of(one * (other.max() + 1) + other)


def group_sums(values: Floats, groups: Ints) -> Floats:
    """One row for each code of ``groups``."""
    rows = len(groups)
    return sparse.csc_array((np.ones(rows), groups, np.arange(rows + 1))) @ values


def group_means(values: Floats, groups: Ints) -> Floats:
    """One row for each code of ``groups``, from the cells that are not empty."""
    seen = ~np.isnan(values)
    with np.errstate(invalid="ignore"):
        if seen.all():
            return (group_sums(values, groups).T / np.bincount(groups)).T
        return group_sums(np.where(seen, values, 0), groups) / group_sums(seen, groups)


def centred(values: Floats, groups: Ints) -> Floats:
    """``values`` less the mean of each row's group."""
    return values - group_means(values, groups)[groups]


def clipped(values: Floats) -> Floats:
    """``values``, with none much beyond the range of all but a fiftieth of its column."""
    low, high = np.nanquantile(values, [0.01, 0.99], axis=0)
    reach = np.where(high > low, (high - low) / 2, np.inf)
    return values.clip(low - reach, high + reach)


def tamed(values: Floats) -> Floats:
    """Standardized columns in which no wild value outweighs the rest; an empty cell becomes 0."""
    return np.nan_to_num(standardize(clipped(values)))


def within_precision(values: Floats) -> Floats:
    """``values``, with none so far out that standardizing would round the others to one number."""
    result = values
    for at, column in enumerate(values.T):
        some = column[:: len(column) // GLANCE + 1]
        if not len(some := some[~np.isnan(some)]):
            continue
        middle = np.quantile(some, 0.5, method="lower")
        if not len(distances := abs(some[some != middle] - middle)):
            continue
        reach = FURTHEST * np.quantile(distances, 0.5, method="lower")
        if np.nanmax(column) > middle + reach or np.nanmin(column) < middle - reach:
            result = result.copy() if result is values else result
            result[:, at] = column.clip(middle - reach, middle + reach)
    return result


def thinned(rows: Ints, most: int) -> Ints:
    """At most ``most`` of the ``rows``, drawn at random so that no period is favoured."""
    if len(rows) <= most:
        return rows
    return np.sort(np.random.default_rng(0).choice(rows, most, replace=False))
