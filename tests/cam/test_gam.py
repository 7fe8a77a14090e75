import numpy as np
import pytest
from andrey_cam.basis import Basis, Cubics
from andrey_cam.gcv import Fit, Problem, minimize, starting_rho
from andrey_cam.significance import tail
from scipy import linalg

from andrey_core import DataError, build
from andrey_core.numerics.layout import standardize

GAM = build("regressor", "thin_plate_gam")


def slow_smoother(x, functions, penalty_weight):
    """The hat matrix of Wood's construction, from the whole of E."""
    knots = np.unique(x)
    values, vectors = np.linalg.eigh(abs(knots[:, None] - knots) ** 3)
    leading = np.argsort(-abs(values))[:functions]
    values, vectors = values[leading], vectors[:, leading]
    natural = linalg.null_space(np.vander(knots, 2).T @ vectors)
    design = np.column_stack([np.vander(x, 2), abs(x[:, None] - knots) ** 3 @ vectors @ natural])
    penalty = linalg.block_diag(np.zeros((2, 2)), natural.T @ np.diag(values) @ natural)
    # The weight is relative to the penalty of the smoothest curve.
    unit = np.sort(linalg.eigvals(penalty, design.T @ design).real)[2]
    return design @ np.linalg.solve(design.T @ design + penalty_weight / unit * penalty, design.T)


def design_of(x, functions=10):
    basis = Basis(x)
    term = basis.term(functions)
    return basis.features(slice(None)) @ term.mixing, term.penalties


def problem_of(seed, rows=200):
    """Two curves, a line and an idle cause."""
    *causes, noise = np.random.default_rng(seed).normal(size=(5, rows))
    effect = standardize(np.sin(2 * causes[0]) + causes[1] ** 2 + causes[2] + noise)
    designs, penalties = zip(*map(design_of, causes), strict=True)
    design = np.hstack(designs)
    problem = Problem(
        design.T @ design, design.T @ effect, np.concatenate(penalties), np.arange(0, 36, 9), rows
    )
    return problem, design, effect, np.array(list(map(starting_rho, penalties)))


def test_running_sums_equal_the_sum_of_cubics():
    rng = np.random.default_rng(0)
    knots, weights = np.sort(rng.uniform(-1, 1, 40)), rng.normal(size=(40, 3))
    x = np.append(rng.uniform(-2, 2, 50), knots)
    assert Cubics(knots, weights)(x) == pytest.approx(abs(x[:, None] - knots) ** 3 @ weights)


@pytest.mark.parametrize("functions", [3, 6, 10])
@pytest.mark.parametrize("shape", [lambda v: v, lambda v: v.round(1), lambda v: np.exp(v / 2)])
def test_a_term_smooths_as_the_slow_construction_does(shape, functions):
    x = shape(np.random.default_rng(0).normal(size=250))
    design, penalties = design_of(x, functions)
    assert design.T @ design == pytest.approx(np.eye(functions - 1), abs=1e-8)
    smoother = 1 / len(x) + design / (1 + 0.01 * penalties) @ design.T
    assert abs(smoother - slow_smoother(x, functions, 0.01)).max() < 1e-4


def test_a_term_has_no_more_functions_than_distinct_values():
    assert design_of(np.arange(60.0) % 4)[0].shape == (60, 3)


def test_the_score_is_gcv():
    problem, design, effect, rho = problem_of(0)
    penalty = np.diag(problem.penalties * np.exp(rho).repeat(9))
    hat = design @ np.linalg.solve(design.T @ design + penalty, design.T)
    gcv = ((effect - hat @ effect) ** 2).sum() / (len(effect) - 1 - hat.trace()) ** 2
    assert Fit(problem, rho).score == pytest.approx(np.log(gcv))


def test_the_derivatives_equal_finite_differences():
    problem, _, _, rho = problem_of(1)
    gradient, hessian = Fit(problem, rho).derivatives()
    for term, step in enumerate(1e-4 * np.eye(4)):
        above, below = Fit(problem, rho + step), Fit(problem, rho - step)
        assert gradient[term] == pytest.approx((above.score - below.score) / 2e-4, rel=1e-4)
        change = above.derivatives()[0] - below.derivatives()[0]
        assert hessian[term] == pytest.approx(change / 2e-4, rel=1e-4, abs=1e-10)


@pytest.mark.parametrize("seed", range(5))
def test_the_search_ends_in_a_minimum(seed):
    problem, _, _, start = problem_of(seed)
    fit = minimize(problem, start)
    steps = 0.3 * np.vstack([np.eye(4), -np.eye(4)])
    assert min(Fit(problem, fit.rho + step).score for step in steps) > fit.score - 1e-5
    assert fit.score < Fit(problem, start).score


@pytest.mark.parametrize("rank", [1, 1.3, 2.5, 4, 6.9])
def test_the_tail_matches_draws_from_its_law(rank):
    rng, (whole, part) = np.random.default_rng(0), divmod(rank, 1)
    larger = (1 + part + np.sqrt(1 - part**2)) / 2
    weights = [1] * int(whole - 1) + [larger, 1 + part - larger]
    draws = rng.chisquare(1, (200_000, len(weights))) @ weights / rng.chisquare(30, 200_000) * 30
    cuts = np.quantile(draws, [0.5, 0.95, 0.99])
    found = tail(cuts, np.full(3, int(whole)), np.full(3, part), 30)
    assert found == pytest.approx([0.5, 0.05, 0.01], rel=0.06)


def test_idle_causes_beside_real_ones_are_seldom_kept():
    rng, p_values = np.random.default_rng(0), []
    for _ in range(50):
        values = rng.normal(size=(400, 9))
        values[:, 0] += np.sin(2 * values[:, 1])
        real, *idle = GAM.test_terms(values, [(0, range(1, 9))])[0].p_values
        assert real < 1e-6
        p_values += idle
    assert np.mean(np.array(p_values) <= 0.01) < 0.04


def test_strength_is_the_share_explained_given_the_others():
    x, z, noise = np.random.default_rng(0).normal(size=(3, 5000))
    values = np.column_stack([x, z, x + 3 * z + noise])
    assert GAM.test_terms(values, [(2, [0, 1])])[0].strengths == pytest.approx([0.5, 0.9], abs=0.02)


def test_families_fitted_together_equal_those_fitted_alone():
    values = np.random.default_rng(0).normal(size=(70, 6))
    families = [(0, [4, 1]), (5, []), (1, [5, 0, 2, 3]), (2, [1, 3])]
    for family, together in zip(families, GAM.test_terms(values, families), strict=True):
        assert together.p_values == pytest.approx(GAM.test_terms(values, [family])[0].p_values)


@pytest.mark.parametrize("outlier", [1e2, 1e4, 1e6, 1e9])
def test_an_outlier_in_an_idle_cause_hides_no_real_one(outlier):
    x, idle, noise = np.random.default_rng(0).normal(size=(3, 300))
    idle[0] = outlier
    values = np.column_stack([x, idle, x**2 + noise])
    real, false = GAM.test_terms(values, [(2, [0, 1])])[0].p_values
    assert real < 1e-10
    assert false > 1e-3


@pytest.mark.parametrize("bad", [1.0, np.nan])
def test_a_column_that_cannot_be_fitted_is_refused(bad):
    with pytest.raises(DataError, match="column 1"):
        GAM.test_terms(np.column_stack([np.arange(20.0), np.full(20, bad)]), [(0, [1])])
