"""Which columns cannot take part, and why."""

import re
from collections.abc import Iterator

import numpy as np

from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.numerics.layout import standardize
from andrey_core.table import Column, Table

LEAST_ROWS = 20
MOST_LEVELS = 120
# A combination is exact when it leaves this share of a column's variance, as printing rounds.
EXACT = 1e-10
PARTNERS = 8
_KINDS = {"date": "holds dates", "identifier": "is an identifier", "free text": "holds free text"}
_IDENTIFIER_NAME = re.compile(r"(?i:(^|[\W_])(id|uid|index|key|no|nr)\.?$|^id[\W_])|[a-z](Id|ID)$")


def set_aside(table: Table, needed: Bools) -> dict[int, str]:
    """The reason for each such column. Of columns that repeat each other, ``needed`` ones stay."""
    counters = [_counts_rows(values) for values in table.values.T]
    # If most columns run through 1, 2, …, they are ranks.
    ranked = 2 * sum(counters) > len(counters)
    reasons = {}
    for index, (column, values) in enumerate(zip(table.columns, table.values.T, strict=True)):
        if reason := _own_fault(column, values):
            reasons[index] = reason
        elif not needed[index] and ((counters[index] and not ranked) or _named_key(column, values)):
            reasons[index] = "is an identifier: a different whole number in each row"
    # The order of preference rests on names and not on positions, which must change nothing.
    gaps = np.isnan(table.values).sum(axis=0)
    names = [str(label) for label in table.labels]
    preferred = sorted(
        set(range(len(names))) - reasons.keys(),
        key=lambda index: (not needed[index], gaps[index], len(names[index]), names[index]),
    )
    reasons |= _repeated_categories(table, preferred)
    numbers = [
        index
        for index in preferred
        if len(table.columns[index].levels) <= 2 and index not in reasons
    ]
    for index, others in _combinations(table.values, numbers, needed):
        listed = ", ".join(repr(table.labels[other]) for other in sorted(others))
        reasons[index] = (
            f"duplicates {listed}" if len(others) == 1 else f"is an exact combination of {listed}"
        )
    return {index: f"It {reasons[index]}." for index in sorted(reasons)}


def _own_fault(column: Column, values: Floats) -> str | None:
    if column.kind in _KINDS:
        return _KINDS[column.kind]
    seen = values[~np.isnan(values)]
    if not len(seen):
        return "is empty"
    if seen.min() == seen.max():
        return "is constant"
    if len(seen) < min(LEAST_ROWS, len(values) // 2):
        return f"has only {len(seen)} filled cells"
    if len(column.levels) > MOST_LEVELS:
        return f"has {len(column.levels):,} categories, and the limit is {MOST_LEVELS}"
    return None


def _distinct_whole_numbers(values: Floats) -> bool:
    return bool((values[:100] % 1 == 0).all() and (values % 1 == 0).all()) and len(
        np.unique(values)
    ) == len(values)


def _counts_rows(values: Floats) -> bool:
    return np.ptp(values) == len(values) - 1 and _distinct_whole_numbers(values)


def _named_key(column: Column, values: Floats) -> bool:
    return bool(_IDENTIFIER_NAME.search(str(column.label))) and _distinct_whole_numbers(values)


def _repeated_categories(table: Table, preferred: list[int]) -> dict[int, str]:
    """Columns that split the rows just as a category does, whatever they call the groups."""
    sizes = {len(table.columns[index].levels) for index in preferred} - {0, 1, 2}
    first: dict[bytes, int] = {}
    reasons = {}
    for index in preferred if sizes else ():
        values = table.values[:, index]
        if len(np.unique(values[:1000])) > max(sizes) + 1:
            continue
        _, places, codes = np.unique(values, return_index=True, return_inverse=True)
        if (original := first.setdefault(places[codes].tobytes(), index)) != index:
            reasons[index] = f"duplicates {table.labels[original]!r}"
    return reasons


def _combinations(
    values: Floats, columns: list[int], needed: Bools
) -> Iterator[tuple[int, list[int]]]:
    """Each column that is a linear function of others that stay, with those others."""
    if len(columns) < 2:
        return
    standard = standardize(values[:, columns])
    seen = ~np.isnan(standard)
    gone = np.zeros(len(columns), bool)
    for group in _groups(standard, seen):
        group = group[~gone[group]]
        whole = seen[:, group].all(axis=1)
        if whole.sum() < len(group) + LEAST_ROWS / 2:
            continue
        block = (
            standard
            if whole.all() and len(group) == len(columns)
            else standard[np.ix_(whole, group)]
        )
        means = block.mean(axis=0)
        covariance = block.T @ block / len(block) - np.outer(means, means)
        for weights in _null_vectors(covariance):
            members = np.flatnonzero(np.abs(weights) > 1e-5 * np.abs(weights).max())
            if gone[group[members]].any() or not _holds(standard[:, group[members]]):
                continue
            # A total varies more than its parts, so it has the largest standardized weight.
            size = np.abs(weights[members]) * (len(members) > 2)
            spare = ~needed[np.take(columns, group[members])]
            victim = members[np.lexsort((members, (size / (size.max() or 1)).round(4), spare))[-1]]
            gone[group[victim]] = True
            yield (
                columns[group[victim]],
                [columns[group[each]] for each in members if each != victim],
            )


def _groups(standard: Floats, seen: Bools) -> Iterator[Ints]:
    """All columns at once; then, if few rows are whole, each column with its closest partners."""
    columns = standard.shape[1]
    yield np.arange(columns)
    if seen.all(axis=1).sum() < 2 * columns + LEAST_ROWS:
        filled = np.nan_to_num(standard)
        precision = np.linalg.inv(filled.T @ filled / len(filled) + 0.01 * np.eye(columns))
        closeness = np.abs(precision) / np.sqrt(precision.diagonal())
        for size in (2, PARTNERS):
            yield from (
                np.sort(np.argsort(-row.round(9), kind="stable")[:size]) for row in closeness
            )


def _null_vectors(covariance: Floats) -> Iterator[Floats]:
    """Cholesky in order: each column that the earlier ones determine gives one relation."""
    if np.linalg.eigvalsh(covariance)[0] > EXACT / len(covariance) * 10:
        return
    mixing = np.zeros((0, len(covariance)))
    for index, unit in enumerate(np.eye(len(covariance))):
        remainder = unit - (mixing @ covariance[index]) @ mixing
        if (variance := remainder @ covariance @ remainder) > EXACT:
            mixing = np.vstack([mixing, remainder / np.sqrt(variance)])
        else:
            yield remainder


def _holds(members: Floats) -> bool:
    """Whether a relation found on some rows holds on all the rows where its own columns are seen."""
    whole = members[~np.isnan(members).any(axis=1)]
    if members.shape[1] < 2 or (np.ptp(whole, axis=0) == 0).any():
        return False
    return bool(np.linalg.eigvalsh(np.corrcoef(whole.T))[0] < EXACT)
