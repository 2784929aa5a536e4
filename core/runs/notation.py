"""An experiment as it is written on the board: its update rule, its constants and its old name."""

from typing import NamedTuple

import numpy as np

from ..i18n.language import Message, number, tr
from .algorithm_list import (
    ALGORITHMS,
    FULL_BATCH,
    ONE_POINT,
    PSEUDO_INVERSE,
    Algorithm,
)
from .cost_list import HINGE, LOGISTIC, PERCEPTRON, WIDROW_HOFF, Cost
from .experiment import NUMBERS, Experiment
from .scikit_learn import COUNTERPARTS, call_for


def is_summed(experiment: Experiment) -> bool:
    return experiment.points_per_update > 1 or len(experiment.data) < 2


def term_of(experiment: Experiment, times: str = "·") -> str:
    """Return what one point adds to the pull."""
    factors = ["r", "x" if experiment.model.linear else "∂s/∂w"]
    return times.join(["c", *factors] if experiment.balanced else factors)


def rule_of(experiment: Experiment, separated: bool = True) -> str:
    """Return the update rule. Whether the run `separated` the points can decide an SVM's C."""
    if experiment.algorithm.calls_library:
        call = call_for(experiment.problem, separated)
        share = "" if call.divisor == 1 else f" / {number(call.divisor)}"
        return f"w = {call.estimator}({call.phrase}){share}"
    pull, shrinkage = term_of(experiment, " "), "λ w"
    if is_summed(experiment):
        pull, shrinkage = f"Σ {pull}", "b λ w"
    bracketed_pull = pull
    if experiment.l2:
        pull = f"{pull} − {shrinkage}"
        bracketed_pull = f"({pull})"
    return experiment.algorithm.rule.format(
        solved="w" if experiment.model.linear else "v",
        rate="η/(1 + D e) ·" if experiment.decay else "η",
        pull=pull,
        bracketed_pull=bracketed_pull,
        solution=_solution(experiment),
    )


def strength_of(experiment: Experiment) -> str:
    """Return its λ as scikit-learn would be told it, where some estimator matches its cost."""
    matched = experiment.cost in COUNTERPARTS and experiment.model.linear
    if not (matched and experiment.uses("l2") and len(experiment.data)):
        return ""
    return call_for(experiment.problem, separable=True).phrase


def _solution(experiment: Experiment) -> str:
    X = "X" if experiment.model.linear else "H"
    left = f"{X}′C" if experiment.balanced else f"{X}′"
    if experiment.l2:
        return f"({left}{X} + n·λ·I₀)⁻¹ {left}y"
    return f"({left}{X})⁻¹ {left}y" if experiment.balanced else f"{X}⁺ y"


def constants_of(experiment: Experiment) -> dict[str, str]:
    """Return the values that the rule's letters stand for, by setting. The batch's size varies."""
    said = {}
    for name, setting in NUMBERS.items():
        value = getattr(experiment, name)
        turned_off = setting.optional and value == setting.default
        if experiment.algorithm.calls_library:
            turned_off = False  # the call's C or alpha comes from λ, even where that is 0
        if setting.symbol and not setting.whole and experiment.uses(name) and not turned_off:
            said[name] = setting.phrase(value)
    if experiment.balanced and not experiment.data.missing:
        negative, positive = experiment.problem.importance(np.array([-1.0, 1.0]))
        said["balanced"] = f"c₊ = {number(positive, 4)}   c₋ = {number(negative, 4)}"
    if not experiment.bias:
        said["bias"] = tr("no bias")
    return said


class _Classic(NamedTuple):
    title: Message
    cost: Cost
    algorithms: tuple[Algorithm, ...] = tuple(ALGORITHMS.values())
    needs_l2: bool = False


_CLASSICS = (
    _Classic(Message("Logistic regression"), LOGISTIC),
    _Classic(Message("Linear SVM"), HINGE, needs_l2=True),
    _Classic(Message("Rosenblatt’s perceptron"), PERCEPTRON, (ONE_POINT,)),
    _Classic(Message("Vectorised perceptron"), PERCEPTRON, (FULL_BATCH,)),
    _Classic(Message("Adaline by pseudo-inverse"), WIDROW_HOFF, (PSEUDO_INVERSE,)),
    _Classic(Message("Adaline by gradient"), WIDROW_HOFF, (FULL_BATCH,)),
)


def classic_name(experiment: Experiment) -> Message | None:
    """Return the name that textbooks give to this pair of a cost and an algorithm, if any."""
    if experiment.hidden and experiment.one_step:
        return Message("Extreme learning machine")
    if experiment.hidden:
        return Message("Backpropagation")
    for title, cost, algorithms, needs_l2 in _CLASSICS:
        paired = experiment.cost == cost and experiment.algorithm in algorithms
        if paired and (experiment.l2 or not needs_l2):
            return title
    return None
