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
from .costs import softplus
from .support.arrays import Floats


class NeuralNetwork(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """One neuron, for any two labels, trained by `training_algorithm` or else the pseudo-inverse.

    After `fit`, `w_` holds the weights, bias first, and `classes_` the labels taken as −1 and +1.
    `history_` has a row for the start and for each epoch, or just `w_` where there are no epochs.

    With K > 2 labels, each has a neuron that is trained against the rest, and the highest score
    wins. Then `w_` is d × K, and so is each row of `history_`.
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
        rows = include_bias(points)
        if len(classes) == 2:
            self.w_, self.history_ = _trained(algorithm, rows, 2.0 * positions - 1.0)
        else:
            # A copy for each class, so that none starts from what another has left behind.
            each = (np.where(positions == one, 1.0, -1.0) for one in range(len(classes)))
            runs = [_trained(deepcopy(algorithm), rows, signs)[1] for signs in each]
            # A run that diverged keeps its last sound weights.
            epochs = np.arange(max(map(len, runs)))
            self.history_ = np.stack([run.take(epochs, 0, mode="clip") for run in runs], axis=-1)
            self.w_ = self.history_[-1].copy()
        self.classes_ = classes
        return self

    @property
    def coef_(self) -> Floats:
        """The weights without the bias: one row, or with more than two classes, one for each."""
        check_is_fitted(self)
        return np.atleast_2d(np.transpose(self.w_))[:, 1:]

    @property
    def intercept_(self) -> Floats:
        check_is_fitted(self)
        return np.atleast_2d(np.transpose(self.w_))[:, 0]

    def _log_odds(self) -> float:
        return getattr(getattr(self.training_algorithm, "cost_function", None), "log_odds", 0.0)

    @available_if(_log_odds)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """For each point, the probability of each of `classes_`. Only some costs give one."""
        odds = self._log_odds() * self.decision_function(X)
        if odds.ndim == 1:
            return np.asarray(np.exp(-softplus(np.column_stack([odds, -odds]))))
        # Each class's own probability, scaled to add up to 1. As logarithms, none can vanish.
        logs = -softplus(-odds)
        return np.asarray(np.exp(logs - np.logaddexp.reduce(logs, axis=1, keepdims=True)))

    def decision_function(self, X: ArrayLike) -> Floats:
        """The score s = w·x of each point, with a column for each of more than two classes."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return np.asarray(include_bias(points) @ self.w_)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The second class where s > 0, or of several, the first with the highest score."""
        scores = self.decision_function(X)
        positions = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        predicted: NDArray[Any] = self.classes_[positions]
        return predicted


def _trained(algorithm: TrainingAlgorithm, X: Floats, y: Floats) -> tuple[Floats, Floats]:
    """The weights, and their history."""
    if isinstance(algorithm, SGD) and type(algorithm).get_w is SGD.get_w:
        history = np.vstack(list(algorithm.weights_by_epoch(X, y)))
        return history[-1].copy(), history
    w = algorithm.get_w(X, y)
    return w, np.array([w])
