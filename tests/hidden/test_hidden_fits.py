"""The fits behind hidden causes, against slow and obvious versions."""

import numpy as np
import pytest
from andrey_hidden.beliefs import CURVED, STRAIGHT
from andrey_hidden.factors import Factors, correlations, fit_factors, tangled
from andrey_hidden.measured import Measured
from andrey_hidden.one_factor import fit_confounder
from andrey_hidden.regression import LeastSquares
from andrey_hidden.shapes import shared_gain

from andrey_core.knowledge import Constraints
from andrey_core.parts import Problem

LOADINGS = np.array([0.8, -0.7, 0.6, 0.5])


def measured(values):
    count = values.shape[1]
    return Measured(
        Problem(values=values, categories=np.zeros(count, bool), knowledge=Constraints.none(count))
    )


def one_factor(rows=3000):
    hidden, *noise = np.random.default_rng(0).normal(size=(5, rows))
    return np.outer(hidden, LOADINGS) + np.transpose(noise) * np.sqrt(1 - LOADINGS**2)


def test_a_family_is_least_squares_on_its_whole_rows():
    rng = np.random.default_rng(0)
    values, signals = rng.normal(size=(400, 3)), rng.normal(size=(2, 400))
    values[:, 2] += values[:, 0] ** 2 + values[:, 1] + signals[0]
    values[:50, 0] = np.nan
    columns = measured(values)
    family = LeastSquares(columns, 2, [0, 1])
    blocks = [columns.features(each)[: family.widths[each]] for each in (0, 1)]
    design, target = np.vstack([np.ones(400), *blocks, signals]).T[50:], columns.targets[2, 50:]
    left = target - design @ np.linalg.lstsq(design, target, rcond=None)[0]
    assert family.widths[0] > family.widths[1] == 1
    assert family.regress([0, 1], signals).left == pytest.approx(
        np.r_[np.zeros(50), left], abs=1e-5
    )


def test_the_grid_agrees_with_the_exact_belief():
    rest, present = np.linspace(-2, 2, 9), np.ones(9, bool)
    exact, grid = (
        each.belief(each.evidence(rest, present, np.array([0.7]), 0.5))
        for each in (STRAIGHT, CURVED)
    )
    assert grid.means[0] == pytest.approx(exact.means[0], abs=0.03)
    assert grid.doubt[0, 0] == pytest.approx(exact.doubt[0, 0], abs=0.03)


@pytest.mark.parametrize("loadings", [STRAIGHT, CURVED], ids=["straight", "curved"])
def test_a_driver_has_the_loadings_and_the_likelihood_of_factor_analysis(loadings):
    columns = measured(values := one_factor())
    confounder = fit_confounder(
        loadings, [LeastSquares(columns, each, []) for each in range(4)], {}
    )
    matrix = np.corrcoef(values.T)
    shares = 1 - fit_factors(matrix, 1).uniqueness
    information = -0.5 * len(values) * np.linalg.slogdet(matrix)[1]
    assert [each.strength for each in confounder.members] == pytest.approx(shares, abs=0.02)
    assert shares == pytest.approx(LOADINGS**2, abs=0.04)
    costs = sum(each.cost for each in confounder.members)
    assert confounder.gain() + costs == pytest.approx(information, rel=0.01)
    assert shared_gain(confounder.members) == pytest.approx(information, rel=0.02)


def test_each_column_is_expected_as_by_regression_on_the_others_present():
    rng = np.random.default_rng(0)
    factors = Factors(
        rng.normal(size=(6, 2)), np.array([[1, 0.4], [0.4, 1]]), rng.uniform(0.3, 1, 6)
    )
    covariance = factors.pattern @ factors.relations @ factors.pattern.T + np.diag(
        factors.uniqueness
    )
    observed = rng.random((6, 20)) < 0.7
    targets = rng.normal(size=(6, 20)) * observed
    expected = factors.expected(targets, observed)[1]
    for column, row in np.ndindex(6, 20):
        others = np.flatnonzero(observed[:, row] & (np.arange(6) != column))
        weights = np.linalg.solve(covariance[np.ix_(others, others)], covariance[others, column])
        assert expected[column, row] == pytest.approx(weights @ targets[others, row])


def test_only_the_effects_of_a_factor_are_tangled():
    chain = np.random.default_rng(1).normal(size=(3000, 6)).cumsum(axis=1)
    columns = measured(np.hstack([one_factor(), chain]))
    matrix = correlations(columns.targets, columns.observed)
    assert matrix == pytest.approx(np.corrcoef(columns.targets), abs=1e-5)
    assert (tangled(matrix, 3000), tangled(matrix[4:, 4:], 3000)) == ([0, 1, 2, 3], [])
