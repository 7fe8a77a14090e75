"""What the scores that fit curves have in common: prices, neighbours, and a link's strength."""

from collections.abc import Sequence

import numpy as np
from andrey_models.additive import AdditiveModel
from andrey_models.arrays import codes_of, group_means
from andrey_models.sample import Sample
from andrey_models.workers import in_threads

from andrey_core.numerics import Floats
from andrey_core.parts import BoundScore, Columns, Problem
from andrey_scores.misfit import originals, trace_prices
from andrey_scores.neighbours import screen, widen
from andrey_scores.prices import Prices

# A curve has a sign if, over the cause's tenths, its net rise is this share of all its movement.
MONOTONE = 0.6


class ModelScore(BoundScore):
    def __init__(self, problem: Problem, prices: Prices) -> None:
        super().__init__(problem)
        self.sample, self.prices = problem.shared(Sample), prices
        self.additive = AdditiveModel(self.sample)

    @property
    def rows(self) -> float:
        return self.sample.free_rows

    def penalty(self, cause: int, effect: int) -> float:
        return self.prices.matrix.item(cause, effect)

    def neighbours(self) -> list[Columns]:
        return screen(self.sample, self.problem.joinable, self.prices)

    def widened(self, neighbours: Sequence[Columns], parents: Sequence[Columns]) -> list[Columns]:
        sample, joinable = self.sample, self.problem.joinable
        residuals = np.array(in_threads(sample.threads, self.residual, range(sample.size), parents))
        return widen(sample, neighbours, parents, residuals, joinable, self.prices.usual)

    def fits_exactly(self, column: int, parents: Columns) -> bool:
        """Whether the fit is so plain that it can have missed nothing of a strong link."""
        return False

    def confirmed(self, parents: Sequence[Columns]) -> list[Columns]:
        def kept(column: int, own: Columns) -> Columns:
            if len(own) < 2:
                return own
            traces = trace_prices(self, column, own)
            if traces[list(own)].max() < 1 or self.fits_exactly(column, own):
                return own
            wary = type(self)(self.problem, self.prices.plus(traces[:, None]))
            return originals(self, parents, column, wary.fit(column, own).parents)

        return in_threads(self.sample.threads, kept, range(len(parents)), parents)

    def describe(self, effect: int, parents: Columns) -> dict[int, tuple[float, str]]:
        """For a linear Gaussian link, the strength is the partial R²."""
        sample, categories = self.sample, self.problem.categories
        rows, additive = sample.freedom * sample.count_of(effect), AdditiveModel(sample)
        described = {}
        for cause, term in additive.terms(effect, parents).items():
            if (gain := self.gain(cause, effect, parents)) > 1e-6:
                gain += self.penalty(cause, effect) + 0.5 * np.log(rows)
                strength = -np.expm1(-2 * gain / rows)
            else:
                # Too weak to pay its price, as a required edge may be.
                noise = additive.residual(effect, parents).var()
                strength = term.var() / (term.var() + noise + 1e-300)
            named = categories[cause] or categories[effect]
            sign = "~" if named else _sign(sample.columns[cause].summary, term)
            described[cause] = float(strength), sign
        return described


def _sign(cause: Floats, term: Floats) -> str:
    cuts = np.quantile(cause, np.linspace(0, 1, 11)[1:-1])
    # Counting from both sides keeps a point mass apart from the values next to it.
    tenths = np.searchsorted(cuts, cause, "left") + np.searchsorted(cuts, cause, "right")
    steps = np.diff(group_means(term, codes_of(tenths)))
    if abs(steps.sum()) <= MONOTONE * np.abs(steps).sum():
        return "~"
    return "+" if steps.sum() > 0 else "-"
