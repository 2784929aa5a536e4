"""The recipe that never changes: score some points, ask the cost how they pull, and step that way.

With n points and d columns, the arrays are:

    X    n × d    a row for each point, which starts with a 1 for the bias
    y    n        the labels, −1 or +1
    w             the model's weights; one neuron has d, bias first

Least squares also takes a y of any numbers, and an n × K one, for which w has K columns.
Start with `SGD.updates`, which is the only training loop.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike

from .costs import CostFunction, WidrowHoff
from .models import Model, Neuron
from .support import checks, descent, stability
from .support.arrays import Floats, Mask
from .support.parameters import Parameters, column_by_column
from .support.shuffling import Seed, Shuffler


def include_bias(X: ArrayLike) -> Floats:
    """Put a column of ones before the features. Its weight lets the line leave the origin."""
    features = np.asarray(X, dtype=float)
    return np.column_stack([np.ones(len(features)), features])


class TrainingAlgorithm(Parameters, ABC):
    """A way to get from labelled points to weights. A subclass writes `get_w`.

    Examples
    --------
    >>> class Hebb(TrainingAlgorithm):
    ...     def get_w(self, X, y):
    ...         return X.T @ y
    >>> Hebb().get_w(include_bias([[0], [2]]), [-1, 1])
    array([0., 2.])
    """

    @abstractmethod
    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        """Return the weights for the points X and their labels y."""


@dataclass(eq=False)
class PseudoInverse(TrainingAlgorithm):
    """Least squares in one step: w = X⁺y, the minimum of the Widrow-Hoff cost.

    At the minimum the pulls cancel, Xᵀ(y − Xw) = 0. That is d linear equations in d weights, so
    they can be solved with no descent. No other cost has this shortcut.

    Parameters
    ----------
    l2 : float, default 0
        The strength λ of L2 regularisation.
    balanced : bool, default False
        Whether each class counts for half of the cost.
    model : Model, optional
        One neuron by default. A hidden layer stays as it was drawn, and only the output neuron is
        solved for, which makes an extreme learning machine.
    random_state : int, RandomState or None, default 0
        The seed that draws a hidden layer.

    Examples
    --------
    >>> PseudoInverse().get_w(include_bias([[0], [2]]), [-1, 1]).round(4)
    array([-1.,  1.])
    """

    l2: float = 0.0
    _: KW_ONLY
    balanced: bool = False
    model: Model | None = None
    random_state: Seed = 0

    @column_by_column
    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        problem = Problem.checked(X, y, WidrowHoff(), self.l2, self.balanced, self.model)
        start = problem.model.start(problem.X.shape[1], self.random_state)
        output = problem.of_output_neuron(start)
        X, y = output.as_least_squares()
        X, sizes = stability.with_equal_columns(X)  # or rounding would lose a tiny feature
        w = np.linalg.pinv(X) @ y
        w = stability.denoise(w / sizes, stability.noise_floor(output.X))
        return np.append(w, start[len(w) :])


@dataclass(eq=False)
class SGD(TrainingAlgorithm):
    """Gradient descent on any cost: w ← w + η · Σ r·x, summed over a batch of b points.

    With a hidden layer the model's slopes take the place of x, which is backpropagation.

    Parameters
    ----------
    learning_rate : float or "auto", default "auto"
        The rate η. "auto" is 0.01, or a lower rate where that diverges.
    max_iter : int, default 1000
        The number of epochs. An epoch visits every point once.
    cost_function : CostFunction, optional
        Widrow-Hoff by default.
    batch_size : int, optional
        The number of points b in one update. By default it is all of them.
    shuffle : bool, default True
        Whether each epoch takes the points in a new order.
    l2 : float, default 0
        The strength λ of L2 regularisation.
    initial_weights : array, optional
        By default, zeros for one neuron and random weights for a hidden layer.
    random_state : int, RandomState or None, default 0
        The seed of the order, and of a hidden layer's start.
    decay : float, default 0
        D, which lowers the rate to η / (1 + D·e) in epoch e.
    balanced : bool, default False
        Whether each class counts for half of the cost.
    model : Model, optional
        One neuron by default.

    Examples
    --------
    >>> SGD(0.1, max_iter=1).get_w(include_bias([[0], [2]]), [-1, 1])
    array([0. , 0.2])
    """

    learning_rate: float | Literal["auto"] = "auto"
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
    model: Model | None = None

    memory: ClassVar[tuple[str, ...]] = ()  # the vectors that it keeps between updates, beside w

    @column_by_column
    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        return self.train(self.problem(X, y)).weights

    def train(self, problem: "Problem") -> descent.Descent:
        """Run `updates` to its end or until it diverges, and then lower an "auto" rate."""
        start, attempts = self.start(problem), []
        for sgd in descent.at_each_rate(self, problem, start):
            kept = {name: np.zeros_like(start) for name in self.memory}
            attempts.append(descent.record(sgd, problem, start, sgd.updates(problem, start, kept)))
            if not attempts[-1].diverged:
                break
        return descent.report(attempts)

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
        rate = descent.USUAL_RATE if self.learning_rate == "auto" else self.learning_rate
        return rate / (1 + self.decay * epoch)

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
        """Return the way to step, which in plain descent is where the batch pulls."""
        return pull

    def problem(self, X: ArrayLike, y: ArrayLike) -> "Problem":
        cost = WidrowHoff() if self.cost_function is None else self.cost_function
        return Problem.checked(X, y, cost, self.l2, self.balanced, self.model)

    def start(self, problem: "Problem") -> Floats:
        if self.initial_weights is None:
            return problem.model.start(problem.X.shape[1], self.random_state)
        return checks.start(self.initial_weights, len(problem.biases))

    def persistence(self) -> float:
        """Return for how many updates one pull goes on moving w."""
        return 1.0

    def longest_stable_step(self) -> float | None:
        """Return the most that η times a parabola's curvature may be. A subclass may differ."""
        return 2.0 if type(self) is SGD else None


@dataclass(eq=False)
class Momentum(SGD):
    """Gradient descent that gathers speed: v ← β·v + pull, then w ← w + η·v.

    The velocity v starts at 0. Pulls that agree add up in it, and pulls that zigzag cancel.

    Parameters
    ----------
    beta : float, default 0.9
        The share β of v that each update keeps, from 0 (plain descent) to under 1.
        The other parameters are those of `SGD`.

    Examples
    --------
    >>> Momentum(0.1, max_iter=2, beta=0.5).get_w(include_bias([[0], [2]]), [-1, 1])
    array([-0.04,  0.42])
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
    """What training minimises: the mean of c · penalty, plus the regularisation λ/(2k) · ‖w‖².

    `l2` is λ, which pulls every weight but the biases towards 0. A point's c is 1, unless
    `balanced` makes each class count for half of the total, however few its points.
    """

    X: Floats
    y: Floats
    cost: Any  # training needs only its `get_gradient`
    l2: float = 0.0
    balanced: bool = False
    model: Model = field(default_factory=Neuron)

    @staticmethod
    def checked(
        X: ArrayLike, y: ArrayLike, cost: Any, l2: float, balanced: bool, model: Model | None = None
    ) -> "Problem":
        if not isinstance(model, Model | None):
            raise TypeError(f"model must be Neuron() or HiddenLayer(units), not {model!r}.")
        X, y, cost = checks.problem(X, y, cost, l2, balanced)
        return Problem(X, y, cost, l2, balanced, model or Neuron())

    def pull(self, X_batch: Floats, y_batch: Floats, w: Floats) -> Floats:
        """Return how a batch pulls on the weights, against the gradient: Σ c·r·x − b·λ·w."""
        y_pred = self.model.scores(X_batch, w)
        slopes = self.model.slopes(X_batch, w)
        if self.balanced:
            slopes = self.importance(y_batch)[:, np.newaxis] * slopes  # Σ r·(c·x) is Σ c·r·x
        pull: Floats = self.cost.get_gradient(slopes, y_batch, y_pred)
        if self.regularised:
            pull = pull + self.shrinkage(len(y_batch), w)
        return pull

    @cached_property
    def biases(self) -> Mask:
        return self.model.biases(self.X.shape[1])

    @cached_property
    def regularised(self) -> bool:
        return bool(self.shrinkage(1, np.ones(len(self.biases))).any())

    def regularisation(self, w: Floats) -> Floats:
        """Return what the weights' size adds to the cost, for one w or for each row of w."""
        charged = w[..., ~self.biases]
        return np.asarray(self.l2 / (2 * self.cost.k) * (charged**2).sum(axis=-1))

    def shrinkage(self, points: int, w: Floats) -> Floats:
        """Return regularisation's part of the pull of so many points."""
        shrinkage = -points * self.l2 * w
        shrinkage[self.biases] = 0.0
        return shrinkage

    @property
    def has_known_minimum(self) -> bool:
        """Whether the lowest cost can be found: it takes one neuron, with L2 or no regulariser."""
        return self.model.linear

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
        penalties: Floats = self.cost.penalty(y, self.model.scores(X, w))
        if self.balanced:
            penalties = self.importance(y) * penalties
        return np.asarray(penalties.mean(axis=-1))

    def of_output_neuron(self, w: Floats) -> "Problem":
        """Return the linear problem that is left when any hidden layer is held still."""
        return replace(self, X=self.model.features(self.X, w), model=Neuron())

    def as_least_squares(self) -> tuple[Floats, Floats]:
        """Return an X and a y whose plain squared error is one neuron's Widrow-Hoff cost."""
        X, y = self.X, self.y
        if self.balanced:
            root = np.sqrt(self.importance(y))
            X, y = root[:, np.newaxis] * X, root * y
        if self.l2:
            # Each extra row asks one weight to be 0, and charges n·λ·w² for the gap.
            charges = np.sqrt(len(y) * self.l2) * np.eye(X.shape[1])[~self.biases]
            X, y = np.vstack([X, charges]), np.append(y, np.zeros(len(charges)))
        return X, y
