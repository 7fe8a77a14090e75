"""What an effect says beside its numbers: what was left out, what is assumed, and what to ask."""

import shlex
from collections.abc import Iterator, Sequence

import numpy as np

from andrey_core.column import Label
from andrey_core.display import listed
from andrey_core.effects import LeftOut
from andrey_effects.answers import Fit
from andrey_effects.order import reached
from andrey_effects.orientations import settled_arrows
from andrey_effects.plan import Plan


def left_out(plan: Plan, fits: Sequence[Fit]) -> tuple[LeftOut, ...]:
    """Each column that none of ``fits`` adjusts for, with the reason that ``plan`` gives."""
    labels, query = plan.found.structure.labels, plan.query
    why = dict(enumerate(_places(plan)))
    if query.adjust_for is not None:
        why = dict.fromkeys(why, "not among the columns that you chose")
    why |= plan.unusable
    why |= dict.fromkeys(fits[0].dropped, "often empty, and it hardly moves the answer")
    used = {query.cause, query.outcome, *plan.found.design.role_columns}
    used = used.union(*(each.columns for each in fits))
    return tuple(LeftOut(labels[at], reason) for at, reason in why.items() if at not in used)


def _places(plan: Plan) -> list[str]:
    order = plan.order
    arcs = order.known.required if plan.choice.arcs is None else plan.choice.arcs
    at_outcome = (np.arange(len(arcs)) == order.outcome) & order.same_step
    follows = reached(arcs & ~at_outcome, order.cause)
    answers = reached(arcs, order.outcome) & order.same_step
    leads = reached(arcs.T, order.outcome)
    cases = {
        "on the way from the cause to the outcome (mediator)": follows & leads,
        "driven by both the cause and the outcome (common effect)": follows & answers,
        "driven by the outcome": answers,
        "driven by the cause": follows,
        "stated to come after the cause": order.after,
    }
    otherwise = "not needed, and not known to be safe"
    return np.select(list(cases.values()), list(cases), otherwise).tolist()


def assumptions(plan: Plan) -> Iterator[str]:
    """Sentences on what an answer under ``plan`` takes for granted."""
    graph, query = plan.found.structure, plan.query
    cause, outcome = graph.labels[query.cause], graph.labels[query.outcome]
    if not plan.lag and reached(settled_arrows(graph), query.outcome)[query.cause]:
        yield (
            f"Warning: the graph says the reverse, that {outcome!r} causes {cause!r}. If it is "
            "right, the effect is 0, and these numbers are only an association."
        )
    near = (edge for edge in graph.edges if query.cause in (edge.cause, edge.effect))
    if query.adjust_for is None and any(edge.orientation == "assumed" for edge in near):
        yield "The graph's directions were not checked, and are taken as they stand."
    if query.cause == plan.found.design.condition:
        yield f"This takes the conditions of {cause!r} to have been assigned at random."
        return
    unsought = " No graph was needed, so no such cause was looked for." * (not plan.searched)
    yield (
        f"This takes {cause!r} to come before {outcome!r}, and no unmeasured cause to drive "
        f"both.{unsought}"
    )


def question(cause: Label, columns: Sequence[Label]) -> str | None:
    """Asks whether ``columns`` come before the ``cause``, and says how to answer.

    >>> print(question("dose", ["age"]))
    To settle it: does 'age' come before 'dose', or after? Add --before age,dose or --before
    dose,age; in Python, before=['age'] or after=['age'].
    """
    if not columns:
        return None
    name, verb = columns[0], "does" if len(columns) == 1 else "do"
    earlier, later = shlex.quote(f"{name},{cause}"), shlex.quote(f"{cause},{name}")
    return (
        f"To settle it: {verb} {listed(map(repr, columns))} come before {cause!r}, or after? Add "
        f"--before {earlier} or --before {later}{', and so on' * (len(columns) > 1)}; in Python, "
        f"before=[{name!r}] or after=[{name!r}]."
    )
