"""The few questions whose answers would settle most of a graph's undecided edges."""

import re
import shlex
from collections import defaultdict
from collections.abc import Iterator
from itertools import product
from typing import Any

import attrs

from andrey_core.column import Label
from andrey_core.edge import TWO_HEADS, Edge
from andrey_core.graph import Graph

MOST_QUESTIONS = 3
# Words that suggest which question to ask of a column. They never change a result.
SUGGESTIVE_WORDS = {
    "first": {"age", "sex", "gender", "male", "female", "race", "ethnicity", "year", "genotype"},
    "last": {"death", "died", "dead", "survived", "survival", "mortality", "outcome"},
}
# The chance of a yes that such a word stands for. It only ranks the questions.
SUGGESTED = 0.9
WORD_IN_A_NAME = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


@attrs.frozen
class OpenQuestion:
    """Something that the user may know, and how to say so if the answer is yes.

    Args:
        text: The question.
        option: What to add to the command.
        knowledge: The same as the arguments of ``Knowledge``.
        settles: How many undecided edges a yes settles, beyond those of earlier questions.
        reverse: The question the other way round, where that is open too.

    >>> OpenQuestion("Is it so?", "--first age", {"first": ["age"]}, 3).python
    "Knowledge(first=['age'])"
    """

    text: str
    option: str
    knowledge: dict[str, Any]
    settles: int
    reverse: "OpenQuestion | None" = None

    @property
    def python(self) -> str:
        """What to pass as ``knowledge`` in Python."""
        arguments = ", ".join(f"{key}={value!r}" for key, value in self.knowledge.items())
        return f"Knowledge({arguments})"


def open_questions(graph: Graph, whole: bool = True) -> list[OpenQuestion]:
    """Up to three questions on ``graph``, each the one expected to settle most of what is left.

    Unless the graph is ``whole``, a column may have edges that are not in it. Only its name then
    prompts the question whether it comes first or last.

    >>> edges = [Edge(0, effect, 0.3, "undecided", confidence=0.6) for effect in (1, 2)]
    >>> [each.option for each in open_questions(Graph(("age", "pay", "pain"), edges))]
    ['--first age']
    """
    undecided = [e for e in graph.edges if not e.directed and e.marks != TWO_HEADS]
    # A column with a settled cause is not offered as first, nor one with a settled effect as last,
    # unless only the data say so and its name says otherwise.
    barred = {
        (end, column)
        for edge in graph.edges
        if edge.directed and not edge.own_past
        for end, column in (("first", edge.effect), ("last", edge.cause))
        if edge.orientation == "given" or not _suggests(graph.labels[column], end)
    }
    if not whole:
        ends = product(SUGGESTIVE_WORDS, enumerate(graph.labels))
        barred |= {(end, column) for end, (column, label) in ends if not _suggests(label, end)}
    questions: list[OpenQuestion] = []
    while undecided and len(questions) < MOST_QUESTIONS:
        offers = [each for each in _offers(graph, undecided) if each[1:] not in barred]
        expected, end, column = max(offers, default=(0.0, "", 0))
        strongest = max(undecided, key=lambda edge: edge.strength)
        if expected < _chance(strongest):
            cause, effect = graph.labels[strongest.cause], graph.labels[strongest.effect]
            # A circle and an arrow have ruled out the reverse.
            reverse = None if "arrow" in strongest.marks else _of_a_link(effect, cause)
            questions.append(attrs.evolve(_of_a_link(cause, effect), reverse=reverse))
            undecided.remove(strongest)
            continue
        own = [edge for edge in undecided if column in (edge.cause, edge.effect)]
        label, other = graph.labels[column], "last" if end == "first" else "first"
        one_way = (other, column) in barred or _suggests(label, end)
        reverse = None if one_way else _of_a_column(label, other, len(own))
        questions.append(attrs.evolve(_of_a_column(label, end, len(own)), reverse=reverse))
        # Two linked columns cannot both be first, or both last, without losing their link.
        barred |= {(end, at) for edge in own for at in (edge.cause, edge.effect)}
        undecided = [edge for edge in undecided if column not in (edge.cause, edge.effect)]
    return questions


def _suggests(label: object, end: str) -> bool:
    return any(word.lower() in SUGGESTIVE_WORDS[end] for word in WORD_IN_A_NAME.findall(str(label)))


def _chance(edge: Edge) -> float:
    return 0.5 if edge.confidence is None else edge.confidence


def _offers(graph: Graph, undecided: list[Edge]) -> Iterator[tuple[float, str, int]]:
    """For each column as first and as last, the edges that it is expected to settle."""
    outwards = defaultdict(list)
    for edge in undecided:
        outwards[edge.cause].append(_chance(edge))
        outwards[edge.effect].append(1 - _chance(edge))
    for column, chances in outwards.items():
        leads = sum(chances) / len(chances)
        for end, chance in ("first", leads), ("last", 1 - leads):
            # One doubtful edge is enough for a no, so the chance falls faster than their mean.
            chance = SUGGESTED if _suggests(graph.labels[column], end) else chance**2
            yield len(chances) * chance, end, column


def _option(name: str, value: str) -> str:
    return f"--{name} {shlex.quote(value)}"


def _of_a_column(label: Label, end: str, settles: int) -> OpenQuestion:
    text = {
        "first": f"Is {label!r} caused by none of the other columns?",
        "last": f"Does {label!r} cause none of the other columns?",
    }[end]
    return OpenQuestion(text, _option(end, str(label)), {end: [label]}, settles)


def _of_a_link(cause: Label, effect: Label) -> OpenQuestion:
    text = f"Does {cause!r} come before {effect!r}?"
    return OpenQuestion(
        text, _option("before", f"{cause},{effect}"), {"before": [[cause, effect]]}, 1
    )
