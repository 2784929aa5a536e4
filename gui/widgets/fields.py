"""A field for one number, typed with a decimal comma or point."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QSizePolicy

from losslab.core.i18n.language import InputError, Message, number, parse_number, parse_whole, whole


class NumberField(QLineEdit):
    """A field that commits on Enter or when left. Enter and Esc return the keys to the window."""

    def __init__(
        self,
        name: str,
        refuse: Callable[[Message], object],
        commit: Callable[[Any], object],
        whole_numbers: bool = False,
    ) -> None:
        super().__init__()
        self._refuse, self._commit, self._whole = refuse, commit, whole_numbers
        self._shown = ""
        self.setAccessibleName(name)
        self.setMaxLength(40)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_value(self, value: float | None) -> None:
        self._shown = ""
        if value is not None:
            self._shown = whole(int(value)) if self._whole else number(value, 6)
        if not self.isModified() and self.text() != self._shown:
            self.setText(self._shown)
            self.setCursorPosition(0)

    def _finish(self) -> None:
        if self.isModified():
            typed = self.text()
            self.setText(self._shown)
            try:
                self._commit(parse_whole(typed) if self._whole else parse_number(typed))
            except InputError as error:
                self._refuse(error.message)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._finish()
            self.clearFocus()
        else:
            super().keyPressEvent(event)

    def abandon(self) -> None:
        self.setText(self._shown)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            QTimer.singleShot(0, self, self.selectAll)  # after the click has placed the cursor

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._finish()
