"""The confusion matrix with recall and precision, and the threshold that trades them."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from losslab.core.costs import sigmoid
from losslab.core.experiments.confusion import Confusion
from losslab.core.experiments.data import Dataset
from losslab.core.i18n.language import number, percent, tr, whole
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import MISTAKES
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.gui.panels.names import class_name
from losslab.gui.panels.page import Page, Remark
from losslab.gui.plotting.axis import round_step
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.slider import Slider
from losslab.gui.widgets.text import CENTRE, LEFT, Text
from losslab.gui.widgets.text_table import TextCell, TextRow, TextTable
from losslab.gui.widgets.theme import Theme, Themed, mixed

_STEPS = 40  # on each side of 0


def counts_held_out(scene: Scene) -> bool:
    return scene.tested and not scene.view.on_training


def _rows(scene: Scene, confusion: Confusion, theme: Theme) -> list[TextRow]:
    data, view, colours = scene.experiment.data, scene.view, theme.colours
    classes, secret = range(data.class_count), not view.shows("numbers")

    def words(text: str, span: int = 1) -> TextCell:
        return TextCell(text, colours.muted, align=CENTRE, span=span)

    def share(value: float | None) -> TextCell:
        text = "?" if secret else "—" if value is None else percent(value)
        return TextCell(text, align=CENTRE, room_for="100%")

    def count(true: int, called: int) -> TextCell:
        points = int(confusion.counts[true, called])
        picked, wrong = view.cell == (true, called), true != called and points > 0 and not secret
        fill = mixed(colours.card, colours.alarm, 0.12) if wrong else colours.shade
        ink = colours.alarm if wrong else colours.ink
        if picked:
            fill, ink = colours.accent, colours.card
        return TextCell("?" if secret else whole(points), ink, True, CENTRE, 1, "000", fill)

    names = [class_name(data, each) for each in classes]
    return [
        TextRow([TextCell(), words(tr("predicted"), len(names)), TextCell()]),
        TextRow(
            [
                words(tr("true"))._replace(align=LEFT),
                *(TextCell(name, align=CENTRE) for name in names),
                words(tr("recall")),
            ]
        ),
        *(
            TextRow(
                [
                    TextCell(names[true], align=LEFT),
                    *map(partial(count, true), classes),
                    share(confusion.recall(true)),
                ]
            )
            for true in classes
        ),
        TextRow(
            [
                words(tr("precision"))._replace(align=LEFT),
                *map(share, map(confusion.precision, classes)),
                TextCell(),
            ]
        ),
    ]


def _why_undefined(data: Dataset, confusion: Confusion) -> str:
    def names(axis: int) -> list[str]:
        return [
            class_name(data, int(each)) for each in np.flatnonzero(confusion.counts.sum(axis) == 0)
        ]

    said = [tr("No point is predicted to be {names}.", names=names(0))] * bool(names(0))
    said += [tr("None of these points is {names}.", names=names(1))] * bool(names(1))
    return "— " + " ".join(said) if said else ""


class MistakesView(QWidget, Themed):
    def __init__(self) -> None:
        super().__init__()
        self.table, self.reason = TextTable(str(MISTAKES.title)), Text(size="small", colour="muted")
        self.label, self.slider = Text(size="small"), Slider(tr("Threshold"))
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 0, 0, 0)
        box.setSpacing(0)
        for widget in (self.table, self.reason, self.label, self.slider):
            box.addWidget(widget, int(widget is self.table))


class MistakesPage(Page):
    view: MistakesView

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view, self._step = MistakesView(), 0.1
        self._scene: Scene | None = None
        self.sets = {
            training: Button(title, partial(intents.view, on_training=training), "small")
            for training, title in ((True, tr("Training")), (False, tr("Held out")))
        }
        self.buttons = list(self.sets.values())
        self.view.table.clicked.connect(self._pick)
        self.view.slider.chosen.connect(
            lambda value: intents.view(threshold=float(f"{(value - _STEPS) * self._step:.6g}"))
        )

    def _pick(self, row: int, column: int) -> None:
        assert self._scene is not None
        cell, count = (row - 2, column - 1), self._scene.experiment.data.class_count
        inside = all(0 <= each < count for each in cell) and cell != self._scene.view.cell
        self.intents.view(cell=cell if inside else None)

    def draw(self, frame: Frame, card: QWidget) -> Remark:
        scene, trace, view = frame.scene, frame.chosen, self.view
        self._scene, data, held = scene, scene.experiment.data, counts_held_out(scene)
        self.buttons = list(self.sets.values()) if scene.tested else []
        for training, button in self.sets.items():
            button.mark(training != held)
        for widget in (view.label, view.slider):
            widget.setVisible(trace is not None and not data.many_classes)
        confusion = trace.confusion(held) if trace else None
        view.table.show_rows(_rows(scene, confusion, view.theme) if confusion else [])
        told = confusion is not None and scene.view.shows("numbers")
        view.reason.show_text(_why_undefined(data, confusion) if confusion and told else "")
        view.reason.setVisible(bool(view.reason.text))
        if trace is None:
            return Remark()
        self._draw_threshold(trace)
        text = tr("held-out points") if held else tr("training points")
        if scene.several:
            return Remark(f"{frame.name_of(trace)}, {text}", view.theme.line_colour(trace.colour))
        return Remark(text)

    def _draw_threshold(self, trace: Trace) -> None:
        slider, threshold, cost = self.view.slider, trace.threshold, trace.experiment.cost
        if not slider.isSliderDown():
            widest = np.abs(trace.experiment.design.X @ trace.weights).max()
            self._step = (
                round_step(min(1e190, max(widest / 2, abs(threshold), 1e-9)) / _STEPS)
                if widest
                else 0.05
            )
        reach, value = self._step * _STEPS, round(threshold / self._step) + _STEPS
        slider.ticks = [(0.0, number(-reach)), (0.5, "0"), (1.0, number(reach))]
        slider.show_value(min(max(value, 0), 2 * _STEPS), 2 * _STEPS, value / (2 * _STEPS))
        slider.setAccessibleDescription(number(threshold, 6))  # its value is only a position
        name = class_name(trace.experiment.data, 1)
        text = tr("Threshold: {name} where s > {value}", name=name, value=number(threshold, 6))
        if cost.log_odds:
            text += f"  (P > {percent(float(sigmoid(np.array(cost.log_odds * threshold))))})"
        self.view.label.show_text(text)

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        data = scene.experiment.data
        return (
            theme.px(120 if data.many_classes else 230) + (data.class_count + 3) * theme.body * 1.4
        )
