"""The functions most programs need."""

import warnings
from collections.abc import Mapping
from typing import Any

from andrey_core.cautions import cautions
from andrey_core.column import Label
from andrey_core.config import build, name_of
from andrey_core.errors import ConfigError, DataWarning
from andrey_core.fitting import DEFAULT_METHOD, fit
from andrey_core.knowledge import Knowledge
from andrey_core.registry import builtin
from andrey_core.result import Result
from andrey_core.roles import Roles

DEFAULT_PAIR_METHOD = builtin("pair_likelihood")


def discover(
    data: Any,
    *,
    method: Any = DEFAULT_METHOD,
    knowledge: Knowledge | None = None,
    time: Label | None = None,
    unit: Label | None = None,
    condition: Label | None = None,
    control: Any = None,
    targets: Mapping[Any, Any] | None = None,
    seed: int = 0,
    **parameters: Any,
) -> Result:
    """Finds the causal graph of a table. ``method`` is a spec, and ``parameters`` are its own."""
    roles = Roles(time=time, unit=unit, condition=condition, control=control, targets=targets)
    return _cautioned(fit(build("estimator", method, **parameters), data, knowledge, seed, roles))


def direction(
    data: Any,
    *,
    method: Any = DEFAULT_PAIR_METHOD,
    knowledge: Knowledge | None = None,
    seed: int = 0,
    **parameters: Any,
) -> Result:
    """Tells which of two columns causes the other; ``metadata["verdict"]`` says if it can."""
    estimator = build("estimator", method, **parameters)
    if not getattr(estimator, "pair", False):
        raise ConfigError(f"{name_of(estimator)} finds graphs and gives no verdict. Use discover.")
    return _cautioned(fit(estimator, data, knowledge, seed))


def score_matching(data: Any, *, knowledge: Knowledge | None = None, **parameters: Any) -> Result:
    """SCORE with CAM pruning. ``alpha=0.001`` is the level at which a cause is kept."""
    return fit(build("estimator", builtin("score_matching"), **parameters), data, knowledge, 0)


def loci(data: Any, *, knowledge: Knowledge | None = None, **parameters: Any) -> Result:
    """LOCI on two columns, with ``alpha=None``, ``criterion="independence"``, ``missing=None``."""
    return fit(build("estimator", builtin("loci"), **parameters), data, knowledge, 0)


def stability(
    data: Any,
    *,
    method: Any = DEFAULT_METHOD,
    knowledge: Knowledge | None = None,
    time: Label | None = None,
    unit: Label | None = None,
    condition: Label | None = None,
    control: Any = None,
    targets: Mapping[Any, Any] | None = None,
    seed: int = 0,
    **parameters: Any,
) -> Result:
    """Fits ``method``, and again on ``n_subsamples`` subsamples; see ``Result.frequencies``.

    ``parameters`` are those of the ``stability`` estimator. The method's own go in its spec.
    """
    estimator = build("estimator", builtin("stability"), estimator=method, **parameters)
    roles = Roles(time=time, unit=unit, condition=condition, control=control, targets=targets)
    return _cautioned(fit(estimator, data, knowledge, seed, roles))


def _cautioned(result: Result) -> Result:
    for caution in cautions(result.table) if result.table else ():
        warnings.warn(caution, DataWarning, stacklevel=3)
    return result
