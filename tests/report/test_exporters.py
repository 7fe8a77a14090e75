import shutil
import subprocess
from io import BytesIO
from xml.etree import ElementTree

import attrs
import networkx
import pandas as pd
import pydot
import pytest
from made_up_results import AWKWARD_NAMES, marked_result, random_result, series_result

from andrey_core import ConfigError, Effect, build
from andrey_core.display import safe
from andrey_core.formats.graphs import read_named_graph
from andrey_core.named_graph import NamedGraph
from andrey_core.sections import Stability

pytestmark = pytest.mark.filterwarnings("ignore:'setParseAction'")

RESULT = random_result(AWKWARD_NAMES, 20, set_aside=[{"column": "node", "reason": "It is <odd>."}])
EDGES = {
    (safe(edge.cause), safe(edge.effect)): {
        "strength": edge.strength,
        "orientation": edge.orientation,
        "sign": edge.sign,
    }
    for edge in RESULT.edges.itertuples()
}
ARCS = EDGES | {ends[::-1]: f for ends, f in EDGES.items() if f["orientation"] == "undecided"}
NAMES = list(map(safe, AWKWARD_NAMES))


def export(extension, result=RESULT):
    return build("exporter", extension).export(result)


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_csv_holds_the_edges_and_no_formula():
    table = pd.read_csv(BytesIO(export("csv")), converters={"strength": float})
    assert list(table) == [
        "cause",
        "effect",
        "strength",
        "orientation",
        "confidence",
        "sign",
        "lag",
    ]
    assert '\'=HYPERLINK("x")' in {*table.cause, *table.effect}
    table = table.replace("^'=", "=", regex=True)
    assert (
        table.set_index(["cause", "effect"])[["strength", "orientation", "sign"]].to_dict("index")
        == EDGES
    )


def test_csv_holds_signs_as_they_are_and_says_what_each_cause_is():
    table = pd.read_csv(BytesIO(export("csv", series_result())))
    assert table.cause_is.value_counts().to_dict() == {"column": 6, "hidden": 3, "condition": 2}
    own = table[table.cause_is == "column"][list(series_result().edges)]
    assert own.to_dict("records") == series_result().edges.to_dict("records")


@pytest.mark.parametrize("name", ["=1", "+1", "-1+1", "@A1", " =1", "\t=1", "\r=1"])
def test_no_csv_cell_starts_a_formula(name):
    table = pd.read_csv(BytesIO(export("csv", random_result([name, "b"], 1))))
    assert {table.cause[0][0], table.effect[0][0]} <= set("b'\\")


def test_graphml_sources_are_causes():
    root = ElementTree.fromstring(export("graphml"))
    assert root.find("{*}graph").get("edgedefault") == "directed"
    assert [node.get("id") for node in root.iterfind(".//{*}node")] == NAMES
    found = {
        (edge.get("source"), edge.get("target")): {each.get("key"): each.text for each in edge}
        for edge in root.iterfind(".//{*}edge")
    }
    assert found == {ends: {k: str(v) for k, v in facts.items()} for ends, facts in ARCS.items()}


def test_gml_reads_back():
    graph = networkx.parse_gml(export("gml").decode("ascii"))
    assert graph.is_directed() and list(graph) == NAMES
    assert dict(graph.edges) == ARCS
    assert graph.nodes["node"]["set_aside"] == "It is <odd>."


def unquoted(text):
    return text[1:-1].replace('\\"', '"').replace("\\\\", "\\")


def read_back(extension, result):
    """The nodes and the arcs of a file, with every attribute as text."""
    content = export(extension, result).decode()
    if extension == "dot":
        (graph,) = pydot.graph_from_dot_data(content)
        nodes = [(unquoted(each.get_name()), each.get_attributes()) for each in graph.get_nodes()]
        arcs = [
            (unquoted(each.get_source()), unquoted(each.get_destination()), each.get_attributes())
            for each in graph.get_edges()
        ]
    else:
        graph = getattr(networkx, f"parse_{extension}")(content)
        nodes, arcs = graph.nodes(data=True), graph.edges(data=True)

    def plain(facts):
        return {k: unquoted(v) if extension == "dot" else str(v) for k, v in facts.items()}

    return {name: plain(f) for name, f in nodes}, [(a, b, plain(f)) for a, b, f in arcs]


@pytest.mark.parametrize("extension", ["dot", "gml", "graphml"])
def test_an_undecided_edge_has_both_arcs_unless_the_leaning_is_chosen(extension):
    arcs = read_back(extension, RESULT)[1]
    assert {arc[:2]: arc[2]["orientation"] for arc in arcs} == {
        ends: facts["orientation"] for ends, facts in ARCS.items()
    }
    assert {arc[:2] for arc in read_back(extension, RESULT.leaning())[1]} == set(EDGES)


@pytest.mark.parametrize("extension", ["dot", "gml", "graphml"])
def test_lags_hidden_causes_conditions_and_frequencies_survive(extension):
    nodes, listed = read_back(extension, series_result())
    arcs = {(start, end, facts["lag"]): facts for start, end, facts in listed}
    assert [name for name in nodes if nodes[name]["observed"] == "no"] == ["hidden 1"]
    assert nodes["boiler"]["changed_by"] == "<during>; after" and ("period", "boiler", "0") in arcs
    assert {("radiator", "room", "1"), ("radiator", "room", "3"), ("room", "room", "1")} < set(arcs)
    hidden = arcs["hidden 1", "left", "0"]
    assert (hidden["strength"], hidden["sign"], hidden["frequency"]) == ("0.6", "-", "0.8")
    assert arcs["humidity", "room", "0"]["frequency"] == "0.35"
    assert float(arcs["humidity", "room", "0"]["confidence"]) == pytest.approx(0.104)
    ids = [facts["id"] for facts in arcs.values() if "id" in facts]
    assert len(arcs) == len(listed) == 11 and len(set(ids)) == len(ids)


@pytest.mark.parametrize("extension", ["dot", "gml", "graphml"])
def test_a_pags_marks_survive_and_only_its_arrow_runs_one_way(extension):
    arcs = read_back(extension, marked_result())[1]
    marks = {start + end: (f["start_mark"], f["end_mark"]) for start, end, f in arcs}
    assert [ends for ends in marks if ends[::-1] not in marks] == ["ab"]
    assert (marks["de"], marks["ed"]) == (("circle", "arrow"), ("arrow", "circle"))


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_draws_one_line_for_an_undecided_edge():
    drawn = subprocess.run(["dot", "-Tsvg"], input=export("dot"), capture_output=True, check=True)
    assert drawn.stdout.count(b'class="edge"') == len(EDGES) < len(ARCS)


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_shows_the_names_as_they_are():
    drawn = subprocess.run(["dot", "-Tsvg"], input=export("dot"), capture_output=True, check=True)
    assert sorted(texts(drawn.stdout)) == sorted(NAMES)


def test_labels_that_read_alike_stay_apart():
    result = random_result([1, "1", "a\n", "a\\n"], 6).leaning()
    assert len(networkx.parse_gml(export("gml", result).decode()).edges) == 6


@pytest.mark.parametrize("extension", ["csv", "dot", "graphml", "gml", "svg", "png", "html"])
def test_an_earlier_output_is_replaced_and_no_other_file_is(extension, tmp_path):
    path = tmp_path / f"graph.{extension}"
    for result in random_result([0, 1, 2], 0), marked_result(), series_result():
        result.save(path)
    assert path.read_bytes() == export(extension, series_result())
    path.write_text("cause,effect\ndigraph graph [ <svg> <graphml> <title>")
    with pytest.raises(ConfigError, match="overwrite"):
        marked_result().save(path)


def test_the_csv_holds_each_effect_and_no_edge_for_it(tmp_path):
    graph = random_result("abcd", 3)
    levels = [
        {"level": "x", "estimate": 2, "low": 1, "high": 3},
        {"level": "=y", "obstacle": "No."},
    ]
    effect = Effect(cause="a", outcome="d", baseline="w", contrasts=levels, adjusted_for=["b", "c"])
    attrs.evolve(graph, effects=[effect]).save(path := tmp_path / "effect.csv")
    rows = pd.read_csv(path).query("cause_is == 'intervention'")
    assert rows[["level", "estimate", "low", "high"]].iloc[0].tolist() == ["x", 2, 1, 3]
    assert rows["adjusted_for"][0] == "b; c" and rows["answer"][1].endswith("No.")
    assert read_named_graph(path).links == NamedGraph.of(graph).links


def test_a_columns_own_past_has_no_frequency():
    counted = Stability(n_subsamples=4, subsample_rows=50, summary="", frequencies=[])
    result = attrs.evolve(series_result(), stability=counted)
    rows = pd.read_csv(BytesIO(build("exporter", "csv").export(result)))
    own = rows["cause"] == rows["effect"]
    assert own.any() and rows["frequency"][own].isna().all()
    graph = networkx.read_gml(BytesIO(build("exporter", "gml").export(result)))
    assert "frequency" not in graph["room"]["room"][0]
    assert "frequency" in graph["room"]["boiler"][0]
