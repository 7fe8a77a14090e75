"""Excel and Parquet files, whose readers are extras."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import IO

import pandas as pd

from andrey_core.errors import ConfigError, DataError, UsageError, nearest
from andrey_core.intake import check_size
from andrey_core.intake.spellings import tidy
from andrey_core.requirements import require_memory
from andrey_readers.header import MOST_ROWS_SEARCHED, find_header

LEAST_ROWS_OF_A_TABLE = 10
BYTES_A_CELL = 16


@contextmanager
def _reader(module: str, extra: str) -> Iterator[None]:
    try:
        import_module(module)
    except ImportError as error:
        raise ConfigError(
            f"Reading {extra.title()} files needs the extra andrey-kit[{extra}]. "
            f"Add it with: pip install {module}"
        ) from error
    try:
        # The readers warn of styles and other parts of a file that hold no data.
        with warnings.catch_warnings(action="ignore"):
            yield
    except (DataError, UsageError, MemoryError):
        raise
    except Exception as error:  # a damaged archive fails in many ways, with no common class
        raise DataError(f"The file is damaged, or is not {extra.title()} ({error}).") from error


def read_parquet(file: IO[bytes]) -> pd.DataFrame:
    with _reader("pyarrow", "parquet"):
        import pyarrow.parquet

        metadata = pyarrow.parquet.read_metadata(file)
        check_size(metadata.num_rows, metadata.num_columns)
        frame = pd.read_parquet(file)
        named = [name for name in frame.index.names if name not in (None, *frame.columns)]
        return frame.reset_index(named).reset_index(drop=True)


def read_excel(file: IO[bytes], sheet: str | None) -> tuple[list[str] | None, pd.DataFrame]:
    """The header and the rows below it, from ``sheet`` or else the one sheet with a table."""
    with _reader("openpyxl", "excel"), pd.ExcelFile(file, engine="openpyxl") as book:
        pages = {page.title: page for page in book.book.worksheets}
        if sheet is not None and sheet not in pages:
            raise ConfigError(
                f"There is no sheet {sheet!r}.{nearest(sheet, pages)} The sheets are {[*pages]}."
            )
        visible = [name for name, page in pages.items() if page.sheet_state == "visible"]
        grids = {}
        for name in visible if sheet is None else [sheet]:
            cells = (pages[name].max_row or 0) * (pages[name].max_column or 0)
            require_memory(BYTES_A_CELL * cells, f"The sheet {name!r}")
            grids[name] = pd.read_excel(book, name, header=None, dtype=object, na_filter=False)
    tables = [
        name
        for name, grid in grids.items()
        if len(grid) >= LEAST_ROWS_OF_A_TABLE and grid.ne("").any().sum() > 1
    ]
    if len(tables) > 1:
        raise DataError(
            f"The sheets {tables} each hold a table. Choose one with --sheet or sheet=."
        )
    grid = grids[tables[0]] if tables else max(grids.values(), key=lambda grid: grid.size)
    head = grid.head(MOST_ROWS_SEARCHED).to_numpy()
    names, start = find_header([list(map(tidy, row)) for row in head])
    return names, grid.iloc[start:]
