"""The third card, which shows one of: learning curve, weight space, arithmetic, scoreboard."""

from functools import partial

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from losslab.core.experiments.experiment import tidy_weights
from losslab.core.experiments.verdict import KINDS
from losslab.core.i18n.language import number, percent, steady, tr, whole
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.scene import SidePanel
from losslab.gui.panels.arithmetic import about_update, arithmetic_rows
from losslab.gui.panels.learning import MEASURES, LearningPlot, value_now
from losslab.gui.panels.names import cost_title
from losslab.gui.panels.weight_space import WeightPlot, about_slice
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card, Strip
from losslab.gui.widgets.text import LEFT, RIGHT, Text
from losslab.gui.widgets.text_table import TextCell, TextRow, TextTable
from losslab.gui.widgets.theme import Theme


def score_rows(frame: Frame, theme: Theme) -> list[TextRow]:
    muted = theme.colours.muted
    heads = [TextCell(tr("Cost"), muted, align=LEFT), TextCell(tr("Error term"), muted, align=LEFT)]
    heads += [TextCell(text, muted) for text in (tr("Wrong"), tr("Right"), "‖w‖")]
    rows = [
        TextRow(
            [
                *heads,
                TextCell(tr("Verdict"), muted, room_for=max(map(str, KINDS.values()), key=len)),
            ]
        )
    ]
    for trace in frame.traces:
        colour, verdict = theme.cost_colour(trace.experiment.cost), trace.verdict
        cells = [
            TextCell(cost_title(trace.experiment), colour, True, LEFT),
            TextCell(str(trace.cost_function.rule), colour, align=LEFT),
            TextCell(whole(trace.mistakes), bold=True),
            TextCell(percent(trace.accuracy), room_for="100%"),
            TextCell(
                steady(trace.norm) if trace.norm < 100 else number(trace.norm, 2), room_for="00.00"
            ),
            TextCell(
                str(KINDS[verdict.kind]) if verdict else "",
                theme.colours.alarm if verdict and verdict.fault else "",
            ),
        ]
        rows.append(TextRow(cells, theme.tint(colour) if trace is frame.chosen else ""))
    return rows


def continue_from(frame: Frame | None, intents: Intents) -> None:
    if frame is not None and frame.chosen is not None:
        intents.start(tidy_weights(frame.chosen.weights))


class SideCard(Card):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self._frame: Frame | None = None
        self.learning, self.weights = LearningPlot(intents), WeightPlot(intents)
        self.arithmetic, self.scores = TextTable(tr("Arithmetic")), TextTable(tr("Scoreboard"))
        self.pages: dict[SidePanel, QWidget] = {
            "scores": self.scores, "learning": self.learning,
            "weights": self.weights, "arithmetic": self.arithmetic,
        }  # fmt: skip
        self.tabs = {
            side: Button(page.accessibleName(), partial(intents.view, side=side), "tab")
            for side, page in self.pages.items()
        }
        self.measures = {
            name: Button(str(title), partial(intents.view, measure=name), "small")
            for name, title in MEASURES.items()
        }
        self.skip = Button(
            tr("Skip idle"),
            lambda: intents.view(skip_idle=not self.skip.isChecked()),
            "small",
            tr("Skip the updates that change nothing"),
        )
        self.take_over = Button(
            tr("Continue from here"),
            lambda: continue_from(self._frame, intents),
            "small",
            tr("Make the current weights the start"),
        )
        steps = [
            Button(arrow, partial(intents.stepped.emit, way), "small")
            for arrow, way in (("↑", -1), ("↓", 1))
        ]
        for button, name in zip(
            steps, (tr("One update back"), tr("One update forward")), strict=True
        ):
            button.setAccessibleName(name)
            button.setToolTip(name)
        self._buttons: dict[SidePanel, list[Button]] = {
            "learning": list(self.measures.values()),
            "weights": [self.take_over],
            "arithmetic": [self.skip, *steps],
        }
        self.remark = Text(size="small", colour="muted")
        # With no buttons beside it, the remark moves up and leaves its line to the plot.
        self.headline = Text(size="small", colour="muted", align=RIGHT)
        self._footer = Strip(
            self.remark, 1, *(b for buttons in self._buttons.values() for b in buttons), spacing=6
        )
        self.box.addWidget(Strip(*self.tabs.values(), self.headline, 1, spacing=4))
        for page in self.pages.values():
            self.box.addWidget(page, 1)
        self.box.addWidget(self._footer)
        self.scores.row_clicked.connect(self._choose)

    def _choose(self, row: int) -> None:
        if self._frame is not None and 0 < row <= len(self._frame.traces):
            self._intents.settings(cost=self._frame.traces[row - 1].experiment.cost)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._frame is not None:
            self.draw(self._frame)  # the arithmetic shows as many terms as fit

    def draw(self, frame: Frame) -> None:
        self._frame, view, theme = frame, frame.scene.view, self.theme
        for side, page in self.pages.items():
            chosen = side == view.side
            page.setVisible(chosen)
            self.tabs[side].mark(chosen)
            self.tabs[side].setVisible(
                chosen or not (theme.presenting or (side == "scores" and not view.compared))
            )
            for button in self._buttons.get(side, ()):
                button.setVisible(chosen)
        for name, button in self.measures.items():
            button.mark(name == view.measure)
        self.skip.mark(view.skip_idle)
        self._footer.setVisible(view.side != "scores" and not theme.presenting)
        remark, colour = self._draw_page(frame), "muted"
        if view.side == "learning":
            colour = theme.cost_colour(frame.scene.experiment.cost)
        for text, shown in ((self.headline, theme.presenting), (self.remark, not theme.presenting)):
            text.size_name = "body" if view.side == "learning" else "small"
            text.show_text(remark if shown else "", colour)

    def _draw_page(self, frame: Frame) -> str:
        view, theme = frame.scene.view, self.theme
        if view.side == "scores":
            self.scores.show_rows(score_rows(frame, theme))
            return ""
        if view.side == "arithmetic":
            height = self.height() - theme.px(66 if theme.presenting else 108)
            self.arithmetic.show_rows(
                arithmetic_rows(frame, theme, self.width() - 2 * theme.padding, height)
            )
            return about_update(frame)
        if view.side == "weights":
            self.weights.draw(frame)
            return about_slice(frame)
        self.learning.draw(frame)
        return (
            f"{MEASURES[view.measure]} {number(value_now(frame.chosen, view.measure), 4)}"
            if frame.chosen
            else ""
        )
