import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import check_estimator

from losslab.core import (
    SGD,
    DivergenceWarning,
    HingeLoss,
    LogLikelihood,
    NeuralNetwork,
    PseudoInverse,
)

from .support import SQUARE, XOR

TUMOURS = load_breast_cancer(return_X_y=True)


@pytest.mark.filterwarnings("ignore::core.DivergenceWarning")
@pytest.mark.parametrize("algorithm", [PseudoInverse(), SGD(0.005)], ids=["pinv", "sgd"])
def test_scikit_learn_accepts_the_estimator(algorithm):
    results = check_estimator(NeuralNetwork(algorithm), on_skip=None)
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


@pytest.mark.parametrize(("labels", "cause"), [([0, 1, 2, 0], "binary"), ([1] * 4, "one class")])
def test_exactly_two_classes_are_needed(labels, cause):
    with pytest.raises(ValueError, match=cause):
        NeuralNetwork().fit(XOR.points, labels)


def test_a_diverging_fit_warns_and_stays_finite():
    with pytest.warns(DivergenceWarning):
        assert np.isfinite(NeuralNetwork().fit(*TUMOURS).w_).all()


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
