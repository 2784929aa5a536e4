"""The exports that need no painting: tables and scripts."""

from collections.abc import Callable, Generator, Hashable, Iterator
from dataclasses import replace
from typing import Any

from losslab.core.files.history_csv import history_csv, updates_csv
from losslab.core.files.script import script_for
from losslab.core.runs.experiment import Experiment
from losslab.core.runs.one_vs_rest import train_classes
from losslab.core.runs.run import Cursor, Result, Run, train
from losslab.core.scenes.frame import frames_of
from losslab.core.scenes.naming import full_names_of
from losslab.core.scenes.view import View
from losslab.core.scenes.worksheet import Step, steps_of
from losslab.gui.export.request import POINTS, UPDATES, Request

Known = dict[Hashable, Any]  # the results of finished jobs


def result_of(job: Iterator[Result | None]) -> Generator[None, None, Result]:
    """One job as a part of another."""
    for result in job:  # noqa: B007
        yield None
    assert result is not None
    return result


def _trained(
    job: Callable[[Experiment], Iterator[Result | None]], experiment: Experiment, known: Known
) -> Generator[None, None, Result]:
    return known.get((job, experiment)) or (yield from result_of(job(experiment)))


def worked(experiment: Experiment, span: range, known: Known) -> Generator[None, None, list[Step]]:
    run: Run = yield from _trained(train, experiment, known)
    return (yield from result_of(steps_of(run, span)))


def text_of(request: Request, known: Known) -> Iterator[bytes | None]:
    scene, _, span, _ = request.parts[0]
    experiment = scene.experiment
    if request.kind == POINTS:
        from losslab.core.tables import dataset_csv

        # Without the mark, Excel reads accents in the wrong encoding.
        yield dataset_csv(experiment.data).encode("utf-8-sig")
    elif request.kind == UPDATES:
        steps = yield from worked(experiment, span, known)
        yield updates_csv(experiment, steps, request.answers)
    elif request.kind == "py":
        job: Any = train_classes if experiment.data.many_classes else train
        trained = yield from _trained(job, experiment.for_class(0), known)
        yield script_for(trained, full_names_of(scene.experiments)[scene.chosen]).encode()
    else:
        ended = replace(scene, view=View(scene.view.bounds), cursor=Cursor(scene.last_epoch))
        (frame,) = yield from result_of(frames_of([ended], known))
        yield history_csv(frame)
