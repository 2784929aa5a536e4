"""Asking the child process for what users' classes do.

No source runs until `load` is called on it, which is only ever at the user's request.
"""

import itertools
from collections.abc import Callable, Generator, Iterator
from threading import Lock
from typing import Any, TypeVar

import numpy as np

from ..i18n.language import Message
from ..support.arrays import Floats
from ..support.child import Child, ChildEnded
from . import running
from .host import ClassName
from .inspection import Report, inspect_source
from .source import CodeError, Source

Result = TypeVar("Result")
NO_ROWS = np.empty((0, 0))

reports: dict[Source, Report] = {}  # of the sources that the user has asked to run
_children: list[Child] = []
_starting = Lock()
_tickets = itertools.count()


def _child() -> Child:
    """One serves every class, so that a slow import is made once."""
    with _starting:
        if _children and _children[0].ended:
            _children.pop().close()
        if not _children:
            _children.append(Child())
        return _children[0]


def stop() -> None:
    with _starting:
        while _children:
            _children.pop().close()


def _call(
    name: str, function: Callable[..., Result], *arguments: object
) -> Generator[None, None, Result]:
    while True:
        child = _child()
        try:
            return (yield from child.call(function, *arguments))
        except ChildEnded as error:
            if error.in_this_call:
                child.ended = True
                message = Message(
                    "{name} had to be stopped: it never returned, ended its process, "
                    "or used too much memory.",
                    name=name,
                )
                raise CodeError(message) from error


def load(source: Source, d: int) -> Generator[None, None, Report]:
    """Run the source's definitions, and try its classes with `d` weights."""
    source.tree()  # a slip of syntax needs no process to find
    name = source.origin or str(Message("The code"))
    reports[source] = yield from _call(name, inspect_source, source, d)
    return reports[source]


def check_loaded(named: ClassName) -> None:
    report = reports.get(named.source)
    if report is None:
        raise CodeError(
            Message("{name} is code from a file, and has not been run.", name=named.name)
        )
    if named.name not in report.classes:
        absent = CodeError(Message("The code has no class called {name}.", name=named.name))
        raise report.refused.get(named.name, absent)


def _waiting(call: Generator[None, None, Result]) -> Generator[Floats, None, Result]:
    """The call, with no rows yielded in place of None."""
    while True:
        try:
            next(call)
        except StopIteration as end:
            result: Result = end.value
            return result
        yield NO_ROWS


def rows_from(
    function: Callable[..., Iterator[Floats]], cost: ClassName, *arguments: Any
) -> Iterator[Floats]:
    """What one of `running`'s streams yields. Another class's crash only makes it start again."""
    check_loaded(cost)
    ticket, given, made = next(_tickets), 0, None
    while True:
        start = (function, (cost, *arguments)) if made is None else None
        reply = yield from _waiting(_call(cost.name, running.advance, ticket, start))
        if reply is None:
            made = None
            continue
        new, made = reply.rows[given - (made or 0) :], (made or 0) + len(reply.rows)
        given += len(new)
        yield new
        if reply.error:
            raise reply.error
        if reply.done:
            return


def steps_of(algorithm: ClassName, *arguments: Any) -> Generator[Floats, None, running.Reply]:
    return (yield from _waiting(_call(algorithm.name, running.steps, algorithm, *arguments)))
