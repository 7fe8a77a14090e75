"""The contracts of row models, scores, searches, hidden finders and orienters."""

from collections.abc import Iterator

import attrs
import numpy as np

from andrey_core.design import Design
from andrey_core.edge import Edge
from andrey_core.fitting import result_fault
from andrey_core.graph import Graph
from andrey_core.knowledge import Constraints, Knowledge
from andrey_core.parts import BoundScore, Problem, Settings, Skeleton, Solution
from andrey_core.protocols import Cleaned, Takes
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_core.testing import parts, samples
from andrey_core.testing.graphs import knowledge_cases
from andrey_core.testing.subject import Arguments, Subject, expect

B, A, D, C = range(4)  # the columns of the sample table


def _one_edge(problem: Problem) -> Solution:
    cause, effect = map(problem.labels.index, "ab")
    permitted = problem.knowledge.permitted[cause, effect]
    return Solution([Edge(cause, effect, 0.9, "supported")] if permitted else [])


def _posing(table: Table, design: Design, knowledge: Knowledge) -> Arguments:
    cleaned = Cleaned(attrs.evolve(table, design=design), {}, np.zeros(table.shape[0], bool), [])
    return cleaned, table.design, knowledge.resolve(table.labels), Settings(), _one_edge


def pose_arguments(seed: int) -> Arguments:
    return _posing(samples.table(seed), Design(time=False, unit=False), Knowledge())


def roles_kept(subject: Subject) -> None:
    """It settles a design that keeps each role that it takes, and places every row under it."""
    model = subject.component
    for role, table in _tables_taken(subject):
        design = model.design(table, Constraints.none(table.shape[1]))
        expect(None not in (design.time, design.unit), f"With {role}, it leaves a role open.")
        kept = set(table.design.role_columns) <= set(design.role_columns)
        expect(kept, f"It declares {role}, but its design lacks that column.")
        units, line, _ = model.index(table, design)
        placed = {"time": line and line.steps, "unit": units}.get(role, table.positions)
        expect(np.shape(placed) == table.shape[:1], f"With {role}, its index lacks a row.")


def edges_carried_back(subject: Subject) -> None:
    """Its problems keep the knowledge, and their edges come back between the right columns."""
    for role, table in _tables_taken(subject):
        for knowledge, linked in (Knowledge(), True), (Knowledge(forbidden=[("a", "b")]), False):
            constraints = knowledge.resolve(table.labels)
            result = subject(
                *_posing(table, subject.component.design(table, constraints), knowledge)
            )
            expect(isinstance(result, Result), "It does not return a Result. Use Result.of.")
            fault = result_fault(result, table, constraints)
            expect(not fault, f"With {role}, its result {fault}.")
            arcs = [(edge.cause, edge.effect) for edge in result.structure.links]
            expect(arcs == [(A, B)] * linked, f"With {role}, it loses or misplaces an edge.")


def _tables_taken(subject: Subject) -> Iterator[tuple[str, Table]]:
    yield "plain rows", samples.table()
    takes = getattr(subject.component, "takes", None)
    expect(isinstance(takes, Takes), "It has no attribute 'takes' that is a protocols.Takes.")
    for role in ("time", "unit", "condition"):
        if getattr(takes, role):
            yield role, samples.table_with(role)


def bind_arguments(seed: int) -> Arguments:
    return parts.problem(seed), 2


def valid_families(subject: Subject) -> None:
    """It picks a plain cause, keeps to the allowed and the required, and describes each parent."""
    required = parts.problem(knowledge=Knowledge(required=[("d", "b")]))
    problems = {name: Problem.of(samples.table_with(name)) for name in ("text", "empty_cells")}
    for name, problem in (problems | {"numbers": parts.problem(), "knowledge": required}).items():
        bound = subject(problem, 2)
        expect(isinstance(bound, BoundScore), "It does not return a BoundScore.")
        for score in bound, bound.refined(2):
            alone, family = (score.best_parents(B, frozenset(each)) for each in ([], [A, D]))
            wanted = {A, D} if problem is required else {A}
            expect(family.parents == wanted, f"With {name}, it picks {set(family.parents)}.")
            expect(family.score < alone.score, f"With {name}, a true cause does not lower it.")
            left = score.residual(B, family.parents)
            expect(np.isfinite(left).sum() == len(problem.values), "Its residual lacks a row.")
            described = score.describe(B, family.parents)
            sound = all(0 <= share <= 1 and sign in "+-~" for share, sign in described.values())
            expect(sound and described.keys() == wanted, f"It describes parents as {described}.")
            expect(A in score.neighbours()[B], f"With {name}, a cause is no neighbour.")


def rows_allowed_for(subject: Subject) -> None:
    """It takes a problem's groups and controls out, and fits only the rows that are counted."""
    rng, rows = np.random.default_rng(0), np.arange(600)
    cases = {
        "groups": (rows // 10, rng.normal(size=60)[rows // 10]),
        "controls": (rows[:, None] / 200, rows / 200),
        "counted": (np.tile(rows % 3 > 0, (2, 1)), 2.0 * (rows % 3 == 0)),
    }
    for name, (field, shared) in cases.items():
        table = Table.from_data(shared[:, None] + rng.normal(size=(600, 2)))
        family = subject(Problem.of(table, None, **{name: field}), 1).best_parents(
            0, frozenset([1])
        )
        expect(not family.parents, f"It ignores the problem's {name}, and finds a false link.")


def search_arguments(seed: int) -> Arguments:
    return parts.PlainScore(), parts.problem(seed)


def explain_arguments(seed: int) -> Arguments:
    return parts.problem(seed), parts.plain_search


def valid_skeleton(subject: Subject) -> None:
    """It returns a Skeleton that has the plain links of the sample, and nothing hidden."""
    found = subject.on_sample()
    expect(isinstance(found, Skeleton), "It does not return a Skeleton.")
    links = set(map(frozenset, found.arcs))
    expect(links >= {frozenset([A, B]), frozenset([B, C])}, "It misses a plain link.")
    expect(not found.hidden and all(D not in link for link in links), "It invents a link.")


def skeleton_keeps_knowledge(subject: Subject) -> None:
    """Its arcs run forward in its order, and keep the knowledge even against the data."""
    for name, knowledge in knowledge_cases(samples.LABELS).items():
        problem = parts.problem(knowledge=knowledge)
        found = subject(
            *(problem if isinstance(at, Problem) else at for at in subject.arguments(0))
        )
        expect(sorted(found.order) == list(range(problem.size)), "Its order lacks a column.")
        graph = Graph(problem.labels, [Edge(cause, effect, 1.0) for cause, effect in found.arcs])
        if breach := problem.knowledge.breach(graph, found.order):
            fault, *ends = breach
            expect(
                False, f"With {name}, it {fault} {' -> '.join(samples.LABELS[at] for at in ends)}."
            )


def given_columns_used(subject: Subject) -> None:
    """A given column is a parent wherever it is required or explains, and only where permitted."""
    problem = parts.problem()
    copies, marks = np.tile(problem.values[:, [D]], 2), np.eye(4, dtype=bool)
    noisy = copies + np.random.default_rng(0).normal(size=copies.shape)
    problem = problem.with_given(noisy, False, marks[[D, A]], marks[[D, A]] & [[False], [True]])
    given = [sorted(each - set(range(4))) for each in subject(parts.PlainScore(), problem).parents]
    expect(given == [[], [5], [4], []], f"Its given parents are {given}.")


def stated_groups_kept(subject: Subject) -> None:
    """If it declares that it takes stated hidden causes, it returns each of them."""
    if getattr(subject.component, "takes", Takes()).hidden:
        found = subject(parts.problem(knowledge=Knowledge(hidden=[["c", "d"]])), parts.plain_search)
        kept = any({C, D} <= set(each.effects) for each in found.hidden)
        expect(kept, "It lacks the hidden cause that the knowledge states.")


def orient_arguments(seed: int) -> Arguments:
    return (parts.true_skeleton(seed),)


def valid_log_odds(subject: Subject) -> None:
    """It returns one number for each arc, also for a graph without any."""
    linked = parts.true_skeleton()
    for skeleton in linked, attrs.evolve(linked, parents=[frozenset()] * 4):
        odds = np.asarray(subject(skeleton), float)
        sound = odds.shape == (len(skeleton.arcs),) and not np.isnan(odds).any()
        expect(sound, f"For {len(skeleton.arcs)} arcs it returns {odds}.")
