"""Drawing in a ViewBox with stock items, in the theme's look."""

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QPainterPath, QPen
from PySide6.QtWidgets import (
    QGraphicsPathItem,
    QGraphicsSimpleTextItem,
)

from losslab.core.support.arrays import Floats
from losslab.gui.plotting import symbols
from losslab.gui.plotting.items import Items, PixelLine, PixelPath, PixelPicture, PixelText
from losslab.gui.plotting.mapping import Mapping
from losslab.gui.plotting.symbols import CROWD, Symbol, crowd_picture, uncovered
from losslab.gui.widgets.text import CENTRE, LEFT, RIGHT, elided
from losslab.gui.widgets.theme import Theme, faded, font, metrics, pen, text_width

_BREAK = np.full((1, 2), np.nan)
_NO_PEN = QPen(Qt.PenStyle.NoPen)


def place_text(
    item: QGraphicsSimpleTextItem, box: QRectF, text: str, size: int, colour: str,
    align: Qt.AlignmentFlag = LEFT, bold: bool = False,
) -> QPointF:  # fmt: skip
    """Give the item one line, and return the pixel where its corner belongs."""
    item.setFont(font(size, bold))
    item.setBrush(QColor(colour))
    item.setText(text)
    spare = box.width() - text_width(text, size, bold)
    left = box.left() + spare * {LEFT: 0, CENTRE: 0.5, RIGHT: 1}[align]
    return QPointF(round(left), round(box.center().y() - metrics(size, bold).height() / 2))


@dataclass(frozen=True)
class Canvas(Mapping):
    """A drawing surface. Arrays are in the plot's coordinates, and Qt's points are pixels."""

    items: Items = None  # type: ignore[assignment]
    theme: Theme = Theme()  # noqa: RUF009 (frozen)
    density: float = 1.0  # the screen's pixels in one of ours

    def still(self, name: str, key: Hashable, draw: Callable[[], object]) -> None:
        """Draw something that depends on `key` alone, and so need not be drawn on every frame."""
        place = (self.area.getRect(), self.bounds, self.units, self.theme, self.density)
        self.items.still(name, (key, place), draw)

    def _stroke(self, points: Floats, line: QPen, connect: str) -> None:
        line.setCosmetic(True)
        line.setWidthF(line.widthF() * self.density)
        item, (x, y) = self.items.take(pg.PlotCurveItem), self.for_items(points).T
        # Outlining one thick line that crosses itself is very slow; its segments are quick.
        item.setSegmentedLineMode("on" if connect == "pairs" else "off")
        item.setData(x, y, pen=line, connect=connect, antialias=True)

    def lines(
        self, lines: Iterable[ArrayLike], colour: str | QColor, width: float, dashed: bool = False
    ) -> None:
        """Draw polylines, broken where a value is undefined."""
        stretches = [np.asarray(line, dtype=float) for line in lines]
        if all(len(stretch) == 2 for stretch in stretches):
            for ends in stretches:
                self._straight(ends, pen(colour, width, dashed))
        else:
            parts = [part for stretch in stretches for part in (_BREAK, stretch)]
            self._stroke(np.concatenate(parts[1:]), pen(colour, width, dashed), "finite")

    def _straight(self, ends: Floats, line: QPen) -> None:
        """Draw a straight line in pixels and with square ends, which is six times as fast."""
        if line.style() == Qt.PenStyle.SolidLine:
            line.setCapStyle(Qt.PenCapStyle.SquareCap)
        corner, item = self.area.bottomLeft(), self.items.take(PixelLine)
        self._move(item, corner)
        item.setPen(line)
        item.setLine(*(self.pixels(ends) - (corner.x(), corner.y())).ravel().tolist())

    def segments(self, starts: Floats, ends: Floats, colour: str | QColor, width: float) -> None:
        if len(starts):
            self._stroke(np.hstack([starts, ends]).reshape(-1, 2), pen(colour, width), "pairs")

    def fill(self, outlines: Iterable[ArrayLike], colour: str | QColor) -> None:
        """Fill the outlines without smoothing, so that bands show no seams."""
        path = QPainterPath()
        for outline in outlines:
            path.addPath(pg.arrayToQPath(*self.for_items(outline).T, finiteCheck=False))
        item = self.items.take(QGraphicsPathItem)
        item.setPen(_NO_PEN)
        item.setBrush(QColor(colour))
        item.setPath(path)

    def marks(self, points: ArrayLike, marks: Symbol | Sequence[Symbol]) -> None:
        """Draw one symbol on all the points, or one on each."""
        x, y = self.for_items(np.reshape(points, (-1, 2))).T
        if len(x):
            parts = marks if isinstance(marks, Symbol) else map(list, zip(*marks, strict=True))
            path, size, edge, fill = parts
            self.items.take(pg.ScatterPlotItem).setData(
                antialias=True, x=x, y=y, symbol=path, size=size, pen=edge, brush=fill
            )

    def points(self, points: Floats, labels: Floats, radius: float, hollow: bool = False) -> None:
        shown = self.shows(points)
        points, labels = points[shown], labels[shown]
        present, kind = np.unique(labels, return_inverse=True)
        marks = [symbols.point(self.theme, radius, label, hollow) for label in present.tolist()]
        if len(points) > CROWD and not self.theme.exporting:
            picture, corner = crowd_picture(self.pixels(points), kind, marks, self.density)
            self._at_pixel(PixelPicture, corner).setPixmap(picture)
        elif len(points) > CROWD:
            kept = uncovered(self.pixels(points), labels, radius)
            self.marks(points[kept], [marks[each] for each in kind[kept]])
        else:
            for position in reversed(range(len(marks))):
                self.marks(points[kind == position], marks[position])

    def _at_pixel(self, make: Callable[[], Any], pixel: QPointF) -> Any:
        item = self.items.take(make)
        self._move(item, pixel)
        return item

    def _move(self, item: Any, pixel: QPointF) -> None:
        item.setPos(*self.units.of(self.point(pixel)))

    def arrow(self, tail: QPointF, tip: QPointF, colour: str, width: float) -> None:
        shaft = QLineF(tip, tail)
        self._at_pixel(pg.ArrowItem, tip).setStyle(
            angle=math.degrees(math.atan2(shaft.dy(), shaft.dx())),
            headLen=3 * width, headWidth=1.86 * width, baseAngle=0,
            tailLen=max(0.0, shaft.length() - 3 * width), tailWidth=width,
            pen=None, brush=colour,
        )  # fmt: skip

    def plate(self, box: QRectF, edge: str | None = None) -> None:
        path, radius = QPainterPath(), self.theme.px(8)
        path.addRoundedRect(QRectF(QPointF(), box.size()), radius, radius)
        item = self._at_pixel(PixelPath, box.topLeft())
        item.setPen(pen(edge, 1) if edge else _NO_PEN)
        item.setBrush(QBrush(faded(self.theme.colours.card, 0.95 if edge else 0.86)))
        item.setPath(path)

    def write(
        self, box: QRectF, text: str, size: int, colour: str,
        align: Qt.AlignmentFlag = LEFT, bold: bool = False,
    ) -> None:  # fmt: skip
        item = self.items.take(PixelText)
        self._move(item, place_text(item, box, text, size, colour, align, bold))

    def kept_inside(self, box: QRectF) -> QRectF:
        inset = self.theme.px(6)
        room = self.area.adjusted(inset, inset, -inset, -inset)
        x = max(room.left(), min(box.left(), room.right() - box.width()))
        y = max(room.top(), min(box.top(), room.bottom() - box.height()))
        return QRectF(x, y, box.width(), box.height())

    def label_box(self, text: str, centre: QPointF, bold: bool = False) -> QRectF:
        size, lines = self.theme.small, text.split("\n")
        width = min(
            self.area.width() - size / 2,
            max(text_width(line, size, bold) for line in lines) + size * 0.7,
        )
        box = QRectF(0, 0, width, size * (1.25 * len(lines) + 0.25))
        box.moveCenter(centre)
        return self.kept_inside(box)

    def label(
        self, text: str, centre: QPointF, colour: str, bold: bool = False, plate: bool = True
    ) -> None:
        box, size = self.label_box(text, centre, bold), self.theme.small
        if plate:
            self.plate(box)
        for index, line in enumerate(text.split("\n")):
            row = QRectF(
                box.left(), box.top() + size * (0.125 + 1.25 * index), box.width(), 1.25 * size
            )
            self.write(row, elided(line, size, box.width(), bold), size, colour, CENTRE, bold)
