"""The stock items that a canvas is made of, and the little that is changed in them."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import (
    QGraphicsItem,
    QGraphicsLineItem,
    QGraphicsPathItem,
    QGraphicsPixmapItem,
    QGraphicsSimpleTextItem,
)


def _upright(item: Any) -> Any:
    """Sized in pixels, whatever the ViewBox's scale."""
    item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemIgnoresTransformations)
    return item


class FillsTheBox:
    """Working out a snug rectangle for each moving item would take a sixth of a frame."""

    box: QRectF | None = None  # None for an item whose pixels are kept, where a snug one pays

    def boundingRect(self) -> Any:
        return super().boundingRect() if self.box is None else self.box  # type: ignore[misc]


class Curve(FillsTheBox, pg.PlotCurveItem):  # type: ignore[misc]
    pass


class Scatter(FillsTheBox, pg.ScatterPlotItem):  # type: ignore[misc]
    pass


def text() -> Any:
    return _upright(QGraphicsSimpleTextItem())


def plate() -> Any:
    return _upright(_SmoothPath())


def picture() -> Any:
    return _upright(QGraphicsPixmapItem())


def rule() -> Any:
    return _upright(_SmoothLine())


class _Smooth:
    """Qt's own items are smoothed only if the whole view is, and shaded regions must not be."""

    def paint(self, painter: QPainter, *rest: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        super().paint(painter, *rest)  # type: ignore[misc]


class _SmoothPath(_Smooth, QGraphicsPathItem):
    pass


class _SmoothLine(_Smooth, QGraphicsLineItem):
    pass
