"""Finds the columns that are exact linear functions of others, duplicates included."""

from collections.abc import Iterator

import numpy as np

from andrey_cleaning.draft import Draft
from andrey_cleaning.relations import computed_member
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.numerics.layout import standardize

# A combination is exact when it leaves this share of a column's variance, since printing rounds.
EXACT_RESIDUAL = 1e-10
# With fewer spare rows than this, columns are dependent by chance.
SPARE_ROWS = 10
PARTNERS = 8


def set_aside_combinations(draft: Draft) -> None:
    columns = np.array(
        [at for at in draft.active if draft.columns[at].kind == "number" or draft.size(at) == 2]
    )
    if len(columns) < 2:
        return
    standard = standardize(draft.values.T[columns].T)
    seen = ~np.isnan(standard)
    gone = np.zeros(len(columns), bool)
    for group in _groups(standard, seen):
        while relations := _relations(standard, seen, group[~gone[group]]):
            for places, weights in relations:
                if gone[places].any():
                    continue
                members = columns[places].tolist()
                draft.note_if_shares(members)
                members.remove(computed := computed_member(draft, members, weights))
                gone[columns == computed] = True
                verb = "duplicates" if len(members) == 1 else "is an exact combination of"
                draft.reasons[computed] = f"{verb} {draft.list_columns(members)}"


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
    """The members of each exact relation within a group and their weights."""
    whole = seen[:, group].all(axis=1)
    if len(group) < 2 or whole.sum() < len(group) + SPARE_ROWS:
        return []
    block = standard if len(group) == standard.shape[1] else standard[:, group]
    covariance = block.T @ block / len(block) if whole.all() else np.cov(block[whole].T, bias=True)
    if np.linalg.eigvalsh(covariance)[0] > EXACT_RESIDUAL:
        return []
    relations = []
    for weights in _dependences(covariance):
        members = np.abs(weights) > 1e-4 * np.abs(weights).max()
        if _holds(standard[:, group[members]]):
            relations.append((group[members], weights[members]))
    return sorted(relations, key=lambda relation: len(relation[0]))


def _dependences(covariance: Floats) -> Iterator[Floats]:
    """By Gram-Schmidt: for each column that the earlier ones explain, the weights that show it."""
    basis, found = np.empty_like(covariance), 0
    for index, row in enumerate(covariance):
        weights = -(basis[:found] @ row) @ basis[:found]
        weights[index] += 1
        if (variance := weights @ covariance @ weights) > EXACT_RESIDUAL:
            basis[found] = weights / np.sqrt(variance)
            found += 1
        else:
            yield weights


def _holds(members: Floats) -> bool:
    """Whether a relation found on some rows holds wherever its own columns are all seen."""
    whole = members[~np.isnan(members).any(axis=1)]
    if members.shape[1] < 2 or (np.ptp(whole, axis=0) == 0).any():
        return False
    return bool(np.linalg.eigvalsh(np.corrcoef(whole.T))[0] < EXACT_RESIDUAL)
