"""Yes-or-no columns of which at most one holds in any row: one category, written one-hot."""

import re
from collections import defaultdict

import numpy as np

from andrey_cleaning.draft import Draft
from andrey_core.numerics import Floats
from andrey_core.table import Column

# Independent columns that should meet in this many rows miss each other once in 20 tables.
LEAST_MISSED = 3
# The shared part of region_north, region=N, C(region)[T.N] or regionNorth.
_STEMS = [re.compile(each) for each in (r".+?[_=:. \[]", r".+[_=:. \[]", r"[a-z]+(?=[A-Z])")]


def join_indicators(draft: Draft) -> None:
    """The member that bears most on the other columns takes the category, under its own label."""
    binary = [index for index in draft.active if draft.size(index) == 2]
    if len(binary) < 2:
        return
    hot = np.array([draft.values[:, at] == draft.profiles[at].distinct[1] for at in binary])
    counted = hot.astype(np.float32)
    together = (counted @ counted.T).astype(float)
    rows = min(draft.profiles[index].filled for index in binary)
    for group in _groups(together, [draft.name(index) for index in binary], rows):
        members = [binary[place] for place in group]
        if draft.needed[members].sum() > 1:
            continue
        carrier = members[np.lexsort((draft.relevance(members), draft.needed[members]))[-1]]
        codes = np.where(hot[group].any(axis=0), hot[group].argmax(axis=0), len(group))
        unknown = (codes == len(group)) & np.isnan(draft.values[:, members]).any(axis=1)
        values = np.where(unknown, np.nan, codes)
        levels = [*map(draft.name, members), "none of these"][: int(np.nanmax(values)) + 1]
        draft.replace(carrier, values, Column(draft.columns[carrier].label, "category", (*levels,)))
        named = draft.list_columns([carrier])
        for index in set(members) - {carrier}:
            draft.reasons[index] = f"is a level of the category that {named} stands for"
        draft.notes.append(
            f"The columns {draft.list_columns(members)} are the levels of one category. {named} "
            "stands for all of it."
        )


def _groups(together: Floats, names: list[str], rows: int) -> list[list[int]]:
    """``together`` counts the rows in which two columns both hold."""
    counts, apart = together.diagonal(), together == 0
    free = set(np.flatnonzero(apart.any(axis=0)).tolist())
    groups = []

    def missed(group: list[int]) -> Floats:
        """For each member, the rows that it would share with the others by chance."""
        return counts[group] * (counts[group].sum() - counts[group]) / rows

    def take(group: list[int]) -> None:
        # Two columns that fill every row are duplicates, which are dealt with elsewhere.
        if len(group) > 2 or counts[group].sum() < rows:
            groups.append(sorted(group, key=names.__getitem__))
        free.difference_update(group)

    families = defaultdict(set)
    for place, name in enumerate(names):
        for stem in _STEMS:
            if match := stem.match(name):
                families[match[0]].add(place)
    for _, family in sorted(families.items(), key=lambda item: (len(item[0]), item[0])):
        group = sorted(family)
        exclusive = apart[np.ix_(group, group)].sum() == len(group) * (len(group) - 1)
        if family <= free and exclusive and missed(group).sum() / 2 > LEAST_MISSED:
            take(group)

    # Without names to go by, two columns are left alone: "male" and "pregnant" are cause and
    # effect. Among many columns some miss each other by chance, so the bar rises with their number.
    bar = LEAST_MISSED + 2 * np.log(len(names))
    commonest_first = sorted(free, key=lambda place: (-counts[place], names[place]))
    for first in commonest_first:
        if first not in free:
            continue
        group, fitting = [first], apart[first].copy()
        for place in commonest_first:
            if fitting[place] and place in free:
                group.append(place)
                fitting &= apart[place]
        while len(group) > 2 and counts[group].sum() < rows and missed(group)[-1] < bar:
            group.pop()
        if len(group) > 2:
            take(group)
    return groups
