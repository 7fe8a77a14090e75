"""From the fits on subsamples to frequencies, and to doubts about the whole fit's arrows."""

import warnings
from collections import Counter
from collections.abc import Mapping, Sequence

import attrs

from andrey_core.display import counted
from andrey_core.edge import Edge
from andrey_core.errors import DataError, DataWarning
from andrey_core.result import Result
from andrey_core.sections import Frequency, Stability
from andrey_stability.subsamples import Arrow, Outcome

# Half of the subsamples, if each leaves the direction undecided.
LEAST_FREQUENCY = 0.25


def with_frequencies(
    whole: Result, outcomes: Sequence[Outcome], rows: int, clusters: str
) -> Result:
    """``whole`` with its section on stability. The ``rows`` were drawn in such ``clusters``.

    A failed fit counts as one without arrows: leaving it out would flatter the rest.
    """
    total, size = len(outcomes), round(sum(each.rows for each in outcomes) / len(outcomes))
    drawn = (
        f"about {size:,} of the {rows:,} rows in {clusters}"
        if clusters
        else f"{size:,} of the {rows:,} rows"
    )
    summary = (
        f"Frequency is the share of {total:,} subsamples, each {drawn}, in which an arrow was "
        "found; an undecided link counts half each way."
    )
    if failures := [outcome.failure for outcome in outcomes if outcome.failure]:
        problem = f"The fit failed on {len(failures):,} of {total:,} subsamples of {size:,} rows"
        if 2 * len(failures) > total:
            error = DataError(f"{problem}; try a larger fraction. The first said: {failures[0]}")
            error.result = whole
            raise error
        problem += ", which count as having no arrows."
        summary += f" {problem}"
        warnings.warn(f"{problem} The first said: {failures[0]}", DataWarning, stacklevel=3)
    arrows, leanings, shared = Counter[Arrow](), Counter[Arrow](), Counter[Arrow]()
    for outcome in outcomes:
        arrows.update(outcome.arrows)
        leanings.update(outcome.leanings)
        shared.update((*pair, 0) for pair in outcome.shared)

    def listed(counts: Mapping[Arrow, float]) -> list[Frequency]:
        labels = whole.structure.labels
        found = [
            Frequency(labels[cause], labels[effect], count / total, lag)
            for (cause, effect, lag), count in counts.items()
        ]
        return sorted(found, key=lambda f: (-f.frequency, str(f.cause), str(f.effect), f.lag))

    section = Stability(
        n_subsamples=total,
        subsample_rows=size,
        failed=len(failures),
        summary=summary,
        frequencies=listed(arrows),
        shared_causes=listed(shared),
    )
    edges = [_reconsidered(edge, arrows, leanings, total) for edge in whole.structure.edges]
    return _with_edges(attrs.evolve(whole, stability=section), edges)


def _reconsidered(edge: Edge, arrows: Counter[Arrow], leanings: Counter[Arrow], total: int) -> Edge:
    """A direction that came from the data falls if the subsamples do not bear it out."""
    if edge.lag or edge.orientation not in ("supported", "undecided"):
        return edge
    forward, backward = (edge.cause, edge.effect, 0), (edge.effect, edge.cause, 0)
    if arrows[backward] > arrows[forward] or leanings[backward] > leanings[forward]:
        # The edge keeps its leaning, which holds the graph free of cycles, but at even odds.
        most = 0.5
    elif edge.directed and arrows[forward] < LEAST_FREQUENCY * total:
        most = 0.5 + arrows[forward] / total
    else:
        return edge
    confidence = None if edge.confidence is None else min(edge.confidence, most)
    return attrs.evolve(edge, orientation="undecided", confidence=confidence)


def _with_edges(result: Result, edges: list[Edge]) -> Result:
    before = result.structure.edges
    fallen = sum(old.directed and not new.directed for old, new in zip(before, edges, strict=True))
    result = attrs.evolve(result, structure=attrs.evolve(result.structure, edges=edges))
    if not fallen:
        return result
    note = (
        f"The subsamples reverse or lack {counted(fallen, 'arrow')} that the whole table "
        f"supports, so {'it is' if fallen == 1 else 'they are'} undecided."
    )
    verdict = result.verdict and attrs.evolve(result.verdict, verdict="undecided")
    return attrs.evolve(result, verdict=verdict, notes=(*result.notes, note))
