"""When each run of a sweep arrived: the epoch from which it stayed at its goal."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..runs.experiment import SETTINGS
from ..runs.run import Run
from ..support.arrays import Mask
from .optimum import find_minimum

_NEAR = 0.01


class Arrivals(NamedTuple):
    epochs: tuple[int | None, ...]  # None for a run that never arrived
    at_minimum: bool  # the goal is to be within 1% of the minimum, or else to have no mistakes


def arrivals(runs: tuple[Run, ...]) -> Iterator[Arrivals | None]:
    """Find, as a job, the epoch at which each finished run of a sweep reached its goal."""
    lowest: dict[object, float | None] = {}
    for run in runs:
        experiment = run.experiment
        if _problem_of(run) not in lowest:
            telling = not (experiment.cost.scale_free or run.failure)
            found = find_minimum(experiment, run.weights[0]) if telling else None
            lowest[_problem_of(run)] = found.cost if found else None
            yield None
    at_minimum = any(cost is not None for cost in lowest.values())
    epochs: list[int | None] = []
    for run in runs:
        cost = lowest[_problem_of(run)]
        if run.diverged or run.failure or (at_minimum and cost is None):
            epochs.append(None)
        elif cost is None:
            epochs.append(_since(run.mistakes == 0))
        else:
            epochs.append(_since(run.costs - cost <= _NEAR * max(abs(cost), 1e-7)))
    yield Arrivals(tuple(epochs), at_minimum)


def _problem_of(run: Run) -> object:
    """Return the values of the settings that change what is minimised."""
    return tuple(getattr(run.experiment, name) for name, s in SETTINGS.items() if s.of_problem)


def _since(there: Mask) -> int | None:
    return int(np.flatnonzero(~there).max(initial=-1)) + 1 if there[-1] else None
