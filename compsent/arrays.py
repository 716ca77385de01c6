"""Names for the arrays that pass between estimators and their callers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.intp]  # positions in a list of texts, or of classes
State = dict[str, NDArray[Any]]  # what a model file stores: named arrays, never objects
