"""A score that is bound to one problem: all that a search may ask of it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from andrey_core.numerics import Floats
from andrey_core.parts.problem import Problem

Columns = frozenset[int]


class Family(NamedTuple):
    """A column's best ``parents`` among some allowed ones.

    Its ``score`` is a negative log-likelihood plus a penalty, so lower is better. ``effort`` is the
    time that the fit took, roughly, in milliseconds; a search budgets by it, and never by a clock.

    >>> Family(-120.5, frozenset([0, 2])).effort
    1.0
    """

    score: float
    parents: Columns
    effort: float = 1.0


class BoundScore(ABC):
    """The base of what a score's ``bind`` returns for a ``problem``.

    A subclass gives ``fit`` and ``residual``. The other methods have plain defaults, which it may
    better. All is remembered by column, so threads may work on different columns at once.

    >>> from andrey_core import build
    >>> from andrey_core.testing import samples
    >>> score = build("score", "gaussian").bind(Problem.of(samples.table()), 4)
    >>> sorted(score.best_parents(0, frozenset([1, 2])).parents)
    [1]
    """

    #: How many times it is worth asking for ``widened`` neighbours.
    widenings = 0

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.effort: defaultdict[int, float] = defaultdict(float)
        self._answers: dict[int, dict[Columns, Family]] = {}
        self._fits: dict[int, list[tuple[Columns, Family]]] = {}

    @abstractmethod
    def fit(self, column: int, allowed: Columns) -> Family:
        """The best parents of ``column`` among the ``allowed``, with any that are required."""

    @abstractmethod
    def residual(self, column: int, parents: Columns) -> Floats:
        """What ``parents`` leave of ``column`` in each row; 0 in a row that does not count."""

    @property
    def rows(self) -> float:
        """The number of rows, less the degrees of freedom that controls and groups take."""
        return len(self.problem.values)

    def best_parents(self, column: int, allowed: Columns) -> Family:
        """As ``fit`` of ``column``, remembered: if still ``allowed``, the best stay the best."""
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

    def gain(self, cause: int, effect: int, parents: Columns) -> float:
        """How much the score of ``effect`` gains from having ``cause`` among its ``parents``."""
        without, with_it = (
            self.best_parents(effect, each) for each in (parents - {cause}, parents)
        )
        return max(without.score - with_it.score, 0)

    def penalty(self, cause: int, effect: int) -> float:
        """The prior's part in the score of an edge from ``cause`` to ``effect``: no evidence."""
        return 0.0

    def neighbours(self) -> list[Columns]:
        """For each column, those that are worth trying as its parents or children."""
        return [frozenset(np.flatnonzero(each).tolist()) for each in self.problem.joinable.T]

    def widened(self, neighbours: Sequence[Columns], parents: Sequence[Columns]) -> list[Columns]:
        """The ``neighbours``, and those to which a graph with these ``parents`` points."""
        return list(neighbours)

    def refined(self, edges: int) -> BoundScore:
        """A slower, closer score for a graph of about that many ``edges``; or itself."""
        return self

    def confirmed(self, parents: Sequence[Columns]) -> list[Columns]:
        """Each column's ``parents`` in a finished graph, less any that only patch a misfit."""
        return list(parents)

    def describe(self, effect: int, parents: Columns) -> dict[int, tuple[float, str]]:
        """The strength (partial R²) and the sign of each of the ``parents`` of ``effect``."""
        problem, left, described = self.problem, self.residual(effect, parents), {}
        for cause in sorted(parents):
            without = self.residual(effect, parents - {cause})
            strength = max(float(1 - left @ left / (without @ without + 1e-300)), 0)
            rises = (without - left) @ np.nan_to_num(problem.values[:, cause]) > 0
            named = problem.categories[cause] or problem.categories[effect]
            described[cause] = strength, "~" if named else "+" if rises else "-"
        return described
