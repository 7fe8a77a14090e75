"""The options that mean the same in every subcommand."""

import sys

import click

overwrite_option = click.option(
    "--overwrite",
    is_flag=True,
    default=None,
    help="Replace a file even if it is no earlier output.",
)
format_option = click.option(
    "--format",
    "style",
    type=click.Choice(["table", "json"]),
    default=lambda: "table" if sys.stdout.isatty() else "json",
    help="What to print. By default, a table on a terminal and JSON into a pipe.",
)
