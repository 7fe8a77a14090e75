"""The default method as an estimator, an orderer and a pruner."""

from collections.abc import Sequence
from typing import ClassVar

import attrs
import numpy as np

from andrey_core.design import Design
from andrey_core.graph import Edge
from andrey_core.knowledge import Constraints
from andrey_core.parameters import integer, level
from andrey_core.protocols import Ordering, Takes
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_likelihood.discovery import discover
from andrey_likelihood.solving import Settings


@attrs.frozen(kw_only=True)
class _Method:
    tolerance: float = level(
        Settings().tolerance,
        "The share of a strong link that a fit may miss. What that could fake is no edge.",
    )
    max_cells: int = integer(
        Settings().max_cells,
        "A larger table is fitted on a random sample of its rows, of this many cells.",
        least=1000,
    )
    workers: int | None = integer(None, "Threads for long tables; None takes up to 4.", least=1)

    def _find(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        """The graph of independent rows with nothing hidden: an order can hold no more."""
        table = attrs.evolve(table, design=Design(time=False, unit=False))
        settings = Settings(self.tolerance, self.max_cells, self.workers)
        return discover(table, attrs.evolve(knowledge, hidden=()), seed, settings).result


@attrs.frozen(kw_only=True)
class Likelihood(_Method):
    """The default: one model for every kind of link, which says when a direction is undecided."""

    takes: ClassVar[Takes] = Takes(
        text=True, empty_cells=True, time=True, unit=True, condition=True, hidden=True
    )

    max_lag: int | None = integer(
        None,
        "In a series, the most steps from cause to effect; None lets the data say.",
        least=0,
        most=1000,
    )

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        settings = Settings(self.tolerance, self.max_cells, self.workers, self.max_lag)
        return discover(table, knowledge, seed, settings).result


@attrs.frozen(kw_only=True)
class LikelihoodOrderer(_Method):
    """The causal order of the graph with the best penalised likelihood."""

    def order(self, table: Table, knowledge: Constraints, seed: int) -> Ordering:
        found = self._find(table, knowledge, seed)
        return Ordering(order=found.ordering, metadata=found.metadata)


@attrs.frozen(kw_only=True)
class LikelihoodPruner(_Method):
    """Keeps the causes that pay for themselves in penalised likelihood."""

    def prune(
        self, table: Table, order: Sequence[int], knowledge: Constraints, seed: int
    ) -> Sequence[Edge]:
        position = np.argsort(order)
        forward = position[:, None] < position
        fixed = attrs.evolve(knowledge, permitted=knowledge.permitted & forward, precedes=forward)
        return [
            attrs.evolve(
                edge,
                orientation="given" if knowledge.fixes(edge.cause, edge.effect) else "assumed",
                confidence=None,
            )
            for edge in self._find(table, fixed, seed).structure.edges
        ]
