"""A whole plugin: one orderer. Replace its rule with yours."""

import attrs
import numpy as np

from andrey_core import Constraints, Table
from andrey_core.parameters import number
from andrey_core.protocols import Ordering
from andrey_core.requirements import require_distinct_values, require_numbers


@attrs.frozen(kw_only=True)
class R2Sort:
    """A baseline: the better the other columns predict a column, the later it comes."""

    protocol_version = 1

    # A parameter is declared once. Validation, `describe`, `--set` and pipelines all read this.
    ridge: float = number(1e-6, "Added to the diagonal of the correlation matrix.", above=0)

    def order(self, table: Table, knowledge: Constraints, seed: int) -> Ordering:
        values = require_numbers(table, "r2_sort")
        require_distinct_values(table, 2, "r2_sort")
        correlations = np.corrcoef(values.T) + self.ridge * np.eye(table.shape[1])
        explained = 1 - 1 / np.linalg.inv(correlations).diagonal()

        order, waiting = [], list(np.argsort(explained))
        while waiting:
            # The contract: a column comes after all those that the knowledge puts before it.
            ready = next(each for each in waiting if not knowledge.precedes[waiting, each].any())
            order.append(ready)
            waiting.remove(ready)
        return Ordering(order=order, metadata={"explained": explained})
