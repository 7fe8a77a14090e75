"""Prints a result or a comparison."""

import click
import pandas as pd
from rich.console import Console

from andrey_cli import terminal
from andrey_cli.pipeline import Comparison
from andrey_core.config import build
from andrey_core.registry import builtin
from andrey_core.result import Result

UNDECIDED_STYLE = "yellow italic"


def print_outcome(outcome: Result | Comparison, style: str) -> None:
    if isinstance(outcome, Comparison) and style == "json":
        click.echo(outcome.to_json(), nl=False)
    elif isinstance(outcome, Comparison):
        _print_comparison(outcome, terminal.console())
    elif style == "json":
        click.echo(build("exporter", builtin("json")).export(outcome).decode(), nl=False)
    else:
        _print_result(outcome, terminal.console())


def _print_result(result: Result, console: Console) -> None:
    words = result.describe(python=False)
    console.print(*words.headlines, sep="\n", style="" if result.verdict else "bold")
    if words.edges:
        header, *rows = words.edges
        grid = terminal.table(header, rows)
        for line, row in zip(grid.rows, rows, strict=True):
            if ("orientation", "undecided") in zip(header, row, strict=True):
                line.style = UNDECIDED_STYLE
        console.print("", grid)
    for paragraph in words.paragraphs.values():
        console.print("", *paragraph, sep="\n")
    if "scores" in result.metadata:
        _print_frame("Against the true graph", pd.DataFrame([result.metadata["scores"]]), console)
    if questions := words.questions:
        console.print(f"\n{questions[0]}", style="bold")
        # An option that is folded at the window's edge could not be copied.
        console.print(*questions[1:], sep="\n", soft_wrap=True)


def _print_comparison(comparison: Comparison, console: Console) -> None:
    for name, result in comparison.results.items():
        words = result.describe(python=False)
        console.print(f"{name}: {' '.join(words.headlines)}", style="bold")
        for topic, paragraph in words.paragraphs.items():
            # The legend is of signs that the agreement table does not use.
            for line in paragraph if topic != "legend" else ():
                console.print(f"  {line}")
    _print_frame("Where they agree", comparison.agreement, console)
    if (scores := comparison.scores) is not None:
        _print_frame("Against the true graph", scores, console)


def _print_frame(title: str, frame: pd.DataFrame, console: Console) -> None:
    console.print(f"\n{title}", style="bold")
    cells = frame.map(lambda cell: f"{cell:.2f}" if isinstance(cell, float) else cell)
    rows = cells.where(frame.notna(), "").to_numpy()
    console.print(terminal.table(list(frame.columns), rows))
