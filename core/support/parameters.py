"""How our classes are made and called by others: by scikit-learn, and as in the course."""

import inspect
from collections.abc import Callable
from functools import wraps
from types import MethodType
from typing import Any, Self, TypeVar, cast

import numpy as np

_Argument = inspect.Parameter
_Method = TypeVar("_Method", bound=Callable[..., Any])


def arguments_of(kind: type) -> dict[str, _Argument]:
    """Return the constructor's named arguments, then those that it hands on to a base."""
    found: dict[str, _Argument] = {}
    for base in kind.__mro__[:-1]:
        if "__init__" in vars(base):
            own = list(inspect.signature(vars(base)["__init__"]).parameters.values())[1:]
            named = [
                each for each in own if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
            ]
            found |= {each.name: each for each in named if each.name not in found}
            if named == own:
                break
    return found


class Parameters:
    """scikit-learn's `get_params` and `set_params`, for grid searches, without its slow import."""

    _given: dict[str, Any]

    def __new__(cls, *arguments: Any, **keywords: Any) -> Self:
        # A subclass may fix some of its base's arguments, so only those that it was given can be
        # given to a clone.
        made = super().__new__(cls)
        known = arguments_of(cls).values() if arguments else ()
        by_place = [each.name for each in known if each.kind != each.KEYWORD_ONLY]
        made._given = dict(zip(by_place, arguments, strict=False)) | keywords
        return made

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        arguments = inspect.signature(type(self).__init__).parameters.values()
        named = [a.name for a in arguments if a.kind not in (a.VAR_POSITIONAL, a.VAR_KEYWORD)][1:]
        handed_on = {name: getattr(self, name, value) for name, value in self._given.items()}
        return handed_on | {name: getattr(self, name) for name in named}

    def set_params(self, **params: Any) -> Self:
        known = arguments_of(type(self)) | self._given
        for name, value in params.items():
            if name not in known:
                raise ValueError(f"{type(self).__name__} has no parameter {name!r}.")
            setattr(self, name, value)
            self._given = self._given | {name: value}
        return self


class EqualByClass:
    """A base for classes with no state, whose instances are all equal and print as a call."""

    def __eq__(self, other: object) -> bool:
        return self is other or (type(other) is type(self) and not vars(self) and not vars(other))

    def __hash__(self) -> int:
        return hash(type(self))

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"


def is_ours(function: Callable[..., Any]) -> bool:
    """Say whether it was written in the core, and not by the program that calls us."""
    core = __name__.rsplit(".", 2)[0]
    return str(getattr(function, "__module__", "")).startswith(f"{core}.")


def column_by_column(get_w: _Method) -> _Method:
    """Let `get_w` take a y with several columns, and give a column of weights for each."""

    @wraps(get_w)
    def for_any_targets(self: Any, X: Any, y: Any) -> Any:
        if np.ndim(y) != 2:
            return get_w(self, X, y)
        return np.column_stack([get_w(self, X, column) for column in np.asarray(y).T])

    return cast(_Method, for_any_targets)


class _ClassOrInstanceMethod:
    """A method that makes an instance for itself when it is called on the class."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._method = method

    def __get__(self, cost: object, kind: type) -> Callable[..., Any]:
        if cost is None:
            return self._for_the_class(kind)
        return MethodType(self._method, cost)

    def _for_the_class(self, kind: type) -> Callable[..., Any]:
        def on_the_class(*given: Any, **named: Any) -> Any:
            has_self = given and isinstance(given[0], kind)
            return self._method(*([] if has_self else [kind()]), *given, **named)

        return on_the_class


def class_or_instance_method(method: _Method) -> _Method:
    """Let `WidrowHoff.get_gradient(X, y, y_pred)` be called as a static method is."""
    return cast(_Method, _ClassOrInstanceMethod(method))
