"""Qt's buttons and dropdowns in the theme's look. Enter presses them, since Space plays."""

from collections.abc import Callable, Iterable
from typing import Any, Literal

from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import (
    QColor,
    QIcon,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPixmap,
    QPolygonF,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import (
    QComboBox,
    QSizePolicy,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionComboBox,
    QToolButton,
)

from losslab.gui.widgets.theme import Themed, font, text_width

Look = Literal["framed", "small", "tab", "run", "link"]
_INSET_AND_HEIGHT = {
    "framed": (20, 50),
    "small": (12, 38),
    "run": (14, 40),
    "tab": (9, 40),
    "link": (6, 26),
}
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


def _draw_icon(painter: QPainter, name: str, centre: QPointF, radius: float, colour: str) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colour))
    for outline in _ICONS[name]:
        painter.drawPolygon(QPolygonF([centre + QPointF(x, y) * radius for x, y in outline]))


class Button(QToolButton, Themed):
    """A button that shows as chosen only when `mark` says so, since the scene holds the state."""

    def __init__(
        self, text: str, pressed: Callable[[], object], look: Look = "framed", tip: str = ""
    ) -> None:
        super().__init__()
        self._look = look
        self.colour: int | None = None  # among the theme's lines, in place of the accent
        self._set_title(text)
        self.setToolTip(tip)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: pressed())

    def mark(self, chosen: bool) -> None:
        self.setCheckable(True)
        self.setChecked(chosen)

    def _set_title(self, text: str) -> None:
        self._title = text
        self.setText(text.replace("&", "&&"))  # or Qt would take it for a shortcut's mark
        self.setAccessibleName(text)

    def relabel(self, text: str, colour: int | None = None) -> None:
        if (text, colour) != (self._title, self.colour):
            self.colour = colour
            self._set_title(text)
            self.restyle()

    def nextCheckState(self) -> None:
        return

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._look == "tab":
            event.ignore()  # it is its card's title
        else:
            super().mouseDoubleClickEvent(event)

    def _text_size(self) -> int:
        return self.theme.small if self._look in ("small", "link") else self.theme.body

    def sizeHint(self) -> QSize:
        inset, height = map(self.theme.px, _INSET_AND_HEIGHT[self._look])
        width = text_width(self._title, self._text_size(), self._look == "tab")
        return QSize(width + 2 * inset, height)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self.sizeHint().height())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER:
            self.click()
        else:
            super().keyPressEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.restyle()

    def _fitting_size(self) -> int:
        """Return a size of type that fits. Below the smallest, Qt cuts the text short."""
        size, room = self._text_size(), self.width() - self.theme.px(8)
        while size > self.theme.smallest and text_width(self._title, size) > room:
            size -= 1
        return size

    def _rules(self) -> tuple[str, str]:
        """Return the style of the button as it usually is, and when it is chosen."""
        theme, colours = self.theme, self.theme.colours
        accent = colours.accent if self.colour is None else theme.line_colour(self.colour)
        plain = f"background: {colours.card}; border-color: {colours.edge};"
        tinted = f"color: {accent}; background: {theme.tint(accent)}; border-color: {accent}"
        solid = f"color: {colours.card}; background: {accent}; border-color: {accent}"
        return {
            "framed": (f"{plain} color: {colours.ink}", tinted),
            "small": (f"{plain} color: {colours.muted}", tinted),
            "run": (f"{plain} color: {accent}", solid),
            "link": (f"color: {accent}", ""),
            "tab": (f"color: {colours.muted}", f"color: {colours.ink}; font-weight: bold"),
        }[self._look]

    def restyle(self) -> None:
        theme, colours, size = self.theme, self.theme.colours, self._fitting_size()
        usual, chosen = self._rules()
        sheet = f"""
        QToolButton {{
            font-size: {size}px; padding: 0; background: transparent;
            border: 1px solid transparent; border-radius: {theme.px(8)}px; {usual}
        }}
        QToolButton:hover {{ background: {colours.shade} }}
        QToolButton:checked {{ {chosen} }}
        QToolButton:focus {{ border: {max(2, theme.px(3))}px solid {colours.accent} }}
        QToolButton:disabled {{ color: {colours.axis} }}
        """
        if sheet != self.styleSheet():
            self.setFont(font(size))
            self.setStyleSheet(sheet)


class IconButton(Button):
    def __init__(self, icon: str, name: str, pressed: Callable[[], object], size: int = 52) -> None:
        super().__init__(name, pressed, tip=name)
        self.icon_name, self._size = icon, size
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(self.theme.px(self._size), self.theme.px(self._size))

    def show_icon(self, name: str) -> None:
        if name != self.icon_name:
            self.icon_name = name
            self.restyle()

    def _picture(self, radius: float, colour: str) -> QPixmap:
        side = round(8 * radius)  # four times as fine as it is shown, for dense screens
        picture = QPixmap(side, side)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            _draw_icon(painter, self.icon_name, QPointF(side, side) / 2, side / 2, colour)
        return picture

    def restyle(self) -> None:
        colours, side = self.theme.colours, self.theme.px(self._size)
        if self.icon_name in ("play", "pause"):
            radius, ink, fill, hovered = 0.24 * side, colours.card, colours.ink, colours.muted
        else:
            radius, ink, fill, hovered = 0.3 * side, colours.ink, "transparent", colours.shade
        icon = QIcon(self._picture(radius, ink))
        icon.addPixmap(self._picture(radius, colours.axis), QIcon.Mode.Disabled)
        self.setIcon(icon)
        self.setIconSize(QSize(2, 2) * radius)
        self.setStyleSheet(f"""
        QToolButton {{ border: none; border-radius: {side // 2}px; background: {fill} }}
        QToolButton:hover {{ background: {hovered} }}
        QToolButton:focus {{ border: {max(2, self.theme.px(3))}px solid {colours.accent} }}
        """)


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
        """Paint as Qt does, but with an ellipsis where the text is too long, and our arrow."""
        style, option = self.style(), QStyleOptionComboBox()
        self.initStyleOption(option)
        room = style.subControlRect(
            QStyle.ComplexControl.CC_ComboBox, option, QStyle.SubControl.SC_ComboBoxEditField, self
        )
        text = self.currentText() or self.placeholderText()
        option.currentText = self.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, room.width()
        )
        centre = QPointF(self.width() - self.theme.px(22), self.height() / 2)
        with QPainter(self) as painter:
            style.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option, painter, self)
            style.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option, painter, self)
            _draw_icon(painter, "down", centre, self.theme.px(12), self.theme.colours.muted)
