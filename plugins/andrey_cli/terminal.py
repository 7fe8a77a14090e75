"""Text and tables for a terminal, in which nothing is read as markup."""

import io
import sys
from collections.abc import Iterable, Sequence

from rich import box
from rich.console import Console
from rich.table import Table

from andrey_core.display import safe


def console() -> Console:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    # A file or a pipe has no right edge at which to fold a name.
    width = None if sys.stdout.isatty() else 10_000
    return Console(markup=False, emoji=False, highlight=False, width=width)


def table(header: Sequence[object], rows: Iterable[Sequence[object]]) -> Table:
    """Long cells fold, so that no name is cut short."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    for name in header:
        grid.add_column(safe(name), overflow="fold")
    for row in rows:
        grid.add_row(*map(safe, row))
    return grid
