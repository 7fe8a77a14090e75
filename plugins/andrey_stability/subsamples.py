"""One fit on one subsample: the unit of work that a worker gets."""

import warnings
from collections.abc import Container
from typing import NamedTuple, Self

import attrs
import numpy as np

from andrey_core.errors import DataError
from andrey_core.graph import Label
from andrey_core.hooks import observing
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Ints
from andrey_core.numerics.layout import canonical_layout
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.protocols import Estimator
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_core.wording import is_pair


class Outcome(NamedTuple):
    """The weight of each (cause, effect) in one fit, or why there was none."""

    arrows: dict[tuple[int, int], float]
    failure: str | None = None


@attrs.frozen(eq=False)
class Subsamples:
    """Draws are made from ``rows`` and ``columns``, whose order depends on the data alone."""

    estimator: Estimator
    table: Table
    knowledge: Constraints
    size: int
    seed: int
    rows: Ints
    columns: Ints

    @classmethod
    def of(
        cls,
        estimator: Estimator,
        table: Table,
        knowledge: Constraints,
        size: int,
        seed: int,
        set_aside: Container[Label],
    ) -> Self:
        """What the whole fit set aside stays out: in a subsample, a duplicate might be the column
        that is kept, and a row number no longer looks like one."""
        kept = np.flatnonzero([label not in set_aside for label in table.labels])
        if len(kept) < 2:
            return cls(estimator, table, knowledge, size, seed, np.arange(table.shape[0]), kept)
        _, rows, columns = canonical_layout(table.values[:, kept])
        return cls(estimator, table, knowledge, size, seed, rows, kept[columns])

    def __call__(self, number: int) -> Outcome:
        if len(self.columns) < 2:
            return Outcome({})
        rng = np.random.default_rng([self.seed, number])
        rows = rng.choice(self.rows, self.size, replace=False)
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
                return Outcome({}, str(error) or type(error).__name__)
        arrows = _arrows(result, knowledge).items()
        return Outcome({(int(columns[i]), int(columns[j])): weight for (i, j), weight in arrows})


def _arrows(result: Result, knowledge: Constraints) -> dict[tuple[int, int], float]:
    """An undecided link is shared between the ways that the knowledge leaves open."""
    links = [
        ((edge.cause, edge.effect), edge.orientation == "undecided")
        for edge in result.structure.edges
    ]
    if is_pair(result) and result.metadata["verdict"] == "undecided":
        links = [((0, 1), True)]
    arrows: dict[tuple[int, int], float] = {}
    for ends, undecided in links:
        ways = (
            [way for way in (ends, ends[::-1]) if knowledge.permitted[way]] if undecided else [ends]
        )
        arrows |= {way: 1 / len(ways) for way in ways}
    return arrows
