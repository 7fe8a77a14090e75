"""One fit on one subsample: the unit of work that a worker gets."""

import warnings
from itertools import combinations
from typing import NamedTuple, Self

import attrs
import numpy as np
from andrey_models.families import design_taken

from andrey_core.errors import DataError
from andrey_core.hooks import observing
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Ints
from andrey_core.numerics.layout import canonical_layout
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.protocols import Estimator
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_stability.draws import Draws

Arrow = tuple[int, int, int]  # cause, effect, lag


class Outcome(NamedTuple):
    """One fit on so many ``rows``, or the ``failure`` that prevented it.

    ``arrows`` has the weight of each arrow, and ``leanings`` each as it points or leans.
    ``shared`` holds the pairs of columns that have a hidden cause in common.
    """

    rows: int
    arrows: dict[Arrow, float]
    leanings: frozenset[Arrow] = frozenset()
    shared: frozenset[tuple[int, int]] = frozenset()
    failure: str | None = None


@attrs.frozen(eq=False)
class Subsamples:
    """``draws`` and the order of ``columns`` depend on the data alone."""

    estimator: Estimator
    table: Table
    knowledge: Constraints
    seed: int
    draws: Draws
    columns: Ints

    @classmethod
    def of(
        cls,
        estimator: Estimator,
        table: Table,
        knowledge: Constraints,
        whole: Result,
        fraction: float,
        seed: int,
    ) -> Self:
        """What the ``whole`` fit set aside stays out: in a subsample, a duplicate might be the
        column that is kept, and a row number no longer looks like one."""
        design = design_taken(table, whole)
        index = attrs.evolve(whole, estimator=estimator).part("row_model").index(table, design)
        roles = np.array([*design.role_columns, *design.repeating], int)
        kept = np.flatnonzero([label not in whole.set_aside for label in table.labels])
        order: Ints = np.arange(table.shape[0])
        if len(kept) < 2:
            return cls(
                estimator,
                table,
                knowledge,
                seed,
                Draws.of(table, design, index, order, fraction),
                kept,
            )
        _, order, columns = canonical_layout(table.values[:, kept])
        draws = Draws.of(table, design, index, order, fraction)
        # Each subsample finds its own lags and seasons, since those are part of what may vary.
        design = attrs.evolve(design, max_lag=0, drift=0, periods=(), seasons=())
        columns = np.append(kept[columns], np.setdiff1d(roles, kept))
        return cls(estimator, attrs.evolve(table, design=design), knowledge, seed, draws, columns)

    def __call__(self, number: int) -> Outcome:
        rng = np.random.default_rng([self.seed, number])
        rows = self.draws.rows(rng)
        if len(self.columns) < 2:
            return Outcome(len(rows), {})
        # Shuffled, so that a tie broken by position falls differently each time.
        columns = rng.permutation(self.columns)
        table, knowledge = self.table.take_rows(rows), self.knowledge.take(columns)
        # The fit of the whole table has given its warnings once already.
        with one_blas_thread(), observing(alone=True), warnings.catch_warnings(action="ignore"):
            try:
                result = self.estimator.fit(
                    table.take_columns(columns), knowledge, int(rng.integers(2**31))
                )
            except (DataError, np.linalg.LinAlgError) as error:
                return Outcome(len(rows), {}, failure=str(error) or type(error).__name__)
        return _outcome(len(rows), result, self.knowledge, columns.tolist())


def _outcome(rows: int, result: Result, knowledge: Constraints, columns: list[int]) -> Outcome:
    """An undecided link is shared between the ways that the knowledge leaves open."""
    arrows: dict[Arrow, float] = {}
    groups = [cause.effects for cause in result.structure.hidden]
    ordered, leanings = set(result.structure.ordered_edges()), set()
    for edge in result.structure.links:
        ends = columns[edge.cause], columns[edge.effect]
        if edge.marks == ("arrow", "arrow"):
            groups.append((edge.cause, edge.effect))
            continue
        ways = (
            [ends] if edge.directed else [w for w in (ends, ends[::-1]) if knowledge.permitted[w]]
        )
        arrows |= {(*way, edge.lag): 1 / len(ways) for way in ways}
        if edge in ordered:
            leanings.add((*ends, 0))
    shared = (combinations(sorted(columns[at] for at in group), 2) for group in groups)
    return Outcome(rows, arrows, frozenset(leanings), frozenset().union(*shared))
