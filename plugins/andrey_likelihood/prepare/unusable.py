"""Columns that cannot take part whatever the others hold, and categories under a second name."""

import re

import numpy as np

from andrey_core.numerics import Floats
from andrey_core.table import Column
from andrey_likelihood.prepare.draft import FEW_VALUES, Draft, Profile

LEAST_ROWS = 20
# The most levels that the model of a category takes.
MOST_LEVELS = 500
IDENTIFIER_NAME = re.compile(
    r"(?i:^(index|key)$|(^|[\W_])u?id($|[\W_])|[\W_]n[or]\.?$)|[a-z]I[dD]$"
)
_KINDS = {"date": "holds dates", "identifier": "is an identifier", "free text": "holds free text"}


def set_aside_unusable(draft: Draft) -> None:
    rows = len(draft.values)
    keys = {index for index in draft.numbers if draft.profiles[index].whole}
    keys = {index for index in keys if draft.size(index) == rows}
    counters = {index for index in keys if np.ptp(draft.profiles[index].distinct) == rows - 1}
    if 2 * len(counters) > len(draft.columns):
        counters = set()  # if most columns run through 1, 2, …, they are ranks
    for index in draft.active:
        named = index in keys and IDENTIFIER_NAME.search(draft.name(index))
        if reason := own_fault(draft.columns[index], draft.profiles[index], rows):
            draft.reasons[index] = reason
        elif (named or index in counters) and not draft.needed[index]:
            draft.reasons[index] = "is an identifier: a different whole number in each row"


def own_fault(column: Column, profile: Profile, rows: int) -> str | None:
    """Why a column of a table of ``rows`` cannot take part, to complete the sentence "It …"."""
    if column.kind in _KINDS:
        return _KINDS[column.kind]
    size = len(profile.distinct)
    if size < 2:
        return "is constant" if size else "is empty"
    if profile.filled < min(LEAST_ROWS, rows // 2):
        return f"has only {profile.filled} filled cells"
    if column.kind == "category" and size > min(MOST_LEVELS, max(FEW_VALUES, profile.filled / 2)):
        return f"has too many levels for a category: {size:,} in {profile.filled:,} rows"
    return None


def set_aside_renamed(draft: Draft) -> None:
    """Columns that split the rows just as a category does, whatever they call the groups."""
    active = draft.active
    sizes = {draft.size(index) for index in active if draft.columns[index].kind == "category"}
    first: dict[bytes, int] = {}
    # Of a category and its codes the category stays, since the codes' order may mean nothing.
    active.sort(key=lambda index: (not draft.needed[index], draft.columns[index].kind == "number"))
    alike = [index for index in active if draft.size(index) in sizes - {2}]
    for rows in (1000, None):  # the first rows nearly always tell columns apart
        first.clear()
        originals = {
            index: first.setdefault(_grouping(draft.values[:rows, index]), index) for index in alike
        }
        shared = {original for index, original in originals.items() if original != index}
        alike = [index for index in alike if originals[index] in shared]
    for index in alike:
        if originals[index] != index:
            draft.reasons[index] = f"duplicates {draft.list_columns([originals[index]])}"


def _grouping(values: Floats) -> bytes:
    """For each row, the first row with the same value."""
    _, places, codes = np.unique(values, return_index=True, return_inverse=True)
    return places[codes].tobytes()
