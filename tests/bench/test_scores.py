from pathlib import Path

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_results import AWKWARD_NAMES, marked_result, random_result, series_result

from andrey_core import DataError
from andrey_core.display import safe
from andrey_core.formats.graphs import read_named_graph
from andrey_core.metrics import compare
from andrey_core.named_graph import Link, NamedGraph

TETRAD = """\ufeffGraph Nodes:
A;B;C;D;E;(L1);(L2)

Graph Edges:
1. A --> B dd nl
2. C <-- B [C <-- B]:0.9000;[no edge]:0.1000;
3. C o-o D
4. E <-o A
5. D <-> E
6. L1 --> A
7. L1 --> D
8. B --> L2
9. L2 --> E

Graph Attributes:
BIC: -1.5
"""


@pytest.fixture
def read(tmp_path):
    def read(text, name="graph.txt"):
        Path(tmp_path, name).write_text(text, "utf-8", newline="\r\n")
        return read_named_graph(tmp_path / name)

    return read


def test_a_reversed_edge_counts_once():
    assert compare(["ab", "cb", "ad", "bd"], ["ab", "bc", "cd"]).as_dict() == {
        "shd": 4,
        "missing": 1,
        "extra": 2,
        "reversed": 1,
        "unoriented": 0,
        "precision": 1 / 4,
        "recall": 1 / 3,
        "f1": 2 / 7,
        "link_f1": 4 / 7,
        "undecided": 0,
        "settled_precision": 1 / 4,
    }


def test_names_that_differ_only_in_case_stay_two_columns():
    assert compare(["ax"], ["ax", "Ax"]).missing == 1


def test_two_empty_graphs_agree():
    assert (compare([], []).shd, compare([], []).f1, compare([], ["ab"]).f1) == (0, 1, 0)


@pytest.mark.parametrize(
    ("found", "true", "fault"),
    [
        (Link("a", "b", 0, "leaning"), Link("a", "b"), None),
        (Link("b", "a", 0, "leaning"), Link("a", "b"), "reversed"),
        (Link("a", "b", 0, "open"), Link("a", "b"), "unoriented"),
        (Link("a", "b"), Link("a", "b", 0, "open"), "unoriented"),
        (Link("b", "a", 0, "leaning"), Link("a", "b", 0, "open"), None),
        (Link("b", "a", 0, "open"), Link("a", "b", 0, "open"), None),
    ],
)
def test_an_edge_that_is_not_settled_is_scored_by_what_it_says(found, true, fault):
    scores = compare(NamedGraph([found]), NamedGraph([true]))
    assert scores.shd == bool(fault) and (not fault or getattr(scores, fault) == 1)
    assert scores.link_f1 == 1 and scores.f1 == (not fault)


def test_a_cpdag_gets_no_credit_for_the_way_that_it_stores_an_edge():
    scores = compare(marked_result("cpdag"), ["ab", "bc"])
    assert (scores.unoriented, scores.precision, scores.recall, scores.undecided) == (1, 1, 0.5, 1)


def test_lags_hidden_causes_and_targets_get_scores_of_their_own():
    links = [Link("boiler", "radiator"), Link("radiator", "room", 1), Link("room", "boiler", 2)]
    true = NamedGraph(links, hidden=[["left", "right"]], targets={"After": ["Boiler"]})
    scores = compare(series_result(), true)
    assert (scores.f1, scores.lag_f1) == (6 / 7, 4 / 8)
    assert (scores.hidden_f1, scores.target_f1) == (2 / 4, 2 / 3)
    assert compare(series_result(), [link[:2] for link in links]).lag_f1 is None


def test_two_heads_are_a_hidden_cause_and_no_link():
    graph = NamedGraph.of(marked_result())
    assert graph.hidden == (("f", "g"),) and len(graph.links) == 5


@pytest.mark.parametrize(
    "result",
    [series_result(), marked_result(), marked_result("cpdag"), random_result(AWKWARD_NAMES, 30)],
    ids=["series", "pag", "cpdag", "dag"],
)
def test_our_edge_list_reads_back_as_the_result(result, tmp_path):
    result.save(tmp_path / "edges.csv")
    whole = NamedGraph.of(result)
    read = read_named_graph(tmp_path / "edges.csv").spelt_as(whole)
    assert read == attrs.evolve(whole, columns=None)


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(
    st.lists(
        st.text("-+=@' \t\n\",;#|1aé\\", min_size=1, max_size=4).filter(str.strip),
        min_size=3,
        max_size=3,
        unique_by=lambda name: " ".join(safe(name).split()),
    )
)
def test_our_edge_list_reads_back_whatever_the_names(tmp_path_factory, names):
    result, path = random_result(names, 3), tmp_path_factory.mktemp("names") / "edges.csv"
    result.save(path)
    read = read_named_graph(path)
    assert compare(read, result).shd == compare(result, read).shd == 0


def test_a_graph_of_tetrads_is_read_with_its_marks_and_hidden_nodes(read):
    graph = read(TETRAD)
    assert set(graph.links) == {
        Link("A", "B"),
        Link("B", "C"),
        Link("C", "D", 0, "open"),
        Link("A", "E", 0, "leaning"),
        Link("B", "E"),
    }
    assert set(graph.hidden) == {("A", "D"), ("D", "E")} and graph.columns == list("ABCDE")


def test_tetrads_lagged_nodes_are_lags(read):
    edges = "1. X:1 --> Y\n2. X:2 --> Y:1\n3. X:1 --> X\n4. Y --> X\n5. X o-o Y:1"
    graph = read(
        f"Parameters\nalpha: 0.01\n\nGraph Nodes:\nX,Y,X:1,Y:1,X:2\n\nGraph Edges:\n{edges}"
    )
    assert graph.links == (Link("X", "Y", 1), Link("Y", "X"), Link("Y", "X", 1, "open"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Graph Nodes:\nA;B\n", "Graph Edges"),
        ("Graph Nodes:\nA;B\n\nGraph Edges:\n1. A => B", "Line 5 is not an edge"),
        ("Graph Nodes:\nA;B\n\nGraph Edges:\n1. A --> C", "Line 5 names 'C'"),
        ("cause,effect,lag\na,b,-1", "Row 2 has '-1' for lag"),
        ("cause,effect,cause_is\na,b,latent", "Row 2 has 'latent' for cause_is"),
        ("cause,effect,end_mark\na,b,head", "Row 2 has 'head' for end_mark"),
    ],
)
def test_a_graph_that_is_not_understood_is_refused(read, text, message):
    with pytest.raises(DataError, match=message):
        read(text)
