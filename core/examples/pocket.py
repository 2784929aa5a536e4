"""The pocket algorithm: a perceptron that remembers the best weights it has met."""

import numpy as np


class Pocket:
    def __init__(self, learning_rate=0.01, max_iter=1000, initial_weights=None):
        self.learning_rate, self.max_iter = learning_rate, max_iter
        self.initial_weights = initial_weights

    def get_w(self, X, y):
        def mistakes(w):
            return np.flatnonzero((X @ w > 0) != (y > 0))

        w = np.zeros(X.shape[1]) if self.initial_weights is None else self.initial_weights
        self.w_ = w  # the pocket
        for _ in range(self.max_iter):
            if len(mistakes(w)):
                i = np.random.choice(mistakes(w))
                w = w + self.learning_rate * y[i] * X[i]
            self.w_ = w if len(mistakes(w)) < len(mistakes(self.w_)) else self.w_
        return self.w_
