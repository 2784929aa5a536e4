"""Containers: the card under a panel, a row of widgets, a drawer, and the gap between cards."""

from PySide6.QtCore import QEvent, QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QVBoxLayout, QWidget

from losslab.gui.widgets.theme import Themed, pen


class Strip(QWidget, Themed):
    """A row of widgets. A number after one is its share of the spare width; None is a gap."""

    def __init__(self, *items: QWidget | int | None, spacing: int = 10) -> None:
        super().__init__()
        self._spacing = spacing
        self.box = QHBoxLayout(self)
        self.box.setContentsMargins(0, 0, 0, 0)
        for item in items:
            if item is None:
                self.box.addStretch(1)
            elif isinstance(item, int):
                self.box.setStretch(self.box.count() - 1, item)
            else:
                self.box.addWidget(item)

    def restyle(self) -> None:
        self.box.setSpacing(self.theme.px(self._spacing))


class Card(QWidget, Themed):
    def __init__(self, across: bool = False) -> None:
        super().__init__()
        self.box: QBoxLayout = QHBoxLayout(self) if across else QVBoxLayout(self)
        self._across = across

    def restyle(self) -> None:
        theme = self.theme
        self.box.setContentsMargins(theme.padding, theme.px(9), theme.padding, theme.px(9))
        self.box.setSpacing(theme.px(20 if self._across else 4))

    def fill_and_edge(self) -> tuple[str, str] | None:
        return self.theme.colours.card, self.theme.colours.edge

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, radius = self.fill_and_edge(), self.theme.px(11)
        if colours is None:
            return
        with QPainter(self) as painter:
            if self.rect().adjusted(radius, 2, -radius, -2).contains(event.rect()):
                painter.fillRect(
                    event.rect(), QColor(colours[0])
                )  # most frames touch only the inside
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(pen(colours[1], 1))
            painter.setBrush(QColor(colours[0]))
            box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.drawRoundedRect(box, radius, radius, Qt.SizeMode.AbsoluteSize)


class Divider(QFrame, Themed):
    """The draggable gap between two cards. A QSplitter would keep sizes outside the scene."""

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


_STILL_THE_WINDOWS = (Qt.Key.Key_Escape, Qt.Key.Key_F5, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class Drawer(Card):
    def restyle(self) -> None:
        theme = self.theme
        self.setFixedWidth(max(260, theme.px(420)))
        self.box.setContentsMargins(theme.padding, theme.gap, theme.gap, theme.gap)
        self.box.setSpacing(theme.px(8))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            held = event.modifiers() & (
                Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier
            )
            if not held and event.key() not in _STILL_THE_WINDOWS:
                event.accept()
                return True
        return super().event(event)
