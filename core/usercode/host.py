"""In the child process, this limits the time of users' code, and puts its failures into words."""

import _thread
import faulthandler
import linecache
import os
import re
import signal
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path
from threading import Timer
from typing import TextIO

import numpy as np

from ..i18n.language import Message
from ..support.review import ClassError
from .source import CodeError, Source

SECONDS_PER_CALL = 3
SECONDS_PER_RUN = 20
FAILURES = "__failures__"  # among the names of a source, this says why some others are missing
_SECONDS_OF_GRACE = 3
# Python and NumPy tell these mistakes from others of their type only by their words.
_READ_ONLY = re.compile(r"ValueError: .*read-only")
_SHAPES = re.compile(r"ValueError: (matmul|shapes .* not aligned|.*broadcast)")
_ONE_TOO_MANY = re.compile(r"TypeError: \w+\.(\w+)\(\) takes (\d+) positional \w+ but (\d+) w")
_sources: dict[str, Source] = {}  # by the file name that their code is compiled under


class TooSlow(CodeError):
    """The code was stopped at its time limit."""


class _OutOfTime(BaseException):
    """A timeout. It is no Exception, so a user's `except Exception` lets it through."""


def _stop(*_: object) -> None:
    raise _OutOfTime


@cache
def _nowhere() -> TextIO:
    return open(os.devnull, "w")  # noqa: PTH123 (kept open for good)


@cache
def file_name_for(source: Source) -> str:
    name = f"<users_code_{len(_sources)}>"
    _sources[name] = source
    linecache.cache[name] = 0, None, [f"{line}\n" for line in source.text.split("\n")], name
    return name


def is_users(thing: object) -> bool:
    """Say whether a function or a class was written in users' code."""
    if isinstance(thing, type):
        return f"<{thing.__module__}>" in _sources
    return getattr(getattr(thing, "__code__", None), "co_filename", "") in _sources


@contextmanager
def guarded(
    name: str, source: Source, seconds: float = SECONDS_PER_CALL, in_course_shapes: bool = True
) -> Iterator[None]:
    """Turn whatever the code inside does wrong into a `CodeError`."""
    signal.signal(signal.SIGINT, _stop)
    alarm = Timer(seconds, _thread.interrupt_main)
    # Code that sleeps, or swallows the interruption, can only be ended with its process.
    faulthandler.dump_traceback_later(seconds + _SECONDS_OF_GRACE, exit=True, file=_nowhere())
    try:
        try:
            alarm.start()
            with np.errstate(all="ignore"), chdir(_folder_of(source)):
                yield
        finally:
            alarm.cancel()
            faulthandler.cancel_dump_traceback_later()
    except ClassError as error:
        raise in_words(error, source) from None
    except BaseException as error:
        explained = _explained(error, name, source, seconds, in_course_shapes)
        if isinstance(error, _OutOfTime):
            raise TooSlow(explained.message, explained.line) from None
        raise explained from None


def _folder_of(source: Source) -> Path:
    return Path(source.folder) if Path(source.folder).is_dir() else Path()


def in_words(error: ClassError, source: Source) -> CodeError:
    if not error.line:
        return CodeError(Message("{name}: {cause}", name=error.name, cause=error.text))
    written_in = _sources.get(error.file, source)
    place = written_in.place(error.line)
    if written_in != source:
        place = Message("{file}, {place}", file=written_in.origin, place=place)
    return CodeError(error.at(place), error.line)


def cause_of(error: BaseException) -> str:
    return " ".join(f"{type(error).__name__}: {error}".split())[:200]


def _explained(
    error: BaseException, name: str, source: Source, seconds: float, in_course_shapes: bool
) -> CodeError:
    line, file, failures = 0, "", {}
    for frame, number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename in _sources:
            file, line = frame.f_code.co_filename, number
            failures = frame.f_globals.get(FAILURES, {})
            owner, dot, _ = frame.f_code.co_qualname.partition(".")
            if dot and isinstance(frame.f_globals.get(owner), type):
                name = owner
    cause = cause_of(error)
    if isinstance(error, _OutOfTime):
        text = Message(
            "still running after {seconds} seconds. Is there a loop that never ends?",
            seconds=seconds,
        )
    elif isinstance(error, SystemExit):
        text = Message("it tried to exit the program.")
    elif isinstance(error, NameError) and error.name in failures:
        text = needing(str(error.name), failures[error.name])
    elif isinstance(error, NameError) and error.name == "self":
        text = Message(
            "to use self, a method needs it as its first argument, and no @staticmethod."
        )
    elif isinstance(error, NameError) and "*" in failures:
        text = needing(f"{error.name} (import *)", failures["*"])
    elif _READ_ONLY.match(cause):
        text = Message("it changes X or y, which the next update needs. Work on a copy.")
    elif _SHAPES.match(cause) and in_course_shapes:
        text = Message(
            "the shapes do not fit. X has a row for each point and a column for each weight, "
            "so the scores are X @ w and the gradient is X.T @ r."
        )
    elif (count := _ONE_TOO_MANY.match(cause)) and int(count[3]) == int(count[2]) + 1:
        text = Message(
            "{method} is given one argument too many. Does it lack self, or @staticmethod?",
            method=count[1],
        )
    else:
        text = Message("{text}", text=cause)
    return in_words(ClassError(name, text, line, file), source)


def needing(name: str, failure: CodeError) -> Message:
    cause = failure.message.values.get("text", failure.message)
    return Message("it needs {name}, which failed: {cause}", name=name, cause=cause)
