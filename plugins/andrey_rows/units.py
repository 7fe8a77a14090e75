"""Finds the people, sites or runs that a table measures more than once.

What tells a unit's code from a count such as age is that its values are arbitrary: rows with one
code are alike, and rows with the next code are no more like them than any others are.
"""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from andrey_models.arbitrary_codes import jumps_along
from andrey_models.arrays import codes_of, joint_codes, rank_scores

from andrey_core.numerics import Bools, Floats, Ints
from andrey_rows.survey import Survey

# As many as a fit needs rows; fewer groups are an ordinary category.
LEAST_UNITS = 20
MOST_UNIT_CANDIDATES = 8
# Where most rows stand alone, centring within units would discard more than it mends.
LEAST_SHARE_REPEATED = 0.75
# Of a column's variance. Below it, ten rows a unit change a test's scale by less than a tenth.
LEAST_SHARE_OF_UNITS = 0.1
# For each column that is asked whether it jumps.
JUMP_LEVEL = 3e-7
# Sizes from 1 to k, all equally common, have an evenness of 0.75; a bell curve has about 0.55.
EVEN = 0.7
NEARLY_ALWAYS = 0.9


class Units(NamedTuple):
    """The ``identifier`` that names the units, or else the columns that are ``repeating``."""

    identifier: int | None = None
    repeating: tuple[int, ...] = ()


def find_units(survey: Survey) -> Units:
    """The finest units that the table shows, if any."""
    sample = survey.sample
    repeats = (survey.levels >= LEAST_UNITS) & (survey.levels < len(sample))
    candidates = survey.likeliest(repeats & (survey.kinds != "date"), MOST_UNIT_CANDIDATES)
    candidates = [each for each in candidates if _mostly_repeats(survey, [each])]
    if not candidates:
        return Units()
    scores = rank_scores(sample[:, survey.measured])
    named, unnamed = [], []
    for column in candidates:
        codes = codes_of(sample[:, column])
        others = scores[:, survey.measured != column]
        if survey.text[column]:
            if _too_fine_for_a_category(survey, column, codes):
                named.append((2, survey.levels[column], Units(column)))
            continue
        has_invariants = _has_invariants(survey, [column], codes)
        if _numbers_units(survey, column) and _are_arbitrary(codes, others):
            named.append((int(has_invariants), survey.levels[column], Units(column)))
        elif has_invariants or (survey.evenness[column] > EVEN and _are_arbitrary(codes, others)):
            unnamed.append((0, survey.levels[column], Units(repeating=(column,))))
        key, finer = _refined(survey, column, codes)
        if len(key) > 1 and _mostly_repeats(survey, key):
            unnamed.append((0, finer.max() + 1, Units(repeating=tuple(sorted(key)))))
    best = max(named + unnamed, key=lambda each: each[:2], default=(0, 0, Units()))[2]
    # Where every column repeats, the rows are mere copies, and are dropped as such.
    return best if not best.repeating or _some_column_varies(survey, best.repeating) else Units()


def _key_codes(values: Floats, key: Sequence[int]) -> Ints:
    return reduce(joint_codes, (codes_of(values[:, column]) for column in key))


def _some_column_varies(survey: Survey, key: Sequence[int]) -> bool:
    agreement = _agreement(survey, _key_codes(survey.sample, key))[0]
    return bool((agreement[survey.measured] < NEARLY_ALWAYS).any())


def _mostly_repeats(survey: Survey, key: list[int]) -> bool:
    # A sample parts the rows of a unit, so only a sample that seldom repeats needs the whole table.
    for values in survey.sample, survey.table.values:
        codes = _key_codes(values, key)
        repeated = (np.bincount(codes)[codes] > 1) & ~np.isnan(values[:, key[0]])
        if repeated.mean() >= LEAST_SHARE_REPEATED:
            return True
        if len(values) == survey.table.shape[0]:
            break
    return False


def _too_fine_for_a_category(survey: Survey, column: int, codes: Ints) -> bool:
    """Units outnumber the rows of each, or are equally large, or have invariants."""
    levels, evenness = survey.levels[column], survey.evenness[column]
    return bool(
        survey.kinds[column] == "identifier"
        or evenness * levels**2 >= survey.table.shape[0]
        or evenness == 1
        or _has_invariants(survey, [column], codes)
    )


def _numbers_units(survey: Survey, column: int) -> bool:
    """Whether the column looks like a serial number: whole, and with few numbers left out."""
    if not survey.whole[column]:
        return False
    return bool(np.median(np.diff(np.unique(survey.sample[:, column]))[:-1]) <= 2) or (
        len(survey.sample) < survey.table.shape[0]
    )


def _are_arbitrary(codes: Ints, scores: Floats) -> bool:
    """Whether some column's mean jumps from each code to the next by more than its noise allows."""
    if not scores.size or len(codes) - codes.max() <= LEAST_UNITS:
        return False
    found = jumps_along(codes, scores, None, JUMP_LEVEL)
    return bool((found.most & (found.jumps > LEAST_SHARE_OF_UNITS)).any())


def _agreement(survey: Survey, codes: Ints) -> tuple[Floats, Floats]:
    """For each column: how often two rows with one code agree, and how often any two rows do."""
    rows = np.argsort(codes, kind="stable")
    # Neighbours in a sorted table agree more than other rows, so each group is shuffled.
    rows = rows[np.lexsort((np.random.default_rng(0).random(len(rows)), codes[rows]))]
    tied = np.flatnonzero(np.diff(codes[rows]) == 0)
    one, other = survey.sample[rows[tied]], survey.sample[rows[tied + 1]]
    compared = (~np.isnan(one + other)).sum(axis=0)
    agreement = (one == other).sum(axis=0) / np.maximum(compared, LEAST_UNITS)
    return agreement, 1 / np.maximum(survey.evenness * survey.levels, 1)


def _refined(survey: Survey, column: int, codes: Ints) -> tuple[list[int], Ints]:
    """``column`` and those that tell its units apart: a rounded invariant alone joins some of them.

    A column that only changes now and then splits units too. But that settles no other column,
    and does not leave groups of one size.
    """
    found, key = ([column], codes), [column]
    agreement, chance = _agreement(survey, codes)
    unsettled = agreement < NEARLY_ALWAYS
    while len(key) < MOST_UNIT_CANDIDATES:
        wanted = (agreement < 1) & (agreement >= NEARLY_ALWAYS * (len(found[0]) > 1))
        excess = (agreement - chance) * (survey.free & wanted)
        if excess[best := int(excess.argmax())] < LEAST_SHARE_OF_UNITS or best in key:
            break
        key, codes = [*key, best], joint_codes(codes, codes_of(survey.sample[:, best]))
        agreement, sizes = _agreement(survey, codes)[0], np.bincount(codes)
        even = sizes.mean() ** 2 / np.mean(sizes**2) > max(NEARLY_ALWAYS, survey.evenness[column])
        # Settings that were crossed on purpose are even too, but fill all their combinations.
        sparse = 2 * len(sizes) < np.prod(1 / chance[key]) and 2 * len(sizes) <= len(codes)
        sparse &= len(sizes) > 1.2 * survey.levels[key].max()
        if len(found[0]) > 1 or (even and sparse) or _has_invariants(survey, key, codes, unsettled):
            found = key, codes
    return found


def _has_invariants(
    survey: Survey, key: list[int], codes: Ints, among: Bools | bool = True
) -> bool:
    """Whether a further column of many values is constant within units, yet no formula of ``key``.

    It takes five values or more, since a column of few is easily settled by other columns.
    """
    agreement, chance = _agreement(survey, codes)
    invariants = np.setdiff1d(np.flatnonzero((agreement > 0.98) & (chance < 0.2) & among), key)
    invariants = invariants[survey.kinds[invariants] == "number"]
    if not len(invariants):
        return False
    if len(key) == 1 and not survey.text[key[0]]:
        return _are_arbitrary(codes, rank_scores(survey.sample[:, invariants]))
    units = survey.sample[np.unique(codes, return_index=True)[1]]
    scores, numbers = rank_scores(units[:, invariants]), rank_scores(units[:, key])
    numbers = numbers[:, ~survey.text[key]]
    basis = np.column_stack([np.ones(len(units)), numbers, numbers**2, numbers**3])
    left = scores - basis @ np.linalg.lstsq(basis, scores, rcond=None)[0]
    return bool((left.var(axis=0) > 2 * LEAST_SHARE_OF_UNITS).any())
