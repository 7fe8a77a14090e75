"""Tests whether rows, in a given order, depend on those before them.

In a table that was only sorted, neighbours are alike too. There the likeness goes once the sort
keys are known, whereas in a series the nearest rows stay more alike than the next nearest.
"""

import numpy as np
from andrey_models.arrays import centred, codes_of, group_sums, joint_codes, rank_scores

from andrey_core.numerics import Bools, Floats, Ints

# Two-sided, this is one false alarm in a thousand tables of 150 columns.
STANDARD_ERRORS = 4.5
# Two independent columns with this much memory have a test's variance off by 5%.
NOTABLE = 0.15
# ... and with this much, by 67%.
STRONG_MEMORY = 0.5
# These three part the series from the files in batches among sixty public tables.
CLEAR_MEMORY, CLEAR_MEMORY_IN_TWO, WANDERING_MEMORY = 0.25, 0.7, 0.85
DELAYS = 3
# Rows with one value of a key are compared among themselves if they are this many on average.
LEAST_RUN = 4
LEAST_CHANGES = 10
# Among fewer rows, the curve of a column along a key shows even between neighbours.
LEAST_ROWS_ALONG_KEY = 30


def memory(scores: Floats, groups: Ints) -> Floats:
    """Each column's correlation with the row before in its group; 0 where it could be chance.

    The rows of a group are adjacent, and ``groups`` counts up from 0.
    """
    sizes = np.bincount(groups)[:, None]
    scores = centred(scores, groups)
    products = scores[1:] * scores[:-1] * (np.diff(groups) == 0)[:, None]
    # Centring makes shuffled neighbours disagree by just this much.
    total = products.sum(axis=0) + (group_sums(scores**2, groups) / sizes).sum(axis=0)
    # The standard error comes from the products themselves: two rare values that happen to be
    # neighbours are one piece of evidence, not many.
    significant = abs(total) > STANDARD_ERRORS * np.sqrt((products**2).sum(axis=0)) + 1e-6
    return significant * total / np.maximum((scores**2).sum(axis=0), 1)


def follow(values: Floats, groups: Ints, stamped: bool, least: float = CLEAR_MEMORY) -> bool:
    """Whether the rows of ``values`` form a series within their ``groups``.

    With ``stamped`` rows, one column that remembers is enough. But files are often put together
    batch by batch, so row order needs a memory of ``least`` in most columns, or a strong one in
    several; a measurement that is merely repeated down a batch does not count.
    """
    scores = rank_scores(values)
    found = memory(scores, groups)
    if stamped:
        return bool((abs(found) > NOTABLE).any() or _one_leads(scores, groups, NOTABLE))
    repeats = (np.diff(scores, axis=0) == 0).mean(axis=0)
    by_chance = (scores == np.roll(scores, len(scores) // 3, axis=0)).mean(axis=0)
    found *= repeats < np.minimum(0.5 + 1.5 * by_chance, 0.95)
    varying = (centred(scores, groups).std(axis=0) > 1e-6).sum()
    return bool(
        (found > least).sum() > max(varying / 2, 2)
        or (found > max(least, CLEAR_MEMORY_IN_TWO)).sum() > max(varying / 2, 1)
        or (found > max(least, STRONG_MEMORY)).sum() > 2
        or (found > WANDERING_MEMORY).sum() > 1
        or _one_leads(scores, groups, CLEAR_MEMORY)
    )


def follow_beyond_sorting(values: Floats, groups: Ints, stamped: bool) -> bool:
    """As ``follow``, once the keys by which the rows may have been sorted are known."""
    # Sorting brings the copies of a row together.
    fresh = np.append(True, (values[1:] != values[:-1]).any(axis=1))
    if fresh.mean() > 0.5:
        values, groups = values[fresh], codes_of(groups[fresh])
    least = CLEAR_MEMORY
    while len(keys := _sort_keys(values, groups)):
        changes = np.diff(np.nan_to_num(values[:, keys], nan=np.finfo(float).max / 2), axis=0) != 0
        finer, counts = _split(groups, changes.any(axis=1)), changes.sum(axis=0)
        if finer[-1] - _split(groups, changes[:, counts.argmax()])[-1] >= LEAST_CHANGES:
            return True  # columns that rise at different rows are totals, and no one key's doing
        if LEAST_RUN * (finer[-1] + 1) > len(values):
            if len(_sort_keys(values, finer)):
                return False  # a further key orders the ties, and leaves no neighbours to compare
            coarse = (LEAST_RUN * counts < len(values)) & (counts < counts.max())
            groups = _split(groups, changes[:, coarse].any(axis=1))
            return _follow_along(keys[counts.argmax()], keys, values, groups)
        groups, least = finer, WANDERING_MEMORY  # a file sorted by one key was often sorted by more
    return follow(values, groups, stamped, least)


def counted_in_parts(values: Floats) -> bool:
    """Whether the rows are one series, sorted by the parts of its time, such as year and month.

    Then the last row of each year is more like the first of the next than rows further off are.
    Subjects, or settings that were crossed, do not run on into each other.
    """
    groups = finer = np.zeros(len(values), int)
    while LEAST_RUN * (finer[-1] + 1) <= len(values) and len(keys := _sort_keys(values, finer)):
        groups, finer = finer, _split(finer, (np.diff(values[:, keys], axis=0) != 0).any(axis=1))
    last = np.flatnonzero(np.diff(groups[2:-2])) + 2
    if len(last) < LEAST_CHANGES or finer[-1] + 1 < len(values) or len(keys) == values.shape[1]:
        return False
    part = codes_of(values[:, keys[0]])
    if 2 * (part.max() + 1) > len(values):
        return False
    scores = centred(rank_scores(values), part)
    near, far = scores[last + 1] - scores[last], scores[last + 3] - scores[last - 2]
    lean = (abs(far) - abs(near)).mean(axis=1)
    return bool(lean.mean() > 3 * lean.std(ddof=1) / len(lean) ** 0.5 + 1e-9)


def _split(groups: Ints, changes: Bools) -> Ints:
    return np.append(0, np.cumsum(changes | (np.diff(groups) != 0)))


def _one_leads(scores: Floats, groups: Ints, least: float) -> bool:
    """Whether a column foretells another better than the reverse, which no sorting brings about."""
    scores = centred(scores, groups).astype(np.float32)
    columns = scores.shape[1]
    # Bonferroni's bound over all pairs, by the Gaussian tail.
    limit = STANDARD_ERRORS**2 + 4 * np.log(columns)
    scale = np.linalg.norm(scores, axis=0)
    # A wide table is slow to multiply, and nearly always shows a series in other ways.
    for delay in range(1, DELAYS + 1 if columns**2 < 10 * len(scores) else 2):
        before = scores[:-delay] * (groups[delay:] == groups[:-delay])[:, None]
        products = before.T @ scores[delay:]
        lead = products - products.T
        pairs = np.argwhere(lead > least * np.outer(scale, scale) + 1e-6)[:columns].T
        squares = (before[:, pairs] * scores[delay:, pairs[::-1]]) ** 2
        if (lead[*pairs] ** 2 > limit * squares.sum(axis=(0, 1))).any():
            return True
    return False


def _sort_keys(values: Floats, groups: Ints) -> Ints:
    """The columns that, within every group, only rise, only fall, or never return to a value."""
    inside = np.diff(groups) == 0
    strides, empty = np.diff(values, axis=0)[inside], np.isnan(values)
    rises, falls = (strides > 0).sum(axis=0), (strides < 0).sum(axis=0)
    # Sorting puts empty cells together.
    edges = np.diff(empty, axis=0)[inside].sum(axis=0)
    changes = rises + falls + edges
    keys = ((rises == 0) | (falls == 0)) & (edges <= groups[-1] + 1)
    # A few changes may all run one way by chance, unless ties are the rule.
    runs_long = 2 * changes < len(strides)
    keys &= (changes >= LEAST_CHANGES) | (runs_long & (changes > 0) & (len(strides) > groups[-1]))
    for column in np.flatnonzero(~keys & (changes > 0) & runs_long & (len(strides) > groups[-1])):
        runs = changes[column] + groups[-1] + 1
        keys[column] = runs == joint_codes(groups, codes_of(values[:, column])).max() + 1
    return np.flatnonzero(keys)


def _follow_along(key: int, keys: Ints, values: Floats, groups: Ints) -> bool:
    """Whether rows are told better from their nearest neighbours along ``key`` than from the next.

    Any smooth function of the key plus noise is told equally well from both. A running total is
    not: it strays further from a line over four steps than over two.
    """
    rows = np.flatnonzero(groups[4:] == groups[:-4]) + 2
    rows = rows[np.bincount(groups)[groups[rows]] >= LEAST_ROWS_ALONG_KEY]
    if not len(rows) or values.shape[1] < 2:
        return False
    near, far = (_misses(values, values[:, key], rows, reach) for reach in (1, 2))
    # An exact function of the key, rounded or not, has no noise and so tells nothing.
    strides = abs(np.diff(values, axis=0))
    floor = np.zeros(values.shape[1])
    floor[keys] = np.min(strides[:, keys], axis=0, where=strides[:, keys] > 0, initial=np.inf)
    telling = np.maximum(near, far) > floor
    telling &= np.nansum(near, axis=0) > 0.04 * np.nansum(strides[rows], axis=0)
    with np.errstate(invalid="ignore"):
        lean = np.where(telling, (far - near) / (far + near), 0)
    # A column of few values is hit exactly more often by nearer rows, whose weights are rounder.
    fine = ((strides == 0).mean(axis=0) < 0.2) | np.isin(np.arange(values.shape[1]), keys)
    lean = lean[:, fine & (telling.mean(axis=0) > 0.25)]
    if not lean.size:
        return False
    # Noise leans by 0, a memory of 0.4 by about 0.09, and a random walk by 0.15.
    pooled = np.column_stack([lean, lean.mean(axis=1)])
    errors = np.sqrt((pooled**2).sum(axis=0)) / len(rows)
    return bool((pooled.mean(axis=0) > np.maximum(STANDARD_ERRORS * errors, 0.06)).any())


def _misses(values: Floats, key: Floats, rows: Ints, reach: int) -> Floats:
    """How far each row lies from the line through the rows ``reach`` before and after it."""
    span = key[rows + reach] - key[rows - reach]
    half = np.full(len(rows), 0.5)
    weight = np.divide(key[rows] - key[rows - reach], span, out=half, where=span != 0)[:, None]
    line = (1 - weight) * values[rows - reach] + weight * values[rows + reach]
    return abs(values[rows] - line) / np.sqrt(1 + weight**2 + (1 - weight) ** 2)
