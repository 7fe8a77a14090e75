"""One HTML file that tells a colleague what was found. It holds no rows and no paths."""

import math
import re
from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations
from pathlib import PureWindowsPath
from typing import Any, ClassVar

import attrs
import jinja2
from markupsafe import Markup

from andrey_core import display
from andrey_core.edge import EDGE_TYPES, Edge
from andrey_core.result import Result
from andrey_core.roles import Roles
from andrey_report.charts import Chart, chart, contrast_chart, dose_chart
from andrey_report.fits import curves
from andrey_report.lettering import shorten
from andrey_report.pictures import render
from andrey_report.scene import confidence
from andrey_report.subsamples import Shares
from andrey_report.wording import results as wording

MOST_CHARTS = 150
# The rest of a config may say where the data lie on the author's machine.
NAMING_COLUMNS = ("knowledge", *attrs.fields_dict(Roles), "focus")
SHOWN_CONFIG = ("estimator", *NAMING_COLUMNS, "seed", "data_hash", "versions")
PATH = re.compile(r"[A-Za-z]:[\\/]|[.~]{0,2}[\\/]|\w+://")


@attrs.frozen(kw_only=True)
class HtmlExporter:
    """A self-contained report: effects, graph, edges, fitted curves, diagnostics and config.

    >>> from andrey_core.graph import Graph
    >>> result = Result(structure=Graph(("rain", "crop"), [Edge(0, 1, 0.5)]), ordering=[0, 1])
    >>> b"<b>1 link</b>" in HtmlExporter().export(result)
    True
    """

    signature: ClassVar[bytes] = rb"<title>What causes what: "

    def export(self, result: Result) -> bytes:
        """The content of the file. A result that has its table is diagnosed, if it is not yet."""
        if result.table is not None and result.diagnostics is None:
            result = result.diagnose()
        edges = sorted(result.structure.links, key=_strongest_first)
        page = _environment().get_template("report.html.jinja")
        return page.render(
            result=result,
            graph=result.structure,
            labels=result.structure.labels,
            answer=wording.headline(result) if result.verdict else None,
            # Without its table, a pair is drawn as two boxes and not as a cloud of rows.
            picture=b64encode(render(attrs.evolve(result, table=None), "svg")).decode(),
            edges=edges,
            absence=wording.absence(result),
            shares=Shares(result),
            charts=list(_charts(result, edges)),
            config=list(_settings({key: result.config.get(key) for key in SHOWN_CONFIG})),
        ).encode()


def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("andrey_report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: value if isinstance(value, Markup) else display.safe(value),
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "counted": display.counted,
        "percent": "{:.0%}".format,
        "confidence": confidence,
        "shorten": shorten,
        "contrast_chart": contrast_chart,
        "dose_chart": dose_chart,
    }
    environment.tests["nan"] = math.isnan
    environment.globals |= {
        "edge_types": EDGE_TYPES,
        "meanings": wording.MEANINGS,
        "symbols": wording.SYMBOLS,
    }
    return environment


def _strongest_first(edge: Edge) -> float:
    return 0.0 if math.isnan(edge.strength) else -edge.strength


def _charts(result: Result, edges: Sequence[Edge]) -> Iterator[tuple[Edge, Chart]]:
    """The curves of the first ``edges``; for a pair, the curve each way."""
    if result.table is None:
        return
    if result.verdict:
        edges = [Edge(cause, effect, 0) for cause, effect in permutations(result.ordering)]
    for edge, curve, cause, effect in curves(result.table, result, edges[:MOST_CHARTS]):
        yield edge, chart(curve, cause, effect)


def _settings(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Dotted keys and their values, with addresses left out and paths cut to the file's name."""
    for key, value in config.items():
        if isinstance(value, Mapping):
            yield from _settings(value, f"{prefix}{key}.")
        elif (value not in (None, []) or (key, value) == ("hidden", [])) and key != "scheduler":
            names_columns = (prefix + key).startswith(NAMING_COLUMNS)
            yield prefix + key, value if names_columns else _without_folders(value)


def _without_folders(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_without_folders, value))
    # A Windows path splits at either kind of slash.
    return PureWindowsPath(value).name if isinstance(value, str) and PATH.match(value) else value
