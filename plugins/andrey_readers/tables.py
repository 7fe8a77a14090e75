"""Reads a table as people save it, and gives the DataFrame that a clean file would."""

import gzip
import re
import shutil
import sys
import warnings
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

import attrs
import numpy as np
import pandas as pd

from andrey_core.errors import ConfigError, DataError, DataWarning
from andrey_core.files import PathLike
from andrey_core.intake import labels_of
from andrey_core.intake.cells import Cells
from andrey_core.intake.spellings import decimal_mark, is_number, missing_words
from andrey_core.parameters import text
from andrey_readers.binary import read_excel, read_parquet
from andrey_readers.delimited import read_cells, read_delimited
from andrey_readers.header import MOST_ROWS_SEARCHED

GZIP, ZIP, PARQUET, OLD_EXCEL = b"\x1f\x8b", b"PK\x03\x04", b"PAR1", b"\xd0\xcf\x11\xe0"
SAVED_INDEX = re.compile(r"(Unnamed: 0(\.\d+)?)?")
MOST_NOTES = 50
SUMMARY = re.compile(r"((grand )?totals?|sum|mean|average):?", re.IGNORECASE)
# Spreadsheets store a date as the days since the end of 1899; these are the years 1954 to 2064.
SERIAL_DAYS = 20_000, 60_000


@attrs.frozen(kw_only=True)
class AnyTable:
    """CSV, TSV or other delimited text (gzipped or not), Excel or Parquet, told by content."""

    sheet: str | None = text(None, "The sheet of an Excel file, where several hold a table.")

    def read_table(self, path: PathLike) -> pd.DataFrame:
        return _read(path, self.sheet)

    def read_cells(self, path: PathLike) -> list[list[str]]:
        with opened(path) as file:
            return read_cells(file)


def _read(path: PathLike, sheet: str | None) -> pd.DataFrame:
    with opened(path) as file:
        signature = _signature(file)
        if sheet is not None and signature != ZIP:
            raise ConfigError(f"Only an Excel file has sheets, and {str(path)!r} is not one.")
        if signature == OLD_EXCEL:
            raise DataError("This is an old or locked Excel file. Save it as .xlsx or CSV.")
        if signature == PARQUET:
            return read_parquet(file)
        if signature == ZIP:
            return _clean(*read_excel(file, sheet), None)
        return _clean(*read_delimited(file))


def _signature(file: IO[bytes]) -> bytes:
    start = file.read(4)
    file.seek(0)
    return start


@contextmanager
def opened(path: PathLike) -> Iterator[IO[bytes]]:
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


def _clean(names: list[str] | None, rows: pd.DataFrame, decimal: str | None) -> pd.DataFrame:
    texts = rows.select_dtypes(exclude=["number", "bool"])
    sample = texts.head(MOST_ROWS_SEARCHED).to_numpy().flat
    decimal = decimal or decimal_mark(cell for cell in sample if isinstance(cell, str))
    frame = _typed(rows, texts.columns, decimal)
    if (empty := frame.isna().all(axis=1)).any():
        rows, frame = rows[~empty], frame[~empty]
    if (end := _end_of_data(frame)) < len(frame):
        frame = _typed(rows.iloc[:end], texts.columns, decimal)
    frame = _named(frame, names).reset_index(drop=True)
    for name in filter(_is_named_date, frame.columns):
        if frame[name].dtype.kind in "if" and frame[name].dropna().between(*SERIAL_DAYS).all():
            frame[name] = pd.to_datetime(frame[name], unit="D", origin="1899-12-30")
    if frame.shape[1] == 1:
        raise DataError(
            f"There is only one column, {frame.columns[0]!r}. Separate the cells with commas, "
            "semicolons, tabs, bars or spaces."
        )
    return frame


def _is_named_date(name: object) -> bool:
    return "date" in re.split(r"[\W_]", str(name).lower())


def _typed(rows: pd.DataFrame, text_columns: pd.Index, decimal: str | None) -> pd.DataFrame:
    frame = rows.copy(deep=False)
    for name in text_columns:
        cells, numbers = Cells(rows[name], name), None
        # Stray words are refused only when the column is used, so that it can still be dropped.
        with suppress(DataError):
            numbers = cells.as_numbers(decimal)
        frame[name] = _words(cells) if numbers is None else numbers
    return frame


def _words(cells: Cells) -> np.ndarray:
    missing = missing_words(cells.texts)
    values = [
        None if text in missing else text if isinstance(each, str) else each
        for each, text in zip(cells.distinct, cells.texts, strict=True)
    ]
    return np.array([*values, None], object)[cells.codes]


def _end_of_data(frame: pd.DataFrame) -> int:
    """How many rows stand above any notes, which fill one cell with new words, and any totals."""
    end = len(frame)
    while end > max(len(frame) - MOST_NOTES, 2):
        cells = frame.iloc[end - 1].dropna()
        if len(cells) > 1 or not isinstance(note := cells.iloc[0], str) or is_number(note):
            break
        if (frame[cells.index[0]] == note).sum() > 1:
            break
        end -= 1
    if end > 2 and _ends_in_summary(frame.iloc[:end]):
        message = "The last row sums up the others, and is left out."
        warnings.warn(message, DataWarning, stacklevel=4)
        return end - 1
    return end


def _ends_in_summary(frame: pd.DataFrame) -> bool:
    """By a label that stands nowhere else in its column, or by the sums themselves."""
    for _, column in frame.select_dtypes(exclude=["number", "bool"]).items():
        if SUMMARY.fullmatch(str(last := column.iloc[-1])) and (column == last).sum() == 1:
            return True
    numbers = frame.select_dtypes("number")
    with np.errstate(all="ignore"):
        stated = numbers.iloc[-1].astype(float)
        agree = np.isclose(2 * stated, numbers.sum(), rtol=1e-4, atol=0)
    several_terms = (numbers.ne(0) & numbers.notna()).sum() > 3
    return 2 * (agree & several_terms).sum() > max(stated.count(), 2)


def _named(frame: pd.DataFrame, names: list[str] | None) -> pd.DataFrame:
    """Leaves out a saved index, which has no name, and columns with neither name nor values."""
    if names is None:
        warnings.warn(
            "The first row holds numbers, so the table is taken to have no header, and its columns "
            "are numbered from 0.",
            DataWarning,
            stacklevel=4,
        )
        frame = frame.dropna(axis=1, how="all")
        return frame.set_axis(range(frame.shape[1]), axis=1)
    first = next((at for at, name in enumerate(names) if not SAVED_INDEX.fullmatch(name)), 0)
    kept = [at for at in range(first, frame.shape[1]) if names[at] or frame[at].notna().any()]
    frame = frame if len(kept) == frame.shape[1] else frame[kept]
    frame.columns = pd.Index(labels_of(names[at] or f"column {at + 1}" for at in kept))
    return frame
