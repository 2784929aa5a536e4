"""Training an experiment.

Slow work is written as a job: a generator that does a millisecond or two between yields, and
whose last yield is its result. The window runs jobs in a worker; `finish` runs one at once.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

import numpy as np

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


@dataclass(frozen=True)
class Run:
    """Row e of each array holds what is so after e epochs. A later snapshot only has more rows.

    The arrays follow from the other fields, so they take no part in comparing two runs.
    """

    experiment: Experiment
    epochs: int
    finished: bool
    states: Floats = field(compare=False)  # the weights, then whatever else the algorithm keeps
    costs: Floats = field(compare=False)
    mistakes: Indices = field(compare=False)

    @property
    def weights(self) -> Floats:
        return self.states[:, : len(self.experiment.start)]

    @property
    def stopped_early(self) -> bool:
        return self.finished and self.epochs < self.experiment.last_epoch

    def up_to(self, epoch: int) -> "Run":
        """The snapshot that was taken on the way."""
        rows = slice(epoch + 1)
        return Run(
            self.experiment, epoch, False, self.states[rows], self.costs[rows], self.mistakes[rows]
        )


def train(experiment: Experiment) -> Iterator[Run]:
    X, y, trainer = experiment.design.X, experiment.design.y, experiment.trainer
    size, d = experiment.last_epoch + 1, X.shape[1]
    states = np.empty((size, d * (1 + len(trainer.memory))))
    costs, mistakes, count = np.empty(size), np.empty(size, np.intp), 0

    def so_far(finished: bool) -> Run:
        return Run(experiment, count - 1, finished, states[:count], costs[:count], mistakes[:count])

    for rows in trainer.history(X, y):
        # Scoring a block of epochs at once costs a fraction of scoring inside the loop.
        block = slice(count, count + len(rows))
        states[block], costs[block] = rows, experiment.cost_at(rows[:, :d])
        mistakes[block] = experiment.mistakes_at(rows[:, :d])
        defined = np.isfinite(costs[block])
        if not defined.all():
            count = max(1, count + int(defined.argmin()))
            break
        count = block.stop
        yield so_far(finished=False)
    yield so_far(finished=True)
