"""The black sheet that blanks a window."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget


class Curtain(QWidget):
    clicked = Signal()

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        self.setStyleSheet("background: black")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.resize(window.size())
        self.hide()
        window.installEventFilter(self)

    def close_over(self, closed: bool) -> None:
        self.setVisible(closed)
        if closed:
            self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget):
            self.resize(watched.size())
        return False

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.clicked.emit()
