"""The options that several commands share. Most are keys of a pipeline."""

import sys
import tomllib
from collections.abc import Callable
from typing import Any

import click


def _value(text: str) -> Any:
    """As TOML reads it, where it does; a bare word needs no quotes."""
    words = {"none": None, "null": None, "true": True, "false": False}
    if text.lower() in words:
        return words[text.lower()]
    try:
        return tomllib.loads(f"value = {'0' * text.startswith('.')}{text}")["value"]
    except (tomllib.TOMLDecodeError, RecursionError):
        return text


def _settings(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    settings = {}
    for setting in given:
        key, equals, text = map(str.strip, setting.partition("="))
        if not (key and equals):
            raise click.BadParameter(f"write KEY=VALUE, as in alpha=0.01; got {setting!r}.")
        settings[key] = _value(text)
    return settings


def _once(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> Any:
    """click would keep the last, and so ignore the others in silence."""
    if len(given) > 1:
        raise click.BadParameter("give it once.")
    return given[0] if given else None


def fit_options(method: str, setting: str) -> Callable[[Any], Any]:
    """``method`` and ``setting`` are the help of the two options whose meaning varies."""
    option = click.option
    once: dict[str, Any] = {"multiple": True, "callback": _once}
    options = [
        option("-m", "--method", "estimator", metavar="NAME", help=method, **once),
        option(
            "--set",
            "settings",
            metavar="KEY=VALUE",
            multiple=True,
            callback=_settings,
            help=setting,
        ),
        option(
            "-k",
            "--knowledge",
            metavar="FILE",
            help="What you know already: a TOML or Tetrad file.",
            **once,
        ),
        option(
            "-o",
            "--output",
            "outputs",
            metavar="FILE",
            multiple=True,
            help="Also write a file: .html .json .csv .png .svg .dot .graphml .gml. Repeatable.",
        ),
        option("--columns", metavar="A,B,...", multiple=True, help="Use only these columns."),
        option("--drop", metavar="A,B,...", multiple=True, help="Leave out these columns."),
        option("--sheet", metavar="NAME", help="The sheet of an Excel file."),
        option(
            "--stability",
            type=int,
            metavar="N",
            help="Fit N subsamples too, and count how often each arrow appears.",
        ),
        option("--workers", type=int, metavar="N", help="Processes for the subsamples."),
        option("--scheduler", metavar="ADDRESS", help="Fit the subsamples on this Dask cluster."),
        option(
            "--diagnostics",
            is_flag=True,
            default=None,
            help="Say how well each column is explained. An HTML report always does.",
        ),
        option(
            "--seed", type=int, metavar="N", help="The seed of every random choice; 0 unless given."
        ),
        format_option,
    ]

    def decorate(command: Any) -> Any:
        for each in reversed(options):
            command = each(command)
        return command

    return decorate


format_option = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "json"]),
    default=lambda: "table" if sys.stdout.isatty() else "json",
    help="What to print. By default, a table on a terminal and JSON into a pipe.",
)
example_option = click.option(
    "--example", metavar="NAME", help="Use a built-in table, such as greenhouse, instead of a file."
)
