"""The fields for a scene's title, question, answer and notes."""

from PySide6.QtCore import QEvent, QObject, QSignalBlocker
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit

from losslab.gui.state.lecture import Lecture

Field = QLineEdit | QPlainTextEdit
_HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class CaptionEditor(QObject):
    """The link that keeps one field and one part of the caption in step."""

    def __init__(self, field: Field, part: str, lecture: Lecture) -> None:
        super().__init__(field)
        self._field, self._part, self._lecture = field, part, lecture
        if isinstance(field, QPlainTextEdit):
            field.setTabChangesFocus(True)
            field.setUndoRedoEnabled(False)
        field.installEventFilter(self)
        field.textChanged.connect(self._write)
        lecture.changed.connect(self._show)
        self._show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Pass undo and redo on to the window, whose history holds the captions too."""
        if isinstance(event, QKeyEvent) and any(map(event.matches, _HISTORY_KEYS)):
            event.ignore()
            return True
        return False

    def _typed(self) -> str:
        field = self._field
        return field.text() if isinstance(field, QLineEdit) else field.toPlainText()

    def _write(self) -> None:
        self._lecture.write(self._part, self._typed())

    def _show(self) -> None:
        field, lecture = self._field, self._lecture
        text = lecture.written(self._part)
        field.setEnabled(bool(lecture.scenes))
        if text != self._typed():
            with QSignalBlocker(field):
                _set_text(field, text)


def _set_text(field: Field, text: str) -> None:
    """Replace the text, and keep the caret's distance from its end."""
    if isinstance(field, QLineEdit):
        from_end = len(field.text()) - field.cursorPosition()
        field.setText(text)
        field.setCursorPosition(max(0, field.cursorPosition() - from_end))
    else:
        from_end = field.document().characterCount() - field.textCursor().position()
        field.setPlainText(text)
        if field.hasFocus():
            caret = field.textCursor()
            caret.setPosition(max(0, field.document().characterCount() - from_end))
            field.setTextCursor(caret)
