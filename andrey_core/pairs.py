"""What methods for two columns share, up to how a finding and the knowledge become a result."""

from collections.abc import Mapping
from typing import Any

from andrey_core.graph import Edge
from andrey_core.knowledge import Constraints
from andrey_core.result import Result
from andrey_core.sections import Verdict
from andrey_core.table import Table

ENDS = {"forward": (0, 1), "backward": (1, 0)}
LEAST_ROWS = 20
RULED_OUT = "The knowledge rules out an edge either way."
# A pair whose line leaves less than this share of the variance unexplained has no direction.
COLLINEAR = 1e-10


def lean(scores: Mapping[str, float], tolerance: float = 1e-9) -> tuple[str | None, float]:
    """The way with the higher of the two ``scores``, or None within ``tolerance``, and the margin.

    >>> lean({"forward": 3.0, "backward": 5.0})
    ('backward', 2.0)
    """
    margin = abs(scores["forward"] - scores["backward"])
    return (max(scores, key=scores.__getitem__), margin) if margin > tolerance else (None, 0.0)


def required_way(knowledge: Constraints) -> str | None:
    """The direction that the ``knowledge`` of two columns requires, or None.

    >>> from andrey_core import Knowledge
    >>> required_way(Knowledge(required=[(1, 0)]).resolve([0, 1]))
    'backward'
    """
    return next((way for way, ends in ENDS.items() if knowledge.required[ends]), None)


def arrow(table: Table, way: str) -> str:
    """One ``way`` between the two columns of a ``table``, as it stands in a sentence.

    >>> arrow(Table.from_data({"pain": [1], "dose": [2]}), "backward")
    "'dose' -> 'pain'"
    """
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
    confidence: float | None = None,
    sign: str = "~",
    metadata: dict[str, Any],
    **sections: Any,
) -> Result:
    """The result of a method for pairs: what the data say, overridden by the knowledge.

    A required edge is drawn, and a dependent pair takes the only direction that is permitted. An
    undecided pair has an undecided edge.

    Args:
        table: The two columns.
        knowledge: What is known of them.
        verdict: ``directed``, ``undecided`` or ``independent``, by the data alone.
        leaning: ``forward``, ``backward``, or None on a tie.
        margin: By how much that way leads; never negative.
        strength: From 0 to 1; one number, or one for each way.
        evidence: A sentence.
        orientation: That of a directed edge: ``supported``, or ``assumed`` if it is not checked.
        confidence: The probability that the leaning is right, if the method has one.
        sign: ``+``, ``-`` or ``~``.
        metadata: What else the method reports.
        sections: Other sections of the ``Result``, such as ``notes``.

    >>> table = Table.from_data({"dose": [1, 2], "pain": [5, 3]})
    >>> found = {"margin": 0.1, "strength": 0.5, "evidence": "A toy.", "metadata": {}}
    >>> result = pair_result(
    ...     table, Constraints.none(2), verdict="undecided", leaning="forward", **found
    ... )
    >>> result.structure.oriented_edges()
    [('dose', 'pain', 'undirected')]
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
        evidence = f"{RULED_OUT} {evidence}"
        verdict, leaning = "undecided", None
    ends = ENDS[leaning or "forward"]
    share = strength[leaning or "forward"] if isinstance(strength, Mapping) else strength
    orientation = orientation if verdict == "directed" else "undecided"
    linked = verdict != "independent" and open_ways
    edges = [Edge(*ends, share, orientation, confidence=confidence, sign=sign)] if linked else []
    ordering = ends[::-1] if knowledge.precedes[ends[::-1]] else ends
    answer = Verdict(verdict, leaning, margin, evidence)
    return Result.of(table, edges, ordering, metadata, verdict=answer, **sections)
