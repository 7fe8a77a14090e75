import numpy as np
import pandas as pd
import pytest
from andrey_models.families import with_past
from andrey_rows.timeline import count_steps, timeline, unit_codes

from andrey_core import DataError, Table
from andrey_core.column import Column
from andrey_core.design import Design

CALENDARS = {
    "seconds": pd.date_range("2024-01-01", periods=200, freq="s"),
    "hours over a clock change": pd.date_range("2024-03-28", periods=200, freq="h", tz="CET"),
    "days over both": pd.date_range("2024-03-01", periods=300, freq="D", tz="Europe/London"),
    "business days": pd.date_range("2024-01-01", periods=300, freq="B", tz="Asia/Tokyo"),
    "weeks": pd.date_range("1960-01-01", periods=200, freq="W"),
    "month ends": pd.date_range("2001-01-01", periods=200, freq="ME"),
    "quarters": pd.date_range("1950-01-01", periods=200, freq="QS"),
    "years": pd.date_range("1800-01-01", periods=200, freq="YS"),
}


def line_of(stamps, **others):
    dates = isinstance(stamps, pd.DatetimeIndex)
    seconds = stamps.as_unit("s").asi8 if dates else stamps
    table = Table.from_data(pd.DataFrame({"when": seconds, **others}))
    if dates:
        table = Table(table.values, (Column("when", "date"), *table.columns[1:]))
    return timeline(table, Design(time=0, unit=1 if others else None))


@pytest.mark.parametrize("kept", [1, 0.9, 0.4])
@pytest.mark.parametrize("calendar", CALENDARS)
def test_steps_are_counted_in_any_row_order_and_over_gaps(calendar, kept):
    stamps = CALENDARS[calendar]
    rows = np.random.default_rng(0).permutation(len(stamps))[: int(kept * len(stamps))]
    assert line_of(stamps[rows]).steps.tolist() == (rows - rows.min()).tolist()


@pytest.mark.parametrize("lag", [1, 2, 5])
def test_the_earlier_row_is_that_of_a_plain_search(lag):
    rng = np.random.default_rng(lag)
    cells = [(unit, step + 3 * unit) for unit in range(6) for step in range(30)]
    cells = [cells[at] for at in rng.permutation(len(cells))[:150]]
    units, steps = np.transpose(cells)
    row_of = {cell: row for row, cell in enumerate(cells)}
    expected = [row_of.get((unit, step - lag), -1) for unit, step in cells]
    assert line_of(0.1 * steps, unit=units).earlier(lag).tolist() == expected


def test_jitter_is_no_gap_but_an_absent_row_is():
    rng = np.random.default_rng(0)
    steps = np.flatnonzero(rng.random(500) > 0.05)
    found = count_steps(steps + rng.uniform(-0.15, 0.15, len(steps))).steps
    assert (np.diff(found) == 1).tolist() == (np.diff(steps) == 1).tolist()


def test_uneven_readings_follow_each_other_but_for_a_long_wait():
    waits = np.random.default_rng(0).exponential(size=500)
    waits[250] = 100
    earlier = count_steps(waits.cumsum()).earlier(1)
    assert earlier[250] == -1 and (earlier >= 0).mean() > 0.95


@pytest.mark.parametrize("zone", ["Europe/Berlin", "America/New_York", "Australia/Sydney"])
@pytest.mark.parametrize(("wait", "lost"), [("h", 2), ("15min", 8)])
def test_the_hour_that_local_clocks_repeat_is_left_out(zone, wait, lost):
    stamps = pd.date_range("2023-01-01", "2024-01-01", freq=wait, tz=zone).tz_localize(None)
    assert (line_of(stamps).steps < 0).sum() == lost


def test_rows_that_were_taken_keep_their_place():
    table = Table.from_data({"x": np.arange(100.0)}).take_rows(np.r_[60:100, 0:30])
    wider = with_past(table, timeline(table, Design(time=True)), [(0, 1)])
    now, before = wider.values.T
    assert now[np.isnan(before)].tolist() == [60, 0]
    assert np.nanmax(abs(now - 1 - before)) == 0


def test_a_repeated_stamp_names_its_rows():
    stamps = CALENDARS["hours over a clock change"][np.r_[:100, 7]]
    with pytest.raises(DataError, match=r"'when' repeats: data rows 8 and 101 .* unit="):
        line_of(stamps)
    with pytest.raises(DataError, match="same time and unit"):
        line_of(stamps, unit=1)


@pytest.mark.parametrize("stamps", [np.arange(12.0), np.full(30, np.nan), [5.0]])
def test_too_few_steps(stamps):
    with pytest.raises(DataError, match="too few steps"):
        line_of(stamps)


def test_words_are_no_time():
    with pytest.raises(DataError, match="holds text"):
        line_of(["early", "late"] * 20)


def test_columns_that_repeat_together_tell_units_apart():
    table = Table.from_data({"a": [1, 1, 2, 1], "b": [5, 6, 5, 5]})
    assert unit_codes(table, Design(repeating=(0, 1))).tolist() == [0, 1, 2, 0]
    assert unit_codes(table, Design(unit=False)) is None


@pytest.mark.parametrize(("calendar", "form"), [("business days", "%Y%m%d"), ("quarters", "%Y%m")])
def test_dates_written_as_whole_numbers(calendar, form):
    stamps = CALENDARS[calendar].strftime(form).astype(int)
    assert line_of(stamps).steps.tolist() == list(range(len(stamps)))
