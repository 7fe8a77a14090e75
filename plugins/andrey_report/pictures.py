"""The plotter, and the exporters of its pictures. None touches pyplot or a window."""

import warnings
from io import BytesIO
from typing import Any, ClassVar

import attrs
import matplotlib.style
from matplotlib.figure import Figure

from andrey_core.errors import DataWarning
from andrey_core.result import Result
from andrey_report.graph_picture import draw_graph
from andrey_report.lettering import fonts_for
from andrey_report.pair_picture import draw_pair

MAKER = "andrey-kit"
DOTS_PER_INCH = 160
MOST_PIXELS = 40_000_000
LONGEST_SIDE = 30_000
# Names stay text that can be searched and that a viewer finds a font for, and the same result
# gives the same bytes.
FILE_STYLE: Any = ["default", {"svg.fonttype": "none", "svg.hashsalt": MAKER}]


class Picture(Figure):
    """A figure that a notebook shows although pyplot does not know of it."""

    def _repr_png_(self) -> bytes:
        return _saved(self, "png", self.dpi)


def draw(result: Result) -> Figure:
    """The picture of a graph, or of a pair that has its table."""
    figure = Picture(facecolor="white", gid=MAKER)
    figure.set_layout_engine("none")
    if result.verdict and result.table is not None:
        draw_pair(figure, result, result.table)
    else:
        draw_graph(figure, result)
    return figure


def render(result: Result, extension: str) -> bytes:
    """The picture as the content of an ``svg`` or ``png`` file, whatever the user's style."""
    with matplotlib.style.context(FILE_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        return _saved(draw(result), extension, DOTS_PER_INCH)


def _saved(figure: Figure, extension: str, dots: float) -> bytes:
    width, height = figure.get_size_inches()
    dots = min(dots, (MOST_PIXELS / width / height) ** 0.5, LONGEST_SIDE / max(width, height))
    content = BytesIO()
    undated = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    metadata = undated if extension == "svg" else {"Software": MAKER}
    figure.savefig(content, format=extension, dpi=dots, metadata=metadata)
    return content.getvalue()


@attrs.frozen(kw_only=True)
class Plotter:
    """Draws a graph in layers, causes above effects; for a pair, both fits and their residuals.

    >>> from andrey_core.graph import Graph
    >>> figure = Plotter().plot(Result(structure=Graph(("rain",), []), ordering=[0]))
    >>> figure.axes[0].texts[0].get_text()
    'rain'
    """

    def plot(self, result: Result) -> Figure:
        """A Matplotlib figure that pyplot does not know of."""
        return draw(result)


@attrs.frozen(kw_only=True)
class SvgExporter:
    """The picture, as scalable graphics in which names stay text.

    >>> from andrey_core.graph import Graph
    >>> b">rain<" in SvgExporter().export(Result(structure=Graph(("rain",), []), ordering=[0]))
    True
    """

    signature: ClassVar[bytes] = f'<g id="{MAKER}">'.encode()

    def export(self, result: Result) -> bytes:
        """The content of the file."""
        return render(result, "svg")


@attrs.frozen(kw_only=True)
class PngExporter:
    """The picture, as an image.

    >>> from andrey_core.graph import Graph
    >>> PngExporter().export(Result(structure=Graph(("rain",), []), ordering=[0]))[1:4]
    b'PNG'
    """

    signature: ClassVar[bytes] = f"Software\0{MAKER}".encode()

    def export(self, result: Result) -> bytes:
        """The content of the file. Warns of characters that no installed font has."""
        conditions = [change.condition for change in result.ranked_changes]
        if missing := fonts_for([*result.structure.labels, *conditions])[1]:
            warnings.warn(
                f"No installed font has the characters {''.join(sorted(missing)[:10])!r}, so the "
                "PNG shows boxes in their place. Save an SVG, or install a font that has them.",
                DataWarning,
                stacklevel=2,
            )
        return render(result, "png")
