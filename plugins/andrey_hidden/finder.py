"""The hidden finders: latent factors, and none."""

from collections.abc import Callable
from typing import ClassVar

import attrs

from andrey_core.hooks import stage
from andrey_core.parts import Problem, Skeleton
from andrey_core.protocols import Takes
from andrey_hidden.confounders import explain
from andrey_hidden.measured import Measured
from andrey_hidden.traits import find_traits

# On more rows than these, a hidden cause's slight misfit would outweigh its parsimony.
MOST_TRIAL_ROWS = 3000


@attrs.frozen(kw_only=True)
class LatentFactors:
    """Latent factor models: claims a hidden cause where it explains links better than arrows do.

    Before the search, factor analysis proposes the related factors behind many like columns, such
    as a questionnaire's items. After it, one factor is tried behind each dense knot of the graph.

    Reference: Drton and Richardson (2004), for fitting a factor beside the observed parents.

    >>> import numpy as np
    >>> from andrey_core import discover
    >>> draws = np.random.default_rng(0).normal(size=(1000, 6))
    >>> found = discover(draws[:, :1] + draws[:, 1:], hidden_finder=LatentFactors())
    >>> sorted(found.hidden[0])
    [0, 1, 2, 3, 4]
    """

    takes: ClassVar[Takes] = Takes(hidden=True)

    def explain(self, problem: Problem, search: Callable[[Problem], Skeleton]) -> Skeleton:
        columns = Measured(problem.head(MOST_TRIAL_ROWS))
        traits = find_traits(problem, columns)
        found = search(traits.problem)
        with stage("Looking for hidden causes"):
            explained = explain(columns, found.parents, found.order, traits, found.trust == 1)
        return attrs.evolve(found, **explained._asdict())


@attrs.frozen(kw_only=True)
class NoHiddenCauses:
    """Takes it that every common cause is in the table."""

    def explain(self, problem: Problem, search: Callable[[Problem], Skeleton]) -> Skeleton:
        return search(problem)
