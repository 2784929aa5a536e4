"""The history of a scene's runs as CSV: by epoch, or by update."""

import csv
import io
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from ..runs.experiment import Experiment
from ..runs.run import Run
from ..scenes.frame import Frame
from ..scenes.trace import Trace
from ..scenes.worksheet import Step
from ..support.arrays import Floats
from .safe_cells import safe_cell


def _csv(rows: Iterable[Iterable[object]], marked: bool) -> bytes:
    """Without the mark, Excel misreads accents, and the Greek in the runs' names."""
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode("utf-8-sig" if marked else "utf-8")


def _cells(values: Floats) -> list[float | str]:
    """An undefined figure is an empty cell."""
    return [value if np.isfinite(value) else "" for value in values.tolist()]


def _columns(trace: Trace, run: Run, width: int) -> dict[str, list[Any]]:
    experiment, count = run.experiment, run.epochs + 1
    data, weights = experiment.data, experiment.denoise(run.weights).T.tolist()
    columns: dict[str, list[Any]] = {"epoch": list(range(count))}
    for index in range(width):
        columns[f"w{index}"] = weights[index] if index < len(weights) else [""] * count
    columns |= {"cost": _cells(run.costs), "mistakes": run.mistakes.tolist()}
    columns["cost_function"] = [experiment.cost.name] * count
    if data.held_out:
        columns |= {
            "test_cost": _cells(run.held_costs),
            "test_mistakes": run.held_mistakes.tolist(),
        }
    if together := trace.together:
        columns["class"] = [safe_cell(data.class_names[experiment.target])] * count
        columns["overall_mistakes"] = together.mistakes[:count].tolist()
        if data.held_out:
            columns["overall_test_mistakes"] = together.held_mistakes[:count].tolist()
    return columns


def history_csv(frame: Frame) -> bytes:
    """A row for each epoch of each run, and of each of several classes, with weights as trained."""
    scene, width = frame.scene, max(len(trace.weights) for trace in frame.traces)

    def rows() -> Iterator[Iterable[object]]:
        for number, trace in enumerate(frame.traces, start=1):
            for own in trace.classes or (trace,):
                columns = _columns(trace, own.run, width)
                if scene.kept:
                    # With the number first, no spreadsheet takes a typed cost for its own formula.
                    columns["run"] = [f"{number}: {frame.name_of(trace)}"] * (own.run.epochs + 1)
                if own is (frame.traces[0].classes or frame.traces)[0]:
                    yield columns.keys()
                yield from zip(*columns.values(), strict=True)

    return _csv(rows(), scene.kept or scene.experiment.data.many_classes)


def updates_csv(experiment: Experiment, steps: list[Step], answers: bool) -> bytes:
    """A row for each update. One point's x, y, s and r have columns; a batch's have none."""
    places, alone = range(len(experiment.start)), experiment.points_per_update == 1
    given = ["point", *(f"x{at}" for at in places), "y"] if alone else ["batch_size"]
    asked = [*["s", "r"] * alone, *(f"{name}{at}" for name in ("dw", "w") for at in places)]

    def row(step: Step) -> list[object]:
        known: list[object] = [step.size]
        worked = np.concatenate([step.change, step.after])
        if alone and step.x is not None and step.ysr:
            known = [step.points[0], *step.x.tolist(), int(step.ysr[0])]
            worked = np.append(step.ysr[1:], worked)
        return [
            step.epoch,
            step.number,
            *known,
            *(_cells(worked) if answers else [""] * len(asked)),
        ]

    return _csv([["epoch", "update", *given, *asked], *map(row, steps)], marked=False)
