"""Turns what the user hands over into a table, deciding what each column holds."""

from typing import Any

import numpy as np
import pandas as pd

from andrey_core.errors import DataError
from andrey_core.table import Column, Table


def to_table(data: Any) -> Table:
    frame = data if isinstance(data, pd.DataFrame) else pd.DataFrame(data)
    values = np.empty(frame.shape, order="F")
    columns = []
    for index, (name, series) in enumerate(frame.items()):
        label = int(name) if isinstance(name, int | np.integer) else str(name)
        if pd.api.types.is_numeric_dtype(series):
            values[:, index] = series.to_numpy(float, na_value=np.nan)
            columns.append(Column(label))
        else:
            codes, levels = pd.factorize(series, sort=True)
            values[:, index] = np.where(codes < 0, np.nan, codes)
            columns.append(Column(label, "category", tuple(map(str, levels))))
    if np.isinf(values).any():
        raise DataError("The table holds infinity.")
    return Table(values, tuple(columns))
