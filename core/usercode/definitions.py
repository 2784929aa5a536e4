"""Running the statements that a class needs, afresh for every use, in the child process."""

import __future__

import ast
import builtins
import os
import random
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from ..i18n.language import Message
from . import course
from .host import FAILURES, SECONDS_PER_CALL, SECONDS_PER_RUN, file_name_for, guarded
from .loops import HOOKS, Watcher, with_hooks
from .packing import OwnCode, Packer
from .source import ClassName, CodeError, Source
from .statements import IMPORTS, Statement, absolute, imported_by, modules_for, statements_for

CALLERS_PATH = "LOSSLAB_CALLERS_PATH"  # where the program that called `show` finds its modules
_SECONDS_PER_IMPORT = 60
_LIBRARIES = [Path(__file__).resolve().parents[2], *(Path(each).resolve() for each in sys.path)]


@lru_cache(maxsize=1024)
def _compiled(statement: Statement, source: Source, loops: frozenset[str] | None) -> CodeType:
    file = file_name_for(source)
    whole = with_hooks(ast.Module([statement.node], []), file, loops)
    code: CodeType = compile(whole, file, "exec", __future__.annotations.compiler_flag)
    return code


class Program:
    """One run of the statements that a class needs, with modules that no other run shares.

    The global generators are seeded first. A statement that fails takes away what it would have
    set, so it stops only the statements that use that.
    """

    def __init__(self, named: ClassName, seed: int, watcher: Watcher | None = None) -> None:
        sys.path[:0] = filter(None, os.environ.pop(CALLERS_PATH, "").split(os.pathsep))
        os.environ["MPLBACKEND"] = "Agg"  # or a `plt.show()` in a class would wait for ever
        watcher = watcher or Watcher()
        self._loops = watcher.loops
        self._beside = {each.module_name: (each, run) for each, run in modules_for(named).items()}
        self._modules: dict[str, ModuleType] = {}
        self._builtins = vars(builtins) | {"__import__": self._import, HOOKS: watcher}
        self._found_by: dict[Any, dict[str, Any]] = {}
        assumed = course.assumed_values(named)
        self.code = OwnCode(named.source, {}, self._load_if_beside, assumed, self._found_by)
        module, failures = self._module_for(named.source), dict[str, CodeError]()
        self.names = vars(module)
        self.names.update(assumed, **{FAILURES: failures})
        np.random.seed(seed)
        random.seed(seed)
        for statement in statements_for(named):
            imports = any(isinstance(node, IMPORTS) for node in ast.walk(statement.node))
            seconds = _SECONDS_PER_IMPORT if imports else SECONDS_PER_CALL
            try:
                with guarded(named.name, named.source, seconds):
                    self._run(statement, named.source, module)
            except CodeError as error:
                for name in statement.changes:
                    failures[name] = error
                    self.names.pop(name, None)
        if named.name not in self.names:
            absent = CodeError(Message("The code has no class called {name}.", name=named.name))
            raise failures.get(named.name, absent)

    def _module_for(self, source: Source) -> ModuleType:
        module = ModuleType(file_name_for(source).strip("<>"))
        vars(module).update(__builtins__=self._builtins, __file__=source.origin)
        sys.modules[module.__name__] = module  # where dataclasses look for it
        self.code.homes[module.__name__] = source
        return module

    def _run(self, statement: Statement, source: Source, module: ModuleType) -> None:
        names, node = vars(module), statement.node
        found = {name: names[name] for name in statement.reads & names.keys()}
        exec(_compiled(statement, source, self._loops), names)
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            self._found_by[names[node.name]] = found
        if isinstance(node, ast.ClassDef):
            names[node.name].__firstlineno__ = node.lineno  # as Python 3.13 records it
            # The course's later costs leave out the get_cost that their base demands.
            names[node.name].__abstractmethods__ = frozenset()

    def _load_if_beside(self, name: str) -> ModuleType | None:
        return self._load(name) if self._is_beside(name) else None

    def _is_beside(self, name: str) -> bool:
        return any(each == name or each.startswith(f"{name}.") for each in self._beside)

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        full = absolute(name, level, (globals or {}).get("__package__") or "")
        if full and not self._is_beside(full):
            return builtins.__import__(name, globals, locals, fromlist or (), level)
        module = self._load(full)
        for part in (f"{full}.{each}".lstrip(".") for each in fromlist or ()):
            if self._is_beside(part):
                self._load(part)
        return module if fromlist else self._load(full.partition(".")[0])

    def _load(self, name: str) -> ModuleType:
        above, _, last = name.rpartition(".")
        parent = self._load(above) if name else None
        if name not in self._modules:
            folder = Source("", f"{name.replace('.', '/')}/__init__.py".lstrip("/"))
            source, statements = self._beside.get(name, (folder, []))
            module = self._modules[name] = self._module_for(source)
            module.__package__ = source.package
            for statement in statements:
                self._run(statement, source, module)
            if parent:
                setattr(parent, last, module)
        return self._modules[name]


def define(named: ClassName, seed: int = 0, watcher: Watcher | None = None) -> Any:
    """Return the class as a new program would have it."""
    return Program(named, seed, watcher).names[named.name]


class Pack(NamedTuple):
    """What travels of a class, and why that may not repeat it exactly."""

    source: Source
    flaw: Message | None = None


def pack_of(named: ClassName, seed: int) -> Pack:
    """Pack a class, and check that the pack gives the same class again."""
    other_seed = seed ^ 0x5EED5EED
    Program(named, other_seed)
    used = (
        np.random.random() != np.random.RandomState(other_seed).random(),
        random.random() != random.Random(other_seed).random(),
    )
    packed, left_out = _packed(named, seed, used)
    if left_out := left_out + _modules_left_behind(packed, named.source.folder):
        text = Message("a saved lesson cannot carry {names}, which it uses.", names=left_out)
        return Pack(packed, text)
    if _packed(named, other_seed, used)[0] != packed:
        text = Message("it draws at random outside its methods; a saved lesson keeps one draw.")
        return Pack(packed, text)
    with suppress(CodeError):
        if _packed(named._replace(source=packed), seed, used)[0] == packed:
            return Pack(packed)
    return Pack(packed, Message("a saved lesson may not repeat it exactly."))


def _packed(named: ClassName, seed: int, used: tuple[bool, bool]) -> tuple[Source, list[str]]:
    program = Program(named, seed)
    with guarded(named.name, named.source, SECONDS_PER_RUN):
        packer = Packer(program.code, named.source, {})
        packer.need(named.name, program.names[named.name])
        packer.global_generators(*used)
        return packer.packed(), packer.left_out


def _modules_left_behind(packed: Source, folder: str) -> list[str]:
    """Return the modules that a pack imports which are neither installed nor in the pack."""
    found = []
    for name in imported_by([packed.tree()]):
        with suppress(KeyError, AttributeError, TypeError):
            path = Path(folder, sys.modules[name].__file__).resolve()  # type: ignore[arg-type]
            if not any(path.is_relative_to(each) for each in _LIBRARIES):
                found.append(name)
    carried = {each.module_name for each in packed.modules}
    return [name for name in found if name not in carried]
