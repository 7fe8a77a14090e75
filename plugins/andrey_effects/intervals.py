"""From each row's influence on an estimate to its interval, and to its robustness."""

import numpy as np
from scipy.special import stdtrit

from andrey_core.effects import Contrast
from andrey_core.numerics import Floats, Ints


def margin(influence: Floats, clusters: Ints, most_df: float = np.inf, more: float = 0) -> float:
    """Half the 95% interval of an estimate whose error is the mean of ``influence``.

    Rows may depend on each other within ``clusters``. ``more`` is variance from elsewhere.

    >>> round(margin(np.resize([1.0, -1.0], 400), np.arange(400)), 3)
    0.098
    """
    sums = np.bincount(clusters, influence - influence.mean())[np.bincount(clusters) > 0]
    count, squares = len(sums), sums**2
    if not squares.any():
        return 0.0
    # Satterthwaite's degrees of freedom: where a few clusters carry the variance, it is uncertain.
    df = min(count - 1, most_df, 2 / np.sum((squares / squares.sum()) ** 2))
    variance = count / max(count - 1, 1) * squares.sum() / len(influence) ** 2
    return float(stdtrit(max(df, 1), 0.975) * np.sqrt(variance + more))


def contrast(
    level: str | None, estimate: float, half: float, residuals: Floats, weights: Floats
) -> Contrast:
    """The ``estimate`` for ``level`` with the margin ``half``, and what would undo it.

    An unseen confounder that explains a share r of the outcome's ``residuals``, and of the
    ``weights`` that the estimate gives to rows, biases it by at most r / sqrt(1 - r) times both
    root mean squares (Cinelli and Hazlett 2020; Chernozhukov et al. 2022).

    >>> round(contrast(None, 1.0, 0.2, np.ones(9), np.ones(9)).robustness, 2)
    0.62
    """
    unit = np.mean(residuals**2) * np.mean(weights**2)

    def share(bias: float) -> float:
        return 2 / (1 + np.sqrt(1 + 4 * unit / bias**2)) if bias > 0 else 0.0

    return Contrast(
        level=level,
        estimate=estimate,
        low=estimate - half,
        high=estimate + half,
        robustness=share(abs(estimate)),
        interval_robustness=share(abs(estimate) - half),
    )
