"""``simulate`` and ``evaluate``. Their imports wait until they run, so that ``--help`` is quick."""

import json
import sys
from pathlib import Path
from typing import Any

import attrs
import click

from andrey_core.cli.options import format_option, overwrite_option
from andrey_core.errors import ConfigError
from andrey_core.files.outputs import check_outputs, write_whole

FILE = click.Path(path_type=Path)


@click.command("simulate")
@click.argument("family", default="mixed")
@click.option("--rows", type=int, default=1000, show_default=True, help="Number of rows.")
@click.option("--columns", type=int, help="Number of columns.  [default: 10]")
@click.option("--edges", type=int, help="Number of edges.  [default: one a column]")
@click.option("--text", type=float, help="Share of columns that hold two or three words.")
@click.option("--empty", type=float, default=0.0, help="Share of cells left empty.")
@click.option("--lags", type=int, help="Make a series, with a loop and lags up to this.")
@click.option("--units", type=int, help="Number of people, sites or runs that share the rows.")
@click.option("--hidden", type=int, help="Number of hidden causes.")
@click.option("--group", type=int, help="Columns that each hidden cause drives.  [default: 4]")
@click.option("--conditions", type=int, help="Number of experiments beside the control.")
@click.option("--outright", type=float, help="Share that set their target.  [default: 0.5]")
@click.option("--seed", type=click.IntRange(0), default=0, help="Another seed, another table.")
@click.option("-o", "--output", type=FILE, help="CSV file for the table.  [default: print it]")
@click.option("--truth", type=FILE, help="CSV file for the true graph.")
@overwrite_option
def simulate_command(
    family: str,
    empty: float,
    seed: int,
    output: Path | None,
    truth: Path | None,
    overwrite: bool,
    **sizes: Any,
) -> None:
    """Make a table with a known graph.

    FAMILY says how effects follow their causes in a random graph (* can be a series):

    \b
    linear           * lines, with non-Gaussian noise
    linear-gaussian  * lines, with Gaussian noise: not every direction can be told
    nearly-linear    * slightly bent lines
    smooth           * a sum of curves
    joint-smooth       one surface over all the causes
    products           causes multiply each other
    location-scale     causes move the mean and the spread
    spread-only        half of the causes move only the spread
    log-normal         skewed columns, whose noise multiplies
    mixed            * several of these, with any noise (default)
    rounded            mixed, recorded to a few dozen values
    questionnaire      answers from 1 to 5, tied only by hidden traits

    Or it is one of the examples, whose graphs are fixed:

    \b
    greenhouse         tomato beds
    heating            a house, hour by hour, with a thermostat
    outage             a web service, before and during an incident
    """
    from andrey_bench.example import Greenhouse
    from andrey_bench.series_examples import Heating, Outage
    from andrey_bench.simulation import FAMILY_NAMES, require_family, simulate

    examples: dict[str, Any] = {"greenhouse": Greenhouse, "heating": Heating, "outage": Outage}
    require_family(family, [*examples, *FAMILY_NAMES])
    paths = [path for path in (output, truth) if path]
    check_outputs(paths, overwrite=True)
    for path in paths:
        if path.suffix.lower() != ".csv":
            raise ConfigError(f"Cannot write {str(path)!r}: its name must end in .csv.")
    given = {name: value for name, value in sizes.items() if value is not None}
    if family not in examples:
        made = simulate(family, seed=seed, **given)
    elif others := [f"--{name}" for name in given if name != "rows"]:
        raise ConfigError(f"The example {family} has fixed columns: drop {', '.join(others)}.")
    else:
        made = examples[family](**given).simulation(seed)

    table = made.with_empty_cells(empty, seed).table
    frames = {output: table, truth: made.truth_table()}
    files = {path: frame.to_csv(index=False).encode() for path, frame in frames.items() if path}
    # A plain table bears no mark of ours, so only one with the same content may be replaced.
    changed = [path for path in files if not path.is_file() or path.read_bytes() != files[path]]
    check_outputs(changed, overwrite=overwrite)
    for path in changed:
        write_whole(path, files[path], overwrite=True)
    if not output:
        table.to_csv(sys.stdout, index=False, lineterminator="\n")


@click.command("evaluate")
@click.argument("result", type=FILE)
@click.argument("truth", type=FILE)
@click.option("--truth-reader", metavar="NAME", help="What reads TRUTH. See `list graph_reader`.")
@format_option
def evaluate_command(result: Path, truth: Path, truth_reader: str | None, style: str) -> None:
    """Score a graph against the true one.

    Each is a saved .json result, a CSV file with the columns cause and effect, or a graph as
    Tetrad saves it in text. SHD counts each missing, extra, reversed or unoriented link once.
    Precision, recall and F1 are of arrows, and an undecided edge counts as it leans. Link F1
    ignores direction. Lags, hidden causes and the targets of conditions get an F1 each.
    """
    from andrey_core.formats.graphs import read_named_graph
    from andrey_core.metrics import compare

    scores = compare(read_named_graph(result), read_named_graph(truth, reader=truth_reader))
    click.echo(scores if style == "table" else json.dumps(scores.as_dict(), indent=2))


@attrs.frozen(kw_only=True)
class Simulate:
    """Makes a table with a known graph.

    >>> Simulate().command().name
    'simulate'
    """

    def command(self) -> click.Command:
        """The subcommand."""
        return simulate_command


@attrs.frozen(kw_only=True)
class Evaluate:
    """Scores a graph against the true one.

    >>> Evaluate().command().name
    'evaluate'
    """

    def command(self) -> click.Command:
        """The subcommand."""
        return evaluate_command
