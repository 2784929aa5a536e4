"""The order in which each epoch takes the points."""

from functools import cached_property
from typing import TypeAlias

import numpy as np

from . import checks
from .arrays import Indices

Seed: TypeAlias = "int | np.random.RandomState | None"


class Shuffler:
    """An epoch's order depends on the seed and its number alone, so any epoch can be redone."""

    def __init__(self, random_state: Seed) -> None:
        self._random_state = random_state

    @cached_property
    def _seed(self) -> int:
        return checks.seed(self._random_state)

    @cached_property
    def _generator(self) -> "np.random.RandomState":
        # RandomState, unlike Generator, promises the same order in every NumPy release. Making one
        # takes longer than a small epoch does, so this one is seeded afresh each time.
        return np.random.RandomState(0)

    def order(self, points: int, epoch: int) -> Indices:
        self._generator.seed([self._seed, epoch])
        return self._generator.permutation(points)
