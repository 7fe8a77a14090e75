"""From a problem to its best graph: a cheap search, a full one, and the challenges."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats
from andrey_likelihood.direction.confidence import deserves_a_full_search, learnt, trust
from andrey_likelihood.model.sample import Sample
from andrey_likelihood.problem import Problem
from andrey_likelihood.scores.additive import AdditiveScore
from andrey_likelihood.scores.counts import CountScore
from andrey_likelihood.scores.family import Columns
from andrey_likelihood.scores.full import FullScore
from andrey_likelihood.scores.near_copies import complexity_prices
from andrey_likelihood.scores.prices import Prices
from andrey_likelihood.search.neighbours import associations, screen, symmetric, widen
from andrey_likelihood.search.orders import Arc, Search, State, first_order, touched
from andrey_likelihood.search.rivals import MENDABLE, settle
from andrey_likelihood.search.signs import signs
from andrey_likelihood.workers import in_threads, thread_count

# A longer table is searched on this many rows, which show a partial correlation of 0.07.
SEARCH_ROWS = 3000
# A bound on the time; the rounds stop sooner once the graph stays.
WIDENINGS = 3
# So few columns cost nothing to try in full, which finds links too rough for the screen to see.
UNSCREENED = 3
ModelScore = AdditiveScore | CountScore | FullScore
Settled = tuple[State, dict[Arc, float]]


class Found(NamedTuple):
    """A search that has come to rest. ``margins`` holds, in nats, the lead of each arc that has
    been challenged over its closest rival. ``signs`` tell if the table obeys the model, and
    ``screened`` are each column's first neighbours."""

    problem: Problem
    score: ModelScore
    associated: Floats
    search: Search
    state: State
    margins: dict[Arc, float]
    signs: Floats
    screened: list[Columns]

    @property
    def trust(self) -> float:
        return trust(self.signs, learnt())


def sketch(problem: Problem) -> Found:
    """The best graph under a cheap score, on the first rows."""
    problem = problem.head(SEARCH_ROWS) if len(problem.values) > 2 * SEARCH_ROWS else problem
    sample = _sample(problem)
    associated, prices = associations(sample), Prices.expecting(problem.size, problem.required)
    neighbours = screen(sample, associated, problem.joinable, prices)
    counted = all(
        column.codes is not None and (category or column.codes.max() < 2)
        for column, category in zip(sample.columns, problem.categories, strict=True)
    )
    score = (CountScore if counted else AdditiveScore)(sample, prices)
    order = first_order(problem.knowledge.precedes)
    search, state = _grow(problem, score, neighbours, order, 1 + counted)
    seen = signs(problem, score, state, sample.free_rows)
    return Found(problem, score, associated, search, state, {}, seen, neighbours)


def refine(found: Found) -> Found:
    """Searches on with the full model, if its margins may have a say in the directions.

    Counts are already the full model of categories.
    """
    problem, sample, state = found.problem, found.score.sample, found.state
    if not isinstance(found.score, AdditiveScore) or not deserves_a_full_search(
        found.signs, learnt()
    ):
        return found
    score = _priced(FullScore, problem, sample, found.associated, state)
    # Most of what the cheap search added in vain only patched its own misfit.
    kept = zip(found.screened, state.families, strict=True)
    neighbours = symmetric([set(around | family.parents) for around, family in kept])
    if len(problem.joinable) <= UNSCREENED:
        neighbours = [frozenset(np.flatnonzero(each).tolist()) for each in problem.joinable.T]
    search, state = _grow(problem, score, neighbours, state.order, WIDENINGS)
    if found.trust < 1:
        found = found._replace(signs=signs(problem, score, state, sample.free_rows))
    return found._replace(score=score, search=search, state=state)


def challenge(found: Found, problem: Problem) -> Found:
    """Sets each arc against its rivals, and chooses the edges anew if ``problem`` has more rows."""
    state, margins = _settled(found, found.search, found.state, found.state.arcs())
    if len(problem.values) == len(found.problem.values):
        return found._replace(state=state, margins=margins)
    sample = _sample(problem)
    associated = associations(sample)
    score = _priced(type(found.score), problem, sample, associated, state)
    neighbours = symmetric([set(family.parents) for family in state.families])
    search, state = _grow(problem, score, neighbours, state.order, WIDENINGS, moving=False)
    growth = len(problem.values) / len(found.problem.values)
    clear = {arc: growth * margin for arc, margin in margins.items() if margin >= MENDABLE}
    state, margins = _settled(
        found, search, state, [arc for arc in state.arcs() if arc not in clear]
    )
    margins = {arc: min(margin, clear.get(arc, margin)) for arc, margin in margins.items()}
    return Found(problem, score, associated, search, state, margins, found.signs, neighbours)


def _sample(problem: Problem) -> Sample:
    return Sample(problem, thread_count(problem.workers, len(problem.values)))


def _priced(
    kind: type[ModelScore], problem: Problem, sample: Sample, associated: Floats, state: State
) -> ModelScore:
    """A score whose prices expect as many edges as ``state`` has."""
    edges = sum(len(family.parents) for family in state.families)
    prices = Prices.expecting(edges, problem.required)
    if kind is FullScore:
        prices = prices.plus(complexity_prices(sample, associated))
    return kind(sample, prices)


def _settled(found: Found, search: Search, state: State, arcs: list[Arc]) -> Settled:
    """Where the margins will have no say, no arc is challenged and none has a lead."""
    if found.trust or found.problem.experiments:
        return settle(search, state, arcs)
    return state, dict.fromkeys(state.arcs(), 0.0)


def _grow(
    problem: Problem,
    score: ModelScore,
    neighbours: Sequence[Columns],
    order: Sequence[int],
    widenings: int,
    moving: bool = True,
) -> tuple[Search, State]:
    """Climbs, and widens the neighbourhoods by what the residuals show, until the graph stays.

    Unless ``moving``, the order is kept.
    """
    sample, before = score.sample, None
    for remaining in range(widenings, -1, -1):
        search = Search(score, neighbours, problem.knowledge, MENDABLE)
        state = search.start(order, sample.threads)
        if moving:
            state = search.climb(state, touched(before, state) if before else range(problem.size))
        if not remaining or (before and not touched(before, state)):
            break
        parents = [family.parents for family in state.families]
        residuals = np.array(
            in_threads(sample.threads, score.residual, range(problem.size), parents)
        )
        neighbours = widen(
            sample, neighbours, state.families, residuals, problem.joinable, score.prices.usual
        )
        order, before = state.order, state
    return search, state
