"""Experiments: each condition but the baseline is a given column, which may change any other."""

from collections.abc import Sequence

import attrs
import numpy as np

from andrey_core.edge import Edge
from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.layout import standardize
from andrey_core.sections import Change
from andrey_core.table import Table
from andrey_likelihood.problem import Problem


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
        return attrs.evolve(
            problem,
            values=np.hstack([problem.values, standardize(indicators)]),
            categories=np.append(problem.categories, np.ones(len(self.levels), bool)),
            given_permitted=np.vstack([problem.given_permitted, np.ones_like(required)]),
            given_required=np.vstack([problem.given_required, required]),
            experiments=frozenset(range(first, first + len(self.levels))),
        )

    def changes(self, problem: Problem, edges: Sequence[Edge], columns: Ints) -> list[Change]:
        names = dict(zip(sorted(problem.experiments), map(self.name, self.levels), strict=True))
        return [
            Change(names[edge.cause], self.table.labels[columns[edge.effect]], edge.strength)
            for edge in edges
            if edge.cause in names
        ]
