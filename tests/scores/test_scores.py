"""The cheap scores, and the rules that stand between a score and an edge."""

import attrs
import numpy as np
import pytest
from andrey_models.adjustment import Adjustment
from andrey_scores.additive import AdditiveScore
from andrey_scores.counts import CountScore
from andrey_scores.full import FullScore
from andrey_scores.prices import Prices

from andrey_core import Constraints, build
from andrey_core.numerics.layout import standardize
from andrey_core.parts import Problem

ROWS = 800
NONE = frozenset()


def problem_of(*columns, size=None, text=False, **parts):
    return Problem(
        values=standardize(np.column_stack(columns)),
        categories=np.full(len(columns), text),
        knowledge=Constraints.none(size or len(columns)),
        **parts,
    )


def scored(kind, problem):
    return kind(problem, Prices.expecting(1, problem.required))


def searched(problem):
    return build("search", "orders").search(build("score", "likelihood"), problem)


def links(result):
    return {frozenset(edge[:2]) for edge in result.structure.oriented_edges()}


def test_the_additive_score_of_straight_links_is_least_squares_on_the_rows():
    a, b, other, noise = np.random.default_rng(0).normal(size=(4, ROWS))
    score = scored(AdditiveScore, problem_of(a, a + b, other, a + 0.5 * b + 2 * noise))
    score.best_parents(3, frozenset([2]))  # The cached blocks must grow.
    family = score.best_parents(3, frozenset([0, 1, 2]))
    summaries = np.array([column.summary for column in score.sample.columns])
    squares = np.linalg.lstsq(summaries[:2].T, summaries[3], rcond=None)[1][0]
    costs = 2 * (score.prices.usual + 0.5 * np.log1p(ROWS))
    assert family.parents == {0, 1}
    assert family.score == pytest.approx(0.5 * ROWS * np.log(squares / ROWS) + costs, abs=1e-3)


def test_an_adjustment_is_the_residual_of_a_regression_on_controls_and_groups():
    rng = np.random.default_rng(1)
    groups, controls, series = rng.integers(9, size=99), rng.random((99, 2)), rng.random((3, 99))
    design = np.column_stack([np.eye(9)[groups], controls])
    expected = series - (design @ np.linalg.lstsq(design, series.T, rcond=None)[0]).T
    adjustment = Adjustment(99, np.column_stack([controls, controls[:, 0]]), groups)
    np.testing.assert_allclose(adjustment(series), expected, atol=1e-9)
    assert adjustment.freedom == pytest.approx(89 / 99)


@pytest.mark.parametrize("kind", [AdditiveScore, FullScore])
def test_rows_in_groups_of_two_count_as_half(kind):
    groups, false = np.arange(200) // 2, 0
    for draws in np.random.default_rng(2).normal(size=(20, 6, 200)):
        score = scored(kind, problem_of(*(draws + draws[0, groups]), groups=groups))
        false += len(score.best_parents(0, frozenset(range(1, 6))).parents)
    assert false <= 1


@pytest.mark.parametrize("kind", [AdditiveScore, CountScore, FullScore])
def test_only_the_rows_that_count_are_explained(kind):
    rng = np.random.default_rng(3)
    cause, other = rng.integers(3, size=(2, ROWS))
    linked = np.arange(ROWS) < ROWS / 2
    problem = problem_of(cause, np.where(linked, cause, other), text=True)
    for rows, parents in ((linked, {0}), (~linked, NONE)):
        score = scored(kind, attrs.evolve(problem, counted=np.array([rows, rows])))
        assert score.best_parents(1, frozenset([0])).parents == parents
        assert not score.residual(1, NONE)[~rows].any()


def test_a_given_column_causes_only_what_it_may_and_is_never_caused():
    a, b, noise = np.random.default_rng(4).uniform(size=(3, ROWS))
    problem = problem_of(a, b, a + b + noise, size=2, given_permitted=np.array([[True, False]]))
    first, second = searched(problem).parents
    assert 2 in first and 2 not in second


def test_a_network_of_categories_is_found_from_counts():
    rng = np.random.default_rng(6)
    a, b, other = rng.integers(3, size=(3, 2000))
    both = np.where(rng.random(2000) < 0.8, np.maximum(a, b), rng.integers(3, size=2000))
    after = np.where(rng.random(2000) < 0.7, both, other)
    problem = problem_of(a, b, both, after, rng.integers(3, size=2000), text=True)
    found = searched(problem)
    assert isinstance(found.score, CountScore)
    assert found.arcs == [(0, 2), (1, 2), (2, 3)]


def test_the_parents_of_a_column_become_neighbours_however_independent_they_look():
    a, b, noise = np.random.default_rng(0).normal(size=(3, ROWS))
    score, parents = (
        scored(AdditiveScore, problem_of(a, b, a + b + noise)),
        [NONE, NONE, frozenset([0, 1])],
    )
    assert score.widened([frozenset([2]), frozenset([2]), parents[2]], parents)[0] == {1, 2}


@pytest.mark.parametrize(("edges", "price"), [(0, np.log(16)), (5, 2), (50, 2)])
def test_an_edge_is_never_free_however_dense_the_graph(edges, price):
    assert Prices.expecting(edges, np.zeros((4, 4), bool)).usual == pytest.approx(price)
