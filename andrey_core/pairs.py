"""What methods for two columns share, up to how a finding and the knowledge become a result."""

from collections.abc import Mapping
from typing import Any

from andrey_core.graph import Edge
from andrey_core.knowledge import Constraints
from andrey_core.result import Result
from andrey_core.table import Table

ENDS = {"forward": (0, 1), "backward": (1, 0)}
LEAST_ROWS = 20
# A pair whose line leaves less than this share of the variance unexplained has no direction.
COLLINEAR = 1e-10


def lean(scores: Mapping[str, float], tolerance: float = 1e-9) -> tuple[str | None, float]:
    """The way with the higher score, or None within ``tolerance`` of a tie, and the margin."""
    margin = abs(scores["forward"] - scores["backward"])
    return (max(scores, key=scores.__getitem__), margin) if margin > tolerance else (None, 0.0)


def required_way(knowledge: Constraints) -> str | None:
    return next((way for way, ends in ENDS.items() if knowledge.required[ends]), None)


def arrow(table: Table, way: str) -> str:
    return " -> ".join(repr(table.labels[end]) for end in ENDS[way])


def pair_result(
    table: Table,
    knowledge: Constraints,
    *,
    verdict: str,
    leaning: str | None,
    margin: float,
    strength: float | Mapping[str, float],
    evidence: str,
    orientation: str = "supported",
    metadata: dict[str, Any],
) -> Result:
    """``verdict``, ``leaning`` (None on a tie) and ``margin`` are what the data alone say.

    ``margin`` is never negative, and ``evidence`` is a sentence. ``strength`` may be given for each
    way. Knowledge overrides the verdict: a required edge is drawn, and a dependent pair takes the
    only direction that is permitted.
    """
    open_ways = [way for way, ends in ENDS.items() if knowledge.permitted[ends]]
    required = required_way(knowledge)
    if required or (len(open_ways) == 1 and verdict != "independent"):
        given = required or open_ways[0]
        opposed = verdict == "directed" and leaning != given
        stance = ", though the data alone point the other way" if opposed else ""
        evidence = f"The knowledge fixes this direction{stance}. {evidence}"
        verdict, leaning, orientation = "directed", given, "given"
    elif not open_ways and verdict != "independent":
        evidence = f"The knowledge rules out an edge either way. {evidence}"
        verdict, leaning = "undecided", None
    ends = ENDS[leaning or "forward"]
    share = strength[leaning or "forward"] if isinstance(strength, Mapping) else strength
    edges = [Edge(*ends, share, orientation)] if verdict == "directed" else []
    ordering = ends[::-1] if knowledge.precedes[ends[::-1]] else ends
    finding = {"verdict": verdict, "leaning": leaning, "margin": margin, "evidence": evidence}
    return Result.of(table, edges, ordering, metadata | finding)
