"""The source of a class that is already defined in this process, as in a notebook."""

import ast
import inspect
import linecache
import sys
import textwrap
from collections.abc import Mapping
from contextlib import suppress
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from ..support.parameters import arguments_of
from .host import ClassName
from .source import Source, names_used

ORIGIN = "notebook"
# Their functions do not always say where they come from.
_LIBRARIES = ("numpy", "scipy.special", "math")


def _functions(thing: Any) -> list[FunctionType]:
    members = vars(thing).values() if isinstance(thing, type) else [thing]
    plain = (inspect.unwrap(getattr(each, "__func__", each)) for each in members)
    return [each for each in plain if isinstance(each, FunctionType)]


def _definition(thing: Any) -> tuple[str, Mapping[str, Any]]:
    """Its text, and the names around it. In a cell, only its methods know where they are."""
    for function in _functions(thing):
        code = function.__code__
        lines = linecache.getlines(code.co_filename)
        for node in ast.walk(ast.parse("".join(lines))):
            if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.Assign):
                first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
                named = getattr(node, "name", "<lambda>") == thing.__name__
                if named and first <= code.co_firstlineno <= (node.end_lineno or 0):
                    return textwrap.dedent(
                        "".join(lines[first - 1 : node.end_lineno])
                    ), function.__globals__
    try:
        return textwrap.dedent(inspect.getsource(thing)), vars(sys.modules[thing.__module__])
    except (OSError, TypeError) as error:
        raise ValueError(
            f"The source of {thing.__name__} cannot be found. Define it in a notebook or a file."
        ) from error


def _literal(value: Any) -> str | None:
    if isinstance(value, np.ndarray):
        inside = _literal(value.tolist())
        return inside and f"np.array({inside})"
    text = repr(value.item() if isinstance(value, np.generic) else value)
    with suppress(ValueError, SyntaxError):
        ast.literal_eval(text)
        return text
    return None


def _binding(name: str, value: Any) -> str:
    """A statement that gives the name that same value in another process, if there is one."""
    if isinstance(value, ModuleType):
        return f"import {value.__name__}" + f" as {name}" * (name != value.__name__)
    own = getattr(value, "__name__", "")
    for module in (getattr(value, "__module__", ""), *_LIBRARIES):
        if own and getattr(sys.modules.get(module), own, None) is value:
            return f"from {module} import {own}" + f" as {name}" * (name != own)
    literal = _literal(value)
    return f"{name} = {literal}" if literal else ""


def _gather(thing: Any, modules: set[str], parts: dict[str, str]) -> None:
    """What it needs comes before it."""
    text, around = _definition(thing)
    parts[thing.__name__] = ""
    tree = ast.parse(text)
    local = {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    bases = {base.__name__: base for base in getattr(thing, "__bases__", ())}
    for name in sorted(names_used([tree]) - local - set(parts)):
        if name in bases or name in around:
            value = bases.get(name) or around[name]
            if isinstance(value, type | FunctionType) and value.__module__ in modules:
                _gather(value, modules, parts)
                if value.__name__ not in (name, "<lambda>"):
                    parts[name] = f"{name} = {value.__name__}"
            else:
                parts[name] = _binding(name, value)
    del parts[thing.__name__]
    parts[text] = text.rstrip()
    parts[thing.__name__] = ""


def class_name_of(model: Any, set_by_us: set[str]) -> ClassName:
    """For a class or an instance. An instance's other settings go into a small subclass."""
    kind = model if isinstance(model, type) else type(model)
    parts: dict[str, str] = {}
    _gather(kind, {kind.__module__, "__main__"}, parts)
    name, settings = kind.__name__, []
    for argument, declared in arguments_of(kind).items() if model is not kind else ():
        if argument not in set_by_us and hasattr(model, argument):
            literal = _literal(getattr(model, argument))
            if literal and literal != _literal(declared.default):
                settings.append(f"{argument}={literal}")
    if settings:
        parts["with settings"] = (
            f"class {name}({name}):\n"
            "    def __init__(self, **given):\n"
            f"        super().__init__({', '.join(settings)}, **given)"
        )
    return ClassName(Source("\n\n".join(filter(None, parts.values())), ORIGIN), name)
