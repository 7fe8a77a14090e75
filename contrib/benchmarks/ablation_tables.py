"""The tables on which the default is tried with each thing switched off, and how it is judged."""

from collections.abc import Callable, Iterator
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pair_families
import pandas as pd
from andrey_bench.simulation import Simulation, simulate
from direction_examples import listed_pairs, network, tiered
from harness import Settings

from andrey_core import Result
from andrey_core.formats.graphs import read_named_graph


class Case(NamedTuple):
    """``arrows`` would be right. If they are ``complete``, any other link is false, and only the
    ``hidden`` groups share a hidden cause."""

    real: bool
    table: pd.DataFrame
    arrows: set
    complete: bool = True
    hidden: tuple = ()
    roles: tuple = ()

    def errors(self, result: Result) -> tuple[int, int]:
        """The links that are missed, false or turned, with the pairs wrongly given or denied a
        hidden cause; and of the turned arrows, those that are supported."""
        edges = result.edges.query("cause != effect")
        found = set(zip(edges.cause, edges.effect, strict=True))
        turned = {each for each in found - self.arrows if each[::-1] in self.arrows}
        firm = edges[edges.orientation != "undecided"]
        wrong = len(turned.intersection(zip(firm.cause, firm.effect, strict=True)))
        if not self.complete:
            return len(turned), wrong
        links = set(map(frozenset, found)) ^ set(map(frozenset, self.arrows))
        return len(turned) + len(links) + len(_pairs(result.hidden) ^ _pairs(self.hidden)), wrong


def _pairs(groups: Any) -> set:
    return {frozenset(pair) for group in groups for pair in combinations(group, 2)}


def _case(made: Simulation, table: pd.DataFrame | None = None, told: bool = True) -> Case:
    arrows = {edge[:2] for edge in made.edges if edge[0] != edge[1]}
    roles = tuple(made.design.items()) * told
    return Case(
        False, made.table if table is None else table, arrows, True, tuple(made.hidden), roles
    )


def _with_rows(table: pd.DataFrame, count: int, values: Any) -> pd.DataFrame:
    table = table.copy()
    table.iloc[:count] = values
    return table


def _coded(table: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    return table.assign(x1=rng.permutation(15)[pd.qcut(table.x1, 15, labels=False)])


Spoil = Callable[[pd.DataFrame, np.random.Generator], pd.DataFrame]
WORDS = ["never", "rarely", "sometimes", "often", "always"]
# What people do to a table of positive numbers, none of which adds a cause.
SPOILS: list[Spoil] = [
    lambda t, rng: t.sort_values("x1").assign(id=range(len(t))),
    lambda t, rng: t.sort_values(["x1", "x2"]),
    lambda t, rng: t.iloc[np.argsort(t.x1 + t.x2 + t.x3)],
    lambda t, rng: _with_rows(t, 20, 0),
    lambda t, rng: _with_rows(t, 2, rng.uniform(200, 300, (2, t.shape[1]))),
    lambda t, rng: t.mask(rng.random((len(t), 1)) < rng.uniform(0, 0.1, t.shape[1]), -999),
    lambda t, rng: t.assign(again=32 + 1.8 * t.x1, total=t.x2 + t.x3),
    lambda t, rng: t.assign(ratio=(t.x1 / t.x2**2).round(5), logged=np.log1p(t.x3).round(3)),
    lambda t, rng: pd.concat([t[:200]] * 3).sample(frac=1, random_state=0),
    lambda t, rng: t.assign(x1=pd.qcut(t.x1, 5, WORDS).astype(str)),
    lambda t, rng: t.assign(x1=(cut := pd.qcut(t.x1, 4, list("abcd")).astype(str)), named=cut * 2),
    lambda t, rng: t.assign(x1=(cut := pd.qcut(t.x1, 3, False)) == 0, mid=cut == 1, top=cut == 2),
    lambda t, rng: t.assign(x1=pd.qcut(t.x1, 5, False).add(1).mask(rng.random(len(t)) < 0.1, 9)),
    lambda t, rng: t.assign(x1=t.x1.clip(t.x1.median()), x2=t.x2.mask(t.x2 > t.x2.quantile(0.7))),
    lambda t, rng: np.sinh(t - 10),
    _coded,
]


def simulated(seed: int) -> Iterator[Case]:
    def made(family: str, columns: int, rows: int = 600, **more: Any) -> Simulation:
        return simulate(family, rows=rows, columns=columns, seed=int(rng.integers(2**31)), **more)

    rng = np.random.default_rng(seed)
    for family in (
        "mixed",
        "linear",
        "linear-gaussian",
        "products",
        "location-scale",
        "log-normal",
    ):
        yield _case(made(family, 8))
        yield _case(made(family, 8, 150, edges=14))
    yield _case(made("mixed", 10, text=0.4))
    yield _case(made("mixed", 6, 1500, empty=0.2))
    for family, group, rows in (("linear", 5, 300), ("mixed", 5, 1200), ("linear", 2, 1500)):
        yield _case(made(family, 10, rows, edges=7, hidden=2, group=group))
    yield _case(made("questionnaire", 15))
    yield _case(made("mixed", 6, 1200, conditions=4))
    for each in made("mixed", 5, lags=2), made("linear", 4, 200, lags=1):
        yield _case(each)
        yield _case(each, each.table.drop(columns="time"), told=False)
    steps, table = np.arange(200)[:, None], each.table.drop(columns="time")
    for course in 3 * (steps > 90), 2 * np.sin(steps / 1.7), table.cumsum().shift(fill_value=0):
        yield _case(each, table + course, told=False)
    yield _case(made("linear", 4, 1500, lags=1, units=300))
    yield _case(made("mixed", 5, units=60), told=False)
    for spoil in SPOILS:
        each = made("mixed", 5)
        yield _case(each, spoil(each.table + 10, rng))
    for _ in range(2):
        yield Case(False, *network(rng, 1500))
    for family in pair_families.TUNING:
        yield Case(
            False, pd.DataFrame(dict(zip("xy", family(rng, 300), strict=True))), {("x", "y")}
        )


def real(settings: Settings) -> Iterator[Case]:
    """Every third labelled table, in its own order of rows; and the public sets, if given."""
    labelled = tiered(Path(__file__).parent / "labelled/tiers.toml", shuffled=False)
    for example in list(labelled)[::3]:
        yield Case(True, example.table, example.arrows, complete=False)
    if settings.data is None:
        return
    for example in list(listed_pairs(settings.data / "pairs/Tuebingen.csv.gz"))[::3]:
        yield Case(True, example.table[:2000], example.arrows, complete=False)
    for name in PUBLIC:
        folder = settings.data / "graphs" / name
        table = pd.read_csv(next(folder.glob("data.csv*")))
        links = read_named_graph(folder / "edges.csv").links
        yield Case(True, table, {link[:2] for link in links if link[0] != link[1]})


PUBLIC = ("sachs", "light-tunnel", "syntren-1", "syntren-2", "netsim-02", "lorenz-40", "it-mom-1")
