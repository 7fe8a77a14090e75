"""Refuses a covariance or correlation matrix, whose rows would pass for samples."""

import numpy as np

from andrey_core.errors import DataError
from andrey_core.numerics import Floats

MATRIX_REFUSAL = (
    "This is a covariance or correlation matrix, and the methods need the samples that it was "
    "computed from. Give a table with one row for each sample."
)


def refuse_covariances(values: Floats) -> None:
    """``values`` are a table's columns of numbers. One triangle of the matrix may be empty.

    >>> refuse_covariances(np.arange(9.0).reshape(3, 3))
    """
    if not 3 <= len(values) == values.shape[1] or not (values.diagonal() > 0).all():
        return
    mirrored = np.where(np.isnan(values), values.T, values)
    scale = np.sqrt(values.diagonal())
    correlations = mirrored / scale / scale[:, None]
    symmetric = np.allclose(correlations, correlations.T, atol=1e-3)
    # The slack is for entries that were rounded in print.
    if symmetric and np.abs(correlations).max() < 1.01 and len(np.unique(values)) > 2:
        raise DataError(MATRIX_REFUSAL)
