"""Prints a result or a comparison."""

import click
import pandas as pd
from rich.console import Console

from andrey_core import wording
from andrey_core.cli import terminal
from andrey_core.formats.results import to_json
from andrey_core.pipeline import Comparison
from andrey_core.result import Result

UNDECIDED_STYLE = "yellow italic"


def print_outcome(outcome: Result | Comparison, style: str) -> None:
    if style == "json":
        click.echo(to_json(outcome) if isinstance(outcome, Result) else outcome.to_json(), nl=False)
    elif isinstance(outcome, Result):
        _print_result(outcome, terminal.console())
    else:
        _print_comparison(outcome, terminal.console())


def _print_result(result: Result, console: Console) -> None:
    console.print(wording.headline(result), style="" if result.verdict else "bold")
    header, *rows = wording.edge_table(result)
    if wording.lists_edges(result):
        grid = terminal.table(header, rows)
        for line, row in zip(grid.rows, rows, strict=True):
            if row[header.index("orientation")] == "undecided":
                line.style = UNDECIDED_STYLE
        console.print("", grid)
    for paragraph in wording.findings(result):
        console.print("", *paragraph, sep="\n")
    if "scores" in result.metadata:
        _print_frame("Against the true graph", pd.DataFrame([result.metadata["scores"]]), console)
    if questions := wording.questions(result):
        console.print(f"\n{questions[0]}", style="bold")
        # An option that is folded at the window's edge could not be copied.
        console.print(*questions[1:], sep="\n", soft_wrap=True)


def _print_comparison(comparison: Comparison, console: Console) -> None:
    for name, result in comparison.results.items():
        console.print(f"{name}: {wording.headline(result)}", style="bold")
        # The legend is of signs that the agreement table does not use.
        for paragraph in wording.findings(result):
            for line in paragraph if paragraph != wording.legend(result) else ():
                console.print(f"  {line}")
    _print_frame("Where they agree", comparison.agreement, console)
    if (scores := comparison.scores) is not None:
        _print_frame("Against the true graph", scores, console)


def _print_frame(title: str, frame: pd.DataFrame, console: Console) -> None:
    console.print(f"\n{title}", style="bold")
    cells = frame.map(lambda cell: f"{cell:.2f}" if isinstance(cell, float) else cell)
    rows = cells.where(frame.notna(), "").to_numpy()
    console.print(terminal.table(list(frame.columns), rows))
