import json
import subprocess
import sys
from pathlib import Path

import pytest
from andrey_bench.example import Greenhouse
from andrey_bench.mechanisms import FAMILIES
from click.testing import CliRunner

import andrey_core
from andrey_core.cli.main import main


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
    command = ["-X", "importtime", "-c", "from andrey_core.cli.main import main; main()"]
    done = subprocess.run(
        [sys.executable, *command, "simulate", "--help"], capture_output=True, text=True, check=True
    )
    assert "numpy" not in done.stderr
    assert {line.split()[0] for line in done.stdout.splitlines() if line.strip()} >= set(FAMILIES)
