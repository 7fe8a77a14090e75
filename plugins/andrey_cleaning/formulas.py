"""Columns computed from others and then rounded: sums, products, powers, ratios and logarithms."""

from collections.abc import Callable, Iterator

import numpy as np

from andrey_cleaning.combinations import PARTNERS, SPARE_ROWS
from andrey_cleaning.draft import FEW_VALUES, Draft, Profile
from andrey_cleaning.relations import computed_member
from andrey_cleaning.rounding import LEAST_DISTINCT_ROWS, MOST_LEFT, PRINTING_ERROR, relation_of
from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.layout import standardize

# A formula holds in every row, so a sample shows it. Fewer rows are enough to pick out suspects.
SAMPLE_ROWS, GLANCE_ROWS = 2000, 64
MOST_COLUMNS_PAIRED = 60
# A column with fewer values is exact, and not a rounded reading.
LEAST_ROUNDED_VALUES = 5
# A partner counts if its weight is this many standard errors from zero.
PARTNER_T = 4
# Sums of logarithms cover products, ratios and powers. These are other forms, or allow zeros.
_OF_ONE: list[Callable[..., Floats]] = [np.log, np.log1p, np.sqrt, np.square]
_OF_TWO: list[Callable[..., Floats]] = [
    np.multiply,
    np.divide,
    lambda part, rest: part / (part + rest),
    lambda top, bottom: np.log(top / bottom),
]


def set_aside_formulas(draft: Draft) -> None:
    columns = np.array(draft.numbers)
    if len(columns) < 2:
        return
    values = _sample(draft, columns)
    if len(values) <= LEAST_DISTINCT_ROWS:
        return
    steps = [_unit_of_rounding(draft.profiles[index]) for index in columns]
    slack = np.broadcast_to(np.array(steps) / 2, values.shape)
    with np.errstate(all="ignore"):
        _set_aside_sums(draft, columns, values, slack, logarithms=False)
        # Zero has no logarithm, so a column with many would hide the others' rows.
        able = (values == 0).mean(axis=0) < 0.1
        sizes = np.where(values == 0, np.nan, np.abs(values))[:, able]
        _set_aside_sums(draft, columns[able], np.log(sizes), slack[:, able] / sizes, True)
        _set_aside_forms(draft, columns, values, slack)


def _unit_of_rounding(profile: Profile) -> float:
    """The least gap, or the fraction of it of which the other gaps are multiples."""
    if len(profile.distinct) < LEAST_ROUNDED_VALUES:
        return 0
    start = max(len(profile.distinct) - GLANCE_ROWS, 0) // 2
    gaps = np.diff(profile.distinct[start : start + GLANCE_ROWS]) / profile.step
    multiples = np.arange(1, 13)[:, None] * gaps
    fitting = (np.abs(multiples - multiples.round()) < 1e-4).all(axis=1)
    return profile.step / (fitting.argmax() + 1)


def _sample(draft: Draft, columns: Ints) -> Floats:
    """Distinct rows, in an order that looks random and rests on their unit-free values alone."""
    keys = np.zeros(len(draft.values))
    for index in columns:
        distinct, middle = draft.profiles[index].distinct, draft.profiles[index].quantiles[2]
        # Names, unlike positions, go with a column, and they keep symmetric rows apart.
        weight = 1 + sum(draft.name(index).encode()) % 97 / 97
        offsets = (draft.values[:, index] - middle) * (weight / (distinct[-1] - distinct[0]))
        keys += np.nan_to_num(offsets, copy=False, nan=np.pi)
    keys = (keys * 1e3 * np.pi + 0.1) % 1
    rows = np.unique(keys.round(9), return_index=True)[1][:SAMPLE_ROWS]
    return draft.values[np.ix_(rows, columns)]


def _set_aside_sums(
    draft: Draft, columns: Ints, terms: Floats, slack: Floats, logarithms: bool
) -> None:
    while True:
        before = len(draft.reasons)
        kept = np.flatnonzero([index not in draft.reasons for index in columns])
        for group in _suspects(terms[:, kept], slack[:, kept]) if len(kept) > 1 else ():
            places = kept[group]
            if not draft.reasons.keys() & set(columns[places].tolist()):
                _judge_sum(draft, columns[places], terms[:, places], slack[:, places], logarithms)
        if len(draft.reasons) == before:
            return


def _suspects(terms: Floats, slack: Floats) -> Iterator[Ints]:
    """Each column that others explain about as well as rounding allows, followed by those."""
    whole = ~np.isnan(terms).any(axis=1)
    if whole.sum() >= 1.5 * terms.shape[1] + SPARE_ROWS:
        yield from _explained(terms[whole], slack[whole])
        return
    filled = np.nan_to_num(standardize(terms))
    precision = np.linalg.inv(filled.T @ filled / len(filled) + 0.01 * np.eye(terms.shape[1]))
    closeness = np.abs(precision) / np.sqrt(precision.diagonal())
    for row in closeness[precision.diagonal() > 2]:
        near = np.argsort(-row.round(9), kind="stable")[:PARTNERS]
        whole = ~np.isnan(terms[:, near]).any(axis=1)
        if whole.sum() > LEAST_DISTINCT_ROWS:
            groups = _explained(terms[:, near][whole], slack[:, near][whole])
            yield from (near[group] for group in groups if group[0] == 0)


def _explained(terms: Floats, slack: Floats) -> list[Ints]:
    rows, size = terms.shape
    standard = standardize(terms)
    precision = np.linalg.inv(standard.T @ standard / rows + PRINTING_ERROR**2 / 100 * np.eye(size))
    left = rows / (rows - size) / precision.diagonal()
    weights = precision / precision.diagonal()[:, None]
    rounding = weights**2 @ np.nan_to_num((slack**2).mean(axis=0) / 3 / terms.var(axis=0), posinf=0)
    groups = []
    for place in np.flatnonzero((left < MOST_LEFT**2) & (left < 5 * rounding + PRINTING_ERROR**2)):
        shared = precision[place] ** 2 / precision.diagonal() / precision[place, place]
        partners = shared * (rows - size) > PARTNER_T**2 * (1 - shared)
        partners[place] = False
        if partners.any():
            groups.append(np.append(place, np.flatnonzero(partners)))
    return sorted(groups, key=len)


def _judge_sum(draft: Draft, group: Ints, terms: Floats, slack: Floats, logarithms: bool) -> None:
    rows = _distinct_whole_rows(terms)
    whole = np.array([draft.profiles[index].whole for index in group])
    if draft.size(group[0]) <= FEW_VALUES:
        return
    if not (relation := relation_of(terms[rows], slack[rows], whole)):
        return
    # A computed column carries more digits than those behind it, or it alone was rounded.
    sizes = np.array([draft.size(index) for index in group])
    likely = sizes > 0.9 * sizes.max() if relation.exact else relation.rounded
    preference = {index: place for place, index in enumerate(draft.active)}
    order = np.argsort([preference[index] for index in group])
    members = group[order].tolist()
    weights = relation.weights[order]
    computed = computed_member(draft, members, weights, likely[order], shares=not logarithms)
    if not logarithms:
        draft.note_if_shares(members)
    members.remove(computed)
    if logarithms:
        verb = "is a power of" if len(members) == 1 else "is a product or ratio of"
    else:
        verb = "duplicates" if len(members) == 1 else "is a combination of"
    _record(draft, computed, verb, members, relation.exact)


def _distinct_whole_rows(terms: Floats) -> Ints:
    rows = np.flatnonzero(np.isfinite(terms).all(axis=1))
    order = np.lexsort(terms[rows].T)
    return rows[order][np.diff(terms[rows][order], axis=0, prepend=np.nan).any(axis=1)]


def _record(draft: Draft, index: int, verb: str, sources: list[int], exact: bool) -> None:
    if not draft.needed[index]:
        rounding = "" if exact else ", but for rounding"
        draft.reasons[index] = f"{verb} {draft.list_columns(sources)}{rounding}"


def _set_aside_forms(draft: Draft, columns: Ints, values: Floats, slack: Floats) -> None:
    singles = np.arange(len(columns))[:, None]
    trials = [(form, singles) for form in _OF_ONE]
    if len(columns) <= MOST_COLUMNS_PAIRED:
        trials += [(form, np.argwhere(singles != singles.T)) for form in _OF_TWO]
    glance = values[:GLANCE_ROWS]
    for form, inputs in trials:
        likeness = _squared_correlations(form(*(glance[:, each] for each in inputs.T)), glance)
        likeness[np.arange(len(inputs))[:, None], inputs] = 0
        likeness[:, [draft.size(index) <= FEW_VALUES for index in columns]] = 0
        for trial, target in np.argwhere(likeness > 1 - MOST_LEFT**2 / 4):
            places = [target, *inputs[trial]]
            computed, *sources = columns[places].tolist()
            if draft.reasons.keys() & {computed, *sources}:
                continue
            cells, moves = values[:, places], slack[:, places]
            terms = np.column_stack([cells[:, 0], form(*cells[:, 1:].T)])
            shifts = [cells[:, 1:] + moves[:, 1:] * one for one in np.eye(len(sources))]
            moved = sum(np.abs(form(*each.T) - terms[:, 1]) for each in shifts)
            leeway = np.column_stack([moves[:, 0], np.nan_to_num(moved, posinf=0)])
            rows = _distinct_whole_rows(terms)
            # The form must have a value nearly wherever its columns have one.
            defined = np.isfinite(terms[:, 1])[~np.isnan(cells).any(axis=1)].mean() > 0.9
            relation = defined and relation_of(terms[rows], leeway[rows], np.zeros(2, bool))
            if relation:
                _record(draft, computed, "is computed from", sources, relation.exact)


def _squared_correlations(ones: Floats, others: Floats) -> Floats:
    """Of each column of ``ones`` with each of ``others``, over the rows where both are finite."""
    (x, has_x), (y, has_y) = map(_centred, (ones, others))
    count, sum_x, sum_y = has_x.T @ has_y, x.T @ has_y, has_x.T @ y
    spreads = (count * ((x**2).T @ has_y) - sum_x**2) * (count * (has_x.T @ y**2) - sum_y**2)
    usable = (count > FEW_VALUES) & (spreads > 1e-12)
    return np.where(usable, (count * (x.T @ y) - sum_x * sum_y) ** 2 / spreads, 0)


def _centred(values: Floats) -> tuple[Floats, Floats]:
    finite = np.isfinite(values)
    values = np.where(finite, values, 0)
    values = finite * (values - values.sum(axis=0) / np.maximum(finite.sum(axis=0), 1))
    return np.nan_to_num(values / np.abs(values).max(axis=0)), finite.astype(float)
