"""Tetrad's knowledge files."""

import re
from collections import defaultdict
from itertools import permutations, product
from pathlib import Path

import attrs

from andrey_core.column import folded
from andrey_core.errors import KnowledgeError, nearest
from andrey_core.files.inputs import read_text
from andrey_core.knowledge import Knowledge

TETRAD_SECTIONS = ("addtemporal", "forbiddirect", "requiredirect")
TETRAD_WORD = re.compile(r'"([^"]*)"|(\S+)')
NAME_BETWEEN_COMMAS = re.compile(r'\s*(?:"([^"]*)"|([^,\s][^,]*?))\s*(?:,|$)')
TETRAD_COMMENT = re.compile(r"(^|\s)//.*|^\s*#(\s.*|$)")
TIER = re.compile(r"(\d{1,9})(\*?-?|-\*)")


@attrs.frozen(kw_only=True)
class TetradKnowledge:
    """A Tetrad file: tiers (a starred one has no edges within), forbidden and required edges."""

    def read(self, path: Path) -> Knowledge:
        sections = _sections(read_text(path))
        tiers: dict[int, list[str]] = defaultdict(list)
        marks: dict[int, str] = defaultdict(str)
        for line, (first, *names) in sections["addtemporal"]:
            if not (tier := TIER.fullmatch(first)):
                raise KnowledgeError(
                    f"Line {line} starts with {first!r}, which is neither a tier's number, such as "
                    f"2 or 2*, nor a section.{nearest(first, TETRAD_SECTIONS)}"
                )
            tiers[int(tier[1])] += names
            marks[int(tier[1])] += tier[2]
        forbidden = [_edge(*each) for each in sections["forbiddirect"]]
        for number, names in tiers.items():
            if "*" in marks[number]:
                forbidden += permutations(names, 2)
            if "-" in marks[number]:  # the tier may cause only the next one
                beyond = [name for later in tiers if later > number + 1 for name in tiers[later]]
                forbidden += product(names, beyond)
        required = tuple(_edge(*each) for each in sections["requiredirect"])
        # In Tetrad a required edge overrides a forbidden one.
        overridden = {tuple(map(folded, edge)) for edge in required}
        return Knowledge(
            tiers=tuple(tuple(tiers[number]) for number in sorted(tiers)),
            forbidden=tuple(
                each for each in forbidden if tuple(map(folded, each)) not in overridden
            ),
            required=required,
        )


def _sections(text: str) -> dict[str, list[tuple[int, list[str]]]]:
    """For each section, its lines by number, split into words."""
    sections: dict[str, list[tuple[int, list[str]]]] = defaultdict(list)
    current, commas = None, False
    for number, line in enumerate(text.split("\n"), 1):
        words = _names(TETRAD_WORD, content := TETRAD_COMMENT.sub("", line))
        heading = " ".join(words).casefold()
        if heading in TETRAD_SECTIONS:
            current = sections[heading]
        elif heading in ("", "/knowledge"):
            continue
        elif heading == "/knowledge comma":
            commas = True
        elif current is None:
            raise KnowledgeError(
                f"Line {number}, {line.strip()[:40]!r}, stands before any section of a Tetrad file "
                f"({', '.join(TETRAD_SECTIONS)}). If this is TOML, end the file's name in .toml."
            )
        elif commas:
            # A tier's number is still set off by a space.
            tier = words[:1] if current is sections.get("addtemporal") else []
            rest = content.strip().removeprefix("".join(tier))
            current.append((number, tier + _names(NAME_BETWEEN_COMMAS, rest)))
        elif any(word.endswith(",") for word in words):
            raise KnowledgeError(
                f"Line {number} has commas between its names. Remove them, or start the file with "
                "the line '/knowledge comma'."
            )
        else:
            current.append((number, words))
    if not sections:
        raise KnowledgeError(f"The file is empty: it has none of {', '.join(TETRAD_SECTIONS)}.")
    return sections


def _names(pattern: re.Pattern[str], line: str) -> list[str]:
    return [quoted or bare for quoted, bare in pattern.findall(line)]


def _edge(line: int, words: list[str]) -> tuple[str, ...]:
    if len(words) != 2:
        raise KnowledgeError(
            f"Line {line}, {' '.join(words)[:40]!r}, is neither a cause and an effect nor a "
            f"section ({', '.join(TETRAD_SECTIONS)}). Put a name that has spaces in double quotes."
        )
    return tuple(words)
