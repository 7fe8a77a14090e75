"""The contracts of the components around a fit: those that read, show and write."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import pandas as pd
from click.testing import CliRunner

from andrey_core.description import Description
from andrey_core.errors import DataError
from andrey_core.knowledge import Knowledge
from andrey_core.named_graph import NamedGraph
from andrey_core.protocols import Cleaned
from andrey_core.sections import Diagnostics
from andrey_core.table import Table
from andrey_core.testing import samples
from andrey_core.testing.subject import Arguments, Subject, expect, raises


def diagnose_arguments(seed: int) -> Arguments:
    return samples.table(seed), samples.result(seed)


def clean_arguments(seed: int) -> Arguments:
    return samples.table(seed), np.zeros(len(samples.LABELS), bool)


def valid_cleaning(subject: Subject) -> None:
    """It returns a Cleaned with the table's rows and columns."""
    table, needed = subject.arguments(0)
    cleaned = subject(table, needed)
    expect(isinstance(cleaned, Cleaned), "It does not return a Cleaned.")
    expect(
        (cleaned.table.labels, cleaned.table.shape[0]) == (table.labels, table.shape[0])
        and len(cleaned.copies) == table.shape[0],
        "It changes the table's rows or columns. Empty a cell, or set a column aside, instead.",
    )


def valid_knowledge(subject: Subject) -> None:
    """It reads the sample file as Knowledge."""
    expect(isinstance(subject.on_sample(), Knowledge), "It does not return a Knowledge.")


def valid_graph(subject: Subject) -> None:
    """It reads the sample file as a NamedGraph."""
    expect(isinstance(subject.on_sample(), NamedGraph), "It does not return a NamedGraph.")


def valid_parse(subject: Subject) -> None:
    """It returns a Table of the same rows and columns, with numbers and empty cells unchanged."""
    [frame] = subject.arguments(0)
    table = subject(frame)
    expect(
        isinstance(table, Table) and (table.labels, table.values.shape) == ((*frame,), frame.shape),
        "It does not return a Table with the frame's rows and columns.",
    )
    expect(
        np.array_equal(table.values[:, 0], frame.iloc[:, 0], equal_nan=True),
        "It changes a column of plain numbers, or fills its empty cells.",
    )
    for column, values in zip(table.columns, table.values.T, strict=True):
        expect(
            column.kind != "category"
            or {*values[~np.isnan(values)]} <= {*range(len(column.levels))},
            f"The values of the category {column.label!r} are not indices into its levels.",
        )


def words_any_answer(subject: Subject) -> None:
    """It returns a Description with a headline for every kind of result and of effect."""
    described = {name: subject(each, False) for name, each in samples.varied_results().items()}
    expect(hasattr(subject.component, "word_effect"), "It lacks the method word_effect.")
    for name, effect in samples.varied_effects().items():
        described[name] = subject.component.word_effect(effect)
    for name, words in described.items():
        expect(
            isinstance(words, Description) and words.headlines,
            f"It returns no Description with a headline for {name}.",
        )
        expect(len({*map(len, words.edges)}) < 2, f"The rows of edges differ in length for {name}.")


def nonsense_refused(subject: Subject) -> None:
    """A file in no format raises DataError, rather than passing for an empty one."""
    with TemporaryDirectory() as folder:
        path = Path(folder, "nonsense")
        path.write_text("}{ ]= this is no knowledge <\n", encoding="utf-8")
        expect(raises((DataError,), subject, path), "It reads nonsense without complaint.")


def exports_any_result(subject: Subject) -> None:
    """It returns bytes for pairs and every kind of graph, with and without edges or a table."""
    _expect_of_every_result(subject, bytes)


def plots_any_result(subject: Subject) -> None:
    """It returns a Figure for pairs and every kind of graph, with and without edges or a table."""
    from matplotlib.figure import Figure

    _expect_of_every_result(subject, Figure)


def _expect_of_every_result(subject: Subject, wanted: type) -> None:
    for name, result in samples.varied_results().items():
        expect(isinstance(subject(result), wanted), f"It returns no {wanted.__name__} for {name}.")


def valid_findings(subject: Subject) -> None:
    """It returns a dict of plain values that a result can save and print."""
    table, result = subject.arguments(0)
    findings = subject(table, result)
    expect(
        isinstance(findings, dict) and not raises((TypeError,), json.dumps, findings),
        "It does not return a dict of the types that JSON has.",
    )
    expect(
        not raises((KeyError, TypeError), Diagnostics, findings),
        "Its 'columns' is not a list of dicts that each have a 'summary'.",
    )


def valid_table(subject: Subject) -> None:
    """It returns a DataFrame that the methods can read."""
    frame = subject.on_sample()
    expect(isinstance(frame, pd.DataFrame), "It does not return a DataFrame.")
    expect(Table.from_data(frame).shape[1] > 1, "Its table has fewer than two columns.")


def valid_command(subject: Subject) -> None:
    """It returns a click command that can show its help."""
    command = subject.on_sample()
    expect(isinstance(command, click.Command), "It does not return a click.Command.")
    expect(command.help, "Its command has no help text.")
    expect(CliRunner().invoke(command, ["--help"]).exit_code == 0, "Its --help fails.")
