"""One arrangement of a matrix, whatever its units and the order of its rows and columns."""

from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats, Ints


class Layout(NamedTuple):
    """``values`` is the standardized input at ``[rows][:, columns]``."""

    values: Floats
    rows: Ints
    columns: Ints


def standardize(values: Floats) -> Floats:
    """A copy of ``values`` with mean 0 and variance 1 in each column.

    NaN stays NaN, and a constant becomes 0.

    >>> standardize(np.array([10.0, np.nan, 30.0])).tolist()
    [-1.0, nan, 1.0]
    """
    result = np.array(values, dtype=float, order="F")
    for column in result.reshape(len(result), -1, order="F").T:
        seen = ~np.isnan(column)
        known = column if seen.all() else column[seen]
        if not len(known) or known.min() == known.max():
            column *= 0
            continue
        # A power of two scales exactly, and keeps the squares of extreme units finite.
        known = np.ldexp(known, -np.frexp(np.abs(known).max())[1])
        known -= known.mean()
        column[seen] = known / np.sqrt(known @ known / len(known))
    return result


def canonical_layout(values: Floats) -> Layout:
    """Ranks the columns of ``values`` and sorts its rows by unit-free keys.

    Ties and random draws that rest on the ``Layout`` then follow the data alone.

    >>> values = np.random.default_rng(0).gumbel(size=(9, 3))
    >>> turned = 100 * values[::-1, ::-1]
    >>> np.allclose(canonical_layout(values).values, canonical_layout(turned).values)
    True
    """
    standard = standardize(values)
    filled = np.nan_to_num(standard) if np.isnan(standard).any() else standard
    correlations = filled.T @ filled / len(filled)
    norms = np.einsum("ij,ij->i", filled, filled)
    # Last key first. The first three only separate columns of a symmetric design.
    keys = [
        [np.mean(column * np.sin(norms)) for column in filled.T],
        [np.mean(column**2 * np.log1p(norms)) for column in filled.T],
        [np.mean(column**2 * column) for column in filled.T],
        [np.mean((column**2) ** 2) for column in filled.T],
        (correlations**2).sum(axis=0),
    ]
    columns = np.lexsort(np.round(keys, 9))
    rows = _sorted_rows(norms.round(6), standard, columns)
    arranged = np.empty_like(standard)
    for place, column in enumerate(columns):
        arranged[:, place] = standard[rows, column]
    return Layout(arranged, rows, columns)


def _sorted_rows(norms: Floats, values: Floats, columns: Ints) -> Ints:
    """By norm, then by value; only rows that share a norm pay for the second sort."""
    rows = np.argsort(norms)
    same = np.diff(norms[rows]) == 0
    shared = np.append(same, False) | np.insert(same, 0, False)
    tied = rows[shared]
    rows[shared] = tied[np.lexsort([*(values[tied, each] for each in columns[::-1]), norms[tied]])]
    return rows
