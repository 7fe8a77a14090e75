"""Whole numbers that only name groups, told from counts and ages by how other columns follow."""

import re

import numpy as np
from andrey_models.arbitrary_codes import jumps_along
from andrey_models.identifiers import names_an_identifier
from andrey_models.usable import MOST_LEVELS

from andrey_cleaning.draft import FEW_VALUES, Draft
from andrey_cleaning.missing_codes import spelt
from andrey_core.numerics import Ints
from andrey_core.table import Column

LEAST_ROWS_A_LEVEL = 3
FALSE_ALARMS = 1e-3
# Jumps must make up half of all that the levels explain. For codes that share is 1 on average, and
# for a smooth curve 0.
LEAST_ROUGH_SHARE = 0.5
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
        if names_an_identifier(draft.name(index)) and not draft.needed[index]:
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
    unordered, level = {}, FALSE_ALARMS / len(suspects) / len(witnesses)
    for index in suspects:
        codes, others = _levels(draft, index), witnesses != index
        codes[codes == draft.size(index)] = -1
        found = jumps_along(codes[rows], scores, None if seen.all() else seen, level)
        # A column that is named like a code needs fewer jumps.
        rough = others & (found.somewhere if index in named else found.most)
        moved, share = rough | (others & found.differs), LEAST_ROUGH_SHARE / (1 + (index in named))
        jumps = rough.any() and found.jumps[moved].sum() > share * found.codes[moved].sum()
        if jumps and (index in named or not _is_invariant(draft, index)):
            unordered[index] = np.where(codes < 0, np.nan, codes)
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


def _is_invariant(draft: Draft, index: int) -> bool:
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
