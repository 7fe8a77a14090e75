"""One HTML file that tells a colleague what was found. It holds no rows and no paths."""

import re
from base64 import b64encode
from collections.abc import Iterator, Mapping
from itertools import permutations
from pathlib import PureWindowsPath
from typing import Any

import attrs
import jinja2
from markupsafe import Markup

from andrey_core import display, wording
from andrey_core.graph import Edge
from andrey_core.result import Result
from andrey_report.charts import chart
from andrey_report.fits import fit_family, sample
from andrey_report.lettering import shorten
from andrey_report.pictures import render

MOST_CHARTS = 150
MOST_NEAR_MISSES = 30
NEAR_MISS = 0.3
# The rest of a config may say where the data lie on the author's machine.
SHOWN_CONFIG = ("estimator", "knowledge", "seed", "data_hash", "versions")
PATH = re.compile(r"[A-Za-z]:[\\/]|[.~]{0,2}[\\/]|\w+://")


@attrs.frozen(kw_only=True)
class HtmlExporter:
    """A self-contained report: graph, edges, fitted curves, diagnostics and config."""

    def export(self, result: Result) -> bytes:
        if result.table is not None and "diagnostics" not in result.metadata:
            result = result.diagnose()
        environment = jinja2.Environment(
            loader=jinja2.PackageLoader("andrey_report", ""),
            autoescape=True,
            undefined=jinja2.StrictUndefined,
            finalize=lambda value: value if isinstance(value, Markup) else display.safe(value),
            trim_blocks=True,
            lstrip_blocks=True,
        )
        environment.filters |= {
            "counted": display.counted,
            "percent": "{:.0%}".format,
            "shorten": shorten,
        }
        page = environment.get_template("report.html.jinja").render(
            metadata=result.metadata,
            labels=result.structure.labels,
            answer=wording.headline(result) if wording.is_pair(result) else None,
            # Without its table, a pair is drawn as two boxes and not as a cloud of rows.
            picture=b64encode(render(attrs.evolve(result, table=None), "svg")).decode(),
            edges=sorted(result.structure.edges, key=lambda edge: -edge.strength),
            meanings=wording.MEANINGS,
            shares=result.arrow_shares(),
            near_misses=_near_misses(result),
            has_rows=result.table is not None,
            charts=list(_charts(result)),
            set_aside=wording.set_aside(result),
            config=list(_settings({key: result.config.get(key) for key in SHOWN_CONFIG})),
        )
        return page.encode()


def _near_misses(result: Result) -> list[tuple[Any, Any, float]]:
    """Pairs that the graph leaves apart, but that many subsamples link one way or the other."""
    labels, shares = result.structure.labels, result.arrow_shares() or {}
    seen = {frozenset((labels[e.cause], labels[e.effect])) for e in wording.links(result)}
    found = []
    for ends, share in shares.items():
        either_way = share + shares.get(ends[::-1], 0)
        if frozenset(ends) not in seen and either_way >= NEAR_MISS:
            found.append((*ends, either_way))
            seen.add(frozenset(ends))
    return sorted(found, key=lambda each: -each[2])[:MOST_NEAR_MISSES]


def _charts(result: Result) -> Iterator[dict[str, Any]]:
    """The strongest edges' curves; for a pair, the curve each way."""
    if result.table is None:
        return
    table, edges = sample(result.table), result.structure.edges
    if wording.is_pair(result):
        edges = tuple(Edge(cause, effect, 0) for cause, effect in permutations(result.ordering))
    fits = {}
    for edge in sorted(edges, key=lambda edge: -edge.strength)[:MOST_CHARTS]:
        if edge.effect not in fits:
            causes = [other.cause for other in edges if other.effect == edge.effect]
            fits[edge.effect] = fit_family(table, edge.effect, causes)
        if fit := fits[edge.effect]:
            ends = table.columns[edge.cause], table.columns[edge.effect]
            yield {"edge": edge, "chart": chart(fit.curves[edge.cause], *ends)}


def _settings(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Dotted keys and their values, with addresses left out and paths cut to the file's name."""
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from _settings(value, f"{prefix}{key}.")
        elif value not in (None, []) and key != "scheduler":
            yield prefix + key, value if prefix == "knowledge." else _without_folders(value)


def _without_folders(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_folders, value))
    # A Windows path splits at either kind of slash.
    return PureWindowsPath(value).name if isinstance(value, str) and PATH.match(value) else value
