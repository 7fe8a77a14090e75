from itertools import combinations

import numpy as np
import pytest
from andrey_bench.simulation import simulate

from andrey_core import Table, build, discover
from andrey_core.parts import Problem


@pytest.mark.parametrize("penalty", [1, 2, 6])
@pytest.mark.parametrize("seed", range(3))
def test_the_best_parents_have_the_least_bic_of_all_subsets(seed, penalty):
    values = simulate("linear-gaussian", rows=400, columns=5, edges=6, seed=seed).table.to_numpy()

    def bic(parents):
        design = np.c_[np.ones(400), values[:, parents]]
        squares = np.linalg.lstsq(design, values[:, 0], rcond=None)[1][0]
        return (
            200 * np.log(squares / 400 / values[:, 0].var())
            + penalty * len(parents) * np.log(400) / 2
        )

    best = min(
        (list(each) for size in range(5) for each in combinations(range(1, 5), size)), key=bic
    )
    score = build("score", "gaussian", penalty=penalty).bind(Problem.of(Table.from_data(values)), 5)
    family = score.best_parents(0, frozenset(range(1, 5)))
    assert (sorted(family.parents), family.score) == (best, pytest.approx(bic(best), abs=1e-4))


def test_a_strength_is_the_partial_r_squared():
    a, b, noise = np.random.default_rng(0).normal(size=(3, 20_000))
    edges = discover({"a": a, "b": b, "c": a - 2 * b + noise}, score="gaussian").edges
    assert edges.sort_values("cause").sign.tolist() == ["+", "-"]
    assert edges.sort_values("cause").strength.tolist() == pytest.approx([0.5, 0.8], abs=0.02)


def test_unrelated_columns_of_any_kind_seldom_get_a_link():
    tables = (
        simulate(rows=300, columns=10, edges=0, text=0.4, empty=0.05, seed=at) for at in range(10)
    )
    assert sum(len(discover(each.table, score="gaussian").edges) for each in tables) <= 2


@pytest.mark.parametrize("seed", range(3))
def test_a_dense_graph_is_found(seed):
    made = simulate("linear-gaussian", rows=2000, columns=15, edges=35, seed=seed)
    edges = discover(made.table, score="gaussian", hidden_finder=None).edges
    found = set(map(frozenset, zip(edges.cause, edges.effect, strict=True)))
    assert len(found ^ set(map(frozenset, made.edges))) <= 3
