"""A table that sizes its type, rows and columns to its room."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from losslab.gui.widgets.text import LEFT, RIGHT, write
from losslab.gui.widgets.theme import Themed, text_width

LINE = 1.3  # the least height of a row, in font sizes


class TextCell(NamedTuple):
    text: str = ""
    colour: str = ""  # ink, if empty
    bold: bool = False
    align: Qt.AlignmentFlag = RIGHT
    span: int = 1
    room_for: str = ""  # the widest text it is likely to hold, so that columns stay still
    fill: str = ""


class TextRow(NamedTuple):
    cells: list[TextCell]
    fill: str = ""


def column_widths(rows: list[TextRow], size: int) -> list[float]:
    widths = [0.0] * max(sum(cell.span for cell in row.cells) for row in rows)
    # Single cells first; a cell that spans then widens its first column only if it must.
    for spanning in (False, True):
        for row in rows:
            column = 0
            for cell in row.cells:
                if (cell.span > 1) == spanning:
                    needed = max(
                        text_width(text, size, cell.bold) for text in (cell.text, cell.room_for)
                    )
                    widths[column] += max(
                        0, needed + 0.7 * size - sum(widths[column : column + cell.span])
                    )
                column += cell.span
    return widths


def cells_in(
    box: QRectF, rows: list[TextRow], widths: list[float], size: int
) -> Iterator[tuple[QRectF, TextCell]]:
    """Yield each cell, with the room for its text."""
    height, spare = box.height() / len(rows), (box.width() - sum(widths)) / len(widths)
    for index, row in enumerate(rows):
        left, top, column = box.left(), box.top() + index * height, 0
        for cell in row.cells:
            width = sum(widths[column : column + cell.span]) + spare * cell.span
            yield QRectF(left + 0.35 * size, top, width - 0.7 * size, height), cell
            left, column = left + width, column + cell.span


def note(text: str, colour: str, span: int) -> TextRow:
    return TextRow([TextCell(text, colour, align=LEFT, span=span)])


class TextTable(QWidget, Themed):
    clicked = Signal(int, int)  # a row, and a position among its cells

    def __init__(self, name: str, tallest_row: float = 1.9) -> None:
        super().__init__()
        self.tallest_row = tallest_row  # in font sizes
        self.rows: list[TextRow] = []
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def show_rows(self, rows: list[TextRow]) -> None:
        if rows != self.rows:
            self.rows = rows
            self.update()

    def fitting(self) -> tuple[int, list[float]]:
        """Return the font size and the column widths. Figures shrink, and are never cut."""
        full = self.theme.body
        widths = column_widths(self.rows, full)
        size = max(
            5,
            min(
                full,
                int(full * self.width() / sum(widths)),
                int(self.height() / len(self.rows) / LINE),
            ),
        )
        return size, [width * size / full for width in widths]

    def _row_height(self) -> float:
        return min(self.height() / len(self.rows), self.theme.body * self.tallest_row)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.rows:
            return
        (size, widths), height = self.fitting(), self._row_height()
        box, ink = QRectF(0, 0, self.width(), height * len(self.rows)), self.theme.colours.ink
        with QPainter(self) as painter:
            for index, row in enumerate(self.rows):
                if row.fill:
                    painter.fillRect(QRectF(0, index * height, box.width(), height), row.fill)
            for room, cell in cells_in(box, self.rows, widths, size):
                if cell.fill:
                    painter.fillRect(room.adjusted(-0.3 * size, 1, 0.3 * size, -1), cell.fill)
                write(painter, room, cell.text, size, cell.colour or ink, cell.align, cell.bold)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at, box = event.position(), QRectF(self.rect())
        # While one button is held, a second is reported here wherever the pointer has gone.
        if not (self.rows and box.contains(at)):
            return
        (size, widths), row = self.fitting(), int(at.y() / self._row_height())
        if row < len(self.rows):
            cells = cells_in(box, self.rows[row : row + 1], widths, size)
            self.clicked.emit(row, sum(room.right() + 0.35 * size < at.x() for room, _ in cells))
