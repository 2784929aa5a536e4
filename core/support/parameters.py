"""How our classes are made and called by others: by scikit-learn, and as in the course."""

import inspect
from collections.abc import Callable
from types import MethodType
from typing import Any, Self, TypeVar, cast

_Argument = inspect.Parameter
_Method = TypeVar("_Method", bound=Callable[..., Any])


def arguments_of(kind: type) -> dict[str, _Argument]:
    """The constructor's named arguments, then those that `*args` or `**kwargs` hand to a base."""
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
    """Lets a grid search reach `training_algorithm__l2`, with no slow import of scikit-learn."""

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


class _OnTheClassToo:
    """Lets `WidrowHoff.get_gradient(X, y, y_pred)` be called as a static method would be."""

    def __init__(self, method: Callable[..., Any]) -> None:
        self._method = method

    def __get__(self, cost: object, kind: type) -> Callable[..., Any]:
        def on_the_class(*given: Any, **named: Any) -> Any:
            has_self = given and isinstance(given[0], kind)
            return self._method(*([] if has_self else [kind()]), *given, **named)

        return on_the_class if cost is None else MethodType(self._method, cost)


def on_the_class_too(method: _Method) -> _Method:
    return cast(_Method, _OnTheClassToo(method))
