"""Remembers family scores, so that the search asks the model as little as it can."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

Columns = frozenset[int]


class Family(NamedTuple):
    """A column's best parents among some allowed ones, and their score: nats, lower is better.

    ``effort`` is the time that finding them took, roughly, with the smallest fit as 1.
    """

    score: float
    parents: Columns
    effort: float = 1.0


Score = Callable[[int, Columns], Family]


class RememberedScore:
    """If the best parents from a larger set are all still allowed, they are still the best.

    ``effort`` sums that of each column's fits.
    """

    def __init__(self, score: Score) -> None:
        self._score = score
        self.effort: defaultdict[int, float] = defaultdict(float)
        self._answers: dict[int, dict[Columns, Family]] = {}
        self._fits: dict[int, list[tuple[Columns, Family]]] = {}

    def __call__(self, column: int, allowed: Columns) -> Family:
        answers = self._answers.setdefault(column, {})
        if allowed not in answers:
            fits = self._fits.setdefault(column, [])
            if not any(family.parents <= allowed <= tried for tried, family in fits):
                fits.append((allowed, self._score(column, allowed)))
                self.effort[column] += fits[-1][1].effort
            # Selection is greedy, so a fit from another set may be better than this set's own.
            usable = (family for _, family in fits if family.parents <= allowed)
            answers[allowed] = min(usable, key=lambda family: round(family.score, 6))
        return answers[allowed]
