"""The scores that fit curves, by name."""

import attrs
from andrey_models.sample import Sample

from andrey_core.parts import BoundScore, Problem
from andrey_scores.additive import AdditiveScore
from andrey_scores.counts import CountScore
from andrey_scores.full import FullScore
from andrey_scores.near_copies import complexity_prices
from andrey_scores.prices import Prices


@attrs.frozen(kw_only=True)
class LocationScale:
    """The marginal likelihood of a location-scale model, with noise of any law.

    The model is t(effect) = mean(parents) + scale(parents) · noise, with probits for categories
    and for point masses. Each of its parts is used only where it pays its cost.

    Reference: Immer et al. (2023), for the identifiability of such models.

    >>> from andrey_core.testing import samples
    >>> score = LocationScale().bind(Problem.of(samples.table()), edges=2)
    >>> sorted(score.best_parents(3, frozenset([0, 2])).parents)
    [0]
    """

    def bind(self, problem: Problem, edges: int) -> BoundScore:
        return FullScore(problem, Prices.expecting(edges, problem.required))


class _Refinable(AdditiveScore):
    def refined(self, edges: int) -> BoundScore:
        prices = Prices.expecting(edges, self.problem.required)
        return FullScore(self.problem, prices.plus(complexity_prices(self.sample)))


@attrs.frozen(kw_only=True)
class PenalisedLikelihood:
    """The default: a quick additive score, which a search may refine into the location-scale score.

    The additive model (Bühlmann, Peters and Ernest 2014) has a smooth term for each parent, on a
    scale near the ranks, so no outlier leads it.
    A table that has only categories is scored from its counts, by the Dirichlet marginal likelihood
    (Cooper and Herskovits 1992). An edge costs log(columns² / edges), and at least 2.

    >>> from andrey_core.testing import samples
    >>> quick = PenalisedLikelihood().bind(Problem.of(samples.table()), edges=2)
    >>> sorted(quick.refined(edges=2).best_parents(3, frozenset([0, 2])).parents)
    [0]
    """

    def bind(self, problem: Problem, edges: int) -> BoundScore:
        columns = zip(problem.shared(Sample).columns, problem.categories, strict=True)
        counted = all(
            column.codes is not None and (category or column.codes.max() < 2)
            for column, category in columns
        )
        prices = Prices.expecting(edges, problem.required)
        return (CountScore if counted else _Refinable)(problem, prices)
