"""Gathers what bears on the direction of each link."""

import numpy as np

from andrey_core.numerics import Floats
from andrey_likelihood.direction.close_fit.accounts import close_lead
from andrey_likelihood.direction.clues import Clues, Margins, Surroundings
from andrey_likelihood.direction.colliders import compelled
from andrey_likelihood.model.sample import Sample
from andrey_likelihood.problem import Problem
from andrey_likelihood.recording import selective_share
from andrey_likelihood.scores.additive import AdditiveScore
from andrey_likelihood.scores.family import Columns, Score
from andrey_likelihood.scores.full import FullScore
from andrey_likelihood.scores.prices import Prices
from andrey_likelihood.search.graph import Found
from andrey_likelihood.search.orders import Arc

# A link's shape is read on this many rows, beside this many of its ends' other causes. More of
# either gave no better directions on real tables.
SHAPE_ROWS, SHAPE_CAUSES = 1000, 4
# In nats: the least gain that makes two columns relatives.
RELATED = 2.0


def gather(found: Found, parents: list[Columns], widely: bool) -> Clues:
    """The clues to the arcs from ``parents``; their surroundings only if ``widely``."""
    size = found.problem.size
    arcs = [(cause, at) for at in range(size) for cause in sorted(parents[at]) if cause < size]
    alone = len(found.problem.categories) == 2 and len(arcs) == 1
    return Clues(
        found.signs,
        np.array(arcs, int).reshape(-1, 2),
        _margins(found, parents, arcs),
        _surroundings(found, parents, arcs) if (widely or alone) and arcs else None,
        _alone(found, *arcs[0]) if alone else None,
    )


def _margins(found: Found, parents: list[Columns], arcs: list[Arc]) -> Margins:
    problem, sample = found.problem, found.score.sample
    rows = sample.free_rows
    blur = np.array([each.blur for each in found.problem.recordings])
    if (gappy := np.flatnonzero(~sample.seen[: problem.size].all(axis=1))).size:
        summaries = np.array([column.summary for column in sample.columns])
        blur[gappy] += [selective_share(~sample.seen[each], summaries) for each in gappy]
    gain = np.array([found.score.gain(*arc, parents[arc[1]]) for arc in arcs])
    # Ties hide the noise that either end would have as the effect, up to this many nats.
    coarser = np.array([max(blur[cause], blur[effect]) for cause, effect in arcs])
    fake = 0.5 * rows * np.logaddexp(0, np.log(coarser) + 2 * gain / rows)
    fixed = compelled(parents, {arc for arc in arcs if problem.knowledge.fixes(*arc)})
    # An experiment that changed most columns says little about any two of them.
    aimed = {
        each
        for each in problem.experiments
        if sum(each in own for own in parents) <= max(2, problem.size / 3)
    }
    return Margins(
        rows,
        np.array([_evident_margin(found, *arc) for arc in arcs]).clip(0, rows),
        gain,
        fake,
        np.array([arc in fixed for arc in arcs], bool),
        np.array([bool((parents[a] ^ parents[b]) & aimed) for a, b in arcs], bool),
    )


def _evident_margin(found: Found, cause: int, effect: int) -> float:
    """The arc's margin, less what the prices alone prefer it by, which is no evidence."""
    prices = found.score.prices.matrix
    margin = found.margins.get((cause, effect), 0)
    return margin - max(prices[effect, cause] - prices[cause, effect], 0)


def _alone(found: Found, cause: int, effect: int) -> Floats:
    """The values of ``LEADS`` for the one link of two columns."""
    sample = found.score.sample
    prices = Prices.expecting(1, found.problem.required)
    scores = FullScore(sample, prices), AdditiveScore(sample, prices)
    full, additive = (lead(score, cause, effect, frozenset()) for score in scores)
    plain = sample.freedom == 1 and not found.problem.categories.any()
    close = close_lead(found.problem.values, found.problem.seed) if plain else None
    return np.array([full if close is None else close * (effect - cause), full, additive])


def _surroundings(found: Found, parents: list[Columns], arcs: list[Arc]) -> Surroundings:
    sample, size = found.score.sample, found.problem.size
    prices = Prices.expecting(size, found.problem.required)
    additive, own = AdditiveScore(sample, prices), frozenset(range(size))
    left = np.array([additive.residual(column, parents[column] - own) for column in range(size)])
    left /= np.linalg.norm(left, axis=1, keepdims=True) + 1e-300
    correlations, apart = left @ left.T, 1 - np.eye(size)
    closeness = np.abs(correlations) * apart
    precision = np.linalg.inv(correlations + 1e-4 * np.eye(size))
    partial = np.abs(precision) / np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))
    linked, shape = np.zeros((2, size, size))
    linked[tuple(zip(*arcs, strict=True))] = 1
    linked += linked.T
    shape[tuple(zip(*arcs, strict=True))] = _shapes(found, parents, arcs)
    # A common cause ties its partners together, and a common effect does not.
    pairs = closeness.sum(axis=1) ** 2 - (closeness**2).sum(axis=1)
    standing = [
        (shape - shape.T).sum(axis=0) / np.sqrt(linked.sum(axis=0) + 1),
        ((closeness @ closeness) * closeness).sum(axis=1) / (pairs + 1e-9),
        linked.sum(axis=0),
        ((found.associated[:size] > RELATED) * apart).mean(axis=0),
        (partial * linked).sum(axis=0),
    ]
    habits = np.array([each.habits for each in found.problem.recordings])
    tied = float(np.mean([each.tied for each in found.problem.recordings]))
    return Surroundings(habits, closeness, np.column_stack(standing), tied)


def _shapes(found: Found, parents: list[Columns], arcs: list[Arc]) -> Floats:
    """How much better a row the full model fits each link as it is than turned round."""
    prices = Prices.expecting(found.problem.size, found.problem.required)
    score = FullScore(Sample(_thinned(found)), prices)
    leads = []
    for cause, effect in arcs:
        fixed = found.problem.knowledge.fixes(cause, effect)
        gains = {
            other: sum(found.score.gain(other, end, parents[end]) for end in (cause, effect))
            for other in sorted((parents[cause] | parents[effect]) - {cause})
        }
        shared = frozenset(sorted(gains, key=lambda each: -round(gains[each], 6))[:SHAPE_CAUSES])
        leads.append(0.0 if fixed else lead(score, cause, effect, shared))
    # The lead counts in full up to about 0.02 nats a row, and beyond that by its logarithm.
    return np.arcsinh(50 * np.array(leads) / score.sample.rows)


def _thinned(found: Found) -> Problem:
    """Rows evenly spaced from the most typical to the least, which vary less than a random draw."""
    problem = found.problem
    if problem.groups is not None or len(problem.values) <= SHAPE_ROWS:
        return problem.head(SHAPE_ROWS)
    oddness = np.nansum(problem.values**2, axis=1).round(6)
    places = ((np.arange(SHAPE_ROWS) + 0.5) * len(oddness) / SHAPE_ROWS).astype(int)
    return problem.take(np.argsort(oddness, kind="stable")[places])


def lead(score: Score, cause: int, effect: int, shared: Columns) -> float:
    """The nats by which an arc beats its reverse, where both ends may have ``shared`` parents."""
    backward = score(cause, shared | {effect}).score + score(effect, shared).score
    return backward - score(effect, shared | {cause}).score - score(cause, shared).score
