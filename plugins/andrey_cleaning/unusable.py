"""Columns that cannot take part whatever the others hold, and categories under a second name."""

import numpy as np
from andrey_models.identifiers import names_an_identifier
from andrey_models.usable import column_fault

from andrey_cleaning.draft import Draft
from andrey_core.numerics import Floats


def set_aside_unusable(draft: Draft) -> None:
    for index in draft.active:
        if fault := column_fault(draft.columns[index], draft.values[:, index]):
            draft.reasons[index] = fault


def set_aside_identifiers(draft: Draft) -> None:
    rows = len(draft.values)
    keys = {index for index in draft.numbers if draft.profiles[index].whole}
    keys = {index for index in keys if draft.size(index) == rows}
    counters = {index for index in keys if np.ptp(draft.profiles[index].distinct) == rows - 1}
    if 2 * len(counters) > len(draft.columns):
        counters = set()  # if most columns run through 1, 2, …, they are ranks
    for index in keys:
        named = names_an_identifier(draft.name(index))
        if (named or index in counters) and not draft.needed[index]:
            draft.reasons[index] = "is an identifier: a different whole number in each row"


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
