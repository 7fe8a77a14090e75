import json
import subprocess
import sys
from pathlib import Path

import pytest
from andrey_bench.example import Greenhouse
from andrey_bench.simulation import FAMILY_NAMES, simulate
from andrey_cli.main import main
from click.testing import CliRunner

import andrey_core
from andrey_core.formats.graphs import read_named_graph
from andrey_core.metrics import compare


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    return CliRunner().invoke(main, line.split())


def test_the_example_on_disk_is_the_example():
    assert run("simulate greenhouse -o data.csv --truth truth.csv").exit_code == 0
    assert andrey_core.read_table("data.csv").equals(Greenhouse().table(0))
    assert "humidity,mildew" in Path("truth.csv").read_text().splitlines()


def test_a_table_goes_to_standard_output_unless_named():
    lines = run("simulate linear --rows 20 --columns 3").stdout.splitlines()
    assert (lines[0], len(lines)) == ("x1,x2,x3", 21)


def test_a_saved_result_and_its_edge_list_score_alike():
    run("simulate smooth --rows 300 --columns 4 -o data.csv --truth truth.csv")
    run("discover data.csv --method score_matching -o found.json -o found.csv")
    scores = [json.loads(run(f"evaluate found.{end} truth.csv").stdout) for end in ("json", "csv")]
    assert scores[0] == scores[1]
    assert scores[0]["link_f1"] > 0.5
    assert "SHD        0 " in run("evaluate found.csv found.json --format table").stdout

    Path("truth.csv").write_text("cause,effect\nx1,x22\n")
    misspelt = run("evaluate found.json truth.csv")
    assert misspelt.exit_code == 3
    assert "'x22'" in misspelt.stderr
    assert "Did you mean 'x2'" in misspelt.stderr


def test_a_truth_file_holds_lags_hidden_causes_and_targets():
    run("simulate --lags 2 --hidden 2 --conditions 3 --units 2 -o data.csv --truth truth.csv")
    made = simulate(lags=2, hidden=2, conditions=3, units=2)
    read = read_named_graph("truth.csv")
    assert (read.links, read.hidden) == (made.truth.links, made.truth.hidden)
    assert read.targets == made.targets and len(made.targets) == 3
    scores = compare(read, made.truth)
    assert (scores.lag_f1, scores.hidden_f1, scores.target_f1) == (1, 1, 1)


@pytest.mark.parametrize("option", ["-o mine.csv --truth new.csv", "-o new.csv --truth mine.csv"])
def test_a_users_file_is_replaced_only_if_told(option):
    Path("mine.csv").write_text("x1,x2\n1,2\n")
    refused = run(f"simulate {option}")
    assert refused.exit_code == 2 and "--overwrite" in refused.stderr
    assert Path("mine.csv").read_text() == "x1,x2\n1,2\n" and not Path("new.csv").exists()
    assert run(f"simulate {option} --overwrite").exit_code == 0
    assert len(Path("mine.csv").read_text().splitlines()) > 10
    assert run(f"simulate {option}").exit_code == 0, "the same table again replaces nothing"


def test_a_true_graph_as_people_save_it_scores_the_same():
    Path("found.csv").write_text("cause,effect\nrain,NA\nNA,total\n")
    Path("truth.csv").write_text("\ufeffEffect;Cause\r\nNA;Rain\r\n\r\nTotal;NA\r\n", "utf-8")
    assert json.loads(run("evaluate found.csv truth.csv").stdout)["f1"] == 1


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate greenhous", "Did you mean 'greenhouse'"),
        ("simulate greenhouse --columns 3", "fixed columns"),
        ("simulate --truth truth.csv -o data.xlsx", "must end in .csv"),
        ("simulate heating --lags 2", "drop --lags"),
        ("simulate products --lags 2", "family is one of linear"),
        ("simulate questionnaire --conditions 2", "takes only"),
        ("simulate --truth same.csv -o same.csv", "twice"),
        ("simulate --truth truth.csv --empty 2", "for empty"),
        ("evaluate absent.json absent.csv", "absent.json"),
    ],
)
def test_bad_usage_is_explained_and_writes_nothing(line, message):
    done = run(line)
    assert (done.exit_code, list(Path().iterdir())) == (2, [])
    assert message in done.stderr


def test_help_lists_every_family_without_loading_numpy():
    command = ["-X", "importtime", "-c", "from andrey_cli.main import main; main()"]
    done = subprocess.run(
        [sys.executable, *command, "simulate", "--help"], capture_output=True, text=True, check=True
    )
    assert "numpy" not in done.stderr
    assert {line.split()[0] for line in done.stdout.splitlines() if line.strip()} >= set(
        FAMILY_NAMES
    )
