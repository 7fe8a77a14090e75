"""What the search needs of a score, and the memory that spares it most fits."""

from abc import ABC, abstractmethod
from collections import defaultdict
from typing import NamedTuple

from andrey_core.numerics import Floats

Columns = frozenset[int]


class Family(NamedTuple):
    """A column's best parents among some allowed ones, and their score.

    ``effort`` is the time that finding them took, roughly, with the smallest full fit as 1.
    """

    score: float
    parents: Columns
    effort: float = 1.0


class Score(ABC):
    """If the best parents from a larger set are all still allowed, they are still the best.

    ``effort`` sums that of each column's fits. All is remembered by column, so threads may work on
    different columns at once.
    """

    def __init__(self) -> None:
        self.effort: defaultdict[int, float] = defaultdict(float)
        self._answers: dict[int, dict[Columns, Family]] = {}
        self._fits: dict[int, list[tuple[Columns, Family]]] = {}

    @abstractmethod
    def fit(self, column: int, allowed: Columns) -> Family:
        """Chooses among ``allowed`` afresh."""

    @abstractmethod
    def residual(self, column: int, parents: Columns) -> Floats:
        """What the parents leave unexplained in each row, and 0 in a row that does not count."""

    def gain(self, cause: int, effect: int, parents: Columns) -> float:
        """The nats that one of the parents saves beyond its price."""
        return max(self(effect, parents - {cause}).score - self(effect, parents).score, 0)

    def __call__(self, column: int, allowed: Columns) -> Family:
        answers = self._answers.setdefault(column, {})
        if allowed not in answers:
            fits = self._fits.setdefault(column, [])
            if not any(family.parents <= allowed <= tried for tried, family in fits):
                fits.append((allowed, self.fit(column, allowed)))
                self.effort[column] += fits[-1][1].effort
            # Selection is greedy, so a fit from another set may be better than this set's own.
            usable = (family for _, family in fits if family.parents <= allowed)
            answers[allowed] = min(usable, key=lambda family: round(family.score, 6))
        return answers[allowed]
