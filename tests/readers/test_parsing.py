import datetime
import warnings
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from andrey_readers.parsing.spellings import quantity
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from andrey_core import DataError, DataWarning, Table

NAN = np.nan
MEASURES = [f"{number}.5" for number in range(40)]


def column(cells, dtype=None):
    table = Table.from_data(pd.DataFrame({"x": pd.Series(cells, dtype=dtype)}))
    return table.columns[0], table.values[:, 0]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([True, False, None], [1, 0, NAN]),
        (pd.array([True, False, None], "boolean"), [1, 0, NAN]),
        (["TRUE", "false", ""], [1, 0, NAN]),
        ([" 1.5", "2e3", "?", "n/a", "-", "None"], [1.5, 2000, NAN, NAN, NAN, NAN]),
        (["1,5", "1.234,5", "1\u00a0234", 1.234], [1.5, 1234.5, 1234, 1.234]),
        (["1,234.5", "1,234", "−2", "(3)", "4-", "１２"], [1234.5, 1234, -2, -3, -4, 12]),
        (["$1,200.50", "-$3", "$-4"], [1200.5, -3, -4]),
        (["4 kg", "5.5kg"], [4, 5.5]),
        ([Decimal("1.5"), None], [1.5, NAN]),
        (pd.to_timedelta(["1min", None]), [60, NAN]),
        ([datetime.timedelta(minutes=1), datetime.time(0, 2), ""], [60, 120, NAN]),
        (["0:01:30", "36:00:00", "1 days 00:00:01"], [90, 129_600, 86_401]),
        (["1", "#DIV/0!", "#NAME?", "#WERT!", "Err:502"], [1, NAN, NAN, NAN, NAN]),
        ([None, None], [NAN, NAN]),
    ],
)
def test_numbers_however_stored(cells, expected):
    found, values = column(cells)
    assert found.kind == "number"
    assert_array_equal(values, expected)


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.floats(allow_nan=False), st.sampled_from(["", ",", "e", ",.2f"]))
def test_a_formatted_number_reads_back(number, style):
    text = format(number, style)
    swapped = text.translate(str.maketrans(".,", ",."))
    expected = (float(text.replace(",", "")), "")
    assert quantity(text, ".") == quantity(swapped, ",") == expected


@pytest.mark.parametrize(
    ("cells", "named"),
    [
        ([*MEASURES, "broken"], "'broken' in data row 41"),
        (["1", "oops", "3"], "'oops' in data row 2"),
        ([*"12345" * 10, *["refused"] * 5], "'refused' in data row 51.* and 2 more"),
        ([*MEASURES, *["<LOD"] * 60], "'<LOD' in data row 41"),
        ([*MEASURES, "1,5"], "'1,5'"),
        ([*MEASURES, "12 kg"], "'12 kg'"),
        ([f"{n} kg" for n in range(30)] + [f"{n} g" for n in range(20)], "in 'kg'.*'0 g'"),
        ([1.5, 2.5, 3.5, datetime.date(2024, 5, 1)], "'2024-05-01'"),
        (["987", "1,234"], "decimals or thousands"),
    ],
)
def test_stray_cells_among_numbers_are_named(cells, named):
    with pytest.raises(DataError, match=f"'x'.*{named}"):
        column(cells)


@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["2", "4", "more"] * 10, "category"),
        (["1st", "2nd", "3rd"] * 10, "category"),
        (["10-19", "20-29"] * 10, "category"),
        (["jan", "feb"] * 10, "category"),
        (["true", "false"] * 10 + ["unsure"], "category"),
        ([f"P{n:03}" for n in range(30)], "identifier"),
        ([f"P{n}" for n in range(200)] * 5, "category"),
        ([f"P{n}" for n in range(600)] * 2, "identifier"),
        *(([*map(str, range(100, 150)), odd], "identifier") for odd in ["136A", "B12", "17/2"]),
        ([*map(str, range(100, 150)), "136b"] * 4, "category"),
        (["marker 12", "decade 20"] * 10, "category"),
        (
            [*map(str, range(60)), *(f"{letter}/5 171" for letter in "ABCDEFGHIJKLMNOPQRST")],
            "identifier",
        ),
        ([f"{n} Main Street" for n in range(30)], "free text"),
        (pd.date_range("2024", periods=30, tz="UTC"), "date"),
        (pd.period_range("2024", periods=30, freq="Q"), "date"),
        *(
            (pd.date_range("2024", periods=30).strftime(style), "date")
            for style in [
                "%Y-%m-%dT%H:%MZ",
                "%d.%m.%Y",
                "%m/%d/%y %I:%M %p",
                "%d %b %Y",
                "%B %d, %Y",
            ]
        ),
    ],
)
def test_kinds(cells, kind):
    assert column(cells)[0].kind == kind


@pytest.mark.parametrize(
    ("cells", "levels"),
    [
        (["none", "mild", "NA", "?", None], ("mild", "none")),
        (["+", "-"], ("+", "-")),
        (["AA", "Aa", "aa"], ("AA", "Aa", "aa")),
        (["caf\u00e9", "cafe\u0301 ", "tea"], ("café", "tea")),
        (pd.Categorical([3, 1, 3], categories=[3, 2, 1]), ("3", "2", "1")),
        (pd.Categorical(["?", "NA", "Yes", "yes"]), ("?", "NA", "Yes", "yes")),
        (["NA", "EU", "APAC", None], ("APAC", "EU", "NA")),
        (["NA", "DE", "US", "N/A"], ("DE", "NA", "US")),
        (["NA", "Europe", "Asia"], ("Asia", "Europe", "NA")),
        (["na", "de", "fr"], ("de", "fr", "na")),
        (["NAN", "LAX"], ("LAX", "NAN")),
        (["NA", "YES", "NO"], ("NO", "YES")),
        (["NA", "M", "F", "#REF!"], ("F", "M")),
    ],
)
def test_levels(cells, levels):
    assert column(cells)[0].levels == levels


def test_an_ordered_category_says_so():
    found, values = column(pd.Categorical(["high", "low", None], ["low", "high"], ordered=True))
    assert (found.levels, found.ordered) == (("low", "high"), True)
    assert_array_equal(values, [1, 0, NAN])


@pytest.mark.parametrize("units", [150, 5000])
def test_repeating_identifiers_tell_units_apart(units):
    drawn = np.random.default_rng(0).permutation(np.repeat(np.arange(units), 3))
    assert_array_equal(column([f"P{unit:04}" for unit in drawn])[1], drawn)


def test_spellings_of_one_word_are_one_level():
    with pytest.warns(DataWarning, match="read as one"):
        found, values = column(["Yes", "no", "yes.", "Yes", "No", "no"])
    assert (found.levels, values.tolist()) == (("no", "Yes"), [1, 0, 1, 1, 0, 0])


@pytest.mark.parametrize("dtype", [object, "string"])
def test_codes_do_not_depend_on_row_order(dtype):
    rng = np.random.default_rng(0)
    cells = np.array(["east", "East", "west", "north", None] * 8)
    with warnings.catch_warnings(action="ignore"):
        first, values = column(cells, dtype)
        for rows in (rng.permutation(40) for _ in range(5)):
            second, shuffled = column(cells[rows], dtype)
            assert second == first
            assert_array_equal(shuffled, values[rows])


@pytest.mark.parametrize("mark", ["x", "Yes", "✓"])
def test_a_blank_beside_ticks_is_an_answer(mark):
    table = Table.from_data({"ticked": [mark, None, mark, ""], "site": ["north", None] * 2})
    assert table.columns[0].levels == ("blank", mark)
    assert table.values[:, 0].tolist() == [1, 0, 1, 0]
    assert np.isnan(table.values[1, 1])
