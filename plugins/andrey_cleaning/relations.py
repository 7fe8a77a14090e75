"""Of columns that determine each other, chooses the one that was computed."""

import re
from collections.abc import Sequence

import numpy as np

from andrey_cleaning.draft import Draft
from andrey_core.numerics import Bools, Floats

_COMPUTED_NAME = re.compile(
    r"(?i)(^|[\W_])(bmi|ratio|per|total|sum|diff|log|ln|product|squared?)($|[\W_])"
)


def computed_member(
    draft: Draft,
    members: Sequence[int],
    weights: Floats,
    likely: Bools | None = None,
    *,
    shares: bool = True,
) -> int:
    """``members`` come in order of preference; ``weights`` of their standard scores sum them to 0.

    ``likely`` marks those whose digits suggest it. ``shares`` is false for a sum of logarithms.
    """
    free = ~draft.needed[list(members)]
    if len(members) == 2:
        return members[1]
    if shares and abs(np.sign(weights).sum()) == len(members):
        # Shares of a whole: none comes first, so the one that the others bear on least goes.
        return members[np.lexsort((-draft.relevance(members), free))[-1]]
    named = np.array([bool(_COMPUTED_NAME.search(draft.name(index))) for index in members])
    # A total varies more than its parts, so it has the largest weight.
    sizes = (np.abs(weights) / np.abs(weights).max()).round(4)
    return members[np.lexsort((sizes, free if likely is None else likely, named, free))[-1]]
