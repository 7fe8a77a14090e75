"""Where several estimators agree."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from typing import Any

import attrs
import pandas as pd

from andrey_core.display import safe
from andrey_core.edge import TWO_HEADS
from andrey_core.formats.results import to_document
from andrey_core.graph import Label
from andrey_core.result import Result, plain

Arrow = tuple[Label, Label]
OWN_COLUMNS = ("cause", "effect", "agree", "truth")
# How the file of an agreement table starts.
SIGNATURE = rb"\A(\xef\xbb\xbf)?cause,effect,[^\n]+,agree(,truth)?\r\n"


@attrs.frozen
class Comparison:
    """What several estimators found in one table.

    Args:
        results: The result of each, by its name.
        truth: The true arrows, if they are known.

    >>> from andrey_core.testing.samples import result
    >>> Comparison({"one": result(), "two": result(linked=False)}).agreement.values.tolist()
    [['a', 'b', 'yes', 'no', 1], ['b', 'c', 'undecided', 'no', 0]]
    """

    results: dict[str, Result]
    truth: Sequence[Any] | None = None

    @property
    def agreement(self) -> pd.DataFrame:
        """A row for each link that is found or true, pointing as most estimators have it.

        Each estimator, and the truth, says ``yes``, ``reversed``, ``undecided`` or ``no``.
        ``agree`` counts the estimators that say yes.
        """
        found = {name: _arrows(result) for name, result in self.results.items()}
        true = dict.fromkeys(self.truth or (), True)
        seen = Counter(arrow for arrows in found.values() for arrow in arrows)
        votes = Counter(arrow for arrows in found.values() for arrow in arrows if arrows[arrow])
        ranks = {each: (-votes[each], -seen[each], each not in true) for each in [*seen, *true]}
        links: dict[frozenset[Label], Arrow] = {}
        for arrow in sorted(ranks, key=lambda each: (ranks[each], str(each))):
            links.setdefault(frozenset(arrow), arrow)
        rows = [
            [
                *arrow,
                *(_view(arrow, each) for each in found.values()),
                votes[arrow],
                _view(arrow, true),
            ]
            for arrow in links.values()
        ]
        table = pd.DataFrame(rows, columns=["cause", "effect", *found, "agree", "truth"])
        return table.drop(columns="truth") if self.truth is None else table

    @property
    def scores(self) -> pd.DataFrame | None:
        """A row for each estimator, if there is a true graph."""
        if self.truth is None:
            return None
        rows = [
            {"estimator": name} | each.metadata["scores"] for name, each in self.results.items()
        ]
        return pd.DataFrame(rows)

    def to_json(self) -> str:
        scores = self.scores
        document: dict[str, Any] = {
            "agreement": self.agreement.to_dict("records"),
            "scores": None if scores is None else scores.to_dict("records"),
            "results": {name: to_document(result) for name, result in self.results.items()},
        }
        return json.dumps(plain(document), indent=2) + "\n"

    def __str__(self) -> str:
        tables = [
            table.round(2).map(safe) for table in (self.agreement, self.scores) if table is not None
        ]
        return "\n\n".join(table.to_string(index=False) for table in tables)


def _arrows(result: Result) -> dict[Arrow, bool]:
    """Each arrow, and whether its direction is decided."""
    labels = result.structure.labels
    arrows: dict[Arrow, bool] = {}
    # Two heads claim no link. Of one at several lags, the settled edge is sorted last, and counts.
    for edge in sorted(result.structure.links, key=lambda edge: edge.directed):
        if edge.marks != TWO_HEADS:
            arrows[labels[edge.cause], labels[edge.effect]] = edge.directed
    return arrows


def _view(arrow: Arrow, arrows: dict[Arrow, bool]) -> str:
    for way, word in (arrow, "yes"), ((arrow[1], arrow[0]), "reversed"):
        if way in arrows:
            return word if arrows[way] else "undecided"
    return "no"
