"""Whole numbers that only name groups, told from counts and ages by how other columns follow them.

Along a quantity, another column's mean changes little from one value to the next. Along codes it
jumps as much between neighbours as between any two.
"""

import re

import numpy as np
from andrey_models.usable import MOST_LEVELS
from scipy.sparse import csr_array
from scipy.special import chdtri

from andrey_cleaning.draft import FEW_VALUES, Draft
from andrey_cleaning.placeholders import spelt
from andrey_cleaning.unusable import IDENTIFIER_NAME
from andrey_core.numerics import Floats, Ints
from andrey_core.table import Column

LEAST_ROWS_A_LEVEL = 3
FALSE_ALARMS = 1e-3
# Jumps must have twice the variance that sampling gives them, and make up half of all that the
# levels explain. For codes that share is 1 on average, and for a smooth curve 0.
LEAST_ROUGHNESS = 2
LEAST_ROUGH_SHARE = 0.5
# Neighbouring second differences overlap: their squared correlations sum to 35/18.
OVERLAP = 35 / 18
MEDIAN_OF_A_SQUARE = 0.455
# The cells that are read for all suspects together: about half a second's work.
MOST_CELLS = 200_000_000
CODE_NAME = re.compile(
    r"(?i)(^|[\W_])(id|code|zip|postcode|region|state|county|district|site|clinic|hospital|school|"
    r"store|batch|type|category|occupation|industry)$"
)


def recode_unordered(draft: Draft) -> None:
    rows = ~draft.copies
    suspects = [index for index in draft.measurements if _repeats_on_a_grid(draft, index)]
    for index in [index for index in suspects if draft.size(index) > MOST_LEVELS]:
        suspects.remove(index)
        if IDENTIFIER_NAME.search(draft.name(index)) and not draft.needed[index]:
            draft.reasons[index] = "is an identifier"
    named = {index for index in suspects if CODE_NAME.search(draft.name(index))}
    if draft.table.design.roles == ("time",):
        # In one series a reading stays near a value for a while, and so stands for that stretch.
        suspects = [index for index in suspects if index in named]
    if not suspects or len(draft.active) < 2:
        return
    witnesses = np.array(draft.active[: max(MOST_CELLS // len(rows) // len(suspects), FEW_VALUES)])
    scores = np.column_stack([draft.scores(index)[rows] for index in witnesses])
    seen = ~np.isnan(draft.values[:, witnesses][rows])
    weights = None if seen.all() else seen.astype(float)
    squares = np.einsum("ij,ij->j", scores, scores)
    unordered, level = {}, FALSE_ALARMS / len(suspects) / len(witnesses)
    for index in suspects:
        codes = _levels(draft, index)
        groups = _membership(codes[rows], draft.size(index))
        counts = groups.sum(axis=1)[:, None] if weights is None else groups @ weights
        sums = groups @ scores
        others = witnesses != index
        counts = np.broadcast_to(counts, sums.shape)[:, others]
        jumps = _jumps(sums[:, others], counts, squares[others], level, index in named)
        if jumps and (index in named or not _is_a_trait(draft, index)):
            unordered[index] = np.where(codes < draft.size(index), codes, np.nan)
    for index, values in unordered.items():
        levels = tuple(map(spelt, draft.profiles[index].distinct))
        draft.replace(index, values, Column(draft.columns[index].label, "category", levels))
    if unordered:
        draft.notes.append(
            f"The numbers in {draft.list_columns(unordered)} are taken as the codes of a category: "
            "other columns differ between them, in no order."
        )


def _repeats_on_a_grid(draft: Draft, index: int) -> bool:
    profile = draft.profiles[index]
    if profile.filled < LEAST_ROWS_A_LEVEL * len(profile.distinct) or not profile.step:
        return False
    distinct, steps = profile.distinct, np.diff(profile.distinct) / profile.step
    if steps.mean() < 1.5:  # in another unit codes are no longer whole, but still leave few gaps
        return np.allclose(steps, steps.round(), atol=1e-6)
    # Amounts with gaps, such as doses or distances, crowd at the low end. Postcodes do not.
    spread_out = np.median(distinct) - distinct[0] > 0.3 * np.ptp(distinct)
    one_length = len(spelt(distinct[0])) == len(spelt(distinct[-1])) > 3
    return profile.whole and bool(spread_out or one_length)


def _levels(draft: Draft, index: int) -> Ints:
    """Each row's place among the column's values; one past the last for an empty cell."""
    return np.searchsorted(draft.profiles[index].distinct, draft.values[:, index])


def _membership(codes: Ints, size: int) -> csr_array:
    rows = len(codes)
    matrix = csr_array((codes < size, codes % size, np.arange(rows + 1)), (rows, size), float)
    return matrix.T


def _jumps(sums: Floats, counts: Floats, squares: Floats, level: float, named: bool) -> bool:
    """From each level's sum and count of each witness, and each witness's sum of squares.

    ``level`` is that of the test; a column that is ``named`` like a code needs fewer jumps.
    """
    cells, size = counts.sum(axis=0), np.maximum((counts > 0).sum(axis=0), 2)
    means = sums / np.maximum(counts, 1)
    explained = (means * sums).sum(axis=0)
    noise = np.maximum(squares - explained, 1e-3 * squares + 1e-9) / np.maximum(cells - size, 1)
    common = counts.mean(axis=1) >= LEAST_ROWS_A_LEVEL - 1
    if common.sum() <= FEW_VALUES:
        return False
    means, variances = means[common], noise / np.maximum(counts[common], 1)
    bends = np.diff(means, 2, axis=0) ** 2
    chance = variances[2:] + 4 * variances[1:-1] + variances[:-2]
    freedom = len(bends) / OVERLAP
    bar = max(chdtri(freedom, level) / freedom, LEAST_ROUGHNESS)
    rough = (bends / chance).mean(axis=0) > bar
    if not rough.any():
        return False
    # A few special values, such as the age of retirement, do not make the others codes.
    rough &= named | (np.median(bends / chance, axis=0) > LEAST_ROUGHNESS * MEDIAN_OF_A_SQUARE)
    jumping = np.average(bends - chance, axis=0, weights=1 / chance) / 6
    varying = (explained - size * noise) / np.maximum(cells, 1)
    moved = rough | (explained > bar * size * noise)
    share = LEAST_ROUGH_SHARE / (2 if named else 1)
    return bool(rough.any() and jumping[moved].sum() > share * varying[moved].sum())


def _is_a_trait(draft: Draft, index: int) -> bool:
    """Whether the column is constant within the groups of another, as age is within patients.

    Its values then jump because each stands for a few of those groups.
    """
    values = draft.values[:, index]
    for other, profile in enumerate(draft.profiles):
        named = draft.columns[other].kind != "number" or other in draft.roles or profile.whole
        if named and draft.size(index) < len(profile.distinct) <= profile.filled / 2:
            groups = _levels(draft, other)
            one_of_each = np.full(len(profile.distinct) + 1, np.nan)
            one_of_each[groups] = values
            if np.mean(one_of_each[groups] == values) > 0.95:
                return True
    return False
