"""Errors and warnings, which go to standard error so that a pipe holds only the result."""

import sys


def say(message: str) -> None:
    from andrey_core.display import safe  # loads NumPy, which --help must not

    # While a progress bar is drawn, sys.stderr is a stream that keeps clear of it.
    print(*map(safe, message.split("\n")), sep="\n", file=sys.stderr, flush=True)
