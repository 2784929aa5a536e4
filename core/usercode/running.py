"""Training with a user's cost, a slice at a time, in the child process."""

import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from ..algorithms import SGD, Problem
from ..runs import stepping
from ..support import descent, review
from ..support.arrays import Floats
from .definitions import define
from .host import guarded
from .source import ClassName, CodeError

Job = Callable[..., Iterator[Floats]]
_SLICE_SECONDS = 0.02
_SECONDS_PER_SLICE = 5
_MOST_STREAMS = 32


class Reply(NamedTuple):
    rows: Floats
    done: bool = True
    error: CodeError | None = None


class Order(NamedTuple):
    """A request to train with a user's cost itself, in place of the table of its values."""

    cost: ClassName
    job: Job
    sgd: SGD
    problem: Problem
    more: tuple[Any, ...]

    def rows(self, kind: type) -> Iterator[Floats]:
        problem = self.problem
        problem.X.flags.writeable = problem.y.flags.writeable = False
        cost = review.FirstCallChecked(kind())
        yield from self.job(self.sgd, replace(problem, cost=cost), *self.more)


def replayed_from_the_start(
    sgd: SGD, problem: Problem, _state: Floats, epoch: int, count: int
) -> Iterator[Floats]:
    """Do as `stepping.after_each_update`, for a cost that remembers its earlier calls."""
    start = next(stepping.after_each_epoch(sgd, problem))[0]
    skipped = epoch * descent.updates_per_epoch(sgd, problem)
    for rows in stepping.after_each_update(sgd, problem, start, 0, skipped + count):
        yield rows[skipped:]
        skipped = max(0, skipped - len(rows))


@dataclass
class _Stream:
    cost: ClassName
    rows: Iterator[Floats]
    # Streams take turns, and each must draw from the global generators as if it were alone.
    generators: tuple[Any, Any]


def _generators() -> tuple[Any, Any]:
    return np.random.get_state(), random.getstate()


_streams: dict[int, _Stream] = {}


def advance(ticket: int, order: Order | None) -> Reply | None:
    """Return a slice of the stream with that ticket, or None where it must be ordered again."""
    blocks, done, failure = [], True, None
    try:
        if order is not None:
            kind = define(order.cost, order.sgd.random_state)  # type: ignore[arg-type]
            _streams[ticket] = _Stream(order.cost, order.rows(kind), _generators())
            for abandoned in list(_streams)[:-_MOST_STREAMS]:
                del _streams[abandoned]
        if (stream := _streams.pop(ticket, None)) is None:
            return None
        np.random.set_state(stream.generators[0])
        random.setstate(stream.generators[1])
        with guarded(stream.cost.name, stream.cost.source, _SECONDS_PER_SLICE):
            deadline = time.perf_counter() + _SLICE_SECONDS
            for block in stream.rows:
                blocks.append(block)
                if time.perf_counter() > deadline:
                    _streams[ticket], done = replace(stream, generators=_generators()), False
                    break
    except CodeError as error:
        failure = error
    return Reply(np.concatenate(blocks) if blocks else np.empty((0, 0)), done, failure)
