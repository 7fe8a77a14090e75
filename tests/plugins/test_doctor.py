"""Real faulty distributions on the path of a real process."""

import json
import os
import re
import subprocess
import sys

import pytest

ORDERER = '''
import attrs
from andrey_core.protocols import Ordering
print("chatter on import")

@attrs.frozen(kw_only=True)
class Component:
    """Keeps the columns as they come."""
    protocol_version = {}
    def order(self, table, knowledge, seed):
        return Ordering(order=range(table.shape[1]))
'''
# A distribution's name: its entry point, its module's source, and what the doctor says of it.
FAULTY = {
    "broken": ("orderer broken", "import absent_library", "absent_library.*Reinstall or remove"),
    "exits": ("command exits", "raise SystemExit(9)", "SystemExit: 9.*Reinstall or remove"),
    "future": ("orderer future", ORDERER.format(99), "protocol version 99.*Install releases"),
    "shapeless": ("pruner shapeless", ORDERER.format(1), "the method prune.*authors of shapeless"),
    "rival": ("orderer score_jacobian", ORDERER.format(1), "Write .* or 'rival:score_jacobian'"),
    "typo": ("ordrer typo", ORDERER.format(1), "unknown kind 'ordrer'. Did you mean 'orderer'"),
    "usurper": ("command doctor", "", "andrey-kit's own.*'usurper:doctor'"),
    "garbled": ("orderer garbled", "", "garbled-1.0.dist-info cannot be read.*delete that folder"),
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    for name, (entry_point, source, _) in FAULTY.items():
        kind, component = entry_point.split()
        (folder / f"plugin_{name}.py").write_text(source)
        info = folder / f"{name}-1.0.dist-info"
        info.mkdir()
        (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        line = "no equals sign" if name == "garbled" else f"{component} = plugin_{name}:Component"
        (info / "entry_points.txt").write_text(f"[andrey_core.{kind}]\n{line}\n")
    return folder


def run(line, site=None):
    return subprocess.run(
        [sys.executable, "-c", "from andrey_cli.main import main; main()", *line.split()],
        env=os.environ | ({"PYTHONPATH": str(site)} if site else {}),
        cwd=site,
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def diagnosis(site):
    return run("doctor", site)


def test_a_sound_installation_has_no_problems():
    done = run("doctor")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "No problems.")
    assert all(word in done.stdout for word in ("andrey-kit 0.", "numpy", "Python", "processor"))


@pytest.mark.parametrize("name", FAULTY)
def test_each_fault_is_given_with_its_cause_and_cure(diagnosis, name):
    assert diagnosis.returncode == 1
    assert re.search(FAULTY[name][2], diagnosis.stdout)
    assert "chatter" not in diagnosis.stdout


def test_none_disturbs_a_run_that_does_not_use_it(site):
    line = "discover --example greenhouse --method score_matching"
    outputs = "".join(f" -o graph.{ending}" for ending in ("json", "csv"))
    beside, alone = run(line + outputs, site), run(line)
    assert beside.returncode == 0, beside.stderr
    assert json.loads(beside.stdout) == json.loads(alone.stdout)
    assert "simulate" in run("--help", site).stdout


def test_using_a_broken_plugin_is_one_message(site):
    done = run("check orderer broken", site)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert "absent_library" in done.stderr


def test_check_fails_an_installed_plugin_that_ignores_knowledge(site):
    done = run("check orderer rival:score_jacobian", site)
    assert done.returncode == 1
    assert "FAIL  knowledge_honoured" in done.stdout
    assert "fails 1 of" in done.stdout
