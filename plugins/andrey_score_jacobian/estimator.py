"""SCORE as published: its order, then CAM's pruning."""

from typing import ClassVar

import attrs

from andrey_core.config import build
from andrey_core.knowledge import Constraints
from andrey_core.parameters import level
from andrey_core.protocols import Takes
from andrey_core.registry import builtin
from andrey_core.requirements import require_at_most_columns, require_continuous
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_score_jacobian.orderer import MOST_ORDERED_COLUMNS

METHOD_NAME = "score_matching"


@attrs.frozen(kw_only=True)
class ScoreMatching:
    """SCORE with CAM pruning, for nonlinear links with additive Gaussian noise."""

    takes: ClassVar[Takes] = Takes()

    alpha: float = level(0.001, "A cause stays when its smooth term's p-value is at most this.")

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        # What the pruner would refuse is refused before the order is paid for.
        require_at_most_columns(table, MOST_ORDERED_COLUMNS, METHOD_NAME)
        require_continuous(table, METHOD_NAME)
        steps = build(
            "estimator",
            builtin("order_and_prune"),
            orderer=builtin("score_jacobian"),
            pruner={"use": builtin("cam"), "alpha": self.alpha},
        )
        result = steps.fit(table, knowledge, seed)
        return attrs.evolve(result, metadata=result.metadata | {"algorithm": METHOD_NAME})
