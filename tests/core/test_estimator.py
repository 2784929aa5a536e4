import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.datasets import load_breast_cancer, load_iris, make_blobs
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import get_tags
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.estimator_checks import check_estimator

from losslab.core import (
    SGD,
    DivergenceWarning,
    HingeLoss,
    LogLikelihood,
    Momentum,
    NeuralNetwork,
    PseudoInverse,
    SigmoidZeroOne,
    WidrowHoff,
    include_bias,
)

from .support import SQUARE, XOR, by_hand

TUMOURS = load_breast_cancer(return_X_y=True)
IRIS = load_iris()
PETALS, SPECIES = StandardScaler().fit_transform(IRIS.data[:, 2:]), IRIS.target_names[IRIS.target]


@pytest.mark.filterwarnings("error::losslab.core.DivergenceWarning")
@pytest.mark.parametrize(
    "algorithm",
    [None, SGD(), SGD(cost_function=LogLikelihood())],
    ids=["default", "sgd", "log"],
)
@pytest.mark.slow
def test_scikit_learn_accepts_the_estimator(algorithm):
    results = check_estimator(NeuralNetwork(algorithm), on_skip=None)
    assert get_tags(NeuralNetwork(algorithm)).classifier_tags.multi_class
    assert sum(result["status"] == "passed" for result in results) > 40


def test_any_two_labels():
    words = np.where(SQUARE.labels > 0, "yes", "no")
    network = NeuralNetwork(training_algorithm=SGD(max_iter=10_000, cost_function=LogLikelihood()))
    assert network.fit(SQUARE.points, words).w_ == pytest.approx(
        [-11.4406, 10.2174, 12.2341], abs=5e-5
    )
    assert network.classes_.tolist() == ["no", "yes"]
    assert network.predict([[0, 0], [1, 1]]).tolist() == ["no", "yes"]


def test_a_score_of_zero_predicts_the_first_class():
    network = NeuralNetwork(PseudoInverse()).fit(XOR.points, XOR.labels)
    assert network.predict(XOR.points).tolist() == [-1] * 4


def test_one_class_is_refused():
    with pytest.raises(ValueError, match="one class"):
        NeuralNetwork().fit(XOR.points, [1] * 4)


def test_each_of_three_species_has_a_column_of_least_squares():
    network = NeuralNetwork().fit(PETALS, SPECIES)
    columns = [[-0.3333, -0.8844, 0.0149], [-0.3333, 1.1413, -0.9877], [-0.3333, -0.2569, 0.9728]]
    assert network.w_ == pytest.approx(np.transpose(columns), abs=5e-5)
    assert np.column_stack([network.intercept_, network.coef_]).tolist() == network.w_.T.tolist()
    assert Counter(SPECIES[network.predict(PETALS) != SPECIES])["versicolor"] == 24


@pytest.mark.parametrize(("cost", "wrong"), [(WidrowHoff, 34), (HingeLoss, 8), (LogLikelihood, 6)])
def test_descent_on_three_species(cost, wrong):
    network = NeuralNetwork(SGD(0.003, 1000, cost())).fit(PETALS, SPECIES)
    assert (network.predict(PETALS) != SPECIES).sum() == wrong
    assert network.history_.shape == (1001, 3, 3)


def test_many_classes_agree_with_scikit_learns_one_against_the_rest():
    X, y = make_blobs(90, 4, centers=9, cluster_std=4, random_state=0)
    X, seeded = StandardScaler().fit_transform(X), np.random.RandomState(4)
    network = NeuralNetwork(SGD(0.01, 20, LogLikelihood(), 8, random_state=seeded))
    reference = OneVsRestClassifier(network).fit(X, y)
    network.fit(X, y)
    assert network.decision_function(X) == pytest.approx(reference.decision_function(X))
    assert network.predict_proba(X) == pytest.approx(reference.predict_proba(X))
    assert network.predict_proba(1e6 * X).sum(axis=1) == pytest.approx(1)


def test_classes_that_diverge_at_different_epochs_keep_their_last_weights():
    with pytest.warns(DivergenceWarning):
        network = NeuralNetwork(SGD(0.008)).fit(PETALS, SPECIES)
        alone = [NeuralNetwork(SGD(0.008)).fit(PETALS, one == SPECIES) for one in network.classes_]
    assert len({len(each.history_) for each in alone}) > 1
    assert network.w_.T.tolist() == [each.w_.tolist() for each in alone]


def test_a_diverging_fit_warns_and_stays_finite():
    with pytest.warns(DivergenceWarning):
        assert np.isfinite(NeuralNetwork(SGD(0.01)).fit(*TUMOURS).w_).all()


def standardised(count):
    X = np.random.RandomState(0).normal(size=(count, 2))
    return X, np.sign(X @ (1, -2) + 0.3)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "algorithm",
    [SGD(), Momentum(), SGD(batch_size=450), SGD(l2=1.0), SGD(balanced=True), SGD(decay=1e-4)],
    ids=["plain", "momentum", "batches", "l2", "balanced", "decay"],
)
def test_where_no_rate_was_given_one_that_converges_is_taken_and_named(algorithm, caplog):
    X, y = standardised(900)
    network = clone(NeuralNetwork(algorithm)).fit(X, y)
    weighting = compute_sample_weight("balanced" if algorithm.balanced else None, y)
    best = Ridge(alpha=900 * algorithm.l2).fit(X, y, weighting)
    assert network.w_ == pytest.approx([best.intercept_, *best.coef_], abs=0.03)
    assert network.learning_rate_ < 0.01
    assert network.training_algorithm.learning_rate == "auto"
    assert f"learning_rate={network.learning_rate_:g}" in caplog.text
    told = clone(network).set_params(training_algorithm__learning_rate=network.learning_rate_)
    assert told.fit(X, y).w_.tolist() == network.w_.tolist()


def test_a_given_rate_is_never_changed_and_the_courses_stays_where_it_works(caplog):
    with pytest.warns(DivergenceWarning):
        assert NeuralNetwork(SGD(0.01)).fit(*standardised(900)).learning_rate_ == 0.01
    assert NeuralNetwork(SGD()).fit(*standardised(100)).learning_rate_ == 0.01
    assert caplog.text == ""


def test_a_grid_over_l2_works_on_a_plain_network():
    plain, (X, y) = NeuralNetwork(), standardised(60)
    search = GridSearchCV(plain, {"training_algorithm__l2": [0.5]}, cv=2).fit(X, y)
    assert search.best_estimator_.coef_[0] == pytest.approx(Ridge(alpha=30).fit(X, y).coef_)
    assert plain.training_algorithm is None


def test_cross_validation_of_a_pipeline():
    pipeline = make_pipeline(StandardScaler(), NeuralNetwork(SGD(0.001, 200, LogLikelihood())))
    assert cross_val_score(pipeline, *TUMOURS, cv=3).min() > 0.95


def test_grid_search_reaches_into_the_algorithm():
    algorithm = SGD(0.001, 100, LogLikelihood())
    grid = {
        "neuralnetwork__training_algorithm__max_iter": [0, 100],
        "neuralnetwork__training_algorithm__cost_function": [HingeLoss(), LogLikelihood()],
    }
    search = GridSearchCV(make_pipeline(StandardScaler(), NeuralNetwork(algorithm)), grid, cv=3)
    scores = search.fit(*TUMOURS).cv_results_["mean_test_score"]
    assert len(set(scores)) == 3  # with no epochs, the cost makes no difference
    assert search.best_estimator_[-1].training_algorithm.max_iter == 100
    assert isinstance(algorithm.cost_function, LogLikelihood)


def test_an_unknown_nested_parameter_is_refused():
    with pytest.raises(ValueError, match="speed"):
        NeuralNetwork(SGD()).set_params(training_algorithm__speed=1)


def test_importing_core_loads_neither_qt_nor_scikit_learn():
    program = "import sys, main; from losslab.core.scenes import frame, edits; print(*sys.modules)"
    root = Path(__file__).parents[2]
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=root, text=True).split()
    assert "losslab.core.algorithms" in loaded
    assert not {"PySide6", "pyqtgraph", "sklearn"} & set(loaded)


@pytest.mark.filterwarnings("error")
def test_the_default_is_least_squares_and_copes_with_200_standardised_points():
    X = np.random.RandomState(0).normal(size=(200, 2))
    y = np.sign(X @ (1, -2) + 0.3)
    network, reference = NeuralNetwork().fit(X, y), LinearRegression().fit(X, y)
    assert network.coef_ == pytest.approx(reference.coef_[np.newaxis])
    assert network.intercept_ == pytest.approx([reference.intercept_])
    assert network.history_.tolist() == [network.w_.tolist()]


def test_the_history_is_the_start_and_then_each_epoch():
    algorithm = SGD(max_iter=300, batch_size=5, shuffle=False, initial_weights=(0, -1, 0.5))
    network = NeuralNetwork(algorithm).fit(SQUARE.points, SQUARE.labels)
    expected = by_hand(SQUARE, "widrow-hoff", 0.01, 300, batch_size=5)[::4]
    assert network.history_ == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("cost", [LogLikelihood(), SigmoidZeroOne])
def test_probabilities_match_logistic_regression_and_can_be_scored(cost):
    X, y = StandardScaler().fit_transform(TUMOURS[0][:, :2]), TUMOURS[1]
    network = NeuralNetwork(SGD(0.003, 2000, cost))
    expected = LogisticRegression(C=1e12, tol=1e-10).fit(X, y).predict_proba(X)
    assert network.fit(X, y).predict_proba(X) == pytest.approx(expected, abs=1e-5)
    assert -0.35 < cross_val_score(network, X, y, cv=3, scoring="neg_log_loss").mean() < 0


def test_a_cost_with_no_probabilities_offers_none():
    assert not hasattr(NeuralNetwork(), "predict_proba")
    assert not hasattr(NeuralNetwork(SGD(cost_function=HingeLoss())), "predict_proba")


@pytest.mark.parametrize("algorithm", [PseudoInverse(), SGD(0.03, 3000)], ids=["pinv", "sgd"])
@pytest.mark.parametrize("shape", [(20,), (20, 1), (20, 4)], ids=str)
def test_least_squares_takes_real_targets_in_any_number_of_columns(algorithm, shape):
    X, y = include_bias(SQUARE.points), np.random.RandomState(1).normal(size=shape)
    assert algorithm.get_w(X, y) == pytest.approx(np.linalg.lstsq(X, y)[0], abs=1e-8)


def test_a_cost_can_be_called_on_its_class_as_in_the_course():
    X, (y, scores) = include_bias(SQUARE.points), np.random.RandomState(1).normal(size=(2, 20, 4))
    assert WidrowHoff.get_gradient(X, y, scores) == pytest.approx(X.T @ (y - scores))
    assert WidrowHoff.get_gradient(WidrowHoff(), X, y, scores) == pytest.approx(X.T @ (y - scores))
    assert WidrowHoff.get_cost(y=y, y_pred=scores) == pytest.approx(np.mean((y - scores) ** 2))


class OnePoint(SGD):
    def __init__(self, *arguments, patience=3, **settings):
        super().__init__(*arguments, batch_size=1, **settings)
        self.patience = patience


def test_a_clone_of_a_subclass_keeps_the_settings_that_it_hands_on():
    network = NeuralNetwork(OnePoint(max_iter=7, patience=5, l2=0.5))
    copy = clone(
        clone(network).set_params(training_algorithm__learning_rate=0.2)
    ).training_algorithm
    assert (copy.max_iter, copy.patience, copy.l2, copy.learning_rate) == (7, 5, 0.5, 0.2)
    assert copy.batch_size == 1
    assert clone(OnePoint(0.3, 9)).get_params() == {
        "learning_rate": 0.3,
        "max_iter": 9,
        "patience": 3,
    }
