"""Runs benchmarks and prints their tables as Markdown: ``python contrib/benchmarks --help``."""

import os
import platform
from importlib import import_module
from pathlib import Path

import click
from harness import Settings

NAMES = sorted(
    path.stem.removeprefix("bench_") for path in Path(__file__).parent.glob("bench_*.py")
)


@click.command(epilog=f"Benchmarks: {', '.join(NAMES)}.")
@click.argument("names", nargs=-1, type=click.Choice(NAMES), metavar="[BENCHMARK]...")
@click.option(
    "--data",
    type=click.Path(exists=True, file_okay=False, path_type=Path),
    help="A folder of public data; README.md gives its layout. Without it those rows are left out.",
)
@click.option(
    "--seed", type=click.IntRange(0), default=0, help="The first seed of the simulations."
)
@click.option("--quick", is_flag=True, help="Tiny sizes, to see that everything runs.")
@click.option("--only", multiple=True, default=["*"], help="In ablation, a pattern of switches.")
def main(
    names: tuple[str, ...], data: Path | None, seed: int, quick: bool, only: tuple[str, ...]
) -> None:
    """Run the named benchmarks, or all of them."""
    click.echo(f"Python {platform.python_version()}, {platform.machine()}, {os.cpu_count()} cores")
    for name in names or NAMES:
        for table in import_module(f"bench_{name}").run(Settings(data, seed, quick, only)):
            click.echo(f"\n{table}")


if __name__ == "__main__":
    main()
