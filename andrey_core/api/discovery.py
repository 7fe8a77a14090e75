"""The functions that find a graph, or the direction of a pair."""

import warnings
from collections.abc import Mapping
from typing import Any

import attrs

from andrey_core.cautions import cautions
from andrey_core.column import Label
from andrey_core.config import build
from andrey_core.defaults import DEFAULTS
from andrey_core.errors import DataWarning
from andrey_core.fitting import fit, require_verdict
from andrey_core.knowledge import Knowledge
from andrey_core.result import Result
from andrey_core.roles import Roles


def discover(
    data: Any,
    *,
    method: Any = DEFAULTS["discover"],
    knowledge: Knowledge | None = None,
    time: Label | None = None,
    unit: Label | None = None,
    condition: Label | None = None,
    control: Any = None,
    targets: Mapping[Any, Any] | None = None,
    seed: int = 0,
    **parameters: Any,
) -> Result:
    """Finds which columns of a table cause which, and says where the data cannot tell.

    Args:
        data: A DataFrame, a mapping of columns or a 2-D array, with a row for each sample.
            ``read_table`` reads one from a file.
        method: An estimator's name, a mapping with ``use`` and its parameters, or an instance.
        knowledge: What you know already, such as ``Knowledge(first=["age"])``.
        time: The column of times; True for rows in order; False for independent rows. By default
            the table decides, and the result's ``notes`` say what was taken.
        unit: The column that tells people, sites or runs apart; False if there is none. By
            default, an identifier whose values repeat.
        condition: The column that names each row's experiment.
        control: The value of that column in the baseline rows.
        targets: Where you know them, the columns that each condition acts on, by its value.
        seed: The seed of every random choice.
        parameters: The method's own; ``andrey-kit describe estimator likelihood`` lists them.

    Returns:
        A ``Result``. Print it, read its ``edges``, ``hidden`` and ``questions``, or ``save`` it.

    Raises:
        DataError: The table cannot be used as it is, or the knowledge does not fit it.
        ConfigError: A name is unknown, or the method cannot use a role that was given.

    >>> table = build("example", "greenhouse").table(0)[["watering", "soil_moisture"]]
    >>> result = discover(table, knowledge=Knowledge(first=["watering"]))
    >>> result.edges[["cause", "effect", "orientation"]].values.tolist()
    [['watering', 'soil_moisture', 'given']]
    """
    roles = Roles(time=time, unit=unit, condition=condition, control=control, targets=targets)
    return _cautioned(fit(build("estimator", method, **parameters), data, knowledge, seed, roles))


def direction(
    data: Any,
    *,
    method: Any = DEFAULTS["direction"],
    knowledge: Knowledge | None = None,
    time: bool | None = None,
    unit: bool | None = None,
    seed: int = 0,
    **parameters: Any,
) -> Result:
    """Tells which of two columns causes the other, if the data can.

    Args:
        data: A table of exactly two columns.
        method: An estimator for pairs, given as for ``discover``.
        knowledge: What you know already.
        time: True for rows in order, or False for independent rows. By default the table decides.
        unit: False if the rows are not grouped. For a column of times or units, use ``discover``.
        seed: The seed of every random choice.
        parameters: The method's own.

    Returns:
        A ``Result`` that prints as a sentence. Its ``verdict`` is ``directed``, ``undecided`` or
        ``independent``, with the leaning and the evidence.

    >>> import numpy as np
    >>> dose, noise = np.random.default_rng(0).normal(size=(2, 500))
    >>> direction({"dose": dose, "response": dose + noise}).verdict.verdict
    'undecided'
    """
    roles = attrs.evolve(_roles_among(parameters), time=time, unit=unit)
    estimator = build("estimator", method, **parameters)
    require_verdict(estimator)
    return _cautioned(fit(estimator, data, knowledge, seed, roles))


def score_matching(data: Any, *, knowledge: Knowledge | None = None, **parameters: Any) -> Result:
    """Finds a graph by SCORE with CAM pruning, as published.

    Args:
        data: A table of continuous numbers with no empty cell.
        knowledge: What you know already.
        parameters: ``alpha=0.001``, the level at which a cause is kept.

    Returns:
        A ``Result`` whose directions are ``assumed``: the method does not check them.

    >>> table = build("example", "greenhouse").table(0)[["humidity", "mildew"]]
    >>> score_matching(table, alpha=0.01).edges.orientation.tolist()
    ['assumed']
    """
    return _published("score_matching", data, knowledge, parameters)


def loci(data: Any, *, knowledge: Knowledge | None = None, **parameters: Any) -> Result:
    """Tells the direction between two columns by LOCI, as published.

    Args:
        data: A table of two columns of numbers. Rows with an empty cell are left out.
        knowledge: What you know already.
        parameters: ``alpha=None``, ``criterion="independence"`` and ``missing=None``.

    Returns:
        A ``Result`` with a ``verdict``, and each direction's figures in ``metadata``.

    >>> table = build("example", "greenhouse").table(0)[["humidity", "mildew"]]
    >>> sorted(loci(table).metadata["p_values"])
    ['backward', 'forward']
    """
    return _published("loci", data, knowledge, parameters)


def stability(
    data: Any,
    *,
    method: Any = DEFAULTS["discover"],
    knowledge: Knowledge | None = None,
    time: Label | None = None,
    unit: Label | None = None,
    condition: Label | None = None,
    control: Any = None,
    targets: Mapping[Any, Any] | None = None,
    seed: int = 0,
    **parameters: Any,
) -> Result:
    """Finds a graph as ``discover`` does, then again on subsamples, to see which arrows last.

    Args:
        data, knowledge, time, unit, condition, control, targets, seed: As for ``discover``. A
            series is resampled in blocks, and units are kept whole.
        method: The estimator to repeat. Its own parameters go in its mapping, beside ``use``.
        parameters: ``n_subsamples=50``, ``fraction=0.5``, ``workers`` and ``scheduler``.

    Returns:
        The ``Result`` of the whole table, with the ``frequencies`` of its arrows.

    Raises:
        Interrupted: On Ctrl-C after the whole table was fitted. Its ``result`` holds that fit.

    >>> table = build("example", "greenhouse").table(0)[["watering", "soil_moisture"]]
    >>> known = Knowledge(first=["watering"])
    >>> stability(table, knowledge=known, n_subsamples=2, workers=1).arrow_shares()
    {('watering', 'soil_moisture'): 1.0}
    """
    estimator = build("estimator", DEFAULTS["stability"], estimator=method, **parameters)
    roles = Roles(time=time, unit=unit, condition=condition, control=control, targets=targets)
    return _cautioned(fit(estimator, data, knowledge, seed, roles))


def _published(
    name: str, data: Any, knowledge: Knowledge | None, parameters: dict[str, Any]
) -> Result:
    roles = _roles_among(parameters)
    return fit(build("estimator", DEFAULTS[name], **parameters), data, knowledge, 0, roles)


def _roles_among(parameters: dict[str, Any]) -> Roles:
    """Takes them out, so that a role is refused as one, and not as an unknown parameter."""
    return Roles(**{key: parameters.pop(key, None) for key in attrs.fields_dict(Roles)})


def _cautioned(result: Result) -> Result:
    for caution in cautions(result.table) if result.table else ():
        warnings.warn(caution, DataWarning, stacklevel=3)
    return result
