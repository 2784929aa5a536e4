"""The names that textbooks give to some pairs of a cost and an algorithm."""

from typing import NamedTuple

from ..i18n.language import Message
from .algorithm_list import ALGORITHMS
from .experiment import Experiment


class _Classic(NamedTuple):
    title: Message
    cost: str
    algorithm: str | None = None  # None is any
    needs_l2: bool = False


_CLASSICS = (
    _Classic(Message("Logistic regression"), "logistic"),
    _Classic(Message("Linear SVM"), "hinge", needs_l2=True),
    _Classic(Message("Rosenblatt’s perceptron"), "perceptron", "single"),
    _Classic(Message("Vectorised perceptron"), "perceptron", "batch"),
    _Classic(Message("Adaline by pseudo-inverse"), "widrow-hoff", "pinv"),
    _Classic(Message("Adaline by gradient"), "widrow-hoff", "batch"),
)


def classic_name(experiment: Experiment) -> Message | None:
    for title, cost, algorithm, needs_l2 in _CLASSICS:
        matches = cost == experiment.cost.name and algorithm in (None, experiment.algorithm.name)
        if (
            matches
            and experiment.algorithm in ALGORITHMS.values()
            and (experiment.l2 > 0 or not needs_l2)
        ):
            return title
    return None
