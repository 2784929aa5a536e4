"""Errors in a user-defined cost, each with its class and line."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np

from ..i18n.language import InputError, Message
from .arrays import Floats

_ARGUMENTS = {"get_gradient": "X, y, y_pred", "get_cost": "y, y_pred", "get_w": "X, y"}


class ClassError(InputError):
    """A mistake in a user's class, with its line."""

    def __init__(self, name: str, text: Message, line: int = 0, file: str = "") -> None:
        self.name, self.text, self.line, self.file = name, text, line, file
        super().__init__(self.at(Message("line {line}", line=str(line))))

    def at(self, place: Message) -> Message:
        return Message("{name}, {place}: {text}", name=self.name, place=place, text=self.text)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.name, self.text, self.line, self.file)


def found_in(owner: Any, method: str, text: Message) -> ClassError:
    """Blame the method's last line, which is where it returns."""
    code = getattr(getattr(owner, method), "__code__", None)
    if code is None:
        return ClassError(type(owner).__name__, text)
    line = max(line or 0 for _, _, line in code.co_lines())
    return ClassError(type(owner).__name__, text, line, code.co_filename)


def found_at_def(kind: type, method: str, text: Message) -> ClassError:
    code = getattr(getattr(kind, method), "__code__", None)
    if code is None:
        return ClassError(kind.__name__, text)
    return ClassError(kind.__name__, text, code.co_firstlineno, code.co_filename)


def check_arguments(owner: Any, method: str) -> None:
    """Raise a `ClassError` if the method has the wrong arguments, which Python explains badly."""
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
        raise found_at_def(type(owner), method, text) from None


def shape_of(result: Any, X: Floats) -> Message:
    """Write a shape with the number of points as n, which says more than the number."""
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
    raise found_in(cost, "get_gradient", text)


class FirstCallChecked:
    """A wrapper that checks the first gradient that training asks of a cost."""

    def __init__(self, cost: Any) -> None:
        self._cost = cost
        self.get_gradient: Callable[[Floats, Floats, Floats], Floats] = self._first

    def _first(self, X: Floats, y: Floats, scores: Floats) -> Floats:
        self.get_gradient = self._cost.get_gradient
        return gradient_of(self._cost, X, y, scores)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cost, name)
