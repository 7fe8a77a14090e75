"""Finds the columns that are exact linear functions of others, duplicates included."""

from collections.abc import Iterator

import numpy as np

from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.numerics.layout import standardize
from andrey_likelihood.model.algebra import gram_schmidt

# A combination is exact when it leaves this share of a column's variance, since printing rounds.
EXACT = 1e-10
# With fewer spare rows than this, columns are dependent by chance.
SPARE_ROWS = 10
PARTNERS = 8


def exact_combinations(values: Floats, needed: Bools) -> Iterator[tuple[int, list[int]]]:
    """Each column to leave out, with those it is made of. Of duplicates the first stays."""
    if values.shape[1] < 2:
        return
    standard = standardize(values)
    seen = ~np.isnan(standard)
    gone = np.zeros(values.shape[1], bool)
    for group in _groups(standard, seen):
        while relations := _relations(standard, seen, group[~gone[group]]):
            for members, weights in relations:
                if gone[members].any():
                    continue
                # A total varies more than its parts, so it has the largest standardized weight.
                victim = members[np.lexsort((members, weights.round(4), ~needed[members]))[-1]]
                gone[victim] = True
                yield int(victim), members[members != victim].tolist()


def _groups(standard: Floats, seen: Bools) -> Iterator[Ints]:
    """Near duplicates; all columns; and if few rows are whole, each column with its partners."""
    filled = standard if seen.all() else np.nan_to_num(standard)
    gram = filled.T @ filled
    scale = np.sqrt(gram.diagonal())
    correlations = gram / scale / scale[:, None]
    yield from np.argwhere(np.triu(np.abs(correlations) > 0.999, 1))
    yield np.arange(len(gram))
    if seen.all(axis=1).sum() < 2 * len(gram) + SPARE_ROWS:
        precision = np.linalg.inv(correlations + 0.01 * np.eye(len(gram)))
        closeness = (np.abs(precision) / np.sqrt(precision.diagonal())).round(9)
        for size in (2, PARTNERS):
            yield from (np.sort(np.argsort(-row, kind="stable")[:size]) for row in closeness)


def _relations(standard: Floats, seen: Bools, group: Ints) -> list[tuple[Ints, Floats]]:
    """The members of each exact relation within a group and the sizes of their weights."""
    whole = seen[:, group].all(axis=1)
    if len(group) < 2 or whole.sum() < len(group) + SPARE_ROWS:
        return []
    covariance = np.cov(standard[:, group][slice(None) if whole.all() else whole].T, bias=True)
    if np.linalg.eigvalsh(covariance)[0] > EXACT:
        return []
    relations = []
    for weights, independent in gram_schmidt(covariance, np.full(len(group), EXACT)):
        sizes = np.abs(weights) / np.abs(weights).max()
        members = sizes > 1e-4
        if not independent and _holds(standard[:, group[members]]):
            # Empty cells scale two duplicates differently, which must not choose between them.
            relations.append((group[members], sizes[members] * (members.sum() > 2)))
    return sorted(relations, key=lambda relation: len(relation[0]))


def _holds(members: Floats) -> bool:
    """Whether a relation found on some rows holds wherever its own columns are all seen."""
    whole = members[~np.isnan(members).any(axis=1)]
    if members.shape[1] < 2 or (np.ptp(whole, axis=0) == 0).any():
        return False
    return bool(np.linalg.eigvalsh(np.corrcoef(whole.T))[0] < EXACT)
