"""``discover``, ``direction`` and ``run``. Each states a pipeline, runs it and prints the result.

The library is imported inside the functions, so that ``--help`` loads no NumPy.
"""

import sys
from collections.abc import Callable
from contextlib import redirect_stdout
from typing import Any

import click

from andrey_cli.options import example_option, fit_options, pipeline_keys
from andrey_cli.parts import PARTS
from andrey_core.defaults import DEFAULTS
from andrey_core.errors import UsageError

SET_A_PARAMETER = "Set a parameter of the method, as in pruner.alpha=0.01. Repeatable."


@click.command()
@click.argument("file", required=False)
@example_option
@fit_options("The estimator; likelihood unless given. See `list estimator`.", SET_A_PARAMETER)
def discover(file: str | None, style: str, **options: Any) -> None:
    """Find the causal graph of a table.

    FILE is CSV, TSV or other delimited text (gzipped or not), Excel or Parquet, with a row for
    each sample. - is standard input.
    """
    _show(lambda: _fit(file, options, pair=False), style)


@click.command()
@click.argument("file", required=False)
@click.argument("names", nargs=-1, metavar="[X Y]")
@example_option
@fit_options(
    "The estimator; pair_likelihood unless given. See `list estimator`.",
    SET_A_PARAMETER,
    without=("focus", "hidden", "max_lag", *PARTS),
)
def direction(file: str | None, names: tuple[str, ...], style: str, **options: Any) -> None:
    """Tell which of two columns causes the other.

    X and Y name the columns, unless FILE has only two. - is standard input.
    """
    if options["example"] and file:
        names = (file, *names)
        file = None
    if len(names) not in (0, 2) or (names and options["columns"]):
        raise click.UsageError("Name two columns, once: andrey-kit direction FILE X Y")
    options["columns"] = names or options["columns"]
    _show(lambda: _fit(file, options, pair=True), style)


@click.command()
@click.argument("file")
@fit_options(
    "Replace the pipeline's estimator.",
    "Replace a key of the pipeline, as in estimator.pruner.alpha=0.01. Repeatable.",
)
def run(file: str, style: str, **options: Any) -> None:
    """Run a pipeline, or repeat a saved result.

    FILE is a pipeline in TOML, or a result saved as .json. Options replace what it says.
    """
    from andrey_cli import pipeline

    _show(lambda: pipeline.run(file, pipeline_keys(options)), style)


def _fit(file: str | None, options: dict[str, Any], pair: bool) -> Any:
    if (file is None) == (options["example"] is None):
        raise click.UsageError("Give either a FILE (- is standard input), or --example greenhouse.")
    from andrey_cli.pipeline import Pipeline, execute
    from andrey_core.fitting import require_verdict

    document = {"data": file, "estimator": DEFAULTS["direction" if pair else "discover"]}
    try:
        pipeline = Pipeline.of(document, pipeline_keys(options, "estimator."))
        if pair:
            require_verdict(pipeline.estimator)
        return execute(pipeline)
    except UsageError as error:
        # The user wrote options, and never saw the pipeline's keys.
        error.path = error.path[1:]
        raise


def _show(work: Callable[[], Any], style: str) -> None:
    from andrey_cli.printing import print_outcome
    from andrey_cli.progress import progress_bar

    try:
        # What a plugin prints must not end up in the JSON.
        with progress_bar(), redirect_stdout(sys.stderr):
            outcome = work()
    except BaseException as error:
        if (finished := getattr(error, "result", None)) is not None:
            print_outcome(finished, style)
        raise
    print_outcome(outcome, style)
