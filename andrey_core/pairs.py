"""How a method's finding about two columns, and the knowledge, become a result."""

from typing import Any

from andrey_core.graph import Edge
from andrey_core.knowledge import Constraints
from andrey_core.result import Result
from andrey_core.table import Table

ENDS = {"forward": (0, 1), "backward": (1, 0)}


def pair_result(
    table: Table,
    knowledge: Constraints,
    *,
    verdict: str,
    leaning: str | None,
    margin: float,
    strength: float,
    evidence: str,
    orientation: str = "supported",
    metadata: dict[str, Any],
) -> Result:
    """``verdict``, ``leaning`` (None on a tie) and ``margin`` are what the data alone say.

    ``margin`` is never negative, and ``evidence`` is a sentence. Knowledge overrides the verdict:
    a required edge is drawn, and a dependent pair takes the only direction that is permitted.
    """
    open_ways = [way for way, ends in ENDS.items() if knowledge.permitted[ends]]
    required = [way for way, ends in ENDS.items() if knowledge.required[ends]]
    if required or (len(open_ways) == 1 and verdict != "independent"):
        given = (required or open_ways)[0]
        opposed = verdict == "directed" and leaning != given
        stance = ", though the data alone point the other way" if opposed else ""
        evidence = f"The knowledge fixes this direction{stance}. {evidence}"
        verdict, leaning, orientation = "directed", given, "given"
    elif not open_ways and verdict != "independent":
        evidence = f"The knowledge rules out an edge either way. {evidence}"
        verdict, leaning = "undecided", None
    ends = ENDS[leaning or "forward"]
    edges = [Edge(*ends, strength, orientation)] if verdict == "directed" else []
    ordering = ends[::-1] if knowledge.precedes[ends[::-1]] else ends
    finding = {"verdict": verdict, "leaning": leaning, "margin": margin, "evidence": evidence}
    return Result.of(table, edges, ordering, metadata | finding)


def answer(result: Result) -> str:
    """A pair's result as sentences."""
    labels, metadata = result.structure.labels, result.metadata
    cause, effect = (repr(labels[end]) for end in ENDS[metadata["leaning"] or "forward"])
    leaning = f" They lean towards {cause} causing {effect}." if metadata["leaning"] else ""
    sentence = {
        "directed": f"{cause} causes {effect}.",
        "undecided": f"The data do not tell which way {labels[0]!r} and {labels[1]!r} are linked."
        + leaning,
        "independent": f"{labels[0]!r} and {labels[1]!r} look independent.",
    }[metadata["verdict"]]
    return f"{sentence} {metadata['evidence']}"
