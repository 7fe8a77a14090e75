"""Instant estimators whose answers are known. Worker processes import them from here."""

import os
import signal
from pathlib import Path
from typing import ClassVar

import attrs
import numpy as np

from andrey_core import DataError, Result
from andrey_core.graph import Edge
from andrey_core.knowledge import topological_order
from andrey_core.protocols import Takes


@attrs.frozen(kw_only=True)
class Correlated:
    """Links correlated columns, from left to right."""

    orientation: str = "undecided"

    def fit(self, table, knowledge, seed):
        linked = np.triu(abs(np.corrcoef(table.values.T)) > 0.3, 1) & knowledge.permitted
        edges = [Edge(*ends, 0.5, self.orientation) for ends in np.argwhere(linked)]
        return Result.of(table, edges, range(table.shape[1]), {})


@attrs.frozen(kw_only=True)
class NeedsRows(Correlated):
    """Fails unless the table still has its ``needed`` values above 100."""

    needed: int

    def fit(self, table, knowledge, seed):
        if (table.values > 100).any(axis=1).sum() < self.needed:
            raise DataError("A rare value is missing.")
        return super().fit(table, knowledge, seed)


@attrs.frozen(kw_only=True)
class KillsItsWorker(Correlated):
    """Ends the worker it runs on, once for each file in ``folder``, and never the ``parent``."""

    folder: str
    parent: int

    def fit(self, table, knowledge, seed):
        if os.getpid() != self.parent:
            for ticket in Path(self.folder).iterdir():
                try:
                    ticket.unlink()
                except FileNotFoundError:  # another worker took it
                    continue
                os.kill(os.getpid(), signal.SIGKILL)
        return super().fit(table, knowledge, seed)


def frame(rows=120, seed=0):
    """``a`` and ``b`` are always linked, and the other pairs only sometimes."""
    a, b, c, d = np.random.default_rng(seed).normal(size=(4, rows))
    return {"a": a, "b": a + 0.3 * b, "c": 0.3 * a + c, "d": 0.3 * c + d}


@attrs.frozen(kw_only=True)
class TakesAll:
    """Finds no edge, and so shows what it was handed."""

    takes: ClassVar[Takes] = Takes(**dict.fromkeys(attrs.fields_dict(Takes), True))

    def fit(self, table, knowledge, seed):
        return Result.of(table, [], topological_order(knowledge.precedes))
