"""Which columns cannot take part, and why."""

import re

import numpy as np

from andrey_core.numerics import Bools, Floats
from andrey_core.table import Column, Table
from andrey_likelihood.combinations import exact_combinations

LEAST_ROWS = 20
_KINDS = {"date": "holds dates", "identifier": "is an identifier", "free text": "holds free text"}
_IDENTIFIER_NAME = re.compile(
    r"(?i:^(index|key)$|(^|[\W_])u?id($|[\W_])|[\W_]n[or]\.?$)|[a-z]I[dD]$"
)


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
    for place, places in exact_combinations(table.values[:, numbers], needed[numbers]):
        index, others = numbers[place], [numbers[each] for each in places]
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
    return None


def _distinct_whole_numbers(values: Floats) -> bool:
    # The first rows nearly always settle it, which spares a pass over the whole column.
    whole = (values[:100] % 1 == 0).all() and (values % 1 == 0).all()
    return bool(whole) and len(np.unique(values)) == len(values)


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
