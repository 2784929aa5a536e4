"""Exports that need no painting: tables, scripts and lessons, made and written in chunks."""

import os
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from pathlib import Path
from typing import Any

from losslab.core.files.history_csv import Chunk, history_csv, updates_csv
from losslab.core.files.script import script_for
from losslab.core.i18n.language import tr
from losslab.core.plumbing.atomic import replacing
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.one_vs_rest import OneVsRest, train_classes
from losslab.core.runs.run import Result, Run, train
from losslab.core.scenes.lesson import Document
from losslab.core.scenes.naming import full_names_of
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.students import for_students
from losslab.core.scenes.worksheet import Step, steps_of
from losslab.gui.export.request import POINTS, STUDENTS_COPY, UPDATES, Request

Known = dict[Hashable, Any]  # the results of finished jobs
_UNSYNCED_BYTES = 4_000_000  # a large file that reached the disk all at once would stall the worker


def result_of(job: Iterator[Result | None]) -> Generator[None, None, Result]:
    """Run one job as a part of another."""
    for result in job:  # noqa: B007
        yield None
    assert result is not None
    return result


def _within(chunks: Iterable[Chunk], start: float, end: float) -> Iterator[Chunk]:
    return (Chunk(content, start + share * (end - start)) for content, share in chunks)


def _trained(
    experiment: Experiment, known: Known, start: float, end: float
) -> Generator[Chunk, None, Any]:
    """Return the run, or those of all its classes, and yield progress from `start` to `end`."""
    job: Any = train
    if experiment.data.many_classes:
        job, experiment = train_classes, experiment.for_class(0)
    finished = known.get((job, experiment))
    for trained in [finished] if finished else job(experiment):
        share = trained.epochs / max(1, experiment.last_epoch) if trained else 0
        yield Chunk(b"", start + share * (end - start))
    for run in trained.runs if isinstance(trained, OneVsRest) else [trained]:
        if run.failure:
            raise run.failure
    return trained


def run_of(experiment: Experiment, known: Known) -> Generator[None, None, Run]:
    run: Run = known.get((train, experiment)) or (yield from result_of(train(experiment)))
    if run.failure:
        raise run.failure
    return run


def worked(experiment: Experiment, span: range, known: Known) -> Generator[None, None, list[Step]]:
    run = yield from run_of(experiment, known)
    return (yield from result_of(steps_of(run, span)))


def _history(scene: Scene, known: Known) -> Iterator[Chunk]:
    """Yield the history's CSV, training the runs one by one so that only one is held at a time."""
    count = len(scene.experiments)
    for position, experiment in enumerate(scene.experiments):
        start, middle, end = ((position + part) / count for part in (0, 0.5, 1))
        trained = yield from _trained(experiment, known, start, middle)
        yield from _within(history_csv(scene, position, trained), middle, end)


def chunks_of(request: Request, known: Known) -> Iterator[Chunk | None]:
    scene, _, span, _ = request.parts[0]
    experiment = scene.experiment
    if request.kind == POINTS:
        from losslab.core.tables import dataset_csv

        # Without the mark, Excel reads accents in the wrong encoding.
        yield Chunk(dataset_csv(experiment.data).encode("utf-8-sig"), 1)
    elif request.kind == STUDENTS_COPY:
        from losslab.core.files import lesson_file

        scenes = tuple(for_students(part.scene) for part in request.parts)
        document = Document(scenes, titles=request.titles)
        yield Chunk(lesson_file.content_of(document, tr("the lesson")), 1)
    elif request.kind == UPDATES:
        steps = yield from worked(experiment, span, known)
        yield from _within(updates_csv(experiment, steps, request.answers), 0.5, 1)
    elif request.kind == "py":
        trained = yield from _trained(experiment, known, 0, 1)
        yield Chunk(script_for(trained, full_names_of(scene.experiments)[scene.chosen]).encode(), 1)
    else:
        yield from _history(scene, known)


def saving(
    path: Path, chunks: Iterable[Chunk | None], may_finish: Callable[[], bool] = lambda: True
) -> Generator[float, None, None]:
    """Write a file, as a job that yields its progress. Closing it leaves any old file as it was.

    With all written, it yields 1 until `may_finish`, so that a cancel can never come too late.
    """
    with replacing(path) as temporary, temporary.open("wb") as file:
        share, synced = 0.0, 0
        for chunk in chunks:
            if chunk is not None:
                file.write(chunk.content)
                share = min(chunk.share, 0.99)
            if file.tell() - synced > _UNSYNCED_BYTES:
                os.fsync(file.fileno())
                synced = file.tell()
            yield share
        while not may_finish():
            yield 1.0
    yield 1.0
