"""Rows of a table, encoded once, from which any column can be fitted on any others."""

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Bools, Floats, Ints
from andrey_core.numerics.layout import standardize
from andrey_likelihood.model.design import Design, Fit, unpaid
from andrey_likelihood.model.entropy import shape_complexity
from andrey_likelihood.model.features import Features, category_features, number_features
from andrey_likelihood.model.location_scale import LocationScale, fit_alone, has_heavy_tails
from andrey_likelihood.model.marginals import find_heaps, spread_ties
from andrey_likelihood.model.ordinal import fit_levels, fit_levels_alone
from andrey_likelihood.model.responses import (
    MOST_ORDINAL_LEVELS,
    Part,
    Response,
    level_responses,
    number_responses,
)
from andrey_likelihood.model.warps import Arcsinh, Warp, find_warps
from andrey_likelihood.workers import in_threads

LEAST_PART_ROWS = 10
# Above this entropy (noise of about two rounding steps), a density describes rounded values well.
COARSE = 2.2
LEAST_CONTINUOUS_LEVELS = 7
# A scale this many nats a row behind the best, after least squares, is not refined.
HOPELESS_SCALE = 0.06


class Encoded(NamedTuple):
    """``summary`` is the column as one tame number a row, for screening.

    ``complexity`` is that of a continuous column's shape, and otherwise NaN.
    """

    features: Features
    responses: list[Response]
    summary: Floats
    complexity: float = np.nan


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
        return not (others or warp or fit.log_scale.offers) and len(fit.centre.features) == len(
            self.parents
        )


def encode(values: Floats, seed: int, column: int, category: bool) -> Encoded:
    """Encodes one column of ``values``, which are standardized and have no empty cell."""
    own = values[:, column]
    distinct, codes = np.unique(own, return_inverse=True)
    if category or len(distinct) <= 2:
        levels = _ordered_by_likeness(codes, values, column)
        return Encoded(
            category_features(codes),
            level_responses(levels, False),
            standardize(levels.astype(float)),
        )
    ordinal = (
        level_responses(codes, True)
        if len(distinct) <= np.clip(len(own) / 10, 4, MOST_ORDINAL_LEVELS)
        else []
    )
    if ordinal and len(distinct) < LEAST_CONTINUOUS_LEVELS:
        features = number_features(own, own, np.zeros(0))
        return Encoded(features, ordinal, features.spread[0, 0])
    heaps = find_heaps(own) if len(distinct) >= LEAST_CONTINUOUS_LEVELS else np.zeros(0)
    rest = ~np.isin(own, heaps)
    untied = np.full(len(own), np.median(own[rest]))
    untied[rest] = spread_ties(own[rest], np.random.default_rng([seed, column]))
    warps = find_warps(untied[rest])
    inside = np.clip(own, untied.min(), untied.max())
    features = number_features(own, warps[-1](inside) if warps else own, heaps)
    responses = number_responses(own, untied, heaps, warps) + ordinal
    complexity = np.nan if len(heaps) else shape_complexity(untied)
    return Encoded(features, responses, features.spread[0, 0], complexity)


def _ordered_by_likeness(codes: Ints, values: Floats, column: int) -> Ints:
    """Renumbers levels along the main axis of their means in the other columns."""
    counts = np.bincount(codes)
    if len(counts) <= 2 or values.shape[1] == 1:
        return codes
    others = np.delete(values, column, axis=1)
    members = (codes == np.arange(len(counts))[:, None]).astype(float)
    sums = np.hstack([members @ others, members @ np.abs(others)])
    deviations = sums / counts[:, None] - sums.sum(axis=0) / len(codes)
    axis = np.linalg.svd(deviations * np.sqrt(counts)[:, None], full_matrices=False)[0][:, 0]
    scores = (axis / np.sqrt(counts)).round(9)
    scores *= np.sign(scores[np.abs(scores).argmax()])
    return np.argsort(np.argsort(scores, kind="stable"))[codes]


class Sample:
    def __init__(self, columns: Sequence[Encoded]) -> None:
        self.columns = columns
        self.rows = columns[0].features.mean.shape[-1]

    @classmethod
    def of(cls, values: Floats, categories: Bools, seed: int, threads: int = 1) -> "Sample":
        return cls(
            in_threads(threads, partial(encode, values, seed), range(len(categories)), categories)
        )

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
        return min(fits, key=lambda fit: round(fit.score, 6))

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
