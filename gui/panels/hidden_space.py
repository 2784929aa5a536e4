"""The hidden space of two units: each point at (h₁, h₂), and the output neuron's straight line."""

import math

import numpy as np
from PySide6.QtCore import QPointF

from losslab.core.i18n.language import tr
from losslab.core.models import HiddenLayer
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import HIDDEN_SPACE
from losslab.core.scenes.trace import Trace
from losslab.core.scenes.view import Bounds
from losslab.core.support.arrays import Floats
from losslab.gui.panels import pulls
from losslab.gui.panels.names import activation_of, against_the_rest
from losslab.gui.panels.page import Page, Remark
from losslab.gui.plotting import symbols
from losslab.gui.plotting.axis import round_step
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.plot import Axes, Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.theme import faded

_RANGES = {"tanh": (-1.0, 1.0), "sigmoid": (0.0, 1.0)}
_GRID_LINES, _GRID_STEPS = 9, 40


def _layer(trace: Trace) -> HiddenLayer:
    assert isinstance(trace.experiment.model, HiddenLayer)
    return trace.experiment.model


def _range_of(trace: Trace, outputs: Floats) -> tuple[float, float]:
    """Return a range for one unit's outputs, with round ends that seldom move during play."""
    low, high = _RANGES.get(trace.experiment.activation) or (
        -round_step(max(1.0, -outputs.min())) if outputs.min() < 0 else 0.0,
        round_step(max(1.0, outputs.max())),
    )
    room = 0.08 * (high - low)
    return low - room, high + room


def _grid(trace: Trace) -> Floats:
    """Return the rows x along a grid over the training points, one line after another."""
    points = trace.experiment.data.points
    low, high = points.min(axis=0), points.max(axis=0)
    shares = np.linspace(0, 1, _GRID_STEPS)[:, np.newaxis]
    if points.shape[1] == 2:
        mesh = np.stack(np.meshgrid(shares, np.linspace(0, 1, _GRID_LINES)), axis=-1)
        shares = np.vstack([mesh, mesh[..., ::-1]]).reshape(-1, 2)
    return trace.experiment.design.rows(low + shares * (high - low))


class HiddenSpacePlot(Plot):
    def __init__(self, intents: Intents) -> None:
        super().__init__(str(HIDDEN_SPACE.title), intents)
        self.rows = np.empty(0, np.intp)  # of the points that are drawn
        self.places = np.empty((0, 2))

    def axes(self, frame: Frame) -> Axes:
        trace, experiment, view = frame.chosen, frame.scene.experiment, frame.scene.view
        # Where the points lie gives the units' lines away.
        if trace is None or not view.shows("line"):
            self.rows, self.places = self.rows[:0], self.places[:0]
            return Axes(Bounds(0, 1, 0, 1), (), (), "h₁", "h₂")
        self.rows = pulls.moving_rows(frame)
        self.places = _layer(trace).hidden(experiment.design.X[self.rows], trace.weights)
        across, up = (_range_of(trace, outputs) for outputs in self.places.T)
        titles = [f"h{unit} = {activation_of(experiment, f'u{unit}·x')}" for unit in "₁₂"]
        ticks = None if view.shows("numbers") else ()
        return Axes(Bounds(*across, *up), ticks, ticks, titles[0], titles[1])

    def fill(self, canvas: Canvas, frame: Frame) -> None:
        trace, theme, view = frame.chosen, self.theme, frame.scene.view
        if trace is None or not len(self.rows):
            return
        line = self._draw_regions(canvas, trace, shaded=view.shows("regions"))
        folded = _layer(trace).hidden(_grid(trace), trace.weights).reshape(-1, _GRID_STEPS, 2)
        canvas.lines(folded, faded(theme.colours.muted, 0.15), theme.hairline)
        canvas.lines(line, theme.line_colour(trace.colour), theme.bold_line)
        radius = 0.85 * theme.marker(len(self.rows))
        canvas.points(self.places, trace.experiment.data.labels[self.rows], radius)
        if view.shows("rings"):
            wrong = self.places[trace.wrong[self.rows]]
            canvas.marks(wrong, symbols.rings(theme, 1.7 * radius, canvas.pixels(wrong)))
        pulls.draw_picked(canvas, frame, trace, self.places, self.rows, radius)

    def _draw_regions(self, canvas: Canvas, trace: Trace, shaded: bool) -> list[Floats]:
        """Shade the two sides of v·h = 0, and return that line, if there is one."""
        v, _ = _layer(trace).layers(trace.weights)
        box = np.reshape(canvas.bounds, (2, 2))
        centre, reach = box.mean(axis=1), math.hypot(canvas.bounds.width, canvas.bounds.height)
        if not (length := math.hypot(*v[1:])):
            return []
        normal = v[1:] / length
        distance = np.clip((v[0] - trace.threshold) / length + normal @ centre, -reach, reach)
        ends = centre - distance * normal + np.outer((-1, 1), reach * normal[::-1] * (1, -1))
        regions, target = self.theme.colours.regions, trace.experiment.target
        sides = {1: regions[target]} if trace.classes else {-1: regions[0], 1: regions[1]}
        for side, colour in sides.items() if shaded else ():
            canvas.fill([np.vstack([ends, ends[::-1] + 2 * side * reach * normal])], colour)
        return [ends]

    def clicked(self, at: QPointF) -> None:
        distances = np.hypot(*(self.mapping.pixels(self.places) - at.toTuple()).T)
        near = distances.min(initial=np.inf) <= self.theme.px(18)
        self.intents.view(selected=int(self.rows[distances.argmin()]) if near else None)


class HiddenSpacePage(Page):
    view: HiddenSpacePlot
    enlarges = False

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = HiddenSpacePlot(intents)

    def draw(self, frame: Frame, card: Card) -> Remark:
        self.view.draw(frame)
        experiment = frame.scene.experiment
        said = [tr("what the output neuron sees")]
        if experiment.data.many_classes:
            said = [against_the_rest(experiment)]
        if 0 < len(self.view.rows) < len(experiment.data):
            said.append(tr("a sample of {count}", count=len(self.view.rows)))
        return Remark(" · ".join(said))
