"""What reading any input has in common: the errors, the encoding, and a note not to overwrite."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from andrey_core.errors import ConfigError, DataError
from andrey_core.files import PathLike

ENCODING = "utf-8-sig"
MOST_TEXT_BYTES = 2**28

# The tables and knowledge files that this process has read, which ``save`` will not replace.
sources: set[Path] = set()


@contextmanager
def reading(path: PathLike, *, protect: bool = True) -> Iterator[None]:
    """Puts the name of the file at ``path`` on whatever goes wrong inside the block.

    With ``protect``, ``Result.save`` will then never replace that file.

    >>> with reading("known.toml"):
    ...     raise DataError("It is empty.")
    Traceback (most recent call last):
    andrey_core.errors.DataError: In 'known.toml': It is empty.
    """
    name = "standard input" if path == "-" else repr(str(path))
    try:
        yield
    except DataError as error:
        raise type(error)(f"In {name}: {error}") from error.__cause__
    except UnicodeError as error:
        raise DataError(
            f"Cannot read {name}: its encoding is not UTF-8. Save it again as UTF-8 text."
        ) from error
    except OSError as error:
        # Without an error number it is a decompressor or a parser that speaks, of the content.
        refusal = ConfigError if error.errno else DataError
        raise refusal(f"Cannot read {name}: {error.strerror or error}.") from error
    if protect:
        sources.add(Path(path).resolve())


def read_text(path: PathLike) -> str:
    """The text of the small UTF-8 file at ``path``: knowledge, a pipeline or a saved result.

    >>> _ = Path("known.txt").write_text("addtemporal")
    >>> read_text("known.txt")
    'addtemporal'
    """
    if Path(path).stat().st_size > MOST_TEXT_BYTES:
        raise DataError(f"The file is larger than the limit of {MOST_TEXT_BYTES >> 20} MiB.")
    return Path(path).read_text(encoding=ENCODING)
