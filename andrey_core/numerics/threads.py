"""Control of BLAS threads."""

from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import scipy.linalg  # noqa: F401  (SciPy has its own BLAS, which must be loaded to be found)
from threadpoolctl import ThreadpoolController


@cache
def _controller() -> ThreadpoolController:
    return ThreadpoolController()


def one_blas_thread() -> AbstractContextManager[Any]:
    """Small matrices are faster on one thread, and sums then round alike on every machine size.

    >>> with one_blas_thread():
    ...     inverse = scipy.linalg.inv([[2.0]])
    """
    return _controller().limit(limits=1, user_api="blas")
