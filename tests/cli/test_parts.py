"""The default's parts are chosen by name on the command, in pipelines and in Python."""

import json
from pathlib import Path

import attrs
import numpy as np
import pandas as pd
import pytest
from andrey_cli.main import main
from andrey_cli.parts import PARTS
from click.testing import CliRunner
from toy_estimators import frame

import andrey_core
from andrey_core import build, load, run
from andrey_core.parameters import part

CHOICES = {
    "cleaner": "none",
    "row_model": "none",
    "score": "gaussian",
    "search": "orders",
    "hidden_finder": "none",
    "orienter": "evidence",
}
OPTIONS = " ".join(f"--{kind.replace('_', '-')} {name}" for kind, name in CHOICES.items())
STABLY = "--stability 2 --workers 1"


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(frame()).to_csv("plant.csv", index=False)


def kit(line):
    return CliRunner().invoke(main, line, catch_exceptions=False)


def printed(line):
    done = kit(line)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def chosen(spec):
    return {kind: spec[kind]["use"].partition(":")[2] for kind in PARTS}


def test_every_part_of_the_default_has_an_option():
    fields = attrs.fields(type(build("estimator", "likelihood")))
    assert {each.name for each in fields if "kind" in each.metadata} == set(PARTS) == set(CHOICES)


def test_the_options_are_shorthand_for_set_and_the_result_runs_again():
    settings = " ".join(f"--set {kind}={name}" for kind, name in CHOICES.items())
    saved = printed(f"discover plant.csv {OPTIONS} --set score.penalty=3 -o graph.json")
    assert chosen(saved["config"]["estimator"]) == CHOICES
    assert saved["config"]["estimator"]["score"]["penalty"] == 3
    assert printed(f"discover plant.csv {settings} --set score.penalty=3") == saved
    assert printed("run graph.json") == saved
    again = printed("run graph.json --score likelihood --cleaner likelihood")["config"]
    assert chosen(again["estimator"]) == CHOICES | {"score": "likelihood", "cleaner": "likelihood"}


def test_a_step_of_the_default_cleaner_is_switched_off():
    pd.concat([pd.DataFrame(frame())] * 2).to_csv("twice.csv", index=False)
    line = "discover twice.csv --time false --unit false"
    assert any("cop" in note for note in printed(line)["notes"])
    assert printed(f"{line} --set cleaner.copies=false")["notes"] == []


@pytest.mark.parametrize("asked", [STABLY, "-m stability --set n_subsamples=2 --workers 1"])
def test_they_reach_the_method_that_stability_repeats(asked):
    saved = printed(f"discover plant.csv {OPTIONS} {asked} -o graph.json")
    assert chosen(saved["config"]["estimator"]["estimator"]) == CHOICES
    again = printed("run graph.json --score location_scale --set estimator.search.thorough=false")
    inner = again["config"]["estimator"]["estimator"]
    assert (chosen(inner), inner["search"]["thorough"]) == (
        CHOICES | {"score": "location_scale"},
        False,
    )


def test_they_reach_the_graph_behind_an_effect():
    printed(f"effect plant.csv a b {OPTIONS} -o effect.json")
    assert chosen(load("effect.json").config["estimator"]) == CHOICES


@pytest.mark.parametrize("use", ["", 'use = "likelihood"'])
def test_a_pipeline_names_a_part(use):
    Path("study.toml").write_text(f'data = "plant.csv"\n[estimator]\n{use}\nscore = "gaussian"')
    assert run("study.toml").part("score") == build("score", "gaussian")
    changed = run("study.toml", **{"estimator.score.penalty": 3})
    assert changed.part("score") == build("score", "gaussian", penalty=3)


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("discover plant.csv -m loci --score gaussian", "loci has no score to choose"),
        (f"discover plant.csv -m score_matching --cleaner none {STABLY}", "has no cleaner to"),
        ("effect plant.csv a b -m order_and_prune --row-model none", "has no row_model to choose"),
        ("discover plant.csv --score gausian", "Did you mean 'gaussian'?"),
        ("discover plant.csv --search none", "no search named 'none'"),
        ("discover plant.csv --score gaussian --set score=location_scale", "Give the score once"),
        ("run several.toml --score gaussian", "--set estimators.NAME.score="),
        ("discover plant.csv --row-model none --time true", "cannot use time"),
    ],
)
def test_a_part_that_cannot_be_used_is_refused(line, message):
    Path("several.toml").write_text('data = "plant.csv"\nestimators = ["likelihood", "loci"]')
    done = kit(line)
    assert done.exit_code == 2
    assert message in done.stderr


@pytest.mark.parametrize(("kind", "name"), CHOICES.items())
def test_each_is_listed_described_and_checked(kind, name):
    assert name in [each["name"] for each in printed(f"list {kind}")]
    assert printed(f"describe {kind} {name}")["description"]
    parameters = printed("describe estimator likelihood")["parameters"]
    assert {"name": kind, "accepts": f"any {kind}"}.items() <= next(
        each for each in parameters if each["name"] == kind
    ).items()
    assert "passes all" in kit(f"check {kind} {name}").stdout


@attrs.frozen(kw_only=True)
class HalfCleaner:
    """Empties the first half of the column b."""

    def clean(self, table, needed):
        values = table.values.copy()
        values[: len(values) // 2, table.labels.index("b")] = np.nan
        return build("cleaner", "none").clean(attrs.evolve(table, values=values), needed)


class AskedError(Exception):
    pass


@attrs.frozen(kw_only=True)
class LoudRows:
    """Fits as its inner model does, and says so when it is asked where the rows stand."""

    inner = part("row_model", "none", "Does the fitting.")

    def design(self, *arguments):
        return self.inner.design(*arguments)

    def pose(self, *arguments):
        return self.inner.pose(*arguments)

    def index(self, table, design):
        raise AskedError


def effect_by_method(method, **keys):
    return andrey_core.effect(frame(), "a", "b", method=method, **keys)


def stable(method):
    return andrey_core.stability(frame(), method=method, n_subsamples=2, workers=1)


EFFECTS = [
    effect_by_method,
    lambda method: effect_by_method(method, adjust_for=[]),
    lambda method: andrey_core.effect(andrey_core.discover(frame(), method=method), "a", "b"),
    lambda method: andrey_core.effect(stable(method), "a", "b"),
]


@pytest.mark.parametrize("effect", EFFECTS)
def test_an_effect_uses_the_cleaner_and_the_row_model_of_its_graph(effect):
    assert effect({"use": "likelihood"}).rows == 120
    assert effect({"use": "likelihood", "cleaner": HalfCleaner()}).rows == 60
    with pytest.raises(AskedError):
        effect({"use": "likelihood", "row_model": LoudRows()})


@pytest.mark.parametrize("stably", [False, True])
def test_diagnostics_use_the_cleaner_that_found_the_graph_also_once_it_is_saved(stably):
    twice = pd.concat([pd.DataFrame(frame())] * 2)
    for cleaner, rows in ("likelihood", 120), (None, 240):
        method = {"use": "likelihood", "cleaner": cleaner, "row_model": None}
        if stably:
            result = andrey_core.stability(twice, method=method, n_subsamples=2, workers=1)
        else:
            result = andrey_core.discover(twice, method=method)
        result.save("graph.json")
        for diagnosed in result.diagnose(), load("graph.json").diagnose(twice):
            assert diagnosed.diagnostics.findings["rows"] == rows


def test_diagnostics_use_the_row_model_that_found_the_graph():
    result = andrey_core.discover(frame(), row_model=LoudRows())
    with pytest.raises(AskedError):
        result.diagnose()
