"""Each rule that stands between a plain fit and an edge, on a table that needs it."""

import numpy as np
import pandas as pd
import pytest
from andrey_bench.simulation import simulate
from andrey_models.sample import Sample
from andrey_scores.additive import AdditiveScore
from andrey_scores.prices import Prices
from andrey_search import orders
from andrey_search.signs import SIGNS, deserves_a_closer_look, learnt, trust

from andrey_core import Constraints, Knowledge, build, discover
from andrey_core.numerics.layout import standardize
from andrey_core.parts import Problem


def arrows(result):
    return {edge[:2] for edge in result.structure.oriented_edges()}


def links(result):
    return set(map(frozenset, arrows(result)))


def problem_of(values, categories=(), size=None, **parts):
    marked = np.isin(np.arange(values.shape[1]), categories)
    knowledge = Constraints.none(size or values.shape[1])
    return Problem(values=standardize(values), categories=marked, knowledge=knowledge, **parts)


def test_the_trace_of_an_inexact_strong_fit_is_no_edge():
    rng = np.random.default_rng(0)
    source, *noise = rng.uniform(-2, 2, (3, 3000))
    jagged = source + 0.5 * np.sin(2 * source) + 0.012 * np.sin(60 * source)
    table = {"source": source, "a": jagged + 0.02 * noise[0], "b": -jagged + 0.02 * noise[1]}
    assert len(links(discover(table))) == 2 < len(links(discover(table, tolerance=1e-9)))


def chain_with_gaps(seed, share):
    rng = np.random.default_rng(seed)
    chain = (rng.laplace(size=(1500, 3)) * [1, 0.7, 0.7]).cumsum(axis=1)
    chain[rng.random(1500) < share, 1] = np.nan
    return pd.DataFrame(chain, columns=list("abc"))


@pytest.mark.parametrize("seed", range(3))
def test_empty_cells_in_a_mediator_do_not_link_its_ends(seed):
    assert links(discover(chain_with_gaps(seed, 0.4))) == {frozenset("ab"), frozenset("bc")}


def test_empty_cells_do_not_weaken_a_link():
    whole, gappy = (discover(chain_with_gaps(0, share)).edges.strength for share in (0, 0.4))
    np.testing.assert_allclose(sorted(gappy), sorted(whole), atol=0.06)


@pytest.mark.parametrize("seed", range(3))
def test_in_many_rows_a_stand_in_for_a_filled_cell_is_no_edge(seed):
    made = simulate(rows=5000, columns=5, edges=4, empty=0.25, seed=seed)
    assert links(discover(made.table)) == {frozenset(edge) for edge in made.edges}


def test_a_search_that_ran_out_of_effort_says_so(monkeypatch):
    table = np.random.default_rng(7).laplace(size=(300, 5)).cumsum(axis=1)
    assert "effort" not in str(discover(table))
    monkeypatch.setattr(orders, "ALLOWANCE", -3)
    assert "ran out of effort" in str(discover(table))


def test_a_column_is_the_cause_rather_than_its_reading():
    rng = np.random.default_rng(0)
    dial, lamp, *noise = rng.uniform(-1, 1, (4, 1500))
    sensor = dial + 0.02 * noise[0]
    # The sensor fits a little better, as a model's own misfit can make it.
    light = np.cos(3 * sensor) + lamp + 0.8 * noise[1]
    table = {"dial": dial, "sensor": sensor, "lamp": lamp, "light": light}
    found = arrows(discover(table, knowledge=Knowledge(first=["dial"], hidden=[])))
    assert found == {("dial", "sensor"), ("dial", "light"), ("lamp", "light")}


@pytest.mark.parametrize("seed", range(4))
def test_between_near_copies_the_simpler_leans_to_be_the_cause_without_support(seed):
    cause, noise, other = np.random.default_rng(seed).normal(size=(3, 800))
    # On the log scale this is linear and Gaussian, so the data cannot tell.
    table = {"x": np.exp(0.1 * cause), "y": np.exp(0.9 * cause + 0.1 * noise), "other": other}
    edges = discover(table).edges
    assert edges[["cause", "orientation"]].to_numpy().tolist() == [["x", "undecided"]]


def test_a_category_of_many_levels_gains_no_cause_by_chance():
    rng = np.random.default_rng(5)
    problem = problem_of(np.c_[rng.integers(40, size=400), rng.normal(size=(400, 3))], [0])
    score = AdditiveScore(problem, Prices.expecting(1, problem.required))
    assert not score.best_parents(0, frozenset([1, 2, 3])).parents


def test_few_valued_causes_may_act_in_any_pattern():
    rng = np.random.default_rng(0)
    a, b, noise = rng.integers(6, size=(3, 1500))
    effect = np.where(rng.random(1500) < 0.8, (a + b) % 6, noise)
    sample = Sample(problem_of(np.c_[a, b, effect, rng.normal(size=1500)], [0, 1, 2]))
    fit = sample.fit(2, {0: 3.0, 1: 3.0, 3: 3.0})
    # The true law saves 1.04 nats a row.
    assert fit.parents == {0, 1} and sample.fit(2, {}).score - fit.score > 0.9 * 1500


def test_each_level_of_a_category_may_have_its_own_cause():
    rng = np.random.default_rng(0)
    causes = rng.normal(size=(3, 1000))
    chosen = np.argmax(2 * causes + rng.gumbel(size=causes.shape), axis=0)
    sample = Sample(problem_of(np.c_[chosen, causes.T], [0]))
    fit = sample.fit(0, dict.fromkeys([1, 2, 3], 3.0))
    assert fit.parents == {1, 2, 3} and sample.fit(0, {}).score - fit.score > 0.4 * 1000


def test_a_curve_of_many_turns_is_followed():
    cause, noise = np.random.default_rng(0).uniform(-1, 1, (2, 2000))
    sample = Sample(problem_of(np.c_[cause, np.sin(19 * cause) + 0.5 * noise]))
    assert sample.fit(1, {0: 3.0}).nll < sample.fit(1, {}).nll - 0.8 * 2000


def test_where_given_columns_act_on_everything_the_margins_have_no_say():
    rng = np.random.default_rng(0)
    given, noise = rng.normal(size=(2, 1000, 5))
    for reach, trusted in ((np.eye(5), 1), (np.ones((5, 5)), 0)):
        values = np.c_[given @ reach + 2 * noise, given]
        problem = problem_of(values, size=5, given_permitted=np.ones((5, 5), bool))
        quick = build("search", "orders", thorough=False)
        assert quick.search(build("score", "likelihood"), problem).trust == trusted


@pytest.mark.parametrize("exact", [0, 1])
def test_only_exact_numbers_get_a_second_look_when_the_first_signs_are_poor(exact):
    signs = np.zeros(len(SIGNS))
    signs[[0, SIGNS.index("exact numbers")]] = 1, exact
    # Gaps that leave the table an even chance.
    signs[1] = -(signs @ learnt()) / learnt()[1]
    assert (trust(signs), deserves_a_closer_look(signs)) == (0, exact)


@pytest.mark.parametrize("seed", [6, 15])
def test_a_hidden_cause_that_no_triangle_shows_is_found_from_a_wider_seed(seed):
    made = simulate("mixed", rows=1500, columns=7, edges=3, hidden=1, group=5, seed=seed)
    assert list(map(set, discover(made.table).hidden)) == list(map(set, made.hidden))
