"""The costs on offer, and what the app says of each. Dropdowns, flags and files follow `COSTS`."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from .. import costs
from ..algorithms import SGD, Problem
from ..i18n.language import Message
from ..support.arrays import Floats

_SIGMOID = {"sigmoid(s)": "0.5 + 0.5 * np.tanh(s / 2)  # 1 / (1 + exp(-s))"}


class Cost(costs.PointwiseCost):
    """One of the recipe's costs, together with all that the app needs to know of it."""

    name: str  # in files and flags
    title: Message
    rule: Message  # the error term, as written on the board
    summary: Message
    class_name = ""  # in the Code panel
    code: str  # the error term in NumPy, for the Code panel and exported scripts
    penalty_code = ""  # the penalty likewise, where it has a formula
    helpers: dict[str, str] = {}  # noqa: RUF012 (the functions that `code` calls, and their bodies)
    code_calls_penalty = False
    formula = ""  # the text, of a cost that was typed
    least_squares = False  # whether the penalty is (y − s)², whose minimum has a formula
    margin_band = False  # whether the lines m = ±1 mean something for this cost
    smooth = True  # False where the penalty has a kink, or may have one
    scale_free = False  # whether shrinking w always lowers it, so that its minimum says nothing
    sums_over_points = True  # whether its gradient is Σ r·x and nothing else
    repeatable = True  # whether the same scores always get the same gradient
    zero_is_positive = False  # whether a point on the line is called +1
    ready = True  # False where its curve is unknown, as it is for code that has not been run
    only_measures = False  # whether it has no gradient, so that nothing can train it
    uphill = False  # whether its gradient is written to be subtracted
    named: Any = None  # the `ClassName` of a user's cost
    flaw: Message | None = None  # why it cannot work, and the costs that would
    repairs: tuple[tuple[Message, "Cost"], ...] = ()

    def run(
        self, job: Callable[..., Iterator[Floats]], sgd: SGD, problem: Problem, *more: Any
    ) -> Iterator[Floats]:
        """Do a job of training wherever this cost's own code can run."""
        return job(sgd, problem, *more)


class _WidrowHoff(Cost, costs.WidrowHoff):
    name = "widrow-hoff"
    title = Message("Widrow-Hoff")
    rule = Message("y − s")
    summary = Message("Every point pulls its score towards its label, even one that is too right.")
    class_name = "WidrowHoff"
    code = "y - s"
    penalty_code = "(y - s) ** 2"
    least_squares = True


class _Perceptron(Cost, costs.SmoothedSurrogate):
    name = "perceptron"
    title = Message("Perceptron")
    rule = Message("y − sign(s)")
    summary = Message("Only the mistakes pull on the line.")
    class_name = "SmoothedSurrogate"
    code = "y - np.sign(s)"
    penalty_code = "np.maximum(0, -y * s)"
    smooth = False
    scale_free = True


class _Hinge(Cost, costs.HingeLoss):
    name = "hinge"
    title = Message("Hinge")
    rule = Message("y if m < 1, else 0")
    summary = Message("Only points that fall short of the margin pull on the line.")
    class_name = "HingeLoss"
    code = "np.where(y * s < 1, y, 0)"
    penalty_code = "np.maximum(0, 1 - y * s)"
    margin_band = True
    smooth = False


class _Logistic(Cost, costs.LogLikelihood):
    name = "logistic"
    title = Message("Logistic")
    rule = Message("y − tanh(s)")
    summary = Message("Every point pulls, and the surer it is, the less.")
    class_name = "LogLikelihood"
    code = "y - np.tanh(s)"
    penalty_code = "np.logaddexp(0, -2 * y * s)"


class _SigmoidZeroOne(Cost, costs.SigmoidZeroOne):
    name = "sigmoid-01"
    title = Message("Sigmoid 0/1")
    rule = Message("(y + 1)/2 − σ(s)")
    summary = Message("The labels become 0 and 1, which σ can approach.")
    class_name = "SigmoidZeroOne"
    code = "(y + 1) / 2 - sigmoid(s)"
    penalty_code = "np.logaddexp(0, -y * s)"
    helpers = _SIGMOID


class _SigmoidBug(Cost, costs.SigmoidMismatch):
    name = "sigmoid-mismatch"
    title = Message("Sigmoid bug")
    rule = Message("y − σ(s)")
    summary = Message("Wrong on purpose: σ never reaches −1, so negatives never stop pulling.")
    class_name = "SigmoidMismatch"
    code = "y - sigmoid(s)"
    penalty_code = "np.logaddexp(0, s) - y * s"
    helpers = _SIGMOID
    flaw = Message("σ can never reach the label −1, so the negatives pull for ever.")
    repairs = (
        (Message("Use tanh"), _Logistic()),
        (Message("Use labels 0 and 1"), _SigmoidZeroOne()),
    )


class _Mistakes(Cost):
    """The 0-1 loss, which measures code that takes no cost by the share that it gets wrong."""

    name = "mistakes"
    title = Message("Mistakes")
    rule = Message("{text}", text="—")
    summary = Message("It takes no cost, so it is measured by its mistakes.")
    sums_over_points = False
    only_measures = True

    def penalty(self, y: Floats, score: Floats) -> Floats:
        positive = score >= 0 if self.zero_is_positive else score > 0
        return np.asarray(positive != (y > 0), dtype=float)

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return np.nan * y * score


class _MistakesWithZeroPositive(_Mistakes):
    zero_is_positive = True


MISTAKES: dict[bool, Cost] = {False: _Mistakes(), True: _MistakesWithZeroPositive()}  # by that
FOUR_COSTS: tuple[Cost, ...] = (_WidrowHoff(), _Perceptron(), _Hinge(), _Logistic())
WIDROW_HOFF, PERCEPTRON, HINGE, LOGISTIC = FOUR_COSTS
SIGMOID_BUG = _SigmoidBug()
COSTS = {cost.name: cost for cost in (*FOUR_COSTS, SIGMOID_BUG, _SigmoidZeroOne())}
