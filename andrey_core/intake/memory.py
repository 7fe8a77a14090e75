"""Whether this machine can hold a job."""

import os

from andrey_core.errors import DataError


def require_memory(size: float, job: str) -> None:
    """Raises a ``DataError`` naming the ``job`` if this machine cannot hold ``size`` bytes.

    >>> require_memory(8 * 1000 * 20, "A table of 1,000 rows")
    """
    if not hasattr(os, "sysconf"):
        return
    installed = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    if size > installed:
        raise DataError(
            f"{job} needs about {size / 2**30:,.1f} GiB of memory, and this machine has "
            f"{installed / 2**30:,.1f} GiB. Use fewer rows or columns."
        )
