"""Which class is taken for which: the confusion matrix, and the ROC curve of every threshold."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module

import numpy as np

from ..data.features import Design
from ..support.arrays import Floats, Indices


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


def load_metrics() -> Iterator[bool]:
    """Import scikit-learn's metrics, as a job, so that the window never waits for them."""
    import_module("sklearn.metrics")
    yield True


@dataclass(frozen=True, eq=False)
class Roc:
    spots: Floats  # rows of the false positive rate and the recall, from (0, 0) to (1, 1)
    scores: Floats  # the distinct ones, from the highest; each is +1 from the next spot on
    area: float

    def threshold_at(self, spot: int) -> float:
        """Return a round threshold that gives that spot, and that no point lies on."""
        beyond = np.abs(self.scores).max() or 1.0
        edges = np.concatenate([[self.scores[0] + beyond], self.scores, [self.scores[-1] - beyond]])
        high, low = edges[spot : spot + 2].tolist()
        middle, room = (high + low) / 2, 0.45 * (high - low)
        rounded = (0.0, *(float(f"{middle:.{digits}g}") for digits in range(1, 18)))
        return next(value for value in rounded if abs(value - middle) <= room)


@lru_cache(maxsize=8)
def roc_of(design: Design, w: tuple[float, ...], held_out: bool) -> Roc | None:
    """Return None unless those points hold both classes."""
    from sklearn.metrics import auc, roc_curve

    X, y = (design.held_X, design.held_y) if held_out else (design.X, design.y)
    if len(np.unique(y)) < 2:
        return None
    scores = np.nan_to_num(design.scores(np.array(w), X)).clip(-1e190, 1e190)
    # Scores that differ by a rounding error are a tie, which no threshold can part.
    distinct = np.unique(scores)
    distinct = distinct[np.append(True, np.diff(distinct) > 4 * design.score_noise(np.array(w)))]
    scores = distinct[np.searchsorted(distinct, scores, side="right") - 1]
    alarms, recalls, thresholds = roc_curve(y, scores, drop_intermediate=False)
    return Roc(np.column_stack([alarms, recalls]), thresholds[1:], float(auc(alarms, recalls)))


def spot_on_curve(confusion: Confusion) -> Floats:
    return np.asarray(confusion.counts[:, 1] / confusion.counts.sum(axis=1))


def f1_of(confusion: Confusion) -> float:
    from sklearn.metrics import f1_score

    return float(f1_score([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=confusion.counts.ravel()))
