"""Adam: momentum, with each weight's step scaled by the usual size of its pull."""

import numpy as np


class Adam:
    def __init__(self, cost_function, learning_rate=0.01, max_iter=1000, initial_weights=None):
        self.cost, self.max_iter = cost_function, max_iter
        self.learning_rate, self.initial_weights = learning_rate, initial_weights

    def get_w(self, X, y):
        self.w_ = np.zeros(X.shape[1]) if self.initial_weights is None else self.initial_weights
        mean = square = 0
        for t in range(1, self.max_iter + 1):
            pull = self.cost.get_gradient(X, y, X @ self.w_)
            mean = 0.9 * mean + 0.1 * pull
            square = 0.999 * square + 0.001 * pull**2
            # Both averages start at 0, and these divisions make up for that.
            step = (mean / (1 - 0.9**t)) / (np.sqrt(square / (1 - 0.999**t)) + 1e-8)
            self.w_ = self.w_ + self.learning_rate * step
        return self.w_
