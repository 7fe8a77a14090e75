"""The default effect analysis: from a table, knowledge and a graph to one answer."""

from collections.abc import Callable, Sequence

import attrs
import numpy as np

from andrey_core.column import Label
from andrey_core.display import listed
from andrey_core.effects import Answer, Effect, Query
from andrey_core.errors import DataError
from andrey_core.knowledge import Knowledge
from andrey_core.numerics.threads import one_blas_thread
from andrey_core.parameters import part
from andrey_core.protocols import Cleaner, EffectEstimator, RowModel
from andrey_core.registry import builtin
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_effects.account import assumptions, left_out, question
from andrey_effects.answers import Fitter, combined
from andrey_effects.cleaning import cleaned_for
from andrey_effects.coding import Coding
from andrey_effects.plan import Plan
from andrey_effects.sample import Sample

# Standard deviations of the outcome (for each of the cause): half of what Cohen calls small.
SLIGHT_EFFECT = 0.1
# Outside these standard deviations, a rise of 1 in the cause is too large or too small to picture.
USUAL_SPREADS = (0.2, 1000)
# A fit costs the cube of its terms; this many columns take about a minute.
MOST_ADJUSTED = 300
# A discovery under this knowledge has nothing to search, and still tells how the rows came about.
NO_LINKS = Knowledge(allowed=[], hidden=[])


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
    cleaner: Cleaner | None = part(
        "cleaner", None, "Discounts what is no evidence; None takes the one that found the graph."
    )
    row_model: RowModel | None = part(
        "row_model", None, "Places rows in time and units; None takes the one that found the graph."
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
        # A mistake in the knowledge is refused before any work.
        knowledge.resolve(table.labels)
        first = graph if isinstance(graph, Result) else graph(NO_LINKS)
        cleaned = cleaned_for(query, table, self.cleaner or first.part("cleaner"))
        coding = Coding.of(cleaned.table, query)
        plan = Plan.of(table, query, knowledge, first, graph if callable(graph) else None, seed)
        if len(columns := plan.choice.columns) > MOST_ADJUSTED:
            raise DataError(
                f"An effect can be adjusted for at most {MOST_ADJUSTED} columns, and here "
                f"{len(columns):,} may need it. Choose fewer."
            )
        index = (self.row_model or first.part("row_model")).index(cleaned.table, plan.found.design)
        sample = Sample.of(cleaned, coding, query, plan.found, index, plan.lag)
        sample.thin(len(sample.columns(columns)), seed)
        with one_blas_thread():
            return _effect(plan, coding, Fitter(self.estimator, sample, plan.choice, seed))


def _effect(plan: Plan, coding: Coding, fitter: Fitter) -> Effect:
    labels, fits = plan.found.structure.labels, fitter.fits()
    contrasts, still_open = combined(fits)

    def named(columns: Sequence[int]) -> tuple[Label, ...]:
        return tuple(labels[at] for at in columns)

    spread = 1 if coding.levels else float(np.nanstd(coding.cause))
    effect = Effect(
        cause=labels[plan.query.cause],
        outcome=labels[plan.query.outcome],
        baseline=coding.levels[0] if coding.levels else None,
        event=coding.event,
        lag=plan.lag,
        contrasts=contrasts,
        slight=SLIGHT_EFFECT * np.nanstd(coding.outcome) / spread,
        step=1
        if USUAL_SPREADS[0] < spread < USUAL_SPREADS[1]
        else 10 ** np.floor(np.log10(spread)),
    )
    if not (fits := [each for each in fits if each.rows]):
        return effect
    first = fits[0]
    notes = [*first.estimate.notes, *fitter.sample.notes]
    if still_open:
        common = [at for at in first.columns if all(at in each.columns for each in fits)]
        answers = (
            Answer(adjusted_for=named(f.columns), contrasts=f.estimate.contrasts) for f in fits
        )
        effect = attrs.evolve(
            effect,
            adjusted_for=named(common),
            left_out=left_out(plan, fits),
            answers=tuple(answers),
            question=question(effect.cause, named(fitter.pivotal())),
        )
    else:
        effect = attrs.evolve(
            effect,
            adjusted_for=named(first.columns),
            left_out=left_out(plan, [first]),
            curve=first.estimate.curve,
            bent=first.estimate.bent,
        )
        if len(fits) > 1 and not all(each.obstacle for each in contrasts):
            doubted = listed(map(repr, named(plan.choice.undecided)))
            notes.append(
                f"Whether the cause drives {doubted} is undecided, but the answers agree within "
                "their noise, and the interval spans them."
            )
    return attrs.evolve(effect, rows=first.rows, notes=(*notes, *assumptions(plan)))
