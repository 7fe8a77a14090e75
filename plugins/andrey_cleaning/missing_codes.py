"""Codes such as -999 that stand for "no reading", told by how far they lie from the readings."""

import re
from collections import defaultdict
from itertools import product

import numpy as np

from andrey_cleaning.draft import FEW_VALUES, Draft, Profile
from andrey_core.numerics import Floats, Ints

# Surveys use up to three at one end: 97 refused, 98 does not know, 99 not asked.
MOST_CODES = 3
# Distances from the readings, in units of the readings' whole range. For a normal column FAR is
# some 20 standard deviations. A ladder of doses multiplies by 10, which is short of VERY_FAR.
APART, FAR, VERY_FAR = 1, 3, 15
_CUSTOMARY = re.compile(r"-9|-?(9+[6-9]|7{2,}|8{2,})|-?99+\.9+|-999\.25")


def empty_missing_codes(draft: Draft) -> None:
    found = defaultdict(list)
    for index in draft.numbers:
        if codes := _codes(draft.profiles[index]):
            cells = np.isin(draft.values[:, index], codes)
            draft.empty(index, cells)
            found[tuple(codes)].append((index, cells.sum()))
    for values, places in sorted(found.items()):
        indices, counts = zip(*places, strict=True)
        draft.notes.append(
            f"In {draft.list_columns(indices)}, {' or '.join(map(spelt, values))} lies far from "
            f"the other values, and is taken as a code for an empty cell ({sum(counts):,} in all)."
        )


def spelt(value: float) -> str:
    return f"{value:.12g}"


def _codes(profile: Profile) -> list[float]:
    """The most values at the two ends that all pass as codes beside those between them."""
    distinct, counts = profile.distinct, profile.counts
    if all(counts[end] == 1 and not is_customary(distinct[end]) for end in (0, -1)):
        return []
    for low, high in sorted(product(range(MOST_CODES + 1), repeat=2), key=sum, reverse=True):
        stop = len(distinct) - high
        if stop - low < 2:
            continue
        if _end_is_codes(distinct[:stop], counts[:stop], low) and _end_is_codes(
            distinct[low:][::-1], counts[low:][::-1], high
        ):
            return [*distinct[:low].tolist(), *distinct[stop:].tolist()]
    return []


def is_customary(value: float) -> bool:
    return bool(_CUSTOMARY.fullmatch(spelt(value)))


def _end_is_codes(distinct: Floats, counts: Ints, size: int) -> bool:
    """Whether the first ``size`` values are codes. The values run from that end inwards."""
    if not size:
        return True
    codes, readings = distinct[:size], distinct[size:]
    span = abs(readings[-1] - readings[0])
    distance = abs(readings[0] - codes[-1]) / span
    only_negatives = codes[-1] < 0 <= readings[0]
    if distance < APART and not only_negatives:
        return False
    if _are_survey_codes(codes, readings):
        return bool(counts[:size].sum() > 1 or codes[-1] < 0)
    if all(map(is_customary, codes)):
        unmistakable = distance >= FAR and (codes[-1] < 0 or codes[-1] >= 99)
        return bool(unmistakable or counts[:size].max() > 1)
    # A pile of zeros is a reading: no dose, no income.
    if distance < FAR or 0 in codes or counts[:size].min() < 2:
        return False
    if counts[:size].sum() > counts[size:].sum() or np.abs(np.diff(readings)).max() > span / 2:
        return False  # the readings are themselves few, or far apart as in a heavy tail
    # Where rows are grouped or copied, an honest outlier repeats, but so do its neighbours.
    massed = counts[:size].min() >= 2 * np.median(counts[size : size + FEW_VALUES])
    return bool(massed if len(readings) > FEW_VALUES else distance >= VERY_FAR)


def _are_survey_codes(codes: Floats, readings: Floats) -> bool:
    """Beside answers numbered from 0 or 1, one digit is enough: 8 and 9, or -7 to -9."""
    numbered = readings.min() in (0, 1) and (np.abs(np.diff(readings)) == 1).all()
    return bool(numbered and np.isin(np.abs(codes), (7, 8, 9)).all() and 9 in np.abs(codes))
