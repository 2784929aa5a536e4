"""The field for typing a cost. Every keystroke that makes a valid formula takes effect."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLineEdit

from losslab.core.formula.cost import EXAMPLES, is_error_term, typed_cost
from losslab.core.formula.parser import MAX_LENGTH
from losslab.core.formula.tokens import FormulaError
from losslab.core.i18n.language import Message, tr
from losslab.core.scenes import edits
from losslab.gui.state.intents import Intents
from losslab.gui.state.notices import Offer
from losslab.gui.widgets.buttons import Dropdown
from losslab.gui.widgets.card import Strip
from losslab.gui.widgets.text import Text
from losslab.gui.widgets.theme import Themed, faded


class FormulaField(QLineEdit, Themed):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._intents = intents
        self.mistake: tuple[int, int] | None = None
        self.setAccessibleName(tr("Formula"))
        self.setMaxLength(MAX_LENGTH + 1)
        self.textEdited.connect(self.use)
        self.returnPressed.connect(self.clearFocus)

    def use(self, text: str) -> None:
        try:
            cost = typed_cost(text)
        except FormulaError as error:
            self.mistake = error.start, error.end
            self._intents.refuse(error.message)
        else:
            self.mistake = None
            self._intents.typed.emit(lambda scene: edits.with_settings(scene, cost=cost))
            offer = Offer(Message("Make it an error term"), partial(self.enter, f"r = {text}"))
            self._intents.notices.move_on()
            if cost.doubt:
                self._intents.notices.say(cost.doubt, offer)
        self.update()

    def enter(self, text: str) -> None:
        self.show_from_start(text)
        self.use(text)

    def show_from_start(self, text: str) -> None:
        """Set the text and scroll to its start, which tells whether it is an error term."""
        self.setText(text)
        self.setCursorPosition(0)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        away = (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason)
        if event.reason() not in away:
            self.setCursorPosition(self.mistake[0] if self.mistake else 0)

    def _left_of(self, position: int) -> int:
        """Return the first pixel at which a click would put the cursor at `position` or later."""
        middle = self.height() // 2
        later = (
            x for x in range(self.width()) if self.cursorPositionAt(QPoint(x, middle)) >= position
        )
        return next(later, self.width())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.mistake and self.text():
            first = min(self.mistake[0], len(self.text()) - 1)
            wrong, font = self.text()[first : max(self.mistake[1], first + 1)], self.fontMetrics()
            # A click changes place half-way through a character.
            left = self._left_of(first + 1) - font.horizontalAdvance(wrong[0]) // 2
            box = self.rect().adjusted(0, 3, 0, -3)
            box.setLeft(left)
            box.setWidth(font.horizontalAdvance(wrong))
            with QPainter(self) as painter:
                painter.fillRect(box, faded(self.theme.colours.alarm, 0.25))
                box.setTop(box.bottom() - self.theme.px(3))
                painter.fillRect(box, self.theme.colours.alarm)


class FormulaRow(Strip):
    def __init__(self, intents: Intents) -> None:
        self.field = FormulaField(intents)
        self.examples = Dropdown(
            tr("Examples"), self._choose, ((text, str(title)) for title, text in EXAMPLES)
        )
        self.examples.setPlaceholderText(tr("Examples"))
        self.examples.setCurrentIndex(-1)
        self.kind = Text(tr("penalty ="), hug=True)
        super().__init__(self.kind, self.field, 5, self.examples, 2)
        self.field.setToolTip(
            tr("A penalty such as exp(-m), or an error term such as r = y - tanh(s)")
        )
        self.field.textChanged.connect(self._name_kind)
        self._shown = ""

    def _choose(self, text: object) -> None:
        self.examples.setCurrentIndex(-1)
        self.field.enter(str(text))

    def _name_kind(self, text: str) -> None:
        self.kind.show_text(tr("error term:") if is_error_term(text) else tr("penalty ="))

    def show_formula(self, formula: str) -> None:
        """Show the scene's formula, unless the user is typing, since a frame can lag the keys."""
        if formula != self._shown and not self.field.hasFocus():
            self.field.mistake = None
            self.field.show_from_start(formula)
        if formula == self.field.text().strip():
            self._shown = formula
