"""An effect as a user asks for it: by the names of columns, each argument checked."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import attrs
import numpy as np

from andrey_core.column import ColumnFinder, Label
from andrey_core.config import build, check_keys, name_of, spec_of, under
from andrey_core.defaults import DEFAULTS
from andrey_core.effects import Effect, Query
from andrey_core.errors import ConfigError, ConfigTypeError, PluginError
from andrey_core.fitting import fit
from andrey_core.hooks import stage
from andrey_core.knowledge import Knowledge
from andrey_core.protocols import EffectAnalysis
from andrey_core.result import Result, plain
from andrey_core.roles import Roles
from andrey_core.table import Table


def _column(value: Any, field: attrs.Attribute) -> Label:
    if isinstance(value, bool) or not isinstance(value, str | Integral):
        raise ConfigTypeError(f"Give a column's name or index; got {value!r}.", (field.name,))
    return str(value) if isinstance(value, str) else int(value)


def _columns(value: Any, field: attrs.Attribute) -> Any:
    if value is None:
        return field.default
    several = isinstance(value, Iterable) and not isinstance(value, str)
    return tuple(_column(each, field) for each in (value if several else [value]))


def _cell(value: Any, field: attrs.Attribute) -> str | float | None:
    if not isinstance(value, str | Real | np.bool_ | None):
        raise ConfigTypeError(f"Give one of the column's values; got {value!r}.", (field.name,))
    return value if isinstance(value, str | None) else float(value)


def _lag(value: Any, field: attrs.Attribute) -> int | None:
    whole = isinstance(value, Integral) and not isinstance(value, bool)
    if value is not None and not (whole and 0 <= value < 2**31):
        refusal = ConfigError if whole else ConfigTypeError
        raise refusal(f"Give a whole number of steps, 0 or more; got {value!r}.", (field.name,))
    return None if value is None else int(value)


def _field(convert: Any, default: Any = attrs.NOTHING) -> Any:
    return attrs.field(default=default, converter=attrs.Converter(convert, takes_field=True))


@attrs.frozen(kw_only=True)
class Request:
    """The arguments of ``effect`` that say which effect is wanted; an entry of ``effects``.

    Args:
        cause, outcome, baseline, event, lag, before, after, adjust_for: As for ``effect``.
        analysis: The component that answers, with its estimator.

    >>> request = Request.of({"cause": "rain", "outcome": "crop", "before": "soil"})
    >>> query = request.query(Table.from_data({"soil": [1], "rain": [2], "crop": [3]}))
    >>> query.cause, query.outcome, request.added_to(None).before
    (1, 2, (('soil', 'rain'),))
    """

    cause: Label = _field(_column)
    outcome: Label = _field(_column)
    baseline: str | float | None = _field(_cell, None)
    event: str | float | None = _field(_cell, None)
    lag: int | None = _field(_lag, None)
    before: tuple[Label, ...] = _field(_columns, ())
    after: tuple[Label, ...] = _field(_columns, ())
    adjust_for: tuple[Label, ...] | None = _field(_columns, None)
    analysis: EffectAnalysis

    @classmethod
    def of(cls, keys: Any) -> Request:
        """From a mapping of ``keys``, where ``analysis`` and its ``estimator`` are specs."""
        if isinstance(keys, cls):
            return keys
        if not isinstance(keys, Mapping):
            raise ConfigTypeError(f"Give a table with a 'cause' and an 'outcome'; got {keys!r}.")
        given = {key: value for key, value in keys.items() if value is not None}
        parts = {"estimator": given.pop("estimator")} if "estimator" in given else {}
        with under("analysis"):
            analysis = build("effect_analysis", given.get("analysis", DEFAULTS["effect_analysis"]))
        given["analysis"] = build("effect_analysis", analysis, **parts)
        check_keys("An effect", cls, given)
        return cls(**given)

    def spec(self) -> dict[str, Any]:
        """The plain keys from which ``of`` makes this request again."""
        keys = attrs.asdict(self, recurse=False) | {"analysis": spec_of(self.analysis)}
        return {key: value for key, value in keys.items() if value is not None}

    def query(self, table: Table) -> Query:
        """The same by the indices of ``table``; a ``ConfigError`` names a column at fault."""
        index_of = ColumnFinder(table.labels)
        cause, outcome = index_of(self.cause, "cause"), index_of(self.outcome, "outcome")
        if cause == outcome:
            raise ConfigError(f"Name two columns; {table.labels[cause]!r} is given as both.")
        design = table.design
        if outcome in design.role_columns or cause in (design.time_column, design.unit_column):
            at, key = (outcome, "outcome") if outcome in design.role_columns else (cause, "cause")
            message = f"{table.labels[at]!r} is the time, unit or condition, and so not the {key}."
            raise ConfigError(message, (key,))

        self.added_to(None).resolve(table.labels)
        chosen = [index_of(each, "adjust_for") for each in self.adjust_for or ()]
        for at in {cause, outcome}.intersection(chosen):
            message = f"{table.labels[at]!r} is the cause or the outcome. Name other columns."
            raise ConfigError(message, ("adjust_for",))
        chosen = [at for at in dict.fromkeys(chosen) if at not in design.role_columns]
        return Query(
            cause=cause,
            outcome=outcome,
            baseline=self.baseline,
            event=self.event,
            lag=self.lag,
            adjust_for=None if self.adjust_for is None else tuple(chosen),
        )

    def added_to(self, knowledge: Knowledge | None) -> Knowledge:
        """``knowledge``, and that ``before`` comes before the cause and ``after`` after it."""
        known = knowledge or Knowledge()
        chains = [(each, self.cause) for each in self.before]
        chains += [(self.cause, each) for each in self.after]
        return attrs.evolve(known, before=[*known.before, *chains])

    def in_table(self, table: Table, knowledge: Knowledge | None, method: Any, seed: int) -> Effect:
        """The effect in a ``table``; a graph is found by ``method`` only if that is needed.

        ``knowledge`` and ``seed`` are as for ``effect``.
        """
        estimator = build("estimator", method)

        def find(known: Knowledge) -> Result:
            with stage(name_of(estimator)):
                return fit(estimator, table, known, seed)

        return self._analysed(table, knowledge, find, seed)

    def in_result(self, result: Result, knowledge: Knowledge | None, seed: int) -> Effect:
        """The effect by the graph of a ``result``, with any draws from ``seed``.

        If ``knowledge`` is None, it is what the graph was found with.

        >>> table = Table.from_data({"x": range(40), "y": [1, 5, 2, 8] * 10})
        >>> result = attrs.evolve(Result.of(table, [], [0, 1]), table=table)
        >>> Request.of({"cause": "x", "outcome": "y"}).in_result(result, None, 0).rows
        40
        """
        if result.table is None:
            raise ConfigError(
                "A saved result holds no rows. Give them: "
                "effect(data, cause, outcome, graph=result)."
            )
        if "focus" in result.config:
            raise ConfigError(
                f"The result is only the part around {result.config['focus']!r}, which may lack "
                "columns that must be adjusted for. Give the whole result."
            )
        if knowledge is None and result.config.get("knowledge"):
            knowledge = Knowledge(**result.config["knowledge"])
        return self._analysed(result.table, knowledge, result, seed)

    def _analysed(
        self,
        table: Table,
        knowledge: Knowledge | None,
        graph: Result | Callable[[Knowledge], Result],
        seed: int,
    ) -> Effect:
        query, name = self.query(table), name_of(self.analysis)
        with stage(f"the effect of {table.labels[query.cause]}"):
            found = self.analysis.analyse(table, query, self.added_to(knowledge), graph, int(seed))
        if not isinstance(found, Effect):
            raise PluginError(
                f"{name} did not return an Effect. This is a fault in that component."
            )
        config = self.spec() | {"knowledge": knowledge, **Roles.of(table).given, "seed": seed}
        return attrs.evolve(found, config=plain(config))
