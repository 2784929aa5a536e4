"""The sweep panel: its plot, the choice of an outcome, and the range of its values."""

from functools import partial
from typing import Any

import numpy as np
from PySide6.QtWidgets import QVBoxLayout, QWidget

from losslab.core.i18n.language import Message, number, tr
from losslab.core.scenes import comparing
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import SWEEP, Outcome
from losslab.core.scenes.scene import Scene
from losslab.gui.panels.page import Page, Remark
from losslab.gui.panels.sweep_plot import SweepPlot, figures_of
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card, Strip
from losslab.gui.widgets.fields import NumberField
from losslab.gui.widgets.text import Text
from losslab.gui.widgets.theme import Themed

_OUTCOMES: dict[Outcome, Message] = {
    "cost": Message("cost"),
    "mistakes": Message("mistakes"),
    "epochs": Message("epochs"),
}


def outcomes_of(scene: Scene) -> dict[Outcome, Message]:
    """Return the outcomes that can be plotted. A run solved in one step has no epochs."""
    counted = not scene.experiment.one_step
    return {name: title for name, title in _OUTCOMES.items() if name != "epochs" or counted}


def _about_chosen(frame: Frame) -> str:
    scene, trace = frame.scene, frame.chosen
    name, outcome = scene.names[scene.chosen], scene.view.of(SWEEP).outcome
    if trace is None or not scene.view.shows("numbers"):
        return name
    figures = figures_of(frame).values[:, scene.chosen].tolist()
    if trace.blown_up:
        said = tr("diverged")
    elif trace.failed:
        said = tr("failed")
    elif outcome == "epochs" and np.isnan(figures[0]):
        said = tr("did not arrive") if frame.at_end else tr("on the way")
    elif outcome == "epochs":
        said = tr("arrived in epoch {epoch}", epoch=int(figures[0]))
    elif scene.tested:
        unit = "%" if outcome == "mistakes" else ""
        training, held = (number(figure) + unit for figure in figures)
        said = tr("training {training} · held out {held}", training=training, held=held)
    elif outcome == "mistakes":
        said = tr("{count} wrong", count=trace.mistakes)
    else:
        said = f"{_OUTCOMES[outcome]} {number(figures[0], 4)}"
    return f"{name}: {said}"


def _range_of(scene: Scene) -> dict[str, Any]:
    values = scene.swept_values
    return {"low": values[0], "high": values[-1], "count": len(values)}


def _with_range_part(part: str, value: Any, scene: Scene) -> Scene:
    if scene.swept_number is None:
        return scene
    return comparing.with_range(scene, **_range_of(scene) | {part: value})


class SweepView(QWidget, Themed):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self.plot, self._intents = SweepPlot(intents), intents
        self.fields: dict[str, NumberField] = {}
        parts: list[QWidget | int] = []
        for part, word, name, share in (
            ("low", tr("from"), tr("The first value of the sweep"), 3),
            ("high", tr("to"), tr("The last value of the sweep"), 3),
            ("count", tr("runs"), tr("The number of runs in a sweep"), 2),
        ):
            field = NumberField(name, intents.refuse, partial(self._set, part), part == "count")
            self.fields[part] = field
            parts += [Text(word, "small", "muted", hug=True), field, share]
        self.range = Strip(*parts)
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 0, 0, 0)
        box.addWidget(self.plot, 1)
        box.addWidget(self.range)

    def _set(self, part: str, value: float) -> None:
        self._intents.edited.emit(partial(_with_range_part, part, value))


class SweepPage(Page):
    view: SweepView
    enlarges = False
    share = 0.58

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = SweepView(intents)
        self.outcomes = {
            name: Button(str(title), partial(intents.view, outcome=name), "small")
            for name, title in _OUTCOMES.items()
        }
        self.buttons = list(self.outcomes.values())

    def draw(self, frame: Frame, card: Card) -> Remark:
        scene, view, theme = frame.scene, self.view, self.view.theme
        for name, button in self.outcomes.items():
            button.mark(name == scene.view.of(SWEEP).outcome)
        self.buttons = [self.outcomes[name] for name in outcomes_of(scene)]
        roomy = card.height() > theme.px(480) and not (theme.presenting or theme.exporting)
        view.range.setVisible(bool(scene.swept_number) and roomy)
        if scene.swept_number:
            for part, value in _range_of(scene).items():
                view.fields[part].show_value(value)
        view.plot.draw(frame)
        text = _about_chosen(frame) if scene.swept else ""
        return Remark(text, theme.line_colour(scene.colour), "body")
