import json
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from andrey_core import ConfigError, DataError, Result, load
from andrey_core.design import Design
from andrey_core.edge import EDGE_TYPES, ORIENTATIONS, SIGNS, TWO_HEADS, HiddenCause
from andrey_core.formats.results import to_document
from andrey_core.graph import GRAPH_KINDS, Edge, Graph
from andrey_core.sections import Change, Diagnostics, Frequency, Stability

# Saved by the first release. Never edit it: every later release must open it whole.
FORMAT_1 = Path(__file__).parents[1] / "files" / "result-format-1.json"


@st.composite
def results(draw):
    labels = draw(st.lists(st.text() | st.integers(-99, 99), min_size=2, max_size=5, unique=True))
    ordering, kind = draw(st.permutations(range(len(labels)))), draw(st.sampled_from(GRAPH_KINDS))
    share, sign = st.floats(0, 1), st.sampled_from(SIGNS)
    marks = [each for each in EDGE_TYPES if each != TWO_HEADS] if kind == "pag" else [None]
    edges = [
        Edge(
            *ends,
            draw(share),
            draw(st.sampled_from(ORIENTATIONS)),
            confidence=draw(st.none() | share),
            sign=draw(sign),
            marks=draw(st.sampled_from(marks)),
        )
        for ends in combinations(ordering, 2)
        if draw(st.booleans())
    ]
    if kind == "series":
        edges += [Edge(1, effect, draw(share), "given", lag=2) for effect in (0, 1)]
    hidden = [HiddenCause((1, 0), (draw(share), 0.5), (draw(sign), "+"))] * draw(st.booleans())
    arrows = [Frequency(*labels[:2], draw(share), lag=1)]
    return Result(
        structure=Graph(tuple(labels), edges, kind, hidden),
        ordering=ordering,
        stability=Stability(
            n_subsamples=2, subsample_rows=9, summary="", frequencies=arrows, shared_causes=arrows
        ),
        diagnostics=Diagnostics({"columns": [{"summary": draw(st.text())}], "own": [1]}),
        changes=[Change(draw(st.text()), labels[0], draw(share))],
        set_aside={labels[1]: draw(st.text())},
        design=Design(
            time=draw(st.sampled_from([None, True, False, 0])),
            condition=1,
            targets={2: [0]},
            periods=[7],
        ),
        notes=draw(st.lists(st.text(), max_size=2)),
        metadata={
            "own": draw(st.dictionaries(st.text(), st.tuples(st.floats(), st.text()), max_size=2))
        },
    )


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(result=results())
def test_a_saved_result_loads_equal(tmp_path_factory, result):
    path = tmp_path_factory.getbasetemp() / "round-trip.json"
    result.save(path)
    assert load(path) == result
    assert path.read_bytes().isascii()


def test_format_1_opens_whole():
    result = load(FORMAT_1)
    assert result.structure.labels == ("température", "soil", 3, "site")
    assert result.structure.edges == (Edge(0, 2, 0.25, "undecided"), Edge(1, 0, 0.5, "given"))
    stored, again = json.loads(FORMAT_1.read_text()), to_document(result)
    assert all(again[key] == stored[key] for key in stored.keys() - {"format", "edges"})


def first_edge(**changes):
    return {"edges": [json.loads(FORMAT_1.read_text())["edges"][0] | changes]}


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"format": 3}, "format 3.*Upgrade"),
        ({"format": "1"}, "not a saved result"),
        ({"edges": None}, "'edges'"),
        ({"labels": ["a", "a", 3, "site"]}, "'labels'"),
        ({"labels": [[], 1, 2, 3]}, "'labels'"),
        ({"ordering": [0, 1, 2, "3"]}, "'ordering'"),
        ({"ordering": [3, 2, 0, 1]}, "runs against"),
        ({"edges": [7]}, "edge 1"),
        (first_edge(cause="absent"), "edge 1"),
        (first_edge(strength="strong"), "edge 1"),
        (first_edge(orientation="sideways"), "edge 1"),
        (first_edge(confidence=2), "edge 1"),
        (first_edge(lag=1), "only a directed edge of a series"),
        (first_edge(weight=1), "no key 'weight'"),
        ({"hiden": []}, "'hiden'.*Did you mean 'hidden'"),
        ({"kind": "tree"}, "'kind'"),
        ({"hidden": [{"effects": ["soil", "absent"], "strengths": [1, 1]}]}, "'hidden'"),
        ({"hidden": [{"effects": ["soil", 3], "strengths": [1, 1], "name": ""}]}, "no key 'name'"),
        ({"design": {"tim": 0}}, "no key 'tim'"),
        ({"design": {"time": 9}}, "'design' names a column"),
        ({"changes": [{"condition": "a"}]}, "'changes'"),
        ({"effects": [{"cause": "soil", "outcome": 3, "size": 1}]}, "no key 'size'"),
        ({"metadata": {"stability": {"extra": 1}}}, "no key 'extra'"),
        ({"metadata": {"set_aside": [7]}}, "'metadata'"),
        ({"metadata": {"diagnostics": {"columns": [{}]}}}, "'metadata'"),
        ({"metadata": json.loads('{"a":' * 400 + "1" + "}" * 400)}, "nested more than"),
        ({"config": {"seed": 10**100}}, "larger than"),
    ],
)
def test_damage_is_named(tmp_path, changes, cause):
    path = tmp_path / "graph.json"
    path.write_text(json.dumps(json.loads(FORMAT_1.read_text()) | changes))
    with pytest.raises(DataError, match=f"graph.json.*{cause}"):
        load(path)


@pytest.mark.parametrize(
    "content", [b"", b'{"format": 1, "ed', b"[]", b"\x89PNG", b"[" * 10**5, b"9" * 5000]
)
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "graph.json").write_bytes(content)
    with pytest.raises(DataError, match=r"graph\.json"):
        load(tmp_path / "graph.json")


def test_a_missing_file_is_a_usage_error(tmp_path):
    with pytest.raises(ConfigError, match="No such file"):
        load(tmp_path / "graph.json")
