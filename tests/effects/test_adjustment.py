"""What is adjusted for, given a graph: undecided edges, hidden causes and knowledge."""

import itertools

import attrs
import networkx
import numpy as np
import pandas as pd
import pytest
from andrey_effects.adjustment import choose
from andrey_effects.order import Order

from andrey_core import Knowledge, KnowledgeError, Result, Table, effect, observing
from andrey_core.edge import TWO_HEADS, Edge, HiddenCause
from andrey_core.effects import Query
from andrey_core.graph import Graph
from andrey_core.hooks import hookimpl


def drawn(arrows, hide=(), rows=2000):
    """Each column is the sum of its causes and of noise. ``arrows`` is like ``"zx xy"``."""
    graph, rng = networkx.DiGraph(map(tuple, arrows.split())), np.random.default_rng(0)
    columns = {}
    for name in networkx.topological_sort(graph):
        columns[name] = rng.normal(size=rows) + sum(columns[each] for each in graph.pred[name])
    return pd.DataFrame(columns).drop(columns=list(hide))


def given(frame, arrows, undecided="", confidence=0.7, hidden=(), **more):
    at = frame.columns.get_loc
    edges = [Edge(at(a), at(b), 0.5, "supported") for a, b in arrows.split()]
    edges += [
        Edge(at(a), at(b), 0.5, "undecided", confidence=confidence) for a, b in undecided.split()
    ]
    causes = [HiddenCause(list(map(at, group)), [0.5] * len(group)) for group in hidden]
    table = Table.from_data(frame)
    return attrs.evolve(
        Result.of(table, edges, range(frame.shape[1]), hidden=causes, **more), table=table
    )


def near(value):
    return pytest.approx(value, abs=0.15)


def test_each_column_is_adjusted_for_or_left_out_with_its_reason():
    arrows = "zx zy xm my xy xc yc yd xe py"
    found = effect(given(drawn(arrows), arrows), "x", "y")
    assert found.estimate == near(2) and set(found.adjusted_for) == {"z", "p"}
    reasons = {each.column: each.reason for each in found.left_out}
    assert "mediator" in reasons["m"] and "common effect" in reasons["c"]
    assert (reasons["d"], reasons["e"]) == ("driven by the outcome", "driven by the cause")


def test_a_missing_edge_is_no_zero_effect_and_no_reason_to_skip_a_confounder():
    found = effect(given(drawn("zx zy xy"), "zy"), "x", "y")
    assert found.estimate == near(1) and found.adjusted_for == ("z",)


@pytest.mark.parametrize(
    "arrows, undecided", [("zy xy", "zx"), ("zy xy", "xz"), ("", "xy yz"), ("", "yx zy")]
)
def test_an_undecided_edge_that_matters_gives_a_range_and_a_question(arrows, undecided):
    graph = given(drawn("zx zy xy"), arrows, undecided, confidence=0.89)
    found = effect(graph, "x", "y")
    assert found.estimate is None and found.low < 1.05 and found.high > 1.45 and not found.curve
    assert {each.adjusted_for for each in found.answers} == {(), ("z",)}
    assert "--before z,x" in found.question
    assert effect(graph, "x", "y", before="z").estimate == near(1)
    assert effect(graph, "x", "y", after="z").estimate == near(1.5)


def test_undecided_edges_that_do_not_matter_give_one_number():
    found = effect(given(drawn("zx zy xy xe py"), "zx zy xy", "xe py"), "x", "y")
    assert found.estimate == near(1) and not found.answers and "agree" in str(found)


def test_many_undecided_edges_take_few_fits():
    names = "abcdefghijkl"
    undecided = " ".join(f"{name}x {name}y" for name in names)
    found = effect(given(drawn(f"{undecided} xy", rows=600), "xy", undecided, 0.8), "x", "y")
    assert 2 <= len(found.answers) <= 3 and found.low < 1 < found.high


def test_a_cpdag_allows_no_new_collider():
    def sets(kind):
        graph = given(drawn("ax xb xy"), "xy", "ax xb", confidence=None, kind=kind)
        order = Order.of(graph.table, Knowledge(), Query(cause=1, outcome=3), True)
        return set(choose(graph.structure, order, [0, 2], 0).shares)

    assert sets("dag") - sets("cpdag") == {(0, 2)}


def test_the_reverse_of_the_graph_is_answered_with_a_warning_first():
    found = effect(given(drawn("ym mx"), "ym mx"), "x", "y")
    assert found.details[0].startswith("Warning: the graph says the reverse")
    assert found.estimate is None


def test_a_score_that_decides_the_cause_is_not_taken_for_its_effect():
    frame = drawn("zy xy")
    found = effect(given(frame.assign(x=1 * (frame.z > 0)), "xy xz yz"), "x", "y")
    assert found.low is None and "do not overlap" in found.sentence and "'z'" in found.question


@pytest.mark.parametrize(
    "arrows, hidden", [("xy", ["xy"]), ("xm my", ["xm"]), ("xy", ["xab", "ycd"])]
)
def test_a_hidden_cause_in_the_way_gives_no_number(arrows, hidden):
    frame = drawn("xm my xy ha hb hx hc hd hy", hide="h")
    graph = given(frame, arrows, hidden=hidden)
    for known in None, Knowledge(tiers=[list("abcd"), ["x"], ["m", "y"]]):
        found = effect(graph, "x", "y", knowledge=known)
        assert found.low is None and "hidden cause" in found.sentence
    denied = Knowledge(tiers=[list("abcd"), ["x"], ["m", "y"]], hidden=[])
    assert effect(graph, "x", "y", knowledge=denied).estimate is not None


@pytest.mark.parametrize(
    "truth, hidden",
    [("ha hb ax by", "ab"), ("ha hx ay", "ax"), ("ha hy ax", "ay"), ("xa ha hy", "ay")],
)
def test_a_hidden_cause_that_is_not_in_the_way_leaves_the_number(truth, hidden):
    arrows = " ".join(each for each in f"{truth} xy".split() if "h" not in each)
    found = effect(given(drawn(f"{truth} xy", hide="h"), arrows, hidden=[hidden]), "x", "y")
    assert found.estimate == near(1)


def test_a_hidden_cause_is_found_or_stated_without_a_given_graph():
    assert effect(drawn("ha hb hc hx hy", hide="h"), "x", "y").low is None
    stated = Knowledge(first=["z"], hidden=[["x", "y"]])
    assert effect(drawn("zx hx hy", hide="h"), "x", "y", knowledge=stated).low is None


def test_a_common_effect_of_two_hidden_causes_is_not_adjusted_for():
    known = Knowledge(first=[], before=[("z", "x")], hidden=[["x", "z"], ["z", "y"]])
    found = effect(given(drawn("gx gz hz hy xy", hide="gh"), "xy"), "x", "y", knowledge=known)
    assert found.estimate == near(1) and found.adjusted_for == ()


@pytest.mark.parametrize("marks", [TWO_HEADS, ("circle", "arrow"), ("circle", "circle")])
def test_a_pag_that_allows_a_hidden_cause_gives_no_number(marks):
    table = Table.from_data(drawn("xy"))
    graph = Result.of(table, [Edge(0, 1, 0.5, marks=marks)], [0, 1], kind="pag")
    assert effect(table, "x", "y", graph=graph).low is None


@pytest.mark.parametrize("seed", range(60))
def test_a_set_is_chosen_just_where_some_set_gives_the_true_effect(seed):
    """Against regressions on every subset, in the exact covariance of a random linear model."""
    rng = np.random.default_rng(seed)
    weights = np.triu(rng.uniform(0.5, 1.5, (8, 8)) * (rng.random((8, 8)) < 0.35), 1)
    groups = [sorted(rng.choice(6, 2, replace=False).tolist()) for _ in range(2)]
    weights[:2] = 0
    for row, group in enumerate(groups):
        weights[row, np.add(group, 2)] = rng.uniform(0.5, 1.5, 2)
    cause, outcome = sorted(rng.choice(6, 2, replace=False).tolist())
    weights[cause + 2, outcome + 2] = 1
    total = np.linalg.inv(np.eye(8) - weights)
    covariance = (total.T @ total)[2:, 2:]

    def is_right(columns):
        own = [cause, *columns]
        slope = np.linalg.solve(covariance[np.ix_(own, own)], covariance[own, outcome])[0]
        return np.isclose(slope, total[cause + 2, outcome + 2], rtol=1e-9)

    others = [at for at in range(6) if at not in (cause, outcome)]
    graph = Graph(tuple(range(6)), [Edge(*ends, 0.5) for ends in np.argwhere(weights[2:, 2:])])
    query = Query(cause=cause, outcome=outcome)
    order = Order.of(Table.from_data(np.eye(6)), Knowledge(hidden=groups), query, True)
    chosen = choose(graph, order, others, 0).likeliest
    subsets = (each for size in range(5) for each in itertools.combinations(others, size))
    assert not any(map(is_right, subsets)) if chosen is None else is_right(chosen)


@pytest.mark.parametrize(
    "known, searched",
    [
        (Knowledge(tiers=[["z"], ["x"], ["m", "y"]]), False),
        (Knowledge(first=["z"], last=["m"]), False),
        (Knowledge(first=["x"]), False),
        (Knowledge(tiers=[["z"], ["x", "m"]]), True),
        (None, True),
    ],
)
def test_links_are_searched_for_only_where_knowledge_leaves_a_doubt(known, searched):
    configs = []

    class Observer:
        @hookimpl
        def run_started(self, config):
            configs.append(config)

    with observing(Observer()):
        effect(drawn("zx zy xm my", rows=300), "x", "y", knowledge=known)
    assert any(each["knowledge"]["allowed"] is None for each in configs) == searched


@pytest.mark.parametrize("known", [{"first": ["y"]}, {"last": ["x"]}, {"tiers": [["y"], ["x"]]}])
def test_knowledge_against_the_question_is_an_error(known):
    with pytest.raises(KnowledgeError, match="puts 'y' before 'x'"):
        effect(drawn("zx xy"), "x", "y", knowledge=Knowledge(**known))


def test_a_copy_of_the_outcome_and_an_identifier_are_never_adjusted_for():
    frame = drawn("zx zy xy")
    found = effect(frame.assign(pounds=2.2 * frame.y, row=frame.y.rank()), "x", "y", before="z")
    assert found.estimate == near(1) and found.adjusted_for == ("z",)
