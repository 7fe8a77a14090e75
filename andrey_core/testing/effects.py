"""What effect estimators and effect analyses promise."""

import numpy as np

from andrey_core.edge import Edge
from andrey_core.effects import Contrast, Effect, Estimate, Query, Study
from andrey_core.knowledge import Knowledge
from andrey_core.result import Result
from andrey_core.table import Table
from andrey_core.testing.subject import Arguments, Subject, expect

# The samples' true effect. Ignoring the confounder, or adjusting for the mediator, is off by 1.
TRUTH, TOLERANCE = 2.0, 0.4


def _table(seed: int) -> Table:
    """Odd seeds have a yes-or-no cause, and even ones a number."""
    age, *noise = np.random.default_rng(seed).normal(size=(4, 1000 + seed))
    cause = age + 2 * noise[0]
    cause = 1.0 * (cause > 0) if seed % 2 else cause / 2
    between = cause + noise[1]
    outcome = cause + between + 3 * age + noise[2]
    return Table.from_data({"age": age, "cause": cause, "between": between, "outcome": outcome})


def study_arguments(seed: int) -> Arguments:
    """The arguments of ``estimate`` for sample number ``seed``.

    >>> study_arguments(1)[0].levels
    ('no', 'yes')
    """
    table = _table(seed)
    study = Study(
        cause=table.values[:, 1].copy(),
        outcome=table.values[:, 3].copy(),
        covariates=table.take_columns([0]),
        clusters=np.arange(table.shape[0]),
        levels=("no", "yes") * (seed % 2),
    )
    return study, seed


def query_arguments(seed: int) -> Arguments:
    """The arguments of ``analyse`` for sample number ``seed``, with the true graph.

    >>> query_arguments(0)[1].outcome
    3
    """
    table, arrows = _table(seed), [(0, 1), (0, 3), (1, 2), (1, 3), (2, 3)]
    graph = Result.of(table, [Edge(*ends, 0.5, "supported") for ends in arrows], range(4))
    return table, Query(cause=1, outcome=3), Knowledge(), graph, seed


def _check(contrasts: tuple[Contrast, ...]) -> None:
    expect(len(contrasts) == 1, "A number or a yes-or-no cause has exactly one contrast.")
    estimate, low, high = contrasts[0].estimate, contrasts[0].low, contrasts[0].high
    if estimate is None or low is None or high is None:
        expect(contrasts[0].obstacle, "It gives no number, and no obstacle that says why.")
        return
    expect(low < estimate < high, f"The interval {low} to {high} does not hold {estimate}.")
    expect(abs(estimate - TRUTH) < TOLERANCE, f"It gives {estimate:.2f} for an effect of {TRUTH}.")


def confounder_removed(subject: Subject) -> None:
    """It returns an Estimate near the truth, inside its interval, or says why it gives none."""
    for found in map(subject.on_sample, (0, 1)):
        expect(isinstance(found, Estimate), "It does not return an Estimate.")
        _check(found.contrasts)


def right_columns_adjusted(subject: Subject) -> None:
    """Given the true graph, it returns an Effect near the truth, or says why it gives none."""
    for found in map(subject.on_sample, (0, 1)):
        expect(isinstance(found, Effect), "It does not return an Effect.")
        _check(found.contrasts)
