"""Work on a long matrix, a few rows at a time."""

from collections.abc import Iterator


def row_blocks(rows: int, size: int) -> Iterator[slice]:
    """Slices that cover that many ``rows``, ``size`` at a time.

    >>> [(block.start, block.stop) for block in row_blocks(5, 3)]
    [(0, 3), (3, 5)]
    """
    return (slice(start, min(start + size, rows)) for start in range(0, rows, size))
