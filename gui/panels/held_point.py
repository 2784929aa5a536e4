"""The point under the pointer is painted over the plot, so that it need not wait for its lines."""

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from losslab.gui.plotting.symbols import Symbol


class HeldPoint(QWidget):
    """Moving it repaints only the pixels that it leaves and covers, however many lines show."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.row: int | None = None  # which the plot leaves out meanwhile
        self._symbol: Symbol | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def hold(self, row: int, symbol: Symbol, at: QPointF) -> None:
        self.row, self._symbol = row, symbol
        side = symbol.size + 2
        self.setGeometry(round(at.x() - side / 2), round(at.y() - side / 2), side, side)
        self.show()

    def let_go(self) -> None:
        self.row = None
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._symbol is not None:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._symbol.paint(painter, QRectF(self.rect()).center())
