"""The history of a scene's runs as CSV, by epoch or by update.

A history can have millions of rows, so it is made in chunks that go straight to the disk.
"""

import codecs
import csv
import io
import math
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ..runs.experiment import Experiment
from ..runs.one_vs_rest import OneVsRest
from ..runs.run import Run
from ..scenes.scene import Scene
from ..scenes.worksheet import Step
from ..support.arrays import Floats
from .safe_cells import safe_cell

_ROWS_IN_A_CHUNK = 200


class Chunk(NamedTuple):
    """The next bytes of a file, with the share of the work that is then done."""

    content: bytes
    share: float


def _csv(rows: Iterable[Iterable[object]]) -> bytes:
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue().encode()


def _cells(values: Floats) -> list[float | str]:
    """Return the values as CSV cells, with an empty cell for each undefined one."""
    return [value if math.isfinite(value) else "" for value in values.tolist()]


def _columns(
    run: Run, together: OneVsRest | None, epochs: range, names: Iterable[str]
) -> dict[str, Any]:
    experiment, rows, count = run.experiment, slice(epochs.start, epochs.stop), len(epochs)
    data, weights = experiment.data, experiment.denoise(run.weights[rows]).T.tolist()
    columns: dict[str, Any] = {"epoch": epochs} | dict.fromkeys(names, [""] * count)
    if not run.observation.has_regions:
        columns |= zip(experiment.weight_names, weights, strict=True)
    columns["cost"] = _cells(run.costs[rows])
    columns["mistakes"] = run.mistakes[rows].tolist()
    columns["cost_function"] = [experiment.cost.name] * count
    if data.held_out:
        columns["test_cost"] = _cells(run.held_costs[rows])
        columns["test_mistakes"] = run.held_mistakes[rows].tolist()
    if together:
        columns["class"] = [safe_cell(data.class_names[experiment.target])] * count
        columns["overall_mistakes"] = together.mistakes[rows].tolist()
        if data.held_out:
            columns["overall_test_mistakes"] = together.held_mistakes[rows].tolist()
    return columns


def history_csv(scene: Scene, position: int, trained: Run | OneVsRest) -> Iterator[Chunk]:
    """Yield a row for each epoch and class of the run at that position. The first has the head."""
    largest_first = sorted(scene.experiments, key=lambda each: -each.weight_count)
    names = dict.fromkeys(name for each in largest_first for name in each.weight_names)
    together = trained if isinstance(trained, OneVsRest) else None
    runs = trained.runs if isinstance(trained, OneVsRest) else (trained,)
    # With the number first, no spreadsheet takes a typed cost for its own formula.
    name = f"{position + 1}: {scene.names[position]}"
    named = scene.kept or scene.swept
    done, total = 0, sum(run.epochs + 1 for run in runs)
    for run in runs:
        for first in range(0, run.epochs + 1, _ROWS_IN_A_CHUNK):
            epochs = range(first, min(first + _ROWS_IN_A_CHUNK, run.epochs + 1))
            columns = _columns(run, together, epochs, names)
            if scene.swept_number:
                columns[scene.swept] = [scene.swept_values[position]] * len(epochs)
            if named:
                columns["run"] = [name] * len(epochs)
            if position == done == 0:
                # Without the mark, Excel misreads accents, and the Greek in the runs' names.
                mark = codecs.BOM_UTF8 if named or together else b""
                yield Chunk(mark + _csv([columns]), 0)
            done += len(epochs)
            yield Chunk(_csv(zip(*columns.values(), strict=True)), done / total)


def updates_csv(experiment: Experiment, steps: list[Step], answers: bool) -> Iterator[Chunk]:
    """Yield a row for each update. One point's x, y, s and r have columns; a batch's have none."""
    names, alone = experiment.weight_names, experiment.points_per_update == 1
    given, asked = ["batch_size"], [*(f"d{name}" for name in names), *names]
    if alone:
        inputs = (f"x{column}" for column in range(experiment.design.X.shape[1]))
        given, asked = ["point", *inputs, "y"], ["s", "r", *asked]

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

    yield Chunk(_csv([["epoch", "update", *given, *asked]]), 0)
    for first in range(0, len(steps), _ROWS_IN_A_CHUNK):
        yield Chunk(_csv(map(row, steps[first : first + _ROWS_IN_A_CHUNK])), first / len(steps))
