"""The recipe card: the update rule, its error term, and constants that a click can edit."""

from functools import partial

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QWidget

from losslab.core.formula.cost import COST_NAMES, cost_named
from losslab.core.i18n.language import tr
from losslab.core.runs.experiment import NUMBERS, Experiment
from losslab.core.runs.notation import classic_name, constants_of, is_summed, rule_of
from losslab.core.scenes import edits
from losslab.core.scenes.colours import colour_of
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.naming import cost_title
from losslab.gui.panels.names import epoch_shown, part_of_epoch
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card, Strip
from losslab.gui.widgets.fields import NumberField
from losslab.gui.widgets.text import RIGHT, Equation, Text
from losslab.gui.widgets.theme import pen, text_width

_BETWEEN = "   "


class Constants(Text):
    def __init__(self, intents: Intents, card: QWidget) -> None:
        super().__init__(colour="muted", hug=True)
        self._intents, self._card = intents, card
        self._phrases: dict[str, str] = {}
        self._values: dict[str, float] = {}  # of the settings that can be edited
        self.field: NumberField | None = None  # it exists only while one is being edited
        self.setMouseTracking(True)

    def show_phrases(self, experiment: Experiment, phrases: dict[str, str]) -> None:
        """Show the constants, given as a phrase for each setting's name."""
        values = vars(experiment) | {"batch_size": experiment.points_per_update}
        editable = (name for name in phrases if name in NUMBERS and experiment.uses(name))
        self._phrases, self._values = phrases, {name: values[name] for name in editable}
        self.show_text(_BETWEEN.join(phrases.values()))

    def boxes(self) -> dict[str, QRectF]:
        """Return where each constant that can be edited is written."""
        size, left, boxes = self.fitting()[0], 0, {}
        for name, phrase in self._phrases.items():
            width = text_width(phrase, size)
            if name in self._values and left + width <= self.width() + size:
                boxes[name] = QRectF(left, 0, width, self.height())
            left += text_width(phrase + _BETWEEN, size)
        return boxes

    @property
    def by_symbol(self) -> dict[str, str]:
        """The settings that can be edited, by their letters in the rule."""
        return {NUMBERS[name].symbol: name for name in self._values}

    def _name_at(self, at: QPointF) -> str | None:
        return next((name for name, box in self.boxes().items() if box.contains(at)), None)

    def edit(self, name: str) -> None:
        setting, theme = NUMBERS[name], self.theme
        commit = partial(self._commit, name)
        field = NumberField(str(setting.title), self._intents.refuse, commit, setting.whole)
        field.setParent(self._card)
        field.show_value(self._values[name])
        field.setStyleSheet(f"font-size: {theme.body}px; padding: 0 {theme.px(4)}px")
        box = self.boxes().get(name, QRectF(0, 0, 0, self.height())).translated(self.pos())
        left = round(box.left()) + text_width(f"{setting.symbol} =", self.fitting()[0])
        width = max(round(box.right()) - left + theme.px(16), 5 * theme.body)
        field.setGeometry(QRect(left, self.y() + theme.px(6), width, self.height() - theme.px(12)))
        field.show()
        field.setFocus()
        field.selectAll()
        field.installEventFilter(self)
        self.field = field

    def _commit(self, name: str, value: float) -> None:
        self._intents.settings(**{name: value})

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusOut:
            watched.deleteLater()  # by when it has committed what was typed
            self.field = None if watched is self.field else self.field
        return False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._name_at(event.position()) is not None
        self.setCursor(Qt.CursorShape.IBeamCursor if over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if name := self._name_at(event.position()):
            self.edit(name)
        else:
            event.ignore()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        theme = self.theme
        if theme.exporting or theme.presenting:
            return
        below = self.height() / 2 + 0.68 * theme.body
        with QPainter(self) as painter:
            painter.setPen(pen(theme.colours.accent, 1, dashed=True))
            for box in self.boxes().values():
                painter.drawLine(QLineF(box.left(), below, box.right(), below))


def _constants(frame: Frame) -> dict[str, str]:
    experiment, update = frame.scene.experiment, frame.chosen and frame.chosen.update
    said = constants_of(experiment)
    batched = experiment.uses("batch_size") and experiment.updates_per_epoch > 1
    shrinks = experiment.problem.regularised and experiment.algorithm.working
    if batched or (shrinks and is_summed(experiment)):
        # An epoch's last batch takes the points that are left.
        size = len(update.batch) if update else experiment.points_per_update
        # With its unit, or it would be taken for the bias.
        said["batch_size"] = tr("b = {count} points", count=size) if size > 1 else tr("b = 1 point")
    return said


class RecipeCard(Card):
    def __init__(self, intents: Intents) -> None:
        super().__init__(across=True)
        self.rule, self.error_term = Equation(), Equation(plate=True)
        self.constants = Constants(intents, self)
        self.rule.pressed.connect(
            lambda symbol: self.constants.edit(self.constants.by_symbol[symbol])
        )
        self.classic = Text(bold=True, align=RIGHT, hug=True)
        self.sentence = Text(colour="muted", align=RIGHT)
        self.epoch = Text(size="key", bold=True, align=RIGHT)
        self.chips: dict[str, Button] = {}
        for name in COST_NAMES:
            toggle = partial(intents.edited.emit, partial(edits.toggling_compared, name=name))
            self.chips[name] = Button(
                str(cost_named(name).title),
                toggle,
                "small",
                tr("Add to the comparison, or take out"),
            )
            self.chips[name].colour = colour_of(cost_named(name))
        self._chip_row = Strip(None, *self.chips.values(), spacing=6)
        mathematics = Strip(self.rule, self.error_term, None, spacing=20)
        words = (self.sentence, 100, self._chip_row, 100, None, self.classic, self.epoch)
        self.box.addWidget(mathematics)
        self.box.addWidget(Strip(self.constants, *words, spacing=20), 1)

    def restyle(self) -> None:
        super().restyle()
        self.box.setContentsMargins(
            self.theme.padding, self.theme.px(5), self.theme.padding, self.theme.px(5)
        )

    def _row_widths(self) -> list[int]:
        """Return what the rule needs, and what the rest does with its words left out."""
        rows = ((self.rule, self.error_term), (self.constants, self._chip_row, self.epoch))
        gap = self.theme.px(20)
        return [
            sum(part.sizeHint().width() + gap for part in row if not part.isHidden())
            for row in rows
        ]

    def width_wanted(self) -> int:
        """Return the least that will do, with the mathematics in small type."""
        parts = (part for part in (self.rule, self.error_term) if not part.isHidden())
        rule = sum(part.minimumSizeHint().width() + self.theme.px(20) for part in parts)
        return max(rule, self._row_widths()[1]) + self.theme.padding

    def _wraps(self, width: int) -> bool:
        return sum(self._row_widths()) + self.theme.padding > width

    def height_for(self, width: int) -> int:
        return self.theme.px(108 if self._wraps(width) else 68)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        """Hide the words that do not fit, and put the mathematics on a row of its own if needed."""
        width, ways = self.width(), QBoxLayout.Direction
        wraps = self._wraps(width)
        self.box.setDirection(ways.TopToBottom if wraps else ways.LeftToRight)
        self.box.setSpacing(0 if wraps else self.theme.px(20))
        room = width - sum(self._row_widths()) - 3 * self.theme.padding
        cramped = room < self.classic.sizeHint().width()
        choosing = not self._chip_row.isHidden()
        self.classic.setVisible(bool(self.classic.text) and not (choosing or cramped))
        if wraps:
            room += self._row_widths()[0]
        squeezed = room - self.classic.sizeHint().width() < self.theme.px(300)
        self.sentence.setVisible(not (choosing or squeezed or width < self.theme.px(1000)))

    def draw(self, frame: Frame) -> None:
        scene, experiment, theme = frame.scene, frame.scene.experiment, self.theme
        colour = theme.line_colour(scene.colour_of(experiment.cost))
        choosing = scene.linked and not theme.presenting
        separated = frame.chosen is None or not frame.chosen.run.mistakes[-1]
        self.rule.show_text(rule_of(experiment, separated))
        self.error_term.show_text(f"r = {experiment.cost.rule}", colour)
        self.constants.show_phrases(experiment, _constants(frame))
        self.rule.editable = self.constants.by_symbol
        summary = str(experiment.algorithm.summary_of(experiment))
        name = str(classic_name(experiment) or "")
        if theme.presenting and not name:
            name = cost_title(experiment.cost)
        self.sentence.show_text("" if theme.presenting else summary)
        self.classic.show_text(name, colour)
        self.error_term.setVisible(experiment.algorithm.follows_cost and not choosing)
        self._chip_row.setVisible(choosing)
        for cost, chip in self.chips.items():
            chip.mark(any(cost == compared.name for compared in scene.costs))
        # While presenting there is no timeline, so the epoch is shown here.
        self.epoch.setVisible(
            theme.presenting
            and not (scene.view.turning or all(run.one_step for run in scene.experiments))
        )
        if theme.presenting:
            now = tr("Epoch {epoch}", epoch=epoch_shown(frame)) + part_of_epoch(frame)
            self.epoch.reserve(max(tr("Epoch {epoch}", epoch=experiment.epochs), now, key=len))
            self.epoch.show_text(now)
        self._fit()
