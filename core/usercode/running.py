"""In the child process: training with a user's cost, and recording a user's algorithm."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..algorithms import SGD, Problem
from ..costs import CostFunction
from ..i18n.language import Message
from ..support import descent, review
from ..support.arrays import Floats
from .host import ClassName, check_constructor, class_named, guarded
from .source import CodeError

_SLICE_SECONDS = 0.02
_SECONDS_PER_SLICE = 5
_MOST_STREAMS = 32
_MOST_STEPS = 3_000_000


class Reply(NamedTuple):
    rows: Floats
    done: bool = True
    error: CodeError | None = None


def with_own_cost(
    cost: ClassName, job: Callable[..., Iterator[Floats]], sgd: SGD, problem: Problem, *more: Any
) -> Iterator[Floats]:
    """Do a job of training with the user's class itself, in place of the table of its values."""
    X, y = problem.X, problem.y
    X.flags.writeable = y.flags.writeable = False
    instance = class_named(cost)()
    review.gradient_of(instance, X, y, np.zeros(len(y)))
    yield from job(sgd, replace(problem, cost=instance), *more)


_streams: dict[int, tuple[ClassName, Iterator[Floats]]] = {}


def advance(
    ticket: int, start: tuple[Callable[..., Iterator[Floats]], tuple[Any, ...]] | None
) -> Reply | None:
    """A slice of the stream with that ticket. None where it is unknown, and must start again."""
    if start is not None:
        function, arguments = start
        _streams[ticket] = arguments[0], function(*arguments)
        for abandoned in list(_streams)[:-_MOST_STREAMS]:
            del _streams[abandoned]
    if ticket not in _streams:
        return None
    cost, stream = _streams.pop(ticket)
    blocks, done, failure = [], True, None
    try:
        class_named(cost)  # its imports have a time limit of their own
        with guarded(cost.name, cost.source, _SECONDS_PER_SLICE):
            deadline = time.perf_counter() + _SLICE_SECONDS
            for block in stream:
                blocks.append(block)
                if time.perf_counter() > deadline:
                    _streams[ticket], done = (cost, stream), False
                    break
    except CodeError as error:
        failure = error
    return Reply(np.concatenate(blocks) if blocks else np.empty((0, 0)), done, failure)


def _watched(kind: type, note: Callable[[Any], None]) -> Any:
    def __setattr__(self: Any, name: str, value: Any) -> None:
        kind.__setattr__(self, name, value)  # type: ignore[call-arg]
        if name == "w_":
            note(value)

    watched: Any = type(kind.__name__, (kind,), {"__setattr__": __setattr__})
    watched.__abstractmethods__ = frozenset()
    return watched


def steps(
    algorithm: ClassName, arguments: dict[str, Any], X: Floats, y: Floats, seed: int, seconds: float
) -> Reply:
    """The weights at each assignment to `self.w_`, and then those that `get_w` returns."""
    seen, failure, d = bytearray(), None, X.shape[1]

    def note(w: Any) -> None:
        if w is not None and np.size(w) == d:
            seen.extend(np.asarray(w, dtype=float).tobytes())
        if len(seen) > _MOST_STEPS * d * 8:
            text = Message("it made more than {limit} steps.", limit=_MOST_STEPS)
            raise review.ClassError(review.Finding(algorithm.name, 0, text))

    try:
        kind, cost = class_named(algorithm), arguments.get("cost_function")
        make_cost = class_named(cost) if isinstance(cost, ClassName) else None
        with guarded(algorithm.name, algorithm.source, seconds):
            np.random.seed(seed)  # the course's class starts at random
            given: dict[str, CostFunction] = {"cost_function": make_cost()} if make_cost else {}
            check_constructor(kind, arguments)
            trainer = _watched(kind, note)(**arguments | given)
            review.check_arguments(trainer, "get_w")
            seen.clear()
            if isinstance(trainer, SGD) and kind.get_w is SGD.get_w:
                for rows in descent.after_each_epoch(trainer, trainer.problem(X, y)):
                    seen.extend(rows[:, :d].tobytes())
            else:
                w = _checked(trainer, trainer.get_w(X, y), X)
                if seen[-d * 8 :] != w.tobytes():
                    note(w)
    except CodeError as error:
        failure = error
    return Reply(np.frombuffer(seen).reshape(-1, d), error=failure)


def _checked(trainer: Any, w: Any, X: Floats) -> Floats:
    d = X.shape[1]
    if w is None:
        text = Message("get_w returns nothing. Is a return missing?")
    elif np.size(w) != d:
        text = Message(
            "get_w returns the shape {shape}, and must return {count} weights.",
            shape=review.shape_of(w, X),
            count=d,
        )
    else:
        return np.asarray(w, dtype=float).ravel()
    raise review.ClassError(review.found_in(trainer, "get_w", text))
