"""The contracts of estimators, orderers and pruners."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import attrs
import numpy as np

from andrey_core.edge import orientation_for
from andrey_core.errors import KnowledgeError
from andrey_core.fitting import result_fault
from andrey_core.graph import Edge, Graph
from andrey_core.knowledge import Constraints, Knowledge
from andrey_core.protocols import Ordering, Takes
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_core.testing import samples
from andrey_core.testing.subject import Arguments, Subject, expect


def fit_arguments(seed: int, pair: bool = False) -> Arguments:
    table = samples.table(seed, pair=pair)
    return table, Constraints.none(table.shape[1]), seed


def prune_arguments(seed: int) -> Arguments:
    table, knowledge, _ = fit_arguments(seed)
    return table, list(samples.ORDER), knowledge, seed


def valid_result(subject: Subject) -> None:
    """It returns a Result with a sound graph of its kind; for a pair, with a verdict."""
    table, *rest = subject.arguments(0)
    result = subject(table, *rest)
    expect(isinstance(result, Result), "It does not return a Result. Use Result.of.")
    expect(result.structure.labels == table.labels, "Its result's labels are not the table's.")
    _expect_edges(result.structure.edges, table)
    expect(not (fault := result.structure.fault()), f"Its {result.structure.kind} {fault}.")
    if getattr(subject.component, "pair", False):
        verdict = result.verdict and result.verdict.verdict
        expect(
            verdict is not None
            and len(result.structure.edges) <= (verdict != "independent")
            and any(edge.directed for edge in result.structure.edges) == (verdict == "directed"),
            "Its verdict is missing or disagrees with its edges. Use pairs.pair_result.",
        )


def valid_order(subject: Subject) -> None:
    """It returns an Ordering that lists each column once."""
    table, *rest = subject.arguments(0)
    found = subject(table, *rest)
    expect(isinstance(found, Ordering), "It does not return an Ordering.")
    _expect_permutation(found.order, table)


def valid_edges(subject: Subject) -> None:
    """It returns a sequence of edges, each once, with a strength from 0 to 1."""
    table, *rest = subject.arguments(0)
    _expect_edges(subject(table, *rest), table)


def no_cycles(subject: Subject) -> None:
    """Every edge that points or leans within a step runs forward in the order."""
    _expect_honoured(subject, "With no knowledge", Knowledge())


def knowledge_cases(labels: Sequence[Any]) -> dict[str, Knowledge]:
    cases: dict[str, dict[str, Any]] = {
        "the true edge reversed and required": {"required": [("b", "a")]},
        "the true edge required": {"required": [("a", "b")]},
        "a link forbidden both ways": {"forbidden": [("a", "b"), ("b", "a")]},
        "the true edge forbidden": {"forbidden": [("a", "b")]},
        "the true effect first": {"first": ["b"]},
        "the true cause last": {"last": ["a"]},
        "nothing hidden": {"hidden": []},
        "no pair allowed": {"allowed": []},
        "tiers against the data": {"tiers": [[each] for each in sorted(labels, reverse=True)]},
    }
    if len(labels) > 2:
        cases["a required edge that the data lack, and columns in no tier"] = {
            "required": [("c", "d")],
            "allowed": [("c", "d"), ("c", "b")],
            "tiers": [["d"], ["a"]],
        }
    return {name: Knowledge(**statements) for name, statements in cases.items()}


def knowledge_honoured(subject: Subject) -> None:
    """Knowledge is kept exactly, even against the data, or refused with a KnowledgeError."""
    for name, knowledge in knowledge_cases(subject.arguments(0)[0].labels).items():
        with suppress(KnowledgeError):
            _expect_honoured(subject, f"With {name}", knowledge)


def takes_what_it_declares(subject: Subject) -> None:
    """It gives a sound result for each thing that its attribute ``takes`` declares."""
    takes = getattr(subject.component, "takes", Takes())
    expect(isinstance(takes, Takes), "Its attribute 'takes' is not a protocols.Takes.")
    pair = getattr(subject.component, "pair", False)
    for name in (name for name, taken in attrs.asdict(takes).items() if taken):
        if pair and name not in ("text", "empty_cells"):
            continue
        table = samples.table_with(name, pair=pair)
        knowledge = Knowledge(hidden=[["c", "d"]] if name == "hidden" else None)
        constraints = knowledge.resolve(table.labels)
        result = subject(table, constraints, 0)
        _expect_permutation(result.ordering, table)
        fault = result_fault(result, table, constraints)
        if name == "hidden" and not any({"c", "d"} <= {*group} for group in result.hidden):
            fault = "lacks the hidden cause that the knowledge states"
        expect(not fault, f"It declares {name}, but then its result {fault}.")


def _expect_honoured(subject: Subject, case: str, knowledge: Knowledge) -> None:
    table = subject.arguments(0)[0]
    for edges, order in _outcomes(subject, table, knowledge):
        _expect_permutation(order, table)
        constraints = knowledge.resolve(table.labels)
        if edges is None:
            edges = [Edge(cause, effect, 1) for cause, effect in np.argwhere(constraints.required)]
        graph = edges if isinstance(edges, Graph) else Graph(table.labels, edges)
        if breach := constraints.breach(graph, order):
            fault, cause, effect = breach
            expect(False, f"{case}, it {fault} {table.labels[cause]} -> {table.labels[effect]}.")


def _outcomes(
    subject: Subject, table: Table, knowledge: Knowledge
) -> Iterator[tuple[Graph | Sequence[Edge] | None, Sequence[int]]]:
    """Edges (None from an orderer) and their order. A pruner gets a good and a bad order."""
    constraints = knowledge.resolve(table.labels)
    if subject.method == "order":
        yield None, subject(table, constraints, 0).order
    elif subject.method == "fit":
        result = subject(table, constraints, 0)
        yield result.structure, result.ordering
    else:
        import networkx  # late: any package's malformed metadata keeps it from loading

        precedes = networkx.DiGraph(constraints.precedes)
        for wanted in (samples.ORDER, samples.ORDER[::-1]):
            order = tuple(networkx.lexicographical_topological_sort(precedes, wanted.index))
            yield subject(table, order, knowledge.resolve(table.labels), 0), order


def _expect_permutation(order: Sequence[int], table: Table) -> None:
    expect(
        sorted(order) == list(range(table.shape[1])),
        f"Its order {order} does not list each of {table.shape[1]} columns once.",
    )


def _expect_edges(edges: Sequence[Edge], table: Table) -> None:
    expect(
        isinstance(edges, Sequence) and all(isinstance(edge, Edge) for edge in edges),
        "It does not give a list or tuple of Edge.",
    )
    ends = {(edge.cause, edge.effect, edge.lag) for edge in edges}
    expect(len(ends) == len(edges), "It gives an edge twice.")
    for edge in edges:
        expect({edge.cause, edge.effect} <= set(range(table.shape[1])), f"{edge} has no column.")
        expect(0 <= edge.strength <= 1, f"The strength of {edge} is not from 0 to 1.")
        if edge.confidence is not None and edge.orientation in ("supported", "undecided"):
            expect(
                edge.orientation == orientation_for(edge.confidence),
                f"{edge} must be supported if, and only if, its confidence is at least 0.9.",
            )
