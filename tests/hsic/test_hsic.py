import numpy as np
import pytest
from andrey_hsic.bandwidth import median_gap
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import integrate, stats
from scipy.spatial.distance import pdist, squareform

from andrey_core import build
from andrey_core.numerics.tails import log_gamma_tail

hsic = build("independence_test", "hsic_gamma").test

COLUMNS = {
    "normal": lambda rng, rows: rng.normal(size=rows),
    "cauchy": lambda rng, rows: rng.standard_cauchy(rows),
    "many magnitudes": lambda rng, rows: np.exp(8 * rng.normal(size=rows)),
    "counts": lambda rng, rows: rng.poisson(4, rows) * 1.0,
    "lattice": lambda rng, rows: rng.permutation(rows) * 0.1,
    "binary": lambda rng, rows: rng.permutation(rows) % 2 * 1.0,
    "mostly zero": lambda rng, rows: rng.gamma(2, size=rows) * (rng.permutation(rows) % 6 == 0),
    "far from zero": lambda rng, rows: 1e9 + rng.normal(size=rows),
    "one wild cell": lambda rng, rows: np.append(rng.normal(size=rows - 1), 1e30),
}


def listed_median_gap(column):
    gaps = pdist(column[:, None], "cityblock")
    return np.median(gaps) or np.median(gaps[gaps > 0])


def dense_hsic(x, y):
    rows = len(x)
    centring, apart = np.eye(rows) - 1 / rows, ~np.eye(rows, dtype=bool)
    kernels = [
        np.exp(-0.5 * (squareform(pdist(v[:, None], "cityblock")) / listed_median_gap(v)) ** 2)
        for v in (x, y)
    ]
    terms = np.multiply(*(centring @ kernel @ centring for kernel in kernels))
    mean = np.prod([1 - kernel[apart].mean() for kernel in kernels])
    variance = np.mean(terms[apart] ** 2) * 2 * rows * (rows - 4) * (rows - 5)
    variance /= (rows - 1) * (rows - 2) * (rows - 3)
    null = stats.gamma(mean**2 / variance, scale=variance / mean)
    return terms.sum() / rows / mean, null.sf(terms.sum() / rows)


@pytest.mark.parametrize("rows", [7, 60, 601])
@pytest.mark.parametrize("law", COLUMNS)
def test_equals_the_dense_test(law, rows):
    rng = np.random.default_rng(rows)
    x = COLUMNS[law](rng, rows)
    for y in (COLUMNS[law](rng, rows), rng.gumbel(size=rows) + 0.2 * np.tanh(x)):
        found, (statistic, p_value) = hsic(x, y), dense_hsic(x, y)
        assert found.statistic == pytest.approx(statistic, rel=1e-8)
        assert found.p_value == pytest.approx(p_value, rel=1e-6)


def test_sparse_grid_and_small_blocks_give_the_same_answer(monkeypatch):
    x, y = np.random.default_rng(0).standard_t(2, (2, 900))
    expected = hsic(x, y)
    monkeypatch.setattr("andrey_hsic.gamma.MOST_DENSE_NODES", 0)
    monkeypatch.setattr("andrey_hsic.panels.BLOCK_ROWS", 100)
    monkeypatch.setattr("andrey_hsic.kernel.BLOCK_NODES", 30)
    assert hsic(x, y).log_p_value == pytest.approx(expected.log_p_value, rel=1e-9)


@settings(max_examples=150, deadline=None, derandomize=True)
@given(st.sampled_from(list(COLUMNS)), st.integers(6, 400), st.integers(0, 1000))
def test_median_gap_is_exact(law, rows, seed):
    column = COLUMNS[law](np.random.default_rng(seed), rows)
    found = median_gap(*np.unique(column, return_counts=True))
    assert found == pytest.approx(listed_median_gap(column), rel=1e-6 if "far" in law else 1e-12)


def test_median_gap_when_exactly_half_the_pairs_are_tied():
    assert median_gap(np.array([0.0, 2.0]), np.array([3, 1])) == 1


@pytest.mark.parametrize("law", ["normal", "cauchy", "counts"])
def test_false_positive_rate(law):
    rng = np.random.default_rng(1)
    p_values = [hsic(COLUMNS[law](rng, 150), rng.normal(size=150)).p_value for _ in range(300)]
    assert 0.02 < np.mean(np.array(p_values) < 0.05) < 0.09


def test_units_row_order_and_sides_change_nothing():
    rng = np.random.default_rng(2)
    x = rng.normal(size=500)
    y = x**2 + rng.normal(size=500)
    moved = hsic(1e-200 * y[::-1], 1e200 * (3 - x[::-1]))
    assert moved.log_p_value == pytest.approx(hsic(x, y).log_p_value, rel=1e-9)


@pytest.mark.parametrize(("shape", "x"), [(0.4, 700), (2.5, 5000), (300, 1500), (1e5, 1.2e5)])
def test_log_tail_past_underflow(shape, x):
    area = integrate.quad(lambda step: np.exp((shape - 1) * np.log1p(step / x) - step), 0, np.inf)
    expected = stats.gamma.logpdf(x, shape) + np.log(area[0])
    assert log_gamma_tail(shape, x) == pytest.approx(expected, rel=1e-10)


def test_columns_with_one_odd_row_give_a_finite_answer():
    x = np.zeros(50_000)
    x[0] = 1
    assert np.isfinite([hsic(x, x).log_p_value, hsic(x, x[::-1]).log_p_value]).all()


@pytest.mark.parametrize(
    ("x", "message"),
    [(np.ones(9), "constant"), (np.full(9, np.nan), "NaN"), (np.arange(8.0), "one length")],
)
def test_refusals(x, message):
    with pytest.raises(ValueError, match=message):
        hsic(x, np.arange(9.0))
