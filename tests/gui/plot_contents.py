"""This reads back what a plot's items hold, so that two plots can be compared without pixels."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtWidgets import (
    QAbstractGraphicsShapeItem,
    QGraphicsLineItem,
    QGraphicsPathItem,
    QGraphicsPixmapItem,
    QGraphicsSimpleTextItem,
)


def pairs(points):
    return np.array([(point.x(), point.y()) for point in points]).reshape(-1, 2)


def shape_of(item):
    """Return the item's points, in its own coordinates."""
    if isinstance(item, pg.PlotCurveItem | pg.ScatterPlotItem):
        return np.column_stack(item.getData())
    if isinstance(item, QGraphicsPathItem):
        path = QGraphicsPathItem.path(item)  # An ArrowItem hides that method.
        elements = map(path.elementAt, range(path.elementCount()))
        return np.array([(each.x, each.y) for each in elements]).reshape(-1, 2)
    if isinstance(item, QGraphicsLineItem):
        return pairs([item.line().p1(), item.line().p2()])
    if isinstance(item, pg.GraphicsWidget):
        return pairs([item.rect().topLeft(), item.rect().bottomRight()])
    return pairs([QPointF()])


def look_of(item):
    look = [type(item).__name__]
    if isinstance(item, QAbstractGraphicsShapeItem):
        look += [item.pen(), item.brush()]
    if isinstance(item, QGraphicsSimpleTextItem):
        look += [item.text(), item.font(), item.rotation()]
    elif isinstance(item, QGraphicsLineItem):
        look += [item.pen()]
    elif isinstance(item, QGraphicsPixmapItem):
        look += [item.pixmap().toImage()]
    elif isinstance(item, pg.PlotCurveItem):
        look += [item.opts["pen"]]
    elif isinstance(item, pg.ScatterPlotItem):
        look += [(spot.symbol(), spot.size(), spot.pen(), spot.brush()) for spot in item.points()]
    elif isinstance(item, pg.AxisItem):
        look += [f"{end:.9g}" for end in item.range]
    return look


def back_to_front(items):
    for item in sorted(items, key=lambda each: each.zValue()):
        if item.isVisible():
            yield item
            yield from back_to_front(item.childItems())


def contents_of(plot):
    """Return the look and the pixel positions of each visible item, from back to front."""
    plot.grab()  # Items are set when a plot is painted, and a drawer may be covering it.
    contents = []
    for item in back_to_front(each for each in plot.scene().items() if each.topLevelItem() is each):
        to = item.deviceTransform(plot.viewportTransform())
        turned = shape_of(item) @ [[to.m11(), to.m12()], [to.m21(), to.m22()]]
        contents.append((look_of(item), turned + np.array([to.dx(), to.dy()])))
    return contents


def assert_same_contents(plot, twin):
    shown, fresh = contents_of(plot), contents_of(twin)
    fault = f"{plot.accessibleName()} differs from a new plot"
    assert len(shown) == len(fresh), f"{fault}: {len(shown)} items against {len(fresh)}"
    for (look, places), (fresh_look, expected) in zip(shown, fresh, strict=True):
        assert look == fresh_look, f"{fault}: {look} against {fresh_look}"
        np.testing.assert_allclose(places, expected, 1e-6, 0.01, err_msg=f"{fault}: {look[0]}")
