"""Stepwise selection."""

from collections.abc import Callable, Iterable

from andrey_core.parts import Columns


def toggling(
    score: Callable[[Columns], float], free: Iterable[int], start: Columns
) -> tuple[float, Columns]:
    best, kept, free = score(start), start, sorted(free)
    while free and (step := min((score(kept ^ {each}), each) for each in free))[0] < best - 1e-9:
        best, kept = step[0], kept ^ {step[1]}
    return best, kept
