"""Drawing in a plot's own coordinates."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import ArrayLike
from pyqtgraph.functions import create_qpolygonf, ndarray_from_qpolygonf
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF

from losslab.core.arrays import Floats, Mask
from losslab.core.scenes.scene import Bounds
from losslab.gui.plotting.markers import draw_markers
from losslab.gui.widgets.text import CENTRE, elided, write
from losslab.gui.widgets.theme import Theme, faded, pen, text_width

_FAR_PIXELS = 20_000  # Qt's rasteriser gives up beyond ±32,767


def _polygon(pixels: Floats) -> QPolygonF:
    polygon: QPolygonF = create_qpolygonf(len(pixels))
    if len(pixels):
        ndarray_from_qpolygonf(polygon)[:] = pixels
    return polygon


@dataclass(frozen=True)
class Mapping:
    """A bounds of the plane laid over a rectangle of pixels."""

    area: QRectF
    bounds: Bounds

    def _origin_and_scale(self) -> tuple[Floats, Floats]:
        scale = [self.area.width() / self.bounds.width, -self.area.height() / self.bounds.height]
        return np.array([self.area.left(), self.area.bottom()]), np.array(scale)

    def pixels(self, points: ArrayLike) -> Floats:
        origin, scale = self._origin_and_scale()
        with np.errstate(over="ignore"):
            offsets = (np.asarray(points, dtype=float) - self.bounds[::2]) * scale
        return np.asarray(np.clip(origin + offsets, -_FAR_PIXELS, _FAR_PIXELS))

    def pixel(self, x: float, y: float) -> QPointF:
        return QPointF(*self.pixels([x, y]))

    def point(self, pixel: QPointF) -> Floats:
        origin, scale = self._origin_and_scale()
        return np.asarray((np.array([pixel.x(), pixel.y()]) - origin) / scale + self.bounds[::2])

    def shows(self, points: Floats) -> Mask:
        bounds, (x, y) = self.bounds, points.T
        inside: Mask = (
            (x >= bounds.left) & (x <= bounds.right) & (y >= bounds.bottom) & (y <= bounds.top)
        )
        return inside


@dataclass(frozen=True)
class Sketch(Mapping):
    painter: QPainter
    theme: Theme
    layers: dict[str, tuple[Hashable, QImage]] = field(default_factory=dict)

    def layer(self, name: str, key: Hashable, draw: Callable[["Sketch"], None]) -> None:
        """Draw something that depends on `key` alone, from a picture kept while that holds."""
        if self.theme.exporting:
            draw(self)
            return
        ratio, box = self.painter.device().devicePixelRatioF(), self.area.toRect()
        key = (key, self.bounds, box.getRect(), self.theme, ratio)
        if name not in self.layers or self.layers[name][0] != key:
            image = QImage(box.size() * ratio, QImage.Format.Format_ARGB32_Premultiplied)
            image.setDevicePixelRatio(ratio)
            image.fill(0)
            with QPainter(image) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.translate(-box.topLeft())
                draw(replace(self, painter=painter))
            self.layers[name] = key, image
        self.painter.drawImage(box.topLeft(), self.layers[name][1])

    def lines(
        self, lines: Iterable[ArrayLike], colour: str | QColor, width: float, dashed: bool = False
    ) -> None:
        """Polylines, broken where a value is undefined."""
        self.painter.setPen(pen(colour, width, dashed))
        for line in lines:
            pixels = self.pixels(line)
            gaps = np.flatnonzero(np.isnan(pixels).any(axis=1))
            for first, last in zip([0, *(gaps + 1)], [*gaps, len(pixels)], strict=True):
                if last - first > 1:
                    self.painter.drawPolyline(_polygon(pixels[first:last]))

    def zigzag(self, points: Floats, colour: str, width: float) -> None:
        """Segment by segment, since outlining one thick line that crosses itself is very slow."""
        pixels = self.pixels(points)
        ends = np.hstack([pixels[:-1], pixels[1:]]).tolist()
        self.painter.setPen(pen(colour, width))
        self.painter.drawLines([QLineF(*segment) for segment in ends])

    def fill(self, outlines: Iterable[ArrayLike], colour: str | QColor) -> None:
        path = QPainterPath()
        for outline in outlines:
            path.addPolygon(_polygon(self.pixels(outline)))
        self.painter.setRenderHint(
            QPainter.RenderHint.Antialiasing, False
        )  # bands must not show seams
        self.painter.fillPath(path, QColor(colour))
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def markers(self, points: Floats, labels: Floats, radius: float) -> None:
        shown = self.shows(points)
        draw_markers(self.painter, self.theme, self.pixels(points[shown]), labels[shown], radius)

    def disc(self, at: QPointF, radius: float, fill: str | None, edge: str) -> None:
        self.painter.setPen(pen(edge, self.theme.hairline if fill else self.theme.line))
        self.painter.setBrush(QColor(fill) if fill else Qt.BrushStyle.NoBrush)
        self.painter.drawEllipse(at, radius, radius)

    def arrow(self, tail: QPointF, tip: QPointF, colour: str, width: float) -> None:
        """From pixel to pixel. A very short one is just its head."""
        shaft = QLineF(tail, tip)
        if shaft.length() == 0:
            return
        along = (tip - tail) / shaft.length() * width * 3
        across = QPointF(-along.y(), along.x()) * 0.62
        if shaft.length() > width * 3:
            self.painter.setPen(pen(colour, width))
            self.painter.drawLine(tail, tip - along)
        self.painter.setPen(Qt.PenStyle.NoPen)
        self.painter.setBrush(QColor(colour))
        self.painter.drawPolygon(QPolygonF([tip, tip - along + across, tip - along - across]))

    def plate(self, box: QRectF, edge: str | None = None) -> None:
        self.painter.setPen(pen(edge, 1) if edge else Qt.PenStyle.NoPen)
        self.painter.setBrush(faded(self.theme.colours.card, 0.95 if edge else 0.86))
        self.painter.drawRoundedRect(box, self.theme.px(8), self.theme.px(8))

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
        text = "\n".join(elided(line, size, box.width(), bold) for line in text.split("\n"))
        write(self.painter, box, text, size, colour, CENTRE, bold)
