"""The default method's model of one column, for diagnostics and pictures."""

from collections.abc import Mapping, Sequence

import attrs
import numpy as np
from andrey_models.design_matrix import predict
from andrey_models.features import Features
from andrey_models.sample import LEAST_PART_ROWS, ColumnFit, Sample
from scipy.special import ndtr, ndtri

from andrey_core.knowledge import Constraints
from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.layout import standardize
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.parts import Problem, Settings
from andrey_core.protocols import Curve, FamilyFit
from andrey_core.requirements import require_rows
from andrey_core.table import Table

# Enough for a smooth picture: quantiles of the noise, stops along a curve, and rows to average.
NOISE_POINTS = 25
CURVE_POINTS = 40
BACKGROUND_ROWS = 60


@attrs.frozen(kw_only=True)
class LikelihoodRegressor:
    """Fits a column of any type on its causes, with the model of the default method."""

    def fit_family(self, table: Table, effect: int, causes: Sequence[int]) -> FamilyFit:
        family = table.take_columns([effect, *causes])
        rows = family.whole_rows()
        require_rows(len(rows), LEAST_PART_ROWS, f"The fit of {table.labels[effect]!r}")
        with one_blas_thread():
            model = _Model(family.take_rows(rows), seed=effect)
            curves = {cause: model.curve(place) for place, cause in enumerate(causes, 1)}
            explained, residual = model.summary()
        return FamilyFit(rows=rows, explained=explained, residual=residual, curves=curves)


class _Model:
    """The first column of a table without empty cells, fitted on the others."""

    def __init__(self, table: Table, seed: int) -> None:
        standard = standardize(table.values)
        self.table, self.effect = table, standard[:, 0]
        self.categories = np.array([column.kind == "category" for column in table.columns])
        self.sample = Sample(
            Problem(
                values=standard,
                categories=self.categories,
                knowledge=Constraints.none(1),
                settings=Settings(seed, workers=1),
            )
        )
        self.causes = {c: self.sample.columns[c].features for c in range(1, table.shape[1])}
        self.fit: ColumnFit = self.sample.fit(0, dict.fromkeys(self.causes, 0.0))
        self.rng = np.random.default_rng(seed)

    def _law(self, causes: Mapping[int, Features], rows: int) -> tuple[Floats, Floats]:
        """The standardized effect's law: values and their probabilities, both (row, point)."""
        last = self.fit.parts[-1]
        continuous = last.part.levels is None
        atoms = np.flatnonzero(~last.part.applies) if continuous else np.arange(len(self.effect))
        # One row stands for each value that has a probability of its own, and one for all others.
        examples = atoms[np.unique(self.effect[atoms], return_index=True)[1]]
        examples = np.append(examples, last.rows[: int(continuous)])
        chances = np.ones((rows, len(examples)))
        for part, own_rows, fit, _ in self.fit.parts:
            if part.levels is not None:
                below = ndtr(fit.cuts - predict(fit, causes, rows)[0][:, None])
                by_level = np.diff(below, prepend=0, append=1, axis=1)
                inside = part.applies[examples]
                levels = np.searchsorted(
                    np.unique(part.levels[own_rows]), part.levels[examples[inside]]
                )
                chances[:, inside] *= by_level[:, levels]
        values = np.broadcast_to(self.effect[examples], chances.shape)
        if not continuous:
            return values, chances
        centre, log_scale = predict(last.fit, causes, rows)
        noise = np.quantile(last.fit.residual, (np.arange(NOISE_POINTS) + 0.5) / NOISE_POINTS)
        points = centre[:, None] + np.exp(log_scale)[:, None] * noise
        points = last.warp.inverse(np.clip(points, -50, 50)) if last.warp else points
        points = np.clip(points, self.effect.min(), self.effect.max())
        shares = np.repeat(chances[:, -1:] / NOISE_POINTS, NOISE_POINTS, axis=1)
        return np.hstack([values[:, :-1], points]), np.hstack([chances[:, :-1], shares])

    def summary(self) -> tuple[float, Floats]:
        """The share explained, and the residual. A value with mass of its own gets a randomised
        quantile residual (Dunn and Smyth 1996)."""
        values, chances = self._law(self.causes, len(self.effect))
        if self.categories[0]:
            unexplained = self.fit.nll / (self.sample.fit(0, {}).nll or 1)
        else:
            unexplained = (self.effect - (values * chances).sum(axis=1)).var() / (
                self.effect.var() or 1
            )
        last = self.fit.parts[-1]
        if last.part.levels is None:
            residual = np.empty(len(self.effect))
            residual[:] = self.rng.choice(last.fit.residual, len(residual))
            residual[last.rows] = last.fit.residual
        else:
            below = (chances * (values < self.effect[:, None])).sum(axis=1)
            at = (chances * (values == self.effect[:, None])).sum(axis=1)
            residual = ndtri(np.clip(below + self.rng.random(len(at)) * at, 1e-9, 1 - 1e-9))
        explained = np.clip(1 - unexplained, 0, 1) if self.fit.parents else 0.0
        return float(explained), (residual - residual.mean()) / residual.std()

    def curve(self, cause: int) -> Curve:
        own = self.table.values[:, cause]
        stops = self._stops(own, self.categories[cause])
        background = self.rng.choice(len(own), BACKGROUND_ROWS)
        causes = {c: each.take(np.tile(background, len(stops))) for c, each in self.causes.items()}
        causes[cause] = self.causes[cause].take(np.repeat(stops, BACKGROUND_ROWS))
        values, chances = self._law(causes, len(stops) * BACKGROUND_ROWS)
        values, chances = (
            values.reshape(len(stops), -1),
            chances.reshape(len(stops), -1) / BACKGROUND_ROWS,
        )
        distinct, first = np.unique(self.effect, return_index=True)
        original = self.table.values[first, 0]
        if self.categories[0]:
            fitted = np.zeros((len(stops), len(self.table.columns[0].levels)))
            fitted[:, original.astype(int)] = chances.reshape(len(stops), BACKGROUND_ROWS, -1).sum(
                axis=1
            )
        else:
            order = values.argsort(axis=1)
            running = np.take_along_axis(chances, order, axis=1).cumsum(axis=1)
            places = (running[:, :, None] >= [0.1, 0.5, 0.9]).argmax(axis=1)
            points = np.take_along_axis(values, np.take_along_axis(order, places, axis=1), axis=1)
            fitted = np.interp(points, distinct, original)
        return Curve(at=own[stops], fitted=fitted)

    @staticmethod
    def _stops(values: Floats, category: bool) -> Ints:
        """Rows whose values span the cause, leaving out the outer 1% at each end."""
        distinct, first = np.unique(values, return_index=True)
        if category or len(distinct) <= CURVE_POINTS:
            return first
        wanted = np.linspace(np.quantile(values, 0.01), np.quantile(values, 0.99), CURVE_POINTS)
        return first[np.unique(np.searchsorted(distinct, wanted))]
