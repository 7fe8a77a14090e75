"""Dates written as one number, against the standard library's reading."""

from datetime import date, datetime

import numpy as np
import pytest
from andrey_models.packed_dates import packed_days
from hypothesis import given
from hypothesis import strategies as st

YEARS = (1900, 2099)


def slowly(text, form):
    try:
        day = datetime.strptime(text, form).date()
    except ValueError:
        return None
    believed = YEARS[0] <= day.year <= YEARS[1] and day.strftime(form) == text
    return (day - date(1970, 1, 1)).days if believed else None


@given(st.integers(1898, 2101), st.integers(0, 14), st.integers(0, 33))
def test_a_number_is_a_date_just_if_the_calendar_has_it(year, month, day):
    for text, form in (f"{year}{month:02}{day:02}", "%Y%m%d"), (f"{year}{month:02}", "%Y%m"):
        days = packed_days(np.array([float(text), np.nan]), YEARS, months=True)
        if (expected := slowly(text, form)) is None:
            assert days is None
        else:
            np.testing.assert_array_equal(days, [expected, np.nan])


@pytest.mark.parametrize("other", [20240131.5, 202401, -20240131, 0, 1e308, -1e308, 20230229])
@pytest.mark.filterwarnings("error")
def test_one_number_that_is_no_date_makes_the_column_none(other):
    assert packed_days(np.array([20240131, other]), YEARS, months=True) is None


def test_months_are_read_only_on_request_and_only_if_whole():
    assert packed_days(np.array([202401.0]), YEARS) is None
    assert packed_days(np.array([202401.25]), YEARS, months=True) is None
