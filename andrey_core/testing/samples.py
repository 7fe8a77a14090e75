"""Small inputs that every method should be able to take."""

from collections.abc import Iterable
from typing import Any

import attrs
import numpy as np
import pandas as pd

from andrey_core.column import Label
from andrey_core.design import Design
from andrey_core.edge import Edge, HiddenCause
from andrey_core.effects import Contrast, Effect
from andrey_core.fitting import fit
from andrey_core.graph import Graph
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Floats
from andrey_core.pairs import pair_result
from andrey_core.result import Result
from andrey_core.roles import Roles
from andrey_core.sections import Change, Verdict
from andrey_core.table import Column, Table

# The true edges are a -> b -> c. Column d is apart, and the columns are not in causal order.
LABELS = ("b", "a", "d", "c")
ORDER = (1, 0, 3, 2)
# A column's own past, a loop through time, and a link at a second lag.
LAGGED_EDGES = (
    Edge(0, 0, 0.5, "given", lag=1),
    Edge(3, 1, 0.3, "given", sign="-", lag=2),
    Edge(1, 0, 0.2, "given", lag=1),
)
MARKED = (
    Edge(1, 0, 0.9, marks=("circle", "arrow")),
    Edge(0, 3, 0.7),
    Edge(2, 0, 0.4, marks=("arrow", "arrow")),
)
HIDDEN_CAUSE = HiddenCause((2, 3), (0.6, 0.3), "+-")
UNDECIDED = Verdict("undecided", "backward", 0.1, "This is a sample.")


def table(seed: int = 0, *, pair: bool = False) -> Table:
    """Each seed has its own number of rows."""
    a, d, *noise = np.random.default_rng(seed).gumbel(size=(4, 200 + seed))
    b = a + np.sin(2 * a) + 0.4 * noise[0]
    c = 3 * np.tanh(b) + 0.4 * noise[1]
    whole = Table(np.column_stack([b, a, d, c]), tuple(map(Column, LABELS)))
    return whole.take_columns([0, 1]) if pair else whole


def table_with(feature: str, *, pair: bool = False) -> Table:
    """The sample table with one of the things that an estimator may declare that it takes."""
    plain = table(pair=pair)
    data: dict[Label, Any] = dict(zip(plain.labels, plain.values.T.copy(), strict=True))
    rows, roles = np.arange(plain.shape[0]), dict[str, Any]()
    if feature == "text":
        data["b"] = np.where(data["b"] > np.median(data["b"]), "high", "low")
    elif feature == "empty_cells":
        data["a"][::17] = data["b"][::23] = np.nan
    elif feature == "time":
        data["d"] += np.roll(data["a"], 1)
        data["step"], roles = rows, {"time": "step"}
    elif feature == "unit":
        data["d"] += np.sin(rows // 10)
        data["site"], roles = rows // 10, {"unit": "site"}
    elif feature == "condition":
        data["d"] += 2 * (rows % 2)
        data["arm"] = np.where(rows % 2, "drug", "none")
        roles = {"condition": "arm", "control": "none"}
    return Roles(**roles).table(data)


def frame(seed: int = 0) -> pd.DataFrame:
    """Numbers and words, each with empty cells, and dates."""
    numbers = table(seed).values[:, 0].copy()
    words = np.where(numbers > 0, "high", "low").astype(object)
    numbers[::17], words[::23] = np.nan, None
    days = pd.date_range("2024-01-01", periods=len(numbers))
    return pd.DataFrame({"size": numbers, "grade": words, "day": days})


def cause_and_effect(seed: int = 0) -> tuple[Floats, Floats]:
    values = table(seed).values
    return values[:, 1].copy(), values[:, 0].copy()


@attrs.frozen(kw_only=True)
class _Truth:
    linked: bool

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        if table.shape[1] > 2:
            edges = [Edge(1, 0, 0.9, "supported"), Edge(0, 3, 0.7, "undecided")]
            return Result.of(table, edges if self.linked else [], ORDER, {})
        return pair_result(
            table,
            knowledge,
            verdict="directed" if self.linked else "independent",
            leaning="backward" if self.linked else None,
            margin=0.5,
            strength=0.9,
            evidence="This is a sample.",
            metadata={},
        )


def result(seed: int = 0, *, pair: bool = False, linked: bool = True) -> Result:
    return fit(_Truth(linked=linked), table(seed, pair=pair), None, seed)


def _with(
    base: Result,
    edges: Iterable[Edge],
    kind: str = "dag",
    hidden: Iterable[HiddenCause] = (),
    **sections: Any,
) -> Result:
    graph = Graph(base.structure.labels, edges, kind, hidden)
    return attrs.evolve(base, structure=graph, **sections)


def varied_results() -> dict[str, Result]:
    """One of each kind of result that an exporter or a plotter may be handed."""
    edges = result().structure.edges
    return {
        "a graph": result(),
        "a graph with no edges": result(linked=False),
        "a pair": result(pair=True),
        "an independent pair": result(pair=True, linked=False),
        "an undecided pair": _with(
            result(pair=True), [Edge(1, 0, 0.5, "undecided")], verdict=UNDECIDED
        ),
        "a series": _with(
            result(), [*edges, *LAGGED_EDGES], "series", design=Design(time=True, max_lag=2)
        ),
        "a CPDAG": _with(result(), edges, "cpdag"),
        "a PAG": _with(result(), MARKED, "pag"),
        "a graph with a hidden cause": _with(result(), edges, hidden=[HIDDEN_CAUSE]),
        "a graph with changes": _with(result(), edges, changes=[Change("drug", "b", 0.4)]),
        "a loaded result, which has no table": attrs.evolve(result(), table=None),
    }


def varied_effects() -> dict[str, Effect]:
    """One of each kind of effect that a wording may be handed."""
    size = Contrast(estimate=0.5, low=0.3, high=0.7)
    slope = Effect(cause="a", outcome="b", contrasts=(size,), rows=200, adjusted_for=("d",))
    levels = tuple(attrs.evolve(size, level=level) for level in ("low", "high"))
    return {
        "a slope": slope,
        "the effects of levels": attrs.evolve(slope, baseline="no", event="yes", contrasts=levels),
        "a range of effects": attrs.evolve(slope, contrasts=(Contrast(low=-0.1, high=0.7),)),
        "an effect with no number": attrs.evolve(slope, contrasts=(Contrast(obstacle="Few."),)),
    }
