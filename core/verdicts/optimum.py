"""What can be said about a problem without training: its minimum, and whether a line fits."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..algorithms import PseudoInverse
from ..data.features import Design
from ..i18n.language import Message
from ..runs.experiment import Experiment
from ..support.arrays import Floats, Indices, spread_over

FAR = 1e6
_ROWS_PER_ROUND = 300
_Landscape = Callable[[Floats], tuple[float, Floats]]  # a cost and its slope, at whitened weights


@dataclass(frozen=True, eq=False)
class Minimum:
    weights: Floats
    cost: float
    finite: bool = True  # False where larger weights would come nearer still to the lowest cost


def separable(design: Design) -> bool:
    """Say whether some w gives every point a positive margin, by a linear programme.

    Only the worst-placed points enter it, a few hundred a round, so that large data stays quick.
    """
    from scipy.optimize import linprog

    margins, rows = _margins(design)
    size = margins.shape[1]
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
        missed = np.setdiff1d(_worst(reached, 0.0), rows)
        if len(missed) == 0:
            return bool(reached.min() > 0)
        rows = np.append(rows, missed)


def inseparable(experiment: Experiment) -> Message:
    """Say that no boundary of the run's kind separates its points, as the start of a sentence."""
    if experiment.extras:
        return Message("No curve of this kind separates these points")
    if not experiment.bias:
        return Message("No line through the origin separates these points")
    if experiment.data.feature_count == 1:
        return Message("No threshold separates these points")
    return Message("No line separates these points")


def partly_separable(design: Design) -> bool:
    """Say whether some w gives a positive margin to some points and a negative one to none.

    The others lie on its line, so adding more and more of it to the weights harms no point.
    """
    from scipy.optimize import linprog

    margins, rows = _margins(design)
    while True:
        best = linprog(
            -margins.sum(axis=0), A_ub=-margins[rows], b_ub=np.zeros(len(rows)), bounds=(-1, 1)
        )
        if best.x is None or -best.fun <= 1e-6:
            return False
        reached = margins @ best.x
        missed = np.setdiff1d(_worst(reached, -1e-9), rows)
        if len(missed) == 0:
            return bool(reached.min() > -1e-9)
        rows = np.append(rows, missed)


def _margins(design: Design) -> tuple[Floats, Indices]:
    """Return the matrix that turns whitened weights into margins, and the rows to begin with."""
    margins = design.y[:, np.newaxis] * (design.X @ _whitening(design.X))
    return margins, spread_over(len(margins), _ROWS_PER_ROUND)


def _worst(margins: Floats, most: float) -> Indices:
    worst = np.argsort(margins)[:_ROWS_PER_ROUND]
    return worst[margins[worst] <= most]


def _whitening(X: Floats) -> Floats:
    """Return T such that the columns of X·T are uncorrelated and of unit size."""
    sizes = np.maximum(np.abs(X).max(axis=0), 1e-100)
    _, strengths, directions = np.linalg.svd(X / sizes, full_matrices=False)
    kept = strengths > 1e-13 * strengths[0]
    change: Floats = directions[kept].T / strengths[kept] * np.sqrt(len(X)) / sizes[:, np.newaxis]
    return change


def pulls_at(experiment: Experiment, margins: Floats) -> Floats:
    """Return how hard a point pulls towards its own side at each margin, a row for each label."""
    y = np.repeat([-1.0, 1.0], len(margins))
    with np.errstate(all="ignore"):
        pulls: Floats = y * experiment.cost.error_term(y, y * np.tile(margins, 2))
    return pulls.reshape(2, -1)


def never_lets_go(experiment: Experiment) -> bool:
    """Say whether a point still pulls further, however far it is on the correct side."""
    for pulls in pulls_at(experiment, np.geomspace(2, FAR, 200)):
        felt = pulls[pulls > 0]
        # A pull that fades until it rounds to 0 has not ended, unlike one that is cut off.
        if len(felt) and not (pulls < 0).any() and (pulls[-1] > 0 or felt[-1] < 1e-6):
            return True
    return False


def pulls_for_ever(experiment: Experiment) -> bool:
    """Say whether that pull does not even fade."""
    return never_lets_go(experiment) and bool((pulls_at(experiment, np.array([FAR])) > 1e-3).any())


def falls_for_ever(experiment: Experiment, w: Floats) -> bool:
    """Say whether the cost is lower still far along w, or far along the bias."""
    if not never_lets_go(experiment):
        return False
    largest = float(np.abs(experiment.model.scores(experiment.design.X, w)).max())
    along = w * FAR / np.clip(largest, 1e-100, 1.0)
    far = [along]
    if experiment.bias:
        shift = FAR * max(1.0, largest) * np.eye(len(w))[0]
        far += [w - shift, w + shift]
    # One call rounds them all alike, so that a level cost cannot seem to fall.
    here, *further = experiment.cost_at(np.array([w, *far]))
    # A cost that has sunk below the smallest float is level, yet it has no minimum either.
    return bool(np.less(further, here).any() or further[0] == here == 0)


def best_fit(experiment: Experiment) -> Floats:
    """Return the weights that solve its problem under Widrow-Hoff's cost."""
    solver = PseudoInverse(experiment.l2, balanced=experiment.balanced)
    return solver.get_w(experiment.design.X, experiment.design.y)


def find_minimum(experiment: Experiment, near: Floats) -> Minimum | None:
    """Return the lowest cost, or None where no finite weights have it."""
    lowest = find_lowest(experiment, near)
    return lowest if lowest and lowest.finite else None


def find_lowest(experiment: Experiment, near: Floats) -> Minimum | None:
    """Return the lowest cost that can be reached or approached, or None where it is not known."""
    problem, cost = experiment.problem, experiment.cost
    if not problem.has_known_minimum:
        return None
    X, y = problem.X, problem.y
    least_squares = best_fit(experiment)
    if cost.least_squares:
        return Minimum(least_squares, float(experiment.cost_at(least_squares)))
    from scipy.optimize import minimize

    whiten = _whitening(problem.as_least_squares()[0])

    def value_and_slope(v: Floats) -> tuple[float, Floats]:
        w = base + whiten @ v
        uphill = -problem.pull(X, y, w) / len(y)
        value = float(experiment.cost_at(w))
        if np.isfinite(value) and np.isfinite(uphill).all():
            return value, whiten.T @ uphill / cost.k
        return 1e300, np.zeros_like(v)

    with np.errstate(all="ignore"):
        base = min(
            near, least_squares, key=lambda w: np.nan_to_num(experiment.cost_at(w), nan=1e300)
        )
        origin = np.zeros(whiten.shape[1])
        options = {"maxfun": 150, "ftol": 1e-12, "gtol": 1e-9}
        best = minimize(value_and_slope, origin, jac=True, method="L-BFGS-B", options=options)
        v = best.x
        if not cost.smooth and np.abs(best.jac).max() > 1e-6:
            v = _past_kinks(value_and_slope, v, steps=min(2000, 30_000_000 // len(y)))
        w, lowest = base + whiten @ v, value_and_slope(v)[0]
        if not abs(lowest) < 1e100 or falls_for_ever(experiment, w):
            return None
        # The search stops wherever the cost is level enough, so it cannot tell this by itself.
        if pulls_for_ever(experiment):
            endless = _levels_off(value_and_slope, v)
        else:
            fades = not problem.regularised and never_lets_go(experiment)
            endless = fades and partly_separable(experiment.design)
    return Minimum(w, lowest, finite=not endless)


def _past_kinks(value_and_slope: _Landscape, v: Floats, steps: int) -> Floats:
    """Use the ellipsoid method, in which each slope rules out half of where the minimum may be.

    SciPy's searches walk downhill, and stall where kinks meet in a narrow valley. This does not.
    """
    best, lowest, axes, d = v, np.inf, 1e4 * np.eye(len(v)), max(2, len(v))
    for _ in range(steps):
        value, slope = value_and_slope(v)
        if value < lowest:
            best, lowest = v, value
        uphill = axes.T @ slope
        left_to_gain = np.linalg.norm(uphill)
        if not left_to_gain > 1e-6 * abs(lowest) + 1e-12:
            break
        uphill /= left_to_gain
        v = v - axes @ uphill / (d + 1)
        squeeze = (1 - np.sqrt((d - 1) / (d + 1))) * np.outer(axes @ uphill, uphill)
        axes = d / np.sqrt(d**2 - 1) * (axes - squeeze)
    return best


def _levels_off(value_and_slope: _Landscape, v: Floats) -> bool:
    """Say whether the cost is no higher a long way from `v`, in the direction that curves least."""
    value, slope = value_and_slope(v)
    curvature = np.array([value_and_slope(v + step)[1] - slope for step in 1e-3 * np.eye(len(v))])
    flattest = np.linalg.eigh(curvature + curvature.T)[1][:, 0]
    return min(value_and_slope(v + way * flattest)[0] for way in (-50, 50)) < value + 1e-6
