from itertools import permutations

import numpy as np
import pytest

import andrey_core
from andrey_core.parts import Problem
from andrey_core.testing import assert_conforms


def test_contract():
    assert_conforms("search", "exact")


@pytest.mark.parametrize("seed", range(3))
def test_the_order_and_its_margins_are_those_of_trying_every_order(seed):
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.uniform(0.5, 1, (5, 5)) * (rng.random((5, 5)) < 0.5), 1)
    table = andrey_core.Table.from_data(
        rng.normal(size=(2000, 5)) @ np.linalg.inv(np.eye(5) - weights)
    )
    score = andrey_core.build("score", "gaussian")
    found = andrey_core.build("search", "exact").search(score, Problem.of(table))
    totals = {
        order: sum(
            found.score.best_parents(order[at], frozenset(order[:at])).score for at in range(5)
        )
        for order in permutations(range(5))
    }
    assert totals[tuple(found.order)] == pytest.approx(best := min(totals.values()))
    for (cause, effect), margin in found.margins.items():
        rivals = [
            total for order, total in totals.items() if order.index(effect) < order.index(cause)
        ]
        assert margin == pytest.approx(min(rivals) - best, abs=1e-6)


@pytest.mark.parametrize("score", ["gaussian", "likelihood"])
def test_it_is_chosen_by_name_and_saved(score, tmp_path):
    a, b, c = np.random.default_rng(0).normal(size=(3, 3000))
    search = {"use": "exact", "trusting": True}
    result = andrey_core.discover({"a": a, "b": b, "c": a + b + c}, search=search, score=score)
    assert sorted(result.structure.oriented_edges()) == [
        ("a", "c", "directed"),
        ("b", "c", "directed"),
    ]
    result.save(tmp_path / "graph.json")
    assert andrey_core.load(tmp_path / "graph.json").part("search").trusting


def test_it_finds_the_lags_of_a_series():
    log = andrey_core.build("example", "heating").table(0)
    exact, climbed = (andrey_core.discover(log, search=each).edges for each in ("exact", "orders"))
    lagged = [
        set(zip(e.cause, e.effect, strict=True))
        for e in (exact.query("lag > 0"), climbed.query("lag > 0"))
    ]
    assert lagged[0] == lagged[1]


def test_a_wide_table_is_refused():
    with pytest.raises(andrey_core.DataError, match="at most 14 columns"):
        andrey_core.discover(np.random.default_rng(0).normal(size=(200, 15)), search="exact")
