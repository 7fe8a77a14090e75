"""What a row model asks of the other parts, and their answer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import attrs
import numpy as np

from andrey_core.column import Label
from andrey_core.edge import Edge, HiddenCause
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.numerics.layout import standardize
from andrey_core.table import Table

Derived = TypeVar("Derived")


class Settings(NamedTuple):
    """The parameters of one fit, which every part may read.

    Args:
        seed: The seed of every random choice.
        tolerance: The share of a strong link that a fit may miss.
        max_cells: A larger table is fitted on a sample of its rows.
        workers: Threads; None leaves their number to the part.
        max_lag: The largest lag in a series; None lets the data say.

    >>> Settings(seed=7).max_lag is None
    True
    """

    seed: int = 0
    tolerance: float = 0.05
    max_cells: int = 2_000_000
    workers: int | None = None
    max_lag: int | None = None


def _no_given(problem: Problem) -> Bools:
    return np.zeros((problem.values.shape[1] - problem.size, problem.size), bool)


@attrs.frozen(eq=False, kw_only=True, slots=False)
class Problem:
    """Columns to explain, on rows that count as independent.

    The first ``size`` columns are to be explained. Any after those are *given*, as the past or a
    condition is: they may cause, and are never caused.

    Args:
        values: Standardized, with NaN in empty cells. The first rows are a fair sample.
        categories: Marks the columns whose values have no order.
        knowledge: The constraints among the explained columns.
        labels: Their names.
        settings: Those of the fit.
        given_permitted, given_required: The edges ``[given, effect]`` that may be, and must be.
        controls: Terms, such as a trend, to take out of every column.
        groups: A code for each row; the means of these groups are taken out too.
        counted: Marks ``[effect, row]`` the rows on which each column is to be explained.
        recorded: The explained columns as they were written down, if ``values`` differ.
        past, experiments: The given columns that are earlier values, and that someone set.

    >>> problem = Problem.of(Table.from_data({"dose": [1, 2, 4], "ward": ["a", "b", "a"]}))
    >>> problem.size, problem.categories.tolist()
    (2, [False, True])
    """

    values: Floats
    categories: Bools
    knowledge: Constraints
    labels: tuple[Label, ...] = ()
    settings: Settings = Settings()
    given_permitted: Bools = attrs.field(default=attrs.Factory(_no_given, takes_self=True))
    given_required: Bools = attrs.field(default=attrs.Factory(_no_given, takes_self=True))
    controls: Floats | None = None
    groups: Ints | None = None
    counted: Bools | None = None
    recorded: Floats | None = None
    past: frozenset[int] = frozenset()
    experiments: frozenset[int] = frozenset()

    @classmethod
    def of(cls, table: Table, knowledge: Constraints | None = None, **fields: Any) -> Problem:
        """That of a ``table``'s rows as they stand, under ``knowledge``, with more ``fields``.

        The table holds only numbers and categories, and no column is constant.
        """
        categories = [each.kind == "category" and not each.ordered for each in table.columns]
        return cls(
            values=standardize(table.values),
            categories=np.array(categories),
            knowledge=knowledge or Constraints.none(table.shape[1]),
            labels=table.labels,
            **fields,
        )

    @property
    def size(self) -> int:
        """The number of columns to explain."""
        return len(self.knowledge.required)

    @cached_property
    def required(self) -> Bools:
        """The edges ``[any column, effect]`` that the graph must have."""
        return np.vstack([self.knowledge.required, self.given_required])

    @cached_property
    def joinable(self) -> Bools:
        """Marks ``[any column, effect]`` the pairs that an edge may join, either way round."""
        permitted = self.knowledge.permitted
        return np.vstack([permitted | permitted.T, self.given_permitted | self.given_required])

    @cached_property
    def _derived(self) -> dict[Any, Any]:
        return {}

    def shared(self, derive: Callable[[Problem], Derived]) -> Derived:
        """What ``derive`` makes of this problem, worked out once for all the parts that ask."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return self._derived[derive]

    def head(self, count: int) -> Problem:
        """The problem on ``count`` of its rows, which are whole groups if there are any."""
        if count >= len(self.values):
            return self
        rows = np.arange(count)
        if self.groups is not None:
            _, first, codes = np.unique(self.groups, return_index=True, return_inverse=True)
            rows = np.sort(np.argsort(first[codes], kind="stable")[:count])
        return self.take(rows)

    def take(self, rows: Ints) -> Problem:
        """The problem on those ``rows``."""
        return attrs.evolve(
            self,
            values=self.values[rows],
            controls=None if self.controls is None else self.controls[rows],
            recorded=None if self.recorded is None else self.recorded[rows],
            groups=None if self.groups is None else self.groups[rows],
            counted=None if self.counted is None else self.counted[:, rows],
        )

    def with_given(
        self, values: Floats, categories: bool, permitted: Bools, required: Bools
    ) -> Problem:
        """The problem with further given columns, whose ``values`` are all ``categories`` or none.

        ``permitted`` and ``required`` are their edges, read ``[given, effect]``.
        """
        return attrs.evolve(
            self,
            values=np.hstack([self.values, standardize(values)]),
            categories=np.append(self.categories, np.full(values.shape[1], categories)),
            given_permitted=np.vstack([self.given_permitted, permitted]),
            given_required=np.vstack([self.given_required, required]),
        )


class Solution(NamedTuple):
    """The graph of a ``Problem``, by the indices of its columns.

    Args:
        edges: Each ``Edge``; one may start at a given column.
        hidden: Each ``HiddenCause``.
        unfinished: The columns around which the search ran out of effort.

    >>> Solution([Edge(0, 1, 0.5)]).hidden
    ()
    """

    edges: Sequence[Edge] = ()
    hidden: Sequence[HiddenCause] = ()
    unfinished: Sequence[int] = ()
