"""The recipe that never changes: w ← w + η · (Σ r·x − b·λ·w), summed over a batch of b points.

Weights are listed bias first. The bias is never penalised.
"""

import itertools
import warnings
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import checks, stability
from .arrays import Floats, Indices
from .costs import CostFunction, WidrowHoff
from .parameters import Parameters


class DivergenceWarning(UserWarning):
    """Training blew up. The weights returned are the last sound ones."""


def include_bias(X: ArrayLike) -> Floats:
    """Put a column of ones before the features."""
    features = np.asarray(X, dtype=float)
    return np.column_stack([np.ones(len(features)), features])


def without_bias(w: Floats) -> Floats:
    penalised = w.copy()
    penalised[..., 0] = 0.0
    return penalised


class TrainingAlgorithm(Parameters, ABC):
    @abstractmethod
    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Weights for points X, whose first column is the bias's, and labels y of −1 or +1."""


@dataclass(eq=False)
class PseudoInverse(TrainingAlgorithm):
    """The minimum of the Widrow-Hoff cost in one jump: w = X⁺y."""

    l2: float = 0.0

    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        X, y = checks.training_set(X, y)
        checks.at_least("l2", self.l2, 0)
        floor = stability.noise_floor(X)
        if self.l2:
            # Least squares on these extra rows charges n·λ·w² for each weight but the bias.
            charges = np.sqrt(len(y) * self.l2) * np.eye(X.shape[1])[1:]
            X, y = np.vstack([X, charges]), np.append(y, np.zeros(len(charges)))
        # Columns of equal size keep a tiny feature from being mistaken for rounding noise.
        # Where the answer is one of many, X⁺ itself must choose.
        sizes = stability.column_sizes(X)
        w, _, rank, _ = np.linalg.lstsq(X / sizes, y)
        return stability.denoise(w / sizes if rank == len(w) else np.linalg.pinv(X) @ y, floor)


@dataclass(eq=False)
class SGD(TrainingAlgorithm):
    """Gradient descent on any cost, for `max_iter` epochs.

    A `batch_size` of None is the full batch, and 1 is one point at a time. With no
    `cost_function` it is Widrow-Hoff, and with no `initial_weights` it starts at zero.
    """

    learning_rate: float = 0.01
    max_iter: int = 1000
    cost_function: CostFunction | None = None
    batch_size: int | None = None
    shuffle: bool = True
    l2: float = 0.0
    initial_weights: ArrayLike | None = None
    random_state: int | np.random.RandomState | None = 0

    def updates(self, X: Floats, y: Floats, w: Floats, epoch: int = 0) -> Iterator[Floats]:
        """The training loop: the weights after each update, from `epoch` on, without end."""
        downhill, rate, l2 = self._cost().get_gradient, self.learning_rate, self.l2
        for batch in self.batches(len(y), epoch):
            X_batch, y_batch = X[batch], y[batch]
            step = downhill(X_batch, y_batch, X_batch.dot(w))
            if l2:
                step = step - len(y_batch) * l2 * without_bias(w)
            w = w + rate * step
            yield w

    def batches(self, n: int, epoch: int = 0) -> Iterator[slice | Indices]:
        """The points of each update. An epoch's order depends on the seed and its number alone."""
        size = self.batch_size or n
        if size >= n:
            yield from itertools.repeat(slice(None))
        # RandomState, unlike Generator, promises the same order in every NumPy release.
        seed, shuffler = checks.seed(self.random_state), np.random.RandomState(0)
        for number in itertools.count(epoch):
            shuffler.seed([seed, number])
            order = shuffler.permutation(n) if self.shuffle else np.arange(n)
            for first in range(0, n, size):
                yield order[first : first + size]

    def updates_per_epoch(self, n: int) -> int:
        return -(-n // (self.batch_size or n))

    def updates_per_slice(self, n: int) -> int:
        """How many updates take a millisecond or two."""
        return max(1, min(256, 60_000 // min(n, self.batch_size or n)))

    def history(self, X: Floats, y: Floats) -> Iterator[Floats]:
        """The start, then the weights after each epoch, a few rows (or none) at a time.

        It ends early, at the last sound epoch, if training diverges.
        """
        w = checks.start(self.initial_weights, X.shape[1])
        bound = stability.step_bound(X, y, w, self._cost(), self.learning_rate, self.l2)
        per_epoch, per_slice = self.updates_per_epoch(len(y)), self.updates_per_slice(len(y))
        updates = itertools.islice(self.updates(X, y, w), self.max_iter * per_epoch)
        yield w[np.newaxis]
        for done in range(0, self.max_iter * per_epoch, per_slice):
            with np.errstate(all="ignore"):
                made = list(itertools.islice(updates, per_slice))
                ends = np.array([w, *made[(-done - 1) % per_epoch :: per_epoch]])
                sound = np.linalg.norm(ends[1:] - ends[:-1], axis=1) <= bound
            if not sound.all():
                yield ends[1 : 1 + sound.argmin()]
                return
            w = ends[-1]
            yield ends[1:]

    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        X, y = checks.training_set(X, y)
        checks.descent(self.learning_rate, self.max_iter, self.batch_size, self.l2)
        epochs = -1
        for rows in filter(len, self.history(X, y)):
            epochs, w = epochs + len(rows), rows[-1]
        if epochs < self.max_iter or self.outruns_limit(X, y, w):
            warnings.warn(
                f"Training diverged; these are the weights after epoch {epochs}. "
                "Lower the learning rate or standardise the features.",
                DivergenceWarning,
                stacklevel=2,
            )
        return stability.denoise(w, stability.noise_floor(X, self.learning_rate))

    def rate_limit(self, X: Floats) -> float | None:
        """The rate above which training must diverge, where that is known exactly."""
        if type(self._cost()) is WidrowHoff and self.updates_per_epoch(len(X)) == 1:
            return stability.rate_limit(X, self.l2)
        return None

    def outruns_limit(self, X: Floats, y: Floats, w: Floats) -> bool:
        """Whether the rate is above the limit and w still moves, so that it must blow up."""
        limit = self.rate_limit(X)
        if limit is None or self.learning_rate <= limit:
            return False
        step = next(self.updates(X, y, w)) - w
        return bool(stability.denoise(step, stability.noise_floor(X, self.learning_rate)).any())

    def _cost(self) -> CostFunction:
        return WidrowHoff() if self.cost_function is None else checks.cost(self.cost_function)
