"""The default method as an orderer and as a pruner, to combine with other methods."""

from collections.abc import Sequence

import attrs
import numpy as np

from andrey_core.edge import Edge
from andrey_core.knowledge import Constraints
from andrey_core.protocols import Ordering
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_likelihood.estimator import Likelihood, Parameters


def _graph(parameters: Parameters, table: Table, knowledge: Constraints, seed: int) -> Result:
    """The graph of independent rows with nothing hidden: an order can hold no more."""
    plain = attrs.asdict(parameters, recurse=False)
    plain.update(row_model=None, hidden_finder=None)
    return Likelihood(**plain).fit(table, knowledge, seed)


@attrs.frozen(kw_only=True)
class LikelihoodOrderer(Parameters):
    """The causal order of the graph with the best penalised likelihood."""

    def order(self, table: Table, knowledge: Constraints, seed: int) -> Ordering:
        found = _graph(self, table, knowledge, seed)
        return Ordering(order=found.ordering, metadata=found.metadata)


@attrs.frozen(kw_only=True)
class LikelihoodPruner(Parameters):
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
            for edge in _graph(self, table, fixed, seed).structure.edges
        ]
