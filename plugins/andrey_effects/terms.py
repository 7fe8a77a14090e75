"""The terms of a flexible regression: lines, curves and products, in groups that shrink as one."""

from collections.abc import Callable, Sequence
from itertools import combinations

import attrs
import numpy as np
from scipy.interpolate import BSpline

from andrey_core.numerics import Floats
from andrey_core.numerics.ranks import count_distinct
from andrey_core.table import Table

# Twelve pieces follow a few bends; shrinkage, not their number, decides how smooth a curve is.
MOST_PIECES = 12
LEAST_PIECES = 3
# Enough for one bend each way, where a rough answer will do.
ROUGH_PIECES = 4
# A curve is flat over this many rows at each end. Otherwise a fit that leaves out the outermost row
# must guess far beyond the rest, and that one error can triple an interval.
EDGE_ROWS = 4
# A fit costs the cube of its terms. The curves of a wide table share this many.
CURVE_TERMS = 200
# Ten columns have 45 products, which is still few beside the curves.
MOST_INTERACTING_COLUMNS = 10
# Standard deviations. A product of two wild values would rule its term.
PRODUCT_CLIP = 3.0


def scaled(group: Floats) -> Floats:
    """The columns of ``group`` centred, and scaled together to a total variance of 1.

    >>> scaled(np.array([[1.0], [5.0]])).tolist()
    [[-1.0], [1.0]]
    """
    centred = group - group.mean(axis=0)
    return centred / (np.sqrt(np.sum(centred**2) / len(group)) or 1)


def bends(values: Floats, pieces: int = MOST_PIECES) -> Callable[[Floats], Floats]:
    """The function that gives the terms of a curve along ``values``, at any points.

    They are cubic B-splines with knots at quantiles, recombined so that shrinking all alike
    penalises second differences (Eilers and Marx 1996).

    >>> bends(np.arange(100.0), pieces=4)(np.array([3.0, 50.0])).shape
    (2, 6)
    """
    low, high = values.min(), values.max()
    inner = np.sort(values)[EDGE_ROWS:-EDGE_ROWS]
    if len(inner) and np.ptp(inner):
        low, high = inner[0], inner[-1]
    values, span = values.clip(low, high), high - low
    knots = np.unique(values)
    if len(knots) > pieces:
        knots = np.unique(np.quantile(values, np.linspace(0, 1, pieces + 1)))
    knots = np.pad((knots - low) / span, 3, mode="edge")
    size = len(knots) - 4
    rough = np.linalg.pinv(np.diff(np.eye(size), 2, axis=0))
    spline = BSpline(knots, np.column_stack([np.linspace(-1, 1, size), rough]), 3)
    sample = spline((values - low) / span)
    centre, spread = sample.mean(axis=0), np.sqrt(sample.var(axis=0).sum())
    return lambda at: (spline((at.clip(low, high) - low) / span) - centre) / spread


@attrs.frozen(eq=False)
class Terms:
    """For each covariate, its ``lines`` (for a category, its levels) and its ``curves``, if any.

    >>> terms = Terms.of(Table.from_data({"age": range(400), "sex": ["f", "m"] * 200}))
    >>> [[group.shape[1] for group in groups] for groups in terms.by_column]
    [[1, 14], [1]]
    """

    by_column: list[list[Floats]]

    @classmethod
    def of(cls, covariates: Table, most_pieces: int = MOST_PIECES) -> "Terms":
        """The terms of ``covariates``, which have no empty cell and no constant column."""
        pieces = min(most_pieces, max(LEAST_PIECES, CURVE_TERMS // max(covariates.shape[1], 1)))
        by_column = []
        for column, values in zip(covariates.columns, covariates.values.T, strict=True):
            distinct = np.unique(values)
            if len(distinct) == 2:
                groups = [scaled((values == distinct[1])[:, None])]
            elif column.kind == "category":
                groups = [scaled(values[:, None] == distinct)]
            else:
                groups = [scaled(values[:, None] / np.ptp(values)), bends(values, pieces)(values)]
            by_column.append(groups)
        return cls(by_column)

    @property
    def additive(self) -> list[Floats]:
        """Every group of every column."""
        return [group for groups in self.by_column for group in groups]

    def closest(self, response: Floats) -> int:
        """The index of the covariate that, alone, explains most of ``response``."""
        centred, blocks = response - response.mean(), map(np.hstack, self.by_column)
        fitted = (block @ np.linalg.lstsq(block, centred, rcond=None)[0] for block in blocks)
        return int(np.argmax([each @ each for each in fitted]))

    def leading(self, responses: Sequence[Floats]) -> list[Floats]:
        """The few lines that go most closely with any of ``responses``, ready to be multiplied."""
        lines = [scaled(line[:, None]) for groups in self.by_column for line in groups[0].T]
        targets = np.hstack([scaled(each[:, None]) for each in responses])
        lines.sort(key=lambda line: -np.abs(line.T @ targets).max())
        return [line.clip(-PRODUCT_CLIP, PRODUCT_CLIP) for line in lines[:MOST_INTERACTING_COLUMNS]]


def rough_terms(table: Table, columns: Sequence[int]) -> dict[int, Floats]:
    """A few terms for each of the ``columns`` of ``table`` that varies; empty cells get the median.

    >>> rough_terms(Table.from_data({"age": [None, *range(40)]}), [0])[0].shape
    (41, 7)
    """
    columns = [at for at in columns if count_distinct(table.values[:, at]) > 1]
    table = table.take_columns(columns)
    middles = [np.nanquantile(cells, 0.5, method="lower") for cells in table.values.T]
    filled = attrs.evolve(table, values=np.where(np.isnan(table.values), middles, table.values))
    return dict(zip(columns, map(np.hstack, Terms.of(filled, ROUGH_PIECES).by_column), strict=True))


def products(lines: Sequence[Floats]) -> list[Floats]:
    """One group with the product of every two ``lines``; none if there are fewer than two.

    >>> [group.shape for group in products([np.ones((5, 1))] * 4)]
    [(5, 6)]
    """
    pairs = [first * second for first, second in combinations(lines, 2)]
    return [scaled(np.hstack(pairs))] if pairs else []
