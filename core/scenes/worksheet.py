"""A scene's updates as the rows of a table, to be worked by hand or checked."""

from collections.abc import Iterator
from typing import NamedTuple

from ..runs.replay import Update, replay, work_out
from ..runs.run import Cursor, Run
from ..support.arrays import Floats
from .panels import ARITHMETIC
from .scene import Scene

_FEW_UPDATES = 40
_MOST_LISTED = 6


class Step(NamedTuple):
    """An update without the terms of a batch's points, which could fill memory."""

    epoch: int  # this, `number` and `points` count from 1
    number: int
    size: int
    points: tuple[int, ...]  # those of a small batch
    x: Floats | None  # this and `ysr` where the batch is one point
    ysr: tuple[float, float, float] | None
    before: Floats
    change: Floats
    after: Floats


def span_of(scene: Scene) -> range:
    """Return the updates that it plays, or else those made so far, or else all of its run's."""
    run = scene.experiment
    here, mark, end = (
        min(cursor, Cursor(run.last_epoch)).count(run.updates_per_epoch)
        for cursor in (scene.cursor, scene.mark, Cursor(run.last_epoch))
    )
    return range(here, mark) if mark > here else range(here or end)


def is_worked_by_hand(scene: Scene) -> bool:
    run = scene.experiment
    if scene.mark <= scene.cursor or not (run.algorithm.working and run.last_epoch):
        return False
    few = len(span_of(scene)) <= _FEW_UPDATES and ARITHMETIC in scene.view.panels
    return scene.by_update or few


def steps_of(run: Run, span: range) -> Iterator[list[Step] | None]:
    """Replay those updates as a job. They end early if the run diverges."""
    experiment, steps = run.experiment, []
    per_epoch = experiment.updates_per_epoch
    for epoch in range(span.start // per_epoch, min(run.epochs, -(-span.stop // per_epoch))):
        for replayed in replay(experiment, epoch, tuple(run.states[epoch])):  # noqa: B007
            yield None
        first = epoch * per_epoch
        for index in range(max(0, span.start - first), min(per_epoch, span.stop - first)):
            update = work_out(experiment, epoch, index, replayed)
            steps.append(_step(update, experiment.denoise(update.after - update.before)))
            if index % 10 == 0:
                yield None
    yield steps


def _step(update: Update, change: Floats) -> Step:
    size = len(update.batch)
    points = tuple((update.batch + 1).tolist()) if size <= _MOST_LISTED else ()
    ysr = float(update.labels[0]), float(update.scores[0]), float(update.errors[0])
    x, alone = (update.rows[0], ysr) if size == 1 else (None, None)
    return Step(
        update.epoch, update.number, size, points, x, alone, update.before, change, update.after
    )
