"""Takes controls and the means of groups out of features and targets alike.

A regression on what is left gives the fit of one that holds them all (Frisch and Waugh 1933).
"""

import attrs
import numpy as np
from scipy.linalg import orth

from andrey_core.numerics import Floats, Ints
from andrey_models.arrays import centred, codes_of
from andrey_models.encoding import Encoded
from andrey_models.features import PLAIN_WIDTH, orthonormal, padded
from andrey_models.responses import Response


class Adjustment:
    """``freedom`` is the share of the rows' degrees of freedom that is left."""

    def __init__(self, rows: int, controls: Floats | None, groups: Ints | None) -> None:
        codes = np.zeros(rows, int) if groups is None else codes_of(groups)
        self._codes = codes
        self._basis = np.zeros((rows, 0))
        if controls is not None and controls.size:
            self._basis = orth(self(controls.T).T, rcond=1e-8)
        self.freedom = max(rows - codes.max() - self._basis.shape[1], 1) / rows

    def __call__(self, series: Floats) -> Floats:
        """The last axis runs over the rows."""
        flat = series.reshape(-1, series.shape[-1])
        flat = centred(flat.T, self._codes).T
        return (flat - flat @ self._basis @ self._basis.T).reshape(series.shape)

    def column(self, encoded: Encoded) -> Encoded:
        """A probit cannot be adjusted this way, so only a wholly continuous response stays."""
        features, summary = encoded.features, self(encoded.summary)
        plain = [padded(orthonormal(self(block)), PLAIN_WIDTH) for block in features.plain]
        features = attrs.evolve(
            features,
            mean=self(features.mean),
            detail=self(features.detail),
            plain=np.concatenate(plain),
        )
        responses: list[Response] = []
        for first, *others in encoded.responses:
            if first.scales and not others:
                scales = tuple(each._replace(target=self(each.target)) for each in first.scales)
                responses.append((first._replace(scales=scales),))
        return Encoded(features, responses, summary / (summary.std() + 1e-12))
