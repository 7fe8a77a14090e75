import json
import shutil
import warnings
from pathlib import Path

import pandas as pd
import pytest
from andrey_cli.pipeline import Comparison, preparation
from toy_estimators import Correlated, frame

from andrey_core import ConfigError, DataError, DataWarning, Result, load, observing, run
from andrey_core.errors import UsageError
from andrey_core.graph import Edge, Graph
from andrey_core.hooks import hookimpl

EXAMPLES = Path(__file__).parents[3] / "contrib" / "pipelines"
QUICK = 'data = "plant.csv"\nestimator = "score_matching"\n'


def written(folder, text):
    (folder / "study.toml").write_text(text)
    return "study/study.toml"


@pytest.mark.parametrize("name", ["study", "composed", "compare"])
def test_the_examples_find_the_greenhouse(tmp_path, name):
    folder = shutil.copytree(EXAMPLES, tmp_path / "pipelines")
    outcome = run(folder / f"{name}.toml", truth=folder / "greenhouse-edges.csv")
    results = outcome.results.values() if isinstance(outcome, Comparison) else [outcome]
    saved = [load(path) for path in folder.glob("*.json")]
    for result in results:
        assert result in saved
        assert result.metadata["scores"]["link_f1"] > 0.6


def test_paths_are_relative_to_the_file_and_overrides_to_the_caller(folder):
    (folder / "known.toml").write_text('required = [["d", "b"]]')
    path = written(folder, QUICK + 'knowledge = "known.toml"\noutputs = ["graph.json"]')
    result = run(path)
    assert ("d", "b", "directed") in result.structure.oriented_edges()
    assert load(folder / "graph.json") == result
    assert run(path, outputs="here.json") == load("here.json")


def test_overrides_reach_into_names_defaults_and_lists(folder):
    path = written(folder, QUICK.replace("score_matching", "order_and_prune"))
    config = run(path, seed=3, **{"estimator.pruner.alpha": 0.2}).config
    assert (config["estimator"]["pruner"]["alpha"], config["seed"]) == (0.2, 3)
    twice = {"data": frame(), "estimators": ["score_matching"] * 2}
    results = run(twice, **{"estimators.1.alpha": 0.2}).results
    assert {name: each.config["estimator"]["alpha"] for name, each in results.items()} == {
        "score_matching": 0.001,
        "score_matching_1": 0.2,
    }


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"output": "a.json"}, "output: .*Did you mean 'outputs'"),
        ({"data": None}, "data: Give either"),
        ({"data": 3}, "data: Give a path"),
        ({"example": "greenhouse"}, "data: Give either"),
        ({"seed": -1}, "seed: "),
        ({"workers": "two"}, "workers: "),
        ({"columns": [1.5]}, "columns: "),
        ({"estimator": "scor_matching"}, "estimator: .*Did you mean 'score_matching'"),
        ({"estimator": ["a", "b"]}, "under 'estimators'"),
        (
            {"estimator": "order_and_prune", "estimator.pruner.alpha": 2},
            r"estimator\.pruner\.alpha: ",
        ),
        (
            {"estimator": None, "estimators": ["loci", {"use": "loci", "x": 1}]},
            r"estimators\.1\.x: ",
        ),
        ({"estimator": None, "estimators": {"../a": "loci", "b": "loci"}}, "A name is letters"),
        ({"estimator": None, "estimators": ["loci", "nnsem"], "outputs": "a.html"}, "{estimator}"),
        ({"seed": 1, "seed.x": 1}, "seed: This is the single value"),
        ({"stability": 1}, r"stability\.n_subsamples: "),
        ({"stability": {"fracton": 0.5}}, r"stability\.fracton: "),
        ({"scheduler": "anywhere"}, "scheduler: score_matching does not run on a cluster"),
        ({"knowledge": {"tier": []}}, "knowledge: .*Did you mean 'tiers'"),
        ({"knowledge": "absent.toml"}, "knowledge: Cannot read"),
        ({"truth": "absent.csv"}, "truth: Cannot read"),
        ({"outputs": ["a.json", "a.docx"]}, "outputs: .*must end in"),
        ({"outputs": "absent/a.json"}, "outputs: .*folder"),
        ({"outputs": "study/plant.csv"}, "outputs: .*never overwritten"),
    ],
)
def test_every_key_is_checked_before_the_table_is_read(folder, monkeypatch, keys, message):
    monkeypatch.delattr(preparation, "read_table")
    with pytest.raises(UsageError, match=message):
        run(written(folder, QUICK), **keys)


def test_a_syntax_error_gives_its_line(folder):
    with pytest.raises(ConfigError, match=r"study\.toml.*line 3"):
        run(written(folder, QUICK + "seed =\n"))


@pytest.mark.parametrize(
    ("keys", "labels"),
    [
        ({"columns": ["c", "A"]}, ("c", "a")),
        ({"columns": "d, 0,b"}, ("d", "a", "b")),
        ({"drop": "b,x,y, 3,"}, ("a", "c")),
        ({"drop": ["b", 3, "x,y"]}, ("a", "c")),
    ],
)
def test_choosing_columns(keys, labels):
    data = frame() | {"x,y": [*range(119), "stray"]}
    assert run({"data": data, "estimator": Correlated()} | keys).structure.labels == labels


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"drop": "aa"}, "Did you mean 'a'"), ({"columns": "a,A"}, "twice"), ({"columns": "a"}, "2")],
)
def test_a_bad_choice_of_columns(keys, message):
    with pytest.raises(ConfigError, match=message):
        run({"data": frame()} | keys)


def test_knowledge_speaks_of_the_whole_table():
    keys = {"data": frame(), "estimator": "score_matching", "drop": "a"}
    with pytest.warns(DataWarning, match="'a' -> 'b' is left out"):
        result = run(keys, knowledge={"required": [["a", "b"], [3, 1]], "tiers": [["a", "d"]]})
    assert ("d", "b", "directed") in result.structure.oriented_edges()
    with pytest.raises(DataError, match="no such column"):
        run(keys, knowledge={"tiers": [["e"]]})


def test_a_wrong_name_in_the_truth_costs_no_fit(folder):
    class Watcher:
        started = False

        @hookimpl
        def run_started(self):
            self.started = True

    (folder / "true.csv").write_text("cause,effect\na,e\n")
    with observing(watcher := Watcher()), pytest.raises(DataError, match="true graph names 'e'"):
        run(written(folder, QUICK + 'truth = "true.csv"'))
    assert not watcher.started


def test_agreement():
    def result(*edges):
        return Result(structure=Graph(tuple("abcd"), edges), ordering=range(4))

    comparison = Comparison(
        {
            "one": result(Edge(0, 1, 1), Edge(2, 1, 1)),
            "two": result(Edge(0, 1, 1), Edge(1, 2, 1), Edge(0, 3, 1, "undecided")),
        },
        truth=[("b", "c"), ("c", "d"), ("b", "a")],
    )
    assert list(comparison.agreement) == ["cause", "effect", "one", "two", "agree", "truth"]
    assert comparison.agreement.to_numpy().tolist() == [
        ["a", "b", "yes", "yes", 2, "reversed"],
        ["b", "c", "reversed", "yes", 1, "yes"],
        ["a", "d", "no", "undecided", 0, "no"],
        ["c", "d", "no", "no", 0, "yes"],
    ]


def test_names_in_the_agreement_file_are_no_formulas(folder):
    data = pd.DataFrame(frame()).rename(columns={"a": "=1+1"})
    run({"data": data, "estimators": [Correlated(), Correlated()], "outputs": "agreement.csv"})
    assert "'=1+1" in set(pd.read_csv("agreement.csv")["cause"])


@pytest.fixture
def saved(folder):
    (folder / "out").mkdir()
    keys = 'drop = ["d"]\nseed = 4\nknowledge = { tiers = [["b"], ["a"]] }\nstability = 2\n'
    run(written(folder, QUICK + keys + 'outputs = ["out/graph.json"]'))
    return folder / "out" / "graph.json"


def test_a_saved_result_runs_again_after_a_move_and_is_left_alone(saved, folder):
    moved = folder.rename("moved") / "out" / "graph.json"
    earlier, stamp = load(moved), moved.stat().st_mtime_ns
    with warnings.catch_warnings(action="error"):
        again = run(moved)
    assert (again.structure, again.metadata) == (earlier.structure, earlier.metadata)
    with pytest.raises(ConfigError, match="never overwritten"):
        run(moved, outputs=moved)
    assert moved.stat().st_mtime_ns == stamp


def test_a_repeat_says_what_changed(saved):
    with pytest.warns(DataWarning, match="data have changed"):
        run(saved, data=frame(seed=1))
    saved.write_text(json.dumps(json.loads(saved.read_text()) | {"edges": []}))
    with pytest.warns(DataWarning, match="edges differ"):
        run(saved)


def test_a_repeat_asks_for_data_that_it_cannot_find(saved, folder):
    (folder / "plant.csv").unlink()
    with pytest.raises(ConfigError, match=r"plant\.csv.*--set data=PATH"):
        run(saved)


def test_a_saved_result_chooses_no_output_and_no_cluster(saved):
    document = json.loads(saved.read_text())
    document["config"] |= {"outputs": ["planted.json"], "scheduler": "not an address"}
    document["config"]["estimator"]["scheduler"] = "not an address"
    saved.write_text(json.dumps(document))
    assert run(saved).structure == load(saved).structure
    assert list(Path().rglob("planted.json")) == []


@pytest.mark.parametrize(
    ("output", "recorded"),
    [("home/me/graph.json", "secret/plant.csv"), ("graph.json", "plant.csv")],
)
def test_no_absolute_path_is_recorded(folder, tmp_path, monkeypatch, output, recorded):
    monkeypatch.setenv("HOME", str(home := tmp_path / "home" / "me"))
    home.mkdir(parents=True)
    data = folder.rename(home / "secret") / "plant.csv"
    run({"data": data, "estimator": "score_matching", "outputs": tmp_path / output})
    assert load(output).config["data"] == recorded
    assert str(tmp_path) not in Path(output).read_text()


def test_a_result_saved_far_away_runs_again_from_the_same_folder(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path / "me"))
    home.mkdir()
    folder.rename(home / "study")
    monkeypatch.chdir(home)
    keys = {"data": "study/plant.csv", "estimator": "score_matching"}
    assert run(keys, outputs=tmp_path / "graph.json") == run(tmp_path / "graph.json")


def test_effects_are_checked_first_then_printed_saved_and_repeated(folder):
    keys = {"data": "study/plant.csv", "estimator": "score_matching", "first": "a"}
    with pytest.raises(ConfigError, match=r"effects.*Did you mean 'b'"):
        run(keys, effects={"cause": "a", "outcome": "bb"})
    result = run(keys, effects=[{"cause": "a", "outcome": "b"}], outputs="graph.json")
    [effect] = result.effects
    assert effect.low < 1 < effect.high
    assert effect.sentence in str(result)
    assert load("graph.json").effects == run("graph.json").effects == result.effects


def test_a_warning_points_at_the_caller(folder):
    pd.read_csv(folder / "plant.csv")[:50].to_csv("few.csv", index=False)
    with pytest.warns(DataWarning, match="only 50 rows") as few:
        run({"data": "few.csv", "estimator": "score_matching", "outputs": "graph.json"})
    with pytest.warns(DataWarning, match="data have changed") as changed:
        run("graph.json", data=folder / "plant.csv")
    assert {each.filename for each in [*few, *changed]} == {__file__}
