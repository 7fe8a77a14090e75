"""Where each row stands in time, and which row came before it."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta

import numpy as np
from andrey_models.packed_dates import packed_days

from andrey_core.design import Design
from andrey_core.errors import DataError
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.parts import Timeline
from andrey_core.table import Table

HOUR = 3600.0
DAY = 24 * HOUR
# Numbers that read as dates outside these years are taken as numbers.
YEARS = 1800, 2200
# As many rows as the default method asks of any column.
LEAST_STEPS = 20
# February is 8% short of a mean month, and a day on which the clocks change is 4% off.
GRID_SLACK = 0.15
# Off a grid, a wait this many interquartile ranges above the third quartile is a gap. That parts
# two steps from one under a jitter of a fifth of a step, and cuts 3% of purely random waits.
GAP_FENCE = 2.0
# Any longer gap counts as this many steps, so that a stray stamp cannot overflow the count.
LONGEST_GAP = 10**6


def count_steps(stamps: Floats, units: Ints | None = None, dates: bool = False) -> Timeline:
    """The timeline of ``stamps`` in any order; rows that share a stamp and a unit get no step.

    ``units`` has a code for each row. With ``dates``, stamps are seconds since 1970, and
    weekdays on which a daily series is never recorded are no gaps.

    >>> count_steps(np.array([1.0, 2, 1, 2]), np.array([0, 0, 1, 1])).earlier(1).tolist()
    [-1, 0, -1, 2]
    """
    units = np.zeros(len(stamps), int) if units is None else units
    steps = np.full(len(stamps), -1)
    rows = _in_order(stamps, units)
    rows = rows[~_shared(stamps[rows], units[rows])]
    times, follows = stamps[rows], np.diff(units[rows]) == 0
    if not follows.any():
        return Timeline(units, steps, 1.0)
    step, longest = _usual_wait(np.diff(times)[follows])
    clock = (times - times.min()) / step
    if dates and abs(step / DAY - 1) < GRID_SLACK:
        clock = _without_closed_days((times - times.min()) / DAY)
    waits = np.diff(clock)
    strides = np.where(waits <= longest / step, 1, np.rint(waits).clip(2, LONGEST_GAP))
    counted = np.append(0, np.cumsum(strides * follows))
    first = np.maximum.accumulate(np.where(np.append(False, follows), 0, np.arange(len(rows))))
    steps[rows] = counted - counted[first] + np.rint(clock[first]).clip(0, LONGEST_GAP)
    return Timeline(units, steps, step)


def unit_codes(table: Table, design: Design) -> Ints | None:
    """The unit of each row of ``table`` under ``design``, as codes from 0; None without units.

    A row whose identifier is empty is a unit of its own.

    >>> unit_codes(Table.from_data({"id": [7, 9, 7]}), Design(unit=0)).tolist()
    [0, 1, 0]
    """
    if design.unit_column is not None:
        return np.unique(table.values[:, design.unit_column], return_inverse=True, equal_nan=False)[
            1
        ]
    if not design.repeating:
        return None
    codes = np.zeros(table.shape[0], int)
    for column in design.repeating:
        levels = np.unique(table.values[:, column], return_inverse=True)[1]
        codes = np.unique(codes * len(codes) + levels, return_inverse=True)[1]
    return codes


def timeline(table: Table, design: Design) -> Timeline:
    """The timeline of ``table`` under a ``design`` that has a time, such as the one a fit took.

    Raises ``DataError`` if the time column has no order, if a stamp repeats within a unit, or if
    there are too few steps.

    >>> table = Table.from_data({"year": range(2030, 2000, -1)})
    >>> timeline(table, Design(time=0)).steps[:3].tolist()
    [29, 28, 27]
    """
    units = unit_codes(table, design)
    if (time := design.time_column) is None:
        line, source = count_steps(stamps_of(table, None)[0], units), "the order of the rows"
    else:
        column, (stamps, dates) = table.columns[time], stamps_of(table, time)
        source = f"the column {column.label!r}"
        if column.doubt:
            raise DataError(column.doubt)
        if column.kind not in ("number", "date") and not column.ordered:
            raise DataError(
                f"Time cannot be read from {source}, which holds text. Give dates, numbers or an "
                "ordered category; or put the rows in order and say time=True."
            )
        line = count_steps(stamps, units, dates)
        repeats = repeated_stamps(stamps, line, dates)
        if len(repeats):
            alike = (stamps == stamps[repeats[0]]) & (line.units == line.units[repeats[0]])
            one, other = np.sort(table.positions[alike])[:2] + 1
            remedy = "Name the column that tells people, sites or runs apart with unit=, or keep"
            raise DataError(
                f"The time in {source} repeats: data rows {one:,} and {other:,} have the same "
                + (f"time. {remedy}" if units is None else "time and unit. Keep")
                + " one row for each time."
            )
    if (following := int((line.earlier(1) >= 0).sum())) < LEAST_STEPS:
        raise DataError(
            f"The series has too few steps: by {source}, {following} of the rows follow another"
            f"{'' if units is None else ' of their unit'}, and at least {LEAST_STEPS} must. Give "
            "more rows, or say time=False to take them as independent."
        )
    return line


def stamps_of(table: Table, column: int | None) -> tuple[Floats, bool]:
    """The stamps in a ``column`` of ``table``, and whether they are dates, in seconds since 1970.

    Whole numbers that all read as ``20240131``, or all as ``202401``, are dates too. With no
    ``column``, the stamps are the rows' positions.

    >>> stamps_of(Table.from_data({"month": [197001, 197002]}), 0)[0].tolist()
    [0.0, 2678400.0]
    """
    if column is None:
        return table.positions.astype(float), False
    values, kind = table.values[:, column], table.columns[column].kind
    days = packed_days(values, YEARS, months=True) if kind == "number" else None
    if days is not None:
        return days * DAY, True
    return values, kind == "date"


def repeated_stamps(stamps: Floats, line: Timeline, dates: bool) -> Ints:
    """The rows of ``line`` that share one of the ``stamps`` within a unit.

    With ``dates``, the hour that local clocks repeat each autumn does not count.

    >>> stamps = np.array([1.0, 2, 2, 3, 4])
    >>> repeated_stamps(stamps, count_steps(stamps), False).tolist()
    [1, 2]
    """
    rows = _in_order(np.where(line.steps < 0, stamps, np.nan), line.units)
    rows = rows[_shared(stamps[rows], line.units[rows])]
    if dates and line.step <= HOUR * (1 + GRID_SLACK) and len(rows) < len(line.order):
        distinct = np.unique(stamps[rows])
        waits = np.diff(distinct, prepend=-np.inf)
        starts = np.maximum.accumulate(np.where(waits > DAY, distinct, -np.inf))
        if (distinct - starts < HOUR).all() and all(map(_clocks_may_go_back, np.unique(starts))):
            return rows[:0]
    return rows


def _in_order(stamps: Floats, units: Ints) -> Ints:
    known = np.flatnonzero(~np.isnan(stamps))
    return known[np.lexsort((stamps[known], units[known]))]


def _shared(sorted_stamps: Floats, sorted_units: Ints) -> Bools:
    same = (np.diff(sorted_stamps) == 0) & (np.diff(sorted_units) == 0)
    return (np.append(same, False) | np.append(False, same))[: len(sorted_stamps)]


def _usual_wait(waits: Floats) -> tuple[float, float]:
    """The length of a step, and the longest wait that is still one step."""
    shortest, low, middle, high = np.quantile(waits, [0.1, 0.25, 0.5, 0.75], method="lower")
    # Where most rows are absent, the median wait is several steps. The step is then the short wait
    # of which the others are multiples.
    for guess in middle, shortest:
        step = float(np.mean(waits[abs(waits / guess - 1) < GRID_SLACK]))
        multiples = waits[waits < 5 * step] / step
        if np.mean(abs(multiples - np.rint(multiples).clip(1)) < GRID_SLACK) > 0.95:
            return step, 1.5 * step
    return float(middle), float(max(1.5 * middle, high + GAP_FENCE * (high - low)))


def _without_closed_days(days: Floats) -> Floats:
    weeks, weekdays = np.divmod(np.rint(days).astype(int), 7)
    is_open = np.bincount(weekdays, minlength=7) > 0
    # In less than three weeks, a weekday may be absent by chance.
    if weeks.max() < 3 or is_open.all():
        return days
    return (weeks * is_open.sum() + np.cumsum(is_open)[weekdays] - 1).astype(float)


def _clocks_may_go_back(stamp: float) -> bool:
    """Whether this is the night before a Sunday, in the autumn of either hemisphere."""
    moment = datetime.fromtimestamp(0, UTC) + timedelta(seconds=stamp + HOUR)
    return moment.weekday() == 6 and moment.hour <= 4 and moment.month in (3, 4, 10, 11)
