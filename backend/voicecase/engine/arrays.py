"""Names for the array types that the engine passes around."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Texts: TypeAlias = NDArray[np.str_]

Arrays: TypeAlias = Mapping[str, NDArray[Any]]
"""Named arrays: the form in which measurements and models are cached and archived."""
