"""The ingredient that changes: what one point is charged, and how hard it pulls.

For a batch of b points and d weights, the arrays are:

    X        b × d    a row x for each point: the slopes of its score
    y        b        the labels, −1 or +1
    score    b        s, also called `y_pred`; the prediction is +1 where s > 0

The margin m = y·s is positive where a point is on the right side. Each cost gives its penalty, and
its error term r = −k · d(penalty)/ds. Adding η·r·x to w moves the point's score the way that lowers
its penalty.
"""

from abc import ABC, abstractmethod

import numpy as np

from .support.arrays import Floats
from .support.parameters import EqualByClass, class_or_instance_method
from .support.stability import sigmoid, softplus


class CostFunction(ABC):
    """The interface that `SGD` needs of a cost. `y_pred` holds the scores.

    The costs below take no parameters.

    Examples
    --------
    >>> class Adaline(CostFunction):
    ...     def get_gradient(self, X, y, y_pred):
    ...         return X.T @ (y - y_pred)
    >>> SGD(0.1, 1, Adaline()).get_w(include_bias([[0], [2]]), [-1, 1])
    array([0. , 0.2])
    """

    def get_cost(self, y: Floats, y_pred: Floats) -> float:
        """Return how badly the scores fit the labels. Training never asks, so it is optional."""
        raise NotImplementedError(f"{type(self).__name__} has no get_cost.")

    @abstractmethod
    def get_gradient(self, X: Floats, y: Floats, y_pred: Floats) -> Floats:
        """Return Xᵀr = Σ r·x, a number for each weight. Despite the name, it points downhill."""


class PointwiseCost(EqualByClass, CostFunction):
    """A cost that is the mean of a penalty for each point."""

    k = 1.0
    log_odds = 0.0  # P(+1) = σ(log_odds · s), or 0 where scores are not probabilities

    @abstractmethod
    def penalty(self, y: Floats, score: Floats) -> Floats:
        """Return what each point is charged."""

    @abstractmethod
    def error_term(self, y: Floats, score: Floats) -> Floats:
        """Return how hard each point pulls: the r in w ← w + η Σ r·x."""

    @class_or_instance_method
    def get_cost(self, y: Floats, y_pred: Floats) -> float:
        return float(np.mean(self.penalty(y, y_pred)))

    @class_or_instance_method
    def get_gradient(self, X: Floats, y: Floats, y_pred: Floats) -> Floats:
        return X.T @ self.error_term(y, y_pred)


class WidrowHoff(PointwiseCost):
    """Adaline's squared error, which charges even a point that is right.

    Examples
    --------
    >>> WidrowHoff().error_term(y=1, score=3)
    -2
    """

    k = 0.5

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return (y - score) ** 2

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - score

    @property
    def least_squares(self) -> bool:
        """Whether the pseudo-inverse gives its minimum. A subclass may have another error term."""
        return type(self) is WidrowHoff


class SmoothedSurrogate(PointwiseCost):
    """The perceptron's loss: how far a point lies on the wrong side.

    Examples
    --------
    >>> print(SmoothedSurrogate().error_term(y=1, score=np.array([-0.5, 0.5])))
    [2. 0.]
    """

    k = 2.0

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return np.maximum(0.0, -y * score)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - np.sign(score)  # at s = 0 this is y, so a zero start moves


class HingeLoss(PointwiseCost):
    """The SVM's loss: like the perceptron's, but a point must be right by a margin of 1.

    Examples
    --------
    >>> print(HingeLoss().penalty(y=1, score=np.array([-0.5, 0.5, 2])))
    [1.5 0.5 0. ]
    """

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return np.maximum(0.0, 1.0 - y * score)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        marginal_errors = y * score < 1.0
        return y * marginal_errors


class LogLikelihood(PointwiseCost):
    """Logistic regression's cross-entropy: −ln of the probability σ(2m) of the true label.

    Examples
    --------
    >>> print(LogLikelihood().penalty(y=1, score=0).round(4))  # ln 2
    0.6931
    """

    log_odds = 2.0

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return softplus(-2.0 * y * score)  # softplus(z) is ln(1 + e^z)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - np.tanh(score)


class SigmoidMismatch(PointwiseCost):
    """A classic bug, kept on purpose: σ lies between 0 and 1, and never reaches y = −1.

    Examples
    --------
    >>> print(SigmoidMismatch().error_term(y=-1, score=-100))  # right, and still pulling
    -1.0
    """

    log_odds = 1.0

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return softplus(score) - y * score

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - sigmoid(score)


class SigmoidZeroOne(PointwiseCost):
    """Cross-entropy with the labels written as 0 and 1, which is how most books mend that bug.

    Examples
    --------
    >>> print(SigmoidZeroOne().error_term(y=-1, score=-100))
    0.0
    """

    log_odds = 1.0

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return softplus(-y * score)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return (y + 1.0) / 2.0 - sigmoid(score)


LogLikehood = LogLikelihood  # the course's spelling
