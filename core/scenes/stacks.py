"""Points that lie exactly on top of each other."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..arrays import Floats, Indices
from ..experiments.data import Dataset


@dataclass(frozen=True, eq=False)
class Stacks:
    """A stack is all the points of one class on one spot."""

    rows: Indices  # one point of each stack
    sizes: Indices  # for each point, how many its stack holds
    sides: Floats  # for each point, −1 or +1 where both classes share its spot, and else 0
    spots: int


@lru_cache(maxsize=2)
def stacks_of(data: Dataset) -> Stacks:
    spots, spot = np.unique(data.points[:, 0] + 1j * data.points[:, 1], return_inverse=True)
    stack = 2 * spot + (data.labels > 0)
    counts = np.bincount(stack, minlength=2 * len(spots))
    rows = np.zeros(len(counts), np.intp)
    rows[stack] = np.arange(len(data))
    shared = counts[stack ^ 1] > 0
    return Stacks(np.sort(rows[counts > 0]), counts[stack], data.labels * shared, len(spots))
