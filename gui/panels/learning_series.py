"""The series of the learning curve: each run's history, thinned to what the plot can show."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from losslab.core.scenes.frame import Frame
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.support.arrays import Floats, Indices

_BUCKETS = 110
_HUGE = 1e300  # a difference of two such values is still finite


def is_linear(scene: Scene) -> bool:
    """Say whether epochs are evenly spaced. On a log axis, steady growth would look exponential."""
    return scene.measure == "norm"


def position_of(scene: Scene, epochs: ArrayLike) -> Floats:
    """Return where those epochs lie along the horizontal axis."""
    return np.asarray(epochs if is_linear(scene) else np.log1p(epochs), dtype=float)


def epoch_at(scene: Scene, positions: ArrayLike) -> Floats:
    return np.asarray(positions if is_linear(scene) else np.expm1(positions), dtype=float)


def value_now(trace: Trace, scene: Scene, held_out: bool = False) -> float:
    if scene.measure == "updates":
        return float(_history(trace, scene, held_out)[-1])
    return float(getattr(trace, f"held_{scene.measure}" if held_out else scene.measure))


def sets_of(scene: Scene) -> tuple[bool, ...]:
    """Tell, for each of a run's curves, whether it is that of the held-out points."""
    if scene.tested and scene.measure in ("cost", "mistakes"):
        return False, True
    return (False,)


def curves_in(frame: Frame) -> list[tuple[Trace, bool]]:
    """List the curves to draw, each as a run and whether it is of the held-out points.

    Of a sweep's other runs, only the training curves of those that do not diverge are drawn.
    """
    if not frame.scene.view.shows_curves:
        return []  # even with no scale, a curve would tell how the hidden run fares
    curves = [(trace, held) for trace in frame.traces for held in sets_of(frame.scene)]
    return [
        (trace, held)
        for trace, held in curves
        if not in_fan(frame, trace) or not (held or trace.run.diverged)
    ]


def in_fan(frame: Frame, trace: Trace) -> bool:
    return bool(frame.scene.swept) and trace is not frame.chosen


def unit_of(scene: Scene, held_out: bool) -> float:
    """Return what one mistake counts for: 1, or a percentage where two sets are compared."""
    data = scene.experiment.data
    if scene.measure != "mistakes" or not scene.tested:
        return 1.0
    return 100 / (data.held_count if held_out else len(data))


@dataclass(frozen=True)
class Series:
    """A history thinned to a few of its own (position of the epoch, value) points.

    Where it swings faster than the plot can show, `upper` follows its peaks and `lower` its
    troughs. Elsewhere they are the same. Both end at the cursor.
    """

    trace: Trace
    held_out: bool
    upper: Floats
    lower: Floats


def _history(trace: Trace, scene: Scene, held_out: bool) -> Floats:
    run, count, measure = trace.run, trace.cursor.epoch + 1, scene.measure
    if measure == "norm":
        return np.asarray(np.hypot.reduce(run.weights[:count], axis=1))
    if measure == "updates":
        # Epoch 0 is the start, which no update made.
        counts = np.append(0.0, () if trace.changes is None else trace.changes[: trace.counted])
        return counts.cumsum() if scene.shows_bound else counts  # the bound is on the total
    if measure == "cost":
        return (run.held_costs if held_out else run.costs)[:count]
    return (trace.whole.held_mistakes if held_out else trace.whole.mistakes)[:count].astype(float)


def _peaks_and_troughs(values: Floats, scene: Scene) -> tuple[Indices, Indices]:
    """Choose two epochs in each bucket. The buckets are equally wide on screen."""
    edges = np.linspace(0, position_of(scene, scene.experiment.epochs), _BUCKETS)
    starts = epoch_at(scene, edges).astype(np.intp)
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
    scene, unit = frame.scene, unit_of(frame.scene, held_out)
    latest = np.clip(unit * value_now(trace, scene, held_out), -_HUGE, _HUGE)
    if trace.experiment.one_step:  # a level for the others to reach
        level = np.array([(0, latest), (position_of(scene, frame.cursor.epoch), latest)])
        return Series(trace, held_out, level, level)
    values = np.clip(unit * _history(trace, scene, held_out), -_HUGE, _HUGE)
    now = trace.cursor.epoch + trace.cursor.update / trace.experiment.updates_per_epoch
    upper, lower = (
        np.column_stack([position_of(scene, [*epochs, now]), np.append(values[epochs], latest)])
        for epochs in _peaks_and_troughs(values, scene)
    )
    return Series(trace, held_out, upper, lower)
