"""The default method on two columns, with its one link put as a verdict."""

from typing import Any, ClassVar

import attrs
import numpy as np
from andrey_models.sample import Sample
from andrey_models.usable import column_fault
from scipy.special import logit

from andrey_core.config import build
from andrey_core.design import Design
from andrey_core.display import p_value_text
from andrey_core.edge import SUPPORTED, Edge
from andrey_core.errors import DataError
from andrey_core.knowledge import Constraints
from andrey_core.numerics import Floats
from andrey_core.pairs import ENDS, LEAST_ROWS, RULED_OUT, arrow, pair_result
from andrey_core.parameters import integer, level, part
from andrey_core.parts import Settings, Skeleton
from andrey_core.protocols import Estimator, IndependenceTest, Takes
from andrey_core.registry import builtin
from andrey_core.requirements import require_pair, require_rows
from andrey_core.result import Result
from andrey_core.sections import Verdict
from andrey_core.table import Table
from andrey_direction.clues import Clues
from andrey_direction.confidence import learnt, log_odds
from andrey_direction.gathering import gather
from andrey_direction.pair.association import association

# The default method's cap on cells counts any narrow table as this many columns.
CELLS_A_ROW = 10


class _Witness:
    """Orients as the default does, and keeps what it saw, for the verdict to quote."""

    seen: tuple[Skeleton, Clues] | None = None

    def log_odds(self, skeleton: Skeleton) -> Floats:
        self.seen = skeleton, gather(skeleton, widely=skeleton.trust < 1)
        return log_odds(self.seen[1], learnt())


@attrs.frozen(kw_only=True)
class PairLikelihood:
    """The default for two columns: any link, any noise, and no direction unless the data tell."""

    pair: ClassVar[bool] = True
    takes: ClassVar[Takes] = Takes(text=True, empty_cells=True, time=True, unit=True)

    alpha: float = level(0.01, "The level at which the columns count as dependent.")
    max_rows: int = integer(
        Settings().max_cells // CELLS_A_ROW,
        "A longer table is fitted on a random sample of this many rows, and at least 6,000.",
        least=100,
    )
    test: IndependenceTest = part(
        "independence_test", builtin("hsic_gamma"), "Tests two number columns for dependence."
    )

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        complete, witness = _usable_rows(table), _Witness()
        parts = {"hidden_finder": None, "orienter": witness}
        default = build(
            "estimator", builtin("likelihood"), max_cells=self.max_rows * CELLS_A_ROW, **parts
        )
        graph = default.fit(table, Constraints.none(2), seed)
        categories = [column.kind == "category" for column in table.columns]
        strength, p_value = association(complete.values, categories)
        if not any(categories) and all(len(np.unique(each)) > 2 for each in complete.values.T):
            p_value = self.test.test(*complete.values.T).p_value
        metadata = {"p_value": p_value, "rows_used": complete.shape[0]}
        if any(edge.lag for edge in graph.structure.links):
            graph = default.fit(table, knowledge, seed)
            return attrs.evolve(graph, verdict=_through_time(graph), metadata=metadata)
        if (edges := graph.structure.links) and witness.seen:
            answer = _linked(table, edges[0], *witness.seen)
        else:
            answer = self._unlinked(p_value, bool(graph.notes)) | {"strength": strength}
            if p_value <= self.alpha and graph.structure.kind == "series":
                answer |= _drifting_together(table, default, seed)
        metadata |= answer.pop("metadata", {})
        return pair_result(
            table, knowledge, **answer, metadata=metadata, notes=graph.notes, design=graph.design
        )

    def _unlinked(self, p_value: float, noted: bool) -> dict[str, Any]:
        """The test takes the rows as they stand, which does not hold if the fit ``noted`` more."""
        verdict = "independent"
        evidence = f"The test of independence gives {p_value_text(p_value)}."
        if p_value <= self.alpha and noted:
            evidence = "They go together, but no link remains once the rows are taken as noted."
        elif p_value <= self.alpha:
            verdict, evidence = "undecided", f"{evidence} The link is too faint to fit."
        return {"verdict": verdict, "leaning": None, "margin": 0.0, "evidence": evidence}


def _linked(table: Table, edge: Edge, skeleton: Skeleton, clues: Clues) -> dict[str, Any]:
    score, sample = skeleton.score, skeleton.score.problem.shared(Sample)
    places = list(map(table.labels.index, score.problem.labels))
    leaning = "forward" if edge.cause == 0 else "backward"
    models = {}
    for way, ends in ENDS.items():
        cause, effect = map(places.index, ends)
        described, prices = sample.columns[effect].responses, {cause: score.penalty(cause, effect)}
        models[way] = sample.fit(effect, prices).name if described else "additive"
    sense = 1 if clues.arcs[0, 0] == places.index(edge.cause) else -1
    margin = max(sense * float((clues.margins.lead if clues.leads is None else clues.leads)[0]), 0)
    fits = (
        f"fits better than the reverse by {margin:,.1f} in log-likelihood"
        if margin
        else "fits no better"
    )
    return {
        "verdict": "directed" if edge.directed else "undecided",
        "leaning": leaning,
        "margin": margin,
        "strength": edge.strength,
        "confidence": edge.confidence,
        "sign": edge.sign,
        "evidence": f"The model of {arrow(table, leaning)} ({models[leaning]}) {fits}. "
        f"A direction needs a confidence of {SUPPORTED}.",
        "metadata": {
            "needed_margin": _needed_margin(clues, sense),
            "models": models,
            "rows_compared": sample.rows,
        },
    }


def _drifting_together(table: Table, default: Estimator, seed: int) -> dict[str, Any]:
    """One shared drift is no evidence of a link, but a slow cause would look just so."""
    plain = attrs.evolve(table, design=Design(time=False, unit=False))
    evidence = "They drift together, as unrelated series can, and no link shows from step to step."
    for edge in default.fit(plain, Constraints.none(2), seed).structure.links:
        leaning = "forward" if edge.cause == 0 else "backward"
        evidence += f" If one drives the other slowly, it leans {arrow(table, leaning)}."
        return {"leaning": leaning, "evidence": evidence}
    return {"evidence": evidence}


def _through_time(graph: Result) -> Verdict:
    """The verdict on a series, where a column's past may tell what the other does next."""
    if not (edges := graph.structure.links):
        return Verdict("undecided", None, 0.0, RULED_OUT)
    settled = [sum(e.strength for e in edges if e.directed and e.cause == at) for at in (0, 1)]
    cause = int(np.argmax(settled)) if any(settled) else edges[0].cause
    names = [repr(graph.structure.labels[at]) for at in (cause, 1 - cause)]
    verdict, evidence = "undecided", "Each tells of what the other does next."
    if sum(edge.strength for edge in edges if not edge.directed) > settled[cause]:
        evidence = (
            "They move together mostly within one step, where time does not tell which leads."
        )
    elif not settled[1 - cause]:
        verdict = "directed"
        evidence = f"The past of {names[0]} tells of {names[1]}, and not the reverse."
    return Verdict(verdict, "backward" if cause else "forward", 0.0, evidence)


def _needed_margin(clues: Clues, sense: int) -> float | None:
    """The least lead that would support the arc (``sense`` 1) or its reverse (-1), with the other
    clues as they are."""
    for lead in (0, *np.geomspace(0.5, clues.margins.rows, 150)):
        if clues.leads is None:
            tried = clues._replace(margins=clues.margins._replace(lead=np.array([sense * lead])))
        else:
            tried = clues._replace(leads=np.append(sense * lead, clues.leads[1:]))
        if sense * log_odds(tried, learnt())[0] >= logit(SUPPORTED):
            return float(lead)
    return None


def _usable_rows(table: Table) -> Table:
    require_pair(table, "pair_likelihood")
    complete = table.take_whole_rows()
    for rows in (table, complete):
        require_rows(rows.shape[0], LEAST_ROWS, "pair_likelihood")
        for column, values in zip(rows.columns, rows.values.T, strict=True):
            if fault := column_fault(column, values):
                where = "" if rows is table else " in the rows where both are filled"
                raise DataError(f"The column {column.label!r} cannot take part{where}. It {fault}.")
    return complete
