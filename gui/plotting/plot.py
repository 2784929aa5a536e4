"""The base of every plot: a ViewBox with two axes, redrawn from each Frame."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPixmapCache, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QGraphicsScene, QGraphicsSimpleTextItem, QGraphicsView, QSizePolicy

from losslab.core.scenes.frame import Frame
from losslab.core.scenes.view import Bounds
from losslab.gui.plotting.axis import Axis, Ticks
from losslab.gui.plotting.canvas import Canvas, place_text
from losslab.gui.plotting.items import Items
from losslab.gui.plotting.mapping import Mapping, Units
from losslab.gui.plotting.pointer import PointerView
from losslab.gui.plotting.vectors import paint_items
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.text import CENTRE, elided
from losslab.gui.widgets.theme import Themed

_CACHE_KILOBYTES = 200_000  # at Qt's 10 MB, the items that hold still would push each other out


@dataclass(frozen=True)
class Axes:
    bounds: Bounds
    x_ticks: Ticks | float | None = None  # the ticks themselves, or their step; None finds a step
    y_ticks: Ticks | float | None = None
    x_title: str = ""
    y_title: str = ""
    square: bool = False  # widen the bounds until a unit is as long across as up
    numbered: bool = True
    heading: int = 0  # lines kept free above the plot


class Heading(NamedTuple):
    """A piece of text above a plot."""

    box: QRectF
    text: str
    colour: str
    align: Qt.AlignmentFlag
    bold: bool = True


class Plot(PointerView, Themed):
    """A plot. Subclasses give `axes` and `fill`, and the pointer methods that they need."""

    def __init__(self, name: str, intents: Intents) -> None:
        super().__init__()
        QPixmapCache.setCacheLimit(_CACHE_KILOBYTES)
        self.intents = intents
        self.frame: Frame | None = None
        self.mapping = Mapping(QRectF(0, 0, 1, 1), Bounds(0, 1, 0, 1))
        self._axes: Axes | None = None
        self._stale = False
        self.view_box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self._x_axis, self._y_axis = Axis("bottom"), Axis("left")
        for item in (self._x_axis, self._y_axis, self.view_box):
            self.addItem(item)
        self.view_box.setZValue(1)
        self._inside = Items(lambda item: self.view_box.addItem(item, ignoreBounds=True))
        self._around = Items(self.addItem)
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        # Asking each item what it has touched costs more than repainting the box.
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.NoViewportUpdate)
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)  # a flat colour needs no pixmap
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAcceptDrops(False)  # a dropped file is for the window
        self.viewport().setAcceptDrops(False)
        self.viewport().setAutoFillBackground(False)  # every pixel is painted anyway
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)

    def axes(self, frame: Frame) -> Axes:
        raise NotImplementedError

    def fill(self, canvas: Canvas, frame: Frame) -> None:
        raise NotImplementedError

    def heading(self, frame: Frame, box: QRectF) -> list[Heading]:
        """Return the text for the lines that `Axes.heading` keeps free. `box` is the first."""
        return []

    def draw(self, frame: Frame) -> None:
        self.frame = frame
        axes = self.axes(frame)
        if axes != self._axes:
            self._lay_out(axes)
        self.redraw()

    def redraw(self) -> None:
        """Ask for a repaint. The items are set then, however many frames come before it."""
        self._stale = True
        box = self.mapping.area.toRect().adjusted(0, 0, 1, 1)
        self.viewport().update(box)
        if self._axes and self._axes.heading:
            self.viewport().update(0, 0, self.width(), box.top())

    def restyle(self) -> None:
        self.setBackground(self.theme.colours.card)
        for axis in (self._x_axis, self._y_axis):
            axis.restyle(self.theme)
        self._fit_to_size()

    def _fit_to_size(self) -> None:
        if getattr(self, "frame", None) is not None:  # pyqtgraph resizes while it constructs
            self._lay_out(self.axes(self.frame))  # type: ignore[arg-type]

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 1)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        self._fit_to_size()

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange:
            self._fit_to_size()  # pyqtgraph's pens are in the screen's own pixels
        return bool(super().event(event))

    def _lay_out(self, axes: Axes) -> None:
        self._axes, self._stale, theme, size = axes, True, self.theme, self.theme.small
        top = round(size * (0.45 + 1.25 * axes.heading if axes.heading else 0.6))
        bottom = round(size * 0.4)
        if axes.numbered:
            bottom = round(size * (3.05 if axes.x_title else 1.85))
        height, left = max(8, self.height() - top - bottom), round(size * 0.5)
        # The range depends on the width, and the width on the labels, so it takes two rounds.
        area, right = QRectF(left, top, max(8, self.width() - 2 * left), height), left
        for _ in range(2 if axes.numbered else 0):
            bounds = self._show(axes, area).bounds
            widest = self._y_axis.span(bounds.bottom, bounds.top, height, axes.y_ticks)
            left = max(widest, round(size * 1.3)) + theme.px(14)
            if axes.y_title:
                left += round(size * 1.4)
            if isinstance(axes.x_ticks, tuple):
                last = self._x_axis.span(bounds.left, bounds.right, area.width(), axes.x_ticks)
                right = max(right, last // 2 + size // 3)
            area = QRectF(left, top, max(8, self.width() - left - right), height)
        self.mapping = self._show(axes, area)
        bounds, under = self.mapping.bounds, self.height() - area.bottom()
        for axis in (self._x_axis, self._y_axis):
            axis.setVisible(axes.numbered)  # first, since a hidden axis refuses any size
        self._x_axis.span(bounds.left, bounds.right, area.width(), axes.x_ticks)
        self._y_axis.span(bounds.bottom, bounds.top, height, axes.y_ticks)
        self._x_axis.place(
            QRectF(left, area.bottom(), area.width(), under),
            QRectF(0, area.bottom() - 2, self.width(), under + 2),
        )
        self._y_axis.place(
            QRectF(0, top, left, height), QRectF(0, -size, left + 2, self.height() + size)
        )
        self.viewport().update()

    def _show(self, axes: Axes, area: QRectF) -> Mapping:
        box, units = self.view_box, Units.suiting(axes.bounds)
        across, up = units.of([axes.bounds[::2], axes.bounds[1::2]]).T.tolist()
        box.setAspectLocked(axes.square, units.size[0] / units.size[1])
        box.setGeometry(area)
        box.setRange(xRange=across, yRange=up)
        return Mapping(area, units.bounds_of(box.viewRange()), units)

    def panned(self, grabbed: QPointF, to: QPointF) -> Bounds:
        """Return the bounds that put the spot at one pixel at another."""
        start, end = (self.view_box.mapSceneToView(at) for at in (grabbed, to))
        self.view_box.translateBy(start - end)
        return self._asked_for()

    def zoomed(self, wheel: QWheelEvent) -> Bounds:
        factor = 0.85 ** min(5, max(-5, wheel.angleDelta().y() / 120))
        self.view_box.scaleBy((factor, factor), self.view_box.mapSceneToView(wheel.position()))
        return self._asked_for()

    def _asked_for(self) -> Bounds:
        """Return the bounds that a pan or zoom led to, and undo it: only the scene moves a view."""
        assert self._axes is not None
        bounds = self.mapping.units.bounds_of(self.view_box.targetRange())
        self._show(self._axes, self.mapping.area)
        return bounds

    def _set_items(self) -> None:
        if not self._stale or self.frame is None or self._axes is None:
            return
        mapping, self._stale = self.mapping, False
        self.view_box.updateMatrix()
        density = 1.0 if self.theme.exporting else self.devicePixelRatioF()
        canvas = Canvas(
            mapping.area, mapping.bounds, mapping.units, self._inside, self.theme, density
        )
        for items in (self._inside, self._around):
            items.begin()
        self.view_box.setBackgroundColor(self.background(self.frame))
        self.fill(canvas, self.frame)
        self._write_around(self._axes, self.frame)
        for items in (self._inside, self._around):
            items.end()

    def background(self, frame: Frame) -> str:
        return self.theme.colours.card

    def _write_around(self, axes: Axes, frame: Frame) -> None:
        area, size, muted = self.mapping.area, self.theme.small, self.theme.colours.muted
        line = 1.3 * size
        for title, box, angle in (
            (axes.x_title, QRectF(area.left(), self.height() - line, area.width(), line), 0),
            (axes.y_title, QRectF(-area.bottom(), 0, area.height(), line), -90),
        ):
            if title:
                item = self._around.take(QGraphicsSimpleTextItem)
                text = elided(" ".join(title.splitlines()), size, box.width())
                corner = place_text(item, box, text, size, muted, CENTRE)
                item.setRotation(angle)
                item.setPos(QPointF(corner.y(), -corner.x()) if angle else corner)
        box = QRectF(size // 4, 0, area.right() - size // 4, round(line))
        for piece in self.heading(frame, box) if axes.heading else ():
            item = self._around.take(QGraphicsSimpleTextItem)
            item.setRotation(0)
            item.setPos(
                place_text(item, piece.box, piece.text, size, piece.colour, piece.align, piece.bold)
            )

    def paintEvent(self, event: Any) -> None:
        if not self.theme.exporting:  # a figure calls `paint_as_shapes`
            self._set_items()
            super().paintEvent(event)

    def paint_as_shapes(self, painter: QPainter) -> None:
        """Paint with no widget in between, since through one Qt misplaces an SVG's clipping."""
        self._set_items()
        density = 1.0 if self.theme.exporting else self.devicePixelRatioF()
        axes = [axis for axis in (self._x_axis, self._y_axis) if axis.isVisible()]
        painter.fillRect(self.rect(), self.theme.colours.card)
        paint_items(painter, [*axes, *self._around.shown], density)
        painter.setClipRect(self.mapping.area)
        painter.fillRect(self.mapping.area, self.view_box.background.brush())
        paint_items(painter, self._inside.shown, density)

    def within_reach(self, at: QPointF) -> bool:
        return self.frame is not None and self.mapping.area.contains(at)
