"""Any estimator, fitted again on subsamples."""

import time
import warnings
from collections import Counter
from collections.abc import Sequence
from typing import Any

import attrs

from andrey_core.config import name_of
from andrey_core.errors import DataError, DataWarning
from andrey_core.fitting import check_result
from andrey_core.hooks import stage
from andrey_core.knowledge import Constraints
from andrey_core.parameters import integer, level, part, text
from andrey_core.protocols import Estimator
from andrey_core.registry import builtin
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_core.wording import set_aside
from andrey_stability.subsamples import Outcome, Subsamples
from andrey_stability.workers import pool, workers_worth_starting


@attrs.frozen(kw_only=True)
class Stability:
    """Fits any estimator, then again on subsamples, and counts how often each arrow appears."""

    estimator: Estimator = part("estimator", builtin("likelihood"), "The method to rerun.")
    n_subsamples: int = integer(50, "How many subsamples to fit.", least=2, most=100_000)
    fraction: float = level(0.5, "The share of the rows in each, drawn without replacement.")
    workers: int | None = integer(
        None, "Processes on this machine; None uses several for a long job.", least=1, most=1024
    )
    scheduler: str | None = text(None, "The address of a Dask scheduler to run the fits on.")

    @property
    def pair(self) -> bool:
        return getattr(self.estimator, "pair", False)

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        method, size = name_of(self.estimator), int(self.fraction * table.shape[0])
        # The cluster is reached first, so that a wrong address costs no fit.
        with pool(self.scheduler) as run:
            started = time.perf_counter()
            whole = self.estimator.fit(table, knowledge, seed)
            seconds = (time.perf_counter() - started) * self.fraction * self.n_subsamples
            check_result(whole, table, knowledge, method)
            job = Subsamples.of(self.estimator, table, knowledge, size, seed, set_aside(whole))
            workers = min(self.workers or workers_worth_starting(seconds), self.n_subsamples)
            outcomes = []
            with stage("subsamples", self.n_subsamples) as advance:
                for outcome in run(job, self.n_subsamples, workers):
                    outcomes.append(outcome)
                    advance()
        findings = {"stability": _tally(outcomes, table, size)}
        return attrs.evolve(whole, metadata={"algorithm": method} | whole.metadata | findings)


def _tally(outcomes: Sequence[Outcome], table: Table, size: int) -> dict[str, Any]:
    """A failed fit counts as one without arrows: leaving it out would flatter the rest."""
    total = len(outcomes)
    summary = (
        f"Frequency is the share of {total:,} subsamples, each {size:,} of the {table.shape[0]:,} "
        "rows, in which an arrow was found; an undecided link counts half each way."
    )
    if failures := [outcome.failure for outcome in outcomes if outcome.failure]:
        problem = f"The fit failed on {len(failures):,} of {total:,} subsamples of {size:,} rows"
        if 2 * len(failures) > total:
            raise DataError(f"{problem}; try a larger fraction. The first said: {failures[0]}")
        problem += ", which count as having no arrows."
        summary += f" {problem}"
        warnings.warn(f"{problem} The first said: {failures[0]}", DataWarning, stacklevel=2)
    counts: Counter[tuple[int, int]] = Counter()
    for outcome in outcomes:
        counts.update(outcome.arrows)
    labels = table.labels
    arrows: list[dict[str, Any]] = [
        {"cause": labels[cause], "effect": labels[effect], "frequency": count / total}
        for (cause, effect), count in counts.items()
    ]
    arrows.sort(key=lambda each: (-each["frequency"], str(each["cause"]), str(each["effect"])))
    return {
        "n_subsamples": total,
        "subsample_rows": size,
        "failed": len(failures),
        "summary": summary,
        "frequencies": arrows,
    }
