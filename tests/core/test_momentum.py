import warnings

import numpy as np
import pytest
from sklearn.base import clone

from losslab.core import SGD, DivergenceWarning, LogLikelihood, Momentum, NeuralNetwork
from losslab.core.runs.cost_list import COSTS

from .support import ERROR_TERMS, SQUARE, START, experiment_of, run_of, with_ones

X, Y = with_ones(SQUARE.points), SQUARE.labels


def by_hand(name, beta, epochs, size, l2):
    w, v = list(START), [0.0, 0.0, 0.0]
    for first in list(range(0, 20, size)) * epochs:
        v = [beta * part for part in v]
        for x, y in zip(X[first : first + size], Y[first : first + size], strict=True):
            r = ERROR_TERMS[name](y, sum(w[i] * x[i] for i in range(3)))
            v = [v[i] + r * x[i] - (l2 * w[i] if i else 0) for i in range(3)]
        w = [w[i] + 0.01 * v[i] for i in range(3)]
    return w, v


def test_the_reference_values():
    assert Momentum(max_iter=50).get_w(X, Y) == pytest.approx([-2.3715, 1.6095, 2.6777], abs=5e-5)
    logistic = Momentum(max_iter=100, cost_function=LogLikelihood())
    assert logistic.get_w(X, Y) == pytest.approx([-4.7138, 3.4771, 5.3356], abs=5e-5)


@pytest.mark.parametrize("size", [1, 7, 20])
@pytest.mark.parametrize("name", ERROR_TERMS)
def test_w_and_v_match_a_plain_loop_across_epochs(name, size):
    settings = {"batch_size": size, "shuffle": False, "l2": 0.1, "start": START, "beta": 0.8}
    run = run_of(SQUARE, algorithm="momentum", cost=name, epochs=30, **settings)
    assert run.states[-1] == pytest.approx(np.ravel(by_hand(name, 0.8, 30, size, 0.1)), abs=1e-10)


@pytest.mark.parametrize("cost", COSTS.values(), ids=COSTS)
def test_no_beta_is_plain_descent(cost):
    settings = {"max_iter": 20, "cost_function": cost, "batch_size": 3}
    assert Momentum(beta=0, **settings).get_w(X, Y).tolist() == SGD(**settings).get_w(X, Y).tolist()


@pytest.mark.parametrize("beta", [0.3, 0.9, 0.99])
def test_the_limit_parts_converging_from_diverging(beta):
    limit = experiment_of(SQUARE, "momentum", beta=beta).rate_limit
    assert limit == pytest.approx((1 + beta) * 0.06676, rel=1e-4)
    with warnings.catch_warnings(action="error"):
        below = Momentum(0.99 * limit, 5000, beta=beta).get_w(X, Y)
    assert below == pytest.approx(np.linalg.lstsq(X, Y)[0], abs=1e-6)
    with pytest.warns(DivergenceWarning):
        assert np.abs(Momentum(1.01 * limit, 5000, beta=beta).get_w(X, Y)).max() > 100


def test_gathering_speed_is_not_taken_for_divergence():
    run = run_of(SQUARE, algorithm="momentum", cost="sigmoid-mismatch", beta=0.9999, epochs=20_000)
    assert not run.stopped_early


@pytest.mark.parametrize("beta", [-0.1, 1, "0.9", np.nan])
def test_an_impossible_beta_is_refused(beta):
    with pytest.raises(ValueError, match="beta must be at least 0 and under 1"):
        Momentum(beta=beta).get_w(X, Y)


def test_scikit_learn_can_clone_it_and_set_its_beta():
    model = clone(NeuralNetwork(Momentum(max_iter=50, beta=0.1)))
    model.set_params(training_algorithm__beta=0.9).fit(SQUARE.points, Y)
    assert model.w_ == pytest.approx([-2.3715, 1.6095, 2.6777], abs=5e-5)
