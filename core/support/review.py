"""Checks on a cost that someone else wrote, which name the mistake and its line."""

import inspect
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from ..i18n.language import InputError, Message, signed
from .arrays import Floats

# Away from the usual kinks at 0 and ±1.
_SCORES = np.array([-2.3, -1.6, -0.7, -0.3, 0.4, 0.8, 1.6, 2.7])
_LABELS = (1.0, -1.0)
_ARGUMENTS = {"get_gradient": "X, y, y_pred", "get_cost": "y, y_pred", "get_w": "X, y"}


class Finding(NamedTuple):
    name: str  # of the class
    line: int
    text: Message

    def message(self, place: Message | None = None) -> Message:
        place = place or Message("line {line}", line=str(self.line))
        return Message("{name}, {place}: {text}", name=self.name, place=place, text=self.text)


class ClassError(InputError):
    """A mistake that leaves a class unable to train."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding.message())
        self.finding = finding

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.finding,)


def found_in(owner: Any, method: str, text: Message) -> Finding:
    """At the method's last line, which is where it returns."""
    code = getattr(getattr(owner, method), "__code__", None)
    line = max(line or 0 for _, _, line in code.co_lines()) if code else 0
    return Finding(type(owner).__name__, line, text)


def found_at_def(kind: type, method: str, text: Message) -> Finding:
    code = getattr(getattr(kind, method), "__code__", None)
    return Finding(kind.__name__, code.co_firstlineno if code else 0, text)


def check_arguments(owner: Any, method: str) -> None:
    """Python's own words for these mistakes name no line, and count an argument that is unseen."""
    function, wanted = getattr(owner, method), _ARGUMENTS[method]
    if not (inspect.isfunction(function) or inspect.ismethod(function)):
        return
    try:
        inspect.signature(function).bind(*wanted.split())
    except TypeError:
        names = list(inspect.signature(getattr(function, "__func__", function)).parameters)
        has_self, words = names[:1] in (["self"], ["cls"]), {"method": method, "wanted": wanted}
        if inspect.ismethod(function) and not has_self:
            text = Message(
                "write {method}(self, {wanted}), or put @staticmethod on the line above.", **words
            )
        elif has_self and not inspect.ismethod(function):
            text = Message("under @staticmethod there is no self: {method}({wanted}).", **words)
        else:
            text = Message("{method} must take the arguments {wanted}.", **words)
        raise ClassError(found_at_def(type(owner), method, text)) from None


def shape_of(result: Any, X: Floats) -> Message:
    """With the number of points as n, since a trial's points are not the user's."""
    shape, (n, d) = np.shape(result), X.shape
    if n == d or n not in shape:
        return Message("{text}", text=str(shape))
    text = str(tuple("n" if size == n else size for size in shape)).replace("'", "")
    return Message("{shape} for n points", shape=text)


def gradient_of(cost: Any, X: Floats, y: Floats, scores: Floats) -> Floats:
    check_arguments(cost, "get_gradient")
    gradient, d = cost.get_gradient(X, y, scores), X.shape[1]
    if gradient is None:
        text = Message("get_gradient returns nothing. Is a return missing?")
    elif np.ndim(gradient) == 0 and d > 1:
        text = Message(
            "get_gradient returns one number, and must return one for each of the {count} "
            "weights: X.T @ r, where r has a number for each point.",
            count=d,
        )
    elif np.ndim(gradient) and np.shape(gradient) != (d,):
        text = Message(
            "get_gradient returns the shape {shape}, and must return one number for each of the "
            "{count} weights: X.T @ r, where r has a number for each point.",
            shape=shape_of(gradient, X),
            count=d,
        )
    elif isinstance(gradient, list | tuple):
        text = Message("get_gradient returns a list, and must return a NumPy array.")
    else:
        return np.asarray(gradient, dtype=float)
    raise ClassError(found_in(cost, "get_gradient", text))


def error_terms(cost: Any, y: float, scores: Floats) -> Floats:
    """Xᵀr is r itself for the single point x = [1]."""
    one = np.ones((1, 1))
    return np.ravel([cost.get_gradient(one, np.array([y]), s) for s in scores[:, None].copy()])


def penalties(cost: Any, y: float, scores: Floats) -> Floats:
    costs = [cost.get_cost(np.array([y]), s) for s in scores[:, None].copy()]
    return np.array(costs, dtype=float).ravel()


def wrong_way(cost: Any) -> Finding | None:
    """A gradient that pushes mistakes further out, or that never lets go of a correct point."""
    if all((y * error_terms(cost, y, -y * np.array([0.7, 1.6])) < 0).all() for y in _LABELS):
        text = Message(
            "the sign is flipped, so mistakes get worse. SGD adds the gradient: "
            "use y − prediction, not prediction − y."
        )
        return found_in(cost, "get_gradient", text)
    for y in _LABELS:
        pulls = y * error_terms(cost, y, y * np.geomspace(0.1, 1e6, 30))
        if (pulls > 1e-3).all():
            text = Message(
                "for y = {label} the error term can never reach 0: it stays near {value}, "
                "so the weights grow for ever.",
                label=signed(y),
                value=round(y * pulls[-1], 3),
            )
            return found_in(cost, "get_gradient", text)
    return None


def slope_factor(cost: Any, mismatch: Message | None = None) -> float | Finding | None:
    """k in r = −k · d(get_cost)/ds, or why there is none. None where there is no get_cost.

    `mismatch` is said in place of the figures that show the two to disagree.
    """
    try:
        rises = [
            penalties(cost, y, _SCORES + 1e-5) - penalties(cost, y, _SCORES - 1e-5) for y in _LABELS
        ]
    except (AttributeError, NotImplementedError):
        return None
    falls = np.ravel(rises) / -2e-5 + 0.0
    if np.isnan(falls).all():
        return found_in(
            cost, "get_cost", Message("get_cost returns no number. Is a return missing?")
        )
    errors = np.ravel([error_terms(cost, y, _SCORES) for y in _LABELS])
    sloping = np.abs(falls) > 1e-6
    k = float(np.median(errors[sloping] / falls[sloping])) if sloping.any() else 0.0
    if k > 0 and not (np.abs(errors - k * falls) > 1e-4 * np.abs(errors).max()).any():
        return float(f"{k:.6g}")
    worst = int(np.nan_to_num(np.abs(errors - falls)).argmax())
    text = Message(
        "the gradient does not descend get_cost. At y = {label} and s = {score}, r is {error} "
        "where the slope of get_cost calls for {slope}.",
        label=signed(_LABELS[worst // len(_SCORES)]),
        score=_SCORES[worst % len(_SCORES)],
        error=errors[worst],
        slope=round(falls[worst], 6),
    )
    return found_in(cost, "get_cost", mismatch or text)


def doubts(cost: Any) -> Iterator[Finding]:
    """Mistakes that do not stop a cost from training."""
    yield from (each for each in (wrong_way(cost), slope_factor(cost)) if isinstance(each, Finding))
