"""The ways in and out: arguments, saved results, pipelines, the command, and the words."""

import json

import numpy as np
import pandas as pd
import pytest
from andrey_cli.main import main
from click.testing import CliRunner

from andrey_core import ConfigError, DataError, Effect, Knowledge, discover, effect, load, run
from andrey_core.effects import Contrast, Estimate


@pytest.fixture
def frame(tmp_path, monkeypatch):
    z, x, y = np.random.default_rng(0).normal(size=(3, 1000))
    made = pd.DataFrame({"the age": z, "x": z + x, "y": 3 * z + x + y}).round(4)
    monkeypatch.chdir(tmp_path)
    made.to_csv("t.csv", index=False)
    return made


def command(line, *more, status=0):
    done = CliRunner().invoke(main, ["effect", *line.split(), *more], catch_exceptions=False)
    assert done.exit_code == status, done.output
    return done


def test_a_table_a_result_and_a_loaded_result_agree(frame):
    known = Knowledge(first=["the age"])
    result = discover(frame, knowledge=known)
    result.save("r.json")
    expected = effect(frame, "x", "y", knowledge=known).estimate
    assert effect(result, "X", 2).estimate == expected
    assert effect(frame.iloc[:, ::-1], "x", "y", graph=load("r.json")).estimate == expected
    with pytest.raises(ConfigError, match="holds no rows"):
        effect(load("r.json"), "x", "y")
    with pytest.raises(DataError, match="'the age'"):
        effect(frame[["x", "y"]], "x", "y", graph=result)
    with pytest.raises(ConfigError, match="whole result"):
        effect(result.around("x"), "x", "y")


@pytest.mark.parametrize(
    "arguments, message",
    [
        ({"outcome": "yy"}, "Did you mean 'y'"),
        ({"outcome": "x"}, "given as both"),
        ({"outcome": 1.5}, "name or index"),
        ({"before": ["teh age"]}, "Did you mean 'the age'"),
        ({"adjust_for": ["y"]}, "is the cause or the outcome"),
        ({"lag": -1}, "0 or more"),
        ({"baseline": [0]}, "one of the column's values"),
        ({"estimator": "doubly"}, "doubly_robust"),
        ({"knowledge": "k.toml"}, "read_knowledge"),
        ({"graph": "r.json"}, "Give a Result"),
    ],
)
def test_a_bad_argument_is_named(frame, arguments, message):
    with pytest.raises((ValueError, TypeError), match=message):
        effect(frame, **{"cause": "x", "outcome": "y"} | arguments)


def test_another_estimator_gets_the_chosen_columns(frame):
    class Counter:
        def estimate(self, study, seed):
            count = study.covariates.shape[1]
            return Estimate(contrasts=(Contrast(estimate=count, low=0, high=study.rows),))

    found = effect(frame, "x", "y", before="the age", estimator=Counter())
    assert (found.estimate, found.high) == (1, 1000)


def test_a_pipeline_saves_its_effects_and_repeats_them(frame):
    asked = {"cause": "x", "outcome": "y", "before": ["the age"]}
    result = run({"data": "t.csv", "effects": [asked], "outputs": ["r.json"]})
    assert result.effects[0].estimate == pytest.approx(1, abs=0.1)
    assert load("r.json").effects == result.effects == run("r.json").effects


def test_the_command_asks_a_question_whose_answer_settles_it(frame):
    printed = command("t.csv x y --format table").stdout
    assert "anything from" in printed and "--before 'the age,x'" in printed
    settled = json.loads(command("t.csv x y --before", "the age,x").stdout)
    assert settled["estimate"] == pytest.approx(1, abs=0.1)
    assert settled["adjusted_for"] == ["the age"] and "raises 'y'" in settled["sentence"]
    assert json.loads(command("t.csv x y --adjust-for none").stdout)["low"] > 1.8


def test_the_command_writes_a_result_and_reads_one(frame, tmp_path):
    first = json.loads(command("t.csv x y -o r.json --first", "the age").stdout)
    assert load("r.json").effects[0].estimate == first["estimate"]
    assert run("r.json").effects[0].estimate == first["estimate"]
    assert json.loads(command("r.json x y").stdout)["estimate"] == first["estimate"]
    assert "is an input" in command("r.json x y -o r.json", status=2).stderr
    (tmp_path / "t.csv").rename("moved.csv")
    assert "--data PATH" in command("r.json x y", status=2).stderr
    assert command("r.json x y --data moved.csv").stderr == ""
    frame.head(500).to_csv("half.csv", index=False)
    assert "data differ" in command("r.json x y --data half.csv").stderr


@pytest.mark.parametrize(
    "numbers, words",
    [
        ((1794.3, 550.6, 3038.1), "raises 'y' by 1,794 on average (95% interval 551 to 3,038)"),
        ((-0.00123, -0.00151, -0.00095), "lowers 'y' by 0.00123 on average (95% interval 0.00095 "),
        ((-0.001, -1, 1), "changes 'y' by 0.0 on average (95% interval -1.0 to 1.0)"),
        ((2e20, 1e20, 3e20), "by 2e+20 on"),
        ((None, 1, 2), "by anything from 1.0 to 2.0"),
    ],
)
def test_numbers_are_written_as_precisely_as_they_are_known(numbers, words):
    contrast = Contrast(**dict(zip(("estimate", "low", "high"), numbers, strict=True)))
    assert words in Effect(cause="x", outcome="y", contrasts=[contrast]).sentence


@pytest.mark.parametrize("scale, words", [(1e4, "Each 10,000 more"), (0.01, "Each 0.01 more")])
def test_a_sentence_takes_a_step_that_suits_the_cause(frame, scale, words):
    plain, scaled = (effect(frame.assign(x=frame.x * s), "x", "y", before=0) for s in (1, scale))
    assert scaled.sentence == plain.sentence.replace("Each 1 more", words)
    assert scaled.estimate * scale == pytest.approx(plain.estimate)


def test_names_stay_text():
    name = "<b>\x1b[2J"
    contrasts = [Contrast(level=name, estimate=1, low=0.5, high=1.5)]
    found = Effect(cause=name, outcome="y", baseline="a", contrasts=contrasts, notes=[name])
    assert "\x1b" not in str(found) and "<b>" not in found._repr_html_()


def test_a_pipeline_keeps_each_effect_that_it_could_estimate(frame):
    asked = [
        {"cause": c, "outcome": o} for c, o in [("x", "y"), ("x", "the age"), ("the age", "x")]
    ]
    keys = {"data": "t.csv", "first": "the age", "focus": "y", "outputs": ["r.json", "r.html"]}
    with pytest.raises(DataError, match="no such effect") as failure:
        run(keys | {"effects": asked, "leaning": True})
    assert [each.outcome for each in load("r.json").effects] == ["y", "x"]
    assert failure.value.result.config["leaning"]


@pytest.mark.parametrize("name", [None, "day"])
def test_a_loaded_graph_finds_its_time_in_the_index(frame, name):
    dated = frame[:300].set_axis(pd.date_range("2024", periods=300, name=name))
    result = discover(dated, knowledge=Knowledge(first=["the age"]))
    result.save("r.json")
    assert effect(dated, "x", "y", graph=load("r.json")) == effect(result, "x", "y")
