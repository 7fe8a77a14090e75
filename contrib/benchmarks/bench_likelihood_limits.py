"""How far the default method can be trusted, with its assumptions kept or broken."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from andrey_bench.simulation import Simulation, simulate
from harness import Markdown, Settings
from scipy.signal import lfilter

import andrey_core


def _hidden_cause(made: Simulation, rng: np.random.Generator) -> Simulation:
    hub = Counter(cause for cause, _ in made.edges).most_common(1)[0][0]
    return Simulation(made.table.drop(columns=hub), [e for e in made.edges if hub not in e])


def _measured_badly(made: Simulation, rng: np.random.Generator) -> Simulation:
    return Simulation(made.table + 0.3 * rng.normal(size=made.table.shape), made.edges)


def _regrown(
    made: Simulation, make: Callable[[np.ndarray], np.ndarray], rng: np.random.Generator
) -> Simulation:
    """The same graph, with each column made from a weighted sum of its tamed causes."""
    columns: dict = {}
    while len(columns) < made.table.shape[1]:
        for name in made.table:
            causes = [cause for cause, effect in made.edges if effect == name]
            if name not in columns and set(causes) <= set(columns):
                drive = np.zeros(len(made.table))
                for cause in causes:
                    standard = (columns[cause] - columns[cause].mean()) / columns[cause].std()
                    drive += rng.uniform(0.5, 1.5) * rng.choice([-1, 1]) * np.tanh(standard)
                columns[name] = make(drive)
    return Simulation(pd.DataFrame(columns), made.edges)


def _counts(made: Simulation, rng: np.random.Generator) -> Simulation:
    return _regrown(made, lambda drive: rng.poisson(np.exp(rng.uniform(0, 2.5) + drive / 2)), rng)


def _drifting(made: Simulation, rng: np.random.Generator) -> Simulation:
    def make(drive: np.ndarray) -> np.ndarray:
        return drive + lfilter([0.6], [1, -0.8], rng.normal(size=len(drive)))

    return _regrown(made, make, rng)


def _feedback(made: Simulation, rng: np.random.Generator) -> Simulation:
    """A linear system at equilibrium, in which two of the links run both ways."""
    names = list(made.table)
    edges = made.edges + [edge[::-1] for edge in made.edges[:2]]
    weights = np.zeros((len(names),) * 2)
    for cause, effect in edges:
        weights[names.index(cause), names.index(effect)] = rng.uniform(0.4, 0.7) * rng.choice(
            [-1, 1]
        )
    values = rng.gumbel(size=made.table.shape) @ np.linalg.inv(np.eye(len(names)) - weights)
    return Simulation(pd.DataFrame(values, columns=names), edges)


CASES: dict[str, tuple[dict, Callable | None]] = {
    "Assumptions hold (`mixed`)": ({}, None),
    "Linear and Gaussian": ({"family": "linear-gaussian"}, None),
    "200 rows": ({"rows": 200}, None),
    "No edges at all": ({"edges": 0}, None),
    "The column with most effects is hidden": ({}, _hidden_cause),
    "Two links run both ways": ({}, _feedback),
    "Noise that lingers from row to row (correlation 0.8)": ({}, _drifting),
    "Every column measured with 8% error variance": ({}, _measured_badly),
    "Poisson counts": ({}, _counts),
}


def run(settings: Settings) -> Iterator[Markdown]:
    size = settings.size({"rows": 1000, "columns": 20}, {"rows": 100, "columns": 4})
    seeds, lines = settings.seeds(10), []
    for name, (options, spoil) in CASES.items():
        tally: Counter[str] = Counter()
        for seed in seeds:
            made = simulate(**size | options, seed=seed)
            tally += _tally(spoil(made, np.random.default_rng([seed, 1])) if spoil else made)
        shares = [
            f"{tally[part] / tally[whole]:.{digits}%}" if tally[whole] else "-"
            for part, whole, digits in [("supported", "found", 0), ("reversed", "supported", 1)]
        ]
        lines.append([name, tally["missed"] / len(seeds), tally["false"] / len(seeds), *shares])
    header = ["Table", "Links missed", "False links", "Supported", "Of those, reversed"]
    yield Markdown(f"likelihood: means of {len(seeds)} tables, each with 20 edges", header, lines)


def _tally(made: Simulation) -> Counter[str]:
    tally = Counter(missed=len(set(map(frozenset, made.edges))))
    edges = andrey_core.discover(made.table).edges.query("cause != effect")
    edges = edges.sort_values("lag").drop_duplicates(["cause", "effect"])
    for cause, effect, orientation in edges[["cause", "effect", "orientation"]].to_numpy():
        if (cause, effect) in made.edges or (effect, cause) in made.edges:
            supported = orientation == "supported"
            wrong = supported and (cause, effect) not in made.edges
            tally.update(missed=-1, found=1, supported=int(supported), reversed=int(wrong))
        else:
            tally["false"] += 1
    return tally
