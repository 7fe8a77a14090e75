"""Work on a long matrix, a few rows at a time."""

from collections.abc import Iterator


def row_blocks(rows: int, size: int) -> Iterator[slice]:
    return (slice(start, min(start + size, rows)) for start in range(0, rows, size))
