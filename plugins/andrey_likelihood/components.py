"""The default method as an estimator, an orderer and a pruner."""

from collections.abc import Sequence

import attrs
import numpy as np

from andrey_core.errors import KnowledgeError
from andrey_core.graph import Edge
from andrey_core.knowledge import Constraints, topological_order
from andrey_core.numerics import Floats, Ints
from andrey_core.numerics.layout import canonical_layout
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.parameters import integer, level
from andrey_core.protocols import Ordering
from andrey_core.requirements import require_memory, require_rows
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_likelihood.learn import SEARCH_ROWS, Problem, learn
from andrey_likelihood.usable import LEAST_ROWS, set_aside

BYTES_A_CELL = 500


@attrs.frozen(kw_only=True)
class _Method:
    tolerance: float = level(
        0.05, "The share of a strong link that a fit may miss. What that could fake is no edge."
    )
    max_cells: int = integer(
        2_000_000,
        "A larger table is fitted on a random sample of its rows, of this many cells.",
        least=1000,
    )
    workers: int | None = integer(None, "Threads for long tables; None takes up to 4.", least=1)

    def _find(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        require_rows(table.shape[0], LEAST_ROWS, "likelihood")
        aside = _set_aside(table, knowledge)
        usable = np.array([index for index in range(table.shape[1]) if index not in aside], int)
        rows = min(table.shape[0], max(self.max_cells // max(len(usable), 10), 2 * SEARCH_ROWS))
        edges, precedes = [], knowledge.precedes.copy()
        if len(usable) > 1:
            require_memory(BYTES_A_CELL * rows * len(usable), "likelihood")
            with one_blas_thread():
                values, columns = _arranged(table, usable, rows, seed)
                categories = np.array([table.columns[each].kind == "category" for each in columns])
                problem = Problem(values, categories, knowledge.take(columns), seed, self.workers)
                found = learn(problem, self.tolerance)
            edges = [
                attrs.evolve(edge, cause=columns[edge.cause], effect=columns[edge.effect])
                for edge in found.edges
            ]
            precedes[columns[found.order[:-1]], columns[found.order[1:]]] = True
        listed = [{"column": table.labels[index], "reason": why} for index, why in aside.items()]
        metadata = {"rows_used": rows, "set_aside": listed}
        return Result.of(table, edges, topological_order(precedes), metadata)


def _arranged(table: Table, usable: Ints, rows: int, seed: int) -> tuple[Floats, Ints]:
    """Standardized rows in a seeded order that rests on the data alone, and their columns."""
    whole = len(usable) == table.shape[1]
    layout = canonical_layout(table.values if whole else table.values[:, usable])
    chosen = np.random.default_rng(seed).permutation(table.shape[0])[:rows]
    return layout.values[chosen], usable[layout.columns]


def _set_aside(table: Table, knowledge: Constraints) -> dict[int, str]:
    needed = (knowledge.required | knowledge.required.T).sum(axis=0) > 0
    aside = set_aside(table, needed)
    for index, reason in aside.items():
        if needed[index]:
            raise KnowledgeError(
                f"The knowledge requires an edge at {table.labels[index]!r}, but that column "
                f"cannot take part. {reason} Remove that edge from the knowledge."
            )
    return aside


@attrs.frozen(kw_only=True)
class Likelihood(_Method):
    """The default: one model for every kind of link, which says when a direction is undecided."""

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        return self._find(table, knowledge, seed)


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
        fixed = Constraints(knowledge.required, knowledge.permitted & forward, forward)
        return [
            attrs.evolve(
                edge, orientation="given" if knowledge.fixes(edge.cause, edge.effect) else "assumed"
            )
            for edge in self._find(table, fixed, seed).structure.edges
        ]
