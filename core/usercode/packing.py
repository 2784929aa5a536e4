"""Packing a class for travel, as Python source: the definitions it uses and the values it reads.

The source is written from live objects, so no statement goes along for sharing a name with the
class. It is never a pickle, so whoever receives it can read it.
"""

import ast
import enum
import functools
import inspect
import linecache
import math
import random
import re
import sys
import textwrap
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from ..support.parameters import arguments_of
from .source import PACKED, Source
from .statements import globals_read_by, imported_by, names_in

# Their functions do not always say where they come from.
_LIBRARIES = ("losslab.core", "numpy", "numpy.random", "scipy.special", "math")
_MOST_NUMBERS = 2000
_ROUNDS = 3  # binding one name may need others, or an earlier value of another
_SEED = re.compile(r"(?i)(?:seed|rng|state)\w*\s*[(=]\s*(\d{1,9})\b")


class CannotTravel(ValueError):
    """A value that no Python source makes again."""


class Definition(NamedTuple):
    """The source text of a class or function, and its first line's number."""

    text: str
    line: int = 0


@dataclass
class OwnCode:
    """The user's own code in this process, which travels whole where libraries are imported."""

    main: Source
    homes: dict[str, Source]  # by the `__name__` of each module; `main` may have several
    load: Callable[[str], ModuleType | None]  # imports a module, if it is beside the source
    assumed: Mapping[str, Any] = field(default_factory=dict)  # the names that need no import
    # The global names as each definition found them. A notebook may bind them anew later.
    found_by: Mapping[Any, Mapping[str, Any]] = field(default_factory=dict)


def _functions(thing: Any) -> list[FunctionType]:
    members = vars(thing).values() if isinstance(thing, type) else [thing]
    plain = (inspect.unwrap(getattr(each, "__func__", each)) for each in members)
    return [each for each in plain if isinstance(each, FunctionType)]


def _names_around(thing: Any) -> dict[str, Any]:
    names = dict(vars(sys.modules.get(thing.__module__, sys)))
    for function in _functions(thing):
        if function.__module__ == thing.__module__:
            names |= function.__globals__
            cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
            for name, cell in cells:
                with suppress(ValueError):
                    names[name] = cell.cell_contents
    return names


def definition_of(thing: Any) -> Definition:
    """Find the source of a class or function. In a cell, only its methods know where it is."""
    codes = [function.__code__ for function in _functions(thing)]
    places = [(code.co_filename, code.co_firstlineno) for code in codes]
    places.append((f"<{thing.__module__}>", vars(thing).get("__firstlineno__", 0)))
    ends = {(line, column) for code in codes for _, line, _, column in code.co_positions()}
    for file, line in places:
        lines = linecache.getlines(file)
        for node in ast.walk(ast.parse("".join(lines))):
            if not isinstance(node, ast.ClassDef | ast.FunctionDef | ast.Lambda):
                continue
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            named = getattr(node, "name", "<lambda>") == thing.__name__
            if not (named and first <= line <= (node.end_lineno or 0)):
                continue
            if not isinstance(node, ast.Lambda):
                while first < node.lineno and not lines[first - 1].lstrip().startswith("@"):
                    first -= 1
                text = textwrap.dedent("".join(lines[first - 1 : node.end_lineno]))
                return Definition(text.rstrip(), first)
            if (node.body.end_lineno, node.body.end_col_offset) in ends:  # two may share a line
                return Definition(ast.unparse(node))
    try:
        return Definition(textwrap.dedent(inspect.getsource(thing)).rstrip())
    except (OSError, TypeError) as error:
        raise CannotTravel(
            f"The source of {thing.__name__} cannot be found. Define it in a notebook or a file."
        ) from error


class Packer:
    """A writer of the statements that some values need in one module, each before its first use."""

    def __init__(self, code: OwnCode, source: Source, others: dict[Source, "Packer"]) -> None:
        self._code, self._source, self._packers = code, source, others
        self._packers[source] = self
        self._bound: dict[str, Any] = {}  # what each name holds after the statements so far
        self._wanted: dict[str, Any] = {}  # and what it must hold after the last
        self._open: list[Any] = []  # the definitions that are being written
        self._left_out: list[str] = []
        self.statements: list[str] = []

    def packed(self) -> Source:
        """Return the source so far, with the part of each module beside it that is used."""
        for _ in range(_ROUNDS):
            for packer in list(self._packers.values()):
                for name, value in list(packer._wanted.items()):
                    packer.bind(name, value)
        modules = (
            Source("\n".join(packer.statements), source.origin)
            for source, packer in self._packers.items()
            if packer is not self
        )
        text = "\n".join([PACKED, *self.statements, ""])
        return Source(text, self._source.origin, tuple(modules))

    @property
    def left_out(self) -> list[str]:
        """The names whose values could not be written."""
        return [name for packer in self._packers.values() for name in packer._left_out]

    def _holds(self, name: str, value: Any) -> bool:
        held = self._bound if name in self._bound else self._code.assumed
        return name in held and held[name] is value

    def _home_of(self, thing: Any) -> Source | None:
        if isinstance(thing, type | FunctionType):
            return self._code.homes.get(thing.__module__)
        return self._code.homes.get(thing.__name__) if isinstance(thing, ModuleType) else None

    def _packer_of(self, module: Source) -> "Packer":
        return self._packers.get(module) or type(self)(self._code, module, self._packers)

    def new_name(self, stem: str) -> str:
        return f"{stem}_{len(self.statements)}"

    def need(self, name: str, value: Any) -> None:
        """Give the name that value by the end of the source."""
        if name in self._wanted and self._wanted[name] is not value:  # as two closures may
            self._left_out.append(name)
        self._wanted.setdefault(name, value)
        # A class must wait for its bases.
        if not any(each in self._open for each in getattr(value, "__mro__", ())):
            self.bind(name, value)

    def bind(self, name: str, value: Any) -> None:
        """Give the name that value from here on."""
        if self._holds(name, value) or any(value is each for each in self._open):
            return
        try:
            if (written := self.expression(value, name)) != name:
                self.statements.append(f"{name} = {written}")
        except CannotTravel:
            # It may be used only to plot. Whatever does need it fails, and gets no stand-in.
            self.statements.append(f"del {name}  # Its value could not be written as code.")
            self._left_out.append(name)
        self._bound[name] = value

    def expression(self, value: Any, name: str = "") -> str:
        """Return Python for the value. If that takes statements, they use the name given."""
        if isinstance(value, np.generic):
            value = value.item()
        if isinstance(value, float):
            return repr(float(value)) if math.isfinite(value) else f"float('{value}')"
        if value is None or type(value) in (bool, int, str, bytes, complex, range):
            return repr(value)
        for known in (*self._bound, *self._code.assumed):
            if self._holds(known, value):
                return known
        if type(value) in (list, tuple, set, frozenset, dict, np.ndarray):
            return self._collection(value)
        if self._home_of(value) == self._source and not isinstance(value, ModuleType):
            return self._definition(value)
        if imported := self._imported(value, name):
            return imported
        if isinstance(value, np.random.Generator | np.random.RandomState):
            return self._generator(value, name or self.new_name("generator"))
        if isinstance(value, enum.Enum):
            return f"{self.expression(type(value))}[{value.name!r}]"
        if self._home_of(type(value)):
            return self.own_object(value, name or self.new_name(type(value).__name__))
        return self._library_object(value)

    def _collection(self, value: Any) -> str:
        if (value.size if isinstance(value, np.ndarray) else len(value)) > _MOST_NUMBERS:
            raise CannotTravel("It is too large to be written as code.")
        if isinstance(value, np.ndarray):
            dtype = "" if value.dtype in (float, int) else f", {str(value.dtype)!r}"
            return f"{self.expression(np)}.array({self.expression(value.tolist())}{dtype})"
        if isinstance(value, dict):
            pairs = (f"{self.expression(k)}: {self.expression(v)}" for k, v in value.items())
            return f"{{{', '.join(pairs)}}}"
        items = ", ".join(map(self.expression, value))
        if isinstance(value, tuple) and len(value) > 1:
            return f"({items})"
        return f"[{items}]" if isinstance(value, list) else f"{type(value).__name__}([{items}])"

    def _imported(self, value: Any, name: str) -> str:
        """Import the value under that name or its own, and return the name, if it can be."""
        own, home = getattr(value, "__name__", ""), self._home_of(value)
        if isinstance(value, ModuleType):
            own = self._packer_of(home)._source.module_name if home else own
            statement, usual = f"import {own}", "np" if value is np else own.replace(".", "_")
        elif home and own.isidentifier():
            self._packer_of(home).need(own, value)
            statement, usual = f"from {home.module_name} import {own}", own
        elif library := self._library_of(value):
            statement, usual = f"from {library} import {own}", own
        else:
            return ""
        name = name or (self.new_name(usual) if usual in self._bound else usual)
        self.statements.append(statement if name == own else f"{statement} as {name}")
        self._bound[name] = value
        return name

    def _library_of(self, value: Any) -> str:
        own, parts = (
            getattr(value, "__name__", ""),
            str(getattr(value, "__module__", "")).split("."),
        )
        packages = (".".join(parts[:count]) for count in range(1, len(parts) + 1))
        for name in (*_LIBRARIES, *packages) if isinstance(own, str) and own else ():
            if name not in self._code.homes and getattr(sys.modules.get(name), own, None) is value:
                return name
        return ""

    def own_object(self, value: Any, name: str) -> str:
        """Return Python for an instance of one of the user's classes."""
        kind = self.expression(type(value))
        if isinstance(value, tuple):
            return f"{kind}(*{self.expression(list(value))})"
        if not hasattr(value, "__dict__"):
            raise CannotTravel(f"A {kind} cannot be written as code.")
        self.statements.append(f"{name} = object.__new__({kind})")
        self._bound[name] = value
        self.statements.append(f"{name}.__dict__.update({self._collection(vars(value))})")
        return name

    def _library_object(self, value: Any) -> str:
        kind = type(value)
        if isinstance(value, np.vectorize):
            given = [self.expression(value.pyfunc)]
        elif isinstance(value, functools.partial):
            given = [self.expression(each) for each in (value.func, *value.args)]
            given += self.keywords(kind, value.keywords)
        elif isinstance(value, type):
            raise CannotTravel(f"{value.__name__} cannot be imported.")
        elif hasattr(value, "get_params"):
            given = self.keywords(kind, value.get_params(deep=False))
        elif kind is SimpleNamespace or (
            getattr(value, "__dict__", 0) == {} and not callable(value)
        ):
            given = self.keywords(kind, vars(value))
        else:
            raise CannotTravel(f"A {kind.__name__} cannot be written as code.")
        return f"{self.expression(kind)}({', '.join(given)})"

    def keywords(self, kind: type, arguments: Mapping[str, Any]) -> list[str]:
        """Write those of a constructor's arguments that are not at their defaults."""
        defaults = {name: repr(each.default) for name, each in arguments_of(kind).items()}
        return [
            f"{name}={self.expression(value)}"
            for name, value in arguments.items()
            if defaults.get(name) != repr(value) or hasattr(value, "__dict__")
        ]

    def _seed_of(self, state: Any, state_after: Callable[[int], Any]) -> int | None:
        """Return the seed in the source, if any, that leaves a generator in that state."""
        seeds = map(int, _SEED.findall(self._code.main.whole_text))
        written = self.expression(state)
        return next((seed for seed in seeds if self.expression(state_after(seed)) == written), None)

    def _generator(self, value: Any, name: str) -> str:
        module = f"{self.expression(np)}.random"
        if isinstance(value, np.random.RandomState):
            self.statements.append(f"{name} = {module}.RandomState()")
            self._restore_numpy(name, value)
        else:
            state = value.bit_generator.state
            seed = self._seed_of(state, lambda n: np.random.default_rng(n).bit_generator.state)
            if seed is not None:
                self.statements.append(f"{name} = {module}.default_rng({seed})")
            else:
                made = f"{module}.Generator({module}.{type(value.bit_generator).__name__}())"
                self.statements.append(f"{name} = {made}")
                self.statements.append(f"{name}.bit_generator.state = {self.expression(state)}")
        self._bound[name] = value
        return name

    def _restore_numpy(self, name: str, generator: Any) -> None:
        state = _plain_state(generator)
        seed = self._seed_of(state, lambda n: _plain_state(np.random.RandomState(n)))
        call = f"set_state({state})" if seed is None else f"seed({seed})"
        self.statements.append(f"{name}.{call}")

    def global_generators(self, numpy: bool, python: bool) -> None:
        """Restore the present state of NumPy's global generator, of Python's, or of both."""
        if numpy:
            self._restore_numpy(f"{self.expression(np)}.random", np.random)
        if python:
            seed = self._seed_of(random.getstate(), lambda n: random.Random(n).getstate())
            call = f"setstate({random.getstate()})" if seed is None else f"seed({seed})"
            self.statements.append(f"{self.expression(random)}.{call}")

    def _definition(self, thing: Any) -> str:
        name, (text, line) = str(thing.__name__), definition_of(thing)
        if thing in self._open:
            return name
        tree, around = ast.parse(text), _names_around(thing)
        bases = {base.__name__: base for base in getattr(thing, "__bases__", ())}
        found = {**around, **bases, **self._code.found_by.get(thing, {})}
        at_once, later = globals_read_by(tree)
        self._open.append(thing)
        for each in sorted(later & around.keys()):
            self.need(each, around[each])
        for each in sorted(at_once & found.keys() - {"object"}):
            self.bind(each, found[each])
        self._open.pop()
        self._use_modules(tree, (around[each] for each in (at_once | later) & around.keys()))
        if not name.isidentifier():
            return f"({text})"
        self.statements.append("\n".join([*self._source.mark(line), text]))
        self._bound[name] = thing
        if isinstance(thing, type):
            self._changed_since(thing, tree.body[0])
        return name

    def _use_modules(self, tree: ast.AST, values: Iterable[Any]) -> None:
        """Pack what a definition may take from the modules beside it that it reads or imports."""
        modules = [*map(self._code.load, imported_by([tree], self._source.package)), *values]
        for module in modules:
            if isinstance(module, ModuleType) and (home := self._home_of(module)):
                packer = self._packer_of(home)
                for name in sorted(names_in(tree) & vars(module).keys()):
                    packer.need(name, value := getattr(module, name))
                    if isinstance(value, ModuleType) and value not in modules:
                        modules.append(value)

    def _changed_since(self, kind: type, definition: Any) -> None:
        """Repeat what was done to a class after its definition, such as `Huber.delta = 0.1`."""
        written = {re.sub(r"^(\w+):.*? =", r"\1 =", ast.unparse(each)) for each in definition.body}
        for name, value in vars(kind).items():
            is_added = self._home_of(value) and "." not in getattr(value, "__qualname__", ".")
            is_value = not (name[0] == "_" or hasattr(value, "__get__") or isinstance(value, type))
            if is_added or (is_value and not isinstance(value, kind)):
                with suppress(CannotTravel):
                    if (statement := f"{name} = {self.expression(value)}") not in written:
                        self.statements.append(f"{kind.__name__}.{statement}")


def _plain_state(generator: Any) -> tuple[Any, ...]:
    kind, key, *rest = generator.get_state()
    return kind, key.tolist(), *rest
