"""Running the recipe's loop a block at a time, from its start or from any epoch.

An algorithm's *state* is w followed by the vectors of its `memory`. That is all it needs to carry
on from any epoch.
"""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from ..algorithms import SGD, Problem
from ..support import descent
from ..support.arrays import Floats


def _states(sgd: SGD, problem: Problem, state: Floats, epoch: int) -> Iterator[Floats]:
    w, *vectors = state.reshape(1 + len(sgd.memory), -1)
    kept = dict(zip(sgd.memory, vectors, strict=True))
    updates = sgd.updates(problem, w, kept, epoch)
    return (np.concatenate([w, *kept.values()]) for w in updates) if kept else updates


def after_each_epoch(sgd: SGD, problem: Problem) -> Iterator[Floats]:
    """Yield in blocks the start and the state after each epoch, until training diverges."""
    start = sgd.start(problem)
    state = np.append(start, np.zeros(len(start) * len(sgd.memory)))
    yield from descent.epoch_ends(sgd, problem, state, _states(sgd, problem, state, 0))


def after_each_update(
    sgd: SGD, problem: Problem, state: Floats, epoch: int, count: int
) -> Iterator[Floats]:
    """Yield in blocks the states after `count` updates, from an epoch that began in `state`."""
    states = islice(_states(sgd, problem, state, epoch), count)
    size = descent.updates_per_block(sgd, problem)
    while True:
        with np.errstate(all="ignore"):
            block = list(islice(states, size))
        if not block:
            return
        yield np.array(block)
