"""The default effect analysis: from a table, knowledge and a graph to one answer."""

import shlex
from collections.abc import Callable, Iterator, Sequence

import attrs
import numpy as np

from andrey_core.column import Label
from andrey_core.effects import Answer, Effect, LeftOut, Query
from andrey_core.effects.words import listed
from andrey_core.errors import DataError
from andrey_core.knowledge import Knowledge
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.parameters import part
from andrey_core.protocols import Cleaner, EffectEstimator
from andrey_core.registry import builtin
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_effects.adjustment import reasons
from andrey_effects.answers import Fit, Fitter, combined
from andrey_effects.cleaning import cleaned_for
from andrey_effects.coding import Coding
from andrey_effects.plan import Plan
from andrey_effects.sample import Sample

# Standard deviations of the outcome (for each of the cause): half of what Cohen calls small.
SLIGHT = 0.1
# A fit costs the cube of its terms; this many columns take about a minute.
MOST_ADJUSTED = 300


@attrs.frozen(kw_only=True)
class BackDoor:
    """Adjusts for all that safely comes before the cause, however undecided edges may point.

    >>> z, x, y = np.random.default_rng(0).normal(size=(3, 2000))
    >>> table = Table.from_data({"z": z, "x": z + x, "y": 3 * z + 2 * x + y})
    >>> query, no_edges = Query(cause=1, outcome=2), Result.of(table, [], range(3))
    >>> found = BackDoor().analyse(table, query, Knowledge(first=["z"]), no_edges, seed=0)
    >>> round(found.estimate, 1), found.adjusted_for
    (2.0, ('z',))
    """

    estimator: EffectEstimator = part(
        "effect_estimator", builtin("doubly_robust"), "Estimates the effect for one set of columns."
    )
    cleaner: Cleaner = part(
        "cleaner", builtin("likelihood"), "Discounts codes such as -999, and wild or copied rows."
    )

    def analyse(
        self,
        table: Table,
        query: Query,
        knowledge: Knowledge,
        graph: Result | Callable[[Knowledge], Result],
        seed: int,
    ) -> Effect:
        """The effect that ``query`` asks for in ``table``.

        ``graph`` is a found result, or a call that finds one; links are searched for only if
        ``knowledge`` does not fix what to adjust for. ``seed`` fixes every random choice.
        """
        cleaned = cleaned_for(query, table, self.cleaner)
        coding = Coding.of(cleaned.table, query)
        plan = Plan.of(table, query, knowledge, graph, seed)
        if len(columns := plan.choice.columns) > MOST_ADJUSTED:
            raise DataError(
                f"An effect can be adjusted for at most {MOST_ADJUSTED} columns, and here "
                f"{len(columns):,} may need it. Choose fewer."
            )
        sample = Sample.of(cleaned, coding, query, plan.found, plan.lag)
        sample.thin(len(sample.columns(columns)), seed)
        with one_blas_thread():
            fitter = Fitter(self.estimator, sample, plan.choice, seed)
            fits = fitter.fits()
            contrasts, still_open = combined(fits)
            pivotal = fitter.pivotal() if still_open else []

        def named(columns: Sequence[int]) -> tuple[Label, ...]:
            return tuple(table.labels[at] for at in columns)

        first, fitted = fits[0], [each for each in fits if each.rows]
        common = [at for at in first.columns if all(at in each.columns for each in fitted)]
        answers = (
            Answer(adjusted_for=named(each.columns), contrasts=each.estimate.contrasts)
            for each in fitted
        )
        notes = [*first.estimate.notes, *sample.notes] if fitted else []
        if len(fitted) > 1 and not still_open and plan.choice.undecided:
            notes.append(
                f"Whether {listed(named(plan.choice.undecided))} came before the cause is "
                "undecided, but the answers agree within their noise, and the interval spans them."
            )
        return Effect(
            cause=table.labels[query.cause],
            outcome=table.labels[query.outcome],
            baseline=coding.levels[0] if coding.levels else None,
            event=coding.event,
            lag=plan.lag,
            contrasts=contrasts,
            curve=() if still_open else first.estimate.curve,
            bent=first.estimate.bent and not still_open,
            slight=SLIGHT
            * np.nanstd(coding.outcome)
            / (1 if coding.levels else np.nanstd(coding.cause)),
            rows=first.rows,
            adjusted_for=named(common if still_open else first.columns),
            left_out=tuple(_left_out(table, plan, fits if still_open else [first]))
            if fitted
            else (),
            answers=tuple(answers) if still_open else (),
            question=_question(table.labels[query.cause], named(pivotal)),
            notes=(*notes, *(plan.assumptions() if fitted else ())),
        )


def _left_out(table: Table, plan: Plan, fits: Sequence[Fit]) -> Iterator[LeftOut]:
    why = dict(enumerate(reasons(plan.choice.arcs, plan.order)))
    if plan.query.adjust_for is not None:
        why = dict.fromkeys(why, "not among the columns that you chose")
    why |= plan.unusable
    why |= dict.fromkeys(fits[0].dropped, "often empty, and it hardly moves the answer")
    used = {plan.query.cause, plan.query.outcome, *plan.found.design.role_columns}
    used = used.union(*(each.columns for each in fits))
    return (LeftOut(table.labels[at], reason) for at, reason in why.items() if at not in used)


def _question(cause: Label, columns: Sequence[Label]) -> str | None:
    if not columns:
        return None
    name, verb = columns[0], "does" if len(columns) == 1 else "do"
    earlier, later = shlex.quote(f"{name},{cause}"), shlex.quote(f"{cause},{name}")
    return (
        f"To settle it: {verb} {listed(columns)} come before {cause!r}, or after? Add "
        f"--before {earlier} or --before {later}; in Python, before=[{name!r}] or after=[{name!r}]."
    )
