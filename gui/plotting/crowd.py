"""Thousands of points are drawn as one picture.

A ScatterPlotItem for each class would bury one class under the other, and is slow at this size.
"""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPixmap

from losslab.core.support.arrays import Floats, Indices
from losslab.gui.plotting.symbols import Symbol

CROWD = 2000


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
