"""Diagnosis of a user-defined cost, by calling it on made-up points."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..i18n.language import Message, signed
from ..support.arrays import Floats
from ..support.review import ClassError, check_arguments, found_in, gradient_of

# These lie away from the usual kinks at 0 and ±1.
_SCORES = np.array([-2.3, -1.6, -0.7, -0.3, 0.4, 0.8, 1.6, 2.7])
_LABELS = (1.0, -1.0)
_NUDGE = 1e-5
_TOLERANCE = 2e-3  # the 1e-5 that many add inside a logarithm is no mistake


def _or_nan(function: Callable[..., Any], *arguments: Any) -> float:
    """Return the first number that it gives. Code need not work on points that we made up."""
    try:
        return float(np.asarray(function(*arguments), dtype=float).flat[0])
    except Exception:
        return np.nan


class Probe:
    """Questions to a cost about made-up points. Give it an instance that will never train."""

    def __init__(self, cost: Any, d: int) -> None:
        self._cost = cost
        self._bias_alone = np.eye(1, d)
        self.y = np.array([1.0, -1, -1, 1, -1, 1, -1, -1])
        self._X = np.random.RandomState(0).uniform(-1, 1, (len(self.y), d))
        self._X[:, 0] = 1

    def gradient(self, scores: Floats = _SCORES) -> Floats:
        return gradient_of(self._cost, self._X.copy(), self.y.copy(), scores.copy())

    def error_terms(self, y: float, scores: Floats) -> Floats:
        """Return r at each score, read from the gradient of the single point x = (1, 0, …, 0)."""
        ask, x = self._cost.get_gradient, self._bias_alone
        errors = np.array([_or_nan(ask, x, np.array([y]), s) for s in scores[:, None].copy()])
        known = ~np.isnan(errors)
        if known.all() or not known.any():
            return errors
        # `math.exp` overflows on a huge score, where the error term has long been level.
        order = np.argsort(scores[known])
        return np.where(
            known, errors, np.interp(scores, scores[known][order], errors[known][order])
        )

    def penalties(self, y: float, scores: Floats) -> Floats:
        ask = getattr(self._cost, "get_cost", None)
        return np.array([_or_nan(ask, np.array([y]), s) for s in scores[:, None].copy()])  # type: ignore[arg-type]

    def batch_cost(self, scores: Floats = _SCORES) -> float:
        return _or_nan(lambda: self._cost.get_cost(self.y.copy(), scores.copy()))

    def _for_each_point(self, of_label: Callable[[float, Floats], Floats]) -> Floats:
        return np.where(self.y > 0, of_label(1.0, _SCORES), of_label(-1.0, _SCORES))

    def mean_penalty(self) -> float:
        return float(self._for_each_point(self.penalties).mean())

    def sums_over_points(self) -> bool:
        return bool(np.allclose(self.gradient(), self._for_each_point(self.error_terms) @ self._X))

    def is_pointwise(self) -> bool:
        """Say whether its gradient is the sum or the mean of r·x, with each r its own point's."""
        total = self._for_each_point(self.error_terms) @ self._X
        return any(np.allclose(self.gradient(), total / count) for count in (1, len(self.y)))

    def is_uphill(self) -> bool:
        wrong_side = np.array([0.7, 1.6])
        return all((y * self.error_terms(y, -y * wrong_side) < 0).all() for y in _LABELS)

    def wrong_way(self) -> ClassError | None:
        """Name a gradient that pushes mistakes further out, or never lets go of a correct point."""
        if self.is_uphill():
            text = Message(
                "the sign is flipped, so mistakes get worse. SGD adds the gradient: "
                "use y − prediction, not prediction − y."
            )
            return found_in(self._cost, "get_gradient", text)
        for y in _LABELS:
            pulls = y * self.error_terms(y, y * np.geomspace(0.1, 1e6, 30))
            if (pulls > 1e-3).all():
                text = Message(
                    "for y = {label} the error term can never reach 0: it stays near {value}, "
                    "so the weights grow for ever.",
                    label=signed(y),
                    value=round(y * pulls[-1], 3),
                )
                return found_in(self._cost, "get_gradient", text)
        return None

    def slope_factor(self) -> float | None:
        """Return the k of r = −k · d(get_cost)/ds, if one suits every single point."""
        errors = np.ravel([self.error_terms(y, _SCORES) for y in _LABELS])
        return _factor(errors, np.ravel([self._slopes(y) for y in _LABELS]))

    def mismatch(self) -> ClassError | None:
        """Name a get_cost that the gradient does not descend. A root or a multiple will do."""
        if not hasattr(self._cost, "get_cost"):
            return None
        try:
            check_arguments(self._cost, "get_cost")
            returned = self._cost.get_cost(self.y.copy(), _SCORES.copy())
        except ClassError as error:
            return error
        except Exception:
            return None
        if getattr(self._cost.get_cost, "__isabstractmethod__", False):
            return None
        if returned is None:
            text = Message("get_cost returns no number. Is a return missing?")
            return found_in(self._cost, "get_cost", text)
        nudges = _NUDGE * np.eye(len(self.y))
        rises = [
            self.batch_cost(_SCORES + each) - self.batch_cost(_SCORES - each) for each in nudges
        ]
        falls = np.array(rises) / (-2 * _NUDGE) + 0.0
        errors = self._for_each_point(self.error_terms)
        # A get_cost that is level, as a count of mistakes is, only measures.
        if np.size(returned) > 1 or not np.isfinite(falls).all() or not falls.any():
            return None
        k = _factor(errors, falls)
        if k is not None and (k > 0 or self.is_uphill()):
            return None
        slopes = np.where(self.y > 0, self._slopes(1.0), self._slopes(-1.0))
        slopes = slopes if np.isfinite(slopes).all() else falls * len(self.y)
        worst = int(np.abs(errors - slopes).argmax())
        text = Message(
            "the gradient does not descend get_cost. At y = {label} and s = {score}, r is {error} "
            "where the slope of get_cost calls for {slope}.",
            label=signed(self.y[worst]),
            score=_SCORES[worst],
            error=errors[worst],
            slope=round(slopes[worst], 6),
        )
        return found_in(self._cost, "get_cost", text)

    def _slopes(self, y: float) -> Floats:
        """Return how fast one point's get_cost falls as its score rises."""
        rises = self.penalties(y, _SCORES + _NUDGE) - self.penalties(y, _SCORES - _NUDGE)
        return rises / (-2 * _NUDGE) + 0.0


def _factor(errors: Floats, falls: Floats) -> float | None:
    """Return the k for which the errors are k times the falls, if there is one."""
    sloping = np.abs(falls) > 1e-6
    if not (sloping.any() and np.isfinite(falls).all()):
        return None
    k = float(np.median(errors[sloping] / falls[sloping]))
    if k and (np.abs(errors - k * falls) <= _TOLERANCE * np.abs(errors).max()).all():
        return float(f"{k:.6g}")
    return None
