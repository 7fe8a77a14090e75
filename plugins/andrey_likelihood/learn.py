"""From a problem to its edges: search, challenge, weigh the directions, and describe each link."""

from functools import partial
from typing import NamedTuple

from andrey_core.edge import Edge, HiddenCause, orientation_for
from andrey_core.hooks import stage
from andrey_likelihood.direction.clues import Clues
from andrey_likelihood.direction.confidence import learnt, log_odds
from andrey_likelihood.direction.gathering import gather
from andrey_likelihood.direction.leaning import lean
from andrey_likelihood.hidden.after import Explained, explain
from andrey_likelihood.hidden.before import find_traits
from andrey_likelihood.hidden.measured import Measured
from andrey_likelihood.links import describe, without_leaks
from andrey_likelihood.problem import Problem
from andrey_likelihood.scores.family import Columns
from andrey_likelihood.search.graph import SEARCH_ROWS, Found, challenge, refine, sketch
from andrey_likelihood.search.orders import Arc
from andrey_likelihood.workers import in_threads

# The confidence of an arrow that may as well be a hidden cause: halfway from a guess to support.
MOST_IF_DOUBTFUL = 0.7


class Finding(NamedTuple):
    """``edges`` are between the problem's columns, and may start at a given one. ``unfinished``
    are the columns around which the search ran out of effort."""

    edges: list[Edge]
    hidden: list[HiddenCause]
    unfinished: list[int]
    found: Found
    clues: Clues


def learn(problem: Problem, tolerance: float) -> Finding:
    with stage("Finding the graph", 5) as advance:
        # On more rows than these, a hidden cause's slight misfit would outweigh its parsimony.
        measured = Measured(problem.head(SEARCH_ROWS))
        traits = find_traits(problem, measured)
        found = sketch(traits.problem)
        advance()
        found = refine(found)
        advance()
        found = challenge(found, traits.problem)
        advance()
        parents = without_leaks(found, tolerance)
        explained = explain(measured, parents, found.state.order, traits, trusted=found.trust == 1)
        advance()
        finding = conclude(found, explained, problem)
        advance()
    return finding


def conclude(found: Found, explained: Explained, problem: Problem) -> Finding:
    """``found`` may have more given columns than ``problem``, which stand for hidden causes."""
    clues = gather(found, explained.parents, widely=found.trust < 1)
    confidences = lean(clues.arcs, log_odds(clues, learnt()), problem.knowledge)
    parents = _turned(explained.parents, confidences)
    threads, columns = found.score.sample.threads, range(problem.size)
    edges = []
    for effect, causes in enumerate(
        in_threads(threads, partial(describe, found), columns, parents)
    ):
        for cause, (strength, sign) in causes.items():
            if cause >= problem.values.shape[1]:
                continue
            given = cause >= problem.size or problem.knowledge.fixes(cause, effect)
            confidence = 1.0 if given else confidences[cause, effect]
            if not given and {cause, effect} in explained.doubtful:
                confidence = min(confidence, MOST_IF_DOUBTFUL)
            orientation = "given" if given else orientation_for(confidence)
            edges.append(
                Edge(cause, effect, strength, orientation, confidence=confidence, sign=sign)
            )
    unfinished = [column for column in columns if found.search.spent([column])]
    return Finding(edges, explained.hidden, unfinished, found, clues)


def _turned(parents: list[Columns], arcs: dict[Arc, float]) -> list[Columns]:
    """The parents under the arcs as they lean."""
    own = frozenset(range(len(parents)))
    turned = [set(each - own) for each in parents]
    for cause, effect in arcs:
        turned[effect].add(cause)
    return list(map(frozenset, turned))
