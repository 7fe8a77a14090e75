import os

import pytest
from andrey_report.saved import JsonExporter
from made_up_results import random_result

from andrey_core import ConfigError, registry
from andrey_core.files.outputs import check_outputs, exporter_for, write_whole
from andrey_core.testing import samples


@pytest.fixture
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "table.csv"
    path.write_text("a,b\n1,2\n")
    return path


@pytest.mark.parametrize("alias", ["table.csv", "sub/../table.csv", "soft.csv", "hard.csv"])
def test_an_input_is_not_overwritten_under_any_name(table, alias):
    (table.parent / "sub").mkdir()
    (table.parent / "soft.csv").symlink_to(table)
    (table.parent / "hard.csv").hardlink_to(table)
    with pytest.raises(ConfigError, match="never overwritten"):
        write_whole(alias, b"lost", inputs=[table], overwrite=True)
    assert table.read_text() == "a,b\n1,2\n"


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_failed_write_leaves_the_old_file_and_no_other(table, monkeypatch, failure):
    def fail(_):
        raise failure

    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises((ConfigError, KeyboardInterrupt)):
        write_whole(table, b"new", overwrite=True)
    assert table.read_text() == "a,b\n1,2\n"
    assert list(table.parent.iterdir()) == [table]


def test_a_private_file_stays_private_and_a_link_stays_a_link(table):
    table.chmod(0o600)
    link = table.with_name("link.csv")
    link.symlink_to(table)
    write_whole(link, b"new", overwrite=True)
    assert link.is_symlink()
    assert (table.read_bytes(), table.stat().st_mode & 0o777) == (b"new", 0o600)


@pytest.mark.parametrize(
    ("paths", "cause"),
    [
        (["absent/graph.json"], "folder does not exist"),
        (["."], "is a folder"),
        (["a.json", "./a.json"], "twice"),
        (["x" * 300 + ".json"], "too long"),
    ],
)
def test_paths_that_cannot_be_written_are_refused(table, paths, cause):
    with pytest.raises(ConfigError, match=cause):
        check_outputs(paths)


def test_the_extension_chooses_the_exporter():
    assert exporter_for("graph.JSON") == JsonExporter()
    with pytest.raises(ConfigError, match=r"must end in one of .*\.json"):
        exporter_for("graph.docx")


@pytest.mark.parametrize("extension", [each.name for each in registry.providers("exporter")])
def test_only_an_earlier_output_is_replaced_unasked(tmp_path, extension):
    path = tmp_path / f"mine.{extension}"
    path.write_text('{"a": 1}\ncause,effect\n<svg><html> digraph {} graph [ ]')
    first, second = random_result("abc", 2), random_result("abcd", 3)
    with pytest.raises(ConfigError, match="--overwrite"):
        first.save(path)
    assert path.read_text().startswith('{"a": 1}')
    first.save(path, overwrite=True)
    before = path.read_bytes()
    second.save(path)
    assert path.read_bytes() != before


def test_a_file_with_the_same_content_or_none_loses_nothing(table):
    write_whole(table, table.read_bytes())
    table.write_text("")
    write_whole(table, b"new")
    assert table.read_bytes() == b"new"


def test_every_printed_result_is_known_as_ours_and_prose_is_not(tmp_path):
    path = tmp_path / "notes.txt"
    for result in samples.varied_results().values():
        result.save(path)
        check_outputs([path])
    path.write_text("Smoking causes cancer. Ask why.")
    with pytest.raises(ConfigError, match="--overwrite"):
        check_outputs([path])
