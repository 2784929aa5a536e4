"""Under the question, a student writes an answer, and sees the scene as set or as changed."""

import math

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QPlainTextEdit

from losslab.core.i18n.language import tr
from losslab.gui.panels.caption import CaptionRow
from losslab.gui.state.lecture import STUDENTS_ANSWER
from losslab.gui.state.model import Model
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.text import Text
from losslab.gui.widgets.theme import metrics
from losslab.gui.window.caption_editor import CaptionEditor

_MOST_LINES = 4  # A longer answer scrolls.
_LEAST_FIELD = 500


class AttemptRow(CaptionRow):
    """Only the window's own stage has one, and it hides while an audience can see the window."""

    def __init__(self, model: Model) -> None:
        super().__init__()
        lecture = self._lecture = model.lecture
        self.label = Text(tr("Student’s answer"), "small", "muted", hug=True)
        self.field = QPlainTextEdit()
        self.field.setAccessibleName(self.label.text)
        self.field.setPlaceholderText(tr("Write your answer here"))
        self.field.document().setDocumentMargin(0)
        CaptionEditor(self.field, STUDENTS_ANSWER, lecture)
        self.as_set = Button(tr("As it was set"), lecture.restore, "small")
        self.changed = Button(tr("With the changes"), lecture.show_changes, "small")
        self.discard = Button("×", lecture.discard_changes, "small", tr("Discard the changes"))
        self.discard.setAccessibleName(self.discard.toolTip())
        self._buttons = self.as_set, self.changed, self.discard
        for widget in (self.label, self.field, *self._buttons):
            widget.setParent(self)
        lecture.changed.connect(self._show)
        model.session.changed.connect(self._show)
        self._show()

    def restyle(self) -> None:
        self._show()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _show(self) -> None:
        attempt = self._lecture.attempt
        self.setVisible(self.parent() is not None and self._wanted)
        for button in self._buttons:
            button.setVisible(bool(attempt and attempt.scene))
        if attempt:
            self.as_set.mark(self._lecture.as_set)
            self.changed.mark(not self._lecture.as_set)
            self._arrange()

    @property
    def _wanted(self) -> bool:
        return not self.theme.presenting and self._lecture.attempt is not None

    def _field_box(self, width: int) -> QRect:
        """The field stands between the label and the buttons, or under them in a narrow card.

        Their room is kept while the buttons are hidden, so that no change moves a plot.
        """
        theme, gap = self.theme, self.theme.px(6)
        left, top = self.label.sizeHint().width() + gap, 0
        right = sum(each.sizeHint().width() + gap for each in self._buttons)
        if width - left - right < theme.px(_LEAST_FIELD):
            left, right, top = 0, 0, self.as_set.sizeHint().height() + gap
        text, inset = metrics(max(13, theme.small)), theme.px(12) + 4
        room = QRectF(0, 0, width - left - right - 2 * inset, 0)
        # The full stop makes a last, empty line count.
        lines = text.boundingRect(room, Qt.TextFlag.TextWordWrap, self.field.toPlainText() + ".")
        height = math.ceil(min(lines.height(), _MOST_LINES * text.height())) + inset
        return QRect(left, top, width - left - right, height)

    def height_for(self, width: int) -> int:
        return self._field_box(width).bottom() + 1 if self._wanted else 0

    def _arrange(self) -> None:
        box, gap = self._field_box(self.width()), self.theme.px(6)
        box.setBottom(self.height() - 1)
        self.field.setGeometry(box)
        right, height = self.width(), self.as_set.sizeHint().height()
        for button in reversed([each for each in self._buttons if not each.isHidden()]):
            width = button.sizeHint().width()
            button.setGeometry(right - width, 0, width, height)
            right -= width + gap
        self.label.setGeometry(0, 0, min(right, self.label.sizeHint().width()), height)
