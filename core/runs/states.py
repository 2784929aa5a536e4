"""The states that an experiment passes through, wherever its classes have to run.

Each function yields a few rows at a time, or none while it waits, and may raise a `CodeError`.
"""

import itertools
from collections.abc import Generator, Iterator
from dataclasses import replace

import numpy as np

from ..support.arrays import Floats
from ..usercode import remote, running
from ..usercode.user_classes import UserAlgorithm
from ..usercode.user_cost import UserCost
from .algorithm_list import ARGUMENTS
from .experiment import Experiment

_SECONDS_PER_RUN = 20
_MOST_RECORDINGS = 8
_ROWS_PER_SLICE = 60_000  # times the number of points
_recordings: dict[Experiment, running.Reply] = {}


def after_each_epoch(experiment: Experiment) -> Iterator[Floats]:
    """The start comes first."""
    X, y, cost = experiment.design.X, experiment.design.y, experiment.cost
    if isinstance(experiment.algorithm, UserAlgorithm):
        reply = yield from _recorded(experiment, experiment.algorithm)
        yield from _in_slices(reply.rows[:: experiment.updates_per_epoch], len(y))
        if reply.error:
            raise reply.error
    elif isinstance(cost, UserCost):
        sgd = replace(experiment.sgd, cost_function=None)
        yield from remote.rows_from(running.history, cost.named, sgd, X, y)
    else:
        yield from _until_at_rest(experiment)


def _until_at_rest(experiment: Experiment) -> Iterator[Floats]:
    """A full batch that leaves the state as it was will always do so, and need not be redone."""
    X, y, left = experiment.design.X, experiment.design.y, experiment.last_epoch + 1
    for rows in experiment.trainer.history(X, y):
        yield rows
        left -= len(rows)
        if experiment.updates_per_epoch == 1 and len(rows) > 1 and (rows[-1] == rows[-2]).all():
            yield from _in_slices(np.broadcast_to(rows[-1], (left, rows.shape[1])), len(y))
            return


def _in_slices(rows: Floats, points: int) -> Iterator[Floats]:
    size = max(1, _ROWS_PER_SLICE // points)
    return (rows[first : first + size] for first in range(0, len(rows), size))


def after_each_update(
    experiment: Experiment, state: Floats, epoch: int, count: int
) -> Iterator[Floats]:
    """`count` updates from the start of `epoch`, which began in that state."""
    X, y, cost = experiment.design.X, experiment.design.y, experiment.cost
    if isinstance(experiment.algorithm, UserAlgorithm):
        rows = (yield from _recorded(experiment, experiment.algorithm)).rows
        first = epoch * experiment.updates_per_epoch + 1
        yield rows.take(np.arange(first, first + count), axis=0, mode="clip")
    elif isinstance(cost, UserCost):
        sgd = replace(experiment.sgd, cost_function=None)
        yield from remote.rows_from(running.updates, cost.named, sgd, X, y, state, epoch, count)
    else:
        updates = itertools.islice(experiment.sgd.updates(X, y, state, epoch), count)
        per_slice = experiment.sgd.updates_per_slice(len(y))
        for _ in range(0, count, per_slice):
            with np.errstate(all="ignore"):
                made = list(itertools.islice(updates, per_slice))
            yield np.array(made)


def arguments_for(experiment: Experiment) -> dict[str, object]:
    """What a user's algorithm is made with."""
    settings = {name: getattr(experiment, name) for name in ("cost", "rate", "epochs", "l2")}
    settings["start"] = np.array(experiment.start)
    takes = experiment.algorithm.takes
    return {ARGUMENTS.get(name, name): value for name, value in settings.items() if takes(name)}


def _recorded(
    experiment: Experiment, algorithm: UserAlgorithm
) -> Generator[Floats, None, running.Reply]:
    """Such a class cannot be resumed halfway, so all its steps are kept."""
    remote.check_loaded(algorithm.named)
    if (reply := _recordings.get(experiment)) is None:
        arguments, design = arguments_for(experiment), experiment.design
        if isinstance(cost := arguments.get("cost_function"), UserCost):
            remote.check_loaded(cost.named)
            arguments["cost_function"] = cost.named
        reply = yield from remote.steps_of(
            algorithm.named,
            arguments,
            design.X.copy(),
            design.y.copy(),
            experiment.seed,
            _SECONDS_PER_RUN,
        )
        rows = _on_timeline(reply.rows, experiment.last_epoch, experiment.updates_per_epoch)
        reply = _recordings[experiment] = reply._replace(rows=rows)
        for old in list(_recordings)[:-_MOST_RECORDINGS]:
            _recordings.pop(old, None)
    return reply


def _on_timeline(rows: Floats, epochs: int, per_epoch: int) -> Floats:
    """A step to each update while there is room, and else evenly spread. The last stays last."""
    room, moves = epochs * per_epoch, len(rows) - 1
    if moves <= 0 or room == 0:
        return rows[-1:]
    if moves <= room:
        return rows.take(np.arange(-(-moves // per_epoch) * per_epoch + 1), axis=0, mode="clip")
    # One step to spare is the class's own choice of what to return.
    evenly = moves - (moves % room == 1)
    return rows.take(np.append(np.arange(room) * evenly // room, moves), axis=0)
