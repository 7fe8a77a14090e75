"""A result in words. Every text that leaves this module is safe to show."""

import math
from itertools import groupby, permutations
from statistics import NormalDist

from andrey_core.display import counted, safe
from andrey_core.edge import EDGE_TYPES, Edge
from andrey_core.pairs import ENDS, RULED_OUT
from andrey_core.result import Result
from andrey_core.sections import Verdict

MEANINGS = {
    "supported": "the data favour this direction",
    "undecided": "the two are linked, but either direction, or a hidden common cause, may hold",
    "given": "the direction was stated beforehand or follows from time, and was not found",
    "assumed": "the method chose this direction and does not check it",
}
# By the sign that is printed, for each edge that is no settled arrow.
SYMBOLS = {
    "-?-": f"is undecided: {MEANINGS['undecided']}",
    "o-o": f"is undecided: {MEANINGS['undecided']}",
    "o->": "means that the first causes the second, or that they share a hidden cause, or both",
    "--o": "means that the first causes the second, or that both bear on which rows were recorded",
    "<->": "means that neither causes the other: they share a hidden cause",
}
# How every headline starts, by which a saved text is known to be ours.
OPENING = (
    r"\A([\d,]+ edges? (and [\d,]+ hidden causes? )?among [\d,]+ columns?[,.]"
    r"|NAME causes NAME( \(confidence [\d.]+\))?\. |The data do not tell which way NAME and"
    r"|NAME and NAME look independent\. |No link between NAME and NAME shows\. )"
).replace("NAME", r"""('.*'|".*"|-?\d+)""")
# The levels of the default test of a pair, and of the published pruning of a graph. The power is
# high, since methods that allow for curves have less than the test of a straight line.
PAIR_LEVEL, GRAPH_LEVEL, POWER = 0.01, 0.001, 0.95
# Cohen's (1988) small correlation.
SLIGHT_CORRELATION = 0.1
MOST_CHANGES_SHOWN = 5
REVERSES = {
    "first": "If it causes none:",
    "last": "If none causes it:",
    "before": "If the reverse:",
}


def headline(result: Result) -> str:
    """A ``result``'s first line: for a pair, the answer; for a graph, its size and origin.

    >>> from andrey_core.testing.samples import result
    >>> headline(result(pair=True))
    "'a' causes 'b'. This is a sample."
    """
    if result.verdict:
        return safe(_answer(result, result.verdict))
    graph, metadata = result.structure, result.metadata
    hidden = f" and {counted(len(graph.hidden), 'hidden cause')}" * bool(graph.hidden)
    line = f"{counted(len(result.structure.links), 'edge')}{hidden} among "
    line += counted(len(graph.labels), "column")
    if "algorithm" in metadata and (used := _rows_used(result)) and "rows" in metadata:
        rows = f"{used:,} of " * (used < metadata["rows"]) + counted(metadata["rows"], "row")
        line += f", found by {safe(metadata['algorithm'])} in {rows}"
    return line + "."


def _rows_used(result: Result) -> int | None:
    rows = result.metadata.get("rows_used", result.metadata.get("rows"))
    return rows if isinstance(rows, int) else None


def _answer(result: Result, verdict: Verdict) -> str:
    first, second = names = [repr(label) for label in result.structure.labels]
    cause, effect = (names[end] for end in ENDS[verdict.leaning or "forward"])
    checked = [edge for edge in result.structure.links if edge.orientation != "given"]
    sure = "".join(
        f" (confidence {confidence_text(e)})" for e in checked if e.confidence is not None
    )
    if len({edge.cause for edge in result.structure.links if edge.directed}) == 2:
        return f"{first} and {second} act on each other through time."
    if verdict.verdict == "directed":
        sentence = f"{cause} causes {effect}{sure}."
    elif verdict.verdict == "undecided":
        sentence = f"The data do not tell which way {first} and {second} are linked."
        if not verdict.evidence.startswith(RULED_OUT):
            sentence += " Either direction, or a hidden common cause, may hold."
        sentence += f" They lean towards {cause} causing {effect}{sure}." * bool(verdict.leaning)
    elif (weakest_link(result) or 0) > SLIGHT_CORRELATION:
        sentence = f"No link between {first} and {second} shows."
    else:
        sentence = f"{first} and {second} look independent."
    return f"{sentence} {verdict.evidence}"


def weakest_link(result: Result) -> float | None:
    """The correlation below which the rows of a ``result`` could well have missed a link.

    It follows from Fisher's z for a straight link, and is None if the rows are not known.

    >>> from andrey_core.testing.samples import result
    >>> round(weakest_link(result(pair=True)), 2)
    0.29
    """
    if (rows := _rows_used(result) or 0) < 1:
        return None
    level, quantile = PAIR_LEVEL if result.verdict else GRAPH_LEVEL, NormalDist().inv_cdf
    bar = quantile(1 - level / 2)
    if not result.verdict:
        # The price of an edge under the extended BIC (Chen and Chen 2008) grows with the table.
        bar = max(bar, math.sqrt(math.log(rows * len(result.structure.labels) ** 2)))
    return math.tanh((bar + quantile(POWER)) / math.sqrt(max(rows - 3, 1)))


def absence(result: Result) -> str | None:
    """What it means that a ``result`` lacks a link: none to speak of, or too few rows to tell.

    >>> from andrey_core.testing.samples import result
    >>> absence(result(pair=True, linked=False))
    '200 rows are too few to rule out a link: one with a correlation of up to about 0.29 could...'
    """
    design, graph = result.design, result.structure
    columns = len(graph.labels) - len(
        result.set_aside.keys() | {graph.labels[at] for at in design.role_columns}
    )
    linked = {frozenset((edge.cause, edge.effect)) for edge in result.structure.links}
    lacking = len(linked) < math.comb(max(columns, 0), 2)
    if result.verdict:
        lacking = result.verdict.verdict == "independent"
    if not lacking or "focus" in result.config or (weakest := weakest_link(result)) is None:
        return None
    rows = counted(_rows_used(result) or 0, "row")
    size = f"a correlation of up to about {weakest:.{2 if weakest > 0.01 else 3}f}"
    dependent = {"time", "unit"}.intersection(design.roles) or design.repeating
    more = ", or more, since these rows are not independent" * bool(dependent)
    if result.verdict and weakest > SLIGHT_CORRELATION:
        return f"{rows} are too few to rule out a link: one with {size} could have been missed."
    if result.verdict:
        return f"Any link is slight: {rows} could only have missed one with {size}."
    if weakest > SLIGHT_CORRELATION or dependent:
        return (
            f"No edge does not mean no effect: {rows} could have missed a direct link with "
            f"{size}{more}."
        )
    return f"Where there is no edge, any direct link is slight: {rows} could miss {size}."


def confidence_text(edge: Edge) -> str:
    """An ``edge``'s confidence rounded down: an undecided one never reads 0.90, nor a judged one 1.

    >>> confidence_text(Edge(0, 1, 0.5, "undecided", confidence=0.899))
    '0.89'
    """
    if edge.confidence is None:
        return ""
    percent = math.floor(round(100 * edge.confidence, 9))
    return f"{(percent if edge.lag or edge.orientation == 'given' else min(percent, 99)) / 100:.2f}"


def lists_edges(result: Result) -> bool:
    """Whether a ``result`` has edges beyond its headline: a graph's, or a pair's lagged ones."""
    return any(edge.lag or not result.verdict for edge in result.structure.links)


def edge_table(result: Result) -> list[list[str]]:
    """A header, then a row for each edge of a ``result``, in causal order.

    Lags, signs, confidence and frequencies each have a column if any edge has them.

    >>> from andrey_core.testing.samples import result
    >>> edge_table(result())[1]
    ['a', '-->', 'b', '0.90', 'supported']
    """
    labels, place = result.structure.labels, {each: at for at, each in enumerate(result.ordering)}
    edges = sorted(result.structure.links, key=lambda e: (place[e.cause], place[e.effect], e.lag))
    columns = {
        "cause": [safe(labels[edge.cause]) for edge in edges],
        "": [EDGE_TYPES[edge.marks][1] for edge in edges],
        "effect": [safe(labels[edge.effect]) for edge in edges],
    }
    if any(edge.lag for edge in edges):
        columns["lag"] = [str(edge.lag) for edge in edges]
    if any(edge.sign != "~" for edge in edges):
        columns["sign"] = [edge.sign for edge in edges]
    columns["strength"] = ["" if math.isnan(e.strength) else f"{e.strength:.2f}" for e in edges]
    if any(edge.confidence is not None for edge in edges):
        columns["confidence"] = list(map(confidence_text, edges))
    columns["orientation"] = [edge.orientation for edge in edges]
    if result.stability:
        shares = {(a.cause, a.effect, a.lag): a.frequency for a in result.stability.frequencies}
        ends = [(labels[edge.cause], labels[edge.effect], edge.lag) for edge in edges]
        columns["frequency"] = [f"{shares.get(each, 0):.0%}" for each in ends]
        columns["reversed"] = [
            "" if lag else f"{shares.get((b, a, 0), 0):.0%}" for a, b, lag in ends
        ]
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def hidden_causes(result: Result) -> list[str]:
    """A line for each hidden cause of a ``result``, with how strongly it drives each column.

    >>> from andrey_core.testing.samples import varied_results
    >>> hidden_causes(varied_results()["a graph with a hidden cause"])
    ["Hidden 1, which is not measured, drives 'd' (+, 0.60), 'c' (-, 0.30)."]
    """
    graph, lines = result.structure, []
    shares = result.stability.shared_causes if result.stability else ()
    for name, cause, members in zip(graph.hidden_names, graph.hidden, result.hidden, strict=True):
        driven = ", ".join(
            f"{graph.labels[effect]!r} ({f'{sign}, ' * (sign != '~')}{strength:.2f})"
            for effect, strength, sign in sorted(cause.links(), key=lambda link: -link[1])
        )
        line = f"{name.capitalize()}, which is not measured, drives {driven}."
        if result.stability:
            inside = sum(
                each.frequency for each in shares if {each.cause, each.effect} <= {*members}
            )
            share = inside / math.comb(len(members), 2)
            line += f" Two of them share a hidden cause in {share:.0%} of subsamples, on average."
        lines.append(safe(line))
    return lines


def changes(result: Result) -> list[str]:
    """A line for each condition of a ``result``, with the columns that it changed most.

    >>> from andrey_core.testing.samples import varied_results
    >>> changes(varied_results()["a graph with changes"])
    ["The condition 'drug' acts on 'b' (0.40)."]
    """
    lines = []
    for condition, group in groupby(result.ranked_changes, lambda change: change.condition):
        named = [f"{change.column!r} ({change.strength:.2f})" for change in group]
        more = len(named) - MOST_CHANGES_SHOWN
        listed = ", ".join(named[:MOST_CHANGES_SHOWN]) + f", and {more:,} more" * (more > 0)
        lines.append(safe(f"The condition {condition!r} acts on {listed}."))
    if result.design.condition is not None and not lines:
        whose = "any of these columns" if "focus" in result.config else "a column's own mechanism"
        lines.append(f"These rows show no change that a condition made to {whose}.")
    return lines


def legend(result: Result) -> list[str]:
    """What each sign in the edge table of a ``result`` means, other than a settled arrow.

    >>> from andrey_core.testing.samples import result
    >>> legend(result())[0]
    '-?- is undecided: the two are linked, but either direction, or a hidden common cause, may...'
    """
    used = {EDGE_TYPES[edge.marks][1] for edge in result.structure.links if lists_edges(result)}
    return [f"{symbol} {meaning}." for symbol, meaning in SYMBOLS.items() if symbol in used]


def notes(result: Result) -> list[str]:
    """Sentences on what the edges of a ``result`` do not show.

    >>> from andrey_core.testing.samples import result
    >>> notes(result())
    ['No edge does not mean no effect: 200 rows could have missed a direct link with a...']
    """
    lines = [*result.notes]
    lines += [f"Set aside {label!r}: {reason}" for label, reason in result.set_aside.items()]
    lines += filter(None, [absence(result)])
    if result.stability:
        if result.verdict:
            shares = result.arrow_shares() or {}
            lines += [
                f"{cause!r} --> {effect!r}: frequency {shares.get((cause, effect), 0):.0%}."
                for cause, effect in permutations(result.structure.labels)
            ]
        lines.append(result.stability.summary)
    if result.diagnostics:
        lines += result.diagnostics.summaries
        lines += [f"Warning: {warning}" for warning in result.diagnostics.warnings]
    return list(map(safe, lines))


def questions(result: Result, python: bool = False) -> list[str]:
    """The open questions of a ``result``, each with the option to type, and its ``python``.

    >>> from andrey_core.testing.samples import result
    >>> print(*questions(result()), sep="\\n")
    What you know can settle the undecided edge:
      Does 'b' come before 'c'?
          If so, add:        --before b,c
          If the reverse:    --before c,b
    """
    if not (asked := result.questions):
        return []
    undecided = sum(not edge.directed for edge in result.structure.links)
    settled = sum(each.settles for each in asked)
    share = f"{settled:,} of " * (settled < undecided) + "the "
    edges = f"{undecided:,} undecided edges" if undecided > 1 else "undecided edge"
    lines = [f"What you know can settle {share}{edges}:"]
    for question in asked:
        count = f" ({counted(question.settles, 'edge')})" * (undecided > 1)
        lines.append(f"  {question.text}{count}")
        # A bare "reverse" of coming first could be read as a plain no.
        reverse = next(REVERSES[key] for key in question.knowledge)
        for opening, answer in ("If so, add:", question), (reverse, question.reverse):
            if answer:
                in_python = f"   or in Python {answer.python}" * python
                lines.append(f"      {opening:<18} {answer.option}{in_python}")
    return list(map(safe, lines))
