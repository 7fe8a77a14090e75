"""Fits the signs by which the search tells a table that fits its model: simulated from real.

These weights choose which search a table gets, and so which links are found. After a change to
them, run this again and then ``fit_directions.py``.
"""

import json
import warnings
from importlib.resources import files
from pathlib import Path

import click
import numpy as np
from andrey_search.signs import SIGNS, signs
from direction_examples import simulated, skeleton_of, tiered
from fit_directions import logistic


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--simulations", default=300, help="Simulated graphs.")
@click.option("--save", is_flag=True, help="Replace the installed weights.")
def main(folders: tuple[Path, ...], simulations: int, save: bool) -> None:
    """Fit on the real tables in FOLDERS, each with a tiers.toml; see README.md."""
    warnings.simplefilter("ignore")
    examples = [each for folder in folders for each in tiered(folder / "tiers.toml")]
    seen, verdicts = [], []
    for example in (*examples, *simulated(simulations, seed=7)):
        if example.table.shape[1] > 2 and (skeleton := skeleton_of(example)) and skeleton.arcs:
            seen.append(signs(skeleton.score, skeleton.parents)[None])
            verdicts.append(np.array([-1 if example.real else 1]))
    weights = logistic(seen, verdicts, [2] * len(seen)).round(3).tolist()
    click.echo(text := json.dumps(dict(zip(SIGNS, weights, strict=True)), indent=2))
    if save:
        Path(str(files("andrey_search") / "signs.json")).write_text(text + "\n")


if __name__ == "__main__":
    main()
