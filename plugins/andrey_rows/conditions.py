"""Experiments: each condition but the baseline is a given column, which may change any other."""

from collections.abc import Iterable, Sequence

import attrs
import numpy as np
from andrey_models.sample import Sample
from andrey_models.usable import LEAST_FILLED

from andrey_core.config import build
from andrey_core.edge import Edge
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.parts import Problem
from andrey_core.registry import builtin
from andrey_core.sections import Change
from andrey_core.table import Table

# In nats: odds of about 150 to 1.
CLEAR_LOG_ODDS = 5.0


@attrs.frozen(eq=False)
class Conditions:
    """Those of a table. ``levels`` are their codes, without the baseline's."""

    table: Table
    column: int
    control: int
    levels: Ints

    @classmethod
    def of(cls, table: Table) -> "Conditions | None":
        """The baseline is the declared control, or else the condition with the most rows."""
        if (column := table.design.condition) is None:
            return None
        codes = table.values[:, column]
        levels, counts = np.unique(codes[~np.isnan(codes)].astype(int), return_counts=True)
        control = table.design.control
        control = int(levels[counts.argmax()]) if control is None else control
        return cls(table, column, control, levels[levels != control])

    def name(self, level: int) -> str:
        return self.table.columns[self.column].levels[level]

    @property
    def notes(self) -> list[str]:
        if self.table.design.control is not None:
            return []
        return [
            f"Changes are measured from {self.name(self.control)!r}, the condition with the most "
            "rows. Name another as the control if it is not the baseline."
        ]

    def added_to(self, problem: Problem, codes: Floats, columns: Ints) -> Problem:
        """``codes`` are the condition of each of the problem's rows, and ``columns`` the table's
        index of each column that it explains. The conditions become its last given columns."""
        indicators = np.where(np.isnan(codes)[:, None], np.nan, codes[:, None] == self.levels)
        targets = [np.isin(columns, self.table.design.targets.get(at, ())) for at in self.levels]
        required = np.array(targets, bool).reshape(-1, problem.size)
        first = problem.values.shape[1]
        problem = attrs.evolve(
            problem.with_given(indicators, True, np.ones_like(required), required),
            experiments=frozenset(range(first, first + len(self.levels))),
        )
        return _without_set_rows(problem)

    def changes(self, problem: Problem, edges: Sequence[Edge], columns: Ints) -> list[Change]:
        names = dict(zip(sorted(problem.experiments), map(self.name, self.levels), strict=True))
        return [
            Change(
                names[edge.cause], self.table.labels[columns[edge.effect]], _strength(problem, edge)
            )
            for edge in edges
            if edge.cause in names
        ]


def _without_set_rows(problem: Problem) -> Problem:
    """Where a condition sets a column outright, its rows say nothing of that column's causes."""
    sketch = build("search", builtin("orders"), thorough=False)
    found = sketch.search(build("score", builtin("likelihood")), problem)
    counted = np.ones((problem.size, len(problem.values)), bool)
    required, conditions = problem.required.copy(), sorted(problem.experiments)
    treated = found.score.problem.values[:, conditions].T > 0
    summaries = found.score.problem.shared(Sample).summaries
    linked = np.zeros((problem.size,) * 2, bool)
    for cause, effect in found.arcs:
        linked[cause, effect] = linked[effect, cause] = True
    baseline = treated.sum(axis=0) == 0
    for condition, rows in zip(conditions, treated, strict=True):
        if min(rows.sum(), baseline.sum()) < LEAST_FILLED:
            continue
        # A column's causes keep their law when it is set, whichever way the sketch points.
        moved = _moved(summaries, rows, baseline)
        for column in np.flatnonzero(moved | required[condition]).tolist():
            if condition in found.parents[column]:
                causes = linked[column] & ~moved
                causes[[each for each in found.parents[column] if each < problem.size]] = True
                if causes.any() and _is_cut_off(
                    summaries[column], summaries[causes], rows, baseline
                ):
                    counted[column] &= ~(problem.values[:, condition] > 0)
                    required[condition, column] = True
    if counted.all():
        return problem
    return attrs.evolve(problem, counted=counted, given_required=required[problem.size :])


def _moved(summaries: Floats, rows: Bools, baseline: Bools) -> Bools:
    """The columns whose mean or spread differs between the two sets of rows."""
    both = np.array([summaries, np.abs(summaries)])
    one, other = both[..., rows], both[..., baseline]
    variance = one.var(axis=2) / rows.sum() + other.var(axis=2) / baseline.sum()
    return ((one.mean(axis=2) - other.mean(axis=2)) ** 2 > 2 * CLEAR_LOG_ODDS * variance).any(
        axis=0
    )


def _is_cut_off(column: Floats, causes: Floats, rows: Bools, baseline: Bools) -> bool:
    """Whether ``rows`` clearly show no trace of the part that the causes play at the baseline."""
    design = np.vstack([causes, np.ones(len(column))]).T
    fitted = design @ np.linalg.lstsq(design[baseline], column[baseline], rcond=None)[0]
    if baseline.sum() * fitted[baseline].var() <= 2 * CLEAR_LOG_ODDS * column[baseline].var():
        return False
    own, usual = column[rows], fitted[rows]
    if not (np.ptp(own) and np.ptp(usual)):
        return not np.ptp(own)
    lead = 0.5 * len(own) * np.log((own - usual).var() / own.var())
    return bool(lead > CLEAR_LOG_ODDS > 0.5 * len(own) * np.corrcoef(own, usual)[0, 1] ** 2)


def _strength(problem: Problem, edge: Edge) -> float:
    """For a column that was set outright, the partial R² of the condition among the rest."""
    rows = problem.values[:, edge.cause] > 0
    if problem.counted is None or problem.counted[edge.effect, rows].any():
        return edge.strength
    own = np.nan_to_num(problem.values[:, edge.effect])
    indicators = {each: problem.values[:, each] > 0 for each in sorted(problem.experiments)}

    def left(columns: Iterable[Bools]) -> float:
        design = np.column_stack([np.ones(len(own)), *columns])
        return float(np.var(own - design @ np.linalg.lstsq(design, own, rcond=None)[0]))

    others = (each for at, each in indicators.items() if at != edge.cause)
    return max(1 - left(indicators.values()) / (left(others) + 1e-300), 0)
