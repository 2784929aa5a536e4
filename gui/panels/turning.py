"""The Turning panel: the mistakes and the cost against the angle of the decision boundary."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import QVBoxLayout, QWidget

from losslab.core.i18n.language import number, tr
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.trace import Trace
from losslab.core.scenes.view import FULL_TURN, Bounds
from losslab.core.scenes.your_line import turned_by
from losslab.core.support.arrays import Floats, spread_over
from losslab.gui.panels.page import Page, Remark
from losslab.gui.plotting import symbols
from losslab.gui.plotting.axis import round_step
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.plot import Axes, Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.card import Card

_ANGLES = np.linspace(0, FULL_TURN, 721)
_TICKS = tuple((float(angle), f"{angle}°") for angle in range(0, 361, 90))
_MOST_SAMPLED = 1000


@lru_cache(maxsize=2)
def _all_the_way_round(experiment: Experiment, w: tuple[float, ...]) -> tuple[Floats, Floats]:
    """Return the mistakes and the cost at each angle."""
    design, weights = experiment.design, turned_by(experiment, np.array(w), _ANGLES)
    rows = spread_over(len(design.y), _MOST_SAMPLED)
    with np.errstate(all="ignore"):
        wrong = experiment.called_positive(weights, design.X[rows]) != (design.y[rows] > 0)
    costs = np.nan_to_num(experiment.cost_at(weights, rows)).clip(-1e100, 1e100)
    return wrong.sum(axis=1) * (len(design.y) / len(rows)), costs


def _turnable(frame: Frame) -> Trace | None:
    trace = frame.chosen
    return trace if trace and not trace.classes and trace.weights[1:3].any() else None


class TurningPlot(Plot):
    def __init__(self, intents: Intents, counting: bool = True) -> None:
        super().__init__(tr("mistakes") if counting else tr("cost"), intents)
        self.counting = counting

    def _heights(self, trace: Trace) -> Floats:
        w = trace.weights if trace.unturned is None else trace.unturned
        return _all_the_way_round(trace.experiment, tuple(w))[not self.counting]

    def axes(self, frame: Frame) -> Axes:
        trace = _turnable(frame)
        heights = self._heights(trace) if trace and frame.scene.view.shows_curves else np.ones(1)
        low, high = min(0.0, heights.min()), max(heights.max(), 1e-50)
        room = 0.1 * (high - low)
        step = round_step(max((high - low) / 3, self.counting))
        bounds = Bounds(-8, FULL_TURN + 8, low - room, max(high, step) + room)
        ticks = step if frame.scene.view.shows("numbers") else ()
        return Axes(bounds, _TICKS, ticks, y_title=self.accessibleName())

    def fill(self, canvas: Canvas, frame: Frame) -> None:
        theme = self.theme
        if (trace := _turnable(frame)) is None or not frame.scene.view.shows_curves:
            return
        colour = theme.colours.ink if self.counting else theme.line_colour(trace.colour)
        path = np.column_stack([_ANGLES, self._heights(trace)])[trace.turn >= _ANGLES]
        canvas.lines(
            [[(canvas.bounds.left, 0), (canvas.bounds.right, 0)]],
            theme.colours.edge,
            theme.hairline,
        )
        canvas.segments(path[:-1], path[1:], colour, 1.3 * theme.line)
        canvas.marks(path[-1], symbols.disc(theme, theme.px(10), colour, theme.colours.card))

    def clicked(self, at: QPointF) -> None:
        self.intents.view(turn=float(np.clip(round(self.mapping.point(at)[0]), 0, FULL_TURN)))

    def dragged(self, to: QPointF) -> None:
        self.clicked(to)


class TurningPage(Page):
    enlarges = False

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = QWidget()
        self.plots = [TurningPlot(intents, counting) for counting in (True, False)]
        box = QVBoxLayout(self.view)
        box.setContentsMargins(0, 0, 0, 0)
        box.setSpacing(0)
        for plot in self.plots:
            box.addWidget(plot, 1)

    def draw(self, frame: Frame, card: Card) -> Remark:
        for plot in self.plots:
            plot.draw(frame)
        if (trace := _turnable(frame)) is None:
            return Remark(tr("It takes two classes, and a line to turn."))
        said = [tr("turned by {angle}°", angle=round(trace.turn))]
        if frame.scene.view.shows("numbers"):
            said.append(f"{tr('cost')} {number(trace.cost)}")
        if len(trace.experiment.data) > _MOST_SAMPLED:
            sampled = len(spread_over(len(trace.experiment.data), _MOST_SAMPLED))
            said.append(tr("a sample of {count}", count=sampled))
        return Remark(" · ".join(said))
