"""Packing an object that `show` is given, with the settings that it has now."""

import ast
import importlib
import inspect
import site
import sys
import sysconfig
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from types import ModuleType
from typing import Any

from ..support.parameters import arguments_of
from . import signatures
from .code_file import module_in
from .packing import CannotTravel, OwnCode, Packer, definition_of
from .source import ORIGIN, ClassName, Source
from .statements import globals_in


def _methods_of(kind: type) -> Iterator[ast.FunctionDef]:
    for base in kind.__mro__[:-1]:
        with suppress(CannotTravel):
            tree = ast.parse(definition_of(base).text)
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


class _SettingsPacker(Packer):
    """A packer that sends an object's settings, and nothing that it has learned."""

    def own_object(self, value: Any, name: str) -> str:
        return f"{self.with_settings(value, self.new_name(type(value).__name__))}()"

    def with_settings(self, model: Any, name: str, left_out: Collection[str] = ()) -> str:
        """Return the name of a class whose instances start with this object's settings."""
        kind = type(model)
        base = self.expression(kind)
        if signatures.is_cost(kind):
            head, body, attributes = "self", [], getattr(model, "__dict__", {})
            if not attributes:
                return base
        else:
            held = arguments_held_by(model)
            attributes = _other_settings(model, {*held, *left_out})
            if hasattr(model, "get_params"):  # which knows what a subclass has fixed
                held = {key: held[key] for key in model.get_params(deep=False) if key in held}
            unusual = self.keywords(kind, {n: v for n, v in held.items() if n not in left_out})
            if not (unusual or attributes):
                return base
            head = ", ".join(["self", "*data", *unusual, "**given"])
            handed = [f"{key}={key}" for key, _, _ in (each.partition("=") for each in unusual)]
            body = [f"super().__init__({', '.join(['*data', *handed, '**given'])})"]
        body += [f"self.{key} = {self.expression(each)}" for key, each in attributes.items()]
        lines = [f"class {name}({base}):", f"    def __init__({head}):"]
        self.statements.append("\n".join(["", *lines, *(f"        {line}" for line in body)]))
        self._wanted.pop(name, None)  # or a class that reads its own name would come again
        return name


def own_folders() -> list[Path]:
    """Return where the caller's own modules are, as opposed to its libraries."""
    # In a notebook, the program is the kernel, which stands among the libraries.
    installed = (*site.getsitepackages(), site.getusersitepackages(), sysconfig.get_path("stdlib"))
    libraries = [Path(each).resolve() for each in installed]
    folders = Path.cwd().resolve(), Path(sys.argv[0]).resolve().parent
    return [each for each in folders if not any(map(each.is_relative_to, libraries))]


def _own_code(main_modules: set[str]) -> OwnCode:
    main, folders = Source("", ORIGIN), own_folders()
    homes = dict.fromkeys(main_modules, main)

    def load(name: str) -> ModuleType | None:
        if name not in homes and (source := module_in(name, folders)):
            homes[name] = source
        return importlib.import_module(name) if name in homes else None

    for name in list(sys.modules):
        load(name)
    return OwnCode(main, homes, load)


def class_name_of(model: Any, set_by_us: Collection[str] = ()) -> ClassName:
    """Pack a class or an object, with all that it uses."""
    kind = model if isinstance(model, type) else type(model)
    name, library = kind.__name__, kind.__module__.partition(".")[0] == "sklearn"
    code = _own_code({"__main__"} if library else {"__main__", kind.__module__})
    packer = _SettingsPacker(code, code.main, {})
    if library:
        packer.bind(name, kind() if model is kind else model)
    elif model is kind:
        packer.expression(kind)
    else:
        takes_data = any(call.data_first for call in signatures.calls_of(kind))
        data = signatures.required_by(kind)[:2] if takes_data else []
        packer.with_settings(model, name, {*set_by_us, *data})
    return ClassName(packer.packed(), name)
