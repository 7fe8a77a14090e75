"""From a problem to its edges: search, challenge, weigh the directions, and describe each link."""

from functools import partial
from typing import NamedTuple

from andrey_core.edge import Edge, orientation_for
from andrey_core.hooks import stage
from andrey_likelihood.direction.clues import Clues
from andrey_likelihood.direction.confidence import learnt, log_odds, trust
from andrey_likelihood.direction.gathering import gather
from andrey_likelihood.direction.leaning import lean
from andrey_likelihood.links import describe, without_leaks
from andrey_likelihood.problem import Problem
from andrey_likelihood.scores.family import Columns
from andrey_likelihood.search.graph import Found, challenge, refine, sketch
from andrey_likelihood.search.orders import Arc
from andrey_likelihood.workers import in_threads


class Finding(NamedTuple):
    """``edges`` are between the problem's columns, and may start at a given one. ``unfinished``
    are the columns around which the search ran out of effort."""

    edges: list[Edge]
    unfinished: list[int]
    found: Found
    clues: Clues


def learn(problem: Problem, tolerance: float) -> Finding:
    with stage("Finding the graph", 4) as advance:
        found = sketch(problem)
        advance()
        # The full model is searched only where its margins will have a say.
        if trust(found.signs, learnt()) > 0:
            found = refine(found)
        advance()
        found = challenge(found, problem)
        advance()
        finding = conclude(found, tolerance)
        advance()
    return finding


def conclude(found: Found, tolerance: float) -> Finding:
    problem, parents = found.problem, without_leaks(found, tolerance)
    clues = gather(found, parents, widely=trust(found.signs, learnt()) < 1)
    confidences = lean(clues.arcs, log_odds(clues, learnt()), problem.knowledge)
    parents = _turned(found, parents, confidences)
    threads, columns = found.score.sample.threads, range(problem.size)
    edges = []
    for effect, causes in enumerate(
        in_threads(threads, partial(describe, found), columns, parents)
    ):
        for cause, (strength, sign) in causes.items():
            given = cause >= problem.size or problem.knowledge.fixes(cause, effect)
            confidence = 1.0 if given else confidences[cause, effect]
            orientation = "given" if given else orientation_for(confidence)
            edges.append(
                Edge(cause, effect, strength, orientation, confidence=confidence, sign=sign)
            )
    unfinished = [column for column in columns if found.search.spent([column])]
    return Finding(edges, unfinished, found, clues)


def _turned(found: Found, parents: list[Columns], arcs: dict[Arc, float]) -> list[Columns]:
    """The parents under the arcs as they lean.

    An effect that the search put before its causes linked them to each other. Once it is turned,
    those links no longer pay, and go.
    """
    own = frozenset(range(len(parents)))
    turned = [set(each - own) for each in parents]
    for cause, effect in arcs:
        turned[effect].add(cause)
    return [
        old if new == old else (new - old) | found.score(column, new).parents
        for column, (old, new) in enumerate(zip(parents, map(frozenset, turned), strict=True))
    ]
