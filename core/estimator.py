"""The recipe as a scikit-learn classifier."""

from copy import deepcopy
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .algorithms import SGD, PseudoInverse, TrainingAlgorithm, include_bias
from .models import Model, Neuron
from .support.arrays import Floats
from .support.stability import probabilities


class NeuralNetwork(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A classifier for any labels: one neuron, or the model that its algorithm is given.

    With K > 2 labels, each is trained against the rest, and the highest score wins.

    Parameters
    ----------
    training_algorithm : TrainingAlgorithm, optional
        `PseudoInverse()` by default.

    Attributes
    ----------
    w_ : array
        The weights, bias first. With K > 2 labels it has a column for each.
    history_ : array
        The weights at the start, and after each epoch.
    classes_ : array
        The sorted labels. Two are taken as −1 and +1.
    learning_rate_ : float, list or None
        The rate that was used.

    Examples
    --------
    >>> X, xor = [[0, 0], [0, 1], [1, 0], [1, 1]], ["no", "yes", "yes", "no"]
    >>> NeuralNetwork(SGD(0.1, model=HiddenLayer(4))).fit(X, xor).score(X, xor)
    1.0
    """

    def __init__(self, training_algorithm: TrainingAlgorithm | None = None) -> None:
        self.training_algorithm = training_algorithm

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        classes, positions = np.unique(labels, return_inverse=True)
        if len(classes) < 2:
            raise ValueError("Two classes are needed, and y has one class.")
        algorithm = PseudoInverse() if self.training_algorithm is None else self.training_algorithm
        X = include_bias(points)
        if len(classes) == 2:
            y = np.where(positions == 1, 1.0, -1.0)
            self.history_, self.learning_rate_ = _train(algorithm, X, y)
        else:
            self.history_, self.learning_rate_ = _train_each_class(algorithm, X, positions)
        self.w_ = self.history_[-1].copy()
        self.classes_ = classes
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """Return each point's score, with a column for each of more than two classes."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return self._model().scores(include_bias(points), np.transpose(self.w_)).T

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """Return the second class where s > 0, or of several, the first with the highest score."""
        scores = self.decision_function(X)
        positions = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        predicted: NDArray[Any] = self.classes_[positions]
        return predicted

    @property
    def coef_(self) -> Floats:
        """One neuron's weights without the bias, with a row for each class that has a neuron."""
        return self._neurons()[:, 1:]

    @property
    def intercept_(self) -> Floats:
        return self._neurons()[:, 0]

    def _neurons(self) -> Floats:
        check_is_fitted(self)
        if not self._model().linear:
            raise AttributeError("A hidden layer has no coef_ or intercept_: see w_.")
        return np.atleast_2d(np.transpose(self.w_))

    def _model(self) -> Model:
        model = getattr(self.training_algorithm, "model", None)
        return model if isinstance(model, Model) else Neuron()

    def _log_odds(self) -> float:
        return getattr(getattr(self.training_algorithm, "cost_function", None), "log_odds", 0.0)

    @available_if(_log_odds)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """Return for each point the probability of each of `classes_`. Only some costs give one."""
        odds = self._log_odds() * self.decision_function(X)
        return probabilities(np.column_stack([-odds, odds]) if odds.ndim == 1 else odds)

    def set_params(self, **params: Any) -> Self:
        # A grid over `training_algorithm__l2` needs an algorithm to set it on.
        if self.training_algorithm is None and params:
            self.training_algorithm = PseudoInverse()
        super().set_params(**params)
        return self


def _train(algorithm: TrainingAlgorithm, X: Floats, y: Floats) -> tuple[Floats, Any]:
    """Return the history and the rate. Of any other `get_w`, only the result can be known."""
    if isinstance(algorithm, SGD) and type(algorithm).get_w is SGD.get_w:
        trained = algorithm.train(algorithm.problem(X, y))
        return trained.history, trained.rate
    return np.array([algorithm.get_w(X, y)]), None


def _train_each_class(algorithm: TrainingAlgorithm, X: Floats, classes: Any) -> tuple[Floats, Any]:
    histories, rates = [], []
    for one in np.unique(classes):
        # Each gets a copy, so that none starts from what another has left behind.
        history, rate = _train(deepcopy(algorithm), X, np.where(classes == one, 1.0, -1.0))
        histories.append(history)
        rates.append(rate)
    # A class that diverged keeps its last sound weights.
    epochs = np.arange(max(map(len, histories)))
    return np.stack([each.take(epochs, axis=0, mode="clip") for each in histories], axis=-1), rates
