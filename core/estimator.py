"""The recipe as a scikit-learn classifier."""

from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from .algorithms import SGD, TrainingAlgorithm, include_bias
from .arrays import Floats


class NeuralNetwork(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """One neuron, for any two labels, trained by `training_algorithm` (by default `SGD()`).

    After `fit`, `w_` holds the weights, bias first, and `classes_` the labels taken as −1 and +1.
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
        algorithm = SGD() if self.training_algorithm is None else self.training_algorithm
        self.w_ = algorithm.get_w(include_bias(points), 2.0 * positions - 1.0)
        self.classes_ = classes
        return self

    def decision_function(self, X: ArrayLike) -> Floats:
        """The score s = w·x of each point."""
        check_is_fitted(self)
        return include_bias(validate_data(self, X, dtype=np.float64, reset=False)) @ self.w_

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        """The second class where s > 0, and the first elsewhere."""
        positive = self.decision_function(X) > 0
        predicted: NDArray[Any] = self.classes_[positive.astype(int)]
        return predicted

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags
