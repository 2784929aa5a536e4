"""The decision boundary's card: the count of mistakes, one plot or several, and the weights."""

import math
from functools import lru_cache, partial

from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from losslab.core.experiments.data import Dataset
from losslab.core.experiments.features import needs_scaling
from losslab.core.i18n.language import percent, steady, tr, vector
from losslab.core.scenes.edits import fitted
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.geometry import nearest_distance
from losslab.core.scenes.trace import Trace
from losslab.core.scenes.view import bounds_around
from losslab.gui.panels.boundary_picture import describe_point
from losslab.gui.panels.boundary_plot import BoundaryPlot, Tool
from losslab.gui.panels.legend import Legend
from losslab.gui.panels.names import extra_digits
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card, Strip
from losslab.gui.widgets.text import RIGHT, Text, elided
from losslab.gui.widgets.theme import apply_theme, text_width

_unscaled = lru_cache(maxsize=2)(needs_scaling)
_fitting_bounds = lru_cache(maxsize=2)(bounds_around)


def _about_weights(trace: Trace, show_distance: bool) -> str:
    experiment, w = trace.experiment, trace.weights
    # Far from the origin the terms of a score nearly cancel, and squares do so twice over.
    digits = 3 + extra_digits(experiment.data) * (2 if experiment.extras else 1)
    own = vector(steady(weight, digits) for weight in experiment.design.in_data_units(w).tolist())
    if experiment.standardise:
        return tr(
            "w = {trained} standardised\nw = {own} in the data’s units",
            trained=vector(map(steady, w.tolist())),
            own=own,
        )
    text = f"w = {own}"
    if (
        show_distance
        and trace.experiment.cost.margin_band
        and not experiment.extras
        and w[1:].any()
    ):
        distance = nearest_distance(experiment.design, w)
        text += "\n" + tr("nearest point {distance} from the line", distance=distance)
    return text


class BoundaryCard(Card):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self._data: Dataset | None = None
        self._editing = False
        self.tool: Tool = "move"
        self.plots: list[BoundaryPlot] = []
        self._shape: tuple[int, int] = (0, 0)
        self._title = Text(tr("Decision boundary"), bold=True, hug=True)
        self.accuracy = Text(colour="muted", align=RIGHT)
        self.count = Text(size="key", bold=True, align=RIGHT)
        self.weights, self._legend = Text(), Legend()
        self.switches = {
            name: Button(title, partial(self._switch, name), "small", tip)
            for name, title, tip in (
                ("overlaid", tr("Overlay"), tr("All the lines in one plot")),
                ("standardise", tr("Standardise"), tr("Train on features of mean 0 and spread 1")),
                ("probability", tr("Probability"), tr("Shade the plane by the probability of +1")),
                ("pulls", tr("Who pulls"), tr("Show the size of each point’s error term")),
            )
        }
        self.fit = Button(
            tr("Fit"),
            lambda: intents.edited.emit(fitted),
            "small",
            tr("Fit the axes to the points"),
        )
        self.edit = Button(tr("Edit points"), self.toggle_editing, "small")
        titles: dict[Tool, str] = {
            "move": tr("Move"), "positive": tr("Add +1"), "negative": tr("Add −1"),
            "flip": tr("Flip label"), "delete": tr("Delete"),
        }  # fmt: skip
        self.tools = {
            tool: Button(title, partial(self._use, tool), "small") for tool, title in titles.items()
        }
        self._hint = Text(size="small", colour="muted")
        self._tool_row = Strip(self._hint, 1, *self.tools.values(), spacing=6)
        self._buttons = Strip(self.fit, *self.switches.values(), self.edit, spacing=6)
        self._holder = QWidget()
        self._holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._grid = QGridLayout(self._holder)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._footer, self._spare_line = (
            Strip(self.weights, 1, self._buttons),
            Strip(None),
        )
        self.box.addWidget(Strip(self._title, self.accuracy, 1, self.count, spacing=18))
        self.box.addWidget(self._legend)
        self.box.addWidget(self._holder, 1)
        for row in (self._footer, self._spare_line, self._tool_row):
            self.box.addWidget(row)
        self._arrange(1)
        self._use("move")

    def _switch(self, name: str) -> None:
        change = self._intents.settings if name == "standardise" else self._intents.view
        change(**{name: not self.switches[name].isChecked()})

    def toggle_editing(self) -> None:
        self._editing = not self._editing
        self._use("move")

    def _use(self, tool: Tool) -> None:
        self.tool = tool
        for name, button in self.tools.items():
            button.mark(name == tool)
        for plot in self.plots:
            plot.tool = tool
        hints = {
            "move": tr("Drag a point or the line."),
            "flip": tr("Click a point."),
            "delete": tr("Click a point."),
        }
        self._hint.show_text(hints.get(tool, tr("Click where it should go.")))
        self.edit.mark(self._editing)
        self._tool_row.setVisible(self._editing and not self.theme.presenting)

    def restyle(self) -> None:
        super().restyle()
        self._editing = self._editing and not self.theme.presenting
        self._use(self.tool if self._editing else "move")

    def _arrange(self, count: int) -> None:
        columns = 1 if count == 1 else 2 if count <= 4 else 3
        if (count, columns) == self._shape:
            return
        self._shape = count, columns
        while len(self.plots) < count:
            self.plots.append(BoundaryPlot(self._intents))
            self.plots[-1].tool = self.tool
            apply_theme(self.plots[-1], self.theme)
        for index, plot in enumerate(self.plots):
            self._grid.removeWidget(plot)
            if index < count:
                self._grid.addWidget(plot, *divmod(index, columns))
            plot.setVisible(index < count)
        for line in range(3):
            self._grid.setColumnStretch(line, int(line < columns))
            self._grid.setRowStretch(line, int(line < math.ceil(count / columns)))

    def draw(self, frame: Frame) -> None:
        view, data = frame.scene.view, frame.scene.experiment.data
        multiples = len(frame.traces) > 1 and not view.overlaid
        self._arrange(len(frame.traces) if multiples else 1)
        for position, plot in enumerate(self.plots[: self._shape[0]]):
            plot.position = position if multiples else None
            plot.draw(frame)
        if len(data) == 0 and data != self._data and not self.theme.presenting:
            self._editing = True
            self._use("positive")
        elif self._data is not None and data.name != self._data.name:
            self._use("move")  # so that a first click on new data does not change it
        self._data = data
        self._draw_numbers(frame, multiples)
        self._draw_switches(frame)

    def _draw_numbers(self, frame: Frame, multiples: bool) -> None:
        trace, view, experiment, theme = (
            frame.chosen,
            frame.scene.view,
            frame.scene.experiment,
            self.theme,
        )
        scene, total = frame.scene, len(experiment.data)
        name = elided(scene.names[scene.chosen], theme.body, self.width() * 0.4)
        self.count.reserve(tr("{count} of {total} wrong", count=total, total=total))
        count = accuracy = weights = ""
        if trace is not None:
            count = tr("{count} of {total} wrong", count=trace.mistakes, total=total)
            accuracy = tr("{share} correct", share=percent(trace.accuracy))
            weights = _about_weights(trace, view.pulls)
            if scene.several:
                accuracy = f"{name}: {percent(trace.accuracy)}"
            if multiples and view.selected is not None:
                weights = describe_point(trace, view.selected, "   ")
        widest = f"{name}: 100%" if scene.several else tr("{share} correct", share="100%")
        needed = (
            self._title.sizeHint().width()
            + text_width(widest, theme.body)
            + self.count.sizeHint().width()
        )
        self._title.setVisible(needed + theme.px(80) <= self.width())
        self.count.show_text(count)
        self.accuracy.show_text(
            accuracy, theme.line_colour(scene.colour) if scene.several else "muted"
        )
        self.weights.show_text(weights)
        self._legend.draw(frame)
        # Judged by the settings and not by the figures, so that the plot above holds still.
        two_lines = (view.selected is not None and multiples) or any(
            run.standardise or (view.pulls and run.cost.margin_band) for run in scene.experiments
        )
        lines = round(theme.small * (2.5 if two_lines else 1.4))
        self._footer.setFixedHeight(lines if theme.presenting else max(lines, theme.px(38)))
        # Small multiples need the room more than one run's weights do.
        self._footer.setVisible(not (multiples and theme.presenting and view.selected is None))

    def _draw_switches(self, frame: Frame) -> None:
        view, experiment = frame.scene.view, frame.scene.experiment
        offered = {
            "overlaid": frame.scene.several,
            "standardise": experiment.standardise or _unscaled(experiment.data),
            "probability": any(trace.experiment.cost.log_odds for trace in frame.traces),
            "pulls": True,
        }
        for name, button in self.switches.items():
            button.setVisible(offered[name])
            button.mark(getattr(experiment if name == "standardise" else view, name))
        self.fit.setVisible(view.bounds != _fitting_bounds(experiment.data))
        # Judged without Fit and without the figures themselves, so that neither moves the plot.
        buttons = [self.edit, *(button for name, button in self.switches.items() if offered[name])]
        wordy = experiment.standardise
        needed = self.theme.px(340 + 160 * bool(wordy) + 70 * len(experiment.extras))
        crowded = needed + sum(
            button.sizeHint().width() for button in buttons
        ) > self.width() - self.theme.px(70)
        line = self._spare_line if crowded else self._footer
        if self._buttons.parent() is not line:
            line.box.addWidget(self._buttons)
        self._spare_line.setVisible(crowded and not self.theme.presenting)
        self._buttons.setVisible(not self.theme.presenting)
