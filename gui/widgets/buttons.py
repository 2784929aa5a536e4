"""These are Qt's buttons and dropdowns in the theme's look. Enter presses them, as Space plays."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPolygonF,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractButton, QComboBox, QSizePolicy, QStyledItemDelegate

from losslab.gui.widgets.text import CENTRE, elided, write
from losslab.gui.widgets.theme import Themed, pen, text_width

Look = Literal["framed", "small", "tab", "run"]
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)

_Outline = tuple[tuple[float, float], ...]
_BAR: _Outline = ((0.55, -0.6), (0.8, -0.6), (0.8, 0.6), (0.55, 0.6))
_LAST: tuple[_Outline, ...] = (((-0.7, -0.6), (0.4, 0), (-0.7, 0.6)), _BAR)
_FORWARD: tuple[_Outline, ...] = (((-0.45, -0.6), (0.65, 0), (-0.45, 0.6)),)
_ICONS: dict[str, tuple[_Outline, ...]] = {
    "last": _LAST,
    "first": tuple(tuple((-x, y) for x, y in outline) for outline in _LAST),
    "forward": _FORWARD,
    "back": (tuple((-x, y) for x, y in _FORWARD[0]),),
    "down": (((-0.6, -0.35), (0.6, -0.35), (0, 0.45)),),
    "play": (((-0.5, -0.85), (0.95, 0), (-0.5, 0.85)),),
    "pause": tuple(
        ((x, -0.75), (x + 0.45, -0.75), (x + 0.45, 0.75), (x, 0.75)) for x in (-0.65, 0.2)
    ),
}


def draw_icon(painter: QPainter, name: str, centre: QPointF, radius: float, colour: str) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    for outline in _ICONS[name]:
        painter.drawPolygon(QPolygonF([centre + QPointF(x, y) * radius for x, y in outline]))


class Button(QAbstractButton, Themed):
    """A button shows as chosen only when `mark` says so, because the scene is the only state."""

    def __init__(
        self, text: str, pressed: Callable[[], object], look: Look = "framed", tip: str = ""
    ) -> None:
        super().__init__()
        self._look = look
        self.colour: int | None = None  # among the theme's lines, in place of the accent
        self.setText(text)
        self.setAccessibleName(text)
        self.setToolTip(tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: pressed())

    def mark(self, chosen: bool) -> None:
        self.setCheckable(True)
        self.setChecked(chosen)

    def relabel(self, text: str, colour: int | None = None) -> None:
        if (text, colour) != (self.text(), self.colour):
            self.colour = colour
            self.setText(text)
            self.setAccessibleName(text)
            self.update()

    def nextCheckState(self) -> None:
        return

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._look == "tab":
            event.ignore()  # it is its card's title
        else:
            super().mouseDoubleClickEvent(event)

    def _text_size(self) -> int:
        return self.theme.small if self._look == "small" else self.theme.body

    def sizeHint(self) -> QSize:
        px = self.theme.px
        inset, height = {"small": (12, 38), "run": (14, 40), "tab": (9, 40)}.get(
            self._look, (20, 50)
        )
        return QSize(
            text_width(self.text(), self._text_size(), self._look == "tab") + 2 * px(inset),
            px(height),
        )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER:
            self.click()
        else:
            super().keyPressEvent(event)

    def _paint_plate(
        self, painter: QPainter, fill: str | None, edge: str | None, radius: float
    ) -> None:
        theme = self.theme
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self.hasFocus():
            painter.setPen(pen(theme.colours.accent, max(2, theme.px(3))))
        else:
            painter.setPen(pen(edge, 1) if edge else Qt.PenStyle.NoPen)
        if fill is None and self.underMouse() and self.isEnabled():
            fill = theme.colours.shade
        painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        inset = 1.5 if self.hasFocus() else 0.5
        painter.drawRoundedRect(
            QRectF(self.rect()).adjusted(inset, inset, -inset, -inset), radius, radius
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, colours, chosen = self.theme, self.theme.colours, self.isChecked()
        accent = colours.accent if self.colour is None else theme.line_colour(self.colour)
        fill: str | None = colours.shade if self.underMouse() else colours.card
        edge: str | None = colours.edge
        ink = colours.muted if self._look == "small" else colours.ink
        if self._look == "tab":
            fill, edge, ink = None, None, colours.ink if chosen else colours.muted
        elif chosen and self._look == "run":
            fill, edge, ink = accent, accent, colours.card
        elif chosen:
            fill, edge, ink = theme.tint(accent), accent, accent
        elif self._look == "run":
            ink = accent
        bold, size, room = (
            chosen and self._look == "tab",
            self._text_size(),
            self.width() - theme.px(6),
        )
        while size > theme.smallest and text_width(self.text(), size, bold) > room:
            size -= 1
        with QPainter(self) as painter:
            self._paint_plate(painter, fill, edge, theme.px(8))
            ink = ink if self.isEnabled() else colours.axis
            write(
                painter,
                QRectF(self.rect()),
                elided(self.text(), size, room, bold),
                size,
                ink,
                CENTRE,
                bold,
            )


class IconButton(Button):
    def __init__(self, icon: str, name: str, pressed: Callable[[], object], size: int = 52) -> None:
        super().__init__(name, pressed, tip=name)
        self.icon_name, self._size = icon, size
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(self.theme.px(self._size), self.theme.px(self._size))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, on_a_disc = self.theme.colours, self.icon_name in ("play", "pause")
        ink = colours.ink if self.isEnabled() else colours.axis
        with QPainter(self) as painter:
            self._paint_plate(painter, ink if on_a_disc else None, None, self.width() / 2)
            radius = self.width() * (0.24 if on_a_disc else 0.3)
            draw_icon(
                painter,
                self.icon_name,
                QRectF(self.rect()).center(),
                radius,
                colours.card if on_a_disc else ink,
            )


class Dropdown(QComboBox, Themed):
    def __init__(
        self, name: str, chosen: Callable[[Any], object], items: Iterable[tuple[object, str]] = ()
    ) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setMaxVisibleItems(24)
        self.setItemDelegate(QStyledItemDelegate(self))  # the default one ignores the style sheet
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        for value, text in items:
            self.addItem(text, value)
        self.activated.connect(lambda index: chosen(self.itemData(index)))

    def select(self, value: object) -> None:
        self.setCurrentIndex(self.findData(value))

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + self.theme.px(12))
        super().showPopup()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER:
            self.showPopup()
        else:
            super().keyPressEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        QEvent.ignore(event)  # scrolling past a dropdown must not change the experiment

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        centre = QPointF(self.width() - self.theme.px(22), self.height() / 2)
        with QPainter(self) as painter:
            draw_icon(painter, "down", centre, self.theme.px(12), self.theme.colours.muted)
