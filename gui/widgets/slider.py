"""The slider for the epochs, the learning rate and the threshold."""

import math
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractSlider, QSizePolicy

from losslab.gui.widgets.text import CENTRE, write
from losslab.gui.widgets.theme import Themed, pen, text_width


class Slider(QAbstractSlider, Themed):
    """A slider with labelled ticks, placed as shares of its length from 0 to 1."""

    chosen = Signal(int)  # a value that the user set, and not `show_value`

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setOrientation(Qt.Orientation.Horizontal)
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.share, self.ready = 0.0, 1.0  # the track is faint beyond `ready`
        self.limit: float | None = None  # and in the alarm colour beyond this
        self.colour = ""
        self.ticks: Sequence[tuple[float, str]] = ()
        self._showing = False
        self.valueChanged.connect(self._report)

    def value_at(self, share: float) -> int:
        return round(share * self.maximum())

    def show_value(self, value: int, most: int, share: float) -> None:
        self.share, self._showing = share, True
        self.setMaximum(most)
        self.setValue(value)
        self._showing = False
        self.update()

    def _report(self, value: int) -> None:
        if not self._showing:
            self.chosen.emit(value)

    def sizeHint(self) -> QSize:
        return QSize(self.theme.px(100), self.theme.px(68))

    def _inset(self) -> float:
        ends = (*self.ticks[:1], *self.ticks[-1:])
        return max(
            [self.theme.px(20), *(text_width(text, self.theme.small) / 2 + 2 for _, text in ends)]
        )

    def at(self, share: float) -> QPointF:
        inset = self._inset()
        return QPointF(
            inset + min(1.0, max(0.0, share)) * (self.width() - 2 * inset), self.theme.px(22)
        )

    def _ticks_with_room(self) -> Iterator[tuple[float, str]]:
        """Yield the ticks from the last, without any whose label would touch the next one."""
        edge = math.inf
        for share, text in reversed(self.ticks):
            centre, half = self.at(share).x(), text_width(text, self.theme.small) / 2
            if centre + half < edge:
                edge = centre - half - self.theme.px(6)
                yield share, text

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, colours = self.theme, self.theme.colours
        colour = (self.colour or colours.accent) if self.isEnabled() else colours.axis
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for end, shade in (
                (1.0, colours.shade),
                (self.ready, colours.edge),
                (self.share, colour),
            ):
                painter.setPen(pen(shade, theme.px(11)))
                painter.drawLine(self.at(0), self.at(end))
            if self.limit is not None:
                painter.setPen(pen(colours.alarm, theme.px(4)))
                reach = QPointF(0, theme.px(15))
                painter.drawLine(self.at(self.limit) - reach, self.at(self.limit) + reach)
                painter.drawLine(self.at(self.limit), self.at(1))
            painter.setPen(pen(colours.ink if self.hasFocus() else colour, theme.px(4)))
            painter.setBrush(QColor(colours.card))
            painter.drawEllipse(self.at(self.share), theme.px(14), theme.px(14))
            for share, text in self._ticks_with_room():
                box = QRectF(self.at(share).x() - 100, theme.px(42), 200, theme.px(24))
                write(painter, box, text, theme.small, colours.muted, CENTRE)

    def event(self, event: QEvent) -> bool:
        """Take the arrow keys from the window's shortcuts while it has the focus."""
        overriding = isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride
        if overriding and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):  # type: ignore[attr-defined]
            event.accept()
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(True)
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self.isSliderDown():
            left, right = self.at(0).x(), self.at(1).x()
            share = (event.position().x() - left) / max(1.0, right - left)
            self.setSliderPosition(self.value_at(min(1.0, max(0.0, share))))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.setSliderDown(False)

    def hideEvent(self, event: object) -> None:
        self.setSliderDown(False)  # hidden, it would never hear the button come up

    def wheelEvent(self, event: QWheelEvent) -> None:
        QEvent.ignore(event)  # scrolling past it must not change the experiment
