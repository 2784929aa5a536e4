"""More than two classes: an ordinary run for each against the rest, and the highest score wins."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..support.arrays import Floats, Indices
from .experiment import Experiment
from .observation import Observation, count_mistakes
from .run import Run, train

_SCORED = 200_000  # points times epochs in one slice


@dataclass(frozen=True)
class OneVsRest:
    """Row e of the counts is so after e epochs. A run that ended early keeps its last weights."""

    runs: tuple[Run, ...]  # in the order of the classes
    finished: bool
    epochs: int
    mistakes: Indices = field(compare=False)
    held_mistakes: Indices = field(compare=False)


def weights_after(runs: tuple[Run, ...], epochs: Indices | int) -> Floats:
    """Return a row of weights for each class, at one epoch or at each of several."""
    rows = [run.weights[np.minimum(epochs, run.epochs)] for run in runs]
    return runs[0].experiment.denoise(np.stack(rows, axis=-2))


def deciding_observations(runs: Sequence[Run]) -> list[Observation]:
    """Return the records of a user's predict, unless the highest score decides among the runs."""
    seen = [run.observation for run in runs]
    decides = len(runs) == 1 or runs[0].experiment.classes_together or seen[0].has_regions
    return seen if decides and seen[0].predictions else []


def train_classes(experiment: Experiment) -> Iterator[OneVsRest | None]:
    """Train each class against the rest, in turns, so that all can be watched from the start."""
    design, count = experiment.design, experiment.data.class_count
    jobs = [train(experiment.for_class(target)) for target in range(count)]
    latest: list[Run | None] = [None] * count
    parts = (design.X, design.classes), (design.held_X, design.held_classes)
    mistakes, scored = np.zeros((2, experiment.last_epoch + 1), np.intp), 0
    stride = max(1, _SCORED // (len(design.X) + len(design.held_X)))
    while True:
        runs = tuple(run for run in latest if run is not None)
        training = [run.epochs for run in runs if not run.finished]
        reached = min(training or [max((run.epochs for run in runs), default=0)])
        if len(runs) == count and scored <= reached:
            epochs = np.arange(scored, min(reached + 1, scored + stride))
            with np.errstate(all="ignore"):
                for counts, (X, classes) in zip(mistakes, parts, strict=True):
                    called = experiment.highest_class(weights_after(runs, epochs), X)
                    counts[epochs] = np.count_nonzero(called != classes, axis=-1)
            if seen := deciding_observations(runs):
                count_mistakes(seen, epochs, (design.classes, design.held_classes), [*mistakes])
            scored += len(epochs)
        elif len(runs) < count or training:
            behind = min(range(count), key=lambda each: _progress(latest[each]))
            latest[behind] = next(jobs[behind])
            yield _so_far(runs, False, mistakes[:, :scored]) if scored else None
            continue
        finished = not training and scored > reached
        yield _so_far(runs, finished, mistakes[:, :scored])
        if finished:
            return


def _progress(run: Run | None) -> float:
    return -1 if run is None else np.inf if run.finished else run.epochs


def _so_far(runs: tuple[Run, ...], finished: bool, mistakes: Indices) -> OneVsRest:
    return OneVsRest(runs, finished, mistakes.shape[1] - 1, *mistakes)
