"""The confusion matrix, the ROC curve, and the threshold that trades recall for precision."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtWidgets import QBoxLayout, QVBoxLayout, QWidget

from losslab.core.data.dataset import Dataset
from losslab.core.i18n.language import number, percent, tr, whole
from losslab.core.runs.confusion import Confusion, Roc, f1_of, roc_of, spot_on_curve
from losslab.core.scenes import edits
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import MISTAKES
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.scenes.view import Bounds
from losslab.core.support.stability import sigmoid
from losslab.gui.panels.names import class_name
from losslab.gui.panels.page import Page, Remark
from losslab.gui.panels.readout import LEAST_PROBABILITY
from losslab.gui.plotting import symbols
from losslab.gui.plotting.axis import round_step
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.plot import Axes, Heading, Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.slider import Slider
from losslab.gui.widgets.text import CENTRE, LEFT, RIGHT, Text, elided
from losslab.gui.widgets.text_table import LINE, TextCell, TextRow, TextTable
from losslab.gui.widgets.theme import Theme, Themed, mixed

_ROOM_FOR_NAMES = 26  # in characters; beyond it, the columns are numbered
_MOST_STEPS = 80  # of the threshold, on each side of 0


def _rows(frame: Frame, trace: Trace, theme: Theme) -> list[TextRow]:
    """Return two rows of heads, one for each true class, and one of precisions."""
    scene, confusion = frame.scene, trace.confusion(frame.scene.counts_held_out)
    data, view, colours = scene.experiment.data, scene.view, theme.colours
    classes, secret = range(data.class_count), not view.shows("numbers")

    def share(value: float | None) -> TextCell:
        text = "?" if secret else "—" if value is None else percent(value)
        return TextCell(text, align=CENTRE, room_for="100%")

    def count(true: int, called: int) -> TextCell:
        points = int(confusion.counts[true, called])
        ink, fill = colours.ink, colours.shade
        if view.of(MISTAKES).cell == (true, called) and trace is frame.chosen:
            ink, fill = colours.card, colours.accent
        elif true != called and points and not secret:
            ink, fill = colours.alarm, mixed(colours.card, colours.alarm, 0.12)
        return TextCell("?" if secret else whole(points), ink, True, CENTRE, 1, "000", fill)

    names = [TextCell(class_name(data, each), align=CENTRE) for each in classes]
    heads = names
    if sum(len(name.text) for name in names) > _ROOM_FOR_NAMES:
        heads = [TextCell(str(each + 1), align=CENTRE) for each in classes]
        names = [
            TextCell(elided(f"{head.text}  {name.text}", theme.body, 9 * theme.body))
            for head, name in zip(heads, names, strict=True)
        ]
    muted = partial(TextCell, colour=colours.muted, align=CENTRE)
    run = elided(frame.name_of(trace), theme.body, 8 * theme.body, True) if scene.several else ""
    named = TextCell(run, theme.line_colour(trace.colour), True, LEFT)
    rows = [
        [named, muted(tr("predicted"), span=len(names)), TextCell()],
        [muted(tr("true"), align=LEFT), *heads, muted(tr("recall"))],
    ]
    for true, name in enumerate(names):
        counts = (count(true, called) for called in classes)
        rows.append([name._replace(align=LEFT), *counts, share(confusion.recall(true))])
    precisions = (share(confusion.precision(called)) for called in classes)
    rows.append([muted(tr("precision"), align=LEFT), *precisions, TextCell()])
    return list(map(TextRow, rows))


def _why_undefined(data: Dataset, confusion: Confusion) -> str:
    def names(axis: int) -> list[str]:
        return [
            class_name(data, int(each)) for each in np.flatnonzero(confusion.counts.sum(axis) == 0)
        ]

    said = []
    if never_predicted := names(0):
        said.append(tr("No point is predicted to be {names}.", names=never_predicted))
    if absent := names(1):
        said.append(tr("None of these points is {names}.", names=absent))
    return " ".join(said)


def _threshold_steps(trace: Trace, scene: Scene) -> tuple[float, int]:
    """Return a round step, and how many of them on each side of 0 pass every point's score."""
    design = trace.experiment.design
    rows = np.vstack([design.X, design.held_X]) if scene.tested else design.X
    furthest = 1.001 * np.abs(design.scores(trace.weights, rows)).max()
    if not scene.view.shows("numbers"):  # the range would tell the size of the scores
        furthest = 5.0
    reach = min(1e190, max(max(furthest, abs(trace.threshold)) or 2.0, 1e-9))
    step = round_step(reach / _MOST_STEPS)
    return step, 10 * math.ceil(round(reach / step / 10, 6))


def _curve_of(frame: Frame, trace: Trace | None) -> Roc | None:
    if trace is None or not frame.metrics_loaded:
        return None
    return roc_of(trace.experiment.design, tuple(trace.weights), frame.scene.counts_held_out)


class RocPlot(Plot):
    def __init__(self, intents: Intents) -> None:
        super().__init__(tr("ROC curve"), intents)

    def axes(self, frame: Frame) -> Axes:
        bounds = Bounds(-0.06, 1.06, -0.08, 1.08)
        return Axes(bounds, 0.5, 0.5, tr("false positive rate"), tr("recall"), heading=1)

    def heading(self, frame: Frame, box: QRectF) -> list[Heading]:
        trace, curve = frame.chosen, _curve_of(frame, frame.chosen)
        if not (trace and curve and frame.scene.view.shows("numbers")):
            return []
        f1 = f1_of(trace.confusion(frame.scene.counts_held_out))
        text = tr("area = {area}", area=number(curve.area, 4)) + f" · F1 = {number(f1)}"
        return [Heading(box, text, self.theme.line_colour(trace.colour), RIGHT)]

    def fill(self, canvas: Canvas, frame: Frame) -> None:
        theme, chosen = self.theme, frame.chosen
        canvas.lines([[(0, 0), (1, 1)]], theme.colours.axis, theme.hairline, dashed=True)
        if not (chosen and frame.metrics_loaded and frame.scene.view.shows("numbers")):
            return
        if _curve_of(frame, chosen) is None:
            canvas.label(tr("It takes both classes."), canvas.area.center(), theme.colours.muted)
            return
        others = [] if frame.scene.swept else [each for each in frame.traces if each is not chosen]
        for trace in (*others, chosen):
            self._draw_run(canvas, frame, trace)

    def _draw_run(self, canvas: Canvas, frame: Frame, trace: Trace) -> None:
        theme, curve, chosen = self.theme, _curve_of(frame, trace), trace is frame.chosen
        assert curve is not None
        # A corner for each pixel is enough, however many points there are.
        moved = np.diff(canvas.pixels(curve.spots).round(), axis=0).any(axis=1)
        path, colour = curve.spots[np.append(True, moved)], theme.line_colour(trace.colour)
        canvas.segments(path[:-1], path[1:], colour, theme.line * (1.3 if chosen else 0.8))
        spot = spot_on_curve(trace.confusion(frame.scene.counts_held_out))
        radius = theme.px(13 if chosen else 8)
        canvas.marks(spot, symbols.disc(theme, radius, colour, theme.colours.card))

    def hovered(self, at: QPointF | None) -> None:
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.ArrowCursor if at is None else shapes.OpenHandCursor)

    def clicked(self, at: QPointF) -> None:
        assert self.frame is not None
        curve = _curve_of(self.frame, self.frame.chosen)
        if curve and self.frame.scene.view.shows("numbers"):
            distances = np.hypot(*(self.mapping.pixels(curve.spots) - at.toTuple()).T)
            self.intents.view(threshold=curve.threshold_at(int(distances.argmin())))

    def dragged(self, to: QPointF) -> None:
        self.clicked(to)


class MistakesView(QWidget, Themed):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self.roc = RocPlot(intents)
        self.table, self.reason = (
            TextTable(str(MISTAKES.title), 2.8),
            Text(size="small", colour="muted"),
        )
        self.label, self.slider = Text(size="small"), Slider(tr("Threshold"))
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 0, 0, 0)
        box.setSpacing(0)
        self.pair = QBoxLayout(QBoxLayout.Direction.TopToBottom)
        self.pair.addWidget(self.table, 1)
        self.pair.addWidget(self.roc, 1)
        box.addLayout(self.pair, 100)
        for widget in (self.reason, self.label, self.slider):
            box.addWidget(widget)
        box.addStretch(1)


class MistakesPage(Page):
    view: MistakesView

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = MistakesView(intents)
        self._step, self._steps = 1.0, 1
        self._scene: Scene | None = None
        self._tabled: list[int] = []  # the runs that have a table
        self.sets = {
            training: Button(title, partial(intents.view, on_training=training), "small")
            for training, title in ((True, tr("Training")), (False, tr("Held out")))
        }
        self.roc = Button(tr("ROC curve"), self._switch_roc, "small")
        self.buttons = [*self.sets.values(), self.roc]
        self.view.table.clicked.connect(self._pick)
        self.view.slider.chosen.connect(self._move_threshold)

    def _switch_roc(self) -> None:
        self.intents.view(roc=not self.roc.isChecked())

    def _draw_roc(self, frame: Frame, card: Card) -> None:
        view, shown = self.view, frame.scene.shows_roc
        self.roc.mark(shown)
        view.roc.setVisible(shown)
        if shown:
            wide, ways = card.width() > 1.15 * card.height(), QBoxLayout.Direction
            view.pair.setDirection(ways.LeftToRight if wide else ways.TopToBottom)
            view.pair.setStretchFactor(view.roc, 1 if wide else 2)
            view.pair.setSpacing(view.theme.padding if wide else 0)
            view.roc.draw(frame)

    def _pick(self, row: int, column: int) -> None:
        count = self._scene.experiment.data.class_count if self._scene else 0
        table, row = divmod(row, count + 3)
        run, cell = self._tabled[table], (row - 2, column - 1)

        def pick(scene: Scene) -> Scene:
            again = (scene.chosen, scene.view.of(MISTAKES).cell) == (run, cell)
            inside = all(0 <= each < count for each in cell)
            return edits.with_view(
                edits.choosing(scene, run), cell=cell if inside and not again else None
            )

        self.intents.edited.emit(pick)

    def draw(self, frame: Frame, card: Card) -> Remark:
        scene, view, theme = frame.scene, self.view, self.view.theme
        self._scene, data, held = scene, scene.experiment.data, scene.counts_held_out
        buttons = list(self.sets.values()) if scene.tested else []
        self.buttons = [*buttons, self.roc] if scene.has_threshold else buttons
        self._draw_roc(frame, card)
        for training, button in self.sets.items():
            button.mark(training != held)
        view.label.setVisible(bool(frame.traces) and scene.has_threshold)
        view.slider.setVisible(not (view.label.isHidden() or theme.exporting))
        # Every run has its table where there is room, and else the chosen one alone.
        lines = len(frame.traces) * (data.class_count + 3)
        roomy = lines * LINE * theme.small <= card.height() - theme.px(220)
        roomy = roomy and not scene.shows_roc
        self._tabled = [at for at in range(len(frame.traces)) if roomy or at == scene.chosen]
        traces = [frame.traces[at] for at in self._tabled]
        view.table.show_rows([row for trace in traces for row in _rows(frame, trace, theme)])
        view.table.setMaximumHeight(
            round(len(view.table.rows) * view.table.tallest_row * theme.body)
        )
        reasons = (_why_undefined(data, trace.confusion(held)) for trace in traces)
        reason = " ".join(dict.fromkeys(filter(None, reasons)))
        view.reason.show_text(f"(—) {reason}" if reason and scene.view.shows("numbers") else "")
        line = round(1.25 * theme.small)
        wrapped = view.reason.height_for(card.width() - 2 * card.theme.padding)
        view.reason.setFixedHeight(max(line, min(2 * line, wrapped)))
        if frame.chosen is None:
            return Remark()
        self._draw_threshold(frame.chosen, scene)
        view.label.setMinimumHeight(view.label.height_for(card.width() - 2 * theme.padding))
        return Remark(tr("held-out points") if held else tr("training points"))

    def _move_threshold(self, position: int) -> None:
        self.intents.view(threshold=float(f"{(position - self._steps) * self._step:.6g}"))

    def _draw_threshold(self, trace: Trace, scene: Scene) -> None:
        slider, threshold, cost = self.view.slider, trace.threshold, trace.experiment.cost
        if not slider.isSliderDown():
            self._step, self._steps = _threshold_steps(trace, scene)
        reach, last = self._step * self._steps, 2 * self._steps
        position = round(threshold / self._step) + self._steps
        slider.ticks = [(0.0, number(-reach)), (0.5, "0"), (1.0, number(reach))]
        slider.show_value(min(max(position, 0), last), last, position / last)
        slider.setAccessibleDescription(number(threshold, 6))  # its value is only a position
        name = class_name(trace.experiment.data, 1)
        text = tr("Threshold: {name} where s > {value}", name=name, value=number(threshold, 6))
        probability = float(sigmoid(np.array(cost.log_odds * threshold)))
        if cost.log_odds and LEAST_PROBABILITY <= probability <= 1 - LEAST_PROBABILITY:
            shifted = ", " + tr("shifted by balancing") if trace.experiment.balanced else ""
            text += f"  (P > {percent(probability)}{shifted})"
        self.view.label.show_text(text)

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        if scene.shows_roc:
            return room
        data = scene.experiment.data
        around = theme.px(140 if data.many_classes else 250)
        return around + (data.class_count + 3) * theme.body * 1.4
