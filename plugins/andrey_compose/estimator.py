"""The estimator that joins any orderer to any pruner."""

import attrs

from andrey_core.config import name_of
from andrey_core.errors import PluginError
from andrey_core.knowledge import Constraints
from andrey_core.parameters import part
from andrey_core.protocols import Orderer, Pruner, Takes, takes_of
from andrey_core.registry import builtin
from andrey_core.result import Result
from andrey_core.table import Table


@attrs.frozen(kw_only=True)
class OrderAndPrune:
    """Finds a causal order, then keeps those of its forward edges that the data need."""

    orderer: Orderer = part("orderer", builtin("score_jacobian"), "Finds the causal order.")
    pruner: Pruner = part("pruner", builtin("cam"), "Chooses the edges, given the order.")

    @property
    def takes(self) -> Takes:
        """What both steps take of a table. An order has no place for lags or hidden causes."""
        steps = takes_of(self.orderer), takes_of(self.pruner)
        return Takes(
            text=all(step.text for step in steps),
            empty_cells=all(step.empty_cells for step in steps),
        )

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        found = self.orderer.order(table, knowledge, seed)
        if sorted(found.order) != list(range(table.shape[1])):
            raise PluginError(
                f"The orderer {name_of(self.orderer)} did not list each column once: {found.order}."
            )
        edges = self.pruner.prune(table, found.order, knowledge, seed)
        return Result.of(table, edges, found.order, found.metadata | {"algorithm": name_of(self)})
