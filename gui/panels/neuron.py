"""The Neuron panel: a diagram of the model, with its weights and one point's values."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from losslab.core.data.features import EXTRA_SYMBOLS
from losslab.core.i18n.language import number, signed, steady, tr
from losslab.core.models import HiddenLayer
from losslab.core.runs.cost_list import Cost
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import NEURON
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.support.arrays import Floats
from losslab.core.support.stability import sigmoid
from losslab.gui.panels.names import activation_of, against_the_rest, class_name, subscripted
from losslab.gui.panels.page import Page, Remark
from losslab.gui.panels.readout import spot_of
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import CENTRE, RIGHT, elided, write
from losslab.gui.widgets.theme import Theme, Themed, mixed, pen, text_width

_SCORES = np.linspace(-4, 4, 32)  # with no 0 among them, so that a step is drawn upright


_LINE = 1.25  # from one number to the next below it, in sizes of the type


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


def _column(centre: QPointF, count: int, apart: float) -> list[QPointF]:
    return [centre + QPointF(0, apart * (row - (count - 1) / 2)) for row in range(count)]


class _NeuronDiagram:
    """The layout and the painting of one neuron, at the largest size of type that fits."""

    def __init__(self, frame: Frame, trace: Trace, theme: Theme, box: QRectF, least: int) -> None:
        self.trace, self.theme, self.box, self.least_size = trace, theme, box, least
        self.secret = not frame.scene.view.shows("numbers")
        spot, experiment = spot_of(frame.scene), trace.experiment
        self.x = None if spot is None else experiment.design.rows(spot[np.newaxis])[0]
        self.inputs = self._input_texts()
        self.size = self.type_size()
        widest = max(text_width(text, self.size) for text in self.inputs.values())
        self.left = max(widest, (1 if self.x is None else 4.8) * self.size) + 0.7 * self.size
        step = max(3.7 * self.size, (0.1 if experiment.hidden else 0.135) * box.width())
        self.units: list[QRectF] = []  # of a hidden layer
        self.nodes = [
            QPointF(box.right() - 2.3 * self.size - step * place, box.center().y())
            for place in (2, 1, 0)
        ]

    def type_size(self) -> int:
        across, down = self.room_needed()
        return max(
            5, int(min(self.theme.body, self.box.width() / across, self.box.height() / down))
        )

    def room_needed(self) -> tuple[float, float]:
        """Return the least width and height, in sizes of the type."""
        return 28, max(7.5, 2.2 * len(self.inputs))

    def _input_texts(self) -> dict[int, str]:
        """Return the inputs' texts by their column of x."""
        experiment = self.trace.experiment
        names = [subscripted("x", each + 1) for each in range(experiment.data.feature_count)]
        names += [EXTRA_SYMBOLS[name] for name in experiment.extras]
        if self.x is not None:
            names = [f"{name} = {number(x)}" for name, x in zip(names, self.x[1:], strict=True)]
        return ({0: "1"} if experiment.bias else {}) | dict(enumerate(names, start=1))

    def paint(self, painter: QPainter) -> None:
        weights, colour = self.trace.weights, self.theme.line_colour(self.trace.colour)
        apart = min(self.box.height() / len(self.inputs), 5 * self.size)
        starts = _column(QPointF(self.left, self.box.center().y()), len(self.inputs), apart)
        for index, start in zip(self.inputs, starts, strict=True):
            bend = start + QPointF(8 * self.size, 0)
            self.draw_wire(painter, [start, bend, self.nodes[0]], weights[index])
            text = subscripted("w", index) + ("" if self.secret else f" = {steady(weights[index])}")
            self.label(painter, (start + bend) / 2, text, colour)
        self.draw_inputs(painter, starts, list(self.inputs.values()))
        self.draw_output(painter, "s = w·x")

    def draw_wire(
        self, painter: QPainter, corners: list[QPointF], weight: float, faint: bool = False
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
        painter.drawPolyline(corners)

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

    def draw_inputs(self, painter: QPainter, starts: list[QPointF], texts: list[str]) -> None:
        size, ink = self.size, self.theme.colours.ink
        for at, text in zip(starts, texts, strict=True):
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
        self.label(painter, total + below + QPointF(1.9 * self.size, 0), formula, ink)
        self.write(painter, curve - below, applied, colour)
        self.write(painter, output, label, ink)
        name, right = elided(name, self.size, 5.5 * self.size, True), self.box.right()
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


class _NetworkDiagram(_NeuronDiagram):
    """A hidden layer between the inputs and the same output neuron."""

    def __init__(self, frame: Frame, trace: Trace, theme: Theme, box: QRectF, least: int) -> None:
        assert isinstance(trace.experiment.model, HiddenLayer)
        self.model = trace.experiment.model
        self.picked = frame.scene.view.unit_of(self.model.units)
        super().__init__(frame, trace, theme, box, least)
        size, count = self.size, self.model.units
        self.apart = min((box.height() - 3.4 * size) / count, 11 * size)
        self.middle = box.center().y() + 1.7 * size
        self.nodes = [QPointF(node.x(), self.middle) for node in self.nodes]
        width = (2.4 if self.x is None or self.secret else 6.0) * size
        height = min(2.4 * size, 0.86 * self.apart)
        spare = self.nodes[0].x() - self.left - width
        self.units = [
            QRectF(at.x(), at.y() - height / 2, width, height)
            for at in _column(QPointF(self.left + 0.54 * spare, self.middle), count, self.apart)
        ]

    def room_needed(self) -> tuple[float, float]:
        rows = max(2 * self.model.units, 1.6 * len(self.inputs), 7)
        return 29 if self.x is None else 38, 3.4 + rows

    def type_size(self) -> int:
        """Give up some size if that makes room for the number on every wire."""
        largest = super().type_size()
        rows = 3.4 + self.model.units * _LINE * (len(self.inputs) + 0.3)
        numbered = int(self.box.height() / rows)
        return min(largest, numbered) if numbered >= self.least_size else largest

    def _is_faint(self, unit: int) -> bool:
        return self.picked not in (None, unit)

    def paint(self, painter: QPainter) -> None:
        size, muted, first = self.size, self.theme.colours.muted, self.units[0]
        # The output neuron's own bias stands above the units, and the layers' names above that.
        bias_at = QPointF(first.right() - 0.5 * size, first.center().y() - self.apart / 2 - size)
        bias_at.setY(max(bias_at.y(), first.top() - 3 * size))
        apart = min(6.5 * size, (self.box.height() - 3.4 * size) / len(self.inputs))
        starts = _column(QPointF(self.left, self.middle), len(self.inputs), apart)
        self._draw_hidden_weights(painter, starts)
        self._draw_output_weights(painter, bias_at)
        self.draw_inputs(painter, [*starts, bias_at], [*self.inputs.values(), "1"])
        self._draw_units(painter)
        self.draw_output(painter, "s = v·h")
        formula = "h = " + activation_of(self.trace.experiment, "u·x")
        top = bias_at.y() - 1.6 * size
        for x, text in (
            (first.center().x() - max(first.width() / 2 + 2.9 * size, 5 * size), "u"),
            (first.center().x(), formula),
            (first.center().x() + max(first.width() / 2 + 2.3 * size, 4.4 * size), "v"),
        ):
            self.write(painter, QPointF(x, top), text, muted, bold=False)

    def _draw_hidden_weights(self, painter: QPainter, starts: list[QPointF]) -> None:
        """Draw the wires, with the numbers of every unit if they fit, or of the picked one."""
        _, U = self.model.layers(self.trace.weights)
        line, half = _LINE * self.size, QPointF(1.8 * self.size, 0)
        roomy = self.apart >= line * (len(starts) + 0.3)
        for unit in sorted(range(len(self.units)), key=lambda unit: unit == self.picked):
            end = QPointF(self.units[unit].left() + 1, self.units[unit].center().y())
            numbered = (roomy or unit == self.picked) and not self.secret
            places = _column(end - QPointF(2.9 * self.size, 0), len(starts), line)
            for start, place, weight in zip(starts, places, U[unit], strict=True):
                bends = [place - half, place + half] if numbered else []
                self.draw_wire(painter, [start, *bends, end], weight, self._is_faint(unit))
            for place, weight in zip(places, U[unit], strict=True) if numbered else ():
                self.label(painter, place, steady(weight), self.theme.unit_colour(unit))

    def _draw_output_weights(self, painter: QPainter, bias_at: QPointF) -> None:
        v, _ = self.model.layers(self.trace.weights)
        right = self.units[0].right() - 1
        starts = [bias_at, *(QPointF(right, box.center().y()) for box in self.units)]
        for unit, (start, weight) in enumerate(zip(starts, v, strict=True), start=-1):
            bend = QPointF(right + 4.4 * self.size, start.y())
            self.draw_wire(painter, [start, bend, self.nodes[0]], weight, self._is_faint(unit))
            colour = self.theme.colours.ink if unit < 0 else self.theme.unit_colour(unit)
            text = "?" if self.secret else steady(weight)
            self.label(painter, QPointF(right + 2.3 * self.size, start.y()), text, colour)

    def _draw_units(self, painter: QPainter) -> None:
        theme, values = self.theme, [""] * len(self.units)
        if self.x is not None and not self.secret:
            outputs = self.model.hidden(self.x[np.newaxis], self.trace.weights)[0]
            values = [f" = {number(round(h, 2))}" for h in outputs.tolist()]
        for unit, (box, value) in enumerate(zip(self.units, values, strict=True)):
            colour, picked = theme.unit_colour(unit), unit == self.picked
            painter.setPen(pen(colour, theme.line))
            painter.setBrush(QColor(colour if picked else theme.tint(colour)))
            painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
            text = subscripted("h", unit + 1) + value
            self.write(painter, box.center(), text, theme.colours.card if picked else colour)


class NeuronView(QWidget, Themed):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self.frame: Frame | None = None
        self.least_size = 0  # of legible type, by the card's theme and not this enlarged one
        self.setAccessibleName(str(NEURON.title))
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def diagram(self) -> _NeuronDiagram | None:
        if self.frame is None or (trace := self.frame.chosen) is None:
            return None
        kind = _NetworkDiagram if trace.experiment.hidden else _NeuronDiagram
        return kind(self.frame, trace, self.theme, QRectF(self.rect()), self.least_size)

    def _unit_at(self, at: QPointF) -> int | None:
        boxes = diagram.units if (diagram := self.diagram()) else []
        return next((unit for unit, box in enumerate(boxes) if box.contains(at)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._unit_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """Pick the unit under the pointer. A second click, or one elsewhere, picks none."""
        if self.frame is not None:
            unit = self._unit_at(event.position())
            self._intents.view(unit=None if unit == self.frame.scene.view.unit else unit)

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
        self.view.frame, self.view.least_size = frame, card.theme.small
        self.view.update()
        trace, spot, experiment = frame.chosen, spot_of(frame.scene), frame.scene.experiment
        said = [against_the_rest(experiment)] if experiment.data.many_classes else []
        if spot is None and not self.view.theme.presenting:
            hint = tr("Click a unit to pick it, or the plane to feed it a point.")
            said.append(hint if experiment.hidden else tr("Click the plane to feed it a point."))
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
        if units := scene.experiment.hidden:
            return room if units > 2 else 0.6 * room
        return (0.5 + 0.03 * len(scene.experiment.extras)) * room
