"""Fits the weights behind the default's confidence, and validates them by table.

These weights only turn links. ``fit_trust.py`` fits those that choose how a table is searched.
"""

import json
import warnings
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from andrey_direction import confidence
from andrey_direction.clues import LEADS, STANDING, Clues
from andrey_direction.confidence import Weights
from andrey_direction.gathering import gather
from andrey_likelihood.leaning import lean
from andrey_models.recording import HABITS
from direction_examples import Example, listed_pairs, pairs_within, simulated, skeleton_of, tiered
from harness import Markdown
from scipy.special import expit

from andrey_core import Constraints
from andrey_core.edge import SUPPORTED

FOLDS = 10
# A standard Gaussian prior on each weight.
RIDGE = 1.0
NAMES = {
    "margins": confidence.MARGIN_CLUES,
    "habits": (*HABITS, "closeness"),
    "surroundings": ("habits", "ties to roots", *STANDING),
    "pair": ("habits", "any lead", *LEADS, *(f"{each}, with ties" for each in LEADS)),
}


class Case(NamedTuple):
    """``truth[cause, effect]`` is 1 for a right arrow, -1 for a wrong one, and 0 if unknown."""

    source: str
    real: bool
    clues: Clues
    truth: np.ndarray
    study: str
    weight: float

    @property
    def verdicts(self) -> np.ndarray:
        return self.truth[tuple(self.clues.arcs.T)]


def case_of(example: Example) -> Case | None:
    if (skeleton := skeleton_of(example)) is None or not skeleton.arcs:
        return None
    clues, labels = (
        gather(skeleton, example.real or skeleton.trust < 1),
        skeleton.score.problem.labels,
    )
    truth = np.array([[(a, b) in example.arrows for b in labels] for a in labels], int)
    return Case(example.source, example.real, clues, truth - truth.T, example.name, example.weight)


def logistic(clues: list, verdicts: list, says: list) -> np.ndarray:
    """Weights for rows of ``clues``, whose ``verdicts`` are 1 or -1, or 0 for a row to leave out.

    Each list has an entry for a table. A table's links are alike, so they count as their root.
    """
    rows = np.vstack([each * sign[:, None] for each, sign in zip(clues, verdicts, strict=True)])
    counts = np.concatenate([
        say * abs(sign) / max(abs(sign).sum() / 10, 1) ** 0.5
        for say, sign in zip(says, verdicts, strict=True)
    ])  # fmt: skip
    weights = np.zeros(rows.shape[1])
    for _ in range(25):
        wrong = expit(-rows @ weights)
        curvature = (rows.T * counts * wrong * (1 - wrong)) @ rows + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, rows.T @ (counts * wrong) - RIDGE * weights)
    return weights


def fit(cases: list[Case]) -> Weights:
    pairs = [case for case in cases if case.clues.leads is not None]
    graphs = [case for case in cases if case.clues.leads is None]
    margins = logistic(
        [confidence.margin_clues(case.clues.margins) for case in cases],
        [case.verdicts for case in cases],
        [case.clues.trust for case in cases],
    )
    real = [case for case in graphs if case.real]
    verdicts, evenly = [case.verdicts for case in real], [1] * len(real)
    own = [confidence.habit_clues(case.clues.surroundings)[case.clues.arcs] for case in real]
    habits = logistic([each[:, 1] - each[:, 0] for each in own], verdicts, evenly)
    around = [
        confidence.surrounding_clues(c.clues.surroundings, c.clues.arcs, habits) for c in real
    ]
    pair = logistic(
        [confidence.pair_clues(case.clues, habits) for case in pairs],
        [case.verdicts for case in pairs],
        [case.weight for case in pairs],
    )
    return Weights(margins, habits, logistic(around, verdicts, evenly), pair)


def judged(case: Case, weights: Weights) -> list[tuple[float, bool]]:
    """The confidence of each link whose direction is known, and whether it leans rightly."""
    odds = confidence.log_odds(case.clues, weights)
    arcs = lean(case.clues.arcs, odds, Constraints.none(len(case.truth)))
    return [(sure, case.truth[arc] > 0) for arc, sure in arcs.items() if case.truth[arc]]


def validated(cases: list[Case]) -> list[Markdown]:
    """Each table is judged by weights that were fitted without it."""
    links: dict[str, list] = {}
    studies = sorted({case.study for case in cases})
    for fold in (set(studies[start::FOLDS]) for start in range(FOLDS)):
        weights = fit([case for case in cases if case.study not in fold])
        for case in (case for case in cases if case.study in fold):
            whole = case.real and case.clues.leads is None
            for key in (case.source, *["all real tables"] * whole):
                links.setdefault(key, []).extend(judged(case, weights))
    rows = []
    for source, found in sorted(links.items()):
        sure, right = np.array(found).T
        firm = right[sure >= SUPPORTED]
        shares = f"{right.mean():.0%}", len(firm), f"{firm.mean():.0%}"
        rows.append((source, len(right), *shares, f"{((sure - right) ** 2).mean():.3f}"))
    header = ["Tables", "Links", "Lean rightly", "Supported", "Of those, right", "Brier score"]
    sure, right = np.array(links["all real tables"]).T
    bands = [
        (f"{low / 10:.1f} to {low / 10 + 0.1:.1f}", int(band.sum()), f"{right[band].mean():.0%}")
        for low in range(5, 10)
        if (band := np.minimum(sure * 10 // 1, 9) == low).any()
    ]
    return [
        Markdown("Directions, validated by table", header, rows),
        Markdown("Calibration on real tables", ["Confidence", "Links", "Right"], bands),
    ]


def write(weights: Weights) -> None:
    named = {
        key: dict(zip(NAMES[key], values.round(3).tolist(), strict=True))
        for key, values in weights._asdict().items()
    }
    path = files("andrey_direction") / "weights.json"
    Path(str(path)).write_text(json.dumps(named, indent=2) + "\n")


@click.command()
@click.argument("folders", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--simulations", default=300, help="Simulated graphs, with three pairs to each.")
@click.option("--pairs", type=click.Path(exists=True, path_type=Path), help="A file of real pairs.")
@click.option("--save", is_flag=True, help="Replace the installed weights.")
def main(folders: tuple[Path, ...], simulations: int, pairs: Path | None, save: bool) -> None:
    """Fit and validate on FOLDERS, each with a tiers.toml; see README.md."""
    warnings.simplefilter("ignore")
    examples = [each for folder in folders for each in tiered(folder / "tiers.toml")]
    examples += [pair for example in examples for pair in pairs_within(example)]
    examples += listed_pairs(pairs) if pairs else []
    cases = list(filter(None, map(case_of, [*examples, *simulated(simulations, seed=7)])))
    click.echo("\n\n".join(map(str, validated(cases))))
    if save:
        write(fit(cases))


if __name__ == "__main__":
    main()
