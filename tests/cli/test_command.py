import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import attrs
import pandas as pd
import pytest
from andrey_cli.main import main
from andrey_cli.printing import print_outcome
from andrey_cli.progress import ProgressBar
from click.testing import CliRunner
from rich.progress import Progress
from toy_estimators import frame

import andrey_core
from andrey_core import Result, load, observing, registry, stage
from andrey_core.graph import Edge, Graph

COMMAND = [sys.executable, "-c", "from andrey_cli.main import main; main()"]


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(frame()).to_csv("plant.csv", index=False)


def kit(line, **options):
    return CliRunner().invoke(main, line, catch_exceptions=False, **options)


def printed(line, **options):
    done = kit(line, **options)
    assert done.exit_code == 0, done.stderr
    return json.loads(done.stdout)


def test_the_defaults_are_the_library_s():
    assert printed("discover plant.csv")["config"]["estimator"]["use"] == "andrey-kit:likelihood"
    pair = printed("direction plant.csv b a")
    assert pair["config"]["estimator"]["use"] == "andrey-kit:pair_likelihood"
    assert pair["labels"] == ["b", "a"]


def test_every_option_reaches_the_fit_and_the_result_runs_again():
    Path("known.txt").write_text("requiredirect\nc b")
    first = printed(
        "discover plant.csv -m order_and_prune --set pruner.alpha=.2 --drop d --seed 5 "
        "-k known.txt --stability 2 --workers 1 -o graph.json -o edges.csv"
    )
    outer = first["config"]["estimator"]
    assert (outer["n_subsamples"], outer["workers"]) == (2, 1)
    assert (outer["estimator"]["pruner"]["alpha"], first["config"]["seed"]) == (0.2, 5)
    assert ("c", "b", "directed") in load("graph.json").structure.oriented_edges()
    assert len(pd.read_csv("edges.csv")) == len(first["edges"])
    assert printed("run graph.json") == first


def test_knowledge_focus_and_leaning_are_saved_and_run_again():
    Path("known.toml").write_text('last = ["d"]\nhidden = []')
    first = printed(
        "discover plant.csv -m score_matching -k known.toml --first B --before a,c --focus a "
        "--time false --leaning -o graph.json"
    )
    known = {key: value for key, value in first["config"]["knowledge"].items() if value}
    assert known == {"first": ["b"], "last": ["d"], "before": [["a", "c"]]}
    assert [first["config"][key] for key in ("focus", "time", "leaning")] == ["a", False, True]
    assert all("a" in (edge["cause"], edge["effect"]) for edge in first["edges"])
    assert printed("run graph.json") == first


def test_a_readers_guesses_can_be_overridden_and_the_result_runs_again():
    Path("odd.csv").write_text(
        "Title\n" + Path("plant.csv").read_text().replace(",", "|") + "1|2|3|gone\n"
    )
    first = printed(
        "discover odd.csv --separator | --header 2 --empty gone --kind a=number -o graph.json"
    )
    assert first["config"]["reading"] == {
        "separator": "|",
        "header": 2,
        "empty": ["gone"],
        "kinds": {"a": "number"},
    }
    assert first["metadata"]["rows"] == 121
    assert printed("run graph.json") == first


def test_the_table_ends_with_options_that_settle_the_edge_either_way():
    line = "discover plant.csv --columns a,b --format table"
    options = [each.partition(":")[2] for each in kit(line).stdout.splitlines()[-2:]]
    edges = [printed(f"{line} {option} --format json")["edges"] for option in options]
    assert {(edge["cause"], edge["orientation"]) for [edge] in edges} == {
        ("a", "given"),
        ("b", "given"),
    }


def test_diagnostics_silence_no_warning():
    pd.DataFrame(frame(40)).to_csv("few.csv", index=False)
    with pytest.warns(UserWarning, match="too few"):
        andrey_core.run({"data": "few.csv", "estimator": "score_matching", "diagnostics": True})


@pytest.mark.parametrize(
    "text",
    ["seed = " + "9" * 5000, "a = " + "[" * 5000, "estimator" + ".estimator" * 2000 + " = 1"],
    ids=len,
)
@pytest.mark.parametrize("line", ["run odd.toml", "discover plant.csv -k odd.toml"])
def test_a_monstrous_file_gets_a_short_message(text, line):
    Path("odd.toml").write_text(text)
    done = kit(line)
    assert done.exit_code in (2, 3)
    assert len(done.stderr) < 300


def test_completion_after_a_mistyped_command_is_quiet():
    shell = {"_MAIN_COMPLETE": "bash_complete", "COMP_WORDS": "main discovr --", "COMP_CWORD": "2"}
    done = kit("", env=shell)
    assert (done.exit_code, done.stderr) == (0, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("line", ["--help", "describe pruner cam --format table"])
def test_a_full_standard_output_gets_one_message(line):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *line.split()], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr[:31], done.stderr.count(b"\n")) == (
        1,
        b"Error: Cannot print the output:",
        1,
    )


def test_the_version():
    assert andrey_core.__version__ in kit("--version").stdout


def test_standard_input_and_examples():
    piped = printed("discover - -m score_matching", input=Path("plant.csv").read_text())
    assert piped["edges"] == printed("discover plant.csv -m score_matching")["edges"]
    pair = printed("direction --example greenhouse humidity mildew -m loci")
    assert pair["labels"] == ["humidity", "mildew"]


def test_diagnostics_are_in_a_report_and_elsewhere_on_request():
    assert "diagnostics" not in printed("discover plant.csv -o report.html")["metadata"]
    found = printed("discover plant.csv --diagnostics")["metadata"]["diagnostics"]
    assert len(found["columns"]) > 0
    assert "How well the graph fits" in Path("report.html").read_text(encoding="utf-8")


def test_a_comparison_prints_both_ways():
    Path("true.csv").write_text("cause,effect\na,b")
    Path("both.toml").write_text(
        'data = "plant.csv"\ntruth = "true.csv"\nestimators = ["score_matching", "order_and_prune"]'
    )
    assert [each["missing"] for each in printed("run both.toml")["scores"]] == [0, 0]
    text = kit("run both.toml --format table").stdout
    assert "Where they agree" in text
    assert "Against the true graph" in text
    assert "edges" in printed("run both.toml --method score_matching")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("discovr", 2, "Did you mean 'discover'"),
        ("discover", 2, "--example greenhouse"),
        ("discover absent.csv", 2, "No such file"),
        ("discover .", 2, "Is a directory"),
        ("discover --example greenhose", 2, "Did you mean 'greenhouse'"),
        ("discover plant.csv -m scor_matching", 2, "Did you mean 'score_matching'"),
        ("discover plant.csv -m score_matching --set alpa=1", 2, "Error: alpa: "),
        ("discover plant.csv -m score_matching --set alpha=low", 2, "got 'low'"),
        ("discover plant.csv --set alpha", 2, "KEY=VALUE"),
        ("discover plant.csv -k a.toml -k b.toml", 2, "give it once"),
        ("discover plant.csv -o plant.csv", 2, "never overwritten"),
        ("discover plant.csv --drop e", 2, "no column 'e'"),
        ("direction plant.csv a", 2, "Name two columns"),
        ("direction plant.csv a b -m score_matching", 2, "Use discover"),
        ("direction plant.csv -m loci", 3, "exactly 2 columns"),
        ("list estimaters", 2, "Did you mean 'estimator'"),
        ("describe pruner can", 2, "Did you mean 'cam'"),
        ("run plant.csv", 2, "not valid TOML"),
        ("discover plant.csv --max-lag 2 -m loci", 2, "no parameter 'max_lag'"),
        ("discover plant.csv --first aa", 2, "Did you mean 'a'"),
        ("discover plant.csv --before a", 2, "two columns or more"),
        ("discover plant.csv --focus a,b", 2, "one column"),
        ("discover plant.csv --targets a", 2, "VALUE=A,B"),
        ("discover plant.csv --time true -m score_matching", 2, "likelihood, can"),
        pytest.param(f"discover plant.csv --seed {'9' * 4000}", 2, "2**128", id="long seed"),
        pytest.param(
            f"discover plant.csv --set workers={'9' * 5000}", 2, "accepts", id="long number"
        ),
        pytest.param(f"discover plant.csv --set workers=0x{'f' * 5000}", 2, "2**128", id="hex"),
        pytest.param(f"discover plant.csv --set {'a.' * 5000}b=1", 2, "nested", id="deep key"),
        pytest.param(f"discover plant.csv --set a={'[' * 99}{']' * 99}", 2, "nested", id="deep"),
        ("discover stray.csv", 3, "'\\x1b[2J' in data row 2"),
        ("discover plant.csv -k stray.csv", 3, "Line 1"),
    ],
)
def test_a_mistake_gets_one_message(line, status, message):
    Path("stray.csv").write_text("a,b\n1,2\n3,\x1b[2J\n5,6")
    done = kit(line)
    assert (done.exit_code, done.stdout, done.stderr.count("Error")) == (status, "", 1)
    assert message in done.stderr


def test_the_table_shows_doubt_and_keeps_names_as_text(capsys):
    labels = ("[red]a[/red] :smile:", "b\x1b[2J", "c", "site")
    result = Result(
        structure=Graph(labels, [Edge(0, 1, 0.5, "undecided"), Edge(1, 2, 0.5, "supported")]),
        ordering=range(4),
        metadata={"set_aside": [{"column": "site", "reason": "It is constant."}]},
    )
    print_outcome(result, "table")
    text = " ".join(capsys.readouterr().out.split())
    assert "[red]a[/red] :smile: -?- b\\x1b[2J" in text
    assert "--> c" in text
    assert "'site': It is constant." in text


def test_the_bar_follows_nested_stages_of_one_name():
    bars = Progress()
    with observing(ProgressBar(bars)), stage("fit", 5) as outer:
        with stage("fit", 3) as inner:
            inner(2)
            assert [task.completed for task in bars.tasks] == [0, 2]
        outer()
        assert [task.completed for task in bars.tasks] == [1]
    assert bars.tasks == []


def test_list_and_describe():
    assert {"cam", "likelihood"} <= {each["name"] for each in printed("list pruner")}
    alpha = next(p for p in printed("describe pruner cam")["parameters"] if p["name"] == "alpha")
    assert alpha["default"] == 0.001
    assert alpha["meaning"] in kit("describe pruner cam --format table").stdout


@attrs.frozen
class Raises:
    def command(self):
        raise RuntimeError("no command today")


@pytest.mark.parametrize("target", ["absent_module:Command", "json:loads", f"{__name__}:Raises"])
def test_a_broken_command_harms_no_other(monkeypatch, target):
    strangers = [
        registry.Provider("command", name, "stranger", "1", target) for name in ("odd", "list")
    ]
    scan = registry.Scan((*registry.scan().providers, *strangers), {})
    monkeypatch.setattr(registry, "scan", lambda: scan)
    assert "Unavailable" in kit("--help").stdout
    assert "odd" in {each["name"] for each in printed("list command")}
    done = kit("odd --anything")
    assert done.exit_code == 2
    assert "odd" in done.stderr


def test_a_file_on_standard_input_is_not_overwritten():
    with Path("plant.csv").open() as table:
        line = [*COMMAND, "discover", "-", "-o", "plant.csv"]
        done = subprocess.run(line, stdin=table, capture_output=True, text=True)
    assert "never overwritten" in done.stderr


def test_help_imports_no_numpy():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], "--help"], capture_output=True, text=True
    )
    assert "simulate" in done.stdout
    assert "numpy" not in done.stderr


@pytest.mark.skipif(os.name != "posix", reason="needs signals and named pipes")
def test_an_interruption_ends_cleanly():
    os.mkfifo("slow.csv")
    process = subprocess.Popen(
        [*COMMAND, "discover", "slow.csv", "-o", "graph.json"],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with Path("slow.csv").open("w"):  # returns once the command is reading
        process.send_signal(signal.SIGINT)
    assert (process.communicate()[1], process.returncode) == (b"Interrupted.\n", 130)
    assert not Path("graph.json").exists()


@pytest.mark.parametrize("style", ["json", "table"])
def test_a_closed_pipe_ends_quietly(style):
    reader, writer = os.pipe()
    os.close(reader)
    line = [*COMMAND, "describe", "pruner", "cam", "--format", style]
    done = subprocess.run(line, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert done.stderr == b""
