import itertools

import attrs
import networkx
import numpy as np
import pytest
from made_up_results import random_result

from andrey_core import ConfigError, Knowledge
from andrey_core.edge import TWO_HEADS, Edge, HiddenCause
from andrey_core.graph import Graph

CIRCLES = ("circle", "circle")


def graph(*edges, kind="dag", hidden=()):
    return Graph(tuple("abc"), edges, kind, hidden)


@pytest.mark.parametrize("seed", range(5))
def test_no_view_shows_an_undecided_edge_as_a_settled_arrow(seed):
    structure = random_result(range(8), 12, seed).structure
    undecided = {(e.cause, e.effect) for e in structure.edges if e.orientation == "undecided"}
    arcs = {(e.cause, e.effect) for e in structure.edges} | {each[::-1] for each in undecided}
    assert set(structure.to_networkx().edges) == arcs
    assert set(map(tuple, np.argwhere(structure.to_numpy()))) == arcs
    assert {each[:2] for each in structure.oriented_edges() if each[2] == "undirected"} == undecided
    leaning = structure.leaning().to_networkx()
    assert networkx.is_directed_acyclic_graph(leaning)
    assert set(leaning.edges) == {each[:2] for each in structure.oriented_edges()}


def test_each_arc_of_an_undecided_edge_has_its_own_confidence():
    arcs = graph(Edge(0, 1, 0.5, "undecided", confidence=0.75)).to_networkx().edges
    assert (arcs["a", "b"]["confidence"], arcs["b", "a"]["confidence"]) == (0.75, 0.25)


def test_a_change_of_orientation_changes_the_marks():
    edge = attrs.evolve(
        Edge(0, 1, 0.5, "supported", marks=("tail", "arrow")), orientation="undecided"
    )
    assert edge.marks == ("tail", "tail")
    assert attrs.evolve(edge, orientation="given").marks == ("tail", "arrow")


def test_a_cpdag_leans_neither_way():
    with pytest.raises(ConfigError, match="lean neither way"):
        graph(Edge(0, 1, 0.5, "undecided"), kind="cpdag").leaning()


def test_a_hidden_cause_is_an_unobserved_node_with_a_name_of_its_own():
    structure = Graph(("hidden 1", "b"), [], hidden=[HiddenCause((0, 1), (0.5, 0.4))])
    assert dict(structure.to_networkx().nodes(data="observed")) == {
        "hidden 1": "yes",
        "b": "yes",
        "hidden 2": "no",
    }


def test_a_series_keeps_every_lag_in_networkx_and_lists_a_link_once():
    edges = [
        Edge(0, 0, 1, lag=1),
        *(Edge(0, 1, 1, lag=lag) for lag in (0, 2)),
        Edge(1, 0, 1, lag=1),
    ]
    series = graph(*edges, kind="series")
    assert series.fault() is None
    assert series.to_networkx().number_of_edges() == 4
    assert series.oriented_edges() == [("a", "b", "directed"), ("b", "a", "directed")]


LOOP = [Edge(0, 1, 1), Edge(1, 2, 1), Edge(2, 0, 1, "undecided")]


@pytest.mark.parametrize(
    ("structure", "fault"),
    [
        (graph(*LOOP), "has a cycle"),
        (graph(*LOOP, kind="series"), "has a cycle"),
        (graph(*LOOP, kind="cpdag"), None),
        (graph(Edge(0, 1, 1), Edge(1, 0, 1), kind="cpdag"), "repeats the link"),
        (graph(Edge(0, 3, 1)), "has an edge at no column"),
        (graph(Edge(0, 0, 1), kind="series"), "joins a column to itself"),
        (graph(Edge(0, 1, 1, lag=1)), "has a lag"),
        (graph(Edge(0, 1, 1, "undecided", lag=1), kind="series"), "has a lag"),
        (graph(Edge(0, 1, 1, marks=CIRCLES), kind="cpdag"), "has marks"),
        (graph(Edge(0, 1, 1, marks=TWO_HEADS), Edge(1, 2, 1, marks=CIRCLES), kind="pag"), None),
        (graph(*LOOP[:2], Edge(2, 0, 1, marks=TWO_HEADS), kind="pag"), "has 'c' <-> 'a'"),
        (graph(hidden=[HiddenCause([0], [1])]), "has a hidden cause"),
    ],
)
def test_each_kind_has_its_check(structure, fault):
    assert structure.fault() is None if fault is None else structure.fault().startswith(fault)


@pytest.mark.parametrize(
    ("statements", "barred_at_a_lag"),
    [
        ({"tiers": [["a"], ["b"]]}, False),
        ({"before": [["a", "c", "b"]]}, False),
        ({"first": ["a"]}, True),
        ({"last": ["b"]}, True),
        ({"forbidden": [("b", "a")]}, True),
        ({"allowed": [("a", "c")]}, True),
    ],
)
def test_only_an_order_lets_a_later_columns_past_act_on_an_earlier_one(statements, barred_at_a_lag):
    known = Knowledge(**statements).resolve("abc")
    assert known.breach(graph(Edge(1, 0, 1)), (1, 0, 2))
    lagged = graph(Edge(1, 0, 1, lag=1), Edge(0, 0, 1, lag=1), kind="series")
    assert bool(known.breach(lagged, (0, 2, 1))) == barred_at_a_lag


def test_first_and_last_leave_an_order_and_bar_just_what_they_say():
    for first, last, tiers in itertools.product(
        ["", "a", "ac", "d"], ["", "b"], [[], ["ab", "cd"]]
    ):
        known = Knowledge(first=list(first), last=list(last), tiers=map(list, tiers)).resolve(
            "abcd"
        )
        assert networkx.is_directed_acyclic_graph(networkx.DiGraph(known.precedes))
        for (i, cause), (j, effect) in itertools.permutations(enumerate("abcd"), 2):
            backwards = bool(tiers) and cause in "cd" and effect in "ab"
            assert known.permitted[i, j] == (
                effect not in first and cause not in last and not backwards
            )
            assert not (known.permitted[i, j] and known.precedes[j, i])


@pytest.mark.parametrize(
    ("statements", "message"),
    [
        ({"first": "a", "last": "A"}, "both first and last"),
        ({"first": "a", "required": [("b", "a")]}, "into a column that is first"),
        ({"before": [["a", "b"], ["b", "c"], ["c", "a"]]}, "'a' comes before 'b'"),
        ({"hidden": [["a", "a"]]}, "at least two"),
        ({"last": "bb"}, "'bb' in last.*Did you mean 'b'"),
    ],
)
def test_contradictions_are_spelt_out(statements, message):
    with pytest.raises(ValueError, match=message):
        Knowledge(**statements).resolve("abc")


def test_stated_hidden_causes_follow_the_columns():
    known = Knowledge(hidden=[["a", "c"], ["a", "b"]]).resolve("abc")
    assert known.take([2, 0]).hidden == ((0, 1),)
    found = graph(hidden=[HiddenCause((0, 1), (1, 1))])
    assert Knowledge(hidden=[]).resolve("abc").breach(found, range(3))
    assert not Knowledge().resolve("abc").breach(found, range(3))
