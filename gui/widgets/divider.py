"""The gap between two cards, which can be dragged."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from losslab.gui.widgets.theme import Themed, pen


class Divider(QWidget, Themed):
    """A divider is the gap between two cards. A QSplitter would keep sizes outside the scene."""

    moved = Signal(QPoint)  # in its parent
    reset = Signal()

    def __init__(self, upright: bool, name: str, parent: QWidget) -> None:
        super().__init__(parent)
        self._upright = upright
        self.setAccessibleName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.SplitHCursor if upright else Qt.CursorShape.SplitVCursor)

    def mousePressEvent(self, event: QEvent) -> None:
        event.accept()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons():
            self.moved.emit(self.mapToParent(event.position().toPoint()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.reset.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.underMouse():
            half, centre = self.theme.px(30), QRectF(self.rect()).center()
            reach = QPointF(0, half) if self._upright else QPointF(half, 0)
            with QPainter(self) as painter:
                painter.setPen(pen(self.theme.colours.axis, self.theme.px(4)))
                painter.drawLine(centre - reach, centre + reach)
