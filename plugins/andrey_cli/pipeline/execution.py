"""Runs a pipeline: first every check, then the fits, then the outputs. What is done is kept."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import attrs

from andrey_cli.pipeline import record, selection
from andrey_cli.pipeline.comparison import Comparison
from andrey_cli.pipeline.plan import Pipeline, read_document
from andrey_cli.pipeline.preparation import Prepared, prepared
from andrey_cli.pipeline.writing import Outputs
from andrey_core import load
from andrey_core.api.request import Request
from andrey_core.cautions import cautions
from andrey_core.config import under
from andrey_core.errors import DataError, DataWarning, Interrupted, UsageError
from andrey_core.files import PathLike
from andrey_core.fitting import check_taken, fit
from andrey_core.hooks import stage
from andrey_core.knowledge import Knowledge
from andrey_core.metrics import compare
from andrey_core.protocols import Estimator
from andrey_core.result import Result


def run(
    pipeline: PathLike | Mapping[str, Any], overrides: Mapping[str, Any]
) -> Result | Comparison:
    """Does the work of ``andrey_core.run``, which describes the arguments."""
    if isinstance(pipeline, Mapping):
        return execute(Pipeline.of(pipeline, overrides))
    if Path(pipeline).suffix.lower() != ".json":
        return execute(Pipeline.of(read_document(pipeline), overrides), [pipeline])
    earlier = load(pipeline)
    document = record.recalled(earlier, Path(pipeline).parent, "data" in overrides)
    outcome = execute(Pipeline.of(document, overrides), [pipeline])
    if isinstance(outcome, Result):
        record.warn_of_changes(earlier, outcome, overrides)
    return outcome


def execute(pipeline: Pipeline, other_inputs: Iterable[PathLike] = ()) -> Result | Comparison:
    methods = pipeline.methods()
    outputs = Outputs(pipeline, other_inputs)
    study = _Study(pipeline, prepared(pipeline))
    study.check(methods.values())
    failures = study.failures
    for name, estimator in methods.items():
        try:
            study.fit(name, estimator)
        except Exception as error:
            failures.append(error)
        except KeyboardInterrupt as interruption:
            failures.append(interruption)
            break
    if not study.results:
        _raise(failures, None)
    truth = study.inputs.truth
    arrows = None if truth is None else [link[:2] for link in truth.links]
    comparison = Comparison(study.finished(), arrows)
    try:
        failures += outputs.write(comparison)
    except KeyboardInterrupt as interruption:
        failures.append(interruption)
    outcome = comparison if pipeline.estimators else next(iter(comparison.results.values()))
    if failures:
        _raise(failures, outcome)
    return outcome


def _raise(failures: list[BaseException], finished: Result | Comparison | None) -> NoReturn:
    """An interruption, or else the first failure, with the others as its notes."""
    first = min(failures, key=lambda each: not isinstance(each, KeyboardInterrupt))
    error = Interrupted(finished) if isinstance(first, KeyboardInterrupt) else first
    for other in failures:
        if other is not first and str(other):
            error.add_note(str(other))
    error.result = finished  # type: ignore[attr-defined]
    raise error


def _with_effect(result: Result, request: Request) -> Result:
    found = request.in_result(result, None, result.config.get("seed", 0))
    return attrs.evolve(result, effects=[*result.effects, found])


@attrs.define
class _Study:
    """``results`` holds each estimator's result as far as it has got."""

    pipeline: Pipeline
    inputs: Prepared
    results: dict[str, Result] = attrs.field(factory=dict)
    failures: list[BaseException] = attrs.field(factory=list)

    def check(self, estimators: Iterable[Estimator]) -> None:
        table = self.inputs.table
        constraints = (self.inputs.knowledge or Knowledge()).resolve(table.labels)
        for estimator in estimators:
            check_taken(estimator, table, constraints)
        with under("effects"):
            for request in self.pipeline.effects:
                request.query(table)
        if self.pipeline.focus is not None:
            selection.one(table.labels, self.pipeline.focus, "focus")
        for caution in cautions(table):
            warnings.warn(caution, DataWarning, stacklevel=5)

    def fit(self, name: str, estimator: Estimator) -> None:
        pipeline, (table, knowledge, _) = self.pipeline, self.inputs
        with stage(name):
            try:
                result = self.results[name] = fit(estimator, table, knowledge, pipeline.seed)
            except (Interrupted, DataError, UsageError) as error:
                if isinstance(error.result, Result) and error.result.table is not None:
                    self.results[name] = error.result
                raise
            additions: list[Callable[[Result], Result]] = [Result.diagnose] * pipeline.diagnostics
            additions += [partial(_with_effect, request=each) for each in pipeline.effects]
            for add in additions:
                try:
                    result = self.results[name] = add(result)
                except Exception as error:  # the others do not depend on this one
                    self.failures.append(error)
        if pipeline.leaning:
            self.results[name] = result.leaning()

    def finished(self) -> dict[str, Result]:
        return {name: self._finished(result) for name, result in self.results.items()}

    def _finished(self, result: Result) -> Result:
        if (truth := self.inputs.truth) is not None:
            scores = compare(result, truth).as_dict()
            result = attrs.evolve(result, metadata=result.metadata | {"scores": scores})
        if (focus := self.pipeline.focus) is not None:
            part = result.around(selection.one(result.structure.labels, focus, "focus"))
            result = attrs.evolve(part, effects=result.effects)  # each was asked for
        return record.recorded(result, self.pipeline)
