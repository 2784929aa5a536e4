"""The recipe's constants, each of which a click turns into a field."""

from functools import partial

from PySide6.QtCore import QEvent, QLineF, QObject, QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from losslab.core.runs.experiment import NUMBERS, Experiment
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.fields import NumberField
from losslab.gui.widgets.text import Text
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
        """`phrases` are by setting."""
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
        """These are the settings that can be edited, by their letters in the rule."""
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
