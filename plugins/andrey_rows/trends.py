"""The terms of a series' trend and of its seasons."""

import numpy as np

from andrey_core.design import Design
from andrey_core.numerics import Floats, Ints


def drift_terms(steps: Ints, count: int) -> Floats:
    """The first ``count`` slow curves over the ``steps``: a line, a parabola, ever faster cosines.

    >>> drift_terms(np.arange(3), 2).tolist()
    [[-1.0, 1.0], [0.0, 0.0], [1.0, 1.0]]
    """
    position = (steps - steps.min())[:, None] / max(np.ptp(steps), 1)
    cosines = np.cos(np.pi * position * np.arange(1, count - 1))
    return np.hstack([2 * position - 1, (2 * position - 1) ** 2, cosines])[:, :count]


def seasonal_terms(times: Floats | Ints, period: float) -> Floats:
    """The sine and the cosine of that ``period`` at each of the ``times``.

    >>> seasonal_terms(np.array([0, 6]), 24).round(9).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    angles = 2 * np.pi * (times / period % 1)
    return np.column_stack([np.sin(angles), np.cos(angles)])


def trend_terms(design: Design, steps: Ints, stamps: Floats) -> Floats | None:
    """A column for each term that a fit's ``design`` names, with NaN in a row without a step.

    >>> trend_terms(Design(time=True, drift=1, periods=[24]), np.arange(48), np.arange(48.0)).shape
    (48, 3)
    """
    if not (design.drift or design.periods or design.seasons):
        return None
    terms = [drift_terms(steps.clip(0), design.drift)]
    terms += [seasonal_terms(steps, period) for period in design.periods]
    terms += [seasonal_terms(stamps, period) for period in design.seasons]
    return np.where(steps[:, None] < 0, np.nan, np.hstack(terms))
