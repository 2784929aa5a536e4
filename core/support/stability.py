"""Where floating-point training stops being sound: too large a step, or too small a weight."""

import math

import numpy as np

from ..costs import CostFunction, PointwiseCost
from .arrays import Floats

# Thousands of times the rounding error of one operation, and far below any weight that matters.
NOISE = 1e-12


def rate_limit(X: Floats, l2: float) -> float:
    """Full-batch Widrow-Hoff diverges above this rate."""
    curvature = X.T @ X + len(X) * l2 * np.diag(np.arange(X.shape[1]) > 0)
    return 2 / float(np.linalg.eigvalsh(curvature)[-1])


def safe_rate(X: Floats, l2: float) -> float:
    """1 / (λmax(XᵀX) + n·λ), rounded down to two digits so that a pencil can use it."""
    exact = 1 / (float(np.linalg.eigvalsh(X.T @ X)[-1]) + len(X) * l2)
    exponent = math.floor(math.log10(exact)) - 1
    return float(f"{math.floor(exact / 10.0**exponent)}e{exponent}")


def least_curvature(X: Floats) -> float:
    """λmin(XᵀX), leaving out directions that change no score, as a constant column gives."""
    curvatures = np.linalg.eigvalsh(X.T @ X)
    return float(curvatures[curvatures > NOISE * curvatures[-1]][0])


def step_bound(
    X: Floats, y: Floats, start: Floats, cost: CostFunction, rate: float, l2: float
) -> float:
    """An epoch that moves the weights further than this has diverged.

    It is 1000 times the step that the starting error terms could make, so that weights which are
    merely large, as on unscaled data, do not count.
    """
    with np.errstate(all="ignore"):
        scores = X @ start
        if isinstance(cost, PointwiseCost):
            errors = cost.error_term(y, scores)
        else:
            # Xᵀr is r itself for the single point x = [1].
            one, pairs = np.ones((1, 1)), zip(y[:, None], scores[:, None], strict=True)
            errors = np.array([cost.get_gradient(one, label, score) for label, score in pairs])
        pull = max(2.0, np.abs(errors).max()) * np.linalg.norm(X, axis=1).sum()
        bound = 1000 * rate * (pull + len(y) * l2 * np.linalg.norm(start))
    return float(min(bound, np.finfo(float).max))


def column_sizes(X: Floats) -> Floats:
    largest = np.abs(X).max(axis=0, initial=0.0)
    return np.where(largest > 1e-200, largest, 1.0)


def noise_floor(X: Floats, rate: float | None = None) -> Floats:
    """For each weight, the size below which it is only what rounding left of a zero.

    Such a weight is negligible both in a score and beside one epoch's step.
    """
    floor = 1 / column_sizes(X)
    if rate is not None:
        floor = np.minimum(floor, rate * np.abs(X).sum(axis=0))
    return NOISE * floor


def denoise(w: Floats, floor: Floats) -> Floats:
    return np.where(np.abs(w) <= floor, 0.0, w)
