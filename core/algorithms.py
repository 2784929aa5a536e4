"""The recipe that never changes: score some points, ask the cost how they pull, and step that way.

With n points and d weights, the arrays are:

    X    n × d    a row for each point, which starts with a 1 for the bias
    y    n        the labels, −1 or +1
    w    d        the weights, bias first

Least squares also takes a y of any numbers, and an n × K one, for which w is d × K.
Start with `SGD.updates`, which is the only training loop.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import ArrayLike

from .costs import CostFunction, WidrowHoff
from .support import checks, descent, stability
from .support.arrays import Floats
from .support.parameters import Parameters, column_by_column
from .support.shuffling import Seed, Shuffler


def include_bias(X: ArrayLike) -> Floats:
    """Put a column of ones before the features. Its weight lets the line leave the origin."""
    features = np.asarray(X, dtype=float)
    return np.column_stack([np.ones(len(features)), features])


class TrainingAlgorithm(Parameters, ABC):
    """An algorithm is a way to get from labelled points to weights."""

    @abstractmethod
    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Return the d weights for the points X and their labels y."""


@dataclass(eq=False)
class PseudoInverse(TrainingAlgorithm):
    """This jumps to the minimum of the Widrow-Hoff cost: w = X⁺y.

    At the minimum the pulls cancel, Xᵀ(y − Xw) = 0. That is d linear equations in d weights, so
    they can be solved with no descent. No other cost has this shortcut.
    """

    l2: float = 0.0
    _: KW_ONLY
    balanced: bool = False

    @column_by_column
    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        problem = Problem.checked(X, y, WidrowHoff(), self.l2, self.balanced)
        X, y = problem.as_least_squares()
        X, sizes = stability.with_equal_columns(X)  # or rounding would lose a tiny feature
        w = np.linalg.pinv(X) @ y
        return stability.denoise(w / sizes, stability.noise_floor(problem.X))


@dataclass(eq=False)
class SGD(TrainingAlgorithm):
    """Gradient descent trains any cost: w ← w + η · Σ r·x, summed over a batch of b points.

    learning_rate    η; if none is given it is 0.01, or a lower one where that diverges
    max_iter         the number of epochs; an epoch visits every point once
    cost_function    None is Widrow-Hoff
    batch_size       b; None is all the points
    shuffle          whether each epoch takes the points in a new order, drawn from `random_state`
    initial_weights  d numbers; None is all zeros
    decay            D, which lowers the rate to η / (1 + D·e) in epoch e
    l2, balanced     see `Problem`
    """

    learning_rate: float = descent.COURSE_RATE
    max_iter: int = 1000
    cost_function: CostFunction | None = None
    batch_size: int | None = None
    shuffle: bool = True
    l2: float = 0.0
    initial_weights: ArrayLike | None = None
    random_state: Seed = 0
    _: KW_ONLY
    decay: float = 0.0
    balanced: bool = False

    memory: ClassVar[tuple[str, ...]] = ()  # the vectors that it keeps between updates, beside w

    def updates(
        self, problem: "Problem", w: Floats, kept: dict[str, Floats], first_epoch: int = 0
    ) -> Iterator[Floats]:
        """Train from `w`, and yield the weights after each update."""
        shuffler = Shuffler(self.random_state)
        for epoch in range(first_epoch, self.max_iter):
            rate = self.rate_in(epoch)
            for X_batch, y_batch in self.batches(problem.X, problem.y, shuffler, epoch):
                pull = problem.pull(X_batch, y_batch, w)
                w = w + rate * self.direction(pull, kept)
                yield w

    def rate_in(self, epoch: int) -> float:
        return self.learning_rate / (1 + self.decay * epoch)

    def batches(
        self, X: Floats, y: Floats, shuffler: Shuffler, epoch: int
    ) -> Iterator[tuple[Floats, Floats]]:
        """Yield one epoch's points, a batch at a time. The last batch may be smaller."""
        size = self.batch_size or len(y)
        if size >= len(y):
            yield X, y  # the order of a sum does not matter
            return
        if self.shuffle:
            order = shuffler.order(len(y), epoch)
            X, y = X.take(order, axis=0), y[order]
        for first in range(0, len(y), size):
            yield X[first : first + size], y[first : first + size]

    def direction(self, pull: Floats, kept: dict[str, Floats]) -> Floats:
        """Plain descent goes where the batch pulls."""
        return pull

    @column_by_column
    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Run `updates` to its end, or until it blows up, and return the last sound weights."""
        return descent.run(self, self.problem(X, y)).weights

    def problem(self, X: ArrayLike, y: ArrayLike) -> "Problem":
        cost = WidrowHoff() if self.cost_function is None else self.cost_function
        return Problem.checked(X, y, cost, self.l2, self.balanced)

    def persistence(self) -> float:
        """Return for how many updates one pull goes on moving w."""
        return 1.0

    def longest_stable_step(self) -> float | None:
        """Return the most that η times a parabola's curvature may be. A subclass may differ."""
        return 2.0 if type(self) is SGD else None


@dataclass(eq=False)
class Momentum(SGD):
    """This descent gathers speed: v ← β·v + pull, then w ← w + η·v.

    The velocity v starts at 0. Pulls that agree add up in it, and pulls that zigzag cancel.
    `beta` is the share of v that each update keeps, from 0 (plain descent) to under 1.
    """

    beta: float = 0.9
    memory = ("v",)

    def direction(self, pull: Floats, kept: dict[str, Floats]) -> Floats:
        kept["v"] = self.beta * kept["v"] + pull
        return kept["v"]

    def persistence(self) -> float:
        return 1 / (1 - checks.share("beta", self.beta))

    def longest_stable_step(self) -> float | None:
        return 2 * (1 + self.beta) if type(self) is Momentum else None


@dataclass(frozen=True, eq=False)
class Problem:
    """The problem is what training minimises: the mean of c · penalty, plus λ/(2k) · ‖w‖².

    `l2` is λ, which pulls every weight but the bias towards 0. A point's c is 1, unless `balanced`
    makes each class count for half of the total, however few its points.
    """

    X: Floats
    y: Floats
    cost: Any  # training needs only its `get_gradient`
    l2: float = 0.0
    balanced: bool = False

    @staticmethod
    def checked(X: ArrayLike, y: ArrayLike, cost: Any, l2: float, balanced: bool) -> "Problem":
        X, y, cost = checks.problem(X, y, cost, l2, balanced)
        return Problem(X, y, cost, l2, balanced)

    def pull(self, X_batch: Floats, y_batch: Floats, w: Floats) -> Floats:
        """Return how a batch pulls on the weights: Σ c·r·x − b·λ·w."""
        y_pred = X_batch @ w
        if self.balanced:
            X_batch = self.importance(y_batch)[:, np.newaxis] * X_batch  # Σ r·(c·x) is Σ c·r·x
        pull: Floats = self.cost.get_gradient(X_batch, y_batch, y_pred)
        if self.l2:
            pull = pull + self.shrinkage(len(y_batch), w)
        return pull

    def shrinkage(self, points: int, w: Floats) -> Floats:
        """Return L2's part of the pull of so many points."""
        shrinkage = -points * self.l2 * w
        shrinkage[0] = 0.0
        return shrinkage

    def importance(self, y: Floats) -> Floats:
        """Return c for each of these labels."""
        if not self.balanced:
            return np.ones(len(y))
        alike: Floats = np.where(y > 0, *self._class_sizes)
        return len(self.y) / (2 * alike)

    @cached_property
    def _class_sizes(self) -> tuple[int, int]:
        return max(1, int((self.y > 0).sum())), max(1, int((self.y < 0).sum()))

    def mean_penalty(self, X: Floats, y: Floats, w: Floats) -> Floats:
        """Return the mean of c · penalty over any points, for one w or for each row of w."""
        penalties: Floats = self.cost.penalty(y, w @ X.T)
        if self.balanced:
            penalties = self.importance(y) * penalties
        return np.asarray(penalties.mean(axis=-1))

    def l2_penalty(self, w: Floats) -> Floats:
        return np.asarray(self.l2 / (2 * self.cost.k) * (w[..., 1:] ** 2).sum(axis=-1))

    def as_least_squares(self) -> tuple[Floats, Floats]:
        """Return an X and a y whose plain squared error is this problem's under Widrow-Hoff."""
        X, y = self.X, self.y
        if self.balanced:
            root = np.sqrt(self.importance(y))
            X, y = root[:, np.newaxis] * X, root * y
        if self.l2:
            # Each extra row asks one weight to be 0, and charges n·λ·w² for the gap.
            charges = np.sqrt(len(y) * self.l2) * np.eye(X.shape[1])[1:]
            X, y = np.vstack([X, charges]), np.append(y, np.zeros(len(charges)))
        return X, y
