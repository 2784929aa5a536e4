"""Points that lie exactly on top of each other."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..data.dataset import Dataset
from ..support.arrays import Floats, Indices


@dataclass(frozen=True, eq=False)
class Stacks:
    """The data's stacks, each of which is all the points of one class on one spot."""

    rows: Indices  # one point of each stack
    sizes: Indices  # for each point, how many its stack holds
    sides: Floats  # for each point, how far aside it stands where classes share its spot: −1, +1…
    spots: int


@lru_cache(maxsize=2)
def stacks_of(data: Dataset) -> Stacks:
    spots, spot = np.unique(data.places[:, 0] + 1j * data.places[:, 1], return_inverse=True)
    count, classes = data.class_count, data.classes
    stack = count * spot + classes
    sizes = np.bincount(stack, minlength=count * len(spots))
    rows = np.zeros(len(sizes), np.intp)
    rows[stack] = np.arange(len(data))
    present = sizes.reshape(-1, count) > 0
    sides = 2.0 * present.cumsum(axis=1)[spot, classes] - present.sum(axis=1)[spot] - 1
    return Stacks(np.sort(rows[sizes > 0]), sizes[stack], sides, len(spots))
