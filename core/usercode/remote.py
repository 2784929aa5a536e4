"""Requests to the child process in which users' classes run.

No source runs until it is in `allowed`, which is only ever at the user's request.
"""

import itertools
from collections.abc import Callable, Generator, Iterator
from threading import Lock
from typing import TypeVar

import numpy as np

from ..i18n.language import Message
from ..plumbing.child import Child, ChildEnded
from ..support.arrays import Floats
from . import running
from .call import Argument
from .definitions import Pack
from .probing import Profile
from .source import ClassName, CodeError, Source

Result = TypeVar("Result")
NO_ROWS = np.empty((0, 0))

allowed: set[Source] = set()  # the sources that the user has asked to run
profiles: dict[ClassName, Profile] = {}  # of their costs
packs: dict[ClassName, Pack] = {}  # what travels of each class that has run
defaults: dict[ClassName, tuple[Argument, ...]] = {}  # of scikit-learn's models
_children: list[Child] = []
_starting = Lock()
_tickets = itertools.count()


def _child() -> Child:
    """One child serves every class, so that a slow import is made once."""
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


def call(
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


def check_allowed(named: ClassName) -> None:
    if named.source not in allowed:
        raise CodeError(
            Message("{name} is code from a file, and has not been run.", name=named.name)
        )


def waiting(asking: Generator[None, None, Result]) -> Generator[Floats, None, Result]:
    """Make a call, and yield no rows in place of each None."""
    while True:
        try:
            next(asking)
        except StopIteration as end:
            result: Result = end.value
            return result
        yield NO_ROWS


def rows_from(order: running.Order) -> Iterator[Floats]:
    """Yield the rows of a job with a user's cost. Another class's crash only restarts it."""
    check_allowed(order.cost)
    ticket, given, made = next(_tickets), 0, None
    while True:
        asking = call(order.cost.name, running.advance, ticket, order if made is None else None)
        reply = yield from waiting(asking)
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


def carried(named: ClassName) -> ClassName:
    """Return the class as it travels in files, scripts and the Code panel.

    Typed code, and code that came in a lesson, are in no other file. So they stay whole until
    there is a pack that is known to repeat them.
    """
    pack = packs.get(named)
    if pack is None or (pack.flaw and not named.source.folder):
        return named
    return named._replace(source=pack.source)
