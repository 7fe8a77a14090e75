"""The default orienter."""

import attrs

from andrey_core.numerics import Floats
from andrey_core.parts import Skeleton
from andrey_direction.confidence import learnt, log_odds
from andrey_direction.gathering import gather


@attrs.frozen(kw_only=True)
class Evidence:
    """Logistic regression on the evidence in the data, fitted to tables whose directions are known.

    As far as a table fits the model, a link's evidence is its margin over the closest rival graph.
    Otherwise it is weaker: the fit of the link both ways, the place of its ends in the graph, and
    how they were recorded. Every feature changes sign when the link is turned round.

    >>> from andrey_core.testing import parts
    >>> (Evidence().log_odds(parts.true_skeleton()) > 0).tolist()
    [True, True]
    """

    def log_odds(self, skeleton: Skeleton) -> Floats:
        return log_odds(gather(skeleton, widely=skeleton.trust < 1), learnt())
