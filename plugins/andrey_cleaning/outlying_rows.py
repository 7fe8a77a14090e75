"""Rows that lie far out in most columns at once, and would link them all."""

import numpy as np

from andrey_cleaning.draft import Draft
from andrey_cleaning.missing_codes import is_customary, spelt
from andrey_core.numerics import Floats

# In distances from the median to the 5% or 95% point: 3.8 standard deviations of a normal column.
FAR_OUT = 2.3
# More rows than this are a group of their own, such as those who bought nothing.
MOST_FILLED_SHARE = 0.1
MOST_OUTLYING_SHARE = 0.02
LEAST_UNUSUAL_CELLS = 5
# A Pareto tail leaves a gap of this many nats once in 400 tables.
LEAST_SURPRISE = 6
TAIL_ROWS = 50


def empty_filled_rows(draft: Draft) -> None:
    """Rows with one value in most columns, as a logger writes them while its sensors are off."""
    columns = draft.measurements
    if len(columns) < 2:
        return
    # A value that fills most of a row stands in two neighbours, or at both ends.
    paired = np.zeros(len(draft.values), bool)
    for one, other in zip(columns, np.roll(columns, 1), strict=True):
        paired |= draft.values[:, one] == draft.values[:, other]
    suspects = np.flatnonzero(paired)
    cells = draft.values[suspects[:, None], columns]
    middle = np.sort(cells, axis=1)[:, len(columns) // 2]
    filled = 2 * (cells == middle[:, None]).sum(axis=1) > len(columns)
    values, counts = np.unique(middle[filled], return_counts=True)
    quartiles = np.array([draft.profiles[index].quantiles[[1, 3]] for index in columns])
    for value in values[counts <= max(MOST_FILLED_SHARE * len(draft.values), 1)]:
        beyond = np.abs(value - quartiles.mean(axis=1)) > 1.5 * np.ptp(quartiles, axis=1)
        if beyond.mean() <= 0.5:
            continue
        rows = suspects[filled & (middle == value)]
        # Two outliers of a heavy tail can be equal, so any other value must have no like.
        usual = value == 0 or is_customary(value)
        if not usual and len(rows) * len(columns) < LEAST_UNUSUAL_CELLS:
            continue
        lies_out = _is_far if usual else _is_outside
        if np.mean([lies_out(value, np.delete(draft.values[:, at], rows)) for at in columns]) > 0.5:
            for index in draft.numbers:
                draft.empty(index, rows[draft.values[rows, index] == value])
            draft.notes.append(
                f"The value {spelt(value)} fills {draft.list_rows(rows)}, far from the other "
                "rows, and is taken there as a code for an empty cell."
            )


def _is_outside(value: float, others: Floats) -> bool:
    return _is_far(value, others) and not np.nanmin(others) <= value <= np.nanmax(others)


def _is_far(value: float, others: Floats) -> bool:
    if np.isnan(others).all():
        return False
    low, middle, high = np.nanquantile(others, [0.05, 0.5, 0.95])
    outside = not middle - FAR_OUT * (middle - low) <= value <= middle + FAR_OUT * (high - middle)
    return outside and np.mean(others == value) < MOST_FILLED_SHARE


def empty_outlying_rows(draft: Draft) -> None:
    """A heavy tail also passes from a cause to its effects, but it has rows at every distance."""
    columns = [index for index in draft.measurements if np.ptp(draft.profiles[index].quantiles)]
    if len(columns) < 2:
        return
    far_cells = np.zeros(len(draft.values), int)
    for index in columns:
        far_cells += _distances(draft, index) > FAR_OUT
    suspects = (2 * far_cells > len(columns)).sum()
    if not suspects:
        return
    distances = np.column_stack([_distances(draft, index) for index in columns])
    typical = np.partition(distances, (len(columns) - 1) // 2)[:, (len(columns) - 1) // 2]
    most = min(suspects, max(int(MOST_OUTLYING_SHARE * len(typical)), 1))
    tail = min(TAIL_ROWS, len(typical) // 4)
    order = np.argsort(-typical)[: most + tail + 1]
    logs = np.log(np.maximum(typical[order], 1e-9))
    for count in range(most if tail > 2 else 0, 0, -1):
        # Under a Pareto tail, k times the k-th gap between logarithms is exponential (Rényi 1953),
        # and the later gaps give its mean (Hill 1975).
        gaps = -np.diff(logs[count - 1 : count + tail + 1]) * np.arange(count, count + tail + 1)
        surprise = tail * np.log1p(gaps[0] / max(gaps[1:].sum(), 1e-9))
        if surprise > LEAST_SURPRISE + np.log(count) and logs[count - 1] - logs[count] > 0.4:
            rows = np.sort(order[:count])
            for index in draft.measurements:
                draft.empty(index, rows)
            draft.notes.append(
                f"The measurements in {draft.list_rows(rows)} lie far from all other rows in most "
                "columns at once, and are left out."
            )
            return


def _distances(draft: Draft, index: int) -> Floats:
    """From the median, in units of the longer tail. An empty cell has 0."""
    low, _, middle, _, high = draft.profiles[index].quantiles
    return np.fmax(np.abs(draft.values[:, index] - middle), 0) / max(high - middle, middle - low)
