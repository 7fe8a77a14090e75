"""Runs a pipeline: first every check, then the fits, then the outputs."""

from __future__ import annotations

import logging
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import attrs
import pandas as pd

from andrey_core.cautions import cautions
from andrey_core.config import under
from andrey_core.errors import ConfigError, DataWarning
from andrey_core.files import PathLike
from andrey_core.files.graphs import read_graph
from andrey_core.files.outputs import check_outputs, exporter_for, write_whole
from andrey_core.files.results import load
from andrey_core.files.spreadsheet import to_csv
from andrey_core.files.tables import read_table
from andrey_core.fitting import fit
from andrey_core.graph import Label
from andrey_core.hooks import stage
from andrey_core.intake import labels_of, rectangular
from andrey_core.knowledge import Knowledge
from andrey_core.metrics import compare
from andrey_core.pipeline import record, selection
from andrey_core.pipeline.comparison import Comparison
from andrey_core.pipeline.plan import Pipeline, read_document
from andrey_core.result import Result
from andrey_core.table import Table

PLACEHOLDER = "{estimator}"


def run(pipeline: PathLike | Mapping[str, Any], /, **overrides: Any) -> Result | Comparison:
    """Runs a TOML pipeline, a mapping of its keys, or a saved result (``.json``) once more.

    ``overrides`` replace keys, which may be dotted. Several estimators give a ``Comparison``.
    """
    if isinstance(pipeline, Mapping):
        return execute(Pipeline.of(pipeline, overrides))
    if Path(pipeline).suffix.lower() != ".json":
        return execute(Pipeline.of(read_document(pipeline), overrides), [pipeline])
    earlier = load(pipeline)
    document = record.recalled(earlier, Path(pipeline).parent, "data" in overrides)
    outcome = execute(Pipeline.of(document, overrides), [pipeline])
    if isinstance(outcome, Result):
        record.warn_of_changes(earlier, outcome)
    return outcome


def execute(pipeline: Pipeline, other_inputs: Iterable[PathLike] = ()) -> Result | Comparison:
    methods = pipeline.methods()
    inputs = [*pipeline.inputs, *other_inputs]
    with under("outputs"):
        outputs = _planned_outputs(pipeline)
        check_outputs((path for path, _ in outputs), inputs)
    table, knowledge, truth = _prepared(pipeline)
    # The diagnostics give the same cautions themselves.
    for caution in [] if pipeline.diagnostics else cautions(table):
        warnings.warn(caution, DataWarning, stacklevel=2)
    results = {}
    for name, estimator in methods.items():
        with stage(name):
            result = fit(estimator, table, knowledge, pipeline.seed)
            result = result.diagnose() if pipeline.diagnostics else result
        if truth is not None:
            scores = attrs.asdict(compare(result.structure.oriented_edges(), truth))
            result = attrs.evolve(result, metadata=result.metadata | {"scores": scores})
        results[name] = record.recorded(result, pipeline)
    comparison = Comparison(results, truth)
    for path, owner in outputs:
        with stage(f"writing {Path(path).name}"):
            content = (
                exporter_for(path).export(results[owner]) if owner else to_csv(comparison.agreement)
            )
            write_whole(path, content, inputs)
        logging.getLogger(__name__).info("Wrote %s", path)
    return comparison if pipeline.estimators else results.popitem()[1]


def _planned_outputs(pipeline: Pipeline) -> list[tuple[str, str | None]]:
    """Each file, and the estimator whose result it holds; None stands for the agreement table."""
    planned: list[tuple[str, str | None]] = []
    for path in pipeline.outputs:
        if PLACEHOLDER in path or not pipeline.estimators:
            exporter_for(path)
            planned += [(path.replace(PLACEHOLDER, name), name) for name in pipeline.methods()]
        elif Path(path).suffix.lower() == ".csv":
            planned.append((path, None))
        else:
            raise ConfigError(
                f"With several estimators, {path!r} must be a .csv file, for the agreement table, "
                f"or have {PLACEHOLDER} in its name, for each one's result."
            )
    # Should a picture fail, the result that can be loaded again is already safe.
    return sorted(planned, key=lambda output: not output[0].lower().endswith(".json"))


def _prepared(
    pipeline: Pipeline,
) -> tuple[Table, Knowledge | None, list[tuple[Label, Label]] | None]:
    """The chosen columns, and the knowledge and the true graph among them."""
    with under("truth"):
        edges = None if pipeline.truth is None else read_graph(pipeline.truth)
    if pipeline.example:
        data = pipeline.example.table(pipeline.seed)
    elif isinstance(pipeline.data, str):
        with under("data"), stage("reading"):
            data = read_table(pipeline.data, sheet=pipeline.sheet)
    else:
        data = pd.DataFrame(rectangular(pipeline.data))
    labels = labels_of(data.columns)
    kept = selection.chosen(labels, pipeline.columns, pipeline.drop)
    knowledge = pipeline.knowledge.statements
    if kept != list(range(len(labels))):
        data = data.iloc[:, kept]
        knowledge = knowledge and selection.narrow_knowledge(knowledge, labels, kept)
    truth = None if edges is None else selection.narrow_graph(edges, labels, kept)
    return Table.from_data(data), knowledge, truth
