"""In the child process, this runs the statements that a class needs, afresh for every use."""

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
from typing import Any

import numpy as np

from ..i18n.language import Message
from . import course
from .host import FAILURES, SECONDS_PER_CALL, file_name_for, guarded
from .loops import HOOKS, Watcher, with_hooks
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


class _Program:
    """A program is one run of a source, with modules that no other run shares."""

    def __init__(self, named: ClassName, watcher: Watcher) -> None:
        self._loops = watcher.loops
        self._beside = {each.module_name: (each, run) for each, run in modules_for(named).items()}
        self._modules: dict[str, ModuleType] = {}
        self._builtins = vars(builtins) | {"__import__": self._import, HOOKS: watcher}

    def module_for(self, source: Source) -> ModuleType:
        module = ModuleType(file_name_for(source).strip("<>"))
        vars(module).update(__builtins__=self._builtins, __file__=source.origin)
        sys.modules[module.__name__] = module  # where dataclasses look for it
        return module

    def run(self, statement: Statement, source: Source, module: ModuleType) -> None:
        exec(_compiled(statement, source, self._loops), vars(module))
        if isinstance(statement.node, ast.ClassDef):
            # The course's later costs leave out the get_cost that their base demands.
            getattr(module, statement.node.name).__abstractmethods__ = frozenset()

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
            source, statements = self._beside.get(name, (Source(""), []))
            module = self._modules[name] = self.module_for(source)
            module.__package__ = source.package
            for statement in statements:
                self.run(statement, source, module)
            if parent:
                setattr(parent, last, module)
        return self._modules[name]


def define(named: ClassName, seed: int = 0, watcher: Watcher | None = None) -> Any:
    """Return the class as a new program would have it, after seeding the global generators.

    A statement that fails takes away what it would have set, so it stops only those that use it.
    """
    sys.path[:0] = filter(None, os.environ.pop(CALLERS_PATH, "").split(os.pathsep))
    os.environ["MPLBACKEND"] = "Agg"  # or a `plt.show()` in a class would wait for ever
    source, program = named.source, _Program(named, watcher or Watcher())
    module, assumed = program.module_for(source), course.assumed_names(named)
    ours: dict[str, Any] = {}
    exec(course.definitions_of(assumed), ours)
    failures: dict[str, CodeError] = {}
    names = vars(module)
    names.update({name: ours[name] for name in assumed}, **{FAILURES: failures})
    np.random.seed(seed)
    random.seed(seed)
    for statement in statements_for(named):
        imports = any(isinstance(node, IMPORTS) for node in ast.walk(statement.node))
        try:
            with guarded(named.name, source, _SECONDS_PER_IMPORT if imports else SECONDS_PER_CALL):
                program.run(statement, source, module)
        except CodeError as error:
            for name in statement.changes:
                failures[name] = error
                names.pop(name, None)
    if named.name not in names:
        absent = CodeError(Message("The code has no class called {name}.", name=named.name))
        raise failures.get(named.name, absent)
    return names[named.name]


def modules_left_behind(named: ClassName) -> list[str]:
    """Return the modules that the class has imported which are neither installed nor beside it."""
    found = []
    for name in imported_by(each.node for each in statements_for(named)):
        with suppress(KeyError, AttributeError, TypeError):
            path = Path(named.source.folder, sys.modules[name].__file__).resolve()  # type: ignore[arg-type]
            if not any(path.is_relative_to(folder) for folder in _LIBRARIES):
                found.append(name)
    carried = {each.module_name for each in named.source.modules}
    return [name for name in found if name not in carried]
