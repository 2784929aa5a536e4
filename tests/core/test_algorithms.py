import warnings

import numpy as np
import pytest
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, Ridge, SGDClassifier
from sklearn.svm import SVC

from losslab.core import SGD, DivergenceWarning, PseudoInverse, include_bias
from losslab.core.algorithms import Problem
from losslab.core.runs.cost_list import COSTS
from losslab.core.support import descent

from .support import ERROR_TERMS, INCOMES, SQUARE, START, TWELVE, XOR, by_hand, with_ones

X, Y = with_ones(SQUARE.points), SQUARE.labels
FLOWERS = load_iris().data[:100]
SPECIES = np.repeat([-1.0, 1.0], 50)
STANDARD_FLOWERS = (FLOWERS - FLOWERS.mean(axis=0)) / FLOWERS.std(axis=0)
IRIS, IRIS_CM = with_ones(STANDARD_FLOWERS[:, [0, 2]]), with_ones(FLOWERS[:, [0, 2]])


def accuracy(X, y, w):
    return np.mean(np.where(X @ w > 0, 1, -1) == y)


def limit_of(sgd, X, y):
    return descent.rate_limit(sgd, sgd.problem(X, y))


def weights_of(model):
    return np.append(model.intercept_, model.coef_)


def test_the_bias_comes_first():
    assert include_bias([[2, 3], [4, 5]]).tolist() == [[1, 2, 3], [1, 4, 5]]


def test_defaults_are_widrow_hoff_in_full_batch_from_zero():
    expected = by_hand(SQUARE, "widrow-hoff", 0.01, 1000, start=(0, 0, 0))[-1]
    assert SGD().get_w(X, Y) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("name", "epochs", "weights", "correct"),
    [
        ("widrow-hoff", 10_000, [-2.1997, 1.3953, 2.5910], 0.95),
        ("perceptron", 1000, [-0.2200, 0.2037, 0.2667], 1),
        ("hinge", 10_000, [-12.1800, 11.3872, 12.6445], 1),
        ("logistic", 10_000, [-11.4406, 10.2174, 12.2341], 1),
        ("sigmoid-mismatch", 1000, [-61.1140, -27.2427, 23.3623], 0.65),
        ("sigmoid-01", 10_000, [-13.0248, 10.6956, 14.2927], 1),
    ],
)
def test_unit_square_reference_values(name, epochs, weights, correct):
    w = SGD(max_iter=epochs, cost_function=COSTS[name]).get_w(X, Y)
    assert w == pytest.approx(weights, abs=5e-5)
    assert accuracy(X, Y, w) == correct


@pytest.mark.parametrize(
    ("name", "correct"),
    [
        ("widrow-hoff", 1),
        ("perceptron", 1),
        ("hinge", 1),
        ("logistic", 1),
        ("sigmoid-mismatch", 0.91),
    ],
)
def test_iris_reference_accuracy(name, correct):
    assert accuracy(IRIS, SPECIES, SGD(cost_function=COSTS[name]).get_w(IRIS, SPECIES)) == correct


@pytest.mark.parametrize(
    ("X", "y", "weights", "limit"),
    [
        (X, Y, [-2.1997, 1.3953, 2.5910], 0.06676),
        (IRIS, SPECIES, [0, -0.1759, 1.1129], 0.01103),
        (IRIS_CM, SPECIES, [-0.7005, -0.2755, 0.7716], 0.000494),
    ],
)
def test_pseudo_inverse_and_rate_limit_reference_values(X, y, weights, limit):
    assert PseudoInverse().get_w(X, y) == pytest.approx(weights, abs=5e-5)
    assert limit_of(SGD(), X, y) == pytest.approx(limit, rel=1e-3)


@pytest.mark.parametrize("l2", [0, 0.1])
@pytest.mark.parametrize("batch_size", [None, 1, 7, 500])
@pytest.mark.parametrize("name", ERROR_TERMS)
def test_every_batch_size_follows_the_plain_loop(name, batch_size, l2):
    sgd = SGD(0.02, 30, COSTS[name], batch_size, shuffle=False, l2=l2, initial_weights=START)
    expected = by_hand(SQUARE, name, 0.02, 30, batch_size=batch_size, l2=l2)[-1]
    assert sgd.get_w(X, Y) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("name", "loss", "their_rate", "their_weights"),
    [
        ("widrow-hoff", "squared_error", 1, 1),
        ("hinge", "hinge", 1, 1),
        ("perceptron", "perceptron", 2, 1),
        ("sigmoid-01", "log_loss", 1, 1),
        ("logistic", "log_loss", 4, 2),
    ],
)
def test_one_point_at_a_time_matches_scikit_learn(name, loss, their_rate, their_weights):
    start = np.array([0.3, -0.7, 0.2])
    ours = SGD(0.013, 40, COSTS[name], 1, shuffle=False, initial_weights=start).get_w(X, Y)
    theirs = SGDClassifier(
        loss,
        penalty=None,
        learning_rate="constant",
        eta0=0.013 * their_rate,
        shuffle=False,
        tol=None,
        max_iter=40,
    )
    theirs.fit(X[:, 1:].copy(), Y, start[1:] * their_weights, start[:1] * their_weights)
    assert ours * their_weights == pytest.approx(weights_of(theirs), abs=1e-12)


@pytest.mark.parametrize(("l2", "oracle"), [(0, LinearRegression()), (0.3, Ridge(alpha=30))])
def test_pseudo_inverse_matches_least_squares(l2, oracle):
    w = PseudoInverse(l2).get_w(with_ones(FLOWERS), SPECIES)
    assert w == pytest.approx(weights_of(oracle.fit(FLOWERS, SPECIES)))


def test_widrow_hoff_with_l2_walks_to_the_ridge_answer():
    ridge = Ridge(alpha=20 * 0.1).fit(SQUARE.points, Y)
    assert SGD(max_iter=3000, l2=0.1).get_w(X, Y) == pytest.approx(weights_of(ridge))


def test_only_with_l2_is_hinge_the_maximum_margin_line():
    X, y = with_ones(TWELVE.points), TWELVE.labels
    svm = weights_of(SVC(kernel="linear", C=1 / (12 * 0.1)).fit(TWELVE.points, y))
    hinge = SGD(0.001, 20_000, COSTS["hinge"], l2=0.1, initial_weights=(0, 5, 1))
    assert hinge.get_w(X, y) == pytest.approx(svm, abs=0.004)
    alone = hinge.set_params(l2=0, max_iter=2000).get_w(X, y)
    assert min(y * (X @ alone)) >= 1
    assert alone[1] / alone[2] > 2 * svm[1] / svm[2]


def test_sigmoid_01_at_four_times_the_rate_is_twice_logistic():
    logistic = SGD(0.01, cost_function=COSTS["logistic"]).get_w(X, Y)
    assert SGD(0.04, cost_function=COSTS["sigmoid-01"]).get_w(X, Y) == pytest.approx(2 * logistic)


@pytest.mark.parametrize(
    ("X", "y"),
    [(with_ones(TWELVE.points), TWELVE.labels), (with_ones(STANDARD_FLOWERS), SPECIES)],
)
def test_the_bug_does_not_always_cost_accuracy(X, y):
    assert accuracy(X, y, SGD(cost_function=COSTS["sigmoid-mismatch"]).get_w(X, y)) == 1


class CourseCost:
    @staticmethod
    def get_cost(y, y_pred):
        return np.mean((y - np.tanh(y_pred)) ** 2)

    @staticmethod
    def get_gradient(X, y, y_pred):
        return X.T @ (y - np.tanh(y_pred))


@pytest.mark.parametrize("batch_size", [None, 1])
@pytest.mark.parametrize("cost", [CourseCost, CourseCost()], ids=["class", "instance"])
def test_a_cost_with_two_static_methods_trains(cost, batch_size):
    w = SGD(0.01, 50, cost, batch_size, shuffle=False, initial_weights=START).get_w(X, Y)
    assert w == pytest.approx(by_hand(SQUARE, "logistic", 0.01, 50, batch_size=batch_size)[-1])


def test_the_seed_decides_the_order():
    one, again, other = (
        SGD(max_iter=5, batch_size=1, random_state=seed).get_w(X, Y).tolist() for seed in (3, 3, 4)
    )
    assert one == again != other


def test_training_leaves_its_arguments_alone():
    points, labels, start = X.copy(), Y.copy(), np.array(START)
    SGD(max_iter=3, batch_size=4, l2=0.1, initial_weights=start).get_w(points, labels)
    assert (points == X).all() and (labels == Y).all() and tuple(start) == START


@pytest.mark.parametrize(
    "sgd", [SGD(0.0668, 50), SGD(1.0), SGD(1e300), SGD(5.0, batch_size=1)], ids=repr
)
def test_divergence_warns_and_keeps_finite_weights(sgd):
    with pytest.warns(DivergenceWarning):
        assert np.isfinite(sgd.get_w(X, Y)).all()


@pytest.mark.filterwarnings("error")
def test_just_under_the_limit_converges():
    assert SGD(0.066, 3000).get_w(X, Y) == pytest.approx([-2.1997, 1.3953, 2.5910], abs=5e-5)


@pytest.mark.filterwarnings("error")
def test_a_run_that_never_moves_does_not_diverge_above_the_limit():
    assert SGD(10.0).get_w(with_ones(XOR.points), XOR.labels).tolist() == [0, 0, 0]


@pytest.mark.filterwarnings("error")
def test_large_weights_are_not_divergence():
    w = SGD(cost_function=COSTS["perceptron"]).get_w(with_ones(INCOMES.points), INCOMES.labels)
    assert np.abs(w).max() > 100


def test_the_limit_is_known_for_full_batch_widrow_hoff_only():
    assert limit_of(SGD(batch_size=4), X, Y) is None
    assert limit_of(SGD(cost_function=COSTS["logistic"]), X, Y) is None


def test_a_subclass_inherits_no_limit():
    class Clipped(SGD):
        def direction(self, pull, kept):
            return np.clip(pull, -0.01, 0.01)

    assert limit_of(Clipped(), X, Y) is None
    with warnings.catch_warnings(action="error"):
        assert accuracy(X, Y, Clipped(1.0).get_w(X, Y)) >= 0.9


@pytest.mark.parametrize("scale", [1e-12, 1e12])
def test_pseudo_inverse_keeps_a_feature_of_any_size(scale):
    w = PseudoInverse().get_w(X * [1, scale, 1], Y)
    assert w * [1, scale, 1] == pytest.approx([-2.1997, 1.3953, 2.5910], abs=5e-5)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("learning_rate", 0),
        ("learning_rate", float("nan")),
        ("max_iter", -1),
        ("max_iter", 2.5),
        ("batch_size", 0),
        ("l2", -1),
        ("decay", -1),
        ("balanced", "yes"),
        ("initial_weights", [0, 1]),
        ("random_state", -1),
    ],
)
def test_a_bad_argument_is_named(name, value):
    with pytest.raises(ValueError, match=name):
        SGD(batch_size=4).set_params(**{name: value}).get_w(X, Y)


@pytest.mark.parametrize("algorithm", [SGD(), PseudoInverse()], ids=["sgd", "pinv"])
@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [(X, Y * np.nan, "finite"), (X, Y[1:], "n labels"), (X * np.inf, Y, "finite")],
)
def test_both_algorithms_refuse_bad_data(algorithm, X, y, cause):
    with pytest.raises(ValueError, match=cause):
        algorithm.get_w(X, y)


def test_a_cost_of_margins_needs_labels_of_plus_or_minus_one():
    with pytest.raises(ValueError, match="Labels must be -1 or"):
        SGD(cost_function=COSTS["hinge"]).get_w(X, Y > 0)


@pytest.mark.parametrize("size", [1, 4, 7, None])
@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
def test_each_update_takes_the_rows_of_its_epochs_seeded_order(size, layout):
    sgd, points, w = SGD(0.01, 5, batch_size=size, random_state=3), layout(X), np.zeros(3)
    updates = sgd.updates(sgd.problem(points, Y), w, {}, first_epoch=2)
    for epoch in (2, 3, 4):
        order = np.random.RandomState([3, epoch]).permutation(20)
        for rows in np.split(order, range(size or 20, 20, size or 20)):
            w = w + 0.01 * points[rows].T @ (Y[rows] - points[rows] @ w)
            assert next(updates) == pytest.approx(w, rel=1e-12)
    assert next(updates, None) is None


@pytest.mark.parametrize("size", [1, 2])
def test_a_long_epoch_visits_every_point_once_in_its_order(size):
    seen = []

    class Noting:
        def get_gradient(self, X, y, y_pred):
            seen.extend(X[:, 0])
            return np.zeros(1)

    sgd = SGD(max_iter=1, batch_size=size, random_state=4)
    list(sgd.updates(Problem(np.arange(2051.0)[:, None], np.ones(2051), Noting()), np.zeros(1), {}))
    assert seen == np.random.RandomState([4, 0]).permutation(2051).tolist()
