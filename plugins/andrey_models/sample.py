"""Rows of a table, encoded once, from which any column can be fitted on any others."""

from collections.abc import Iterable, Mapping
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats, Ints
from andrey_core.parts import Problem
from andrey_models.adjustment import Adjustment
from andrey_models.contingency import ContingencyTables
from andrey_models.design_matrix import DesignMatrix, Fit, unpaid
from andrey_models.encoding import encode
from andrey_models.gaps import fill_gaps
from andrey_models.location_scale import LocationScale, fit_alone, has_heavy_tails
from andrey_models.ordinal import fit_levels, fit_levels_alone
from andrey_models.responses import Part
from andrey_models.screening import smooth_gains
from andrey_models.warps import Arcsinh, NormalScores, Warp
from andrey_models.workers import in_threads, thread_count

# Fewer rows than a curve has features are not fitted.
LEAST_PART_ROWS = 10
# Above this entropy (noise of about two rounding steps), a density describes rounded values well.
COARSE = 2.2
# A scale this many nats a row behind the best, after least squares, is not refined.
HOPELESS_SCALE = 0.06


class PartFit(NamedTuple):
    part: Part
    rows: Ints
    fit: Fit
    warp: Warp | None = None


class ColumnFit(NamedTuple):
    nll: float
    score: float
    parents: frozenset[int]
    parts: tuple[PartFit, ...]

    @property
    def name(self) -> str:
        part, _, fit, warp = self.parts[-1]
        if part.levels is not None:
            return "levels"
        kind = "location-scale" if fit.log_scale.offers else "additive"
        scale = ", on normal scores" if isinstance(warp, NormalScores) else ", on a log-like scale"
        return "linear" if self.is_linear() else kind + scale * bool(warp)

    def is_linear(self) -> bool:
        """Whether the column is one slope for each parent, plus noise of a constant spread."""
        (_, _, fit, warp), *others = self.parts
        straight = len(fit.centre.features) == len(self.parents)
        return straight and not (others or warp or fit.log_scale.offers)


class Sample:
    """The columns of a problem, the given ones last, with their empty cells filled."""

    def __init__(self, problem: Problem) -> None:
        self.rows, self.size = len(problem.values), problem.size
        self.threads = threads = thread_count(problem)
        self.seen, self._counted = ~np.isnan(problem.values.T), problem.counted
        values = fill_gaps(problem.values, problem.categories, problem.settings.seed)
        encoder = partial(encode, values, problem.settings.seed)
        self.columns = in_threads(threads, encoder, range(values.shape[1]), problem.categories)
        self.freedom = 1.0
        if problem.controls is not None or problem.groups is not None:
            adjustment = Adjustment(self.rows, problem.controls, problem.groups)
            for index, column in enumerate(self.columns):
                self.columns[index] = adjustment.column(column)
            self.freedom = adjustment.freedom
        self._all_rows = np.arange(self.rows)

    @property
    def free_rows(self) -> float:
        """What the rows are worth once controls and groups have taken their share."""
        return self.freedom * self.rows

    @property
    def summaries(self) -> Floats:
        """Each explained column as one tame number a row."""
        return np.array([column.summary for column in self.columns[: self.size]])

    def gains_on(self, targets: Floats) -> Floats:
        """``[any column, target]``: what a smooth term of the column alone gains on each target."""
        return self.freedom * smooth_gains([column.features for column in self.columns], targets)

    @cached_property
    def associations(self) -> Floats:
        """``[any column, effect]``: the greater of what each of the two gains from the other."""
        gains = self.gains_on(self.summaries)
        gains[: self.size] = np.maximum(gains[: self.size], gains[: self.size].T)
        return gains

    def rows_of(self, effect: int) -> Ints:
        """The rows on which a column is to be explained."""
        return self._all_rows if self._counted is None else np.flatnonzero(self._counted[effect])

    def count_of(self, effect: int) -> int:
        return self.rows if self._counted is None else int(self._counted[effect].sum())

    def codes(self, rows: Ints, among: Iterable[int] | None = None) -> dict[int, Ints]:
        """The codes of those columns that have few values."""
        return {
            column: own if len(rows) == self.rows else own[rows]
            for column in (range(len(self.columns)) if among is None else among)
            if (own := self.columns[column].codes) is not None
        }

    def fit(self, effect: int, prices: Mapping[int, float], rows: Ints | None = None) -> ColumnFit:
        """The best description of ``effect`` by any of the columns that have a price."""
        fits: list[ColumnFit] = []
        rows = self.rows_of(effect) if rows is None else rows
        for response in self.columns[effect].responses:
            dense = fits and fits[0].parts[-1].part.scales and fits[0].nll > COARSE * len(rows)
            if dense and not response[0].scales:
                break
            parts: list[PartFit] = []
            parents: frozenset[int] = frozenset()
            for part in response:
                parts.append(self._fit_part(part, unpaid(prices, parents), rows))
                parents |= parts[-1].fit.parents
            nll = sum(part.fit.nll for part in parts)
            cost = sum(part.fit.cost for part in parts) + sum(prices[each] for each in parents)
            fits.append(ColumnFit(nll, nll + cost, parents, tuple(parts)))
        return self._or_table(min(fits, key=lambda fit: round(fit.score, 6)), effect, prices, rows)

    def _or_table(
        self, fit: ColumnFit, effect: int, prices: Mapping[int, float], rows: Ints
    ) -> ColumnFit:
        """A contingency table's score and parents take the fit's place if they are better."""
        codes = self.codes(rows, [effect, *prices])
        if effect not in codes or len(codes) < 2:
            return fit
        offered = {cause: price for cause, price in prices.items() if cause in codes}
        change, parents = ContingencyTables(codes, effect).best(offered)
        score = self.fit(effect, {}, rows).score + change
        return fit._replace(score=score, parents=parents) if score < fit.score - 1e-6 else fit

    def _design(self, causes: Iterable[int], rows: Ints) -> DesignMatrix:
        features = {cause: self.columns[cause].features for cause in causes}
        if len(rows) < self.rows:
            features = {cause: each.take(rows) for cause, each in features.items()}
        return DesignMatrix(features, len(rows))

    def _fit_part(self, part: Part, prices: Mapping[int, float], rows: Ints) -> PartFit:
        rows = rows[part.applies[rows]]
        alone = not prices or len(rows) < LEAST_PART_ROWS
        if part.levels is not None:
            present, levels = np.unique(part.levels[rows], return_inverse=True)
            if alone or len(present) < 2:
                return PartFit(part, rows, fit_levels_alone(levels))
            return PartFit(part, rows, fit_levels(levels, self._design(prices, rows), prices))
        jacobians = [self.freedom * scale.jacobian[rows].sum() for scale in part.scales]
        targets = [scale.target[rows] for scale in part.scales]
        if alone:
            fits = [fit_alone(target, self.freedom) for target in targets]
        else:
            models = [
                LocationScale(each, self._design(prices, rows), prices, self.freedom)
                for each in targets
            ]
            plain = np.add([model.plain.score(prices) for model in models], jacobians)
            hopeful = plain < plain.min() + HOPELESS_SCALE * len(rows)
            # Under heavy tails, least squares says little of what a robust fit will do.
            hopeful |= [
                any(isinstance(each.warp, Arcsinh) for each in part.scales)
                and has_heavy_tails(model.plain.residual)
                for model in models
            ]
            fits = [
                model.refined() if refine else model.plain
                for model, refine in zip(models, hopeful, strict=True)
            ]
        best = int(np.add([fit.score(prices) for fit in fits], jacobians).argmin())
        fit = fits[best]._replace(nll=fits[best].nll + jacobians[best])
        return PartFit(part, rows, fit, part.scales[best].warp)
