import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from andrey_core import Table
from andrey_core.intake import with_index

HOURS = pd.date_range("2023-12-20", periods=120, freq="7h")
DAYS = pd.date_range("2023-12-20", periods=60)
MONTHS = pd.date_range("1998-01-01", periods=48, freq="MS")
QUARTERS = pd.period_range("1998Q1", periods=30, freq="Q")
CLOCK_CHANGE = pd.date_range("2024-10-26", periods=60, freq="h", tz="Europe/Berlin")


def seconds(stamps):
    return np.array([stamp.timestamp() for stamp in stamps])


def read(cells):
    table = Table.from_data(pd.DataFrame({"when": cells}))
    assert table.columns[0].kind == "date"
    return table.values[:, 0], table.columns[0].doubt


STYLES = [
    *((HOURS, style) for style in ["%Y-%m-%dT%H:%M:%S.%fZ", "%d/%m/%Y %H:%M", "%m/%d/%y %I:%M %p"]),
    *((HOURS, style) for style in ["%a %b %d %H:%M:%S %Y", "%Y%m%dT%H%M%S", "%d %B %Y, %I%p"]),
    *((HOURS, style) for style in ["%d/%b/%Y:%H:%M:%S +0000", "%d.%m.%Y %H.%M.%S"]),
    *((DAYS, style) for style in ["%d.%m.%y", "%m-%d-%Y", "%Y/%m/%d", "%A, %B %dth, %Y", "%d%b%Y"]),
    *((DAYS, style) for style in ["%d-%b-%y", "%y-%m-%d"]),
    *((MONTHS, style) for style in ["%Y-%m", "%m/%Y", "%b-%y", "%B %Y", "%YM%m", "%Y %b"]),
    *((MONTHS, style) for style in ["%d/%m/%Y", "%m/%d/%Y"]),
    *((CLOCK_CHANGE, style) for style in ["%Y-%m-%d %H:%M%z", "%d %b %Y %H:%M %Z"]),
    *((HOURS[42:72], style) for style in ["%d/%m/%Y %H:%M", "%m/%d/%Y %H:%M"]),
    (pd.date_range("2024-01-01", periods=30, freq="W-MON"), "%G-W%V"),
]


@pytest.mark.parametrize(("stamps", "style"), STYLES)
def test_written_dates_read_back_in_any_order(stamps, style):
    stamps = stamps[np.random.default_rng(0).permutation(len(stamps))]
    values, doubt = read([*stamps.strftime(style), "n/a"])
    assert_array_equal(values, [*seconds(stamps), np.nan])
    assert not doubt


@pytest.mark.parametrize(
    ("cells", "stamps"),
    [
        (HOURS, HOURS),
        (HOURS.as_unit("s"), HOURS),
        (pd.Series(HOURS).astype("timestamp[ms][pyarrow]"), HOURS),
        (CLOCK_CHANGE, CLOCK_CHANGE),
        (CLOCK_CHANGE.astype(object).astype(str), CLOCK_CHANGE),
        (DAYS.date, DAYS),
        (QUARTERS, QUARTERS.start_time),
        (QUARTERS.astype(str), QUARTERS.start_time),
        (QUARTERS.strftime("Q%q %Y"), QUARTERS.start_time),
        (["3. März 2024", "1 août 2024"], pd.to_datetime(["2024-03-03", "2024-08-01"])),
    ],
)
def test_other_forms(cells, stamps):
    assert_array_equal(read(cells)[0], seconds(stamps))


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        (["01/02/2024", "03/02/2024", "02/03/2024", "05/11/2024"], "'01/02/2024'.*day-first"),
        (["13/02/2024", "14/02/2024", "02/15/2024"], "'02/15/2024' in data row 3"),
        (["2024-02-27", "2024-02-28", "2024-02-30"], "'2024-02-30' in data row 3"),
        (["2024-02-27", "soon", "2024-02-28"], "'soon' in data row 2"),
    ],
)
def test_a_doubt_is_kept_for_when_the_column_is_needed(cells, named):
    assert pd.Series([read(cells)[1]]).str.contains(named).all()


def test_days_and_times_in_two_columns_are_joined():
    frame = pd.DataFrame({"time": HOURS.strftime("%H:%M"), "day": HOURS.strftime("%d/%m/%Y")})
    assert_array_equal(Table.from_data(frame).values[:, 1], seconds(HOURS))


def test_an_index_of_dates_becomes_the_last_column():
    frame = pd.DataFrame({"x": range(60), "site": ["a", "b"] * 30}, index=DAYS)
    assert list(with_index(frame)) == ["x", "site", "time"]
    assert list(with_index(frame.set_index("site", append=True))) == ["x", "time", "site"]
    assert list(with_index(frame.set_index("site"))) == ["x"]
    assert list(with_index(frame.set_index("site"), ["site"])) == ["x", "site"]
    assert list(frame) == ["x", "site"]
