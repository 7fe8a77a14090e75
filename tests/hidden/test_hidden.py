"""Hidden causes as a user meets them."""

import numpy as np
import pandas as pd
import pytest
from andrey_bench.simulation import simulate

from andrey_core import Knowledge, discover
from andrey_core.metrics import compare

EFFECTS = list("abcde")
LINES = [np.positive, np.negative] * 2 + [np.positive]
CURVES = [np.positive, lambda h: 1.5 * np.tanh(h), lambda h: 1.5 * np.abs(h), np.sin, np.negative]


def driven(seed, loadings=LINES, rows=1000):
    """One hidden cause of five columns, with an arrow into them and an arrow out."""
    rng = np.random.default_rng(seed)
    hidden, noise = rng.normal(size=rows), rng.uniform(-1.5, 1.5, (7, rows))
    table = pd.DataFrame(
        {name: f(hidden) + e for name, f, e in zip(EFFECTS, loadings, noise, strict=False)}
    )
    table["before"] = noise[5]
    table["a"] += table.before
    table["after"] = table.d + noise[6]
    return table


def answers(seed, traits=2, rows=600):
    """Answers from 1 to 5, whose names start with their trait's letter."""
    rng = np.random.default_rng(seed)
    levels = 0.9 * rng.normal(size=(rows, traits)) + 0.5 * rng.normal(size=(rows, 1))
    felt = np.repeat(levels, 5, axis=1) + 0.9 * rng.normal(size=(rows, 5 * traits))
    names = [f"{trait}{item}" for trait in "xyz"[:traits] for item in range(5)]
    return pd.DataFrame(1 + np.digitize(felt, [-1.5, -0.5, 0.5, 1.5]), columns=names)


def groups(result):
    return sorted(map(sorted, result.hidden))


def arrows(result):
    return {
        edge
        for edge in zip(result.edges.cause, result.edges.effect, strict=True)
        if edge[0] != edge[1]
    }


def links(result):
    return set(map(frozenset, arrows(result)))


TRAITS = [[f"{trait}{item}" for item in range(5)] for trait in "xy"]
TRUE = {("before", "a"), ("d", "after")}


@pytest.mark.parametrize("loadings", [LINES, CURVES], ids=["straight", "curved"])
@pytest.mark.parametrize("seed", range(2))
def test_a_hidden_cause_replaces_its_edges_and_no_others(loadings, seed):
    result = discover(driven(seed, loadings))
    assert (groups(result), arrows(result)) == ([EFFECTS], TRUE)


def test_strengths_are_shares_of_variance_and_signs_are_relative():
    graph = discover(driven(0, rows=3000)).structure
    found = {graph.labels[at]: rest for at, *rest in graph.hidden[0].links()}
    assert [found[name][0] for name in EFFECTS] == pytest.approx([1 / 1.75] * 5, abs=0.05)
    assert "".join(found[name][1] for name in EFFECTS) in ("+-+-+", "-+-+-")


def test_an_arrow_among_the_effects_stays_and_is_undecided():
    table = driven(0, rows=2000)
    result = discover(table.assign(c=table.c + 0.6 * table.b))
    assert groups(result) == [EFFECTS]
    among = result.edges[result.edges.cause.isin(["b", "c"])]
    assert set(among.cause) | set(among.effect) == {"b", "c"}
    assert among.orientation.tolist() == ["undecided"]


@pytest.mark.parametrize("seed", range(2))
def test_a_pair_is_found_where_an_arrow_would_need_false_edges(seed):
    left, right, hidden, *noise = np.random.default_rng(seed).laplace(size=(5, 2000))
    table = pd.DataFrame({"left": left, "right": right})
    result = discover(table.assign(a=left + hidden + noise[0], b=right + hidden + noise[1]))
    assert (groups(result), arrows(result)) == ([["a", "b"]], {("left", "a"), ("right", "b")})


RECORDED = {
    "numbers": lambda table: table,
    "yes or no": lambda table: (table > 3).replace({True: "yes", False: "no"}),
    "ordered words": lambda table: table.apply(
        lambda own: pd.Categorical.from_codes(own - 1, list("vwxyz"), ordered=True)
    ),
    "empty cells": lambda table: table.mask(np.random.default_rng(0).random(table.shape) < 0.15),
    "long": lambda table: answers(1, rows=7000),
}


@pytest.mark.parametrize("record", RECORDED.values(), ids=RECORDED)
def test_related_traits_leave_no_edges_between_items(record):
    result = discover(record(answers(0)))
    assert (groups(result), arrows(result)) == (TRAITS, set())


def test_an_item_may_have_two_traits():
    table = answers(0, traits=3, rows=1500)
    result = discover(table.assign(both=table.pop("x0") + table.pop("y0")))
    assert [group[:2] for group in groups(result)] == [["both", "x1"], ["both", "y1"], ["z0", "z1"]]


def test_an_item_keeps_its_own_effect():
    table = answers(0)
    result = discover(table.assign(out=table.x0 + np.random.default_rng(1).normal(size=len(table))))
    assert (groups(result), links(result)) == (TRAITS, {frozenset({"x0", "out"})})


@pytest.mark.parametrize("memory", [0, 0.7])
def test_a_shared_driver_is_found_in_a_series(memory):
    shocks = np.random.default_rng(0).laplace(size=(1200, 7))
    steps = np.zeros_like(shocks)
    for now in range(1, len(steps)):
        steps[now] = steps[now - 1] * [0.5, 0.3, 0.6, 0.4, 0.5, 0.5, memory] + shocks[now]
        steps[now, :5] += steps[now, 6] * np.sqrt(1 - memory**2)
        steps[now, 5] += 0.5 * steps[now - 1, 0]
    result = discover(pd.DataFrame(steps[:, :6], columns=[*EFFECTS, "late"]), time=True)
    assert (groups(result), arrows(result)) == ([EFFECTS], {("a", "late")})


@pytest.mark.parametrize("table", [driven(0, CURVES), answers(0)], ids=["curves", "answers"])
def test_units_and_order_change_nothing(table):
    def described(result):
        graph = result.structure
        shares = [
            (graph.labels[at], round(share, 3))
            for each in graph.hidden
            for at, share, _ in each.links()
        ]
        return sorted(shares), arrows(result)

    other = (table * 1000 + 7).sample(frac=1, random_state=0).iloc[:, ::-1]
    assert described(discover(other)) == described(discover(table))


@pytest.mark.parametrize("table", [driven(0), answers(0)], ids=["numbers", "answers"])
def test_knowledge_that_nothing_is_hidden_keeps_the_edges(table):
    result = discover(table[sorted(table)[:6]][:500], knowledge=Knowledge(hidden=[]))
    assert not result.hidden and len(result.edges) >= 6


@pytest.mark.parametrize("stated", [[["a", "b"]], [["a", "b", "c"], ["c", "d", "e"]], [EFFECTS]])
def test_stated_hidden_causes_are_fitted_as_stated(stated):
    result = discover(driven(0, rows=500), knowledge=Knowledge(hidden=stated))
    assert groups(result) == stated and frozenset("ab") not in links(result)


@pytest.mark.parametrize(("table", "edge"), [(driven(0), ("b", "c")), (answers(0), ("x0", "x1"))])
def test_a_required_edge_stays(table, edge):
    result = discover(table, knowledge=Knowledge(required=[edge]))
    assert edge in arrows(result) and any(set(edge) < set(group) for group in result.hidden)


def test_a_column_that_comes_first_has_no_hidden_cause():
    result = discover(driven(0), knowledge=Knowledge(first=["b"]))
    assert groups(result) == [["a", "c", "d", "e"]]


@pytest.mark.parametrize("family", ["linear-gaussian", "mixed"])
def test_hidden_causes_are_seldom_claimed_where_there_are_none(family):
    tables = [simulate(family, rows=500, columns=7, edges=11, seed=seed) for seed in range(5)]
    results = [discover(each.table) for each in tables]
    assert not any(result.hidden for result in results)
    assert (
        sum(
            compare(*pair).missing
            for pair in zip(results, (each.truth for each in tables), strict=True)
        )
        < 8
    )


@pytest.mark.parametrize("bend", [np.positive, np.abs])
def test_a_measured_common_cause_is_not_taken_for_a_hidden_one(bend):
    hub, *noise = np.random.default_rng(0).normal(size=(6, 800))
    result = discover(np.column_stack([hub, *(2 * bend(hub) + each for each in noise)]))
    assert not result.hidden and links(result) == {frozenset({0, at}) for at in range(1, 6)}


@pytest.mark.parametrize("seed", range(2))
def test_a_product_is_not_taken_for_a_hidden_cause(seed):
    dial, lamp, *noise = np.random.default_rng(seed).uniform(-1, 1, (4, 1500))
    light = (2 + lamp) * np.cos(2 * dial) ** 2 + 0.1 * noise[0]
    assert not discover(np.column_stack([dial, lamp, light, dial + 0.02 * noise[1]])).hidden


AWKWARD = {
    "few rows": lambda table: table[:30],
    "never together": lambda table: table.assign(a=table.a[:100], b=table.b[100:]),
    "text": lambda table: table.assign(a=pd.qcut(table.a, 4, labels=list("wxyz")).astype(str)),
    "a copy": lambda table: table.assign(a=table.b + 1e-4 * table.c**3),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("spoil", AWKWARD.values(), ids=AWKWARD)
def test_a_stated_hidden_cause_has_strengths_in_any_table(spoil):
    result = discover(spoil(driven(0, rows=200)), knowledge=Knowledge(hidden=[EFFECTS]))
    (found,) = result.structure.hidden
    assert len(found.effects) >= 4 and all(0 <= each <= 1 for each in found.strengths)
