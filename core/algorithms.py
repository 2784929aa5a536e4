"""The recipe that never changes: w ← w + η · (Σ r·x − b·λ·w), summed over a batch of b points.

With n points and d weights, the arrays are:

    X    n × d    a row for each point, which starts with a 1 for the bias
    y    n        the labels, −1 or +1
    w    d        the weights, bias first; L2 never touches the bias

Least squares also takes a y of any numbers, and an n × K one, for which w is d × K.
"""

import itertools
import warnings
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from .costs import CostFunction, WidrowHoff
from .support import checks, stability
from .support.arrays import Floats, Indices
from .support.parameters import Parameters

_PICKED_AT_ONCE = 512  # batches; a whole epoch's would delay its first update


class DivergenceWarning(UserWarning):
    """Training blew up. The weights returned are the last sound ones."""


def include_bias(X: ArrayLike) -> Floats:
    """Put a column of ones before the features: n × (d − 1) becomes n × d.

    The weight on that column is the bias, which lets the line leave the origin.
    """
    features = np.asarray(X, dtype=float)
    return np.column_stack([np.ones(len(features)), features])


def without_bias(w: Floats) -> Floats:
    """A copy of w with its bias set to 0."""
    penalised = w.copy()
    penalised[..., 0] = 0.0
    return penalised


class TrainingAlgorithm(Parameters, ABC):
    """A way to get from labelled points to weights."""

    # The vectors of d numbers that it keeps from one update to the next, beside w. Its *state* is
    # w followed by these, and is all that it needs to carry on from any epoch.
    memory: ClassVar[tuple[str, ...]] = ()

    @abstractmethod
    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """The d weights for the points X (n × d) and their labels y (n)."""

    def history(self, X: Floats, y: Floats) -> Iterator[Floats]:
        """The states that it passes through, a few rows at a time. With no epochs there is one."""
        yield self.get_w(X, y)[np.newaxis]


@dataclass(eq=False)
class PseudoInverse(TrainingAlgorithm):
    """The minimum of the Widrow-Hoff cost in one jump: w = X⁺y.

    At the minimum the pulls cancel, Xᵀ(y − Xw) = 0. That is d linear equations in d weights, so
    they can be solved with no descent. No other cost has this shortcut.
    """

    l2: float = 0.0

    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        X, y = checks.training_set(X, y, any_targets=True)
        if y.ndim == 2:
            return np.column_stack([self.get_w(X, column) for column in y.T])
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
    """Gradient descent on any cost: score a batch, ask the cost how it pulls, and step that way.

    learning_rate    η, which multiplies the sum over a batch, not its mean
    max_iter         the number of epochs; an epoch visits every point once
    cost_function    None is Widrow-Hoff
    batch_size       b, the points in one update; None is all of them
    shuffle          whether each epoch takes the points in a new order, drawn from `random_state`
    l2               λ, which pulls every weight but the bias towards 0
    initial_weights  d numbers; None is all zeros
    """

    learning_rate: float = 0.01
    max_iter: int = 1000
    cost_function: CostFunction | None = None
    batch_size: int | None = None
    shuffle: bool = True
    l2: float = 0.0
    initial_weights: ArrayLike | None = None
    random_state: "int | np.random.RandomState | None" = 0

    def updates(self, X: Floats, y: Floats, w: Floats, epoch: int = 0) -> Iterator[Floats]:
        """The training loop: the state after each update, without end.

        `w` is the state at the start of `epoch`. For plain descent, that is just the d weights.
        """
        downhill, step, l2 = self._cost().get_gradient, self.step, self.l2
        state, d = w, X.shape[1]
        for X_batch, y_batch in self._points(X, y, epoch):  # b × d, and b
            w = state[:d]
            pull = downhill(X_batch, y_batch, X_batch.dot(w))  # Σ r·x, d numbers
            if l2:
                pull = pull - len(y_batch) * l2 * without_bias(w)
            state = step(state, pull)
            yield state

    def step(self, state: Floats, pull: Floats) -> Floats:
        """The next state, given how one batch pulls (d numbers): w ← w + η·pull."""
        return state + self.learning_rate * pull

    def orders(self, n: int, epoch: int = 0) -> Iterator[Indices]:
        """The n points in each epoch's order, which depends on the seed and its number alone."""
        # RandomState, unlike Generator, promises the same order in every NumPy release.
        seed, shuffler = checks.seed(self.random_state), np.random.RandomState(0)
        for number in itertools.count(epoch):
            shuffler.seed([seed, number])
            yield shuffler.permutation(n) if self.shuffle else np.arange(n)

    def batches(self, n: int, epoch: int = 0) -> Iterator[slice | Indices]:
        """The rows of X that each update uses. An epoch's last batch may be smaller."""
        size = self.batch_size or n
        if size >= n:
            yield from itertools.repeat(slice(None))
        for order in self.orders(n, epoch):
            for first in range(0, n, size):
                yield order[first : first + size]

    def _points(self, X: Floats, y: Floats, epoch: int) -> Iterator[tuple[Floats, Floats]]:
        """X[rows] and y[rows] for each of `batches`. Picking rows is slow, so it is done seldom."""
        n, size = len(y), self.batch_size or len(y)
        if type(self).batches is not SGD.batches:  # a subclass makes its own choice
            yield from ((X[rows], y[rows]) for rows in self.batches(n, epoch))
        elif size >= n:
            yield from itertools.repeat((X, y))
        else:
            whole = n - n % size
            for order in self.orders(n, epoch):
                batches, rest = order[:whole].reshape(-1, size), order[whole:]
                for first in range(0, len(batches), _PICKED_AT_ONCE):
                    rows = batches[first : first + _PICKED_AT_ONCE]
                    yield from zip(X.take(rows, axis=0), y[rows], strict=True)
                if len(rest):
                    yield X[rest], y[rest]

    def updates_per_epoch(self, n: int) -> int:
        return -(-n // (self.batch_size or n))

    def updates_per_slice(self, n: int) -> int:
        """How many updates take a millisecond or two."""
        return max(1, min(256, 60_000 // min(n, self.batch_size or n)))

    def history(self, X: Floats, y: Floats) -> Iterator[Floats]:
        """The start, then the state after each epoch, a few rows (or none) at a time.

        It ends early, at the last sound epoch, if training diverges.
        """
        d = X.shape[1]
        w = checks.start(self.initial_weights, d)
        bound = stability.step_bound(X, y, w, self._cost(), self.top_speed(), self.l2)
        state = np.append(w, np.zeros(d * len(self.memory)))
        per_epoch, per_slice = self.updates_per_epoch(len(y)), self.updates_per_slice(len(y))
        updates = itertools.islice(self.updates(X, y, state), self.max_iter * per_epoch)
        yield state[np.newaxis]
        for done in range(0, self.max_iter * per_epoch, per_slice):
            with np.errstate(all="ignore"):
                made = list(itertools.islice(updates, per_slice))
                ends = np.array([state, *made[(-done - 1) % per_epoch :: per_epoch]])
                sound = np.linalg.norm(ends[1:, :d] - ends[:-1, :d], axis=1) <= bound
            if not sound.all():
                yield ends[1 : 1 + sound.argmin()]
                return
            state = ends[-1]
            yield ends[1:]

    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        X, y = checks.training_set(X, y, getattr(self._cost(), "least_squares", False))
        if y.ndim == 2:
            return np.column_stack([self.get_w(X, column) for column in y.T])
        w: Floats = deque(self.weights_by_epoch(X, y), maxlen=1)[0][-1]
        return w

    def weights_by_epoch(self, X: Floats, y: Floats) -> Iterator[Floats]:
        """`history` for a program: the settings are checked, and divergence gives a warning."""
        checks.descent(self.learning_rate, self.max_iter, self.batch_size, self.l2)
        checks.own_gradient(self._cost(), X, y)
        epochs, floor = -1, stability.noise_floor(X, self.learning_rate)
        for rows in filter(len, self.history(X, y)):
            epochs, state = epochs + len(rows), rows[-1]
            yield stability.denoise(rows[:, : X.shape[1]], floor)
        if epochs < self.max_iter or self.outruns_limit(X, y, state):
            warnings.warn(
                f"Training diverged; these are the weights after epoch {epochs}. "
                "Lower the learning rate or standardise the features.",
                DivergenceWarning,
                stacklevel=3,
            )

    def top_speed(self) -> float:
        """How far an update moves w for each unit of a pull that never changes."""
        return self.learning_rate

    def rate_limit(self, X: Floats) -> float | None:
        """The rate above which training must diverge, where that is known exactly."""
        if getattr(self._cost(), "least_squares", False) and self.updates_per_epoch(len(X)) == 1:
            return stability.rate_limit(X, self.l2)
        return None

    def outruns_limit(self, X: Floats, y: Floats, w: Floats) -> bool:
        """Whether the rate is above the limit and the state `w` still moves: it must blow up."""
        limit = self.rate_limit(X)
        if limit is None or self.learning_rate <= limit:
            return False
        step = (next(self.updates(X, y, w)) - w)[: X.shape[1]]
        return bool(stability.denoise(step, stability.noise_floor(X, self.learning_rate)).any())

    def _cost(self) -> CostFunction:
        return WidrowHoff() if self.cost_function is None else checks.cost(self.cost_function)


@dataclass(eq=False)
class Momentum(SGD):
    """Descent that gathers speed: v ← β·v + pull, then w ← w + η·v.

    The velocity v (d numbers) starts at 0. Pulls that agree add up in it, and pulls that zigzag
    cancel. `beta` is the share of v that each update keeps, from 0 (plain descent) to under 1.
    """

    beta: float = 0.9
    memory = ("v",)

    def step(self, state: Floats, pull: Floats) -> Floats:
        w, v = state[: len(pull)], state[len(pull) :]
        v = self.beta * v + pull
        return np.concatenate([w + self.learning_rate * v, v])

    def top_speed(self) -> float:
        return self.learning_rate / (1 - checks.share("beta", self.beta))

    def rate_limit(self, X: Floats) -> float | None:
        plain = super().rate_limit(X)
        return plain and (1 + self.beta) * plain
