"""The manual's tables of names, keys, options and limits say what the code does."""

import csv
import inspect
import re
from pathlib import Path

import attrs
from andrey_cli import fit
from andrey_cli.main import main
from andrey_cli.pipeline import Pipeline, record
from andrey_readers import records
from toy_estimators import Correlated, frame

import andrey_core
from andrey_core import intake
from andrey_core.files import documents, inputs
from andrey_core.formats import results

DOCS = Path(__file__).parents[2] / "docs"


def rows(page, heading):
    """The cells of each table row under a heading, without the tables' own headers."""
    section = (DOCS / page).read_text(encoding="utf-8").split(f"# {heading}\n")[1].split("\n#")[0]
    lines = re.findall(r"^\| (.*) \|$(?!\n\|-)", section, re.M)
    return [line.split(" | ") for line in lines]


def names(page, *headings):
    firsts = [row[0] for heading in headings for row in rows(page, heading)]
    return {name for cell in firsts for name in re.findall(r"(?:^|, )`([\w-]+)", cell)}


def test_every_public_name_is_listed():
    listed = names("reference.md", "Functions", "Classes", "Errors and warnings")
    assert listed == set(dir(andrey_core))


def test_signatures():
    for call, _ in rows("reference.md", "Functions"):
        name, listed = re.fullmatch(r"`(\w+)(.*)`", call).groups()
        parameters = inspect.signature(getattr(andrey_core, name)).parameters.values()
        bare = [inspect.Parameter(each.name, each.kind) for each in parameters]
        assert listed == str(inspect.Signature(bare))


def test_the_bases_of_errors():
    for name, base, *_ in rows("reference.md", "Errors and warnings"):
        bases = getattr(andrey_core, name.strip("`")).__bases__
        assert base.strip("`") in [each.__name__ for each in bases]


def test_limits():
    assert [int(most.replace(",", "")) for _, most in rows("reference.md", "Limits")] == [
        intake.MOST_TABLE_ROWS,
        intake.MOST_TABLE_COLUMNS,
        records.MOST_LINE_LENGTH,
        csv.field_size_limit(),
        inputs.MOST_TEXT_BYTES,
        documents.MOST_DEPTH,
    ]


def test_the_keys_of_a_saved_result():
    saved = results.to_document(andrey_core.discover(frame(), method=Correlated()))
    keys = {*saved, *saved["config"], *record.RECALLED}
    assert names("reference.md", "The JSON format") == keys
    assert ["`format`", str(results.FORMAT)] in rows("reference.md", "The JSON format")


def test_the_keys_of_a_pipeline():
    assert names("pipelines.md", "Keys") == {*attrs.fields_dict(Pipeline), "stability"} - {
        "wrappers"
    }


def test_commands_and_options():
    assert names("command-line.md", "The command line") <= set(main.list_commands(None))
    options = {flag for each in fit.discover.params for flag in each.opts if flag[0] == "-"}
    assert names("command-line.md", "Options of discover, direction and run") - {"json"} == options
