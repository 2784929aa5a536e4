"""In the child process: defining a source's classes, and turning their failures into words."""

import __future__

import _thread
import ast
import faulthandler
import inspect
import itertools
import os
import re
import signal
import sys
import traceback
from collections.abc import Container, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, lru_cache
from threading import Timer
from types import ModuleType
from typing import Any, NamedTuple, TextIO

import numpy as np

from ..i18n.language import Message
from ..support.review import ClassError, Finding, found_at_def
from .course import assumed_by
from .source import CodeError, Source, names_bound, statements_for

CALLERS_PATH = "LOSSLAB_CALLERS_PATH"  # where the program that called `show` finds its modules
SECONDS_PER_CALL = 3
_SECONDS_PER_IMPORT = 60
_SECONDS_OF_GRACE = 3
_SHAPES = re.compile(r"ValueError: (matmul|shapes .* not aligned|.*broadcast)")
_ONE_TOO_MANY = re.compile(r"TypeError: \w+\.(\w+)\(\) takes (\d+) positional \w+ but (\d+) w")
_numbers = itertools.count()
_sources: dict[str, Source] = {}  # by the file name that their code was compiled under


class ClassName(NamedTuple):
    source: Source
    name: str


class _OutOfTime(BaseException):
    """Not an Exception, so that the user's `except Exception` lets it through."""


def _stop(*_: object) -> None:
    raise _OutOfTime


@cache
def _nowhere() -> TextIO:
    return open(os.devnull, "w")  # noqa: PTH123 (kept open for good)


@contextmanager
def guarded(name: str, source: Source, seconds: float = SECONDS_PER_CALL) -> Iterator[None]:
    """Whatever the code inside does wrong comes out as a `CodeError`."""
    signal.signal(signal.SIGINT, _stop)
    alarm = Timer(seconds, _thread.interrupt_main)
    # Code that sleeps, or swallows the interruption, can only be ended with its process.
    faulthandler.dump_traceback_later(seconds + _SECONDS_OF_GRACE, exit=True, file=_nowhere())
    try:
        try:
            alarm.start()
            with np.errstate(all="ignore"):
                yield
        finally:
            alarm.cancel()
            faulthandler.cancel_dump_traceback_later()
    except ClassError as error:
        raise in_words(error.finding, source) from None
    except BaseException as error:
        raise _explained(error, name, source, seconds) from None


def in_words(finding: Finding, source: Source) -> CodeError:
    if not finding.line:
        return CodeError(Message("{name}: {cause}", name=finding.name, cause=finding.text))
    return CodeError(finding.message(source.place(finding.line)), finding.line)


def _explained(error: BaseException, name: str, source: Source, seconds: float) -> CodeError:
    line = 0
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename in _sources:
            source, line = _sources[frame.f_code.co_filename], number
            owner, dot, _ = frame.f_code.co_qualname.partition(".")
            name = owner if dot else name
    cause = " ".join(f"{type(error).__name__}: {error}".split())[:200]
    missing = _failures.get((source, getattr(error, "name", "")))
    if isinstance(error, _OutOfTime):
        text = Message(
            "still running after {seconds} seconds. Is there a loop that never ends?",
            seconds=seconds,
        )
    elif isinstance(error, SystemExit):
        text = Message("it tried to exit the program.")
    elif isinstance(error, NameError) and missing:
        text = Message("it needs {name}, which failed: {cause}", name=error.name, cause=missing)
    elif "read-only" in cause:
        text = Message("it changes X or y, which the next update needs. Work on a copy.")
    elif _SHAPES.match(cause):  # NumPy's words give the sizes of a trial that the user never saw
        text = Message(
            "the shapes do not fit. X has a row for each point and a column for each weight, "
            "so the scores are X @ w and the gradient is X.T @ r."
        )
    elif (count := _ONE_TOO_MANY.match(cause)) and int(count[3]) == int(count[2]) + 1:
        text = Message(
            "{method} is given one argument too many. Does it lack self, or @staticmethod?",
            method=count[1],
        )
    elif isinstance(error, NameError) and error.name == "self":
        text = Message(
            "to use self, a method needs it as its first argument, and no @staticmethod."
        )
    else:
        text = Message("{text}", text=cause)
    return in_words(Finding(name, line, text), source)


_failures: dict[tuple[Source, str], str] = {}  # why a name is missing


@dataclass
class Definitions:
    classes: dict[str, type] = field(default_factory=dict)  # the last to be defined comes last
    errors: dict[str, CodeError] = field(default_factory=dict)  # of classes that could not be


@lru_cache(maxsize=16)
def definitions_of(source: Source) -> Definitions:
    """One statement at a time, so that one that fails matters only to those that need it."""
    module, found = ModuleType(f"users_code_{next(_numbers)}"), Definitions()
    names, file = vars(module), f"<{module.__name__}>"
    sys.modules[module.__name__], _sources[file] = module, source
    sys.path[:0] = filter(None, os.environ.pop(CALLERS_PATH, "").split(os.pathsep))
    statements = statements_for(source)
    exec(assumed_by(statements, even_if_bound=True), names)
    for statement in statements:
        name = statement.name if isinstance(statement, ast.ClassDef) else ""
        slow = isinstance(statement, ast.Import | ast.ImportFrom)
        found.classes.pop(name, None)
        found.errors.pop(name, None)
        try:
            with guarded(name, source, _SECONDS_PER_IMPORT if slow else SECONDS_PER_CALL):
                whole = ast.Module([statement], [])
                exec(compile(whole, file, "exec", __future__.annotations.compiler_flag), names)
        except CodeError as error:
            methods = {
                each.name for each in ast.walk(statement) if isinstance(each, ast.FunctionDef)
            }
            if name and methods & {"get_gradient", "get_w"}:
                found.errors[name] = error
            cause = str(error.message.values.get("text", error))
            _failures.update({(source, bound): cause for bound in names_bound(statement)})
        else:
            if name and isinstance(names[name], type):
                # The course's later costs leave out the get_cost that their base demands.
                names[name].__abstractmethods__ = frozenset()
                found.classes[name] = names[name]
    return found


def check_constructor(kind: Any, given: Container[str] = ()) -> None:
    required = (
        each.name
        for each in list(inspect.signature(kind.__init__).parameters.values())[1:]
        if each.default is each.empty and each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)
    )
    if missing := [name for name in required if name not in given]:
        text = Message("__init__ needs a default value for {names}.", names=missing)
        raise ClassError(found_at_def(kind, "__init__", text))


def class_named(named: ClassName) -> Any:
    found = definitions_of(named.source)
    if named.name not in found.classes:
        absent = CodeError(Message("The code has no class called {name}.", name=named.name))
        raise found.errors.get(named.name, absent)
    return found.classes[named.name]
