import datetime
import subprocess
import sys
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
from andrey_core.intake import MOST_TABLE_COLUMNS, MOST_TABLE_ROWS

NAN = np.nan
MEASURES = [f"{number}.5" for number in range(40)]


def column(cells, dtype=None):
    table = Table.from_data(pd.DataFrame({"x": pd.Series(cells, dtype=dtype)}))
    return table.columns[0], table.values[:, 0]


@pytest.mark.parametrize("wrap", [np.asarray, np.asfortranarray, pd.DataFrame])
def test_floats_are_not_copied_or_locked(wrap):
    data = wrap(np.random.default_rng(0).random((50, 3)))
    table = Table.from_data(data)
    assert np.shares_memory(table.values, np.asarray(data))
    assert not table.values.flags.writeable
    assert isinstance(data, pd.DataFrame) or data.flags.writeable


def test_an_array_needs_no_pandas():
    code = "import andrey_core, sys; andrey_core.Table.from_data([[1, 2]]); print(*sys.modules)"
    assert "pandas" not in subprocess.check_output([sys.executable, "-c", code], text=True).split()


@pytest.mark.parametrize(
    "data",
    [
        [[1, None], [3, 4]],
        [["1", "NA"], [3, 4.0]],
        ((1, NAN), (3, 4)),
        {"a": range(1, 4, 2), "b": [None, 4]},
        {"a": np.array([1, 3]), "b": np.ma.masked_array([9, 4], [True, False])},
        [{"a": 1}, {"a": 3, "b": 4}],
        np.ma.masked_array([[1, 9], [3, 4]], [[False, True], [False, False]]),
        np.ma.masked_invalid([[1, np.inf], [3, 4]]),
        np.array([(1, NAN), (3, 4)], dtype=[("a", int), ("b", float)]),
        np.array([[1, NAN], [3, 4]], dtype=np.float32),
        pd.DataFrame({"a": [1, 3], "b": [None, 4]}).convert_dtypes(),
        pd.DataFrame({"a": [1, 3], "b": [None, 4]}).convert_dtypes(dtype_backend="pyarrow"),
    ],
)
def test_every_container_gives_the_same_values(data):
    assert_array_equal(Table.from_data(data).values, [[1, NAN], [3, 4]])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (np.zeros(5), "1-D"),
        (np.zeros((2, 2, 2)), "3-D"),
        (pd.Series([1, 2]), "1-D Series"),
        (None, "0-D"),
        ("table.csv", "read_table"),
        ([[1, 2], [3]], "ragged: row 2 has 1"),
        ([[1, 2], 3], "row 2 is not"),
        ([[1, [2, 3]], [3, 4]], "one value in each cell"),
        ({"a": [1, 2], "b": [1]}, "ragged: column 'b'"),
        ({"a": 1}, "column 'a' is not"),
        ({"a": [[1], [2]]}, "'a' holds lists"),
        (np.ones((2, 2), complex), "complex"),
        ([[1j, None]], "complex"),
        (np.zeros((0, 3)), "no data rows"),
        (np.zeros((3, 0)), "no columns"),
        ({}, "empty"),
        ({"a": [1, 2], "b": [1, -np.inf]}, "'b' holds infinity, first in data row 2"),
        ([[1, 10**400]], "infinity"),
        ({"a": ["1", "Inf"]}, "infinity"),
        (pd.DataFrame([[1, 2, 3]], columns=["a", "b", "a"]), r"'a' \(columns 1, 3\)"),
        (pd.DataFrame([[1, 2]], columns=[1, "1"]), "repeats"),
        (np.broadcast_to(np.int8(0), (MOST_TABLE_ROWS + 1, 2)), "more rows than the limit"),
        (np.broadcast_to(np.int8(0), (2, MOST_TABLE_COLUMNS + 1)), "more columns than the limit"),
        (np.broadcast_to(np.int8(0), (MOST_TABLE_ROWS, MOST_TABLE_COLUMNS)), "GiB of memory"),
        ({"a": range(10**12)}, "more rows than the limit"),
    ],
)
def test_what_is_no_table_is_refused(data, cause):
    with pytest.raises(DataError, match=cause):
        Table.from_data(data)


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


@pytest.mark.parametrize("summary", [pd.DataFrame.cov, pd.DataFrame.corr])
def test_a_covariance_matrix_is_no_table(summary):
    samples = pd.DataFrame(np.random.default_rng(0).normal(size=(25, 25)))
    matrix = summary(samples).round(3)
    assert Table.from_data(samples).shape == (25, 25)
    for form in matrix, matrix.to_numpy(), matrix.where(np.tri(25, dtype=bool)):
        with pytest.raises(DataError, match="covariance or correlation matrix"):
            Table.from_data(form)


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


@pytest.mark.parametrize("power", [19, 308, 309, 5000])
@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    "container",
    [
        lambda cells: [[1, cell] for cell in cells],
        lambda cells: np.array([[1, cell] for cell in cells], object),
        lambda cells: {0: [1] * len(cells), 1: cells},
        lambda cells: [{0: 1, 1: cell} for cell in cells],
        lambda cells: pd.DataFrame({0: 1, 1: pd.Series(cells, dtype=object)}),
    ],
)
@pytest.mark.parametrize("others", [[1, 2], [1.5, None]])
def test_a_huge_whole_number_is_a_float_or_else_refused_by_its_place(
    power, sign, container, others
):
    data = container([*others, sign * 10**power])
    if power <= 308:
        assert Table.from_data(data).values[2, 1] == float(sign * 10**power)
    else:
        with pytest.raises(DataError, match="column 1 holds infinity, first in data row 3"):
            Table.from_data(data)
