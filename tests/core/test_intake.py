import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from andrey_core import DataError, Table
from andrey_core.intake import MOST_TABLE_COLUMNS, MOST_TABLE_ROWS

NAN = np.nan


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


@pytest.mark.parametrize("summary", [pd.DataFrame.cov, pd.DataFrame.corr])
def test_a_covariance_matrix_is_no_table(summary):
    samples = pd.DataFrame(np.random.default_rng(0).normal(size=(25, 25)))
    matrix = summary(samples).round(3)
    assert Table.from_data(samples).shape == (25, 25)
    for form in matrix, matrix.to_numpy(), matrix.where(np.tri(25, dtype=bool)):
        with pytest.raises(DataError, match="covariance or correlation matrix"):
            Table.from_data(form)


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
