"""From a pipeline to what its estimators get: a table with its design, and the knowledge."""

from collections.abc import Sequence
from typing import NamedTuple

import attrs
import pandas as pd

from andrey_cli.pipeline import selection
from andrey_cli.pipeline.plan import Pipeline
from andrey_core import read_table
from andrey_core.column import Label
from andrey_core.config import under
from andrey_core.errors import ConfigError
from andrey_core.fitting import takes_dates
from andrey_core.hooks import stage
from andrey_core.intake import labels_of, rectangular
from andrey_core.knowledge import Knowledge
from andrey_core.named_graph import NamedGraph
from andrey_core.table import Table


class Prepared(NamedTuple):
    """The chosen columns, and the knowledge and the true graph among them."""

    table: Table
    knowledge: Knowledge | None
    truth: NamedGraph | None


def prepared(pipeline: Pipeline) -> Prepared:
    with under("truth"):
        truth = pipeline.truth.read() if pipeline.truth else None
    data = _frame(pipeline)
    labels = labels_of(data.columns)
    roles = selection.spelt_roles(pipeline.roles, labels)
    kept = selection.chosen(labels, pipeline.columns, pipeline.drop, roles.columns.values())
    knowledge = _knowledge(pipeline, labels)
    if kept != list(range(len(labels))):
        data = data.iloc[:, kept]
        knowledge = knowledge and selection.narrow_knowledge(knowledge, labels, kept)
        roles = selection.narrow_roles(roles, {labels[index] for index in kept})
    if truth is not None:
        truth = truth.spelt_as(NamedGraph([], columns=labels)).among(labels[at] for at in kept)
    table = Table.from_data(roles.with_index(data, dated=False), parser=pipeline.parser)
    return Prepared(roles.table(table), knowledge, truth)


def _frame(pipeline: Pipeline) -> pd.DataFrame:
    if pipeline.example:
        return pipeline.example.table(pipeline.seed)
    if not isinstance(pipeline.data, str):
        dated = all(map(takes_dates, pipeline.methods().values()))
        return pd.DataFrame(rectangular(pipeline.roles.with_index(pipeline.data, dated)))
    with under("data"), stage("reading"):
        options = {"sheet": pipeline.sheet, **(pipeline.reading or {})}
        return read_table(pipeline.data, reader=pipeline.reader, **options)


def _knowledge(pipeline: Pipeline, labels: Sequence[Label]) -> Knowledge | None:
    """That of the key ``knowledge``, and what the keys first, last, before and hidden add."""
    known = pipeline.knowledge.statements
    if not (pipeline.first or pipeline.last or pipeline.before) and pipeline.hidden is None:
        return known
    known = known or Knowledge()
    chains = [selection.named(labels, group, "before") for group in pipeline.before]
    for chain in (chain for chain in chains if len(chain) < 2):
        raise ConfigError(f"Give two columns or more, earliest first; got {chain}.", ("before",))
    hidden = known.hidden
    if pipeline.hidden is not None:
        groups = [selection.named(labels, group, "hidden") for group in pipeline.hidden]
        hidden = [*(hidden or ()), *groups] if groups else []
    return attrs.evolve(
        known,
        first=[*known.first, *selection.named(labels, pipeline.first, "first")],
        last=[*known.last, *selection.named(labels, pipeline.last, "last")],
        before=[*known.before, *chains],
        hidden=hidden,
    )
