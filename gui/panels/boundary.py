"""The decision boundary's card: the count of mistakes, the plots, the weights and the tools."""

import math
from functools import lru_cache, partial

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QBoxLayout, QGridLayout, QSizePolicy, QWidget

from losslab.core.data.dataset import MAX_CLASSES, Dataset
from losslab.core.data.features import needs_scaling
from losslab.core.i18n.language import steady, tr, vector
from losslab.core.models import HiddenLayer
from losslab.core.runs.experiment import Experiment
from losslab.core.scenes import edits
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.geometry import nearest_distance
from losslab.core.scenes.panels import BOUNDARY
from losslab.core.scenes.trace import Trace
from losslab.core.scenes.view import View, bounds_around
from losslab.core.support.arrays import Floats
from losslab.core.verdicts.bound import is_one_point_perceptron
from losslab.gui.panels.boundary_plot import BoundaryPlot, Tool
from losslab.gui.panels.legend import Legend
from losslab.gui.panels.names import (
    against_the_rest,
    axis_title,
    class_name,
    extra_digits,
    subscripted,
)
from losslab.gui.panels.page import PanelCard
from losslab.gui.panels.plane_notes import BoundNote, YourLineNote
from losslab.gui.panels.plane_output import height_title
from losslab.gui.panels.readout import Tally, describe_point, describe_spot, spot_of
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Strip
from losslab.gui.widgets.text import CENTRE, Text, UprightText, elided
from losslab.gui.widgets.theme import apply_theme

_unscaled = lru_cache(maxsize=2)(needs_scaling)
_fitting_bounds = lru_cache(maxsize=2)(bounds_around)


def _about_network(trace: Trace, model: HiddenLayer, unit: int | None) -> str:
    """Give the output neuron's weights, or the picked unit's. All of them would not fit."""
    v, units = model.layers(trace.weights)
    if unit is None:
        text = f"v = {vector(map(steady, v.tolist()))}"
    else:
        text = f"{subscripted('v', unit + 1)} = {steady(v[unit + 1])}   "
        text += f"{subscripted('u', unit + 1)} = {vector(map(steady, units[unit].tolist()))}"
        text += f" {tr('standardised')}" if trace.experiment.standardise else ""
    return f"{against_the_rest(trace.experiment)}: {text}" if trace.classes else text


def _about_weights(trace: Trace, view: View) -> str:
    experiment, w = trace.experiment, trace.weights
    if not trace.has_weights and (recorded := trace.prediction):
        if recorded.epoch == trace.cursor.epoch:
            return tr("regions from its predict")
        return tr("regions from its predict, as at epoch {epoch}", epoch=recorded.epoch)
    if isinstance(model := experiment.model, HiddenLayer):
        return _about_network(trace, model, view.unit_of(model.units))
    # Far from the origin the terms of a score nearly cancel, and squares do so twice over.
    digits = 3 + extra_digits(experiment.data) * (2 if experiment.extras else 1)
    own = vector(steady(weight, digits) for weight in experiment.design.in_data_units(w).tolist())
    if experiment.data.many_classes:
        trained = f"{against_the_rest(experiment)}: w = {vector(map(steady, w.tolist()))}"
        return f"{trained} {tr('standardised')}" if experiment.standardise else trained
    if experiment.standardise:
        return tr(
            "w = {trained} standardised\nw = {own} in the data’s units",
            trained=vector(map(steady, w.tolist())),
            own=own,
        )
    text = f"w = {own}"
    if view.pulls and experiment.cost.margin_band and not experiment.extras and w[1:].any():
        distance = nearest_distance(experiment.design, w)
        text += "\n" + tr("nearest point {distance} from the line", distance=distance)
    return text


class BoundaryCard(PanelCard):
    tools_toggled = Signal()  # their row takes height from the plots

    def __init__(self, intents: Intents) -> None:
        super().__init__(BOUNDARY.name, intents)
        self._frame: Frame | None = None
        self._data: Dataset | None = None
        self._editing = False
        self.tool: Tool = "move"
        self.plots: list[BoundaryPlot] = []
        self._shape: tuple[int, int] = (0, 0)
        self.tally, self.weights, self.legend = Tally(), Text(), Legend()
        self.accuracy, self.count = self.tally.accuracy, self.tally.count
        self.readout = Text(size="small")  # in the legend's place, so that the plot holds still
        self.readout.least = 8
        self._pointed: tuple[int | None, Floats] | None = None  # a small multiple, and a spot
        self._x_title, self._y_title = (
            Text(size="small", colour="muted", align=CENTRE),
            UprightText(),
        )
        self.legend.class_chosen.connect(
            lambda target: intents.edited.emit(partial(edits.choosing_class, target=target))
        )
        self.legend.unit_picked.connect(lambda unit: intents.view(unit=unit))
        self.switches = {
            name: Button(title, partial(self._switch, name), "small", tip)
            for name, title, tip in (
                ("overlaid", tr("Overlay"), tr("All the lines in one plot")),
                ("standardise", tr("Standardise"), tr("Train on features of mean 0 and spread 1")),
                ("probability", tr("Probability"), tr("Shade the plane by the probability of +1")),
                ("bound", tr("R and γ"), tr("Draw the two lengths in the perceptron’s bound")),
                ("pulls", tr("Who pulls"), tr("Show the size of each point’s error term")),
                ("drawing", tr("Draw a line"), tr("Draw your own line, and see it scored")),
            )
        }
        self.fit = Button(
            tr("Fit"),
            lambda: intents.edited.emit(edits.fitted),
            "small",
            tr("Fit the axes to the points"),
        )
        self.edit = Button(tr("Edit points"), self.toggle_editing, "small")
        titles: dict[Tool, str] = {
            "move": tr("Move"), "positive": tr("Add +1"), "negative": tr("Add −1"),
            "new": tr("New class"), "flip": tr("Flip label"), "delete": tr("Delete"),
        }  # fmt: skip
        self.tools = {
            tool: Button(title, partial(self._use, tool), "small") for tool, title in titles.items()
        }
        self.your_line, self.bound = YourLineNote(intents), BoundNote(intents)
        self._hint = Text(size="small", colour="muted")
        self._tool_row = Strip(self._hint, 1, *self.tools.values(), spacing=6)
        self._buttons = Strip(self.fit, *self.switches.values(), self.edit, spacing=6)
        self._holder = QWidget()
        self._holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._grid = QGridLayout(self._holder)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setSpacing(0)
        self._footer = Strip(self.weights, 1, self._buttons)
        self._middle = Strip(self._y_title, self._holder, 1, spacing=0)
        self.box.addWidget(self.tally)
        self.box.addWidget(self.legend)
        self.box.addWidget(self.readout)
        self.box.addWidget(self._middle, 1)
        notes = self.your_line, self.bound
        for row in (self._x_title, *notes, self._footer, self._tool_row):
            self.box.addWidget(row)
        self._arrange(1)
        self._use("move")

    def _switch(self, name: str) -> None:
        if name == "probability":
            self.intents.view(unit=None)  # whose shading it takes the place of
        change = self.intents.settings if name == "standardise" else self.intents.view
        change(**{name: not self.switches[name].isChecked()})

    def toggle_editing(self) -> None:
        self._editing = not self._editing
        self._use("move")
        if self._editing:
            self.intents.view(drawing=False)
        self.tools_toggled.emit()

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
        width, height = self.width(), max(1, self.height() - self.theme.px(150))
        columns = max(
            range(1, count + 1),
            key=lambda columns: min(width / columns, 1.25 * height / math.ceil(count / columns)),
        )
        if (count, columns) == self._shape:
            return
        self._shape = count, columns
        while len(self.plots) < count:
            self.plots.append(BoundaryPlot(self.intents))
            self.plots[-1].tool = self.tool
            self.plots[-1].pointed.connect(self._point_at)
            apply_theme(self.plots[-1], self.theme)
        for index, plot in enumerate(self.plots):
            self._grid.removeWidget(plot)
            if index < count:
                self._grid.addWidget(plot, *divmod(index, columns))
            plot.setVisible(index < count)
        for line in range(len(self.plots)):
            self._grid.setColumnStretch(line, int(line < columns))
            self._grid.setRowStretch(line, int(line < math.ceil(count / columns)))

    def draw(self, frame: Frame) -> None:
        data = frame.scene.experiment.data
        multiples = len(frame.traces) > 1 and not frame.scene.overlaid
        self._arrange(len(frame.traces) if multiples else 1)
        for position, plot in enumerate(self.plots[: self._shape[0]]):
            plot.position = position if multiples else None
            plot.draw(frame)
        if len(data) == 0 and data != self._data and not self.theme.presenting:
            self._editing = True
            self._use("positive")
        elif self._data is not None and data.name != self._data.name:
            self._use("move")  # so that a first click on new data does not change it
        elif self._data and data.class_count != self._data.class_count and self._editing:
            self._use("positive" if self.tool == "new" else "move")
        if frame.scene.view.drawing and not (self._frame and self._frame.scene.view.drawing):
            self._editing = False
            self._use("move")
        self._data, self._frame = data, frame
        self.your_line.draw(frame)
        self.bound.draw(frame)
        self._draw_tools(frame.scene.experiment)
        self._draw_numbers(frame, multiples)
        self._draw_switches(frame)

    def _draw_tools(self, experiment: Experiment) -> None:
        """Name the tools. Of several classes, points are added to the chosen one."""
        data = experiment.data
        name = elided(class_name(data, experiment.target), self.theme.small, self.theme.px(120))
        self.tools["positive"].relabel(
            tr("Add {name}", name=name) if data.many_classes else tr("Add +1")
        )
        self.tools["negative"].setVisible(not data.many_classes)
        self.tools["new"].setVisible(data.class_count < MAX_CLASSES and not data.missing)

    def _point_at(self, position: int | None, spot: Floats | None) -> None:
        self._pointed = None if spot is None else (position, spot)
        self._draw_readout()

    def _draw_readout(self) -> None:
        """Describe the selected point, or else the pinned spot, or else the one pointed at."""
        frame, text = self._frame, ""
        if frame and (trace := frame.chosen) and frame.scene.view.shows("numbers"):
            view = frame.scene.view
            if view.selected is not None:
                text = describe_point(trace, view.selected)
            elif view.probe is not None:
                text = describe_spot(
                    trace, np.array(view.probe), view.unit_of(trace.experiment.hidden)
                )
            elif self._pointed and (self._pointed[0] or 0) < len(frame.traces):
                position, spot = self._pointed
                trace = trace if position is None else frame.traces[position]
                text = describe_spot(trace, spot, view.unit_of(trace.experiment.hidden))
        self.readout.show_text(text)
        height = self.legend.sizeHint().height()
        if frame and self.theme.presenting and frame.scene.view.selected is not None:
            height = max(height, round(2.5 * self.theme.small))  # it may wrap, but never shrink
        self.readout.setFixedHeight(height)
        self.readout.setVisible(bool(text))
        # With several classes the legend is also the way to choose one, so it stays.
        stays = (
            frame and frame.scene.experiment.data.many_classes and spot_of(frame.scene) is not None
        )
        self.legend.setVisible(bool(stays) or not text)

    def _draw_numbers(self, frame: Frame, multiples: bool) -> None:
        scene, trace, view, theme = frame.scene, frame.chosen, frame.scene.view, self.theme
        data, told = scene.experiment.data, view.shows("numbers")
        self.tally.draw(frame, self.width())
        self.legend.draw(frame, self.width() - 2 * theme.padding)
        self._draw_readout()
        for axis, title in enumerate((self._x_title, self._y_title)):
            text = axis_title(data, axis) if axis < data.feature_count else height_title(scene)
            title.show_text(" ".join(text.split()))
            title.setVisible(multiples and data.axis_names != Dataset.axis_names)
        self.weights.show_text(_about_weights(trace, view) if trace and told else "")
        # Judged by the settings and not by the figures, so that the plot above holds still.
        two_lines = any(
            (run.standardise and not data.many_classes) or (view.pulls and run.cost.margin_band)
            for run in scene.experiments
            if not run.hidden
        )
        lines = round(theme.small * (2.5 if two_lines else 1.4))
        self._footer.setFixedHeight(lines if theme.presenting else max(lines, theme.px(38)))
        # Small multiples need the room more than one run's weights do.
        self._footer.setVisible(not theme.presenting or (told and not multiples))

    def _draw_switches(self, frame: Frame) -> None:
        view, experiment = frame.scene.view, frame.scene.experiment
        offered = {
            "overlaid": frame.scene.several and not frame.scene.swept,
            "standardise": experiment.standardise or _unscaled(experiment.data),
            "probability": any(
                trace.experiment.cost.log_odds and not trace.classes for trace in frame.traces
            ),
            "bound": is_one_point_perceptron(experiment),
            "pulls": view.shows("line") and experiment.algorithm.follows_cost,
            # With one feature it waits in the menu, which leaves the S-curve the whole width.
            "drawing": experiment.data.feature_count == 2 or view.drawing,
        }
        for name, button in self.switches.items():
            button.setVisible(offered[name])
            button.mark(getattr(experiment if name == "standardise" else view, name))
        self.fit.setVisible(view.bounds != _fitting_bounds(experiment.data))
        # Judged without Fit and without the figures themselves, so that neither moves the plot.
        buttons = [self.edit, *(button for name, button in self.switches.items() if offered[name])]
        for_weights = 410 + 70 * (
            max(0, experiment.hidden - 2) if experiment.hidden else len(experiment.extras)
        )
        if experiment.standardise:
            for_weights += 160
        if experiment.data.many_classes:
            for_weights += 192
        for_buttons = sum(button.sizeHint().width() for button in buttons)
        crowded = self.theme.px(for_weights) + for_buttons > self.width()
        self._place_buttons(crowded)

    def _place_buttons(self, beside_plot: bool) -> None:
        """Put the buttons under the plot, or beside it where the weights leave them no room."""
        row, ways = self._middle if beside_plot else self._footer, QBoxLayout.Direction
        if self._buttons.parent() is not row:
            self._buttons.box.setDirection(ways.TopToBottom if beside_plot else ways.LeftToRight)
            row.box.addWidget(self._buttons, alignment=Qt.AlignmentFlag.AlignBottom)
            policy = QSizePolicy.Policy
            for button in self._buttons.findChildren(Button):
                button.setSizePolicy(
                    policy.Preferred if beside_plot else policy.Maximum, policy.Fixed
                )
        self._buttons.setVisible(not self.theme.presenting)

    def height_around_plots(self) -> int:
        rows = self.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly)
        shown = [row for row in rows if row is not self._middle and not row.isHidden()]
        heights = (
            min(max(row.sizeHint().height(), row.minimumHeight()), row.maximumHeight())
            for row in shown
        )
        margins = self.box.contentsMargins()
        return sum(heights) + len(shown) * self.box.spacing() + margins.top() + margins.bottom()
