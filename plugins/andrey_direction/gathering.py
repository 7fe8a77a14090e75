"""Gathers what bears on the direction of each link."""

import numpy as np
from andrey_models.additive import AdditiveModel
from andrey_models.recording import recordings, selective_share
from andrey_models.sample import Sample

from andrey_core.config import build
from andrey_core.numerics import Floats
from andrey_core.parts import Arc, BoundScore, Columns, Problem, Skeleton
from andrey_core.registry import builtin
from andrey_direction.close_fit import close_lead
from andrey_direction.clues import Clues, Margins, Surroundings
from andrey_direction.colliders import compelled

# A link's shape is read on this many rows, beside this many of its ends' other causes. More of
# either gave no better directions on real tables.
SHAPE_ROWS, SHAPE_CAUSES = 1000, 4
# In nats: the least gain that makes two columns relatives.
RELATED = 2.0


def gather(skeleton: Skeleton, widely: bool) -> Clues:
    """The clues to the skeleton's arcs; their surroundings only if ``widely``."""
    arcs = skeleton.arcs
    alone = len(skeleton.score.problem.categories) == 2 and len(arcs) == 1
    return Clues(
        skeleton.trust,
        np.array(arcs, int).reshape(-1, 2),
        _margins(skeleton, arcs),
        _surroundings(skeleton, arcs) if (widely or alone) and arcs else None,
        _alone(skeleton.score.problem, *arcs[0]) if alone else None,
    )


def _margins(skeleton: Skeleton, arcs: list[Arc]) -> Margins:
    problem, parents, rows = skeleton.score.problem, skeleton.parents, skeleton.score.rows
    blur = np.array([each.blur for each in problem.shared(recordings)])
    empty = np.isnan(problem.values.T[: problem.size])
    if (gappy := np.flatnonzero(empty.any(axis=1))).size:
        summaries = np.array([column.summary for column in problem.shared(Sample).columns])
        blur[gappy] += [selective_share(empty[each], summaries) for each in gappy]
    gain = np.array([skeleton.score.gain(*arc, parents[arc[1]]) for arc in arcs])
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
        np.array([min(skeleton.margins.get(arc, 0.0), rows) for arc in arcs]),
        gain,
        fake,
        np.array([arc in fixed for arc in arcs], bool),
        np.array([bool((parents[a] ^ parents[b]) & aimed) for a, b in arcs], bool),
    )


def _alone(problem: Problem, cause: int, effect: int) -> Floats:
    """The values of ``LEADS`` for the one link of two columns."""
    score = build("score", builtin("location_scale")).bind(problem, 1)
    full, smooth = lead(score, cause, effect, frozenset()), AdditiveModel(problem.shared(Sample))
    price = score.penalty(cause, effect)
    additive = smooth.best(cause, {effect: price})[0] - smooth.best(effect, {cause: price})[0]
    plain = problem.shared(Sample).freedom == 1 and not problem.categories.any()
    close = close_lead(problem.values, problem.settings.seed) if plain else None
    return np.array([full if close is None else close * (effect - cause), full, additive])


def _surroundings(skeleton: Skeleton, arcs: list[Arc]) -> Surroundings:
    problem, parents = skeleton.score.problem, skeleton.parents
    sample, size, recorded = problem.shared(Sample), problem.size, problem.shared(recordings)
    additive, own = AdditiveModel(sample), frozenset(range(size))
    left = np.array([additive.residual(column, parents[column] - own) for column in range(size)])
    left /= np.linalg.norm(left, axis=1, keepdims=True) + 1e-300
    correlations, apart = left @ left.T, 1 - np.eye(size)
    closeness = np.abs(correlations) * apart
    precision = np.linalg.inv(correlations + 1e-4 * np.eye(size))
    partial = np.abs(precision) / np.sqrt(np.outer(precision.diagonal(), precision.diagonal()))
    linked, shape = np.zeros((2, size, size))
    linked[tuple(zip(*arcs, strict=True))] = 1
    linked += linked.T
    shape[tuple(zip(*arcs, strict=True))] = _shapes(skeleton, arcs)
    # A common cause ties its partners together, and a common effect does not.
    pairs = closeness.sum(axis=1) ** 2 - (closeness**2).sum(axis=1)
    standing = [
        (shape - shape.T).sum(axis=0) / np.sqrt(linked.sum(axis=0) + 1),
        ((closeness @ closeness) * closeness).sum(axis=1) / (pairs + 1e-9),
        linked.sum(axis=0),
        ((sample.associations[:size] > RELATED) * apart).mean(axis=0),
        (partial * linked).sum(axis=0),
    ]
    habits = np.array([each.habits for each in recorded])
    tied = float(np.mean([each.tied for each in recorded]))
    return Surroundings(habits, closeness, np.column_stack(standing), tied)


def _shapes(skeleton: Skeleton, arcs: list[Arc]) -> Floats:
    """How much better a row the full model fits each link as it is than turned round."""
    problem, parents = skeleton.score.problem, skeleton.parents
    score = build("score", builtin("location_scale")).bind(_thinned(problem), problem.size)
    leads = []
    for cause, effect in arcs:
        fixed = problem.knowledge.fixes(cause, effect)
        gains = {
            other: sum(skeleton.score.gain(other, end, parents[end]) for end in (cause, effect))
            for other in sorted((parents[cause] | parents[effect]) - {cause})
        }
        shared = frozenset(sorted(gains, key=lambda each: -round(gains[each], 6))[:SHAPE_CAUSES])
        leads.append(0.0 if fixed else lead(score, cause, effect, shared))
    # The lead counts in full up to about 0.02 nats a row, and beyond that by its logarithm.
    return np.arcsinh(50 * np.array(leads) / len(score.problem.values))


def _thinned(problem: Problem) -> Problem:
    """Rows evenly spaced from the most typical to the least, which vary less than a random draw."""
    if problem.groups is not None or len(problem.values) <= SHAPE_ROWS:
        return problem.head(SHAPE_ROWS)
    oddness = np.nansum(problem.values**2, axis=1).round(6)
    places = ((np.arange(SHAPE_ROWS) + 0.5) * len(oddness) / SHAPE_ROWS).astype(int)
    return problem.take(np.argsort(oddness, kind="stable")[places])


def lead(score: BoundScore, cause: int, effect: int, shared: Columns) -> float:
    """The nats by which an arc beats its reverse, where both ends may have ``shared`` parents."""
    best = score.best_parents
    backward = best(cause, shared | {effect}).score + best(effect, shared).score
    return backward - best(effect, shared | {cause}).score - best(cause, shared).score
