"""The ingredient that changes: what one point is charged, and how hard it pulls.

For a batch of b points and d weights, the arrays are:

    X        b × d    a row x for each point
    y        b        the labels, −1 or +1
    score    b        s = w·x, also called `y_pred`; the prediction is +1 where s > 0

The margin m = y·s is positive where a point is on the right side. Each cost gives its penalty, and
its error term r = −k · d(penalty)/ds. Adding η·r·x to w moves the point's score the way that lowers
its penalty. To add a cost, write a class like these and list it in `COSTS`.
"""

from abc import ABC, abstractmethod

import numpy as np

from .i18n.language import Message
from .support.arrays import Floats
from .support.parameters import on_the_class_too


def softplus(z: Floats) -> Floats:
    """ln(1 + e^z), written so that no z overflows."""
    return np.maximum(z, 0.0) + np.log1p(np.exp(-np.abs(z)))


def sigmoid(z: Floats) -> Floats:
    """σ(z) = 1 / (1 + e^(−z)), written so that no z overflows."""
    return 0.5 + 0.5 * np.tanh(0.5 * z)


class CostFunction(ABC):
    """All that `SGD` needs of a cost. `y_pred` holds the scores, X·w."""

    def get_cost(self, y: Floats, y_pred: Floats) -> float:
        """One number for b points: how badly their scores (b) fit their labels (b).

        Training never calls it, so a class may leave it out.
        """
        raise NotImplementedError(f"{type(self).__name__} has no get_cost.")

    @abstractmethod
    def get_gradient(self, X: Floats, y: Floats, y_pred: Floats) -> Floats:
        """Xᵀr = Σ r·x, a number for each of the d weights. Despite the name it points downhill."""


class PointwiseCost(CostFunction):
    """A cost defined one point at a time."""

    name: str  # in files and flags
    title: Message
    rule: Message  # the error term, as written on the board
    code: str  # the error term in NumPy, for the Code panel and exported scripts
    penalty_code = ""  # the penalty likewise, where it has a formula
    summary: Message
    k = 1.0
    margin_band = False  # whether the lines m = ±1 mean something for this cost
    log_odds = 0.0  # P(+1) = σ(log_odds · s), or 0 where scores are not probabilities
    smooth = True  # False where the penalty has a kink, or may have one
    scale_free = False  # whether shrinking w always lowers it, so that its minimum says nothing
    ready = True  # False for code from a file that the user has not chosen to run
    sums_over_points = True  # whether its gradient is Σ r·x and nothing else
    zero_is_positive = False  # whether a point on the line is called +1
    formula = ""  # the text, of a cost that was typed
    flaw: Message | None = None  # why it cannot work, and the costs that would
    repairs: tuple[tuple[Message, "PointwiseCost"], ...] = ()

    @property
    def least_squares(self) -> bool:
        """Whether the penalty is (y − s)², whose minimum and rate limit have formulas."""
        return False

    @abstractmethod
    def penalty(self, y: Floats, score: Floats) -> Floats:
        """What each point is charged: b numbers, from b labels and b scores."""

    @abstractmethod
    def error_term(self, y: Floats, score: Floats) -> Floats:
        """How hard each point pulls: b numbers, the r in w ← w + η Σ r·x."""

    @on_the_class_too
    def get_cost(self, y: Floats, y_pred: Floats) -> float:
        return float(np.mean(self.penalty(y, y_pred)))

    @on_the_class_too
    def get_gradient(self, X: Floats, y: Floats, y_pred: Floats) -> Floats:
        r = self.error_term(y, y_pred)
        downhill: Floats = r.dot(X) if r.ndim == 1 else X.T.dot(r)  # both are Xᵀr
        return downhill

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and not vars(self) and not vars(other))

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


class WidrowHoff(PointwiseCost):
    """Adaline's cost: the squared gap between score and label.

    Penalty (1 − m)², error term y − s.
    """

    name = "widrow-hoff"
    title = Message("Widrow-Hoff")
    rule = Message("y − s")
    code = "y - s"
    penalty_code = "(y - s) ** 2"
    summary = Message("Every point pulls its score towards its label, even one that is too right.")
    k = 0.5

    @property
    def least_squares(self) -> bool:
        return type(self) is WidrowHoff  # a subclass may have changed the error term

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return (y - score) ** 2

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - score


class SmoothedSurrogate(PointwiseCost):
    """The perceptron's cost: how far a point lies on the wrong side.

    Penalty max(0, −m), error term y − sign(s). At s = 0 that is y, so a zero start moves.
    """

    name = "perceptron"
    title = Message("Perceptron")
    rule = Message("y − sign(s)")
    code = "y - np.sign(s)"
    penalty_code = "np.maximum(0, -y * s)"
    summary = Message("Only the mistakes pull on the line.")
    k = 2.0
    smooth = False
    scale_free = True

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return np.maximum(0.0, -y * score)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - np.sign(score)


class HingeLoss(PointwiseCost):
    """The SVM's cost: the perceptron's, but a point must be right by a margin of 1.

    Penalty max(0, 1 − m), error term y where m < 1 and 0 elsewhere.
    """

    name = "hinge"
    title = Message("Hinge")
    rule = Message("y if m < 1, else 0")
    code = "np.where(y * s < 1, y, 0)"
    penalty_code = "np.maximum(0, 1 - y * s)"
    summary = Message("Only points that fall short of the margin pull on the line.")
    margin_band = True
    smooth = False

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return np.maximum(0.0, 1.0 - y * score)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y * (y * score < 1.0)


class LogLikelihood(PointwiseCost):
    """Logistic regression's cost: −ln of the probability σ(2m) given to the true label.

    Penalty ln(1 + e^(−2m)), error term y − tanh(s).
    """

    name = "logistic"
    title = Message("Logistic")
    rule = Message("y − tanh(s)")
    code = "y - np.tanh(s)"
    penalty_code = "np.logaddexp(0, -2 * y * s)"
    summary = Message("Every point pulls, and the surer it is, the less.")
    log_odds = 2.0

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return softplus(-2.0 * y * score)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - np.tanh(score)


class SigmoidZeroOne(PointwiseCost):
    """Logistic regression as most books write it, with the labels as 0 and 1.

    Penalty ln(1 + e^(−m)), error term (y + 1)/2 − σ(s).
    """

    name = "sigmoid-01"
    title = Message("Sigmoid 0/1")
    rule = Message("(y + 1)/2 − σ(s)")
    code = "(y + 1) / 2 - sigmoid(s)"
    penalty_code = "np.logaddexp(0, -y * s)"
    summary = Message("The labels become 0 and 1, which σ can approach.")
    log_odds = 1.0

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return softplus(-y * score)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return (y + 1.0) / 2.0 - sigmoid(score)


class SigmoidMismatch(PointwiseCost):
    """A classic bug, kept on purpose. Penalty ln(1 + e^s) − y·s, error term y − σ(s)."""

    name = "sigmoid-mismatch"
    title = Message("Sigmoid bug")
    rule = Message("y − σ(s)")
    code = "y - sigmoid(s)"
    penalty_code = "np.logaddexp(0, s) - y * s"
    summary = Message("Wrong on purpose: σ never reaches −1, so negatives never stop pulling.")
    log_odds = 1.0
    flaw = Message("σ can never reach the label −1, so the negatives pull for ever.")
    repairs = (
        (Message("Use tanh"), LogLikelihood()),
        (Message("Use labels 0 and 1"), SigmoidZeroOne()),
    )

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return softplus(score) - y * score

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return y - sigmoid(score)


LogLikehood = LogLikelihood  # the course's spelling

FOUR_COSTS = (WidrowHoff(), SmoothedSurrogate(), HingeLoss(), LogLikelihood())
COSTS: dict[str, PointwiseCost] = {
    cost.name: cost for cost in (*FOUR_COSTS, SigmoidMismatch(), SigmoidZeroOne())
}
