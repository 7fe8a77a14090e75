"""A parser, a wording and a graph reader, as a stranger would write them."""

from pathlib import Path

import attrs

from andrey_core import DataError, build
from andrey_core.description import Description
from andrey_core.named_graph import NamedGraph


@attrs.frozen(kw_only=True)
class Tallies:
    """Counts exclamation marks."""

    def parse(self, frame):
        marks = [name for name in frame if frame[name].astype(str).str.fullmatch("!+").all()]
        counted = frame.assign(**{name: frame[name].str.len() for name in marks})
        return build("parser", "auto").parse(counted)


@attrs.frozen(kw_only=True)
class Terse:
    """One line, with a character that must not reach a terminal."""

    def word_result(self, result, python):
        return Description(headlines=[f"{len(result.structure.labels)} columns\x1b"])

    def word_effect(self, effect):
        return Description(headlines=[f"{effect.cause} acts on {effect.outcome}"])


@attrs.frozen(kw_only=True)
class Arrows:
    """Lines such as ``a > b``."""

    def read_graph(self, path):
        edges = [line.split(" > ") for line in Path(path).read_text().splitlines()]
        if any(len(edge) != 2 for edge in edges):
            raise DataError("Write each line as a > b.")
        return NamedGraph.of(edges)
