"""The Neuron panel: a diagram of the model, with its weights and one point's values."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from losslab.core.data.features import EXTRA_SYMBOLS
from losslab.core.i18n.language import number, signed, steady, tr
from losslab.core.runs.cost_list import Cost
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import NEURON
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.support.arrays import Floats
from losslab.core.support.stability import sigmoid
from losslab.gui.panels.names import against_the_rest, class_name, subscripted
from losslab.gui.panels.page import Page, Remark
from losslab.gui.panels.readout import spot_of
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import CENTRE, RIGHT, elided, write
from losslab.gui.widgets.theme import Theme, Themed, mixed, pen, text_width

_SCORES = np.linspace(-4, 4, 32)  # with no 0 among them, so that a step is drawn upright


class OutputFunction(NamedTuple):
    text: str
    apply: Callable[[Floats], Floats]


_SIGN, _IDENTITY = OutputFunction("sign(s)", np.sign), OutputFunction("s", np.positive)
_CURVES = (OutputFunction("tanh(s)", np.tanh), OutputFunction("σ(s)", sigmoid))


def output_function(cost: Cost) -> OutputFunction:
    """Return the f in the cost's error term, r = target − f(s).

    It is read from the error term's values, so a typed formula or a user's class gets its own. Any
    other cost, such as hinge, charges the score as it is.
    """
    if cost.only_measures or not cost.ready:
        return _SIGN
    with np.errstate(all="ignore"):
        errors = [cost.error_term(np.full_like(_SCORES, y), _SCORES) for y in (-1.0, 1.0)]
        for function in (_SIGN, *_CURVES):
            if (np.corrcoef(function.apply(_SCORES), errors)[0, 1:] < -0.9999).all():
                return function
    return _IDENTITY


class _NeuronDiagram:
    """The geometry and the painting of one neuron. Lengths are in sizes of the type."""

    def __init__(self, frame: Frame, trace: Trace, theme: Theme, box: QRectF) -> None:
        self.trace, self.theme, self.box, self.view = trace, theme, box, frame.scene.view
        self.secret = not self.view.shows("numbers")
        spot, experiment = spot_of(frame.scene), trace.experiment
        self.x = None if spot is None else experiment.design.rows(spot[np.newaxis])[0]
        self.inputs = self._input_texts()
        across, down = self.room_needed()
        self.size = max(5, int(min(theme.body, box.width() / across, box.height() / down)))
        self.left = max(text_width(text, self.size) for text in self.inputs.values())
        self.left = max(self.left, (1 if self.x is None else 4.8) * self.size) + 0.7 * self.size
        step = max(4.0 * self.size, 0.135 * box.width())
        self.nodes = [
            QPointF(box.right() - 2.3 * self.size - step * place, box.center().y())
            for place in (2, 1, 0)
        ]

    def room_needed(self) -> tuple[float, float]:
        return 28, max(7.5, 2.2 * len(self.inputs))

    def _input_texts(self) -> dict[int, str]:
        """Return the inputs' texts by their column of x."""
        experiment = self.trace.experiment
        names = [subscripted("x", each + 1) for each in range(experiment.data.points.shape[1])]
        names += [EXTRA_SYMBOLS[name] for name in experiment.extras]
        if self.x is not None:
            names = [f"{name} = {number(x)}" for name, x in zip(names, self.x[1:], strict=True)]
        return ({0: "1"} if experiment.bias else {}) | dict(enumerate(names, start=1))

    def column(self, x: float, count: int, most_apart: float) -> list[QPointF]:
        apart = min(self.box.height() / count, most_apart * self.size)
        return [
            QPointF(x, self.box.center().y() + apart * (row - (count - 1) / 2))
            for row in range(count)
        ]

    def unit_at(self, at: QPointF) -> int | None:
        return None

    def paint(self, painter: QPainter) -> None:
        weights, colour = self.trace.weights, self.theme.line_colour(self.trace.colour)
        starts = self.column(self.left, len(self.inputs), 5)
        wires = dict(zip(self.inputs, (QLineF(at, self.nodes[0]) for at in starts), strict=True))
        for index, wire in wires.items():
            self.draw_wire(painter, wire, weights[index])
        for index, wire in wires.items():
            value = "" if self.secret else f" = {steady(weights[index])}"
            self.label(painter, wire.pointAt(0.36), subscripted("w", index) + value, colour)
        self.draw_inputs(painter, starts)
        self.draw_output(painter, "s = w·x")

    def draw_wire(
        self, painter: QPainter, wire: QLineF, weight: float, faint: bool = False
    ) -> None:
        """Draw a heavier weight thicker, in the colour of the class that has its sign."""
        colours, share = self.theme.colours, 0.0
        colour = colours.axis
        if weight and not self.secret:
            share = abs(weight) / max(1.0, np.abs(self.trace.weights).max())
            colour = colour if self.trace.classes else colours.classes[int(weight > 0)]
        stroke = pen(
            mixed(colours.card, colour, 0.25) if faint else colour,
            0.6 * self.theme.hairline + 0.3 * self.size * share,
        )
        stroke.setCapStyle(Qt.PenCapStyle.FlatCap)  # which is far quicker, and the ends are covered
        painter.setPen(stroke)
        painter.drawLine(wire)

    def write(
        self, painter: QPainter, at: QPointF, text: str, colour: str, bold: bool = True
    ) -> None:
        box = QRectF(at - QPointF(10, 1) * self.size, at + QPointF(10, 1) * self.size)
        write(painter, box, text, self.size, colour, CENTRE, bold)

    def label(self, painter: QPainter, at: QPointF, text: str, colour: str) -> None:
        """Write over a wire."""
        half = QPointF(text_width(text, self.size, True) / 2 + 0.2 * self.size, 0.58 * self.size)
        painter.fillRect(QRectF(at - half, at + half), QColor(self.theme.colours.card))
        self.write(painter, at, text, colour)

    def draw_inputs(self, painter: QPainter, starts: list[QPointF]) -> None:
        size, ink = self.size, self.theme.colours.ink
        for at, text in zip(starts, self.inputs.values(), strict=True):
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(ink))
            painter.drawEllipse(at, 0.28 * size, 0.28 * size)
            box = QRectF(0, at.y() - size, at.x() - 0.6 * size, 2 * size)
            write(painter, box, text, size, ink, RIGHT)

    def draw_output(self, painter: QPainter, formula: str) -> None:
        """Draw the sum, the function that the cost applies to it, and the predicted class."""
        trace, theme, ink = self.trace, self.theme, self.theme.colours.ink
        function, radius = output_function(trace.experiment.cost), 1.4 * self.size
        total, curve, output = self.nodes
        painter.setPen(pen(theme.colours.muted, theme.line))
        painter.drawLine(total, output)
        painter.setPen(pen(ink, theme.line))
        painter.setBrush(QColor(theme.colours.card))
        for centre in self.nodes:
            painter.drawEllipse(centre, radius, radius)
        heights, colour = function.apply(_SCORES), theme.line_colour(trace.colour)
        spots = zip(
            _SCORES / 6.5, 0.9 * ((heights - heights[0]) / np.ptp(heights) - 0.5), strict=True
        )
        painter.setPen(pen(colour, theme.line))
        painter.drawPolyline([curve + QPointF(x, -y) * radius for x, y in spots])
        applied, label, name = function.text, "±1", ""
        if self.x is not None and not self.secret:
            score = trace.experiment.design.scores(trace.weights, self.x[np.newaxis])
            formula = f"s = {number(float(score[0]))}"
            applied += f" = {number(float(function.apply(score)[0]))}"
            label, name = self._prediction(self.x)
        below = QPointF(0, radius + self.size)
        self.write(painter, total, "Σ", ink)
        self.label(painter, total + below + QPointF(0.6 * self.size, 0), formula, ink)
        self.write(painter, curve - below, applied, colour)
        self.write(painter, output, label, ink)
        name, right = elided(name, self.size, 6.5 * self.size, True), self.box.right()
        overhang = output.x() + text_width(name, self.size, True) / 2 - right
        self.write(painter, output + below - QPointF(max(0, overhang), 0), name, ink)

    def _prediction(self, x: Floats) -> tuple[str, str]:
        """Return the label that x gets, and the name of that class if it has one."""
        trace, experiment = self.trace, self.trace.experiment
        positive = experiment.called_positive(trace.weights, x[np.newaxis], trace.threshold)[0]
        data, label = experiment.data, signed(1 if positive else -1)
        name = class_name(data, experiment.target if positive else 0)
        if data.many_classes and not positive:
            name = tr("the rest")
        return label, "" if name == label else name


class NeuronView(QWidget, Themed):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self.frame: Frame | None = None
        self.setAccessibleName(str(NEURON.title))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def diagram(self) -> _NeuronDiagram | None:
        if self.frame is None or (trace := self.frame.chosen) is None:
            return None
        return _NeuronDiagram(self.frame, trace, self.theme, QRectF(self.rect()))

    def paintEvent(self, event: QPaintEvent) -> None:
        if diagram := self.diagram():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                diagram.paint(painter)


class NeuronPage(Page):
    view: NeuronView

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = NeuronView(intents)

    def draw(self, frame: Frame, card: Card) -> Remark:
        self.view.frame = frame
        self.view.update()
        trace, spot, experiment = frame.chosen, spot_of(frame.scene), frame.scene.experiment
        said = [against_the_rest(experiment)] if experiment.data.many_classes else []
        if spot is None and not self.view.theme.exporting:
            said.append(tr("Click the plane to feed it a point."))
        elif experiment.standardise:
            said.append(tr("x is standardised"))
        if trace and spot is not None and frame.scene.view.shows("numbers"):
            if trace.classes:
                winner = int(trace.call(experiment.design.rows(spot[np.newaxis]))[0])
                said.append(tr("{name} scores highest", name=class_name(experiment.data, winner)))
            if experiment.balanced and experiment.cost.log_odds:
                said.append(
                    f"{output_function(experiment.cost).text}: {tr('shifted by balancing')}"
                )
        return Remark(" · ".join(said))

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        return (0.5 + 0.03 * len(scene.experiment.extras)) * room
