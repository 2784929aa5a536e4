"""The cost as contours over (w1, w2), with the path so far."""

import math

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor, QPolygonF
from PySide6.QtWidgets import QWidget

from losslab.core.arrays import Floats
from losslab.core.experiments.experiment import tidy_weights
from losslab.core.i18n.language import steady, tr
from losslab.core.scenes import edits
from losslab.core.scenes.frame import Frame, Trace
from losslab.core.scenes.scene import Bounds, Scene
from losslab.core.scenes.surface import Surface
from losslab.gui.panels.page import Page, Remark
from losslab.gui.plotting.plot import Axes, Plot
from losslab.gui.plotting.sketch import Sketch
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.theme import Theme, mixed, pen

_PATH_EPOCHS = np.unique(np.expm1(np.arange(0, 12, 0.05)).astype(np.intp))
_LONGEST_STEP = 2  # in widths or heights of the plot
_STAR = [
    QPointF(math.sin(turn * math.pi / 5), -math.cos(turn * math.pi / 5)) * (0.45 if turn % 2 else 1)
    for turn in range(10)
]


def about_slice(frame: Frame) -> str:
    surface = frame.surface
    if surface is None:
        return ""
    parts = [tr("slice at bias {bias}", bias=steady(float(surface.held[0])))]
    if len(surface.held) > 3:
        parts.append(tr("other weights held"))
    parts.append(tr("no single minimum") if surface.minimum is None else tr("★ minimum"))
    if surface.points_used < len(frame.scene.experiment.data):
        parts.append(tr("a sample of {count}", count=surface.points_used))
    return " · ".join(parts)


def _until_lost(path: Floats, bounds: Bounds) -> Floats:
    """A path that blows up ends with the step that takes it far away, shortened but not turned."""
    steps = np.diff(path, axis=0)
    lengths = np.abs(steps / (bounds.width, bounds.height)).max(axis=1)
    if not (lengths > _LONGEST_STEP).any():
        return path
    last = int((lengths > _LONGEST_STEP).argmax())
    return np.vstack([path[: last + 1], path[last] + steps[last] * _LONGEST_STEP / lengths[last]])


class WeightPlot(Plot):
    def __init__(self, intents: Intents) -> None:
        super().__init__(tr("Weight space"), intents)
        self.setToolTip(tr("Click to start from there"))

    def axes(self, frame: Frame) -> Axes:
        bounds = frame.surface.bounds if frame.surface else frame.scene.view.weight_bounds
        known = bounds is not None
        return Axes(bounds or Bounds(0, 1, 0, 1), show_x=known, show_y=known)

    def sketch(self, sketch: Sketch, frame: Frame) -> None:
        surface, trace, theme = frame.surface, frame.chosen, self.theme
        if surface is None or trace is None:
            sketch.painter.fillRect(sketch.area, theme.colours.card)
            if trace is not None:
                sketch.label(tr("Working…"), sketch.area.center(), theme.colours.muted)
            return
        colour = theme.line_colour(trace.colour)
        sketch.layer("contours", surface, lambda layer: self._backdrop(layer, surface, colour))
        epochs = _PATH_EPOCHS[trace.cursor.epoch >= _PATH_EPOCHS]
        path = np.vstack([trace.weights_at(epochs), trace.weights])[:, 1:3]
        sketch.zigzag(_until_lost(path, sketch.bounds), colour, theme.line)
        sketch.disc(sketch.pixel(*path[0]), theme.px(7), theme.colours.card, colour)
        self._draw_pull(sketch, frame, trace)
        here = sketch.pixel(*path[-1])
        sketch.disc(here, theme.px(11), colour, theme.colours.card)
        if surface.minimum is not None:
            centre = sketch.pixel(*surface.minimum[1:3])
            if (here - centre).manhattanLength() < theme.px(10):
                sketch.disc(here, theme.px(24), None, colour)  # the star would hide the dot
            sketch.painter.setPen(pen(theme.colours.card, theme.px(2)))
            sketch.painter.setBrush(QColor(theme.colours.ink))
            sketch.painter.drawPolygon(
                QPolygonF([centre + corner * theme.px(19) for corner in _STAR])
            )

    def _backdrop(self, sketch: Sketch, surface: Surface, colour: str) -> None:
        theme, area = self.theme, sketch.area
        sketch.painter.fillRect(area, theme.colours.card)
        for rank, lines in enumerate(surface.lines):
            sketch.lines(
                lines, mixed(theme.colours.card, colour, 0.5 - 0.04 * rank), theme.hairline
            )
        sketch.label("w₁", area.bottomRight(), theme.colours.muted)
        sketch.label("w₂", area.topLeft(), theme.colours.muted)

    def _draw_pull(self, sketch: Sketch, frame: Frame, trace: Trace) -> None:
        """The direction r·x in which the selected point drags the weights."""
        row = frame.scene.view.selected
        if row is None:
            return
        pull = np.nan_to_num(trace.standing(np.array([row])).errors[0])
        bounds, area = sketch.bounds, sketch.area
        heading = (
            np.sign(pull)
            * trace.experiment.design.X[row, 1:3]
            * (area.width() / bounds.width, -area.height() / bounds.height)
        )
        if heading.any():
            length = self.theme.px(20 + 30 * min(abs(pull), 2))
            here = sketch.pixel(*trace.weights[1:3])
            sketch.arrow(
                here,
                here + QPointF(*(heading / np.hypot(*heading) * length)),
                self.theme.colours.ink,
                self.theme.line,
            )

    def clicked(self, at: QPointF) -> None:
        if self.frame is None or self.frame.surface is None:
            return
        # The whole spot on the slice, so that the start has the cost that the contours show there.
        w, bounds = self.frame.surface.held.copy(), self.mapping.bounds
        w[1:3] = self.mapping.point(at)

        def start_there(scene: Scene) -> Scene:
            return edits.with_view(
                edits.with_start(scene, tidy_weights(w, 3)), weight_bounds=bounds
            )

        self.intents.edited.emit(start_there)


class WeightsPage(Page):
    view: WeightPlot

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = WeightPlot(intents)
        self.take_over = Button(
            tr("Continue from here"),
            lambda: intents.continue_from(self.view.frame),
            "small",
            tr("Make the current weights the start"),
        )
        self.buttons = [self.take_over]

    def draw(self, frame: Frame, card: QWidget) -> Remark:
        self.view.draw(frame)
        return Remark(about_slice(frame))

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        return 0.56 * room
