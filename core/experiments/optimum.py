"""What SciPy can say about a problem without training: its minimum, and whether a line fits."""

from dataclasses import dataclass

import numpy as np

from ..algorithms import PseudoInverse, without_bias
from ..arrays import Floats
from .experiment import Experiment
from .features import Design

FAR = 1e6
_ROWS_PER_ROUND = 300


@dataclass(frozen=True, eq=False)
class Minimum:
    weights: Floats
    cost: float


def separable(design: Design) -> bool:
    """Whether some w gives every point a positive margin, by a linear programme.

    Only the worst-placed points enter it, a few hundred a round, so that large data stays quick.
    """
    from scipy.optimize import linprog

    margins = design.y[:, np.newaxis] * (design.X @ _whitening(design.X))
    size = margins.shape[1]
    rows = np.arange(0, len(margins), 1 + len(margins) // _ROWS_PER_ROUND)
    while True:
        # The largest t with every margin at least t, for weights in a box.
        best = linprog(
            np.append(np.zeros(size), -1.0),
            A_ub=np.column_stack([-margins[rows], np.ones(len(rows))]),
            b_ub=np.zeros(len(rows)),
            bounds=(-1, 1),
        )
        if best.x is None or best.x[-1] <= 1e-9:
            return False
        reached = margins @ best.x[:-1]
        worst = np.argsort(reached)[:_ROWS_PER_ROUND]
        missed = np.setdiff1d(worst[reached[worst] <= 0], rows)
        if len(missed) == 0:
            return bool(reached.min() > 0)
        rows = np.append(rows, missed)


def _whitening(X: Floats) -> Floats:
    """T such that the columns of X·T are uncorrelated and of unit size."""
    sizes = np.maximum(np.abs(X).max(axis=0), 1e-100)
    _, strengths, directions = np.linalg.svd(X / sizes, full_matrices=False)
    kept = strengths > 1e-13 * strengths[0]
    change: Floats = directions[kept].T / strengths[kept] * np.sqrt(len(X)) / sizes[:, np.newaxis]
    return change


def never_lets_go(experiment: Experiment, margin: float = 10.0) -> bool:
    """Whether a point that is well on the correct side still pulls further that way."""
    y = np.array([-1.0, 1.0])
    return bool((y * experiment.cost.error_term(y, y * margin) > 0).any())


def falls_for_ever(experiment: Experiment, w: Floats) -> bool:
    """Whether the cost is lower still far along w, or far along the bias."""
    if not never_lets_go(experiment):
        return False
    largest = float(np.abs(experiment.design.X @ w).max())
    along = w * FAR / np.clip(largest, 1e-100, 1.0)
    bias = FAR * max(1.0, largest) * np.eye(len(w))[0]
    here = experiment.cost_at(w)
    further = experiment.cost_at(np.array([along, w - bias, w + bias]))
    # A cost that has sunk below the smallest float is level, yet it has no minimum either.
    return bool((further < here).any() or further[0] == here == 0)


def find_minimum(experiment: Experiment, near: Floats) -> Minimum | None:
    """The lowest cost, or None where the cost falls without end."""
    X, y, cost = experiment.design.X, experiment.design.y, experiment.cost
    least_squares = PseudoInverse(experiment.l2).get_w(X, y)
    if cost.least_squares:
        return Minimum(least_squares, float(experiment.cost_at(least_squares)))
    from scipy.optimize import minimize

    whiten = _whitening(np.vstack([X, np.sqrt(len(y) * experiment.l2) * np.eye(X.shape[1])[1:]]))

    def value_and_slope(v: Floats) -> tuple[float, Floats]:
        w = base + whiten @ v
        uphill = experiment.l2 * without_bias(w) - cost.get_gradient(X, y, X @ w) / len(y)
        value = float(experiment.cost_at(w))
        if np.isfinite(value) and np.isfinite(uphill).all():
            return value, whiten.T @ uphill / cost.k
        return 1e300, np.zeros_like(v)

    with np.errstate(all="ignore"):
        base = min(
            near, least_squares, key=lambda w: np.nan_to_num(experiment.cost_at(w), nan=1e300)
        )
        origin = np.zeros(whiten.shape[1])
        smooth = minimize(
            value_and_slope, origin, jac=True, method="L-BFGS-B", options={"maxfun": 150}
        )
        # A kink can stall the first method, and does not trouble this one.
        best = minimize(
            lambda v: float(np.nan_to_num(experiment.cost_at(base + whiten @ v), nan=1e300)),
            smooth.x,
            method="Nelder-Mead",
            options={"maxfev": min(600, 10_000_000 // len(y)), "xatol": 1e-5, "fatol": 1e-8},
        )
        w = base + whiten @ best.x
        if not abs(best.fun) < 1e100 or falls_for_ever(experiment, w):
            return None
    return Minimum(w, float(best.fun))
