"""The plotter, and the exporters of its pictures. None touches pyplot or a window."""

import warnings
from io import BytesIO
from typing import Any

import attrs
import matplotlib.style
from matplotlib.figure import Figure

from andrey_core.errors import DataWarning
from andrey_core.result import Result
from andrey_core.wording import is_pair
from andrey_report.graph_picture import draw_graph
from andrey_report.lettering import fonts_for
from andrey_report.pair_picture import draw_pair

DOTS_PER_INCH = 160
MOST_PIXELS = 40_000_000
LONGEST_SIDE = 30_000
# Names stay text that can be searched and that a viewer finds a font for, and the same result
# gives the same bytes.
FILE_STYLE: Any = ["default", {"svg.fonttype": "none", "svg.hashsalt": "andrey-kit"}]


class Picture(Figure):
    """A figure that a notebook shows although pyplot does not know of it."""

    def _repr_png_(self) -> bytes:
        return _saved(self, "png", self.dpi)


def draw(result: Result) -> Figure:
    figure = Picture(facecolor="white")
    figure.set_layout_engine("none")
    if is_pair(result) and result.table is not None:
        draw_pair(figure, result, result.table)
    else:
        draw_graph(figure, result)
    return figure


def render(result: Result, extension: str) -> bytes:
    with matplotlib.style.context(FILE_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        return _saved(draw(result), extension, DOTS_PER_INCH)


def _saved(figure: Figure, extension: str, dots: float) -> bytes:
    width, height = figure.get_size_inches()
    dots = min(dots, (MOST_PIXELS / width / height) ** 0.5, LONGEST_SIDE / max(width, height))
    content = BytesIO()
    unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"] * (extension == "svg"))
    figure.savefig(content, format=extension, dpi=dots, metadata=unsigned)
    return content.getvalue()


@attrs.frozen(kw_only=True)
class Plotter:
    """Draws a graph in layers, causes above effects; for a pair, both fits and their residuals."""

    def plot(self, result: Result) -> Figure:
        return draw(result)


@attrs.frozen(kw_only=True)
class SvgExporter:
    """The picture, as scalable graphics in which names stay text."""

    def export(self, result: Result) -> bytes:
        return render(result, "svg")


@attrs.frozen(kw_only=True)
class PngExporter:
    """The picture, as an image."""

    def export(self, result: Result) -> bytes:
        if missing := fonts_for(result.structure.labels)[1]:
            warnings.warn(
                f"No installed font has the characters {''.join(sorted(missing)[:10])!r}, so the "
                "PNG shows boxes in their place. Save an SVG, or install a font that has them.",
                DataWarning,
                stacklevel=2,
            )
        return render(result, "png")
