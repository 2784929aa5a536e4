"""Which class is taken for which."""

from dataclasses import dataclass

import numpy as np

from ..support.arrays import Indices


@dataclass(frozen=True, eq=False)
class Confusion:
    counts: Indices  # a row for each true class, and a column for each predicted one

    @staticmethod
    def of(true: Indices, predicted: Indices, classes: int) -> "Confusion":
        cells = np.bincount(true * classes + predicted, minlength=classes**2)
        return Confusion(cells.reshape(classes, classes))

    def recall(self, of: int) -> float | None:
        """Return the share of the class's points that are caught, or None if it has none."""
        return _share(self.counts[of, of], self.counts[of].sum())

    def precision(self, of: int) -> float | None:
        """Return the share of those given the class that belong to it, or None if none is."""
        return _share(self.counts[of, of], self.counts[:, of].sum())


def _share(part: int, whole: int) -> float | None:
    return float(part / whole) if whole else None
