"""What the library says about a cost that a student wrote."""

import inspect
import re

import numpy as np
import pytest
from scipy.special import expit

from losslab.core import SGD, CostFunction, NeuralNetwork
from losslab.core.data.catalogue import built_in
from losslab.core.verdicts.cost_probe import Probe

from .plain_python import cases_in, plain_weights
from .support import SQUARE


def fit(cost):
    return NeuralNetwork(SGD(max_iter=5, cost_function=cost)).fit(SQUARE.points, SQUARE.labels)


def cost_with(gradient, cost=None):
    methods = {"get_gradient": gradient} | ({"get_cost": cost} if cost else {})
    return type("Mine", (CostFunction,), {name: staticmethod(f) for name, f in methods.items()})


def found_by_probe(gradient, cost):
    probe = Probe(cost_with(gradient, cost)(), 3)
    return probe.wrong_way() or probe.mismatch()


def hinge(y, s):
    return np.sum(np.maximum(0, 1 - y * s))


@pytest.mark.parametrize(
    ("gradient", "words"),
    [
        (lambda X, y, s: None, "returns nothing. Is a return missing"),
        (
            lambda X, y, s: np.sum(y - s),
            "returns one number, and must return one for each of the 3",
        ),
        (lambda X, y, s: y - s, r"returns the shape \(n,\) for n points"),
        (lambda X, y, s: (X.T @ (y - s))[:, None], r"returns the shape \(3, 1\)"),
        (lambda X, y, s: list(X.T @ (y - s)), "returns a list"),
        (lambda X, y, s: X @ (y - s), "fails on an X of 20 × 3"),
    ],
)
def test_a_gradient_that_cannot_train_is_refused_with_its_class_and_line(gradient, words):
    line = inspect.getsourcelines(gradient)[1]
    with pytest.raises(ValueError, match=rf"^Mine, line {line}: get_gradient {words}"):
        fit(cost_with(gradient))


@pytest.mark.parametrize(
    ("gradient", "cost", "words"),
    [
        (lambda X, y, s: X.T @ (s - y), None, "the sign is flipped"),
        (
            lambda X, y, s: X.T @ (y - expit(s)),
            None,
            "y = −1 the error term can never reach 0: it stays near −1",
        ),
        (lambda X, y, s: X.T @ (y - np.tanh(s)), hinge, "the gradient does not descend get_cost"),
        (lambda X, y, s: X.T @ (y - s), lambda y, s: None, "get_cost returns no number"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_a_mistake_that_still_trains_is_left_to_the_apps_probe(gradient, cost, words):
    assert fit(cost_with(gradient, cost)).w_.any()
    assert re.search(rf"^Mine, line \d+: .*{words}", str(found_by_probe(gradient, cost)))


def test_the_library_calls_a_cost_only_to_train():
    def noisy(X, y, s):
        from numpy.random import normal

        return X.T @ (y - s) + normal(size=3)

    np.random.seed(0)
    X, expected = np.column_stack([np.ones(20), SQUARE.points]), np.zeros(3)
    for _ in range(5):
        expected = expected + 0.01 * noisy(X, SQUARE.labels, X @ expected)
    np.random.seed(0)
    assert fit(cost_with(noisy)).w_ == pytest.approx(expected)


def test_a_missing_self_is_named_with_its_line():
    class Mine:
        def get_gradient(X, y, y_pred):
            return X.T @ (y - y_pred)

    line = inspect.getsourcelines(Mine.get_gradient)[1]
    with pytest.raises(ValueError, match=rf"^Mine, line {line}: write get_gradient\(self, X"):
        fit(Mine)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("gradient", "cost"),
    [
        (lambda X, y, s: X.T @ (y - s), lambda y, s: np.mean((y - s) ** 2)),
        (lambda X, y, s: X.T @ (y - np.sign(s)), lambda y, s: np.sum(np.maximum(0, -y * s))),
        (lambda X, y, s: X.T @ (y * (y * s < 1)), hinge),
        (lambda X, y, s: X.T @ (y - np.tanh(s)), None),
        (lambda X, y, s: X.T @ (y * np.exp(-y * s)) / len(y), lambda y, s: np.mean(np.exp(-y * s))),
    ],
)
def test_a_sound_cost_draws_no_remark(gradient, cost):
    assert cost is None or found_by_probe(gradient, cost) is None
    assert fit(cost_with(gradient, cost)).w_.any()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "name", [n for n, c in cases_in("correct").items() if "class A" not in c.text]
)
def test_the_library_neither_refuses_nor_disturbs_a_correct_cost(name):
    case, names = cases_in("correct")[name], {}
    exec(case.text, names)
    data, sgd = built_in(case.data), SGD(case.flag("--rate", 0.01), 1000, names["C"])
    w = NeuralNetwork(sgd).fit(data.points, data.labels).w_
    assert w == pytest.approx(plain_weights("correct")[name], rel=1e-9)


@pytest.mark.filterwarnings("error")
def test_a_gradient_on_a_scale_of_its_own_is_not_taken_for_a_blow_up():
    huge = SGD(1e-11, 50, cost_with(lambda X, y, s: 1e9 * X.T @ (y - s)))
    w, plain = (
        NeuralNetwork(a).fit(SQUARE.points, SQUARE.labels).w_ for a in (huge, SGD(0.01, 50))
    )
    assert w == pytest.approx(plain)
