"""What an edge costs, in nats, before its curve is paid for."""

from collections.abc import Iterable

import attrs
import numpy as np

from andrey_core.numerics import Bools, Floats
from andrey_core.parts import Columns

# With the slope's own cost, a straight link in 1,000 rows then needs p < 0.001.
LEAST_PRICE = 2.0


@attrs.frozen(eq=False)
class Prices:
    """``usual`` is the price of most edges. The matrices are read ``[any column, effect]``."""

    usual: float
    matrix: Floats
    required: Bools

    @classmethod
    def expecting(cls, edges: int, required: Bools) -> "Prices":
        """The log of the odds against any one edge, where there are about ``edges`` in all."""
        # An edge between two of the columns is no less likely because many given ones are offered.
        size = required.shape[1]
        usual, given = np.maximum(
            np.log(np.array([size**2, required.size]) / (edges + 1)), LEAST_PRICE
        )
        by_cause = np.where(np.arange(len(required)) < size, usual, given)
        return cls(float(usual), by_cause[:, None] * ~required, required)

    def plus(self, extra: Floats) -> "Prices":
        return attrs.evolve(self, matrix=self.matrix + extra * ~self.required)

    def of(self, causes: Iterable[int], effect: int) -> dict[int, float]:
        return {each: self.matrix.item(each, effect) for each in sorted(causes)}

    def required_among(self, causes: Columns, effect: int) -> Columns:
        return frozenset(each for each in causes if self.required[each, effect])
