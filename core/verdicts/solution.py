"""The verdict on scikit-learn's answer, which is checked against a search of our own."""

import numpy as np

from ..i18n.language import Message, Precise, joined
from ..runs.run import Run
from . import fixes
from .optimum import find_lowest, inseparable, separable
from .verdict import Kind, Verdict


def judge_solution(run: Run) -> Verdict:
    experiment, w, cost = run.experiment, run.weights[-1], float(run.costs[-1])
    hard_margin = experiment.cost.margin_band and not experiment.problem.regularised
    if hard_margin and separable(experiment.design):
        return _of_widest_margin(run)
    lowest = find_lowest(experiment, w)
    if lowest is None or not lowest.finite:
        cause = Message(
            "The cost has no minimum on these points: larger weights keep lowering it. "
            "scikit-learn stopped where it is nearly flat."
        )
        return Verdict(Kind.GROWING, cause, fixes.add_l2)
    reached = Precise(round(cost, 9), 4)
    if cost - lowest.cost > 0.01 * max(lowest.cost, 1e-7):
        cause = Message(
            "scikit-learn stopped at a cost of {cost}, short of the minimum, {lowest}.",
            cost=reached,
            lowest=Precise(round(lowest.cost, 9), 4),
        )
        return Verdict(Kind.DESCENDING, cause, fixes.standardise, fault=True)
    cause = Message("scikit-learn found the minimum of the cost, {cost}.", cost=reached)
    if hard_margin:
        none = Message("{none}, so there is no widest margin.", none=inseparable(experiment))
        cause = joined(none, cause)
    return Verdict(Kind.SETTLED, cause)


def _of_widest_margin(run: Run) -> Verdict:
    """Check that the nearest points have m = 1, and give the margin's width."""
    experiment, design, w = run.experiment, run.experiment.design, run.weights[-1]
    nearest = (design.y * design.scores(w)).min()
    if abs(nearest - 1) > 0.01:
        cause = Message("scikit-learn stopped before it had found the widest margin.")
        return Verdict(Kind.DESCENDING, cause, fixes.standardise, fault=True)
    margin = Precise(float(nearest / np.linalg.norm(w[~experiment.problem.biases])), 4)
    cause = Message(
        "This is the widest margin: {margin} from the line to the nearest points.", margin=margin
    )
    if experiment.extras or experiment.standardise:
        cause = Message(
            "This is the widest margin: {margin}, in the features that are trained on.",
            margin=margin,
        )
    return Verdict(Kind.SETTLED, cause)
