"""Reading from a class's signatures how it might be called, in the child process.

Names are all that a signature offers, so they suggest here. Running the class then decides.
"""

import ast
import dis
import inspect
import math
import re
from collections.abc import Iterator
from numbers import Integral, Real
from types import FunctionType, MethodType
from typing import Any

from ..support.parameters import arguments_of
from . import library_models
from .call import GET_W, Argument, ModelCall, Role
from .host import is_users

# The experiment's settings fill these arguments of a class with get_w.
HANDED_ON = ("cost_function", "learning_rate", "max_iter", "initial_weights", "l2")
_TRAINS = re.compile(r"fit|train|trein|entren|ajust|learn|aprend", re.IGNORECASE)
_PREDICTS = re.compile(r"predict|prever|predizer|predecir|classif\w*", re.IGNORECASE)
_ANSWERS = re.compile(r"pred\w+|(feed_?)?forward\w*|__call__|outputs?", re.IGNORECASE)
_ROLES: dict[Role, str] = {
    "rate": r"l(earn(ing)?)?rate(init)?|lr|eta0?|rate|step(size)?|ta[xs]a(de)?(apr\w*)?|txapr\w*",
    "epochs": r"(n|num|no|nb|max|qtd|numero|number|total)?(of|de)?"
    r"(epochs?|[eé]pocas?|it|iters?|iterations?|itera[cç]\w+|steps|passes|ciclos)",
    "inputs": r"(n|num|no|nb|qtd|numero|number)(of|de)?"
    r"(in|inputs?|features?|feats?|entradas|atributos|dims?)"
    r"|(input|feature)s?(size|dim|length|len|count|num)|infeatures|dim(ensions?)?",
    "classes": r"(n|num|no|nb|qtd|numero|number)(of|de)?classes",
}
# These are guessed only where no better name has the role.
_LOOSE_ROLES: dict[Role, str] = {"rate": r"alpha|alfa", "inputs": r"n|d|size|inputs|entradas"}
_WITHOUT_A_DEFAULT: dict[Role, float] = {"rate": 0.01, "epochs": 100}
_REACH_OUTSIDE = {"open", "input", "show", "dump", "save", "savez", "savetxt", "savefig", "to_csv"}
_EMPTY = inspect.Parameter.empty


def has(kind: Any, method: str) -> bool:
    found = getattr(kind, method, None)
    return callable(found) and not getattr(found, "__isabstractmethod__", False)


def _parameters(kind: type, method: str) -> list[inspect.Parameter]:
    """Return a method's named parameters, without self."""
    found = list(inspect.signature(getattr(kind, method)).parameters.values())
    if inspect.isfunction(inspect.getattr_static(kind, method)):
        found = found[1:]
    return [each for each in found if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]


def _required(parameters: Any) -> list[str]:
    return [each.name for each in parameters if each.default is _EMPTY]


def _methods(kind: type) -> list[str]:
    names = (name for base in kind.__mro__[:-1] for name in vars(base))
    public = (name for name in dict.fromkeys(names) if name[0] != "_" or name == "__call__")
    in_python = FunctionType | MethodType
    return [n for n in public if has(kind, n) and isinstance(getattr(kind, n), in_python)]


def _loops_and_stores(function: Any) -> bool:
    if not is_users(function):
        return False
    operations = {each.opname for each in dis.get_instructions(function)}
    loops = any("JUMP_BACKWARD" in each for each in operations)
    return loops and bool(operations & {"STORE_ATTR", "STORE_SUBSCR"})


def of_one_argument(kind: type) -> list[str]:
    """Return the methods that may be asked about points, which those that write files may not."""
    able = (name for name in _methods(kind) if len(_required(_parameters(kind, name))) == 1)
    codes = {name: inspect.unwrap(getattr(kind, name)).__code__ for name in able}
    return [name for name, code in codes.items() if not _REACH_OUTSIDE & set(code.co_names)]


def scorers(kind: type) -> list[str]:
    """Return the methods that may give the scores of points."""
    own = (name for name in of_one_argument(kind) if is_users(getattr(kind, name)))
    return ["decision_function", *(name for name in own if not predicts(name))]


def predictors(kind: type) -> list[str]:
    """Return the methods that may give a model's answers. One called predict is the only one."""
    if has(kind, "predict"):
        return ["predict"]
    able = of_one_argument(kind)
    return [name for name in able if predicts(name)] or able[::-1]


def predicts(name: str) -> bool:
    return bool(_PREDICTS.fullmatch(name))


def may_predict(name: str) -> bool:
    """Say whether a method is named as one whose answers can be drawn, with no line to check."""
    return predicts(name) or bool(_ANSWERS.fullmatch(name))


def mentions_signs(kind: Any) -> bool:
    """Say whether its predict is written with −1 or sign. Only its answers can settle that."""
    codes = [m.__code__ for name in predictors(kind) if is_users(m := getattr(kind, name))]
    return any(-1 in code.co_consts or "sign" in code.co_names for code in codes)


def _role(name: str, patterns: dict[Role, str]) -> Role:
    plain = name.lower().replace("_", "")
    return next((role for role, pattern in patterns.items() if re.fullmatch(pattern, plain)), "")


def _is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def _arguments(defaults: dict[tuple[str, bool], Any], loosely: bool = True) -> Iterator[Argument]:
    """Yield those that are numbers or have no default. A key says if it is the method's."""
    taken = {_role(name, _ROLES) for name, _ in defaults}
    for (name, of_method), default in defaults.items():
        role, loose = _role(name, _ROLES), _role(name, _LOOSE_ROLES)
        if loosely and not role and loose not in taken and (loose == "rate" or default is _EMPTY):
            role = loose
        if role in ("inputs", "classes") and (default is _EMPTY or _is_number(default)):
            yield Argument(name, None, role, of_method)
        elif default is _EMPTY:
            yield Argument(name, _WITHOUT_A_DEFAULT.get(role), role, of_method)
        elif _is_number(default):
            value = int(default) if isinstance(default, Integral) else float(default)
            yield Argument(name, value, role, of_method)


def _named_trainers(kind: type) -> list[str]:
    return sorted((name for name in _methods(kind) if _TRAINS.match(name)), key=len)


def is_algorithm(kind: type) -> bool:
    """Say whether it trains by get_w. A model may have a getter of that name."""
    return has(kind, GET_W) and bool(_parameters(kind, GET_W) or not _named_trainers(kind))


def is_cost(kind: Any) -> bool:
    """Say whether it is a cost. A model may have a get_gradient for its own use."""
    own = kind if isinstance(kind, type) else type(kind)
    return has(own, "get_gradient") and not (_named_trainers(own) and predictors(own))


def calls_of(kind: Any) -> list[ModelCall]:
    """Return a first call for each method that may train it, the likeliest first."""
    if not isinstance(kind, type):
        settings = library_models.settings_of(kind)
        arguments = _arguments({(name, False): each for name, each in settings.items()}, False)
        weighed = (
            each
            if library_models.matters(each.name, settings)
            else each._replace(role="", matters=False)
            for each in arguments
        )
        return [ModelCall("fit", "zero-one", "none", arguments=tuple(weighed))]
    made_with = {name: each.default for name, each in arguments_of(kind).items()}
    if is_algorithm(kind):
        own = {(name, False): each for name, each in made_with.items() if name not in HANDED_ON}
        handed_on = tuple(name for name in made_with if name in HANDED_ON)
        return [ModelCall(arguments=tuple(_arguments(own, loosely=False)), handed_on=handed_on)]
    if has(kind, "transform") and not has(kind, "predict"):
        return []  # a scaler has a fit too
    methods = _named_trainers(kind)
    if not methods and predictors(kind):
        methods = [name for name in _methods(kind) if _loops_and_stores(getattr(kind, name))]
    return [call for name in methods if (call := _model_call(kind, name, made_with))]


def _model_call(kind: type, method: str, made_with: dict[str, Any]) -> ModelCall | None:
    own, data = _parameters(kind, method), list[str]()
    data_first = len(own) < 2 or any(_role(each.name, _ROLES) for each in own[:2])
    if data_first:
        data = required_by(kind)[:2]
        if len(data) < 2 or any(_role(name, _ROLES) for name in data):
            return None
    else:
        own = own[2:]
    defaults = {(name, False): each for name, each in made_with.items() if name not in data}
    defaults |= {(each.name, True): each.default for each in own}
    arguments = tuple(_arguments(defaults, loosely=is_users(getattr(kind, method))))
    return ModelCall(method, ones="none", arguments=arguments, data_first=data_first)


def looks_trainable(definition: ast.stmt) -> bool:
    """Say whether a definition that could not be run seems to have been meant for training."""
    methods = [each.name for each in ast.walk(definition) if isinstance(each, ast.FunctionDef)]
    trains = any(name in ("get_gradient", GET_W) or _TRAINS.match(name) for name in methods)
    return trains or not isinstance(definition, ast.ClassDef)


def required_by(kind: type) -> list[str]:
    return _required(arguments_of(kind).values())
