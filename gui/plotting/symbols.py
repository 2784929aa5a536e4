"""Markers for points. Each class has a shape, so colour is never the only cue."""

import math
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import (
    QBrush,
    QColor,
    QImage,
    QPainter,
    QPainterPath,
    QPen,
    QPixmap,
    QPolygonF,
    QTransform,
)

from losslab.core.support.arrays import Floats, Indices
from losslab.gui.widgets.theme import Theme, faded, mixed, pen

# More points than this are one picture: a ScatterPlotItem for each class would bury the others.
CROWD = 2000
_Corners = Iterable[tuple[float, float]]
# A ScatterPlotItem knows a pen or a brush by its identity, and draws each new one afresh.
_remembered = lru_cache(maxsize=256)


class Symbol(NamedTuple):
    """A path in the unit square, that square's side in pixels, and its colours."""

    path: QPainterPath
    size: int
    pen: QPen
    brush: QBrush

    def paint(self, painter: QPainter, at: QPointF) -> None:
        painter.save()
        painter.translate(at)
        pg.graphicsItems.ScatterPlotItem.drawSymbol(painter, *self)
        painter.restore()


def _symbol(
    shape: QPainterPath,
    fill: str | QColor | None,
    edge: str | QColor | None = None,
    width: float = 0,
    dashed: bool = False,
) -> Symbol:
    """Make a symbol whose pen scales with its path, to follow any screen density or export."""
    size = 2 * math.ceil(max(map(abs, shape.boundingRect().getCoords())) + width / 2) + 1  # type: ignore[call-overload]
    return Symbol(
        QTransform.fromScale(1 / size, 1 / size).map(shape),
        size,
        pen(edge, width / size, dashed) if edge else QPen(Qt.PenStyle.NoPen),
        QBrush(QColor(fill)) if fill else QBrush(),
    )


def _circle(radius: float) -> QPainterPath:
    path = QPainterPath()
    path.addEllipse(QPointF(), radius, radius)
    return path


def _polygons(radius: float, *outlines: _Corners) -> QPainterPath:
    path = QPainterPath()
    for corners in outlines:
        path.addPolygon(QPolygonF([QPointF(x, y) * radius for x, y in corners]))
        path.closeSubpath()
    return path


def _plus(reach: float, width: float, turn: complex = 1) -> _Corners:
    arm = (complex(width, -width), complex(reach, -width), complex(reach, width))
    corners = (corner * turn * 1j**quarter for quarter in range(4) for corner in arm)
    return [(corner.real, corner.imag) for corner in corners]


_CLASS_SHAPES: tuple[_Corners | None, ...] = (
    ((0, -1.25), (1.15, 0.78), (-1.15, 0.78)),
    None,  # a disc
    ((-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)),
    ((0, -1.25), (1.1, 0), (0, 1.25), (-1.1, 0)),
    _plus(1.15, 0.42),
    ((0, 1.25), (1.15, -0.78), (-1.15, -0.78)),
)


@_remembered
def point(theme: Theme, radius: float, label: float, hollow: bool = False) -> Symbol:
    """Return a class's marker. The first class's label is −1 of two classes, and 0 of more."""
    position, colours = max(0, int(label)), theme.colours
    corners, colour = _CLASS_SHAPES[position], colours.classes[position]
    shape = _polygons(radius, corners) if corners else _circle(radius)
    if hollow:
        return _symbol(shape, None, mixed(colours.card, colour, 0.7), max(1.0, radius / 4))
    return _symbol(shape, colour, colours.card if radius > 5 * theme.scale else None, radius / 6)


@_remembered
def cross(theme: Theme, radius: float | None = None, colour: str | None = None) -> Symbol:
    radius = radius or theme.px(20)
    shape = _polygons(radius, _plus(1, max(0.17, theme.line / radius), 1j**0.5))
    return _symbol(shape, colour or theme.colours.ink, theme.colours.card, theme.px(1.5))


@_remembered
def hoop(theme: Theme, radius: float, colour: str) -> Symbol:
    return _symbol(_circle(radius), theme.colours.card, colour, theme.line)


@_remembered
def ring(theme: Theme, radius: float, opacity: float = 1.0) -> Symbol:
    ink = faded(theme.colours.ink, opacity)
    return _symbol(_circle(radius), None, ink, max(theme.hairline, radius / 8))


def rings(theme: Theme, radius: float, pixels: Floats) -> list[Symbol]:
    """Return a ring for each place. Those that pile up are fainter, so the points show through."""
    places = pixels @ (1, 1j)
    piled = (np.abs(places[:, np.newaxis] - places) < 2 * radius).sum(axis=1)
    # In halving steps, so that there are few symbols to make.
    halvings = np.log2(piled / 2.5).clip(0, 4).round()
    return [ring(theme, radius, 0.5**count) for count in halvings.tolist()]


@_remembered
def pointer(theme: Theme, colour: str, way: int) -> Symbol:
    """Return a triangle that points up, or down where `way` is −1."""
    return _symbol(_polygons(theme.px(12), ((0, -way), (1, 0.7 * way), (-1, 0.7 * way))), colour)


@_remembered
def disc(theme: Theme, radius: float, fill: str | None, edge: str) -> Symbol:
    return _symbol(_circle(radius), fill, edge, theme.hairline if fill else theme.line)


@_remembered
def halo(theme: Theme, radius: float, colour: str, back: bool) -> Symbol:
    fill = faded(colour, 0.08 if back else 0.28)
    return _symbol(_circle(radius), fill, colour if back else None, theme.hairline, dashed=True)


@_remembered
def star(theme: Theme) -> Symbol:
    turns = [(turn * math.pi / 5, 0.45 if turn % 2 else 1) for turn in range(10)]
    corners = [(reach * math.sin(turn), -reach * math.cos(turn)) for turn, reach in turns]
    colours = theme.colours
    return _symbol(_polygons(theme.px(19), corners), colours.ink, colours.card, theme.px(2))


@_remembered
def arrowheads(theme: Theme, tip: float, length: float, *headings: tuple[float, float]) -> Symbol:
    """Return arrowheads whose tips are that far out. A negative length points them inwards."""
    base, side = tip - length, 0.62 * length
    heads = (
        (
            (x * tip, y * tip),
            (x * base - y * side, y * base + x * side),
            (x * base + y * side, y * base - x * side),
        )
        for x, y in headings
    )
    return _symbol(_polygons(1, *heads), theme.colours.ink)


def _stamp(symbol: Symbol, side: int, ratio: float) -> Indices:
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.scale(ratio, ratio)
        symbol.paint(painter, QPointF(side, side) / (2 * ratio))
    covered = np.frombuffer(image.constBits(), np.uint32) >> 24 > 110
    hollow = symbol.brush.style() == Qt.BrushStyle.NoBrush
    return np.asarray(covered * (symbol.pen if hollow else symbol.brush).color().rgba())


def crowd_picture(
    pixels: Floats, classes: Indices, symbols: list[Symbol], ratio: float
) -> tuple[QPixmap, QPointF]:
    """Return the picture, and the pixel of its top left corner."""
    side = round(max(symbol.size for symbol in symbols) * ratio)
    stamps = np.array([_stamp(symbol, side, ratio) for symbol in symbols])
    origin = np.floor(pixels.min(axis=0))
    columns, rows = ((pixels - origin) * ratio).round().astype(int).T
    canvas = np.zeros((rows.max() + side, columns.max() + side), np.uint32)
    # The last point on each pixel is the only one that would show.
    owner = np.full(canvas.size, -1, np.int8)
    owner[rows * canvas.shape[1] + columns] = classes
    corners = np.flatnonzero(owner >= 0)
    by_class = [corners[owner[corners] == each] for each in range(len(symbols))]
    # From the rim inwards, so that each pixel goes to its nearest point, whatever its class.
    spots = np.flatnonzero(stamps.any(axis=0))
    spots = spots[
        np.argsort(-np.hypot(spots // side - side / 2, spots % side - side / 2), kind="stable")
    ]
    for turn, spot in enumerate(spots):
        offset = spot // side * canvas.shape[1] + spot % side
        for each in np.roll(range(len(symbols)), turn):
            if stamps[each, spot]:
                canvas.ravel()[by_class[each] + offset] = stamps[each, spot]
    image = QImage(
        canvas.data, canvas.shape[1], canvas.shape[0], QImage.Format.Format_ARGB32_Premultiplied
    )
    image.setDevicePixelRatio(ratio)
    return QPixmap.fromImage(image.copy()), QPointF(*(origin - side / (2 * ratio)))


def uncovered(pixels: Floats, labels: Floats, radius: float) -> Indices:
    """Return the markers worth exporting, which no other of their class all but covers."""
    cells = np.column_stack([pixels // radius, labels])
    return np.sort(np.unique(cells, axis=0, return_index=True)[1])
