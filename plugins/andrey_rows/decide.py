"""Fills in what a table's design leaves open: whether its rows are in time, and in units."""

from collections.abc import Collection, Iterator

import attrs
import numpy as np
from andrey_models.arrays import centred, codes_of, joint_codes, rank_scores

from andrey_core.design import Design
from andrey_core.errors import DataError
from andrey_core.numerics import Floats, Ints
from andrey_core.parts import Timeline
from andrey_core.table import Table
from andrey_rows.counters import tells_time
from andrey_rows.dependence import (
    NOTABLE,
    counted_in_parts,
    follow,
    follow_beyond_sorting,
    memory,
)
from andrey_rows.survey import GLANCED_ROWS, Survey
from andrey_rows.timeline import LEAST_STEPS, count_steps, repeated_stamps, stamps_of, unit_codes
from andrey_rows.units import find_units

MOST_TIME_CANDIDATES = 4


def decide(table: Table, spared: Collection[int] = ()) -> Design:
    """The table's design with ``time`` and ``unit`` settled; ``spared`` columns get neither role.

    >>> walks = np.random.default_rng(0).normal(size=(200, 3)).cumsum(axis=0)
    >>> decide(Table.from_data(walks)).time
    True
    """
    design = table.design
    if design.time is not None and design.unit is not None:
        return design
    survey = Survey.of(table, [*spared, *design.role_columns])
    if design.unit is None:
        identifier, repeating = find_units(survey)
        unit = False if identifier is None else identifier
        design = attrs.evolve(design, unit=unit, repeating=repeating)
    if design.time is None:
        design = _with_time(survey, design)
        if design.time is True:
            _refuse_newest_first(survey)
        return design
    if design.is_series and table.design.unit is None:
        return _with_unit(survey, design)
    return design


def _refuse_newest_first(survey: Survey) -> None:
    """Taken in their order, such rows would have every delayed effect run backwards."""
    table = survey.table
    values = table.values[np.argsort(table.positions, kind="stable")[:GLANCED_ROWS]]
    strides = np.diff(values, axis=0)
    years = survey.whole & ~((values < 1800) | (values > 2200)).any(axis=0)
    falling = ((strides < 0).sum(axis=0) > 1) & ~(strides > 0).any(axis=0)
    for column in np.flatnonzero(falling & (years | (survey.kinds == "date"))):
        raise DataError(
            f"The rows are a series with the newest first, but {table.labels[column]!r} repeats, "
            "so it cannot put them in order. Reverse the rows, keep one for each time, or say "
            "time=False."
        )


def _with_unit(survey: Survey, design: Design) -> Design:
    """Under a declared time, the first choice of unit that leaves one row for each stamp."""
    # Sensors that hold their readings for a while repeat together too, and are no units.
    alone = attrs.evolve(design, unit=False, repeating=())
    choices = [alone, design] if design.repeating else [design, alone]
    if (time := design.time_column) is not None:
        choices += [attrs.evolve(alone, unit=unit) for unit in _partners(survey, time)]
    return next((each for each in choices if _line(survey.table, each)), choices[0])


def _with_time(survey: Survey, design: Design) -> Design:
    """By a date, else by a column of steps, else by the order of the rows."""
    table = survey.table
    in_order = attrs.evolve(design, time=True)
    columns = np.flatnonzero((survey.levels > 1) & (survey.kinds != "free text"))
    if table.shape[0] <= LEAST_STEPS or not len(columns):
        return attrs.evolve(design, time=False)
    stamped = _best_stamped(survey, design, dates=True) or _best_stamped(survey, design, False)
    unit = (stamped or design).unit_column
    named = survey.text[unit] if unit is not None else bool(stamped)
    if not named and table.design.unit_column is None:
        first = np.argsort(table.positions, kind="stable")[:GLANCED_ROWS]
        if counted_in_parts(table.values[np.ix_(first, columns)]):
            return attrs.evolve(in_order, unit=False, repeating=())
    if stamped:
        return stamped
    units = unit_codes(table, design)
    groups = np.zeros(table.shape[0], int) if units is None else units
    rows = np.lexsort((table.positions, groups))[:GLANCED_ROWS]
    values = table.values[np.ix_(rows, columns)]
    # A row number has been tried as the time already, and would hide the true sort keys.
    numbers_rows = (abs(np.diff(values, axis=0)) == 1).all(axis=0) & (survey.levels[columns] > 2)
    serial = follow_beyond_sorting(values[:, ~numbers_rows], codes_of(groups[rows]), False)
    if serial and (line := _line(table, in_order)):
        line = Timeline(line.units[rows], line.steps[rows], line.step)
        # One column along a clock, such as warmth by the day of the year, is a plain link.
        clocks = np.array([tells_time(each, line) for each in values.T])
        if (~clocks & np.isin(columns, survey.measured)).sum() > 1:
            return in_order
    return attrs.evolve(design, time=False)


def _best_stamped(survey: Survey, design: Design, dates: bool) -> Design | None:
    found = [(_strength(survey, each), each) for each in _stamped(survey, design, dates)]
    strength, best = max(found, key=lambda each: each[0], default=(0, None))
    return best if strength else None


def _stamped(survey: Survey, design: Design, dates: bool) -> Iterator[Design]:
    """The designs in which a date, or a number that could count steps, is the time."""
    candidates = survey.kinds == "date" if dates else survey.on_grid
    for time in survey.likeliest(candidates, MOST_TIME_CANDIDATES):
        if survey.table.columns[time].doubt:
            continue
        timed = attrs.evolve(design, time=time)
        choices = [] if design.unit_column == time else [timed]
        if survey.table.design.unit is None:
            alone = attrs.evolve(timed, unit=False, repeating=())
            choices += [alone] * (alone != timed)
            choices += [
                attrs.evolve(alone, unit=unit)
                for unit in _partners(survey, time)
                if unit != design.unit_column
            ]
        yield from (each for each in choices if _seldom_repeats(survey, each))


def _partners(survey: Survey, time: int) -> list[int]:
    """The columns that could tell apart the rows that share a stamp."""
    rows = len(survey.sample)
    # A stamp that hardly repeats needs no partner, and any column would do.
    if survey.levels[time] > 0.9 * rows and rows == survey.table.shape[0]:
        return []
    enough = (survey.levels * survey.levels[time] >= rows) & (3 * survey.levels <= rows)
    could_name = (survey.text | survey.whole) & enough & (np.arange(len(enough)) != time)
    return survey.likeliest(could_name, MOST_TIME_CANDIDATES)


def _seldom_repeats(survey: Survey, design: Design) -> bool:
    """A quick look at the sample, which spares most timelines."""
    stamps = survey.sample[:, design.time]
    codes = codes_of(stamps)
    for column in design.repeating if design.unit is False else [design.unit]:
        codes = joint_codes(codes, codes_of(survey.sample[:, column]))
    return bool(codes.max() + 1 >= 0.95 * (~np.isnan(stamps)).sum())


def _line(table: Table, design: Design) -> Timeline | None:
    """The timeline, unless ``timeline`` would refuse it."""
    stamps, dates = stamps_of(table, design.time_column)
    line = count_steps(stamps, unit_codes(table, design), dates)
    usable = not len(repeated_stamps(stamps, line, dates))
    return line if usable and (line.earlier(1) >= 0).sum() >= LEAST_STEPS else None


def _strength(survey: Survey, design: Design) -> float:
    """How much the rows depend on each other in the order of a time column; 0 for no series."""
    table, time = survey.table, design.time
    assert time is not None
    line = _line(table, design)
    columns = np.setdiff1d(survey.measured, design.role_columns)
    if line is None or not len(columns) or len(line.order) < 0.9 * table.shape[0]:
        return 0
    rows, date = line.order[:GLANCED_ROWS], survey.kinds[time] == "date"
    values, groups = table.values[np.ix_(rows, columns)], codes_of(line.units[rows])
    stamps = stamps_of(table, time)[0][rows]
    waits = np.diff(stamps)[np.diff(groups) == 0]
    regular = np.mean(abs(waits / line.step - 1) < 0.1) > 0.5
    if not date and not regular:
        return 0
    glanced = Timeline(groups, line.steps[rows], line.step)
    values = values[:, [not tells_time(each, glanced) for each in values.T]]
    if not values.size:
        return 0
    if line.units.any():
        if not date:
            values = _without_shared_course(values, line.steps[rows])
        serial = follow(values, groups, True)
    elif date:
        # Dates of birth are irregular, and the age that they settle is then a sort key.
        serial = (
            follow(values, groups, True) if regular else follow_beyond_sorting(values, groups, True)
        )
    elif survey.whole[time] and (survey.whole & (survey.levels == len(survey.sample))).sum() == 1:
        serial = follow_beyond_sorting(values, groups, False)
    else:
        # Even doses, and ranks, are causes in their own right unless the rest shows more.
        with_key = np.column_stack([stamps, values])
        serial = follow_beyond_sorting(with_key, groups, False)
    # Of two designs that both pass, the one with units has lagged across none.
    return serial * (NOTABLE + abs(memory(rank_scores(values), groups)).mean() + line.units.any())


def _without_shared_course(values: Floats, steps: Ints) -> Floats:
    """In a grid of doses by subjects, what all subjects share is the dose's effect, not memory."""
    steps = codes_of(steps)
    return centred(values, steps) if len(steps) > 2 * (steps.max() + 1) else values
