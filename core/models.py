"""The model: how weights turn points into scores.

With n points and d columns, X is n × d, and each of its rows starts with a 1 for the bias.
Every model keeps its weights in one flat vector w, with those of its output neuron first.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

import numpy as np

from .support import checks
from .support.arrays import Floats, Mask
from .support.shuffling import Seed
from .support.stability import sigmoid


class Model(ABC):
    """The interface that the training algorithms need of a model."""

    linear: ClassVar[bool]  # whether the score is w·x

    @abstractmethod
    def scores(self, X: Floats, w: Floats) -> Floats:
        """Return each point's score. A stack of weight vectors gives a row of scores for each."""

    @abstractmethod
    def slopes(self, X: Floats, w: Floats) -> Floats:
        """Return a row for each point: the gradient of its score with respect to the weights."""

    @abstractmethod
    def features(self, X: Floats, w: Floats) -> Floats:
        """Return a row for each point: the inputs of the output neuron, starting with a 1."""

    @abstractmethod
    def weight_names(self, columns: int) -> list[str]:
        """Return the name of each weight, for an X with that many columns."""

    @abstractmethod
    def biases(self, columns: int) -> Mask:
        """Return for each weight whether it is a bias, which regularisation leaves alone."""

    @abstractmethod
    def start(self, columns: int, random_state: Seed) -> Floats:
        """Return the weights that training starts from, where none are given."""


@dataclass(frozen=True)
class Neuron(Model):
    """One neuron, with the score s = w·x and a straight decision boundary. It starts from zeros.

    Examples
    --------
    >>> Neuron().scores(np.array([[1.0, 2.0, 3.0]]), np.array([0.5, 1.0, -1.0]))
    array([-0.5])
    """

    linear = True

    def scores(self, X: Floats, w: Floats) -> Floats:
        return w @ X.T

    def slopes(self, X: Floats, w: Floats) -> Floats:
        return X

    def features(self, X: Floats, w: Floats) -> Floats:
        return X

    def weight_names(self, columns: int) -> list[str]:
        return [f"w{column}" for column in range(columns)]

    def biases(self, columns: int) -> Mask:
        return np.asarray(np.arange(columns) == 0)

    def start(self, columns: int, random_state: Seed) -> Floats:
        return np.zeros(columns)


class Activation(NamedTuple):
    """A hidden unit's function h = a(z), and its slope a′(z), written in terms of h."""

    function: Callable[[Floats], Floats]
    slope: Callable[[Floats], Floats]


ACTIVATIONS = {
    "tanh": Activation(np.tanh, lambda h: 1.0 - h * h),
    "relu": Activation(lambda z: np.maximum(z, 0.0), np.sign),
    "sigmoid": Activation(sigmoid, lambda h: h * (1.0 - h)),
    "identity": Activation(lambda z: z, np.ones_like),
}


@dataclass(frozen=True)
class HiddenLayer(Model):
    """A network with one hidden layer: hⱼ = a(uⱼ·x), and s = v₀ + Σ vⱼ·hⱼ.

    The weights are v₀, v₁ … and then each uⱼ, bias first. They start at random, from −1 to 1,
    because units that start equal get equal updates.

    Parameters
    ----------
    units : int
        The number of hidden units.
    activation : {"tanh", "relu", "sigmoid", "identity"}, default "tanh"
        The function a.

    Examples
    --------
    >>> w = np.array([0.0, 1, -1, 0, 1, 1, -1, 1, 1])  # v, u₁ and u₂
    >>> HiddenLayer(2, "relu").scores(np.array([[1.0, 1.0, 1.0]]), w)
    array([1.])
    """

    units: int
    activation: str = "tanh"
    linear = False

    def __post_init__(self) -> None:
        checks.at_least("units", self.units, 1, whole=True)
        checks.one_of("activation", self.activation, ACTIVATIONS)

    def layers(self, w: Floats) -> tuple[Floats, Floats]:
        """Split w into the output neuron's weights v, and a matrix U with a row for each unit."""
        v, rest = w[..., : self.units + 1], w[..., self.units + 1 :]
        return v, rest.reshape(*w.shape[:-1], self.units, rest.shape[-1] // self.units)

    def sums(self, X: Floats, w: Floats) -> Floats:
        """Return z = u·x, with a row for each point and a column for each unit."""
        _, U = self.layers(w)
        return (U @ X.T).swapaxes(-1, -2)  # stored unit by unit, which NumPy runs through faster

    def hidden(self, X: Floats, w: Floats) -> Floats:
        """Return h = a(z), with a row for each point and a column for each unit."""
        return ACTIVATIONS[self.activation].function(self.sums(X, w))

    def scores(self, X: Floats, w: Floats) -> Floats:
        v, _ = self.layers(w)
        return v[..., :1] + (self.hidden(X, w) @ v[..., 1:, np.newaxis])[..., 0]

    def slopes(self, X: Floats, w: Floats) -> Floats:
        """Apply the chain rule: ∂s/∂v₀ = 1, ∂s/∂vⱼ = hⱼ and ∂s/∂uⱼ = vⱼ·a′(zⱼ)·x."""
        v, _ = self.layers(w)
        h = self.hidden(X, w)
        back = v[1:] * ACTIVATIONS[self.activation].slope(h)
        of_units = back.T[:, np.newaxis] * np.ascontiguousarray(X.T)  # units × columns × points
        return np.concatenate([np.ones((1, len(X))), h.T, of_units.reshape(-1, len(X))]).T

    def features(self, X: Floats, w: Floats) -> Floats:
        return np.column_stack([np.ones(len(X)), self.hidden(X, w)])

    def weight_names(self, columns: int) -> list[str]:
        units = range(1, self.units + 1)
        of_units = [f"u{unit}_{column}" for unit in units for column in range(columns)]
        return ["v0", *(f"v{unit}" for unit in units), *of_units]

    def biases(self, columns: int) -> Mask:
        of_unit = np.arange(columns) == 0
        return np.append(np.arange(self.units + 1) == 0, np.tile(of_unit, self.units))

    def start(self, columns: int, random_state: Seed) -> Floats:
        count = len(self.biases(columns))
        return np.random.RandomState(checks.seed(random_state)).uniform(-1, 1, count)
