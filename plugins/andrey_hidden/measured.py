"""The columns of a problem as the search for hidden causes sees them."""

from functools import cache, cached_property

import numpy as np
from andrey_models.adjustment import Adjustment
from andrey_models.features import category_features, number_features
from scipy.special import ndtri

from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.ranks import mid_ranks
from andrey_core.parts import Problem

# The fourth moment of an exponential law. Past it, a few rows would decide a least-squares fit.
HEAVY_TAILS = 9.0
# A value that fills this share of the rows is a level or a point mass, which no density describes.
ATOM_SHARE = 0.05


class Measured:
    """Each column as an effect (one tame number a row) and as a cause (a block of features).

    Empty cells hold 0, and the problem's controls and groups are taken out. A ``nominal`` column
    has three levels or more in no order. An ``unmoved`` one is given, or comes first by the
    knowledge. A hidden cause is sought behind the others, which are ``drivable``.
    """

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._values = np.ascontiguousarray(problem.values.T)
        self.count, self.rows = self._values.shape
        self.observed = ~np.isnan(self._values)
        self.counted = self.observed.copy()
        if problem.counted is not None:
            self.counted[: problem.size] &= problem.counted
        self._tamed, self._counts = cache(self._tame), cache(self._count_levels)
        self.features, self.coarse_features = cache(self._features), cache(self._coarse_features)
        self.nominal = np.array(
            [named and self.levels(at) > 2 for at, named in enumerate(problem.categories)]
        )
        permitted = problem.knowledge.permitted
        self.unmoved = np.ones(self.count, bool)
        self.unmoved[: problem.size] = permitted.any(axis=1) & ~permitted.any(axis=0)
        varies = np.fmax.reduce(self._values, axis=1) > np.fmin.reduce(self._values, axis=1)
        self.drivable = varies & ~self.nominal & ~self.unmoved
        self._adjustment = None
        if problem.controls is not None or problem.groups is not None:
            self._adjustment = Adjustment(self.rows, problem.controls, problem.groups)

    @cached_property
    def targets(self) -> Floats:
        """Columns by rows."""
        return np.array([self._spread_out(at, self._tamed(at)) for at in range(self.count)])

    def levels(self, column: int) -> int:
        """The number of distinct values."""
        return len(self._counts(column))

    def has_density(self, column: int) -> bool:
        """Whether the values are fine enough for their noise to have a shape."""
        counts = self._counts(column)
        return bool(counts.max(initial=0) < ATOM_SHARE * counts.sum())

    def is_heavy_tailed(self, column: int) -> bool:
        """Whether the tails are so heavy that the column is fitted by its normal scores."""
        own = standard(self._values[column, self.observed[column]])
        return bool(np.sum(np.square(own * own)) > HEAVY_TAILS * len(own))

    def likest(self, values: Floats, but: int, count: int) -> list[int]:
        """The ``count`` columns, other than ``but``, whose coarse features best fit ``values``."""
        features, owners = self._all_coarse
        squares = np.square(features @ values.astype(np.float32)) / self.rows
        gains = np.bincount(owners, squares - 2 * values.var())
        return [each for each in np.argsort(-gains, kind="stable").tolist() if each != but][:count]

    @cached_property
    def _all_coarse(self) -> tuple[Floats, Ints]:
        blocks = list(map(self.coarse_features, range(self.count)))
        owners = np.repeat(range(self.count), list(map(len, blocks)))
        return np.vstack(blocks).astype(np.float32), owners

    def _features(self, column: int) -> Floats:
        """Features by rows, from smooth to rough."""
        tamed = self._tamed(column)
        if self.levels(column) < 2:
            return np.zeros((1, self.rows))
        if self.nominal[column] or self.levels(column) == 2:
            found = category_features(np.unique(tamed, return_inverse=True)[1])
        else:
            found = number_features(tamed, tamed, np.zeros(0))
        return self._spread_out(column, np.concatenate(found.mean)[: sum(found.sizes)])

    def _coarse_features(self, column: int) -> Floats:
        """As ``features``, but cheap: a cubic at most."""
        if self.nominal[column] or self.levels(column) <= 2:
            return self.features(column)
        tamed = self._tamed(column)
        bent = np.arcsinh(tamed)
        powers = np.array([np.ones_like(tamed), tamed, bent * bent, bent * bent * bent])
        vectors = np.linalg.qr(powers[: self.levels(column)].T)[0]
        return self._spread_out(column, vectors.T[1:] * np.sqrt(len(tamed)))

    def _count_levels(self, column: int) -> Ints:
        return np.unique(self._values[column, self.observed[column]], return_counts=True)[1]

    def _tame(self, column: int) -> Floats:
        own = self._values[column, self.observed[column]]
        return standard(ndtri(mid_ranks(own) / len(own)) if self.is_heavy_tailed(column) else own)

    def _spread_out(self, column: int, present: Floats) -> Floats:
        whole = np.zeros((*present.shape[:-1], self.rows))
        whole[..., self.observed[column]] = present
        return self._adjustment(whole) * self.observed[column] if self._adjustment else whole


def standard(values: Floats) -> Floats:
    """With mean 0 and, unless constant, variance 1."""
    return (values - values.mean()) / (values.std() or 1) if len(values) else values
