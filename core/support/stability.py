"""Floating-point care: functions that cannot overflow, and telling a weight from rounding noise."""

import math

import numpy as np

from .arrays import Floats

# This is thousands of times the rounding error of one operation, and far below any real weight.
NOISE = 1e-12


def softplus(z: Floats) -> Floats:
    """Return ln(1 + e^z), for any z."""
    return np.maximum(z, 0.0) + np.log1p(np.exp(-np.abs(z)))


def sigmoid(z: Floats) -> Floats:
    """Return σ(z) = 1 / (1 + e^(−z)), for any z."""
    return 0.5 + 0.5 * np.tanh(0.5 * z)


def probabilities(log_odds: Floats) -> Floats:
    """Return each class's σ, scaled so that a row adds up to 1. As logarithms, none can vanish."""
    logs = -softplus(-log_odds)
    return np.asarray(np.exp(logs - np.logaddexp.reduce(logs, axis=-1, keepdims=True)))


def curvature(X: Floats) -> float:
    """Return λmax(XᵀX)."""
    return float(np.linalg.eigvalsh(X.T @ X)[-1])


def least_curvature(X: Floats) -> float:
    """Return λmin(XᵀX), leaving out directions that change no score, as a constant column gives."""
    curvatures = np.linalg.eigvalsh(X.T @ X)
    return float(curvatures[curvatures > NOISE * curvatures[-1]][0])


def rounded_down(value: float) -> float:
    """Keep two significant digits."""
    exponent = math.floor(math.log10(value)) - 1
    return float(f"{math.floor(value / 10.0**exponent)}e{exponent}")


def column_sizes(X: Floats) -> Floats:
    largest = np.abs(X).max(axis=0, initial=0.0)
    return np.where(largest > 1e-200, largest, 1.0)


def with_equal_columns(X: Floats) -> tuple[Floats, Floats]:
    """Return X with each column divided by its size, and those sizes.

    Where least squares has many answers, that would change which of them X⁺ picks, so X stays.
    """
    sizes = column_sizes(X)
    if np.linalg.matrix_rank(X / sizes) < np.count_nonzero(X.any(axis=0)):
        sizes = np.ones_like(sizes)
    return X / sizes, sizes


def noise_floor(X: Floats, rate: float | None = None) -> Floats:
    """Return for each weight the size below which it is only what rounding left of a zero.

    Such a weight is negligible both in a score and beside one epoch's step.
    """
    floor = 1 / column_sizes(X)
    if rate is not None:
        floor = np.minimum(floor, rate * np.abs(X).sum(axis=0))
    return NOISE * floor


def denoise(w: Floats, floor: Floats) -> Floats:
    return np.where(np.abs(w) <= floor, 0.0, w)
