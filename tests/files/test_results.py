import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from andrey_core import ConfigError, DataError, Result, load
from andrey_core.edge import ORIENTATIONS
from andrey_core.files.results import to_json
from andrey_core.graph import Edge, Graph

# Saved by the first release. Never edit it: every later release must open it whole.
FORMAT_1 = Path(__file__).with_name("result-format-1.json")


@st.composite
def results(draw):
    labels = draw(st.lists(st.text() | st.integers(), min_size=2, max_size=5, unique=True))
    ordering = draw(st.permutations(range(len(labels))))
    edges = [
        Edge(cause, effect, draw(st.floats(0, 1)), draw(st.sampled_from(ORIENTATIONS)))
        for place, cause in enumerate(ordering)
        for effect in ordering[place + 1 :]
        if draw(st.booleans())
    ]
    metadata = draw(st.dictionaries(st.text(), st.tuples(st.floats(), st.text()), max_size=2))
    return Result(structure=Graph(tuple(labels), edges), ordering=ordering, metadata=metadata)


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
    stored, again = json.loads(FORMAT_1.read_text()), json.loads(to_json(result))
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
    ],
)
def test_damage_is_named(tmp_path, changes, cause):
    path = tmp_path / "graph.json"
    path.write_text(json.dumps(json.loads(FORMAT_1.read_text()) | changes))
    with pytest.raises(DataError, match=f"graph.json.*{cause}"):
        load(path)


@pytest.mark.parametrize("content", [b"", b'{"format": 1, "ed', b"[]", b"\x89PNG", b"[" * 10**5])
def test_other_files_are_refused(tmp_path, content):
    (tmp_path / "graph.json").write_bytes(content)
    with pytest.raises(DataError, match=r"graph\.json"):
        load(tmp_path / "graph.json")


def test_a_missing_file_is_a_usage_error(tmp_path):
    with pytest.raises(ConfigError, match="No such file"):
        load(tmp_path / "graph.json")
