"""Painting a plot's items as shapes that every SVG and PDF reader agrees on.

pyqtgraph's SVG exporter fails on closed paths. Rendering the scene writes hairline-scaled pens,
and an AxisItem's recorded picture at the wrong size.
"""

from collections.abc import Iterable
from typing import Any

import pyqtgraph as pg
from PySide6.QtGui import QPainter, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QGraphicsItem, QGraphicsPathItem, QStyleOptionGraphicsItem


def paint_items(painter: QPainter, items: Iterable[Any], density: float) -> None:
    """Paint the items with a painter whose coordinates are the plot's pixels."""
    for item in items:
        painter.save()
        to_pixels = QGraphicsItem.deviceTransform(item, QTransform())
        if isinstance(item, pg.PlotCurveItem):
            _paint_curve(painter, item, to_pixels, density)
        elif type(item) is QGraphicsPathItem:
            painter.fillPath(to_pixels.map(item.path()), item.brush())
        else:
            painter.setTransform(to_pixels, combine=True)
            _paint_in_place(painter, item)
        painter.restore()


def _paint_curve(painter: QPainter, curve: Any, to_pixels: QTransform, density: float) -> None:
    line = QPen(curve.opts["pen"])
    line.setCosmetic(False)
    line.setWidthF(line.widthF() / density)
    painter.setPen(line)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    # A curve that the screen draws segment by segment would take many times the room in a file.
    stretches: list[QPolygonF] = []
    for piece in curve.getPath().toSubpathPolygons(to_pixels):
        if stretches and stretches[-1].last() == piece.first():
            stretches[-1].append(piece.mid(1))
        else:
            stretches.append(piece)
    for stretch in stretches:
        painter.drawPolyline(stretch)


def _paint_in_place(painter: QPainter, item: Any) -> None:
    if isinstance(item, pg.AxisItem):
        if specs := item.generateDrawSpecs(painter):
            item.drawPicture(painter, *specs)
    elif isinstance(item, pg.ScatterPlotItem):
        item.setExportMode(True)
        item.paint(painter, None, None)
        item.setExportMode(False)
    else:
        item.paint(painter, QStyleOptionGraphicsItem(), None)
