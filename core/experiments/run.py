"""Training an experiment, and replaying the updates inside one of its epochs.

Slow work is written as a job: a generator that does a millisecond or two between yields, and
whose last yield is its result. The window runs jobs in a worker; `finish` runs one at once.
"""

import itertools
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from ..algorithms import PseudoInverse
from ..arrays import Floats, Indices
from .experiment import Experiment

Result = TypeVar("Result")


def finish(job: Iterator[Result | None]) -> Result:
    result = deque(job, maxlen=1)[0]
    assert result is not None
    return result


class Cursor(NamedTuple):
    """Whole epochs done, and updates done of the next one."""

    epoch: int = 0
    update: int = 0

    def count(self, per_epoch: int) -> int:
        return self.epoch * per_epoch + self.update

    @staticmethod
    def after(updates: int, per_epoch: int) -> "Cursor":
        return Cursor(*divmod(updates, per_epoch))


@dataclass(frozen=True, eq=False)
class Run:
    """Row e of each array is the state after e epochs. A later snapshot only has more rows."""

    experiment: Experiment
    weights: Floats
    costs: Floats
    mistakes: Indices
    finished: bool

    @property
    def epochs(self) -> int:
        return len(self.weights) - 1

    @property
    def stopped_early(self) -> bool:
        return self.finished and self.epochs < self.experiment.last_epoch


def train(experiment: Experiment) -> Iterator[Run]:
    X, y = experiment.design.X, experiment.design.y
    if experiment.one_step:
        history = iter([PseudoInverse(experiment.l2).get_w(X, y)[np.newaxis]])
    else:
        history = experiment.sgd.history(X, y)
    size = experiment.last_epoch + 1
    weights, costs, mistakes = np.empty((size, X.shape[1])), np.empty(size), np.empty(size, np.intp)
    count = 0

    def so_far(finished: bool) -> Run:
        return Run(experiment, weights[:count], costs[:count], mistakes[:count], finished)

    for rows in history:
        # Scoring a block of epochs at once costs a fraction of scoring inside the loop.
        block = slice(count, count + len(rows))
        weights[block], costs[block] = rows, experiment.cost_at(rows)
        mistakes[block] = experiment.mistakes_at(rows)
        defined = np.isfinite(costs[block])
        if not defined.all():
            count = max(1, count + int(defined.argmin()))
            break
        count = block.stop
        yield so_far(finished=False)
    yield so_far(finished=True)


@dataclass(frozen=True, eq=False)
class Replay:
    """One epoch in full: update u takes `weights[u]` to `weights[u + 1]`."""

    weights: Floats
    order: Indices
    batch_size: int

    def batch(self, update: int) -> Indices:
        return self.order[update * self.batch_size : (update + 1) * self.batch_size]


def replay(experiment: Experiment, epoch: int, first: tuple[float, ...]) -> Iterator[Replay | None]:
    """Redo the epoch that began at the weights `first`, so that no run has to store its updates."""
    sgd, X, y = experiment.sgd, experiment.design.X, experiment.design.y
    count, per_slice = experiment.updates_per_epoch, sgd.updates_per_slice(len(y))
    weights, everyone = np.empty((count + 1, len(first))), np.arange(len(y))
    weights[0], order = first, []
    updates, batches = sgd.updates(X, y, weights[0], epoch), sgd.batches(len(y), epoch)
    for done in range(0, count, per_slice):
        if done:
            yield None
        size = min(per_slice, count - done)
        with np.errstate(all="ignore"):
            weights[done + 1 : done + 1 + size] = list(itertools.islice(updates, size))
        order.append(np.concatenate([everyone[rows] for rows in itertools.islice(batches, size)]))
    yield Replay(weights, np.concatenate(order), min(len(y), sgd.batch_size or len(y)))


def find_change(run: Run, cursor: Cursor, direction: int) -> Iterator[Cursor | None]:
    """The nearest cursor that way whose update moved the weights.

    With none left, it is the end of the run or its start.
    """
    per_epoch = run.experiment.updates_per_epoch
    here = cursor.count(per_epoch)
    epoch = min(cursor.epoch, run.epochs - 1)
    while 0 <= epoch < run.epochs:
        for epoch_replay in replay(run.experiment, epoch, tuple(run.weights[epoch])):
            if epoch_replay is None:
                yield None
        assert epoch_replay is not None
        moved = (epoch_replay.weights[1:] != epoch_replay.weights[:-1]).any(axis=1)
        counts = epoch * per_epoch + 1 + np.flatnonzero(moved)
        beyond = counts[direction * counts > direction * here]
        if len(beyond):
            yield Cursor.after(int(beyond[0 if direction > 0 else -1]), per_epoch)
            return
        if moved.any():
            epoch += direction
        elif direction > 0:
            break  # a whole epoch changed nothing, so no later one will
        else:
            differing = (run.weights[:epoch] != run.weights[epoch]).any(axis=1)
            epoch = int(np.flatnonzero(differing).max(initial=-1))
    yield Cursor(run.epochs if direction > 0 else 0)
