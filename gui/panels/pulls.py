"""Marks that a point wears in both plots: how hard it pulls, and whether it is picked out."""

import numpy as np
from PySide6.QtCore import QPointF

from losslab.core.arrays import Floats, Indices, spread_over
from losslab.core.scenes.frame import SUPPORT_MARGIN, Frame, Standing, Trace
from losslab.gui.plotting.markers import draw_halos
from losslab.gui.plotting.sketch import Sketch

MOST_MOVING = 200
MOST_RINGED = 60


def moving_rows(frame: Frame) -> Indices:
    """The points whose marks follow the run. More would be a blur, and would slow play down."""
    rows = spread_over(len(frame.scene.experiment.data), MOST_MOVING)
    update = frame.chosen and frame.chosen.update
    in_play = update.batch[:MOST_RINGED] if update else rows[:0]
    selected = frame.scene.view.selected
    picked = np.array([*in_play, *([] if selected is None else [selected])], dtype=np.intp)
    return np.append(np.setdiff1d(rows, picked), np.unique(picked)) if len(picked) else rows


def marks_support(trace: Trace) -> bool:
    return trace.experiment.cost.margin_band and trace.experiment.l2 > 0


def pull_of(trace: Trace, standing: Standing) -> Floats:
    """y·r: above 0 a point wants more margin, and below 0 it wants less."""
    if marks_support(trace):
        return (standing.margins < SUPPORT_MARGIN).astype(float)
    return np.nan_to_num(standing.labels * standing.errors)


def draw_pulls(sketch: Sketch, points: Floats, pulls: Floats, radius: float, colour: str) -> None:
    """A halo's area beyond the marker is proportional to |r|, up to |r| = 4."""
    seen = (np.abs(pulls) > 0.004) & sketch.shows(points)
    radii = radius * np.sqrt(1 + 4.5 * np.minimum(np.abs(pulls[seen]), 4))
    draw_halos(
        sketch.painter, sketch.theme, sketch.pixels(points[seen]), radii, colour, pulls[seen] < 0
    )


def draw_picked(
    sketch: Sketch, frame: Frame, trace: Trace | None, points: Floats, rows: Indices, radius: float
) -> None:
    """Ring the batch in play and frame the selected point. `points` are those of `rows`."""
    theme, pixels = sketch.theme, sketch.pixels(points)
    if trace and trace.update and len(trace.update.batch) < len(frame.scene.experiment.data):
        for x, y in pixels[np.isin(rows, trace.update.batch[:MOST_RINGED])].tolist():
            sketch.disc(QPointF(x, y), radius * 2.6, None, theme.colours.accent)
    for x, y in pixels[rows == frame.scene.view.selected].tolist():
        reach = max(radius * 2.3, theme.px(16))
        for across, up in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            outwards = QPointF(across, up)
            tip = QPointF(x, y) + outwards * reach * 0.8
            sketch.arrow(
                tip + outwards,
                tip,
                theme.colours.ink,
                max(theme.px(3), min(theme.px(4), radius / 2.5)),
            )
