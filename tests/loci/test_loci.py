import warnings

import attrs
import numpy as np
import pytest
from andrey_loci.splines import spline_blocks
from scipy import optimize, stats
from scipy.interpolate import BSpline

from andrey_core import DataTypeWarning, DataWarning, IndependenceResult, build, loci
from andrey_core.numerics.layout import standardize


def spreading_pair(rows=500, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.standard_normal(rows)
    y = np.sin(2 * x) + x + (0.6 + 0.5 * np.tanh(x)) * rng.standard_normal(rows)
    return np.column_stack([x, y])


def dense_basis(column, knots, degree):
    spacing = np.ptp(column) / (knots - 1)
    grid = column.min() + spacing * np.arange(-degree, knots + degree)
    return BSpline.design_matrix(column, grid, degree, extrapolate=True).toarray()


@pytest.mark.parametrize(("rows", "knots", "degree"), [(30, 25, 5), (700, 4, 1), (20_000, 25, 5)])
def test_spline_products_equal_the_dense_ones(rows, knots, degree):
    rng = np.random.default_rng(0)
    column, values = rng.standard_t(3, (2, rows))
    basis, blocks = dense_basis(column, knots, degree), spline_blocks(column, knots, degree)
    size = basis.shape[1]
    gram = sum(block.gram([values[block.rows]], size) for block in blocks)
    projection = sum(block.project([values[block.rows]], size) for block in blocks)
    assert np.allclose(gram, basis.T * values @ basis)
    assert np.allclose(projection, values @ basis)


def test_regressor_reaches_the_maximum_a_general_optimiser_finds():
    rng = np.random.default_rng(1)
    x = rng.uniform(-2, 2, 400)
    y = standardize(np.sin(2 * x) + np.exp(x) * rng.normal(size=400) / 4)
    basis = dense_basis(x, 4, 2)

    def cost(weights):
        natural, rate = weights.reshape(2, -1) @ basis.T
        return -stats.norm.logpdf(y, natural / (2 * rate), (2 * rate) ** -0.5).mean()

    bounds = [(None, None)] * 5 + [(1e-9, None)] * 5
    best = optimize.minimize(cost, np.repeat([0, 0.5], 5), bounds=bounds, tol=1e-12)
    regressor = build("regressor", "bspline_location_scale", knots=4, degree=2)
    fit = regressor.fit_location_scale(x, 7 * y + 3)
    assert fit.log_likelihood + np.log(7) == pytest.approx(-best.fun, abs=1e-4)
    density = stats.norm.logpdf(7 * y + 3, fit.mean, fit.scale).mean()
    assert density == pytest.approx(fit.log_likelihood)


def test_failure_to_converge_is_not_silent(monkeypatch):
    monkeypatch.setattr("andrey_loci.regressor.MOST_FITTING_STEPS", 1)
    with pytest.warns(DataWarning, match="did not converge"):
        loci(spreading_pair())


def test_independence_criterion():
    result = loci(spreading_pair())
    metadata = result.metadata
    assert result.structure.oriented_edges() == [(0, 1, "directed")]
    assert (metadata["algorithm"], result.structure.kind) == ("loci", "dag")
    assert metadata["p_values"]["forward"] > metadata["p_values"]["backward"]
    assert metadata["statistics"]["forward"] < metadata["statistics"]["backward"]
    assert "missing" not in metadata


def test_likelihood_criterion():
    result = loci(spreading_pair(), criterion="likelihood")
    likelihoods = result.metadata["log_likelihoods"]
    assert likelihoods["forward"] > likelihoods["backward"]
    assert result.edges.orientation.tolist() == ["assumed"]
    assert "p_values" not in result.metadata


def test_alpha_needs_exactly_one_p_value_above_it():
    pair = spreading_pair()
    low, high = sorted(loci(pair).metadata["p_values"].values())
    levels = [low / 2, (low + high) / 2, (high + 1) / 2]
    verdicts = [loci(pair, alpha=alpha).verdict.verdict for alpha in levels]
    assert verdicts == ["undecided", "directed", "undecided"]


@attrs.frozen
class NoPValues:
    statistic: object

    def test(self, x, y):
        return IndependenceResult(statistic=self.statistic(x), p_value=0.5, log_p_value=-0.7)


def test_equal_p_values_go_to_the_smaller_statistic_and_then_to_neither():
    pair = spreading_pair()
    smaller = int(standardize(pair).max(axis=0).argmin())
    assert loci(pair, test=NoPValues(np.max)).edges.cause.tolist() == [smaller]
    assert loci(pair, test=NoPValues(len)).edges.orientation.tolist() == ["undecided"]


def test_rows_with_an_empty_cell_are_left_out():
    pair = spreading_pair()
    pair[:10, 0] = pair[5:20, 1] = np.nan
    metadata = loci(pair).metadata
    assert metadata["missing"] == "testwise"
    assert metadata["rows_tested"] == {"min": 480, "median": 480}
    assert metadata["p_values"] == loci(pair[20:]).metadata["p_values"]


@pytest.mark.parametrize("rows", [2, 5, 19])
def test_a_few_rows_give_no_direction(rows):
    assert loci(spreading_pair(rows)).metadata["verdict"] == "undecided"


@pytest.mark.parametrize(
    ("parameters", "error", "message"),
    [
        ({"alpha": "0.05"}, TypeError, "loci accepts a number .* for alpha; got '0.05'"),
        ({"alpha": 1}, ValueError, "alpha"),
        ({"criterion": "hsic"}, ValueError, "'independence', 'likelihood' for criterion"),
        ({"missing": "impute"}, ValueError, "testwise"),
        ({"alpha": 0.05, "criterion": "likelihood"}, ValueError, "only None for alpha"),
        ({"test": "hsic_gama"}, ValueError, "hsic_gamma"),
    ],
)
def test_bad_parameters(parameters, error, message):
    with pytest.raises(error, match=message):
        loci(spreading_pair(), **parameters)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ([[1, np.nan], [2, 3], [np.nan, 4]], "at least 2 usable rows"),
        ([[1, np.nan], [2, 3], [2, 4]], "constant"),
    ],
)
def test_too_little_is_left_after_empty_cells(data, message):
    with pytest.raises(ValueError, match=message):
        loci(np.array(data))


def test_category_codes_warn_once():
    pair = {"grade for loci": np.arange(200) % 5, "y": spreading_pair(200)[:, 1]}
    with warnings.catch_warnings(record=True, action="always") as caught:
        loci(pair)
        loci(pair)
    assert [each.category for each in caught] == [DataTypeWarning]
