import numpy as np
import pytest
from scipy.signal import lfilter

from andrey_core.cautions import cautions
from andrey_core.table import Column, Table


def warned(values):
    return " ".join(cautions(Table(values, tuple(map(Column, range(values.shape[1]))))))


@pytest.mark.parametrize("rows", [1, 20, 100, 1000])
def test_independent_rows_are_not_called_a_time_series(rows):
    rng = np.random.default_rng(rows)
    laws = [rng.normal(size=(rows, 100)), rng.standard_cauchy((rows, 100))]
    values = np.hstack([*laws, rng.poisson(0.03, (rows, 200)), np.full((rows, 1), np.nan)])
    assert "time series" not in warned(values)


@pytest.mark.parametrize("memory", [-0.6, 0.6, 1.0])
def test_a_time_series_is_named_despite_empty_cells(memory):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(200, 3))
    values[:, 2] = lfilter([1], [1, -memory], values[:, 2])
    values[rng.random(values.shape) < 0.05] = np.nan
    assert "(correlation: 2 " in warned(values)


def test_a_row_number_is_no_time_series():
    assert not warned(np.column_stack([np.arange(200), np.random.default_rng(0).random(200)]))


@pytest.mark.parametrize(("shape", "few"), [((40, 3), 1), ((150, 100), 1), ((150, 10), 0)])
def test_too_few_rows(shape, few):
    assert ("too few" in warned(np.random.default_rng(0).random(shape))) == few
