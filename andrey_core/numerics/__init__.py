"""Array functions that several plugins need. Nothing here knows of tables or graphs."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Bools = NDArray[np.bool_]
# The ``dtype.kind`` of booleans, whole numbers and floats.
REAL_KINDS = "biuf"
