"""The same problem, solved by scikit-learn: which estimator matches a cost, and with what C.

An estimator sums the penalties that we average, so its C or alpha depends on the number of points.
It runs in a child process, because `SVC` can take minutes and a thread cannot be stopped.
"""

import math
import warnings
from collections.abc import Callable, Generator
from dataclasses import dataclass
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..algorithms import Problem, TrainingAlgorithm
from ..i18n.language import InputError, Message, number
from ..plumbing.child import Child, ChildEnded
from ..support import stability
from ..support.arrays import Floats
from .cost_list import COSTS, HINGE, LOGISTIC, WIDROW_HOFF, Cost

_MOST_ITERATIONS = 10_000_000  # of an SVM's solver, which unscaled features can keep busy for ever
_TOLERANCE = 1e-7  # of an SVM's scores; a weight that adds less than this to them is 0
_HARDLY_ANY_L2 = 1e-5  # on features of unit variance


class Call(NamedTuple):
    module: str
    estimator: str
    strength: dict[str, float]  # its C or its alpha
    options: dict[str, Any]
    divisor: float = 1.0  # of its weights, to give ours
    centres: bool = False  # it loses digits far from the origin, so the points are moved there

    @property
    def phrase(self) -> str:
        """Its strength of regularisation in the user's language, as in “C = 0.5”."""
        ((name, value),) = self.strength.items()
        return f"{name} = {number(value, 4) if math.isfinite(value) else '∞'}"

    @property
    def code(self) -> str:
        arguments = (
            f"{name}={'np.inf' if value == math.inf else repr(value)}"
            for name, value in (self.strength | self.options).items()
        )
        return f"{self.estimator}({', '.join(arguments)})"


def _has_bias(problem: Problem) -> bool:
    return bool(problem.X[:, 0].any())


def _inverse(problem: Problem) -> float:
    """Return 1 / (n·λ)."""
    return 1 / (max(1, len(problem.y)) * problem.l2) if problem.l2 else math.inf


def _least_squares(problem: Problem, _separable: bool) -> Call:
    options = {"fit_intercept": _has_bias(problem)}
    return Call("linear_model", "Ridge", {"alpha": len(problem.y) * problem.l2}, options)


def _logistic(problem: Problem, _separable: bool) -> Call:
    """Return the call for logistic regression, whose score is the log of the odds."""
    odds = problem.cost.log_odds
    options = {"fit_intercept": _has_bias(problem), "solver": "newton-cholesky", "tol": 1e-10}
    strength = {"C": odds**2 * _inverse(problem)}
    return Call("linear_model", "LogisticRegression", strength, options, odds, _has_bias(problem))


def _svm(problem: Problem, separable: bool) -> Call:
    """Return the call for an SVM. C = ∞ gives the widest margin, if the points are separable."""
    C = _inverse(problem)
    if not (problem.l2 or separable):
        features = problem.X[:, 1:]
        spread = float(((features - features.mean(axis=0)) ** 2).sum()) if len(features) else 0.0
        C = 10.0 ** round(-math.log10(_HARDLY_ANY_L2 * max(spread, 1e-100)))
    options: dict[str, Any] = {"tol": _TOLERANCE, "max_iter": _MOST_ITERATIONS}
    if _has_bias(problem):
        return Call("svm", "SVC", {"C": C}, {"kernel": "linear", **options}, centres=True)
    # SVC always has a bias, and LinearSVC takes no infinite C.
    options |= {"loss": "hinge", "fit_intercept": False, "random_state": 0}
    return Call("svm", "LinearSVC", {"C": min(C, 1e100)}, options)


COUNTERPARTS: dict[Cost, Callable[[Problem, bool], Call]] = {
    WIDROW_HOFF: _least_squares,
    HINGE: _svm,
    LOGISTIC: _logistic,
    COSTS["sigmoid-01"]: _logistic,
}


def call_for(problem: Problem, separable: bool) -> Call:
    """Return the matching estimator's call, given whether some line separates the points."""
    return COUNTERPARTS[problem.cost](problem, separable)


def asks_if_separable(problem: Problem) -> bool:
    return call_for(problem, separable=True) != call_for(problem, separable=False)


def _separable(problem: Problem) -> bool:
    from scipy.optimize import linprog

    margins = problem.y[:, np.newaxis] * problem.X / stability.column_sizes(problem.X)
    asked = np.zeros(margins.shape[1]), -margins, -np.ones(len(margins))
    return bool(linprog(*asked, bounds=(None, None)).success)


@dataclass(eq=False)
class ScikitLearn(TrainingAlgorithm):
    """An algorithm that hands the problem to scikit-learn's matching estimator."""

    cost_function: Cost = WIDROW_HOFF
    l2: float = 0.0
    balanced: bool = False

    def get_w(self, X: ArrayLike, y: ArrayLike) -> Floats:
        problem = Problem.checked(X, y, self.cost_function, self.l2, self.balanced)
        call = call_for(problem, asks_if_separable(problem) and _separable(problem))
        features = problem.X[:, 1:]
        centre = features.mean(axis=0) if call.centres else np.zeros(features.shape[1])
        make = getattr(_modules()[call.module], call.estimator)
        model = make(**call.strength, **call.options)
        with warnings.catch_warnings(action="ignore"):  # the verdict says whether it arrived
            model.fit(features - centre, problem.y, sample_weight=problem.importance(problem.y))
        w = np.ravel(model.coef_)
        w = np.append(model.intercept_ - w @ centre, w) / call.divisor
        sizes = stability.column_sizes(problem.X)
        return stability.denoise(w, _TOLERANCE * min(1.0, np.abs(w * sizes).max()) / sizes)


def _modules() -> dict[str, Any]:
    from sklearn import linear_model, svm

    return {"linear_model": linear_model, "svm": svm}


def _load() -> None:
    _modules()


class _Solver:
    """The one child process for every run, since importing scikit-learn outlasts most fits."""

    def __init__(self) -> None:
        self._child: Child | None = None
        self._turn = Lock()

    def solve(
        self, trainer: TrainingAlgorithm, problem: Problem
    ) -> Generator[Floats | None, None, None]:
        """Fit in the child, as a job whose result is the weights. Closing it stops the fit."""
        while not self._turn.acquire(timeout=0.001):
            yield None
        fitting = False
        try:
            if self._child is None or self._child.ended:
                self._child = Child()
            yield from self._child.call(_load)
            fitting = True
            w = yield from self._child.call(trainer.get_w, problem.X, problem.y)
            fitting = False
        except (ChildEnded, ValueError, ArithmeticError) as error:
            message = Message("scikit-learn could not solve this. Standardising may help.")
            raise InputError(message) from error
        finally:
            if fitting and self._child is not None:
                self._child.close()
                self._child = None
            self._turn.release()
        yield w


solve = _Solver().solve
