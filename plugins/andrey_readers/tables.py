"""Reads a table as people save it, and gives the DataFrame that a clean file would."""

import gzip
import shutil
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import attrs
import pandas as pd

from andrey_core.errors import ConfigError, DataError
from andrey_core.files import PathLike
from andrey_core.intake.matrices import refuse_covariances
from andrey_readers.cleaning import clean
from andrey_readers.declared import with_kinds, without_words
from andrey_readers.delimited import read_cells, read_delimited
from andrey_readers.excel import read_excel
from andrey_readers.overrides import Overrides
from andrey_readers.parquet import read_parquet

GZIP, ZIP, PARQUET, OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"


@attrs.frozen(kw_only=True)
class AnyTable(Overrides):
    """CSV, TSV or other delimited text (gzipped or not), Excel or Parquet, told by content."""

    def read_table(self, path: PathLike) -> pd.DataFrame:
        """The table in a file; ``andrey_core.read_table`` has the details and an example."""
        with _opened(path) as file:
            frame = self._read(file)
        if len(frame) <= frame.shape[1]:
            refuse_covariances(frame.select_dtypes("number").to_numpy(float, na_value=float("nan")))
        return frame

    def read_cells(self, path: PathLike) -> list[list[str]]:
        """Every row of a small text file, as text."""
        with _opened(path) as file:
            return read_cells(file, self.separator)

    def _read(self, file: IO[bytes]) -> pd.DataFrame:
        signature = _signature(file)
        if signature == OLD_EXCEL:
            raise DataError("This is an old or locked Excel file. Save it as .xlsx or CSV.")
        if self.sheet is not None and signature != ZIP:
            raise ConfigError("Only an Excel file has sheets, and this is not one.")
        if signature == ZIP:
            self._refuse("An Excel file", "separator")
            return clean(*read_excel(file, self), self.decimal, self)
        if signature == PARQUET:
            self._refuse("A Parquet file", "separator", "decimal", "header")
            frame = without_words(read_parquet(file), self.empty, None)
            return with_kinds(frame, frame, self.kinds, None)
        return clean(*read_delimited(file, self), self)

    def _refuse(self, format: str, *keys: str) -> None:
        for key in keys:
            if getattr(self, key) is not None:
                raise ConfigError(f"{format} takes no {key}. Leave it out.")


def _signature(file: IO[bytes]) -> bytes:
    start = file.read(4)
    file.seek(0)
    return start


@contextmanager
def _opened(path: PathLike) -> Iterator[IO[bytes]]:
    """A file that can be read twice. pandas never sees the path, since it would fetch a URL."""
    with ExitStack() as stack:
        file: Any = sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
        if path == "-" or not file.seekable():
            stream, file = file, stack.enter_context(TemporaryFile())
            shutil.copyfileobj(stream, file)
            file.seek(0)
        if _signature(file).startswith(GZIP):
            file = stack.enter_context(gzip.open(file))
        try:
            yield file
        except (EOFError, zlib.error) as error:
            raise DataError(f"The gzip file is damaged or cut short ({error}).") from error
