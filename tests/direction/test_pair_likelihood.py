import numpy as np
import pandas as pd
import pytest
from andrey_direction.pair.association import association
from scipy import stats

from andrey_core import DataError, Knowledge, direction

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def verdict(x, y, **parameters):
    metadata = direction(pd.DataFrame({"x": x, "y": y}), **parameters).metadata
    return metadata["leaning"] if metadata["verdict"] == "directed" else metadata["verdict"]


LINKS = {
    "linear, skewed noise": lambda x, rng: x + rng.exponential(size=len(x)),
    "smooth": lambda x, rng: np.tanh(2 * x) + 0.3 * rng.normal(size=len(x)),
    "spread only": lambda x, rng: np.exp(np.tanh(2 * x)) * rng.normal(size=len(x)),
    "multiplicative": lambda x, rng: (1.2 + np.tanh(2 * x)) * rng.uniform(0.5, 1.5, len(x)),
    "post-nonlinear": lambda x, rng: np.exp(x + np.sin(2 * x) + 0.5 * rng.normal(size=len(x))),
    "Cauchy noise": lambda x, rng: x + 0.3 * rng.standard_cauchy(len(x)),
    "rounded": lambda x, rng: (6 * np.tanh(2 * x) + 2 * rng.normal(size=len(x))).round(),
    "no noise": lambda x, rng: x**2,
    "fast oscillation": lambda x, rng: np.sin(9 * x) + 0.5 * rng.normal(size=len(x)),
}


@pytest.mark.parametrize("link", LINKS)
def test_finds_the_direction_of(link):
    rng = np.random.default_rng(0)
    x = rng.normal(size=1000)
    assert verdict(LINKS[link](x, rng), x) == "backward"


def test_wild_cells_and_empty_ones_leave_the_answer():
    rng = np.random.default_rng(1)
    x = rng.normal(size=1000)
    y = LINKS["smooth"](x, rng)
    x[:50] = y[40:90] = np.nan
    x[100], y[101] = -9999, 1e30
    assert verdict(x, y) == "forward"


@pytest.mark.parametrize("scale", [np.positive, np.exp])
def test_gaussian_pairs_are_undecided_on_any_scale(scale):
    draws = np.random.default_rng(2).normal(size=(15, 2, 300))
    assert {verdict(scale(x), scale(0.7 * (x + noise))) for x, noise in draws} == {"undecided"}


def test_independent_pairs_are_called_so():
    draws = np.random.default_rng(3).gumbel(size=(25, 2, 200))
    assert [verdict(x, np.exp(y)) for x, y in draws].count("independent") >= 24


def test_a_noiseless_monotone_link_is_undecided():
    x = np.random.default_rng(4).normal(size=300)
    assert verdict(x, np.exp(-x)) == verdict(x, np.floor(3 * x)) == "undecided"


def test_a_long_table_is_sampled_alike_in_any_row_order():
    rng = np.random.default_rng(5)
    x = rng.normal(size=7000)
    pair = np.c_[x, LINKS["smooth"](x, rng)]
    first, second = (direction(each, max_rows=500).metadata for each in (pair, pair[::-1]))
    assert (first["rows_used"], first["rows_compared"]) == (7000, 6000)
    assert first["margin"] == second["margin"]


@pytest.mark.parametrize("step", [0.5, 1, 2])
def test_rounding_does_not_make_a_column_the_cause(step):
    draws = np.random.default_rng(9).normal(size=(4, 2, 1000))
    assert {verdict(x, np.round((x + noise / 2) / step)) for x, noise in draws} == {"undecided"}


@pytest.mark.parametrize("rows", [30, 200])
def test_copies_of_rows_add_no_evidence(rows):
    x, noise = np.random.default_rng(11).normal(size=(2, rows))
    metadata = direction(np.tile(np.c_[x, x + noise], (10, 1))).metadata
    assert (metadata["verdict"], metadata["rows_compared"]) == ("undecided", rows)


def test_rows_that_mostly_agree_exactly_get_no_direction():
    x, other = np.random.default_rng(10).normal(size=(2, 400))
    assert verdict(x, np.where(np.arange(400) % 5, x, other)) == "undecided"


def test_text_binary_and_coarse_columns_get_no_direction():
    rng = np.random.default_rng(6)
    x, other = rng.normal(size=(2, 600))
    level = np.digitize(x + rng.normal(size=600), [-1, 1])
    text = np.array(["west", "east", "north"])[level]
    assert [verdict(x, each) for each in (text, level == 2, level)] == ["undecided"] * 3
    assert [verdict(other, each) for each in (text, level == 2)] == ["independent"] * 2
    known = direction({"x": x, "y": text}, knowledge=Knowledge(tiers=[["x"], ["y"]]))
    assert known.edges.orientation.tolist() == ["given"]
    assert 0.3 < known.edges.strength[0] < 0.5


def test_association_of_two_categories_is_pearsons():
    codes = np.random.default_rng(7).integers(0, [3, 4], (5000, 2))
    expected = stats.chi2_contingency(pd.crosstab(*codes.T)).pvalue
    assert association(codes * 1.0, [True, True]).p_value == pytest.approx(expected, rel=0.01)


def test_association_false_positive_rate_with_rare_levels():
    rng = np.random.default_rng(8)
    tables = (np.c_[rng.geometric(0.3, 200), rng.standard_cauchy(200)] for _ in range(500))
    assert (
        0.02 < np.mean([association(each, [True, False]).p_value < 0.05 for each in tables]) < 0.08
    )


@pytest.mark.parametrize(
    ("column", "message"),
    [
        (pd.date_range("2020-01-01", periods=60), "'y' cannot take part.*dates"),
        ([np.nan] * 60, "'y' cannot take part.*empty"),
        ([1.0] * 30 + [*range(30)], "'y' cannot take part in the rows where both.*constant"),
    ],
)
def test_a_column_that_cannot_take_part_is_named(column, message):
    with pytest.raises(DataError, match=message):
        verdict([*np.linspace(0, 1, 30), *[np.nan] * 30], column)


def test_series_that_only_drift_together_get_a_leaning_and_no_edge():
    result = direction(np.random.default_rng(0).normal(0.3, size=(400, 2)).cumsum(axis=0))
    assert result.metadata["verdict"] == "independent" and result.metadata["leaning"]
    assert "drift together" in str(result) and result.edges.empty
