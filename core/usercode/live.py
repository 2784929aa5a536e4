"""This writes the source of an object that lives in this process, as in a notebook.

An object travels as Python that makes it again, and never as a pickle, so that it can be read.
"""

import ast
import functools
import inspect
import linecache
import math
import site
import sys
import sysconfig
import textwrap
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from ..support.parameters import arguments_of
from . import signatures
from .code_file import modules_beside
from .source import ORIGIN, ClassName, Source
from .statements import globals_in

# Their functions do not always say where they come from.
_LIBRARIES = ("losslab.core", "numpy", "numpy.random", "scipy.special", "math")
_MOST_NUMBERS = 2000


class CannotTravel(ValueError):
    """There is no Python that makes this value again."""


def _functions(thing: Any) -> list[FunctionType]:
    members = vars(thing).values() if isinstance(thing, type) else [thing]
    plain = (inspect.unwrap(getattr(each, "__func__", each)) for each in members)
    return [each for each in plain if isinstance(each, FunctionType)]


def _names_around(thing: Any) -> dict[str, Any]:
    names = dict(vars(sys.modules.get(thing.__module__, sys)))
    for function in _functions(thing):
        if function.__module__ == thing.__module__:
            names |= function.__globals__
            for name, cell in zip(
                function.__code__.co_freevars, function.__closure__ or (), strict=True
            ):
                with suppress(ValueError):
                    names[name] = cell.cell_contents
    return names | {base.__name__: base for base in getattr(thing, "__bases__", ())}


def _text_of(thing: Any) -> str:
    """In a cell, only a class's methods know where they were written."""
    for function in _functions(thing):
        code = function.__code__
        lines = linecache.getlines(code.co_filename)
        for node in ast.walk(ast.parse("".join(lines))):
            if isinstance(node, ast.ClassDef | ast.FunctionDef | ast.Lambda):
                first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
                named = getattr(node, "name", "<lambda>") == thing.__name__
                if not (named and first <= code.co_firstlineno <= (node.end_lineno or 0)):
                    continue
                if not isinstance(node, ast.Lambda):
                    return textwrap.dedent("".join(lines[first - 1 : node.end_lineno])).rstrip()
                if (node.body.end_lineno, node.body.end_col_offset) in _ends_in(function):
                    return ast.unparse(node)
    try:
        return textwrap.dedent(inspect.getsource(thing)).rstrip()
    except (OSError, TypeError) as error:
        raise CannotTravel(
            f"The source of {thing.__name__} cannot be found. Define it in a notebook or a file."
        ) from error


def _ends_in(function: FunctionType) -> set[tuple[int | None, int | None]]:
    """These tell apart two lambdas on one line."""
    return {(line, column) for _, line, _, column in function.__code__.co_positions()}


def _methods_of(kind: type) -> Iterator[ast.FunctionDef]:
    for base in kind.__mro__[:-1]:
        with suppress(CannotTravel):
            tree = ast.parse(_text_of(base))
            yield from (each for each in ast.walk(tree) if isinstance(each, ast.FunctionDef))


def _assigned_in(method: ast.FunctionDef) -> Iterator[tuple[str, ast.expr]]:
    """Yield each attribute that the method assigns to, with what it is given."""
    for node in ast.walk(method):
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            for target in getattr(node, "targets", None) or [node.target]:  # type: ignore[union-attr]
                targets, values = getattr(target, "elts", [target]), getattr(node.value, "elts", [])
                if not (isinstance(target, ast.Tuple) and len(targets) == len(values)):
                    values = [node.value] * len(targets)
                for each, value in zip(targets, values, strict=True):
                    if isinstance(each, ast.Attribute):
                        yield each.attr, value


def _changed_in(method: ast.FunctionDef) -> Iterator[str]:
    for node in ast.walk(method):
        if isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.ctx, ast.Store):
            yield from (each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute))


def _made_with(kind: type) -> dict[str, ast.expr]:
    constructors = [each for each in _methods_of(kind) if each.name == "__init__"]
    return dict(pair for each in reversed(constructors) for pair in _assigned_in(each))


def arguments_held_by(model: Any) -> dict[str, Any]:
    """Return the constructor's arguments as the object now has them, under whatever names."""
    kept = {v.id: name for name, v in _made_with(type(model)).items() if isinstance(v, ast.Name)}
    places = {name: kept.get(name, name) for name in arguments_of(type(model))}
    held = {name: getattr(model, at) for name, at in places.items() if hasattr(model, at)}
    return {name: value for name, value in held.items() if not inspect.ismethod(value)}


def _other_settings(model: Any, arguments: Collection[str]) -> dict[str, Any]:
    """Return the attributes that those arguments would not restore, and training leaves alone."""
    kind = type(model)
    made_with, lost = _made_with(kind), arguments_of(kind).keys() - arguments
    trained = {
        n for each in _methods_of(kind) if each.name != "__init__" for n in _changed_in(each)
    }
    settings = {}
    for name, value in getattr(model, "__dict__", {}).items():
        given = made_with.get(name)
        if given is None:
            is_setting = name not in arguments and name == name.strip("_")
        elif isinstance(given, ast.Constant):
            is_setting = value is not given.value and repr(value) != repr(given.value)
        else:
            is_setting = bool(globals_in(given) & lost)
        if is_setting and name not in trained:
            settings[name] = value
    return settings


class _Writer:
    """This collects the statements that some values need, each before whatever uses it."""

    def __init__(self, own_modules: set[str]) -> None:
        self._own_modules = own_modules
        self._names: set[str] = set()
        self.statements: list[str] = []

    def _add(self, statement: str) -> None:
        if statement not in self.statements:
            self.statements.append(statement)

    def _is_own(self, thing: Any) -> bool:
        return isinstance(thing, type | FunctionType) and thing.__module__ in self._own_modules

    def _new_name(self, stem: str) -> str:
        return f"{stem}_{len(self.statements)}"

    def expression(self, value: Any) -> str:
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float):
            return repr(float(value)) if math.isfinite(value) else f"float('{value}')"
        if value is None or type(value) in (bool, int, str, bytes, complex, range):
            return repr(value)
        if type(value) in (list, tuple, set, dict, np.ndarray):
            return self._collection(value)
        if self._is_own(value):
            return self._definition(value)
        if imported := self._imported(value):
            return imported
        if self._is_own(type(value)):
            return f"{self.with_settings(value, self._new_name(type(value).__name__))}()"
        return self._library_object(value)

    def _collection(self, value: Any) -> str:
        if (value.size if isinstance(value, np.ndarray) else len(value)) > _MOST_NUMBERS:
            raise CannotTravel("It is too large to be written as code.")
        if isinstance(value, np.ndarray):
            return f"{self.expression(np)}.array({self.expression(value.tolist())})"
        if isinstance(value, dict):
            pairs = (f"{self.expression(k)}: {self.expression(v)}" for k, v in value.items())
            return f"{{{', '.join(pairs)}}}"
        items = ", ".join(map(self.expression, value))
        return f"[{items}]" if isinstance(value, list) else f"{type(value).__name__}([{items}])"

    def _imported(self, value: Any, name: str = "") -> str:
        """Import it under that name or its own, and return the name, if it can be imported."""
        own = getattr(value, "__name__", "")
        if isinstance(value, ModuleType):
            name = name or ("np" if value is np else own.replace(".", "_"))
            self._add(f"import {own}" if name == own else f"import {own} as {name}")
            return name
        parts = str(getattr(value, "__module__", "")).split(".")
        homes = (".".join(parts[:count]) for count in range(1, len(parts) + 1))
        for home in (*_LIBRARIES, *homes) if isinstance(own, str) and own else ():
            if home not in self._own_modules and getattr(sys.modules.get(home), own, None) is value:
                name = name or (self._new_name(own) if own in self._names else own)
                self._add(f"from {home} import {own}" + (f" as {name}" if name != own else ""))
                return name
        return ""

    def _library_object(self, value: Any) -> str:
        kind = type(value)
        if isinstance(value, np.vectorize):
            return f"{self.expression(kind)}({self.expression(value.pyfunc)})"
        if isinstance(value, np.random.Generator | np.random.RandomState):
            return self._generator(value)
        if isinstance(value, functools.partial):
            given = [self.expression(each) for each in (value.func, *value.args)]
            given += [f"{name}={self.expression(each)}" for name, each in value.keywords.items()]
        elif hasattr(value, "get_params"):
            given = self._unusual(kind, value.get_params(deep=False))
        elif getattr(value, "__dict__", None) == {}:
            given = []
        else:
            raise CannotTravel(f"A {kind.__name__} cannot be sent to the window.")
        return f"{self.expression(kind)}({', '.join(given)})"

    def _generator(self, value: Any) -> str:
        random, name = f"{self.expression(np)}.random", self._new_name("generator")
        if isinstance(value, np.random.RandomState):
            self._add(f"{name} = {random}.RandomState()")
            self._add(f"{name}.set_state({self.expression(value.get_state())})")
        else:
            self._add(
                f"{name} = {random}.Generator({random}.{type(value.bit_generator).__name__}())"
            )
            self._add(f"{name}.bit_generator.state = {self.expression(value.bit_generator.state)}")
        return name

    def _unusual(self, kind: type, arguments: dict[str, Any]) -> list[str]:
        declared = arguments_of(kind)

        def is_default(name: str, value: Any) -> bool:
            default = declared[name].default if name in declared else inspect.Parameter.empty
            return type(value) in (type(None), bool, int, float, str) and (
                type(default) is type(value) and default == value
            )

        unusual = {name: each for name, each in arguments.items() if not is_default(name, each)}
        return [f"{name}={self.expression(each)}" for name, each in unusual.items()]

    def _bind(self, name: str, value: Any) -> None:
        if name in self._names:
            return
        if self._is_own(value) and value.__name__ == name:
            self._definition(value)
            return
        self._names.add(name)
        try:
            if self._is_own(value) or not self._imported(value, name):
                self._add(f"{name} = {self.expression(value)}")
        except CannotTravel:
            # It may be used only to plot. Whatever does need it fails, and gets no stand-in.
            self._add(f"del {name}  # This could not be sent from the notebook.")

    def _definition(self, thing: Any) -> str:
        is_lambda = not thing.__name__.isidentifier()
        if thing.__name__ in self._names:
            return str(thing.__name__)
        text, around = _text_of(thing), _names_around(thing)
        if not is_lambda:
            self._names.add(thing.__name__)
        tree = ast.parse(text)
        for name in sorted(globals_in(tree) & around.keys()):
            if around[name] is not object:
                self._bind(name, around[name])
        if is_lambda:
            return f"({text})"
        self._add(text)
        if isinstance(thing, type):
            self._changed_since(thing, tree.body[0])
        return str(thing.__name__)

    def _changed_since(self, kind: type, definition: Any) -> None:
        """Repeat what was done to a class after its definition, such as `Huber.delta = 0.1`."""
        written = {ast.unparse(each) for each in definition.body}
        for name, value in vars(kind).items():
            if not (name.startswith("_") or hasattr(value, "__get__")):
                with suppress(CannotTravel):
                    if (statement := f"{name} = {self.expression(value)}") not in written:
                        self._add(f"{kind.__name__}.{statement}")

    def with_settings(self, model: Any, name: str, left_out: Collection[str] = ()) -> str:
        """Return the name of a class whose instances start with this object's settings."""
        kind = type(model)
        base = self._definition(kind)
        if signatures.is_cost(kind):
            head, body, attributes = "self", [], getattr(model, "__dict__", {})
            if not attributes:
                return base
        else:
            held = arguments_held_by(model)
            attributes = _other_settings(model, {*held, *left_out})
            if hasattr(model, "get_params"):  # which knows what a subclass has fixed
                held = {key: held[key] for key in model.get_params(deep=False) if key in held}
            unusual = self._unusual(kind, {n: v for n, v in held.items() if n not in left_out})
            if not (unusual or attributes):
                return base
            head = ", ".join(["self", "*data", *unusual, "**given"])
            handed = [f"{key}={key}" for key, _, _ in (each.partition("=") for each in unusual)]
            body = [f"super().__init__({', '.join(['*data', *handed, '**given'])})"]
        body += [f"self.{key} = {self.expression(each)}" for key, each in attributes.items()]
        lines = [f"class {name}({base}):", f"    def __init__({head}):"]
        self._add("\n".join(lines + [f"        {line}" for line in body]))
        return name


def own_folders() -> list[Path]:
    """Return where the caller's own modules are, as opposed to its libraries."""
    # In a notebook, the program is the kernel, which stands among the libraries.
    installed = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))
    libraries = [Path(each).resolve() for each in installed]
    folders = Path.cwd().resolve(), Path(sys.argv[0]).resolve().parent
    return [each for each in folders if not any(map(each.is_relative_to, libraries))]


def class_name_of(model: Any, set_by_us: Collection[str] = ()) -> ClassName:
    """Return the source of a class or an object, with all that it uses."""
    kind = model if isinstance(model, type) else type(model)
    name, library = kind.__name__, kind.__module__.partition(".")[0] == "sklearn"
    writer = _Writer({"__main__"} if library else {"__main__", kind.__module__})
    if library:
        made = writer.expression(kind() if model is kind else model)
        writer.statements.append(f"{name} = {made}")
    elif model is kind:
        writer.expression(kind)
    else:
        takes_data = any(call.data_first for call in signatures.calls_of(kind))
        data = signatures.required_by(kind)[:2] if takes_data else []
        writer.with_settings(model, name, {*set_by_us, *data})
    text = "\n\n".join(writer.statements)
    return ClassName(Source(text, ORIGIN, modules_beside(Source(text), own_folders())), name)
