"""What the sweep's plot shows of each run, at the cursor."""

from typing import NamedTuple

import numpy as np

from ..support.arrays import Floats, Mask
from .frame import Frame
from .panels import SWEEP


class Figures(NamedTuple):
    """`values` has a column for each run, and a second row for any held-out points.

    Mistakes in two sets are percentages. A run that has not arrived has no number of epochs.
    """

    values: Floats
    diverged: Mask
    failed: Mask


def figures_of(frame: Frame) -> Figures:
    scene, traces = frame.scene, frame.traces
    outcome, data = scene.view.of(SWEEP).outcome, scene.experiment.data
    if outcome == "epochs":
        epochs = frame.arrivals.epochs if frame.arrivals else (None,) * len(traces)
        rows = [[np.nan if at is None or at > frame.cursor.epoch else at for at in epochs]]
    elif outcome == "cost":
        rows = [[trace.cost for trace in traces]]
        if scene.tested:
            rows.append([trace.held_cost for trace in traces])
    elif scene.tested:
        rows = [
            [100 * trace.mistakes / len(data) for trace in traces],
            [100 * trace.held_mistakes / data.held_count for trace in traces],
        ]
    else:
        rows = [[trace.mistakes for trace in traces]]
    diverged = np.array([trace.blown_up for trace in traces])
    failed = np.array([trace.failed for trace in traces])
    return Figures(np.array(rows, dtype=float), diverged, failed)
