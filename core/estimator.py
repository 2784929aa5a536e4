"""The recipe as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.metaestimators import available_if
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .algorithms import SGD, PseudoInverse, TrainingAlgorithm, include_bias
from .arrays import Floats
from .costs import softplus


class NeuralNetwork(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """One neuron, for any two labels, trained by `training_algorithm` or else the pseudo-inverse.

    After `fit`, `w_` holds the weights, bias first, and `classes_` the labels taken as −1 and +1.
    `history_` has a row for the start and for each epoch, or just `w_` where there are no epochs.
    """

    def __init__(self, training_algorithm: TrainingAlgorithm | None = None) -> None:
        self.training_algorithm = training_algorithm

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        points, labels = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(labels)
        classes, positions = np.unique(labels, return_inverse=True)
        if len(classes) > 2:
            raise ValueError(
                f"Only binary classification is supported: y has {len(classes)} classes."
            )
        if len(classes) < 2:
            raise ValueError("Two classes are needed, and y has one class.")
        algorithm = PseudoInverse() if self.training_algorithm is None else self.training_algorithm
        rows, signs = include_bias(points), 2.0 * positions - 1.0
        if isinstance(algorithm, SGD) and type(algorithm).get_w is SGD.get_w:
            self.history_ = np.vstack(list(algorithm.weights_by_epoch(rows, signs)))
            self.w_ = self.history_[-1].copy()
        else:
            self.w_ = algorithm.get_w(rows, signs)
            self.history_ = np.array([self.w_])
        self.classes_ = classes
        return self

    @property
    def coef_(self) -> Floats:
        """The weights without the bias, as one row."""
        check_is_fitted(self)
        return np.asarray(self.w_)[np.newaxis, 1:]

    @property
    def intercept_(self) -> Floats:
        check_is_fitted(self)
        return np.asarray(self.w_)[:1]

    def _log_odds(self) -> float:
        return getattr(getattr(self.training_algorithm, "cost_function", None), "log_odds", 0.0)

    @available_if(_log_odds)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: ArrayLike) -> Floats:
        """For each point, the probability of each of `classes_`. Only some costs give one."""
        odds = self._log_odds() * self.decision_function(X)
        probabilities: Floats = np.exp(-softplus(np.column_stack([odds, -odds])))
        return probabilities

    def decision_function(self, X: ArrayLike) -> Floats:
        """The score s = w·x of each point."""
        check_is_fitted(self)
        points = validate_data(self, X, dtype=np.float64, reset=False)
        return np.asarray(include_bias(points) @ self.w_)

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The second class where s > 0, and the first elsewhere."""
        positive = self.decision_function(X) > 0
        predicted: NDArray[Any] = self.classes_[positive.astype(int)]
        return predicted

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
