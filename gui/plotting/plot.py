"""A pyqtgraph view with two axes, whose contents are painted afresh from each Frame.

Painting keeps no items in step with the Frame, so a picture cannot depend on the ones before it.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QRegion, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QGraphicsView, QSizePolicy

from losslab.core.i18n.language import number, whole
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.scene import Bounds
from losslab.gui.plotting.sketch import Mapping, Sketch
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.text import CENTRE, elided, write
from losslab.gui.widgets.theme import Themed, font, pen, text_width

Ticks = tuple[tuple[float, str], ...]


def round_step(at_least: float) -> float:
    """The next of 1, 2, 5, 10, 20, ... at any power of ten."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(
        power * factor for factor in (1, 2, 5, 10) if power * factor >= at_least * (1 - 1e-9)
    )


def even_ticks(low: float, high: float, most: float, whole_numbers: bool = False) -> Ticks:
    step = round_step(max((high - low) / max(most, 2.5), float(whole_numbers)))
    counts = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    digits = max(3, len(str(max(map(abs, counts), default=0))) + 1)
    return tuple((count * step, number(count * step, digits)) for count in counts)


def epoch_ticks(last: int) -> list[tuple[int, str]]:
    """0, 1, 10, 100, ... and the last epoch, for an axis in ln(1 + epoch)."""
    powers = [10**power for power in range(6) if math.log1p(10**power) < 0.87 * math.log1p(last)]
    return [(epoch, whole(epoch)) for epoch in (0, *powers, last)]


@dataclass(frozen=True)
class Axes:
    bounds: Bounds
    x_ticks: Ticks | None = None  # None spaces them evenly
    y_ticks: Ticks | None = None
    x_title: str = ""
    y_title: str = ""
    square: bool = False  # widen the bounds until a unit is as long across as up
    show_x: bool = True
    show_y: bool = True
    heading: bool = False  # keep a line free above the plot


class _Axis(pg.AxisItem):  # type: ignore[misc]
    def boundingRect(self) -> QRectF:
        # AxisItem leaves out any label that strays beyond this, as a wide last one does.
        return QRectF(self.mapRectFromParent(self.geometry())).adjusted(-200, -200, 200, 200)

    def paint(self, painter: QPainter, *_: Any) -> None:
        # AxisItem records a QPicture, which comes out at the wrong size in SVG and PDF.
        specs = self.generateDrawSpecs(painter)
        if specs is not None:
            self.drawPicture(painter, *specs)


class Plot(pg.GraphicsView, Themed):  # type: ignore[misc]
    """Subclasses give `axes` and `sketch`, and any of the pointer methods that they need."""

    def __init__(self, name: str, intents: Intents) -> None:
        super().__init__(background=None)
        self.intents = intents
        self.frame: Frame | None = None
        self.mapping = Mapping(QRectF(0, 0, 1, 1), Bounds(0, 1, 0, 1))
        self._axes: Axes | None = None
        self._layers: dict[str, tuple[Hashable, QImage]] = {}
        self._press: QPointF | None = None
        self._dragging = False
        self._x_axis, self._y_axis = _Axis("bottom"), _Axis("left")
        for axis in (self._x_axis, self._y_axis):
            self.addItem(axis)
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

    def sketch(self, sketch: Sketch, frame: Frame) -> None:
        raise NotImplementedError

    def draw(self, frame: Frame) -> None:
        self.frame = frame
        axes = self.axes(frame)
        if axes != self._axes:
            self._axes = axes
            self._lay_out()
        else:
            # Leaving the axes out of the repaint saves a third of a frame.
            self.viewport().update(self._live_region())

    def _heading_box(self) -> QRectF:
        size = self.theme.small
        return QRectF(size // 4, 0, self.mapping.area.right() - size // 4, round(size * 1.3))

    def _live_region(self) -> QRegion:
        region = QRegion(self.mapping.area.toRect())
        return (
            region.united(self._heading_box().toRect())
            if self._axes and self._axes.heading
            else region
        )

    def restyle(self) -> None:
        theme = self.theme
        self.setBackground(theme.colours.card)
        for axis in (self._x_axis, self._y_axis):
            axis.setPen(pen(theme.colours.axis, theme.hairline))
            axis.setTextPen(pen(theme.colours.muted, 1))
            axis.setStyle(
                tickFont=font(theme.small), tickLength=theme.px(7), tickTextOffset=theme.px(4),
                tickAlpha=255,
                hideOverlappingLabels=False, autoExpandTextSpace=False, autoReduceTextSpace=False,
            )  # fmt: skip
        self._fit_to_size()

    def _fit_to_size(self) -> None:
        if self.frame is not None:
            self._axes = self.axes(self.frame)
            self._lay_out()

    def minimumSizeHint(self) -> QSize:
        return QSize(1, 1)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if getattr(self, "frame", None) is not None:  # pyqtgraph also calls this while constructing
            self._fit_to_size()

    def _lay_out(self) -> None:
        axes, theme, size = self._axes, self.theme, self.theme.small
        assert axes is not None
        top = round(size * (1.7 if axes.heading else 0.6))
        bottom = round(size * (1.75 * axes.show_x + 1.2 * bool(axes.x_title) + 0.1))
        if not axes.show_x:
            bottom = round(size * 0.4)
        height, left, right = (
            max(8, self.height() - top - bottom),
            round(size * 0.5),
            round(size * 0.5),
        )
        # The ticks depend on the width, and the width on their labels, so it takes two rounds.
        for _ in range(2):
            area = QRectF(left, top, max(8, self.width() - left - right), height)
            bounds = _squared(axes.bounds, area) if axes.square else axes.bounds
            y_ticks = axes.y_ticks or even_ticks(
                bounds.bottom, bounds.top, max(height / (size * 3), min(4, height / (size * 1.8)))
            )
            widest = max((text_width(text, size) for _, text in y_ticks), default=0)
            left = (
                max(widest, round(size * 1.3))
                + theme.px(14)
                + round(size * 1.4 * bool(axes.y_title))
            )
            left = left if axes.show_y else round(size * 0.5)
            if axes.x_ticks:
                right = max(right, text_width(axes.x_ticks[-1][1], size) // 2 + size // 3)
        area = QRectF(left, top, max(8, self.width() - left - right), height)
        bounds = _squared(axes.bounds, area) if axes.square else axes.bounds
        self.mapping = Mapping(area, bounds)
        self._place_axis(self._x_axis, axes.x_ticks or self._x_ticks(), axes.show_x)
        self._place_axis(self._y_axis, y_ticks, axes.show_y)
        self.viewport().update()

    def _x_ticks(self) -> Ticks:
        area, bounds, size = self.mapping.area, self.mapping.bounds, self.theme.small
        ticks = even_ticks(bounds.left, bounds.right, area.width() / (size * 3))
        widest = max((text_width(text, size) for _, text in ticks), default=0)
        ticks = even_ticks(
            bounds.left, bounds.right, area.width() / max(size * 3, widest + 1.5 * size)
        )
        return tuple(
            (x, text)
            for x, text in ticks
            if self.mapping.pixel(x, 0).x() + text_width(text, size) / 2 <= self.width()
        )

    def _place_axis(self, axis: _Axis, ticks: Ticks, shown: bool) -> None:
        area, bounds = self.mapping.area, self.mapping.bounds
        axis.setVisible(shown)  # first, since a hidden axis refuses any size
        if axis is self._x_axis:
            low, high = bounds.left, bounds.right
            axis.setHeight(self.height() - area.bottom())
            axis.setGeometry(
                area.left(), area.bottom(), area.width(), self.height() - area.bottom()
            )
        else:
            low, high = bounds.bottom, bounds.top
            axis.setWidth(area.left())
            axis.setGeometry(0, area.top(), area.left(), area.height())
        axis.setRange(0, 1)  # shares of the bounds, which suit coordinates of any size
        axis.setTicks(
            [[((at - low) / (high - low), text) for at, text in ticks if low <= at <= high]]
        )

    def paintEvent(self, event: Any) -> None:
        if self.theme.exporting:
            return  # the figure calls `paint_whole`
        inside_only = event.region().subtracted(self._live_region()).isEmpty()
        if not inside_only:
            super().paintEvent(event)
        with QPainter(self.viewport()) as painter:
            if not inside_only:
                self._paint_titles(painter)
            self._paint_inside(painter)

    def paint_whole(self, painter: QPainter) -> None:
        """Paint with no widget in between: through one, Qt misplaces the clipping in an SVG."""
        painter.fillRect(self.rect(), self.theme.colours.card)
        for axis in (self._x_axis, self._y_axis):
            if axis.isVisible():
                painter.save()
                painter.translate(axis.pos())
                axis.paint(painter)
                painter.restore()
        self._paint_titles(painter)
        self._paint_inside(painter)

    def _paint_titles(self, painter: QPainter) -> None:
        if self._axes is None:
            return
        area, size, colour = self.mapping.area, self.theme.small, self.theme.colours.muted
        box = QRectF(area.left(), self.height() - 1.3 * size, area.width(), 1.3 * size)
        write(painter, box, elided(self._axes.x_title, size, box.width()), size, colour, CENTRE)
        painter.save()
        painter.rotate(-90)
        box = QRectF(-area.bottom(), 0, area.height(), 1.3 * size)
        write(painter, box, elided(self._axes.y_title, size, box.width()), size, colour, CENTRE)
        painter.restore()

    def _paint_inside(self, painter: QPainter) -> None:
        if self.frame is None or self._axes is None:
            return
        area, bounds = self.mapping.area, self.mapping.bounds
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._axes.heading:
            painter.fillRect(self._heading_box(), self.theme.colours.card)
            self.paint_heading(painter, self._heading_box())
        painter.setClipRect(area)
        self.sketch(Sketch(area, bounds, painter, self.theme, self._layers), self.frame)

    def paint_heading(self, painter: QPainter, box: QRectF) -> None:
        """Fill the line that `Axes.heading` keeps free."""

    def clicked(self, at: QPointF) -> None:
        """The left button went down and up without moving."""

    def begin_drag(self, at: QPointF) -> None:
        """`at` is where the button went down."""

    def dragged(self, to: QPointF) -> None:
        """Called after `begin_drag` for each move."""

    def end_drag(self) -> None:
        """The button came up."""

    def hovered(self, at: QPointF | None) -> None:
        """None when the pointer is outside the plot."""

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.let_go()
            if self.frame is not None and self.mapping.area.contains(event.position()):
                self._press = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at = event.position()
        if self._press is None:
            self.hovered(at if self.frame and self.mapping.area.contains(at) else None)
            return
        if (
            not self._dragging
            and (at - self._press).manhattanLength() >= QApplication.startDragDistance() / 2
        ):
            self._dragging = True
            self.begin_drag(self._press)
        if self._dragging:
            self.dragged(at)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            click = None if self._dragging else self._press
            self.let_go()
            if click is not None:
                self.clicked(click)

    def let_go(self) -> None:
        dragging, self._dragging, self._press = self._dragging, False, None
        if dragging:
            self.end_drag()

    def hideEvent(self, event: Any) -> None:
        self.let_go()  # a hidden widget never hears the button come up
        self._layers.clear()
        super().hideEvent(event)

    def leaveEvent(self, event: Any) -> None:
        self.hovered(None)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def _squared(bounds: Bounds, area: QRectF) -> Bounds:
    per_pixel = max(bounds.width / area.width(), bounds.height / area.height())
    across = (per_pixel * area.width() - bounds.width) / 2
    up = (per_pixel * area.height() - bounds.height) / 2
    return Bounds(bounds.left - across, bounds.right + across, bounds.bottom - up, bounds.top + up)
