"""Any estimator, fitted again on subsamples."""

import time
from contextlib import suppress

import attrs

from andrey_core.config import name_of
from andrey_core.errors import ConfigError, DataError, Interrupted
from andrey_core.fitting import check_result
from andrey_core.hooks import stage
from andrey_core.knowledge import Constraints
from andrey_core.parameters import integer, level, part, text
from andrey_core.protocols import Estimator, Takes, takes_of
from andrey_core.registry import builtin
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_stability.subsamples import Outcome, Subsamples
from andrey_stability.tally import with_frequencies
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

    @property
    def takes(self) -> Takes:
        return takes_of(self.estimator)

    def fit(self, table: Table, knowledge: Constraints, seed: int) -> Result:
        method = name_of(self.estimator)
        outcomes: list[Outcome] = []
        # The cluster is reached first, so that a wrong address costs no fit.
        with pool(self.scheduler) as run:
            started = time.perf_counter()
            whole = self.estimator.fit(table, knowledge, seed)
            seconds = (time.perf_counter() - started) * self.fraction * self.n_subsamples
            check_result(whole, table, knowledge, method)
            whole = attrs.evolve(whole, metadata={"algorithm": method} | whole.metadata)
            try:
                job = Subsamples.of(self.estimator, table, knowledge, whole, self.fraction, seed)
                workers = min(self.workers or workers_worth_starting(seconds), self.n_subsamples)
                with stage("subsamples", self.n_subsamples) as advance:
                    for outcome in run(job, self.n_subsamples, workers):
                        outcomes.append(outcome)
                        advance()
            except KeyboardInterrupt:
                done = f"Stability was interrupted after {len(outcomes):,} of {self.n_subsamples:,}"
                whole = attrs.evolve(whole, notes=(*whole.notes, f"{done} subsamples."))
                with suppress(DataError):  # most of those few failed
                    if len(outcomes) > 1:
                        whole = with_frequencies(whole, outcomes, table.shape[0], job.draws.noun)
                raise Interrupted(whole) from None
            except ConfigError as error:  # the cluster was lost
                error.result = whole
                raise
        return with_frequencies(whole, outcomes, table.shape[0], job.draws.noun)
