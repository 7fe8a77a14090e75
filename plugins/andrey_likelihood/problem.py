"""What the engine is asked: columns to explain, columns that are given, and the rows that count."""

from functools import cached_property

import attrs
import numpy as np

from andrey_core.knowledge import Constraints
from andrey_core.numerics import Bools, Floats, Ints
from andrey_likelihood.recording import Recording


def _no_given(problem: "Problem") -> Bools:
    return np.zeros((problem.values.shape[1] - problem.size, problem.size), bool)


@attrs.frozen(eq=False, kw_only=True, slots=False)
class Problem:
    """The rows of ``values`` are in random order, so the first of them are a fair sample.

    ``values`` are standardized, with NaN in empty cells, and ``categories`` marks the columns
    whose values have no order. ``knowledge`` covers the first ``size`` columns. Any after those are
    *given*, as the past or a condition is: they may cause and are never caused, and
    ``given_permitted`` and ``given_required``, read ``[given, effect]``, say what each may.

    ``controls`` (a column for each) and the means of ``groups`` (a code for each row) are taken
    out of every feature and target. ``counted``, read ``[effect, row]``, marks the rows on which
    each column is to be explained. ``experiments`` are the given columns that someone set.
    ``recorded`` has the explained columns as they were written down, if ``values`` differ.
    """

    values: Floats
    categories: Bools
    knowledge: Constraints
    seed: int = 0
    workers: int | None = None
    given_permitted: Bools = attrs.field(default=attrs.Factory(_no_given, takes_self=True))
    given_required: Bools = attrs.field(default=attrs.Factory(_no_given, takes_self=True))
    controls: Floats | None = None
    groups: Ints | None = None
    counted: Bools | None = None
    recorded: Floats | None = None
    experiments: frozenset[int] = frozenset()

    @property
    def size(self) -> int:
        return len(self.knowledge.required)

    @cached_property
    def required(self) -> Bools:
        """Read ``[any column, effect]``."""
        return np.vstack([self.knowledge.required, self.given_required])

    @cached_property
    def joinable(self) -> Bools:
        """Read ``[any column, effect]``: whether an edge may join the two, either way round."""
        permitted = self.knowledge.permitted
        return np.vstack([permitted | permitted.T, self.given_permitted | self.given_required])

    @cached_property
    def recordings(self) -> list[Recording]:
        own = self.values[:, : self.size].T if self.recorded is None else self.recorded.T
        return list(map(Recording.of, own, self.categories))

    def head(self, count: int) -> "Problem":
        """The problem on ``count`` of its rows, which are whole groups if there are any."""
        if count >= len(self.values):
            return self
        rows = np.arange(count)
        if self.groups is not None:
            _, first, codes = np.unique(self.groups, return_index=True, return_inverse=True)
            rows = np.sort(np.argsort(first[codes], kind="stable")[:count])
        return self.take(rows)

    def take(self, rows: Ints) -> "Problem":
        return attrs.evolve(
            self,
            values=self.values[rows],
            controls=None if self.controls is None else self.controls[rows],
            recorded=None if self.recorded is None else self.recorded[rows],
            groups=None if self.groups is None else self.groups[rows],
            counted=None if self.counted is None else self.counted[:, rows],
        )
