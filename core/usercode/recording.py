"""These are the steps of a user's algorithm. It cannot be resumed halfway, so all are kept."""

from collections.abc import Generator

import numpy as np

from ..runs.experiment import SETTINGS, Experiment
from ..support.arrays import Floats
from . import fitting, remote
from .call import ModelCall
from .fitting import Steps
from .lines import Reading
from .signatures import HANDED_ON
from .source import ClassName
from .surveying import UserTraining

_MOST_RECORDINGS = 12
_recordings: dict[Experiment, Steps] = {}


def training_of(
    experiment: Experiment, named: ClassName, call: ModelCall, together: bool
) -> UserTraining:
    design = experiment.design
    given = {each.argument: getattr(experiment, name) for name, each in SETTINGS.items()}
    given["cost_function"] = experiment.cost.named or experiment.cost
    return UserTraining(
        named,
        call,
        design.X.copy(),
        design.classes if together else (design.y > 0).astype(np.intp),
        experiment.data.class_count if together else 2,
        experiment.seed,
        {name: given[name] for name in HANDED_ON},
    )


def recorded(
    experiment: Experiment, named: ClassName, call: ModelCall
) -> Generator[Floats, None, Steps]:
    """Return its steps, with the weights of this experiment's line laid on its timeline."""
    for each in filter(None, (named, experiment.cost.named)):
        remote.check_allowed(each)
    together = experiment.classes_together
    shared = experiment.for_class(0) if together else experiment
    if (steps := _recordings.get(shared)) is None:
        training = training_of(shared, named, call, together)
        steps = yield from remote.waiting(remote.call(named.name, fitting.steps, training))
        steps = _recordings[shared] = steps._replace(weights=_on_timeline(steps, experiment))
        for old in list(_recordings)[:-_MOST_RECORDINGS]:
            _recordings.pop(old, None)
    line = experiment.target if together and len(steps.weights) else 0
    return steps._replace(weights=steps.weights[:, line])


def reading_of(experiment: Experiment, named: ClassName, call: ModelCall) -> Reading:
    """Return where the trained model keeps its line. It trains again if that is forgotten."""
    job = recorded(experiment, named, call)
    try:
        while True:
            next(job)
    except StopIteration as end:
        steps: Steps = end.value
    if steps.reading is None:
        raise steps.error or ValueError("A training has a reading or an error.")
    return steps.reading


def _on_timeline(steps: Steps, experiment: Experiment) -> Floats:
    """Give a step to each update while there is room, and else spread them. The last stays last."""
    rows, epochs, per_epoch = steps.weights, experiment.last_epoch, experiment.updates_per_epoch
    if not steps.by_point and len(rows) <= epochs + 1:
        rows = np.repeat(rows, per_epoch, axis=0)[per_epoch - 1 :]
    room, moves = epochs * per_epoch, len(rows) - 1
    if moves <= 0 or room == 0:
        return rows[-1:]
    if moves <= room:
        return rows.take(np.arange(-(-moves // per_epoch) * per_epoch + 1), axis=0, mode="clip")
    return rows.take(np.arange(room + 1) * moves // room, axis=0)
