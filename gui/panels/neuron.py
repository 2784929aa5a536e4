"""This panel draws the score as the course does, with inputs, weights, Σ and the output."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from losslab.core.data.features import EXTRA_SYMBOLS
from losslab.core.i18n.language import number, signed, steady, tr
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import NEURON
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.support.arrays import Floats
from losslab.gui.panels.names import against_the_rest, class_name
from losslab.gui.panels.page import Page, Remark
from losslab.gui.panels.readout import spot_of
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import CENTRE, LEFT, RIGHT, elided, write
from losslab.gui.widgets.theme import Theme, Themed, pen, text_width

_SUBSCRIPTS = "₀₁₂₃₄₅"


class NeuronView(QWidget, Themed):
    def __init__(self) -> None:
        super().__init__()
        self._trace: Trace | None = None
        self._x: Floats | None = None
        self._secret = False
        self.setAccessibleName(str(NEURON.title))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_sum(self, trace: Trace | None, x: Floats | None, secret: bool) -> None:
        self._trace, self._x, self._secret = trace, x, secret
        self.update()

    def _inputs(self, trace: Trace) -> dict[int, str]:
        """Return the inputs' texts by the position of their weights."""
        experiment = trace.experiment
        names = ["x₁", "x₂", *(EXTRA_SYMBOLS[name] for name in experiment.extras)]
        if self._x is not None:
            names = [f"{name} = {number(x)}" for name, x in zip(names, self._x[1:], strict=True)]
        return ({0: "1"} if experiment.bias else {}) | dict(enumerate(names, start=1))

    def _outputs(self, trace: Trace) -> tuple[str, str, str]:
        """Return what is written under Σ, in the last node, and under that."""
        if self._x is None or self._secret:
            return "s = w·x", "±1", ""
        experiment, rows = trace.experiment, self._x[np.newaxis]
        score = float(experiment.design.scores(trace.weights, rows)[0])
        positive = experiment.called_positive(trace.weights, rows, trace.threshold)[0]
        data, label = experiment.data, signed(1 if positive else -1)
        name = class_name(data, experiment.target if positive else 0)
        if data.many_classes and not positive:
            name = tr("the rest")
        return f"s = {number(score)}", label, "" if name == label else name

    def paintEvent(self, event: QPaintEvent) -> None:
        if (trace := self._trace) is None:
            return
        theme, width, height, inputs = self.theme, self.width(), self.height(), self._inputs(trace)
        size = max(5, min(theme.body, int(height / len(inputs) / 1.9), width // 27))
        colours, row = theme.colours, min(height / len(inputs), 5.0 * size)
        left = max(4.5 * size, *(text_width(text, size) for text in inputs.values())) + 0.6 * size
        bend, middle, radius = left + 6.3 * size, height / 2, min(1.5 * size, height / 5)
        total, step, output = (
            QPointF(bend + (width - bend) * at, middle) for at in (0.3, 0.58, 0.85)
        )
        largest, colour = np.abs(trace.weights).max() or 1.0, theme.line_colour(trace.colour)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for place, (index, text) in enumerate(inputs.items()):
                y, w = middle + row * (place - (len(inputs) - 1) / 2), float(trace.weights[index])
                y += min(0.4 * size, row / 4)
                # A heavier weight is a thicker wire, in the colour of the class that it votes for.
                wire = (
                    colours.classes[int(w > 0)]
                    if w and not (self._secret or trace.classes)
                    else colours.axis
                )
                painter.setPen(
                    pen(
                        wire,
                        theme.hairline + (0 if self._secret else 0.3 * size * abs(w) / largest),
                    )
                )
                painter.drawPolyline([QPointF(left, y), QPointF(bend, y), total])
                write(
                    painter,
                    QRectF(0, y - size, left - 0.5 * size, 2 * size),
                    text,
                    size,
                    colours.ink,
                    RIGHT,
                )
                weight = f"w{_SUBSCRIPTS[index]}"
                if not self._secret:
                    weight += f" = {steady(w)}"
                write(
                    painter,
                    QRectF(left, y - 1.45 * size, bend - left, 1.2 * size),
                    weight,
                    size,
                    colour,
                    LEFT,
                    True,
                )
            painter.setPen(pen(colours.muted, theme.line))
            painter.drawLine(total, output)
            score, label, name = self._outputs(trace)
            for centre, inside, under in (
                (total, "Σ", score),
                (step, "", ""),
                (output, label, name),
            ):
                painter.setPen(pen(colours.ink, theme.line))
                painter.setBrush(QColor(colours.card))
                painter.drawEllipse(centre, radius, radius)
                box = QRectF(centre.x() - 0.15 * width, middle - radius, 0.3 * width, 2 * radius)
                write(painter, box, inside, round(radius * 0.85), colours.ink, CENTRE, True)
                room = 2 * min(0.16 * width, width - centre.x())
                below = QRectF(box.left(), box.bottom(), box.width(), 1.7 * size)
                write(
                    painter, below, elided(under, size, room, True), size, colours.ink, CENTRE, True
                )
            painter.setPen(pen(colours.ink, theme.line))
            corners = ((-0.55, 0.4), (0, 0.4), (0, -0.4), (0.55, -0.4))
            painter.drawPolyline([step + QPointF(*corner) * radius for corner in corners])


class NeuronPage(Page):
    view: NeuronView

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = NeuronView()

    def draw(self, frame: Frame, card: Card) -> Remark:
        trace, spot, experiment = frame.chosen, spot_of(frame.scene), frame.scene.experiment
        x = None if spot is None else experiment.design.rows(spot[np.newaxis])[0]
        self.view.show_sum(trace, x, secret=not frame.scene.view.shows("numbers"))
        said = [against_the_rest(experiment)] if experiment.data.many_classes else []
        if x is None and not self.view.theme.exporting:
            said.append(tr("Click the plane to feed it a point."))
        elif trace and trace.classes and x is not None and frame.scene.view.shows("numbers"):
            winner = class_name(experiment.data, int(trace.call(x[np.newaxis])[0]))
            said.append(tr("{name} scores highest", name=winner))
        elif experiment.standardise:
            said.append(tr("x is standardised"))
        return Remark(" · ".join(said))

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        return (0.5 + 0.03 * len(scene.experiment.extras)) * room
