"""This plot shows each run's ROC curve, with the spot that the threshold gives."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from losslab.core.i18n.language import number, tr
from losslab.core.runs.roc import Roc, f1_of, roc_of, spot_on_curve
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.trace import Trace
from losslab.core.scenes.view import Bounds
from losslab.gui.plotting import symbols
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.plot import Axes, Heading, Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.text import RIGHT


def _curve_of(frame: Frame, trace: Trace | None) -> Roc | None:
    if trace is None or not frame.metrics_loaded:
        return None
    return roc_of(trace.experiment.design, tuple(trace.weights), frame.scene.counts_held_out)


class RocPlot(Plot):
    def __init__(self, intents: Intents) -> None:
        super().__init__(tr("ROC curve"), intents)

    def axes(self, frame: Frame) -> Axes:
        bounds = Bounds(-0.06, 1.06, -0.08, 1.08)
        return Axes(bounds, 0.5, 0.5, tr("false positive rate"), tr("recall"), heading=1)

    def heading(self, frame: Frame, box: QRectF) -> list[Heading]:
        trace, curve = frame.chosen, _curve_of(frame, frame.chosen)
        if not (trace and curve and frame.scene.view.shows("numbers")):
            return []
        f1 = f1_of(trace.confusion(frame.scene.counts_held_out))
        text = tr("area = {area}", area=number(curve.area, 4)) + f" · F1 = {number(f1)}"
        return [Heading(box, text, self.theme.line_colour(trace.colour), RIGHT)]

    def fill(self, canvas: Canvas, frame: Frame) -> None:
        theme, chosen = self.theme, frame.chosen
        canvas.lines([[(0, 0), (1, 1)]], theme.colours.axis, theme.hairline, dashed=True)
        if not (chosen and frame.metrics_loaded and frame.scene.view.shows("numbers")):
            return
        if _curve_of(frame, chosen) is None:
            canvas.label(tr("It takes both classes."), canvas.area.center(), theme.colours.muted)
            return
        others = [] if frame.scene.swept else [each for each in frame.traces if each is not chosen]
        for trace in (*others, chosen):
            self._draw_run(canvas, frame, trace)

    def _draw_run(self, canvas: Canvas, frame: Frame, trace: Trace) -> None:
        theme, curve, chosen = self.theme, _curve_of(frame, trace), trace is frame.chosen
        assert curve is not None
        # A corner for each pixel is enough, however many points there are.
        moved = np.diff(canvas.pixels(curve.spots).round(), axis=0).any(axis=1)
        path, colour = curve.spots[np.append(True, moved)], theme.line_colour(trace.colour)
        canvas.segments(path[:-1], path[1:], colour, theme.line * (1.3 if chosen else 0.8))
        spot = spot_on_curve(trace.confusion(frame.scene.counts_held_out))
        radius = theme.px(13 if chosen else 8)
        canvas.marks(spot, symbols.disc(theme, radius, colour, theme.colours.card))

    def hovered(self, at: QPointF | None) -> None:
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.ArrowCursor if at is None else shapes.OpenHandCursor)

    def clicked(self, at: QPointF) -> None:
        assert self.frame is not None
        curve = _curve_of(self.frame, self.frame.chosen)
        if curve and self.frame.scene.view.shows("numbers"):
            distances = np.hypot(*(self.mapping.pixels(curve.spots) - at.toTuple()).T)
            self.intents.view(threshold=curve.threshold_at(int(distances.argmin())))

    def dragged(self, to: QPointF) -> None:
        self.clicked(to)
