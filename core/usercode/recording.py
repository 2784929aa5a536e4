"""The steps of a user's algorithm. It cannot be resumed halfway, so all of them are kept."""

from collections.abc import Generator

import numpy as np

from ..runs.experiment import Experiment
from ..support.arrays import Floats
from . import remote, running
from .host import ClassName
from .user_cost import UserCost

_SECONDS_PER_RUN = 20
_MOST_RECORDINGS = 8
_recordings: dict[Experiment, running.Reply] = {}


def recorded(experiment: Experiment, named: ClassName) -> Generator[Floats, None, running.Reply]:
    remote.check_loaded(named)
    if (reply := _recordings.get(experiment)) is None:
        arguments, design = experiment.arguments, experiment.design
        if "initial_weights" in arguments:
            arguments["initial_weights"] = np.array(experiment.start)
        if isinstance(cost := arguments.get("cost_function"), UserCost):
            remote.check_loaded(cost.named)
            arguments["cost_function"] = cost.named
        reply = yield from remote.steps_of(
            named,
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
