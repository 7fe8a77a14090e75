import shutil
import subprocess
import sys
import warnings
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import networkx
import numpy as np
import pandas as pd
import pydot
import pytest
from andrey_report.lettering import wrap
from made_up_results import AWKWARD_NAMES, random_result
from PIL import Image

from andrey_core import DataWarning, build
from andrey_core.display import safe

RESULT = random_result(AWKWARD_NAMES, 20, set_aside=[{"column": "node", "reason": "It is <odd>."}])
EDGES = {
    (safe(edge.cause), safe(edge.effect)): {
        "strength": edge.strength,
        "orientation": edge.orientation,
    }
    for edge in RESULT.edges.itertuples()
}
NAMES = list(map(safe, AWKWARD_NAMES))


def export(extension, result=RESULT):
    return build("exporter", extension).export(result)


def texts(svg):
    return [each.text for each in ElementTree.fromstring(svg).iterfind(".//{*}text")]


def test_csv_holds_the_edges_and_no_formula():
    table = pd.read_csv(BytesIO(export("csv")), converters={"strength": float})
    assert list(table) == ["cause", "effect", "strength", "orientation"]
    assert '\'=HYPERLINK("x")' in {*table.cause, *table.effect}
    table = table.replace("^'=", "=", regex=True)
    assert table.set_index(["cause", "effect"]).to_dict("index") == EDGES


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
    assert found == {ends: {k: str(v) for k, v in facts.items()} for ends, facts in EDGES.items()}


def test_gml_reads_back():
    graph = networkx.parse_gml(export("gml").decode("ascii"))
    assert graph.is_directed() and list(graph) == NAMES
    assert dict(graph.edges) == EDGES
    assert graph.nodes["node"]["set_aside"] == "It is <odd>."


@pytest.mark.filterwarnings("ignore:'setParseAction'")
def test_dot_reads_back():
    def unquoted(text):
        return text[1:-1].replace('\\"', '"').replace("\\\\", "\\")

    (graph,) = pydot.graph_from_dot_data(export("dot").decode())
    dashed = {
        (unquoted(edge.get_source()), unquoted(edge.get_destination())): bool(edge.get("style"))
        for edge in graph.get_edges()
    }
    assert dashed == {ends: facts["orientation"] == "undecided" for ends, facts in EDGES.items()}


@pytest.mark.skipif(not shutil.which("dot"), reason="needs Graphviz")
def test_graphviz_shows_the_names_as_they_are():
    drawn = subprocess.run(["dot", "-Tsvg"], input=export("dot"), capture_output=True, check=True)
    assert sorted(texts(drawn.stdout)) == sorted(NAMES)


def test_labels_that_read_alike_stay_apart():
    result = random_result([1, "1", "a\n", "a\\n"], 6)
    assert len(networkx.parse_gml(export("gml", result).decode()).edges) == 6


def test_svg_keeps_names_as_text_whatever_the_users_settings():
    with matplotlib.rc_context({"text.usetex": True, "savefig.bbox": "tight"}):
        before = dict(matplotlib.rcParams)
        picture = export("svg")
        assert dict(matplotlib.rcParams) == before
    assert picture == export("svg")
    assert {line for name in AWKWARD_NAMES for line in wrap(name)} <= set(texts(picture))
    assert b"<script" not in picture


def test_only_undecided_edges_are_dashed_and_headless():
    lines, heads, *_ = random_result("abcde", 6).plot().axes[0].collections
    assert sum(dashes is not None for _, dashes in lines.get_linestyle()) == 2
    assert len(heads.get_paths()) == 4


def test_long_names_that_differ_at_the_end_stay_apart():
    assert wrap("word " * 50 + "1") != wrap("word " * 50 + "2")
    assert len(wrap("x" * 1000)) == 4


def test_png_is_a_picture():
    with warnings.catch_warnings(action="ignore", category=DataWarning):
        image = Image.open(BytesIO(export("png")))
    assert image.format == "PNG" and min(image.size) > 400
    assert 0.01 < (np.asarray(image.convert("L")) < 128).mean() < 0.3


def test_png_says_when_no_font_has_a_character():
    with pytest.warns(DataWarning, match="No installed font"):
        export("png", random_result(["\U0010fff0", "b"], 1))


@pytest.mark.parametrize("extension", ["csv", "dot", "graphml", "gml", "svg", "png", "html"])
def test_a_result_with_no_edge_and_no_table_exports(extension):
    assert len(export(extension, random_result([0, 1, 2], 0))) > 30


def test_drawing_leaves_pyplot_unloaded():
    code = (
        "import sys, andrey_core.graph as graph, andrey_core;"
        "result = andrey_core.Result(structure=graph.Graph(('a',), []), ordering=[0]);"
        "assert result.plot()._repr_png_() and 'matplotlib.pyplot' not in sys.modules"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
