"""Where each row stands in time, and which row came before it."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property

import attrs
import numpy as np

from andrey_core.design import Design
from andrey_core.errors import DataError
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.table import Table

HOUR = 3600.0
DAY = 24 * HOUR
# As many rows as the default method asks of any column.
LEAST_STEPS = 20
# February is 8% short of a mean month, and a day on which the clocks change is 4% off.
GRID_SLACK = 0.15
# Off a grid, a wait this many interquartile ranges above the third quartile is a gap. That parts
# two steps from one under a jitter of a fifth of a step, and cuts 3% of purely random waits.
GAP_FENCE = 2.0
# Any longer gap counts as this many steps, so that a stray stamp cannot overflow the count.
LONGEST_GAP = 10**6


@attrs.frozen(eq=False)
class Timeline:
    """Each row's unit and step.

    ``units`` holds codes from 0. ``steps`` counts from the table's first stamp, skips over gaps,
    and is -1 for a row whose time is not known. ``step`` is the usual wait between two rows, in
    the unit of the stamps (seconds, for dates).

    >>> line = Timeline.of(np.array([30.0, 10, 20, 50, 60]))
    >>> line.steps.tolist(), line.step
    ([2, 0, 1, 4, 5], 10.0)
    """

    units: Ints
    steps: Ints
    step: float

    @classmethod
    def of(cls, stamps: Floats, units: Ints | None = None, dates: bool = False) -> Timeline:
        """The timeline of ``stamps`` in any order; rows that share a stamp and a unit get no step.

        ``units`` has a code for each row. With ``dates``, stamps are seconds since 1970, and
        weekdays on which a daily series is never recorded are no gaps.

        >>> Timeline.of(np.array([1.0, 2, 1, 2]), np.array([0, 0, 1, 1])).earlier(1).tolist()
        [-1, 0, -1, 2]
        """
        units = np.zeros(len(stamps), int) if units is None else units
        steps = np.full(len(stamps), -1)
        rows = _in_order(stamps, units)
        rows = rows[~_shared(stamps[rows], units[rows])]
        times, follows = stamps[rows], np.diff(units[rows]) == 0
        if not follows.any():
            return cls(units, steps, 1.0)
        step, longest = _usual_wait(np.diff(times)[follows])
        clock = (times - times.min()) / step
        if dates and abs(step / DAY - 1) < GRID_SLACK:
            clock = _without_closed_days((times - times.min()) / DAY)
        waits = np.diff(clock)
        strides = np.where(waits <= longest / step, 1, np.rint(waits).clip(2, LONGEST_GAP))
        counted = np.append(0, np.cumsum(strides * follows))
        first = np.maximum.accumulate(np.where(np.append(False, follows), 0, np.arange(len(rows))))
        steps[rows] = counted - counted[first] + np.rint(clock[first]).clip(0, LONGEST_GAP)
        return cls(units, steps, step)

    @cached_property
    def order(self) -> Ints:
        """The rows that have a step, unit by unit and from first to last.

        >>> Timeline.of(np.array([3.0, np.nan, 1, 2])).order.tolist()
        [2, 3, 0]
        """
        return _in_order(np.where(self.steps < 0, np.nan, self.steps), self.units)

    def earlier(self, lag: int) -> Ints:
        """For each row, the row ``lag`` steps before it in its unit, or -1 if there is none.

        >>> Timeline.of(np.array([1.0, 2, 3, 5, 6])).earlier(1).tolist()
        [-1, 0, 1, -1, 3]
        """
        rows = self.order
        places = self.units[rows] * (self.steps.max() + lag + 1) + self.steps[rows]
        at = np.searchsorted(places, places - lag)
        found = np.full(len(self.steps), -1)
        found[rows] = np.where(places[at] == places - lag, rows[at], -1)
        return found

    def past(self, values: Floats, lag: int) -> Floats:
        """``values``, one row for each row, as they were ``lag`` steps before; NaN if not known.

        >>> Timeline.of(np.array([1.0, 2, 3])).past(np.array([7.0, 8, 9]), 1).tolist()
        [nan, 7.0, 8.0]
        """
        earlier = self.earlier(lag)
        found = values[earlier]
        found[earlier < 0] = np.nan
        return found


def is_series(design: Design) -> bool:
    """Whether ``design`` puts the rows in time, by a column or by their order.

    >>> is_series(Design(time=0)), is_series(Design(time=False))
    (True, False)
    """
    return "time" in design.roles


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
        line, source = Timeline.of(stamps_of(table, None)[0], units), "the order of the rows"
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
        line = Timeline.of(stamps, units, dates)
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
    for digits in (values, 100 * values + 1) if kind == "number" else ():
        if ((digits < 18000101) | (digits > 22001231)).any():
            continue
        year, month, day = digits // 10_000, digits // 100 % 100, digits % 100
        if not ((month < 1) | (month > 12) | (day < 1) | (day > 31) | (values % 1 > 0)).any():
            months = np.nan_to_num(12 * (year - 1970) + month - 1).astype(int).astype("M8[M]")
            return (months.astype("M8[D]").astype(int) + day - 1) * DAY, True
    return values, kind == "date"


def repeated_stamps(stamps: Floats, line: Timeline, dates: bool) -> Ints:
    """The rows of ``line`` that share one of the ``stamps`` within a unit.

    With ``dates``, the hour that local clocks repeat each autumn does not count.

    >>> stamps = np.array([1.0, 2, 2, 3, 4])
    >>> repeated_stamps(stamps, Timeline.of(stamps), False).tolist()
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


def with_past(table: Table, design: Design, lagged: Sequence[tuple[int, int]]) -> Table:
    """``table`` with a further column for each (column, lag) of ``lagged``, in that order.

    ``design`` says how the rows follow each other. A cell is empty where there is no row that many
    steps before. The new columns are labelled like ``x (lag 2)``.

    >>> wider = with_past(Table.from_data({"x": range(30)}), Design(time=True), [(0, 2)])
    >>> wider.labels, wider.values[5].tolist()
    (('x', 'x (lag 2)'), [5.0, 3.0])
    """
    if not lagged:
        return table
    line = timeline(table, design)
    earlier = {lag: line.earlier(lag) for lag in {lag for _, lag in lagged}}
    columns, pasts = list(table.columns), []
    for column, lag in lagged:
        label = f"{table.labels[column]} (lag {lag})"
        while label in table.labels:
            label += "'"
        columns.append(attrs.evolve(table.columns[column], label=label))
        pasts.append(np.where(earlier[lag] < 0, np.nan, table.values[earlier[lag], column]))
    values = np.column_stack([table.values, *pasts])
    return attrs.evolve(table, values=values, columns=tuple(columns))


def drift_terms(steps: Ints, count: int) -> Floats:
    """The first ``count`` slow curves over the ``steps``: a line, a parabola, ever faster cosines.

    >>> drift_terms(np.arange(3), 2).tolist()
    [[-1.0, 1.0], [0.0, 0.0], [1.0, 1.0]]
    """
    position = (steps - steps.min())[:, None] / max(np.ptp(steps), 1)
    cosines = np.cos(np.pi * position * np.arange(1, count - 1))
    return np.hstack([2 * position - 1, (2 * position - 1) ** 2, cosines])[:, :count]


def swing_terms(times: Floats | Ints, period: float) -> Floats:
    """The sine and the cosine of that ``period`` at each of the ``times``.

    >>> swing_terms(np.array([0, 6]), 24).round(9).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    angles = 2 * np.pi * (times / period % 1)
    return np.column_stack([np.sin(angles), np.cos(angles)])


def waves(table: Table, design: Design) -> Floats:
    """A column for each term of the drift and the swings that a fit found, as its ``design`` says.

    There is a row for each row of ``table``, which is NaN where the time is not known.

    >>> waves(Table.from_data({"x": range(48)}), Design(time=True, drift=1, periods=[24])).shape
    (48, 3)
    """
    if not (design.drift or design.periods or design.seasons):
        return np.empty((table.shape[0], 0))
    steps, stamps = timeline(table, design).steps, stamps_of(table, design.time_column)[0]
    terms = [drift_terms(steps.clip(0), design.drift)]
    terms += [swing_terms(steps, period) for period in design.periods]
    terms += [swing_terms(stamps, period) for period in design.seasons]
    return np.where(steps[:, None] < 0, np.nan, np.hstack(terms))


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
