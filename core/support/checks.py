"""Checks of what a program passes to the recipe, with errors for its programmer."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..i18n.language import Message
from . import review
from .arrays import Floats
from .parameters import is_ours


def problem(
    X: ArrayLike, y: ArrayLike, cost: Any, l2: float, balanced: bool
) -> tuple[Floats, Floats, Any]:
    """Return the points and labels as arrays, and the cost as an instance."""
    # A class will do as well as an instance, since the course's costs have static methods.
    instance = cost() if isinstance(cost, type) else cost
    if not hasattr(instance, "get_gradient"):
        raise TypeError(f"cost_function must have get_gradient(X, y, y_pred): {cost!r}")
    at_least("l2", l2, 0)
    if not isinstance(balanced, bool | np.bool_):
        raise ValueError(f"balanced must be True or False, not {balanced!r}.")
    any_targets = getattr(instance, "least_squares", False) and not balanced
    points, labels = _training_set(X, y, any_targets)
    if not is_ours(instance.get_gradient):
        instance = _Reviewed(instance)
    return points, labels, instance


def _training_set(X: ArrayLike, y: ArrayLike, any_targets: bool) -> tuple[Floats, Floats]:
    points, labels = np.asarray(X, dtype=float), np.asarray(y, dtype=float)
    if points.ndim != 2 or points.size == 0 or labels.shape != (len(points),):
        raise ValueError(
            f"X must be n × d and y must hold n labels, not {points.shape} and {labels.shape}."
        )
    if not (np.isfinite(points).all() and np.isfinite(labels).all()):
        raise ValueError("X and y must hold finite numbers only.")
    if not (any_targets or (np.abs(labels) == 1).all()):
        raise ValueError("Labels must be -1 or +1. NeuralNetwork accepts any two labels.")
    return points, labels


def at_least(name: str, value: Any, least: int, whole: bool = False) -> None:
    if not (isinstance(value, Integral if whole else Real) and least <= float(value) < math.inf):
        kind = "a whole number" if whole else "a finite number"
        raise ValueError(f"{name} must be {kind} of at least {least}, not {value!r}.")


def share(name: str, value: Any) -> float:
    if not (isinstance(value, Real) and 0 <= float(value) < 1):
        raise ValueError(f"{name} must be at least 0 and under 1, not {value!r}.")
    return float(value)


def one_of(name: str, value: Any, known: Collection[str]) -> None:
    if not (isinstance(value, str) and value in known):
        raise ValueError(f"{name} must be one of {', '.join(known)}, not {value!r}.")


def descent(learning_rate: Any, max_iter: int, batch_size: int | None, decay: float) -> None:
    is_number = isinstance(learning_rate, Real) and 0 < float(learning_rate) < math.inf
    if not (is_number or learning_rate == "auto"):
        raise ValueError(f'learning_rate must be above 0, or "auto", not {learning_rate!r}.')
    at_least("max_iter", max_iter, 0, whole=True)
    at_least("decay", decay, 0)
    if batch_size is not None:
        at_least("batch_size", batch_size, 1, whole=True)


def start(initial_weights: ArrayLike, count: int) -> Floats:
    w = np.array(initial_weights, dtype=float)
    if w.shape != (count,) or not np.isfinite(w).all():
        raise ValueError(f"initial_weights must be {count} finite numbers, bias first.")
    return w


def seed(random_state: "int | np.random.RandomState | None") -> int:
    if random_state is None:
        random_state = np.random.RandomState()
    if isinstance(random_state, np.random.RandomState):
        return int(random_state.randint(2**31 - 1))
    at_least("random_state", random_state, 0, whole=True)
    return random_state


class _Reviewed(review.FirstCallChecked):
    """A user-defined cost whose first gradient is checked, and explained if it fails."""

    def _first(self, X: Floats, y: Floats, scores: Floats) -> Floats:
        try:
            return super()._first(X, y, scores)
        except review.ClassError:
            raise
        except ValueError as error:
            text = Message(
                "get_gradient fails on an X of {rows} × {columns}, with a y and a y_pred of "
                "{rows} numbers each. {error}",
                rows=len(X),
                columns=X.shape[1],
                error=str(error),
            )
            raise review.found_in(self._cost, "get_gradient", text) from error
