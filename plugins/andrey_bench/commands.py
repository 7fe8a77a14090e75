"""``simulate`` and ``evaluate``. Their imports wait until they run, so that ``--help`` is quick."""

import json
import sys
from itertools import chain
from pathlib import Path
from typing import Any

import attrs
import click

from andrey_core.cli.options import format_option
from andrey_core.errors import ConfigError, DataError, nearest
from andrey_core.files.outputs import check_outputs, write_whole
from andrey_core.metrics import compare

FILE = click.Path(path_type=Path)
EXAMPLE = "greenhouse"


@click.command("simulate")
@click.argument("family", default="mixed")
@click.option("--rows", type=int, default=1000, show_default=True, help="Number of rows.")
@click.option("--columns", type=int, help="Number of columns.  [default: 10]")
@click.option("--edges", type=int, help="Number of edges.  [default: one a column]")
@click.option("--text", type=float, help="Share of columns that hold two or three words.")
@click.option("--empty", type=float, default=0.0, help="Share of cells left empty.")
@click.option("--seed", type=click.IntRange(0), default=0, help="Another seed, another table.")
@click.option("-o", "--output", type=FILE, help="CSV file for the table.  [default: print it]")
@click.option("--truth", type=FILE, help="CSV file for the true edges.")
def simulate_command(
    family: str, empty: float, seed: int, output: Path | None, truth: Path | None, **sizes: Any
) -> None:
    """Make a table with a known graph.

    FAMILY is greenhouse (the example, whose graph is fixed), or says how effects follow their
    causes in a random graph:

    \b
    linear           lines, with non-Gaussian noise
    linear-gaussian  lines, with Gaussian noise: not every direction can be told
    nearly-linear    slightly bent lines
    smooth           a sum of curves
    joint-smooth     one surface over all the causes
    products         causes multiply each other
    location-scale   causes move the mean and the spread
    spread-only      half of the causes move only the spread
    log-normal       skewed columns, whose noise multiplies
    mixed            linear, smooth or location-scale, with any noise (default)
    rounded          mixed, recorded to a few dozen values
    """
    import pandas as pd

    from andrey_bench.example import Greenhouse
    from andrey_bench.mechanisms import FAMILIES
    from andrey_bench.simulation import require_family, simulate

    require_family(family, [EXAMPLE, *FAMILIES])
    paths = [path for path in (output, truth) if path]
    check_outputs(paths)
    for path in paths:
        if path.suffix.lower() != ".csv":
            raise ConfigError(f"Cannot write {str(path)!r}: its name must end in .csv.")
    given = {name: value for name, value in sizes.items() if value is not None}
    if family != EXAMPLE:
        made = simulate(family, seed=seed, **given)
    elif given.keys() == {"rows"}:
        made = Greenhouse(**given).simulation(seed)
    else:
        raise ConfigError(f"The {EXAMPLE} has fixed columns: drop --columns, --edges and --text.")

    table = made.with_empty_cells(empty, seed).table
    edges = pd.DataFrame(made.edges, columns=["cause", "effect"])
    if truth:
        write_whole(truth, edges.to_csv(index=False).encode())
    if output:
        write_whole(output, table.to_csv(index=False).encode())
    else:
        table.to_csv(sys.stdout, index=False, lineterminator="\n")


@click.command("evaluate")
@click.argument("result", type=FILE)
@click.argument("truth", type=FILE)
@format_option
def evaluate_command(result: Path, truth: Path, style: str) -> None:
    """Score a graph against the true one.

    Each is a saved .json result, or a CSV file with the columns cause and effect. SHD counts
    missing, extra and reversed edges, each once. Precision, recall and F1 are of arrows, and an
    undecided edge counts as it leans. Link F1 ignores direction.
    """
    from andrey_core.files.graphs import read_graph
    from andrey_core.files.results import load

    found, true = read_graph(result), read_graph(truth)
    saved = result.suffix.lower() == ".json"
    names = set(map(str, load(result).structure.labels if saved else chain(*found)))
    spellings = {name.casefold(): name for name in sorted(names)}

    def column(name: str) -> str:
        # A list of edges, unlike a saved result, does not name the columns that have none.
        if saved and name.casefold() not in spellings:
            raise DataError(
                f"The true graph names {name!r}, but the result has no such column."
                f"{nearest(name, names)}"
            )
        return name if name in names else spellings.get(name.casefold(), name)

    scores = compare(found, [(column(cause), column(effect)) for cause, effect in true])
    click.echo(scores if style == "table" else json.dumps(attrs.asdict(scores), indent=2))


@attrs.frozen(kw_only=True)
class Simulate:
    """Makes a table with a known graph."""

    def command(self) -> click.Command:
        return simulate_command


@attrs.frozen(kw_only=True)
class Evaluate:
    """Scores a graph against the true one."""

    def command(self) -> click.Command:
        return evaluate_command
