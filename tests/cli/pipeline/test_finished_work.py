"""Whatever fails, what was finished is written, printed and handed back."""

import json
from pathlib import Path

import attrs
import pytest
from andrey_cli.main import main
from andrey_report.text import TextExporter
from click.testing import CliRunner
from toy_estimators import Correlated, frame

from andrey_core import ConfigError, DataError, Interrupted, Result, load, observing, registry, run
from andrey_core.hooks import hookimpl
from andrey_core.parameters import integer, part


@attrs.frozen(kw_only=True)
class Fails:
    error: type

    def fit(self, table, knowledge, seed):
        raise self.error("No.")


@attrs.frozen(kw_only=True)
class Twice:
    """A stranger's wrapper, which is interrupted after its first fit if asked for many."""

    estimator: object = part("estimator", "score_matching", "")
    times: int = integer(2, "")

    def fit(self, table, knowledge, seed):
        result = attrs.evolve(self.estimator.fit(table, knowledge, seed), notes=["Wrapped."])
        if self.times > 2:
            raise Interrupted(result)
        return result


@pytest.fixture
def twice(monkeypatch):
    provider = registry.Provider("estimator", "twice", "stranger", "1", f"{__name__}:Twice")
    scan = registry.Scan((*registry.scan().providers, provider), {})
    monkeypatch.setattr(registry, "scan", lambda: scan)


def test_any_estimator_that_runs_another_is_a_key(twice):
    result = run({"data": frame(), "estimator": Correlated(), "twice": 1})
    assert (result.notes, result.config["estimator"]["times"]) == (("Wrapped.",), 1)
    with pytest.raises(ConfigError, match="no key 'loci'"):
        run({"data": frame(), "loci": 1})


def test_an_interruption_prints_and_writes_the_finished_fit(folder, twice):
    done = CliRunner().invoke(main, "discover study/plant.csv -m twice --set times=3 -o fit.json")
    assert (done.exit_code, done.stderr) == (130, "Interrupted. What was finished is kept.\n")
    assert json.loads(done.stdout) == json.loads(Path("fit.json").read_text())
    assert load("fit.json").config["data"] == "study/plant.csv"


@pytest.mark.parametrize("error", [DataError, ZeroDivisionError, KeyboardInterrupt])
def test_a_comparison_keeps_the_fits_that_were_done(folder, error):
    estimators = {"one": Correlated(), "two": Fails(error=error), "three": Correlated()}
    with pytest.raises(error) as caught:
        run({"data": frame(), "estimators": estimators, "outputs": ["{estimator}.json", "all.csv"]})
    done = {"one"} if error is KeyboardInterrupt else {"one", "three"}
    assert set(caught.value.result.results) == done == {p.stem for p in Path().glob("*.json")}
    assert Path("all.csv").exists()


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"data": frame() | {"e": ["x", "y"] * 60}}, "numeric columns"),
        ({"estimators.1": "loci"}, "exactly 2 columns"),
        ({"time": True}, "independent"),
        ({"focus": "e"}, "no column 'e'"),
    ],
)
def test_what_a_later_method_says_it_cannot_take_costs_no_fit(keys, message):
    started = []

    class Watcher:
        @hookimpl
        def run_started(self):
            started.append(True)

    with observing(Watcher()), pytest.raises(ValueError, match=message):
        run({"data": frame(), "estimators": [Correlated(), "score_matching"]}, **keys)
    assert not started


def test_failed_outputs_lose_neither_the_others_nor_the_printed_result(folder, monkeypatch):
    monkeypatch.setattr(TextExporter, "export", lambda *_: 1 / 0)
    line = "discover study/plant.csv -m score_matching -o a.txt -o b.txt -o edges.csv"
    done = CliRunner().invoke(main, line)
    assert (done.exit_code, done.stderr.count("Error: Cannot write")) == (2, 2)
    assert json.loads(done.stdout)["edges"]
    assert Path("edges.csv").exists()


def test_failed_diagnostics_do_not_lose_the_fit(folder, monkeypatch):
    monkeypatch.setattr(Result, "diagnose", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        run({"data": frame(), "estimator": Correlated(), "diagnostics": True, "outputs": "a.json"})
    assert len(load("a.json").edges)


def test_only_whoever_runs_a_pipeline_can_give_up_a_file(folder):
    Path("mine.csv").write_text("cause,effect\na,b\n")
    keys = 'data = "plant.csv"\nestimator = "score_matching"\noutputs = ["../mine.csv"]\n'
    for more in ("overwrite = true", ""):
        (folder / "study.toml").write_text(keys + more)
        with pytest.raises(ConfigError, match="--overwrite"):
            run(folder / "study.toml")
    assert Path("mine.csv").read_text() == "cause,effect\na,b\n"
    run(folder / "study.toml", overwrite=True)
    assert "strength" in Path("mine.csv").read_text()


def test_an_agreement_table_is_an_earlier_output(folder):
    for seed in (0, 1):
        run({"data": frame(seed=seed), "estimators": [Correlated()] * 2, "outputs": "all.csv"})
    assert "agree" in Path("all.csv").read_text()
