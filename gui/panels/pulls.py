"""Halos that show how hard each point pulls, and marks on the points that are picked out."""

import numpy as np

from losslab.core.scenes.frame import Frame
from losslab.core.scenes.trace import Standing, Trace
from losslab.core.support.arrays import Floats, Indices, spread_over
from losslab.core.support.shuffling import Shuffler
from losslab.gui.plotting import symbols
from losslab.gui.plotting.canvas import Canvas

MOST_MOVING = 200
MOST_RINGED = 60
# A support vector's margin is at most 1, but descent jitters around that and a solver rounds it.
_SUPPORT_IN_DESCENT, _SUPPORT_WHEN_SOLVED = 1.05, 1.001


def moving_rows(frame: Frame) -> Indices:
    """Return the points whose marks follow the run. More would be a blur, and slow play down."""
    rows = spread_over(len(frame.scene.experiment.data), MOST_MOVING)
    update = frame.chosen and frame.chosen.update
    in_play = update.batch[:MOST_RINGED] if update else rows[:0]
    selected = frame.scene.view.selected
    picked = np.array([*in_play, *([] if selected is None else [selected])], dtype=np.intp)
    return np.append(np.setdiff1d(rows, picked), np.unique(picked)) if len(picked) else rows


def next_row(frame: Frame) -> int | None:
    """Return the point of the next update, in a scene that makes one update at each click."""
    scene, trace, run = frame.scene, frame.chosen, frame.scene.experiment
    by_hand = scene.by_update and run.algorithm.working and run.points_per_update == 1
    if not by_hand or trace is None or trace.cursor.epoch >= run.last_epoch:
        return None
    count = len(run.data)
    epochs = range(trace.cursor.epoch, min(trace.cursor.epoch + 2, run.epochs))
    orders = [Shuffler(run.seed).order(count, e) if run.shuffle else range(count) for e in epochs]
    rows = np.concatenate(orders)[trace.cursor.update :]
    if scene.view.skip_idle and not (run.l2 or run.algorithm.memory):
        rows = rows[trace.standing(rows).errors != 0]
    return int(rows[0]) if len(rows) else None


def marks_support(trace: Trace) -> bool:
    """Tell whether the run is an SVM: hinge with L2, or solved for the widest margin."""
    run = trace.experiment
    solved = run.one_step and run.algorithm.takes_cost and not run.algorithm.named
    return run.cost.margin_band and not run.hidden and (run.l2 > 0 or solved)


def pull_of(trace: Trace, standing: Standing) -> Floats:
    """Return y·c·r. Above 0 a point wants more margin, and below 0 it wants less."""
    if marks_support(trace):
        limit = _SUPPORT_WHEN_SOLVED if trace.experiment.one_step else _SUPPORT_IN_DESCENT
        return (standing.margins < limit).astype(float)
    return np.nan_to_num(standing.labels * standing.importances * standing.errors)


def draw_pulls(canvas: Canvas, points: Floats, pulls: Floats, radius: float, colour: str) -> None:
    """Draw halos whose area beyond the marker is proportional to |r|, up to |r| = 4."""
    seen = (np.abs(pulls) > 0.004) & canvas.shows(points)
    radii = (2 * radius * np.sqrt(1 + 4.5 * np.minimum(np.abs(pulls[seen]), 4))).round() / 2
    halos = np.column_stack([canvas.pixels(points[seen]).round(), radii, pulls[seen] < 0])
    # Halos that coincide, as at a plot's edge, would add up to a blot.
    kept = np.unique(halos, axis=0, return_index=True)[1]
    looks = halos[kept, 2:].tolist()
    marks = [symbols.halo(canvas.theme, size, colour, bool(back)) for size, back in looks]
    canvas.marks(points[seen][kept], marks)


def draw_picked(
    canvas: Canvas, frame: Frame, trace: Trace | None, points: Floats, rows: Indices, radius: float
) -> None:
    """Ring the batch in play and frame the selected point. `points` are those of `rows`."""
    theme, selected = canvas.theme, frame.scene.view.selected
    if trace and trace.update and len(trace.update.batch) < len(frame.scene.experiment.data):
        in_play = points[np.isin(rows, trace.update.batch[:MOST_RINGED])]
        canvas.marks(in_play, symbols.disc(theme, radius * 2.6, None, theme.colours.accent))
    if selected is not None:
        draw_pointers(canvas, points[rows == selected], radius)


def draw_pointers(canvas: Canvas, points: Floats, radius: float) -> None:
    theme = canvas.theme
    tip = 0.8 * max(radius * 2.3, theme.px(16))
    length = 3 * max(theme.px(3), min(theme.px(4), radius / 2.5))
    canvas.marks(points, symbols.arrowheads(theme, tip, -length, (1, 0), (-1, 0), (0, 1), (0, -1)))
