"""A stranger's parser, wording and graph reader serve wherever the built-in ones do."""

import json
from pathlib import Path

import attrs
import pandas as pd
import pytest
from andrey_cli.main import main
from click.testing import CliRunner
from toy_estimators import Correlated, frame
from toy_outlets import Arrows, Tallies, Terse

import andrey_core
from andrey_core import PluginError, Table, load, registry
from andrey_core.formats.graphs import read_named_graph
from andrey_core.testing import assert_conforms


@pytest.fixture(autouse=True)
def installed(tmp_path, monkeypatch):
    toys = {"parser": "Tallies", "wording": "Terse", "graph_reader": "Arrows"}
    providers = [
        registry.Provider(kind, name.lower(), "toys", "1", f"toy_outlets:{name}")
        for kind, name in toys.items()
    ]
    scan = registry.Scan((*registry.scan().providers, *providers), {})
    monkeypatch.setattr(registry, "scan", lambda: scan)
    monkeypatch.chdir(tmp_path)
    data = pd.DataFrame(frame(300))[["a", "b"]]
    data["eggs"] = ["!" * int(1 + abs(3 * each)) for each in data.a]
    data.to_csv("nests.csv", index=False)


def printed(line):
    done = CliRunner().invoke(main, line, catch_exceptions=False)
    assert done.exit_code == 0, done.stderr
    return done.stdout


def test_the_toys_conform():
    Path("true.arrows").write_text("a > b")
    assert_conforms("parser", Tallies())
    assert_conforms("wording", Terse())
    assert_conforms("graph_reader", Arrows(), sample="true.arrows")


def test_a_parser_is_chosen_saved_and_used_again():
    data = andrey_core.read_table("nests.csv")
    assert Table.from_data(data).columns[2].kind == "category"
    table = Table.from_data(data, parser="tallies")
    assert table.values[:, 2].tolist() == data.eggs.str.len().tolist()

    printed("discover nests.csv --parser tallies -o graph.json")
    saved = load("graph.json")
    assert saved.config["parser"] == {"use": "toys:tallies"}
    assert andrey_core.run("graph.json").config["data_hash"] == table.digest()
    assert saved.diagnose(data).table.digest() == table.digest()
    assert andrey_core.effect(data, "eggs", "b", graph=saved, adjust_for=[]).baseline is None


@pytest.mark.parametrize(
    "parse",
    [
        lambda frame: frame,
        lambda frame: Table.from_data(frame[1:]),
        lambda frame: Table.from_data(frame.add_prefix("x")),
    ],
)
def test_a_faulty_parser_is_named(parse):
    faulty = attrs.make_class("Faulty", {}, class_body={"parse": staticmethod(parse)})()
    with pytest.raises(PluginError, match="parser Faulty"):
        Table.from_data(frame(), parser=faulty)


def test_a_wording_replaces_what_is_printed_and_its_text_is_made_safe():
    text = printed("discover nests.csv --wording terse --format table -o graph.txt -o graph.json")
    assert text == Path("graph.txt").read_text() == "3 columns\\x1b\n"
    assert printed("run graph.json --format table") == text
    assert "among 3 columns" in str(load("graph.json"))
    effect = "effect nests.csv a b --adjust-for none --wording terse"
    assert printed(f"{effect} --format table").strip() == "a acts on b"
    assert json.loads(printed(effect))["sentence"] == "a acts on b"

    result = andrey_core.discover(frame(), method=Correlated())
    assert str(result.worded(Terse()).around("a").leaning()) == "2 columns\\x1b"
    assert result.worded("terse") == result


def test_a_graph_reader_is_found_by_extension_or_by_name():
    for name in "true.arrows", "true.json":
        Path(name).write_text("a > b\na > eggs")
    assert [link[:2] for link in read_named_graph("true.arrows").links] == [
        ("a", "b"),
        ("a", "eggs"),
    ]
    assert json.loads(printed("evaluate true.arrows true.json --truth-reader arrows"))["shd"] == 0
    truth = {"path": "true.json", "use": "arrows"}
    result = andrey_core.run({"data": "nests.csv", "first": "a", "truth": truth})
    assert result.metadata["scores"]["recall"] == 1
    faulty = attrs.make_class("Faulty", {}, class_body={"read_graph": staticmethod(str)})()
    with pytest.raises(PluginError, match="did not return a NamedGraph"):
        read_named_graph("true.arrows", reader=faulty)
