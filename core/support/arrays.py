"""Names for the array types that the rest of the code uses, and thinning of long arrays."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]


def spread_over(count: int, most: int) -> Indices:
    """Return at most `most` of the positions below `count`, evenly spread and always the same."""
    if count <= most:
        return np.arange(count)
    # An odd stride cannot fall into step with rows that alternate between the classes.
    return np.arange(0, count, -(-count // most) | 1)
