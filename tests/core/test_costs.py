import numpy as np
import pytest

from losslab import core
from losslab.core.runs.cost_list import COSTS, FOUR_COSTS

from .support import ERROR_TERMS, PENALTIES

every_cost = pytest.mark.parametrize("cost", COSTS.values(), ids=COSTS)
SCORES = np.tile(np.linspace(-4.03, 4.11, 23), 2)  # none is on a kink
LABELS = np.repeat([-1.0, 1.0], 23)


@pytest.mark.parametrize("name", ERROR_TERMS)
def test_penalty_and_error_term_are_the_textbook_ones(name):
    points = list(zip(LABELS, SCORES, strict=True))
    cost = COSTS[name]
    assert cost.penalty(LABELS, SCORES) == pytest.approx([PENALTIES[name](*p) for p in points])
    assert cost.error_term(LABELS, SCORES) == pytest.approx([ERROR_TERMS[name](*p) for p in points])


@every_cost
def test_error_term_is_minus_k_times_the_slope(cost):
    slope = (cost.penalty(LABELS, SCORES + 1e-6) - cost.penalty(LABELS, SCORES - 1e-6)) / 2e-6
    assert cost.error_term(LABELS, SCORES) == pytest.approx(-cost.k * slope, abs=1e-7)


@every_cost
def test_cost_is_a_mean_and_gradient_is_a_sum(cost):
    X = np.random.RandomState(0).normal(size=(len(LABELS), 3))
    pulls = [r * x for r, x in zip(cost.error_term(LABELS, SCORES), X, strict=True)]
    assert cost.get_gradient(X, LABELS, SCORES) == pytest.approx(sum(pulls))
    assert cost.get_cost(LABELS, SCORES) == pytest.approx(sum(cost.penalty(LABELS, SCORES)) / 46)


@every_cost
def test_far_scores_stay_finite(cost):
    y, s = np.array([1.0, 1, -1, -1, 1, -1]), np.array([-800.0, 800, -800, 800, -1e100, 1e100])
    assert np.isfinite([cost.penalty(y, s), cost.error_term(y, s)]).all()


def test_logistic_penalty_at_margin_minus_800():
    assert COSTS["logistic"].penalty(np.ones(1), np.array([-800.0])) == [1600]


@pytest.mark.parametrize(
    ("name", "y", "s", "r"),
    [("perceptron", 1, 0, 1), ("perceptron", -1, 0, -1), ("hinge", 1, 1, 0), ("hinge", -1, -1, 0)],
)
def test_kinks(name, y, s, r):
    assert COSTS[name].error_term(np.array([float(y)]), np.array([float(s)])) == [r]


def test_only_the_bug_keeps_pulling_on_a_sure_negative():
    y, s = np.array([-1.0]), np.array([-80.0])
    assert COSTS["sigmoid-mismatch"].error_term(y, s) == pytest.approx([-1])
    assert COSTS["sigmoid-mismatch"].penalty(y, s) == pytest.approx([-80])
    for fix in ("logistic", "sigmoid-01"):
        assert COSTS[fix].error_term(y, s) == pytest.approx([0])


def test_names_in_files_and_flags():
    assert [cost.name for cost in FOUR_COSTS] == ["widrow-hoff", "perceptron", "hinge", "logistic"]
    assert core.LogLikehood is core.LogLikelihood
    for name, class_name in {
        "widrow-hoff": "WidrowHoff",
        "perceptron": "SmoothedSurrogate",
        "hinge": "HingeLoss",
        "logistic": "LogLikelihood",
        "sigmoid-mismatch": "SigmoidMismatch",
        "sigmoid-01": "SigmoidZeroOne",
    }.items():
        assert class_name in core.__all__
        assert isinstance(COSTS[name], getattr(core, class_name))
        assert COSTS[name].class_name == class_name
