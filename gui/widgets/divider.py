"""The gap between two cards, which can be dragged."""

from PySide6.QtCore import QEvent, QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFrame, QWidget

from losslab.gui.widgets.theme import Themed


class Divider(QFrame, Themed):
    """A divider is the gap between two cards. A QSplitter would keep sizes outside the scene."""

    moved = Signal(QPoint)  # in its parent
    reset = Signal()

    def __init__(self, upright: bool, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.setAccessibleName(name)
        self.setCursor(Qt.CursorShape.SplitHCursor if upright else Qt.CursorShape.SplitVCursor)

    def mousePressEvent(self, event: QEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.moved.emit(self.mapToParent(event.position().toPoint()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset.emit()

    def restyle(self) -> None:
        colour, inset = self.theme.colours.axis, self.theme.px(4)
        self.setStyleSheet(f"QFrame:hover {{ background: {colour}; margin: {inset}px }}")
