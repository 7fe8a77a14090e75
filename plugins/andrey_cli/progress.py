"""The progress bar: an observer like any other."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from andrey_cli.messages import say
from andrey_core.display import safe
from andrey_core.hooks import hookimpl, observing


class ProgressBar:
    """A line for each stage under way, inner ones indented."""

    def __init__(self, bars: progress.Progress) -> None:
        self.bars = bars
        self.open: list[tuple[str, progress.TaskID]] = []

    def _innermost(self, name: str) -> progress.TaskID:
        return next(task for each, task in reversed(self.open) if each == name)

    @hookimpl
    def stage_started(self, name: str, total: int | None) -> None:
        self.open.append(
            (name, self.bars.add_task("  " * len(self.open) + safe(name), total=total))
        )

    @hookimpl
    def stage_advanced(self, name: str, steps: int) -> None:
        self.bars.advance(self._innermost(name), steps)

    @hookimpl
    def stage_ended(self, name: str) -> None:
        task = self._innermost(name)
        self.open.remove((name, task))
        self.bars.remove_task(task)


class Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(record.getMessage())


@contextmanager
def progress_bar() -> Iterator[None]:
    """Draws on standard error if that is a terminal, and leaves only the names of files written."""
    if not sys.stderr.isatty():
        yield
        return
    bars = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=False,
    )
    log, handler = logging.getLogger("andrey_cli"), Notices()
    log.setLevel(logging.INFO)
    log.addHandler(handler)
    try:
        with bars, observing(ProgressBar(bars)):
            yield
    finally:
        log.removeHandler(handler)
