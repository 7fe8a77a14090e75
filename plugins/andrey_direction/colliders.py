"""Which arrows of a graph every equivalent graph shares (Meek 1995)."""

from collections.abc import Sequence

from andrey_core.parts import Arc, Columns


def compelled(parents: Sequence[Columns], known: set[Arc]) -> set[Arc]:
    """The arcs that colliders and the ``known`` arcs fix. Those from given columns are known."""
    size = len(parents)
    arcs = {(cause, effect) for effect in range(size) for cause in parents[effect]}

    def apart(one: int, other: int) -> bool:
        return one != other and (one, other) not in arcs and (other, one) not in arcs

    def is_forced(cause: int, effect: int) -> bool:
        """Whether turning it would break a collider, make a new one, or close a cycle."""
        others = parents[effect] - {cause}
        return (
            any(apart(other, cause) for other in others)
            or any((each, cause) in fixed and apart(each, effect) for each in parents[cause])
            or any((cause, each) in fixed and (each, effect) in fixed for each in others)
            or any(
                apart(one, other) and {(one, effect), (other, effect)} <= fixed
                for one in others
                for other in others
                if not {one, other} <= parents[cause]
            )
        )

    fixed = {arc for arc in arcs if arc in known or arc[0] >= size}
    while more := {arc for arc in arcs - fixed if is_forced(*arc)}:
        fixed |= more
    return fixed
