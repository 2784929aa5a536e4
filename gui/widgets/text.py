"""Labels that fit their text to their room, and never read it as markup."""

import math
import re
from collections.abc import Collection
from typing import Literal

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from losslab.gui.widgets.theme import Themed, font, metrics, text_width

Size = Literal["small", "body", "large", "key"]
LEFT, CENTRE, RIGHT = (
    Qt.AlignmentFlag.AlignLeft,
    Qt.AlignmentFlag.AlignHCenter,
    Qt.AlignmentFlag.AlignRight,
)
_VARIABLE = re.compile(r"(?<![\w.])([vwxXysmrbcDeβηλ])(?!\w)")


def elided(text: str, size: int, width: float, bold: bool = False) -> str:
    return metrics(size, bold).elidedText(text, Qt.TextElideMode.ElideRight, width + 1)


def write(
    painter: QPainter, box: QRectF, text: str, size: int, colour: str,
    align: Qt.AlignmentFlag = LEFT, bold: bool = False,
) -> None:  # fmt: skip
    painter.setFont(font(size, bold))
    painter.setPen(QColor(colour))
    painter.drawText(
        box, int(align | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextDontClip), text
    )


class Text(QWidget, Themed):
    """A label that wraps, then shrinks, then is cut short, and never moves its neighbours.

    With `hug` it asks for the width of its text instead, for labels that seldom change.
    """

    def __init__(
        self, text: str = "", size: Size = "body", colour: str = "ink", *,
        bold: bool = False, align: Qt.AlignmentFlag = LEFT, hug: bool = False,
    ) -> None:  # fmt: skip
        super().__init__()
        self.text, self.colour, self.size_name = "", colour, size
        self.least: int | None = None  # a size to shrink to, in place of the theme's smallest
        self._bold, self.align, self._hug, self._widest = bold, align, hug, ""
        policy = QSizePolicy.Policy
        self.setSizePolicy(policy.Maximum if hug else policy.Ignored, policy.Preferred)
        self.show_text(text)

    def show_text(self, text: str, colour: str | None = None) -> None:
        """Set the text, and a colour that is named in the palette or given as #RRGGBB."""
        if (text, colour or self.colour) != (self.text, self.colour):
            self.text, self.colour = text, colour or self.colour
            self.setAccessibleName(text)
            self.update()
            if self._hug:
                self.updateGeometry()

    def reserve(self, widest: str) -> None:
        """Hold the width of this text from now on, for a number that changes during play."""
        if widest != self._widest:
            self._widest, self._hug = widest, False
            self.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
            self.updateGeometry()

    def _full_size(self) -> int:
        return int(getattr(self.theme, self.size_name))

    def sizeHint(self) -> QSize:
        size = self._full_size()
        text = re.sub(r"\d", "4", self._widest) or self.text  # 4 is the font's widest digit
        return QSize(text_width(text, size, self._bold) + 2, round(1.25 * size))

    def height_for(self, width: int) -> int:
        """Return the height that shows all of the text at full size."""
        room, flags = QRectF(0, 0, width, 1e6), self._wrapping(width, self._full_size())
        return math.ceil(
            metrics(self._full_size(), self._bold).boundingRect(room, flags, self.text).height()
        )

    def _wrapping(self, width: int, size: int) -> Qt.TextFlag:
        """Wrap between words, or anywhere if a word that must be shown is wider than the line."""
        words = self.text.split() if self.least else ()
        too_wide = any(text_width(word, size, self._bold) > width for word in words)
        return Qt.TextFlag.TextWrapAnywhere if too_wide else Qt.TextFlag.TextWordWrap

    def fitting(self) -> tuple[int, bool]:
        """Return the size it is drawn at, and whether all of it shows."""
        room, smallest = QRectF(self.rect()), self.least or self.theme.smallest
        for size in range(max(smallest, self._full_size()), smallest - 1, -1):
            needed = metrics(size, self._bold).boundingRect(
                room, self._wrapping(self.width(), size), self.text
            )
            if needed.width() <= room.width() + 1 and needed.height() <= room.height() + 2:
                return size, True
        return smallest, not self.text

    def paintEvent(self, event: QPaintEvent) -> None:
        size, whole = self.fitting()
        text = (
            self.text
            if whole
            else elided(" ".join(self.text.split()), size, self.width(), self._bold)
        )
        flags = (
            self.align
            | Qt.AlignmentFlag.AlignVCenter
            | (self._wrapping(self.width(), size) if whole else 0)
        )
        with QPainter(self) as painter:
            painter.setFont(font(size, self._bold))
            painter.setPen(QColor(getattr(self.theme.colours, self.colour, self.colour)))
            painter.drawText(QRectF(self.rect()), int(flags), text)


class UprightText(Text):
    """One line that reads from the bottom to the top, as beside a y axis."""

    def __init__(self) -> None:
        super().__init__(size="small", colour="muted")
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)

    def sizeHint(self) -> QSize:
        return super().sizeHint().transposed()

    def fitting(self) -> tuple[int, bool]:
        return self._full_size(), text_width(self.text, self._full_size()) <= self.height()

    def paintEvent(self, event: QPaintEvent) -> None:
        size, box = self._full_size(), QRectF(-self.height(), 0, self.height(), self.width())
        with QPainter(self) as painter:
            painter.rotate(-90)
            write(
                painter,
                box,
                elided(self.text, size, box.width()),
                size,
                self.theme.colours.muted,
                CENTRE,
            )


class Equation(Text):
    """A formula with its variables in italics, optionally on a tinted plate."""

    pressed = Signal(str)  # one of `editable`

    def __init__(self, plate: bool = False) -> None:
        super().__init__(size="large", hug=True)
        self.editable: Collection[str] = ()  # the variables that a click can change
        self.setMouseTracking(True)
        self._plate = plate

    def _pieces(self, size: int) -> list[tuple[str, bool, float]]:
        pieces = (
            (piece, bool(index % 2)) for index, piece in enumerate(_VARIABLE.split(self.text))
        )
        return [
            (text, italic, metrics(size, False, italic).horizontalAdvance(text))
            for text, italic in pieces
        ]

    def _editable_at(self, x: float) -> str | None:
        """Return the editable variable at x, or just beside it, since a letter is narrow."""
        left, slack = float(self._inset()), self._full_size() / 4
        for text, _, width in self._pieces(self.fitting()[0]):
            if text in self.editable and left - slack <= x <= left + width + slack:
                return text
            left += width
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over = self._editable_at(event.position().x()) is not None
        self.setCursor(Qt.CursorShape.PointingHandCursor if over else Qt.CursorShape.ArrowCursor)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if variable := self._editable_at(event.position().x()):
            self.pressed.emit(variable)
        else:
            event.ignore()

    def _inset(self) -> int:
        return self.theme.px(18) if self._plate else 0

    def width_at(self, size: int) -> int:
        return round(sum(width for _, _, width in self._pieces(size))) + 2 * self._inset() + 4

    def sizeHint(self) -> QSize:
        return QSize(self.width_at(self._full_size()), round(1.5 * self._full_size()))

    def minimumSizeHint(self) -> QSize:
        return QSize(self.width_at(self.theme.small), 0)

    def fitting(self) -> tuple[int, bool]:
        """Return the size at which it fits on one line, and whether it does."""
        sizes = range(self._full_size(), self.theme.small - 1, -1)
        fits = next((size for size in sizes if self.width_at(size) <= self.width()), None)
        return fits or self.theme.small, fits is not None

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, size = self.theme, self.fitting()[0]
        colour = getattr(theme.colours, self.colour, self.colour)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._plate:
                painter.setPen(Qt.PenStyle.NoPen)  # an outline would make it look like a button
                painter.setBrush(QColor(theme.tint(colour)))
                edge = theme.px(2)
                painter.drawRoundedRect(
                    self.rect().adjusted(edge, edge, -edge, -edge), theme.px(9), theme.px(9)
                )
            painter.setPen(QColor(colour))
            x, baseline = float(self._inset()), (self.height() + metrics(size).capHeight()) / 2 - 1
            for text, italic, width in self._pieces(size):
                painter.setFont(font(size, False, italic))
                painter.drawText(QPointF(x, baseline), text)
                x += width
