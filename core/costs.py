"""The ingredient that changes: what one point is charged, and how hard it pulls.

For a batch of b points and d weights, the arrays are:

    X        b × d    a row x for each point
    y        b        the labels, −1 or +1
    score    b        s = w·x, also called `y_pred`; the prediction is +1 where s > 0

The margin m = y·s is positive where a point is on the right side. Each cost gives its penalty, and
its error term r = −k · d(penalty)/ds. Adding η·r·x to w moves the point's score the way that lowers
its penalty.
"""

from abc import ABC, abstractmethod

import numpy as np

from .support.arrays import Floats
from .support.parameters import EqualByClass, on_the_class_too
from .support.stability import sigmoid, softplus


class CostFunction(ABC):
    """This is all that `SGD` needs of a cost. `y_pred` holds the scores, X·w."""

    def get_cost(self, y: Floats, y_pred: Floats) -> float:
        """Return how badly the scores fit the labels. Training never asks, so it is optional."""
        raise NotImplementedError(f"{type(self).__name__} has no get_cost.")

    @abstractmethod
    def get_gradient(self, X: Floats, y: Floats, y_pred: Floats) -> Floats:
        """Return Xᵀr = Σ r·x, a number for each weight. Despite the name, it points downhill."""


class PointwiseCost(EqualByClass, CostFunction):
    """Each of the costs below is defined one point at a time."""

    k = 1.0
    log_odds = 0.0  # P(+1) = σ(log_odds · s), or 0 where scores are not probabilities

    @abstractmethod
    def penalty(self, y: Floats, score: Floats) -> Floats:
        """Return what each point is charged."""

    @abstractmethod
    def error_term(self, y: Floats, score: Floats) -> Floats:
        """Return how hard each point pulls: the r in w ← w + η Σ r·x."""

    @on_the_class_too
    def get_cost(self, y: Floats, y_pred: Floats) -> float:
        return float(np.mean(self.penalty(y, y_pred)))

    @on_the_class_too
    def get_gradient(self, X: Floats, y: Floats, y_pred: Floats) -> Floats:
        return X.T @ self.error_term(y, y_pred)


class WidrowHoff(PointwiseCost):
    """Adaline charges the squared gap between score and label, even to a point that is right."""

    k = 0.5

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return (y - score) ** 2

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - score

    @property
    def least_squares(self) -> bool:
        """Its minimum has a formula. A subclass may have changed the error term."""
        return type(self) is WidrowHoff


class SmoothedSurrogate(PointwiseCost):
    """The perceptron charges a point for how far it lies on the wrong side."""

    k = 2.0

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return np.maximum(0.0, -y * score)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - np.sign(score)  # at s = 0 this is y, so a zero start moves


class HingeLoss(PointwiseCost):
    """The SVM charges as the perceptron does, but a point must be right by a margin of 1."""

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return np.maximum(0.0, 1.0 - y * score)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        marginal_errors = y * score < 1.0
        return y * marginal_errors


class LogLikelihood(PointwiseCost):
    """Logistic regression charges −ln of the probability σ(2m) that it gives the true label."""

    log_odds = 2.0

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return softplus(-2.0 * y * score)  # softplus(z) is ln(1 + e^z)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - np.tanh(score)


class SigmoidMismatch(PointwiseCost):
    """This classic bug is kept on purpose: σ lies between 0 and 1, and never reaches y = −1."""

    log_odds = 1.0

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return softplus(score) - y * score

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - sigmoid(score)


class SigmoidZeroOne(PointwiseCost):
    """Most books mend that bug by writing the labels as 0 and 1."""

    log_odds = 1.0

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return softplus(-y * score)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return (y + 1.0) / 2.0 - sigmoid(score)


LogLikehood = LogLikelihood  # the course's spelling
