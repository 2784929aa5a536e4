"""Clicks, drags and hovering, made from the mouse events over a view."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QApplication


class PointerView(pg.GraphicsView):  # type: ignore[misc]
    """A view with its own mouse handling.

    pyqtgraph's scene drops quick moves, and cannot end a drag whose plot is hidden midway.
    """

    def __init__(self) -> None:
        super().__init__(background=None)
        self._press: QPointF | None = None
        self._dragging = False

    def within_reach(self, at: QPointF) -> bool:
        raise NotImplementedError

    def clicked(self, at: QPointF) -> None:
        """Handle a press and release of the left button with no move between them."""

    def begin_drag(self, at: QPointF) -> None:
        """Start a drag from where the button went down."""

    def dragged(self, to: QPointF) -> None:
        """Follow the pointer during a drag."""

    def end_drag(self) -> None:
        """Finish a drag."""

    def hovered(self, at: QPointF | None) -> None:
        """Follow the pointer with no button down. `at` is None outside the plot."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.let_go()
            if self.within_reach(event.position()):
                self._press = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._press is None:
            self.hovered(at if self.within_reach(at) else None)
            return
        if (
            not self._dragging
            and (at - self._press).manhattanLength() >= QApplication.startDragDistance() / 2
        ):
            self._dragging = True
            self.begin_drag(self._press)
        if self._dragging:
            self.dragged(at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            click = None if self._dragging else self._press
            self.let_go()
            if click is not None:
                self.clicked(click)

    def let_go(self) -> None:
        dragging, self._dragging, self._press = self._dragging, False, None
        if dragging:
            self.end_drag()

    def hideEvent(self, event: Any) -> None:
        self.let_go()  # a hidden widget never hears the button come up
        super().hideEvent(event)

    def leaveEvent(self, event: Any) -> None:
        self.hovered(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()
