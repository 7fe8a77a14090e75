"""Draws a random graph, and a table that follows it."""

from collections.abc import Collection, Hashable, Iterator
from typing import Any

import attrs
import numpy as np
import pandas as pd
from numpy.random import Generator

from andrey_bench import mechanisms, questionnaire, series
from andrey_bench.circumstances import CONTROL, Circumstances, draw_circumstances
from andrey_bench.wiring import Wiring, draw_wiring, with_hidden_causes
from andrey_core.errors import ConfigError, nearest
from andrey_core.named_graph import CAUSE_IS, COLUMN, CONDITION, HIDDEN, Link, NamedGraph
from andrey_core.numerics import Floats
from andrey_core.numerics.layout import standardize
from andrey_core.requirements import require_memory

QUESTIONNAIRE = "questionnaire"
FAMILY_NAMES = [*mechanisms.FAMILIES, QUESTIONNAIRE]
LEAST_SIMULATED_ROWS = 10
MOST_SIMULATED_COLUMNS = 10_000
MOST_LAGS = 100
BYTES_A_SIMULATED_CELL = 64.0  # the values, the circumstances, the DataFrame, and working copies
_LEVEL_WORDS = {2: np.array(["no", "yes"]), 3: np.array(["low", "medium", "high"])}


@attrs.frozen(eq=False)
class Simulation:
    """A table and the truth about it. It unpacks as ``table, edges``.

    Args:
        table: The rows.
        edges: ``(cause, effect)`` by name; in a series, ``(cause, effect, lag)``.
        hidden: For each hidden cause, the columns that it drives.
        targets: For each condition but the control, the columns that it acts on.
        design: The keywords that tell ``discover`` the table's time, unit and condition.

    >>> table, edges = Simulation(pd.DataFrame({"a": [1], "b": [2]}), [("a", "b")])
    >>> edges
    [('a', 'b')]
    """

    table: pd.DataFrame
    edges: list[tuple[Any, ...]]
    hidden: list[list[Hashable]] = attrs.field(factory=list, kw_only=True)
    targets: dict[str, list[Hashable]] = attrs.field(factory=dict, kw_only=True)
    design: dict[str, str] = attrs.field(factory=dict, kw_only=True)

    def __iter__(self) -> Iterator[Any]:
        return iter((self.table, self.edges))

    @property
    def truth(self) -> NamedGraph:
        """The edges, hidden causes and targets together, for ``compare``."""
        links = [Link(*edge) for edge in self.edges]
        return NamedGraph(links, hidden=self.hidden, targets=self.targets)

    def truth_table(self) -> pd.DataFrame:
        """The same as an edge list, with ``lag`` and ``cause_is`` only where they say something."""
        groups = [(f"hidden {at}", group, HIDDEN) for at, group in enumerate(self.hidden, 1)]
        groups += [(condition, hit, CONDITION) for condition, hit in self.targets.items()]
        rows = [(*link[:3], COLUMN) for link in self.truth.links]
        rows += [(cause, effect, 0, kind) for cause, group, kind in groups for effect in group]
        table = pd.DataFrame(rows, columns=["cause", "effect", "lag", CAUSE_IS])
        return table.loc[:, [True, True, "time" in self.design, bool(groups)]]

    def with_empty_cells(self, share: float, seed: int) -> "Simulation":
        """Empties each cell with probability ``share``, but for time, unit and condition."""
        _check_range("empty", share, 0, 1)
        if not share:
            return self
        draws = np.random.default_rng(seed).spawn(1)[0].random(self.table.shape)
        measured = ~self.table.columns.isin(list(self.design.values()))
        return attrs.evolve(self, table=self.table.mask((draws < share) & measured))


def simulate(
    family: str = "mixed",
    *,
    rows: int = 1000,
    columns: int = 10,
    edges: int | None = None,
    text: float = 0.0,
    empty: float = 0.0,
    lags: int = 0,
    units: int = 1,
    hidden: int | None = None,
    group: int = 4,
    conditions: int = 0,
    outright: float = 0.5,
    seed: int = 0,
) -> Simulation:
    """A table on a uniformly drawn graph.

    Each column is standardized, and the columns come in random order, so neither a variance nor a
    position gives the causal order away.

    Args:
        family: How effects follow their causes; ``andrey-kit simulate --help`` lists the families.
        rows, columns, edges: The size. By default there are as many edges as columns.
        text: The share of columns that are cut into two or three words before they act.
        empty: The share of cells that are blank.
        lags: The largest lag. Above 0, the rows are steps in time and the graph has a loop.
        units: The number of units that share the rows, each with its own level of every column.
        hidden, group: The number of hidden causes, and of columns that each drives. A questionnaire
            has a trait for every five items unless told otherwise; other tables have no hidden
            cause.
        conditions, outright: The number of conditions beside the control, each with one target; and
            the share of them that set their target outright. The others shift it.
        seed: The same seed gives the same table.

    Returns:
        The table and the truth about it.

    >>> made = simulate("linear", rows=200, columns=3, lags=2, units=4)
    >>> list(made.table), made.design
    (['unit', 'time', 'x1', 'x2', 'x3'], {'unit': 'unit', 'time': 'time'})
    >>> max(lag for cause, effect, lag in made.edges)
    2
    """
    require_family(family, FAMILY_NAMES)
    _check_range("rows", rows, LEAST_SIMULATED_ROWS, np.inf)
    _check_range("columns", columns, 2, MOST_SIMULATED_COLUMNS)
    _check_range("lags", lags, 0, MOST_LAGS)
    _check_range("units", units, 1, rows // 2)
    _check_range("hidden", hidden or 0, 0, columns // 2)
    steps = rows + bool(lags) * units * (series.WARM_UP + lags)
    require_memory(BYTES_A_SIMULATED_CELL * steps * columns, f"A table of {rows:,} x {columns:,}")
    names = [f"x{column + 1}" for column in range(columns)]
    rng = np.random.default_rng(seed)
    if family == QUESTIONNAIRE:
        if edges or text or lags or units > 1 or conditions:
            raise ConfigError("A questionnaire takes only rows, columns, hidden, empty and seed.")
        traits = max(columns // 5, 1) if hidden is None else hidden
        return _questionnaire(rows, names, traits, rng).with_empty_cells(empty, seed)

    pairs = columns * (columns - 1) // 2
    edges = min(columns, pairs) if edges is None else edges
    _check_range("edges", edges, 0, pairs)
    _check_range("text", text, 0, 1)
    _check_range("group", group, 2, columns if hidden else np.inf)
    _check_range("conditions", conditions, 0, min(columns, rows // units - 1))
    _check_range("outright", outright, 0, 1)
    if lags and (text or family not in series.SERIES_FAMILIES):
        families = ", ".join(series.SERIES_FAMILIES)
        raise ConfigError(f"A series has no text columns, and its family is one of {families}.")

    wiring = with_hidden_causes(draw_wiring(columns, edges, lags, rng), hidden or 0, group, rng)
    # A stream of their own, so that a seed's graph and links are the same in any circumstances.
    outside = draw_circumstances((rows, columns), units, conditions, outright, rng.spawn(2)[1])
    if lags:
        values = series.run_series(series.SERIES_FAMILIES[family], wiring, outside, rng)
        measured = list(standardize(values[:, :columns]).T)
    else:
        measured = _independent_rows(mechanisms.FAMILIES[family], wiring, outside, text, rng)
    made = _named(dict(zip(names, measured, strict=True)), wiring, outside, timed=lags > 0)
    return made.with_empty_cells(empty, seed)


def require_family(family: str, known: Collection[str]) -> None:
    """Refuses a ``family`` that is not among those ``known``, and offers the nearest."""
    if family not in known:
        raise ConfigError(
            f"There is no family {family!r}.{nearest(family, known)} "
            f"The families are {', '.join(known)}."
        )


def _check_range(name: str, value: float, least: float, most: float) -> None:
    if not least <= value <= most:
        span = f"at least {least:,}" if most == np.inf else f"from {least:,} to {most:,}"
        raise ConfigError(f"simulate accepts {span} for {name}; got {value!r}.")


def _independent_rows(
    mechanism: mechanisms.Mechanism,
    wiring: Wiring,
    outside: Circumstances,
    text: float,
    rng: Generator,
) -> list[np.ndarray]:
    """Each measured column, as numbers or as words."""
    rows, columns = outside.offsets.shape
    cut = set(rng.permutation(columns)[: round(text * columns)])
    disturbed = range(columns) if outside.unit.any() else outside.targets
    values = np.empty((rows, len(wiring.order)), order="F")
    words = {}
    for column in wiring.order:
        drawn = mechanism(values[:, wiring.causes[wiring.effects == column]], rng)
        if column in disturbed:
            drawn = outside.act_on(column, standardize(drawn))
        if column in cut:
            drawn, words[column] = _cut_into_levels(drawn, rng)
        values[:, column] = standardize(drawn)
    return [words.get(column, values[:, column]) for column in range(columns)]


def _cut_into_levels(values: Floats, rng: Generator) -> tuple[Floats, np.ndarray]:
    count = int(rng.integers(2, 4))
    shares = (np.arange(1, count) + rng.uniform(-0.25, 0.25, count - 1)) / count
    codes = np.searchsorted(np.quantile(values, shares), values)
    return codes.astype(float), _LEVEL_WORDS[count][codes]


def _named(
    measured: dict[str, np.ndarray], wiring: Wiring, outside: Circumstances, timed: bool
) -> Simulation:
    names = list(measured)
    roles: dict[str, np.ndarray] = {}
    if outside.unit.any():
        roles["unit"] = np.char.add("u", (outside.unit + 1).astype(str))
    if timed:
        roles["time"] = outside.step + 1
    if len(outside.targets):
        roles["condition"] = np.array(outside.names)[outside.condition]
    edges = sorted(np.transpose([wiring.causes, wiring.effects, wiring.lags]).tolist())
    return Simulation(
        pd.DataFrame(roles | measured),
        [(names[i], names[j], lag)[: 2 + timed] for i, j, lag in edges if i < len(names)],
        hidden=[
            [names[effect] for effect in sorted(wiring.effects[wiring.causes == cause])]
            for cause in range(len(names), len(wiring.order))
        ],
        targets={
            condition: [names[target]]
            for condition, target in zip(outside.names[1:], outside.targets, strict=True)
        },
        design={role: role for role in roles}
        | ({"control": CONTROL} if "condition" in roles else {}),
    )


def _questionnaire(rows: int, names: list[str], traits: int, rng: Generator) -> Simulation:
    _check_range("hidden", traits, 1, np.inf)
    answers, trait_of = questionnaire.answers(rows, len(names), traits, rng)
    groups: list[list[Hashable]] = [
        [names[item] for item in np.flatnonzero(trait_of == trait)] for trait in range(traits)
    ]
    return Simulation(pd.DataFrame(answers, columns=names), [], hidden=groups)
