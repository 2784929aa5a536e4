"""This thins the histories of a frame's runs into the series that the learning curve draws."""

import math
from dataclasses import dataclass

import numpy as np

from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import LEARNING, Measure
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.support.arrays import Floats, Indices

_BUCKETS = 110
_HUGE = 1e300  # a difference of two such values is still finite


def value_now(trace: Trace, measure: Measure, held_out: bool = False) -> float:
    if measure != "updates":
        return float(getattr(trace, f"held_{measure}" if held_out else measure))
    return (
        float(trace.changes[trace.counted - 1])
        if trace.changes is not None and trace.counted
        else 0.0
    )


def sets_of(scene: Scene) -> tuple[bool, ...]:
    """Tell, for each of a run's curves, whether it is that of the held-out points."""
    if scene.tested and scene.view.of(LEARNING).measure in ("cost", "mistakes"):
        return False, True
    return (False,)


def curves_in(frame: Frame) -> list[tuple[Trace, bool]]:
    """Of a sweep's other runs, only the training curves of those that stay sound are drawn."""
    curves = [(trace, held) for trace in frame.traces for held in sets_of(frame.scene)]
    return [
        (trace, held)
        for trace, held in curves
        if not in_fan(frame, trace) or not (held or trace.run.diverged)
    ]


def in_fan(frame: Frame, trace: Trace) -> bool:
    return bool(frame.scene.swept) and trace is not frame.chosen


def unit_of(scene: Scene, held_out: bool) -> float:
    """Mistakes in sets of different sizes can be compared only as percentages."""
    data = scene.experiment.data
    if scene.view.of(LEARNING).measure != "mistakes" or not scene.tested:
        return 1.0
    return 100 / (data.held_count if held_out else len(data))


@dataclass(frozen=True)
class Series:
    """A series is a history thinned to a few of its own (ln(1 + epoch), value) points.

    Where it swings faster than the plot can show, `upper` follows its peaks and `lower` its
    troughs. Elsewhere they are the same. Both end at the cursor.
    """

    trace: Trace
    held_out: bool
    upper: Floats
    lower: Floats


def _history(trace: Trace, measure: Measure, held_out: bool) -> Floats:
    run, count = trace.run, trace.cursor.epoch + 1
    if measure == "norm":
        return np.asarray(np.hypot.reduce(run.weights[:count], axis=1))
    if measure == "updates":
        # Epoch 0 is the start, which no update made.
        return np.append(0.0, () if trace.changes is None else trace.changes[: trace.counted])
    if measure == "cost":
        return (run.held_costs if held_out else run.costs)[:count]
    return (trace.whole.held_mistakes if held_out else trace.whole.mistakes)[:count].astype(float)


def _peaks_and_troughs(values: Floats, last_epoch: int) -> tuple[Indices, Indices]:
    """Choose two epochs in each bucket. The buckets are equally wide on screen."""
    starts = np.expm1(np.linspace(0, math.log1p(last_epoch), _BUCKETS)).astype(np.intp)
    starts = np.unique(starts[starts < len(values)])
    ends = np.append(starts[1:], len(values))
    steps = np.diff(values, prepend=values[0])
    swings = np.logical_or.reduceat(steps > 0, starts) & np.logical_or.reduceat(steps < 0, starts)
    peaks, troughs = ends - 1, ends - 1
    for bucket in np.flatnonzero(swings):
        stretch = values[starts[bucket] : ends[bucket]]
        peaks[bucket] = starts[bucket] + stretch.argmax()
        troughs[bucket] = starts[bucket] + stretch.argmin()
    return peaks, troughs


def series_of(frame: Frame, trace: Trace, held_out: bool) -> Series:
    measure, unit = frame.scene.view.of(LEARNING).measure, unit_of(frame.scene, held_out)
    latest = np.clip(unit * value_now(trace, measure, held_out), -_HUGE, _HUGE)
    if trace.experiment.one_step:  # a level for the others to reach
        level = np.array([(0, latest), (math.log1p(frame.cursor.epoch), latest)])
        return Series(trace, held_out, level, level)
    values = np.clip(unit * _history(trace, measure, held_out), -_HUGE, _HUGE)
    now = trace.cursor.epoch + trace.cursor.update / trace.experiment.updates_per_epoch
    upper, lower = (
        np.column_stack([np.log1p(np.append(epochs, now)), np.append(values[epochs], latest)])
        for epochs in _peaks_and_troughs(values, trace.experiment.epochs)
    )
    return Series(trace, held_out, upper, lower)
