"""A result or an effect in words, before it is laid out for a terminal or a file."""

from collections.abc import Iterable, Mapping

import attrs

from andrey_core.display import safe

Lines = tuple[str, ...]


def _lines(lines: Iterable[str]) -> Lines:
    if isinstance(lines, str):
        raise TypeError(f"a list of lines is needed, and not {lines!r:.40}")
    return tuple(map(safe, lines))


def _rows(rows: Iterable[Iterable[str]]) -> tuple[Lines, ...]:
    return tuple(map(_lines, rows))


def _paragraphs(paragraphs: Mapping[str, Iterable[str]]) -> dict[str, Lines]:
    return {topic: lines for topic, each in paragraphs.items() if (lines := _lines(each))}


@attrs.frozen(kw_only=True)
class Description:
    """What a wording returns. Every text is made safe to show.

    Args:
        headlines: The answer, in a sentence or a few.
        edges: A header, then a row of cells for each edge; empty if the headlines say it all.
        paragraphs: What follows, as lines by topic. The ``legend`` explains the signs in ``edges``.
        questions: Lines on what the user may know that would settle undecided edges.

    >>> Description(headlines=["Rain helps."], paragraphs={"notes": ["A toy."]}).details
    ['A toy.']
    """

    headlines: Lines = attrs.field(converter=_lines)
    edges: tuple[Lines, ...] = attrs.field(default=(), converter=_rows)
    paragraphs: dict[str, Lines] = attrs.field(factory=dict, converter=_paragraphs)
    questions: Lines = attrs.field(default=(), converter=_lines)

    @property
    def details(self) -> list[str]:
        """The lines of all the paragraphs."""
        return [line for lines in self.paragraphs.values() for line in lines]
