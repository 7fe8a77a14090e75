"""Users' names in a picture: wrapped, measured, and never read as mathematics or TeX."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

from matplotlib import font_manager
from matplotlib.ft2font import FT2Font
from rich.cells import cell_len, chop_cells

from andrey_core.display import safe

FAMILY = "DejaVu Sans"  # comes with Matplotlib
INK = "#1c2733"
MUTED = "#66727f"
BLUE = "#27567f"
AMBER = "#b8680b"
RED = "#b3372c"
PURPLE = "#6d4c9f"
LINE_BREAKS_AFTER = " _/-.,:"
# A word this many times the width of a line is cut; a shorter one widens its box.
LONGEST_WORD = 1.6


def shorten(name: object, width: int) -> str:
    """Too long a name loses its middle: such names tend to differ at one end."""
    text = safe(name)
    if cell_len(text) <= width:
        return text
    half = (width - 1) // 2
    return chop_cells(text, half)[0] + "…" + chop_cells(text[::-1], half)[0][::-1]


def wrap(name: object, width: int = 18, most_lines: int = 4) -> list[str]:
    """Breaks between words where it can, also those that only a capital letter tells apart."""
    lines = [""]
    for word in _words(safe(name)):
        too_long = cell_len(word) > LONGEST_WORD * width
        for piece in chop_cells(word, width) if too_long else [word]:
            if cell_len((lines[-1] + piece).rstrip()) > width and lines[-1]:
                lines.append("")
            lines[-1] += piece
    if len(lines) > most_lines:
        lines[most_lines - 1 :] = [shorten("".join(lines[most_lines - 1 :]), width)]
    return [line.rstrip() for line in lines]


def _words(text: str) -> Iterator[str]:
    """``meanHTTPDelay_0.5`` gives ``mean``, ``HTTP``, ``Delay_`` and ``0.5``."""
    start = 0
    for at in range(1, len(text)):
        before, here, after = text[at - 1], text[at], text[at + 1 : at + 2]
        in_number = before in ".,:" and here.isdigit()
        separated = before in LINE_BREAKS_AFTER and here not in LINE_BREAKS_AFTER and not in_number
        capital = here.isupper() and (before.islower() or (before.isalnum() and after.islower()))
        if separated or capital:
            yield text[start:at]
            start = at
    yield text[start:]


@cache
def _default_font() -> FT2Font:
    font = FT2Font(font_manager.findfont(font_manager.FontProperties(family=[FAMILY])))
    font.set_size(100, 72)
    return font


@cache
def _advance(character: str) -> float:
    font = _default_font()
    if not font.get_char_index(ord(character)):
        return 1.1  # as wide as any other font will draw it
    return font.load_char(ord(character)).linearHoriAdvance / 65536 / 100


def width_of(line: str, size: float) -> float:
    """The width of a ``line`` in points, at the font ``size``."""
    return size * sum(map(_advance, line))


def fonts_for(texts: Iterable[object]) -> tuple[list[str], set[str]]:
    """The installed families that it takes to draw ``texts``, and the characters that none has."""
    missing = {each for text in texts for each in safe(text)}
    missing -= {each for each in missing if _default_font().get_char_index(ord(each))}
    families = [FAMILY]
    for entry in sorted(font_manager.fontManager.ttflist, key=lambda entry: entry.name):
        # Last Resort has a placeholder for every character.
        if missing and entry.style == "normal" and not entry.name.startswith("Last Resort"):
            try:
                font = FT2Font(entry.fname)
            except (OSError, RuntimeError):  # removed since Matplotlib listed it
                continue
            if found := {each for each in missing if font.get_char_index(ord(each))}:
                families.append(entry.name)
                missing -= found
    return families, missing


def plain_text(texts: Iterable[object]) -> dict[str, Any]:
    """The properties with which Matplotlib draws ``texts`` as they are."""
    families = [*fonts_for(texts)[0], "sans-serif"]
    return {"family": families, "parse_math": False, "usetex": False, "color": INK}
