"""What the picture of a graph shows: its boxes, its lines, and the key to them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from andrey_core.edge import ARROW, LINE, TWO_HEADS, Edge, Marks
from andrey_core.graph import LEANING_KINDS
from andrey_core.result import Result
from andrey_report.lettering import shorten, wrap
from andrey_report.subsamples import UNSTEADY, Shares
from andrey_report.wording.results import confidence_text

MOST_EDGES = 2_000
# With more edges than this, writing the sign and the confidence on each crowds out the graph.
MOST_LABELLED = 30
MOST_TAGS = 3
# In brackets, so that a sign is not read as that of the figure after it.
SIGN_LABELS = {"+": "(+)", "-": "(−)", "~": ""}
TAG = "▸ "
ROLES = {
    "hidden": "a hidden cause, and how much of each column it explains",
    "changed": f"{TAG}a condition that changes this column itself",
    "design": "tells the rows' time, unit or condition",
    "alone": "no link found; a weak one may need more rows",
    "set aside": "set aside",
}
UNSETTLED: dict[Marks, str] = {
    LINE: "linked, direction undecided",
    ("circle", "circle"): "either may be the cause, or they share a hidden one",
    ("circle", "arrow"): "cause to effect, or they share a hidden cause",
    ("tail", "circle"): "cause to effect, or both bear on which rows were kept",
    TWO_HEADS: "they share a hidden cause; neither causes the other",
}


class Box(NamedTuple):
    """A column or a hidden cause: its name in lines, its role, and the conditions acting on it."""

    name: list[str]
    role: str
    tags: Sequence[str] = ()


class Line(NamedTuple):
    """An edge between two boxes, with the ``marks`` at its start and its end."""

    start: int = 0
    end: int = 0
    marks: Marks = ARROW
    sign: str = "~"
    strength: float = 0.3
    faint: bool = False
    label: str = ""


class Scene(NamedTuple):
    """Lines that must point down come first. A sample in the key is a line, a role, or None."""

    boxes: list[Box]
    lines: list[Line]
    key: list[tuple[Line | str | None, str]]


def scene_of(result: Result) -> Scene:
    """One box for each column and hidden cause, and one line for all the lags of a link."""
    graph, shares = result.structure, Shares(result)
    edges = sorted(graph.links, key=lambda edge: -np.nan_to_num(edge.strength))[:MOST_EDGES]
    labelled = len(edges) <= MOST_LABELLED
    lagged = defaultdict(list)
    for edge in (edge for edge in edges if edge.lag):
        lagged[edge.cause, edge.effect].append(edge)
    within = sorted((edge for edge in edges if not edge.lag), key=lambda edge: not edge.directed)
    lines = [
        *(_within_a_step(edge, shares, labelled) for edge in within),
        *(_at_lags(sorted(each), shares) for each in lagged.values()),
    ]
    for box, cause in enumerate(graph.hidden, len(graph.labels)):
        for effect, strength, sign in cause.links():
            label = f"{SIGN_LABELS[sign]} {strength:.2f}".strip()
            faint = shares.measured and shares.in_group(cause, effect) < UNSTEADY
            lines.append(Line(box, effect, ARROW, sign, strength, faint, label))
    boxes = [*_columns(result), *(Box([name], "hidden") for name in graph.hidden_names)]
    return Scene(boxes, lines, list(_key(result, boxes, lines)))


def confidence(edge: Edge) -> str:
    """The confidence of an ``edge`` that has one, in per cent, rounded as it is printed."""
    return f"{float(confidence_text(edge)):.0%}"


def _columns(result: Result) -> Iterator[Box]:
    linked = {end for edge in result.structure.links for end in (edge.cause, edge.effect)}
    linked.update(*(cause.effects for cause in result.structure.hidden))
    acting = defaultdict(list)
    for change in sorted(result.ranked_changes, key=lambda change: -change.strength):
        acting[change.column].append(TAG + shorten(change.condition, 24))
    for index, label in enumerate(result.structure.labels):
        tags = acting[label]
        if len(tags) > MOST_TAGS:
            tags[MOST_TAGS - 1 :] = [f"{TAG}{len(tags) - MOST_TAGS + 1} more"]
        roles = {
            "changed": bool(tags),
            "linked": index in linked,
            "design": index in result.design.role_columns,
            "set aside": label in result.set_aside,
        }
        yield Box(wrap(label), next((role for role in roles if roles[role]), "alone"), tags)


def _within_a_step(edge: Edge, shares: Shares, labelled: bool) -> Line:
    judged = edge.confidence is not None and edge.orientation in ("supported", "undecided")
    words = [SIGN_LABELS[edge.sign], f"{confidence(edge)} sure" if judged else ""]
    label = " ".join(words).strip() if labelled else ""
    faint = shares.unsteady(edge)
    return Line(edge.cause, edge.effect, edge.marks, edge.sign, edge.strength, faint, label)


def _at_lags(edges: Sequence[Edge], shares: Shares) -> Line:
    signs = {edge.sign for edge in edges}
    sign = edges[0].sign if len(signs) == 1 else "~"
    if len(signs) == 1:
        label = f"{SIGN_LABELS[sign]} lag {', '.join(str(edge.lag) for edge in edges)}".strip()
    else:
        label = ", ".join(f"{SIGN_LABELS[edge.sign]} lag {edge.lag}".strip() for edge in edges)
    strength = max(edge.strength for edge in edges)
    faint = all(shares.unsteady(edge) for edge in edges)
    return Line(edges[0].cause, edges[0].effect, ARROW, sign, strength, faint, label)


def _key(
    result: Result, boxes: Sequence[Box], lines: Sequence[Line]
) -> Iterator[tuple[Line | str | None, str]]:
    """A sample and words for each thing that this picture has."""
    marks, signs = {line.marks for line in lines}, {line.sign for line in lines}
    if ARROW in marks:
        yield Line(), "cause to effect; thicker is stronger"
    if "+" in signs:
        yield Line(sign="+"), "(+) more of the one, more of the other"
    if "-" in signs:
        yield Line(sign="-"), "(−) more of the one, less of the other"
    yield from ((Line(marks=each), words) for each, words in UNSETTLED.items() if each in marks)
    if any(line.faint for line in lines):
        yield Line(faint=True), "seen in under half of the subsamples"
    if result.structure.kind in LEANING_KINDS and any("%" in line.label for line in lines):
        yield None, "sure: the chance that the upper one is the cause"
    if any("lag" in line.label for line in lines):
        yield None, "lag: the steps in time from cause to effect"
    roles = {box.role for box in boxes}
    yield from ((role, words) for role, words in ROLES.items() if role in roles)
    if (count := len(result.structure.links)) > MOST_EDGES:
        yield None, f"the strongest {MOST_EDGES:,} of {count:,} edges"
