"""Training an experiment.

Slow work is written as a job: a generator that does a millisecond or two between yields, and
whose last yield is its result. The window runs jobs in a worker; `finish` runs one at once.
"""

from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ..i18n.language import InputError
from ..support import descent
from ..support.arrays import Floats, Indices
from .experiment import Experiment
from .observation import Observation, count_mistakes

Result = TypeVar("Result")
_SCORED = 1_000_000  # held-out scores at a time, which bounds the memory that they take
_LARGEST = 1e140  # beyond this, the square of a weight is no number


def finish(job: Iterator[Result | None]) -> Result:
    result = deque(job, maxlen=1)[0]
    assert result is not None
    return result


def result_of(job: Iterator[Result | None]) -> Generator[None, None, Result]:
    """Do one job as a part of another."""
    for result in job:  # noqa: B007
        yield None
    assert result is not None
    return result


def returned_by(job: Generator[Any, None, Result]) -> Result:
    """Finish a job that returns its result, as a part of another would."""
    try:
        while True:
            next(job)
    except StopIteration as end:
        result: Result = end.value
        return result


class Cursor(NamedTuple):
    """A cursor counts the whole epochs done, and the updates done of the next one."""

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
    held_costs: Floats = field(compare=False)  # these two are 0 with no held-out points
    held_mistakes: Indices = field(compare=False)
    failure: InputError | None = field(default=None, compare=False)  # of a user's class
    blew_up: bool = field(default=False, compare=False)  # the next weights were no numbers
    observation: Observation = field(default_factory=Observation, compare=False)

    @property
    def weights(self) -> Floats:
        return self.states[:, : self.experiment.weight_count]

    @property
    def stopped_early(self) -> bool:
        return self.finished and self.epochs < self.experiment.last_epoch

    @cached_property
    def diverged(self) -> bool:
        """Say whether it has finished, and blew up or must."""
        experiment = self.experiment
        if not self.finished or self.failure or not experiment.algorithm.descends:
            return self.blew_up
        return descent.has_diverged(experiment.sgd, experiment.problem, self.weights)

    def up_to(self, epoch: int) -> "Run":
        """Return the snapshot that was taken on the way."""
        names = "states", "costs", "mistakes", "held_costs", "held_mistakes"
        cut = {name: getattr(self, name)[: epoch + 1] for name in names}
        return replace(self, epochs=epoch, finished=False, failure=None, blew_up=False, **cut)


def train(experiment: Experiment) -> Iterator[Run | None]:
    """Yield the run as it grows, or None while a user's class has yet to give its start."""
    size, d = experiment.last_epoch + 1, experiment.weight_count
    states = np.zeros((size, d * (1 + len(experiment.algorithm.memory))))
    costs, mistakes, count, failure = np.empty(size), np.empty(size, np.intp), 0, None
    held_costs, held_mistakes, blew_up = np.zeros(size), np.zeros(size, np.intp), False
    held, observation = experiment.data.held_count, Observation()
    stride = max(1, _SCORED // max(1, held * (experiment.hidden or 1)))

    def so_far(finished: bool) -> Run:
        arrays = states[:count], costs[:count], mistakes[:count]
        tested = held_costs[:count], held_mistakes[:count]
        return Run(experiment, count - 1, finished, *arrays, *tested, failure, blew_up, observation)

    def go_by_predict(epochs: Indices) -> None:
        """Count the mistakes of a user's own predict. Their share is such a run's cost."""
        y, held_y = experiment.design.y, experiment.design.held_y
        count_mistakes([observation], epochs, (y > 0, held_y > 0), (mistakes, held_mistakes))
        costs[epochs] = mistakes[epochs] / len(y)
        held_costs[epochs] = held_mistakes[epochs] / max(1, held)

    def score(rows: Floats) -> int:
        """Return how many are sound. Scoring epochs in a block is far quicker than singly."""
        block = slice(count, count + len(rows))
        states[block], costs[block] = rows, experiment.cost_at(rows[:, :d])
        with np.errstate(all="ignore"):
            mistakes[block] = experiment.mistakes_at(rows[:, :d])
            for first in range(0, len(rows), stride) if held else ():
                w, at = rows[first : first + stride, :d], count + first
                held_costs[at : at + len(w)] = experiment.held_cost_at(w)
                held_mistakes[at : at + len(w)] = experiment.mistakes_at(w, held_out=True)
        if observation.predictions:
            go_by_predict(np.arange(count, count + len(rows)))
        sound = np.isfinite(costs[block]) & (np.abs(rows[:, :d]) < _LARGEST).all(axis=1)
        return len(rows) if sound.all() else int(sound.argmin())

    try:
        observation = yield from experiment.algorithm.observe(experiment)
        for rows in experiment.algorithm.after_each_epoch(experiment):
            sound = score(rows) if len(rows) else 0
            count += sound
            if blew_up := sound < len(rows):
                break
            yield so_far(finished=False) if count else None
    except InputError as error:
        failure = error
    if count == 0:
        score(np.append(experiment.initial_weights, np.zeros(states.shape[1] - d))[np.newaxis])
        count = 1
    yield so_far(finished=True)
