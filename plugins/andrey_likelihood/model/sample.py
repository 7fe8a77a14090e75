"""Rows of a table, encoded once, from which any column can be fitted on any others."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Bools, Floats, Ints
from andrey_likelihood.model.contingency import best_table
from andrey_likelihood.model.design import Design, Fit, unpaid
from andrey_likelihood.model.encoding import Encoded, encode
from andrey_likelihood.model.location_scale import LocationScale, fit_alone, has_heavy_tails
from andrey_likelihood.model.ordinal import fit_levels, fit_levels_alone
from andrey_likelihood.model.responses import Part
from andrey_likelihood.model.warps import Arcsinh, Warp
from andrey_likelihood.workers import in_threads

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
    nats: float
    score: float
    parents: frozenset[int]
    parts: tuple[PartFit, ...]

    def is_linear(self) -> bool:
        """Whether the column is one slope for each parent, plus noise of a constant spread."""
        (_, _, fit, warp), *others = self.parts
        straight = len(fit.centre.features) == len(self.parents)
        return straight and not (others or warp or fit.log_scale.offers)


class Sample:
    def __init__(self, columns: Sequence[Encoded]) -> None:
        self.columns = columns
        self.rows = columns[0].features.mean.shape[-1]

    @classmethod
    def of(cls, values: Floats, categories: Bools, seed: int, threads: int = 1) -> "Sample":
        columns = range(len(categories))
        return cls(in_threads(threads, partial(encode, values, seed), columns, categories))

    def fit(
        self,
        effect: int,
        prices: Mapping[int, float],
        rows: Ints | None = None,
        rough: bool = False,
    ) -> ColumnFit:
        """The best description of ``effect`` by any of the columns that have a price.

        ``rough`` stops at least squares, where the column allows it.
        """
        fits: list[ColumnFit] = []
        count = self.rows if rows is None else len(rows)
        for response in self.columns[effect].responses:
            if fits and fits[0].parts[-1].part.scales and (rough or fits[0].nats > COARSE * count):
                break
            parts: list[PartFit] = []
            parents: frozenset[int] = frozenset()
            for part in response:
                parts.append(self._fit_part(part, unpaid(prices, parents), rows, rough))
                parents |= parts[-1].fit.parents
            nats = sum(part.fit.nats for part in parts)
            cost = sum(part.fit.cost for part in parts) + sum(prices[each] for each in parents)
            fits.append(ColumnFit(nats, nats + cost, parents, tuple(parts)))
        return self._or_table(min(fits, key=lambda fit: round(fit.score, 6)), effect, prices, rows)

    def _or_table(
        self, fit: ColumnFit, effect: int, prices: Mapping[int, float], rows: Ints | None
    ) -> ColumnFit:
        """A contingency table's score and parents take the fit's place if they are better."""
        codes = {
            column: own if rows is None else own[rows]
            for column in (effect, *prices)
            if (own := self.columns[column].codes) is not None
        }
        if effect not in codes or len(codes) < 2:
            return fit
        change, parents = best_table(codes.pop(effect), codes, prices)
        score = self.fit(effect, {}, rows).score + change
        return fit._replace(score=score, parents=parents) if score < fit.score - 1e-6 else fit

    def _design(self, causes: Iterable[int], rows: Ints) -> Design:
        features = {cause: self.columns[cause].features for cause in causes}
        if len(rows) < self.rows:
            features = {cause: each.take(rows) for cause, each in features.items()}
        return Design(features, len(rows))

    def _fit_part(
        self, part: Part, prices: Mapping[int, float], rows: Ints | None, rough: bool
    ) -> PartFit:
        rows = np.flatnonzero(part.applies) if rows is None else rows[part.applies[rows]]
        alone = not prices or len(rows) < LEAST_PART_ROWS
        if part.levels is not None:
            present, levels = np.unique(part.levels[rows], return_inverse=True)
            if alone or len(present) < 2:
                return PartFit(part, rows, fit_levels_alone(levels))
            return PartFit(part, rows, fit_levels(levels, self._design(prices, rows), prices))
        jacobians = [scale.jacobian[rows].sum() for scale in part.scales]
        targets = [scale.target[rows] for scale in part.scales]
        if alone:
            fits = [fit_alone(target) for target in targets]
        else:
            models = [LocationScale(each, self._design(prices, rows), prices) for each in targets]
            plain = np.add([model.plain.score(prices) for model in models], jacobians)
            hopeful = plain < plain.min() + HOPELESS_SCALE * len(rows)
            # Under heavy tails, least squares says little of what a robust fit will do.
            hopeful |= [
                isinstance(part.scales[-1].warp, Arcsinh) and has_heavy_tails(model.plain.residual)
                for model in models
            ]
            fits = [
                model.refined() if refine and not rough else model.plain
                for model, refine in zip(models, hopeful, strict=True)
            ]
        best = int(np.add([fit.score(prices) for fit in fits], jacobians).argmin())
        fit = fits[best]._replace(nats=fits[best].nats + jacobians[best])
        return PartFit(part, rows, fit, part.scales[best].warp)
