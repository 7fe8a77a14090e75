"""Lays out a series or a panel for the search: present values, past values, controls and groups."""

from collections.abc import Sequence

import attrs
import numpy as np
from andrey_models.arrays import centred, clipped, codes_of, tamed, within_precision
from andrey_models.families import LEAST_VALUES_DETRENDED, varies_within

from andrey_core.design import Design
from andrey_core.errors import DataError
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.parts import Timeline
from andrey_core.table import Table
from andrey_rows.counters import tells_time
from andrey_rows.detrending import MOST_SHIFTS, read_clock
from andrey_rows.lags import Reach, find_reach, rows_with_past
from andrey_rows.timeline import LEAST_STEPS, stamps_of, timeline, unit_codes

# A column whose last value explains more than this, as a running total's does, is fitted by its
# increments: otherwise a slight misfit of its own past would outweigh its noise.
UNIT_ROOT = 0.95
# A column that changes no more often than this could be traced whole by shifts in level.
MOST_REGIME_CHANGES, MOST_REGIMES = MOST_SHIFTS, 50


@attrs.frozen(eq=False, kw_only=True)
class Arrangement:
    """What the search needs of the table's ``columns`` that vary within units.

    ``present`` has their values in the table's ``rows``, and ``past`` a column for each (place in
    ``columns``, lag) of ``lagged``. ``offered[past column, effect]`` says which are worth trying,
    and ``kept`` marks each column's own last value. ``products`` are as in ``Reach``, and
    ``wandering`` has the memory of each column that is fitted by its increments. ``invariants`` are
    constant within units, and ``clocks`` only tell the time. ``control_names`` say what the
    ``controls`` are, and ``assigned`` that each of the ``units`` is wholly under one condition.
    """

    design: Design
    columns: Ints
    rows: Ints
    present: Floats
    groups: Ints | None
    units: int
    invariants: Ints
    assigned: bool
    past: Floats
    lagged: tuple[tuple[int, int], ...] = ()
    products: dict[tuple[int, int], list[int]] = attrs.field(factory=dict)
    wandering: dict[int, float] = attrs.field(factory=dict)
    offered: Bools
    kept: Bools
    controls: Floats | None = None
    control_names: tuple[str, ...] = ()
    clocks: tuple[int, ...] = ()


def arrange(
    table: Table, design: Design, columns: Sequence[int], max_lag: int | None, needed: Bools
) -> Arrangement:
    """Arranges the ``columns`` of ``table`` under a settled ``design``.

    ``max_lag`` is the largest lag, or None to choose it from the data. Columns that are
    ``needed`` take part even if they only tell the time.
    """
    units, varying = unit_codes(table, design), np.array(columns, int)
    invariants, assigned = varying[:0], False
    if units is not None:
        constant = ~varies_within(table.values[:, varying], units)
        invariants, varying = varying[constant], varying[~constant]
        if design.condition is not None:
            assigned = not varies_within(table.values[:, [design.condition]], units)[0]
    rows = np.arange(table.shape[0])
    if units is not None:
        # A unit's only row is its own mean, and tells nothing.
        rows = np.flatnonzero(np.bincount(units)[units] > 1)
    nothing = np.zeros((0, len(varying)), bool)
    whole = (len(rows), len(varying)) == table.shape
    plain = Arrangement(
        design=design,
        columns=varying,
        rows=rows,
        present=within_precision(table.values if whole else table.values[np.ix_(rows, varying)]),
        groups=None if units is None else codes_of(units[rows]),
        units=0 if units is None else int(units.max()) + 1,
        invariants=invariants,
        assigned=assigned,
        past=np.empty((len(rows), 0)),
        offered=nothing,
        kept=nothing,
    )
    return _in_time(plain, table, max_lag, needed) if design.is_series else plain


def _in_time(plain: Arrangement, table: Table, max_lag: int | None, needed: Bools) -> Arrangement:
    design = plain.design
    whole = timeline(table, design)
    order = whole.order
    line = Timeline(codes_of(whole.units[order]), whole.steps[order], whole.step)
    clocks = [
        each
        for each in plain.columns.tolist()
        if not needed[each]
        and tells_time(table.values[order, each], line, bool(table.columns[each].levels))
    ]
    columns = np.setdiff1d(plain.columns, clocks)
    values = within_precision(table.values[np.ix_(order, columns)])
    if not len(columns):
        return attrs.evolve(plain, columns=columns, clocks=tuple(clocks))
    stamps, dates = stamps_of(table, design.time_column)
    regimes = _regimes(table.values[order], columns, design, line)
    clock = read_clock(values, line, stamps[order] if dates else None, regimes)
    text = np.array([table.columns[each].kind == "category" for each in columns])
    fine = [len(np.unique(each[~np.isnan(each)])) >= LEAST_VALUES_DETRENDED for each in values.T]
    numbers = np.array(fine) & ~text
    memory = _memory(values, line)
    values = values - clock.course(clipped(values), line.units, regimes) * numbers
    wandering = numbers & (memory > UNIT_ROOT) & bool(len(_with_whole_past(line, 2)))
    if max_lag is None and not len(_with_whole_past(line, 1)):
        max_lag = 0  # two visits show what changed together, and no more
    if max_lag is None:
        reach = find_reach(values, text, wandering, line, np.hstack([clock.controls, regimes]))
    else:
        reach = Reach(np.full(len(columns), max_lag), np.full(len(columns), max_lag), {})
    wandering &= max_lag != 0
    lags_tried = np.maximum(reach.own, reach.across)
    deepest = lags_tried + wandering  # an increment looks one step further back
    rows = _with_whole_past(line, int(deepest.max()))
    if not len(rows):
        raise DataError(
            f"The series has too few steps for lags of up to {lags_tried.max():,}: at least "
            f"{LEAST_STEPS} rows must have that many steps before them. Give a smaller max_lag."
        )
    lagged = [(at, lag) for at, most in enumerate(deepest) for lag in range(1, most + 1)]
    sources, lags = np.array(lagged, int).reshape(-1, 2).T
    earlier = np.array([line.earlier(lag)[rows] for lag in range(deepest.max() + 1)])
    own = sources[:, None] == np.arange(len(columns))
    return attrs.evolve(
        plain,
        columns=columns,
        rows=order[rows],
        present=values[rows],
        groups=None if plain.groups is None else codes_of(line.units[rows]),
        past=values[earlier[lags].T, sources],
        lagged=tuple(lagged),
        wandering={int(at): float(memory[at]) for at in np.flatnonzero(wandering)},
        products=reach.products,
        offered=own | (lags <= reach.across[sources])[:, None],
        kept=own & (lags == 1)[:, None],
        design=attrs.evolve(
            design,
            max_lag=lags_tried.max(),
            drift=clock.drift,
            periods=clock.periods,
            seasons=clock.seasons,
        ),
        controls=clock.controls[rows] if clock.names else None,
        control_names=clock.names,
        clocks=tuple(clocks),
    )


def _regimes(values: Floats, columns: Ints, design: Design, line: Timeline) -> Floats:
    """A 0-or-1 column for each level of the condition, and of each column that seldom changes."""
    follows, levels = np.diff(line.units) == 0, [np.empty((len(values), 0))]
    for column in (*columns, *[design.condition] * (design.condition is not None)):
        own = values[:, column]
        changes = np.count_nonzero(np.nan_to_num(np.diff(own))[follows])
        if column == design.condition or changes <= MOST_REGIME_CHANGES:
            levels.append(own[:, None] == np.unique(own[~np.isnan(own)])[1:MOST_REGIMES])
    return np.hstack(levels)


def _memory(values: Floats, line: Timeline) -> Floats:
    """The share of each column's variance that its last value explains just as it is.

    It is 0 for a column that does not add up its own steps. Such a sum strays twice as far in two
    steps as in one, or never turns back; noise about a slow course strays less, and the smoothed
    effect of other columns more.
    """
    scores = centred(np.where(np.isnan(values), np.nan, tamed(values)), line.units)
    one, two = (np.ma.masked_invalid(scores - line.past(scores, lag)) for lag in (1, 2))
    sums = abs(two.var(axis=0) - 2 * one.var(axis=0)) < 0.4 * one.var(axis=0)
    sums |= one.min(axis=0) * one.max(axis=0) >= 0
    return np.ma.filled((1 - one.var(axis=0) / np.ma.masked_invalid(scores).var(axis=0)) * sums, 0)


def _with_whole_past(line: Timeline, lags: int) -> Ints:
    """The rows that have so many steps before them and are not alone in their unit, if enough."""
    rows = np.flatnonzero(rows_with_past(line, lags))
    units = line.units[rows]
    enough = len(rows) - len(np.unique(units)) + 1 >= LEAST_STEPS
    return rows[np.bincount(units)[units] > 1] if enough else rows[:0]
