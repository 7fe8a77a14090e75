"""Errors and warnings, which go to standard error so that a pipe holds only the result."""

import sys
from contextlib import suppress

from andrey_core.display import safe


def say(message: str) -> None:
    # While a progress bar is drawn, sys.stderr is a stream that keeps clear of it.
    with suppress(OSError):  # a full standard error must not cost the result
        print(*map(safe, message.split("\n")), sep="\n", file=sys.stderr, flush=True)
