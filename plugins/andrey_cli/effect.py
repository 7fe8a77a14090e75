"""``effect``. The library is imported inside the function, so that ``--help`` loads no NumPy."""

import json
import sys
from contextlib import redirect_stdout
from typing import Any

import click

from andrey_cli.options import COLUMNS, example_option, fit_options, pipeline_keys

OF_GRAPHS_ONLY = ("focus", "stability", "workers", "scheduler", "diagnostics", "leaning")
OWN_OPTIONS = ("baseline", "event", "lag", "adjust_for", "effect_estimator")


@click.command()
@click.argument("names", nargs=-1, metavar="FILE CAUSE OUTCOME")
@example_option
@click.option(
    "--adjust-for",
    metavar=COLUMNS,
    multiple=True,
    help="Adjust for just these columns; `none` for no column. Unless given, a graph decides.",
)
@click.option("--baseline", metavar="VALUE", help="The value of the cause to compare others with.")
@click.option("--event", metavar="VALUE", help="The value of the outcome whose chance you want.")
@click.option("--lag", type=int, metavar="N", help="In a series, the steps from cause to outcome.")
@click.option(
    "--estimator",
    "effect_estimator",
    metavar="NAME",
    help="What estimates the effect; doubly_robust unless given. See `list effect_estimator`.",
)
@click.option("--data", metavar="FILE", help="The table of a saved result, if it has moved.")
@fit_options(
    "What finds the graph, if one is needed; likelihood unless given.",
    "Set a parameter of that method. Repeatable.",
    without=OF_GRAPHS_ONLY,
)
def effect(names: tuple[str, ...], style: str, **options: Any) -> None:
    """Tell how much a cause changes an outcome.

    FILE is a table (- is standard input), or a result saved as .json, whose graph is then used.
    Say what came first with --first, --before or --knowledge; the graph settles the rest.
    """
    if len(names) != (2 if options["example"] else 3):
        raise click.UsageError(
            "Give FILE CAUSE OUTCOME, or --example greenhouse CAUSE OUTCOME. "
            "Put quotes round a name with spaces."
        )
    from andrey_cli import terminal
    from andrey_cli.pipeline.one_effect import one_effect
    from andrey_cli.progress import progress_bar
    from andrey_core.result import plain

    file, cause, outcome = (None, *names)[-3:]
    asked = {name.removeprefix("effect_"): options.pop(name) for name in OWN_OPTIONS}
    # What a plugin prints must not end up in the JSON.
    with progress_bar(), redirect_stdout(sys.stderr):
        asked |= {"cause": cause, "outcome": outcome}
        found, words, failures = one_effect(file, asked, pipeline_keys(options, "estimator."))
    if style == "json":
        summary = {"sentence": " ".join(words.headlines)}
        summary |= {key: getattr(found, key) for key in ("estimate", "low", "high")}
        click.echo(json.dumps(summary | plain(found), indent=2))
    else:
        headlines, details = "\n".join(words.headlines), "\n".join(words.details)
        terminal.console().print(headlines, style="bold")
        # An option that is folded at the window's edge could not be copied.
        terminal.console().print(f"\n{details}".rstrip(), soft_wrap=True)
    for failure in failures:
        raise failure
