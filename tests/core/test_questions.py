import shlex

import attrs
import pytest
from andrey_report.wording.results import edge_table
from made_up_results import AWKWARD_NAMES, random_result

from andrey_core import ConfigError, Knowledge, Result
from andrey_core.edge import Edge, HiddenCause
from andrey_core.graph import Graph
from andrey_core.testing import samples


def undecided(result):
    return [edge for edge in result.structure.edges if not edge.directed]


@pytest.mark.parametrize("seed", range(20))
def test_the_answers_settle_as_many_edges_as_promised_and_cost_no_link(seed):
    result = random_result(list("abcdefgh"), 6 + seed, seed)
    answers = {}
    for question in result.questions:
        for key, value in question.knowledge.items():
            answers.setdefault(key, []).extend(value)
    known = Knowledge(**answers).resolve(result.structure.labels)
    ends = [(edge.cause, edge.effect) for edge in undecided(result)]
    ways = [int(known.permitted[each]) + int(known.permitted[each[::-1]]) for each in ends]
    assert ways.count(1) == sum(question.settles for question in result.questions) > 0
    assert 0 not in ways
    assert all(known.permitted[e.cause, e.effect] for e in result.structure.edges if e.directed)
    assert len(result.questions) <= 3


@pytest.mark.parametrize(
    ("hub", "option"),
    [
        ("x", "--last x"),
        ("AgeAtVisit", "--first AgeAtVisit"),
        ("wage", "--last wage"),
        ("my age", "--first 'my age'"),
    ],
)
def test_a_name_only_chooses_the_question(hub, option):
    edges = [Edge(cause, 0, 0.3, "undecided", confidence=0.7) for cause in (1, 2, 3)]
    result = Result(structure=Graph((hub, "a", "b", "c"), edges), ordering=[1, 2, 3, 0])
    assert [(each.option, each.settles) for each in result.questions] == [(option, 3)]
    assert option in "".join(str(result).splitlines()[-2:])


def test_an_option_is_one_word_to_a_shell():
    for name in AWKWARD_NAMES:
        edges = [Edge(0, effect, 0.3, "undecided", confidence=0.8) for effect in (1, 2)]
        [question] = Result(structure=Graph((name, "a", "b"), edges), ordering=range(3)).questions
        assert shlex.split(question.option) == ["--first", name]


def test_a_settled_graph_asks_nothing():
    assert random_result("abcd", 5).leaning().questions == []


def test_around_keeps_what_touches_a_column_and_nothing_else():
    edges = [Edge(0, 1, 0.5), Edge(1, 2, 0.5), Edge(0, 2, 0.5), Edge(2, 3, 0.5)]
    hidden = [HiddenCause((1, 4), (0.5, 0.5)), HiddenCause((0, 2, 3), (0.5,) * 3)]
    whole = Result(
        structure=Graph(tuple("abcdef"), edges, hidden=hidden),
        ordering=range(6),
        set_aside={"f": "It is constant."},
    )
    part = whole.around("B")
    assert (part.structure.labels, part.hidden) == (tuple("abce"), [["b", "e"]])
    assert [each[:2] for each in part.structure.oriented_edges()] == [("a", "b"), ("b", "c")]
    assert "No edge" not in str(attrs.evolve(part, metadata={"rows": 100}))
    assert not part.set_aside
    assert whole.around("f").set_aside == whole.set_aside
    with pytest.raises(ConfigError, match="Did you mean 'b'"):
        whole.around("bb")


@pytest.mark.parametrize(
    ("pair", "rows", "words"),
    [
        (True, 40, "too few to rule out a link"),
        (True, 5000, "look independent"),
        (False, 200, "No edge does not mean no effect"),
        (False, 50_000, "any direct link is slight"),
    ],
)
def test_none_is_told_from_too_few_rows(pair, rows, words):
    result = samples.result(pair=pair, linked=False)
    text = str(attrs.evolve(result, metadata={"rows": rows}))
    assert words in text
    assert ("independent" in text) == (words == "look independent")


@pytest.mark.parametrize(
    ("confidence", "shown"), [(0.899, "0.89"), (0.9, "0.90"), (1, "0.99"), (0.57, "0.57")]
)
def test_confidence_is_never_rounded_up(confidence, shown):
    graph = Graph(("a", "b"), [Edge(0, 1, 0.5, confidence=confidence, sign="-")])
    assert edge_table(Result(structure=graph, ordering=[0, 1]))[1][3:6] == [
        "-",
        "0.50",
        shown,
    ]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("a series", "c --> a 2 - 0.30 1.00 given"),
        ("a PAG", "<-> means that neither"),
        ("an undecided pair", "hidden common cause"),
    ],
)
def test_every_kind_prints(name, shown):
    text = " ".join(str(samples.varied_results()[name]).split())
    assert shown in text
    assert "b --> b" not in text


@pytest.mark.parametrize(("orientation", "asked"), [("supported", True), ("given", False)])
def test_a_name_prompts_a_question_against_the_data_but_not_against_knowledge(orientation, asked):
    edges = [Edge(1, 0, 0.3, orientation), Edge(0, 2, 0.3, "undecided", confidence=0.6)]
    result = Result(structure=Graph(("sex", "height", "pay"), edges), ordering=[1, 0, 2])
    assert (result.questions[0].option == "--first sex") == asked


def test_a_pair_that_feeds_back_says_so_and_lists_its_lags():
    edges = [Edge(0, 1, 0.5, "given", lag=1), Edge(1, 0, 0.5, "given", lag=2)]
    pair = samples.varied_results()["an undecided pair"]
    lines = str(attrs.evolve(pair, structure=Graph(("b", "a"), edges, "series"))).splitlines()
    assert lines[0] == "'b' and 'a' act on each other through time."
    assert "lag" in lines[2]


@pytest.mark.parametrize("seed", range(10))
def test_an_answer_about_a_part_costs_the_whole_no_edge(seed):
    whole = random_result(list("abcdefgh"), 16, seed)
    for question in whole.around("a").questions:
        known = Knowledge(**question.knowledge).resolve(whole.structure.labels)
        assert all(known.permitted[e.cause, e.effect] for e in whole.structure.edges if e.directed)


def test_a_part_denies_no_change_that_lies_outside_it():
    whole = Result(
        structure=Graph(("arm", "a", "b"), []),
        ordering=range(3),
        design={"condition": 0},
        changes=[{"condition": "drug", "column": "b", "strength": 0.4}],
    )
    assert "to any of these columns" in str(whole.around("a"))
    assert whole.around("arm").ranked_changes == whole.ranked_changes
