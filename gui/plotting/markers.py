"""Drawing points: a disc for +1 and a triangle for −1, so that colour is never the only cue."""

import math
from collections.abc import Callable, Hashable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPolygonF

from losslab.core.arrays import Floats, Mask
from losslab.gui.widgets.theme import Theme, faded, pen

RING = 0.0  # in place of a label
_CROWD = 2000


def draw_shape(painter: QPainter, theme: Theme, at: QPointF, radius: float, label: float) -> None:
    colours = theme.colours
    if label == RING:
        painter.setPen(pen(colours.ink, max(theme.hairline, radius / 8)))
        painter.setBrush(Qt.BrushStyle.NoBrush)
    else:
        painter.setPen(
            pen(colours.card, radius / 6) if radius > 5 * theme.scale else Qt.PenStyle.NoPen
        )
        painter.setBrush(QColor(colours.classes[int(label > 0)]))
    if label < 0:
        corners = ((0, -1.25), (1.15, 0.78), (-1.15, 0.78))
        painter.drawPolygon(QPolygonF([at + QPointF(x, y) * radius for x, y in corners]))
    else:
        painter.drawEllipse(at, radius, radius)


def draw_halo(
    painter: QPainter, theme: Theme, at: QPointF, radius: float, colour: str, back: bool
) -> None:
    painter.setPen(pen(colour, theme.hairline, dashed=True) if back else Qt.PenStyle.NoPen)
    painter.setBrush(faded(colour, 0.08 if back else 0.28))
    painter.drawEllipse(at, radius, radius)


@lru_cache(maxsize=400)
def _sprite(
    draw: Callable[..., None], theme: Theme, ratio: float, radius: float, *how: Hashable
) -> QImage:
    """Smoothing a shape takes ten times as long as copying a picture of it."""
    side = 2 * math.ceil(((1.4 if draw is draw_shape else 1) * radius + theme.hairline + 1) * ratio)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(0)
    image.setDevicePixelRatio(ratio)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        draw(painter, theme, QPointF(side, side) / (2 * ratio), radius, *how)
    return image


def draw_halos(
    painter: QPainter, theme: Theme, pixels: Floats, radii: Floats, colour: str, back: Mask
) -> None:
    ratio = painter.device().devicePixelRatioF()
    # Halos that coincide, as at a plot's edge, would add up to a blot.
    halos = zip(
        *pixels.round().T.tolist(), ((2 * radii).round() / 2).tolist(), back.tolist(), strict=True
    )
    for x, y, radius, backwards in dict.fromkeys(halos):
        if theme.exporting:
            draw_halo(painter, theme, QPointF(x, y), radius, colour, backwards)
        else:
            sprite = _sprite(draw_halo, theme, ratio, radius, colour, backwards)
            reach = sprite.width() / (2 * ratio)
            painter.drawImage(QPointF(x - reach, y - reach), sprite)


def draw_markers(
    painter: QPainter, theme: Theme, pixels: Floats, labels: Floats, radius: float
) -> None:
    ratio = painter.device().devicePixelRatioF()
    if len(pixels) > _CROWD:
        if not theme.exporting:
            _stamp_crowd(painter, theme, pixels, labels, radius, ratio)
            return
        # A figure needs no marker that another of its class all but covers.
        cells = np.column_stack([pixels // radius, labels])
        kept = np.sort(np.unique(cells, axis=0, return_index=True)[1])
        pixels, labels = pixels[kept], labels[kept]
    if theme.exporting:
        for (x, y), label in zip(pixels.tolist(), labels.tolist(), strict=True):
            draw_shape(painter, theme, QPointF(x, y), radius, label)
        return
    sprites = {
        label: _sprite(draw_shape, theme, ratio, radius, label) for label in (-1.0, RING, 1.0)
    }
    corners = pixels - sprites[RING].width() / (2 * ratio)
    for (x, y), label in zip(corners.tolist(), labels.tolist(), strict=True):
        painter.drawImage(QPointF(x, y), sprites[label])


def _stamp_crowd(
    painter: QPainter, theme: Theme, pixels: Floats, labels: Floats, radius: float, ratio: float
) -> None:
    """Write the markers' pixels with NumPy: 100,000 calls to the painter would take a second."""
    sprites = [_sprite(draw_shape, theme, ratio, radius, label) for label in (-1.0, 1.0)]
    side = sprites[0].width()
    stamps = np.array([np.frombuffer(sprite.constBits(), np.uint32) for sprite in sprites])
    stamps = np.where(stamps >> 24 > 110, [[QColor(c).rgba()] for c in theme.colours.classes], 0)
    origin = np.floor(pixels.min(axis=0))
    columns, rows = ((pixels - origin) * ratio).round().astype(int).T
    canvas = np.zeros((rows.max() + side, columns.max() + side), np.uint32)
    # The last point on each pixel is the only one that would show.
    owner = np.full(canvas.size, -1, np.int8)
    owner[rows * canvas.shape[1] + columns] = labels > 0
    corners = np.flatnonzero(owner >= 0)
    by_class = [corners[owner[corners] == positive] for positive in (0, 1)]
    # From the rim inwards, so that each pixel goes to its nearest point, whatever its class.
    spots = np.flatnonzero(stamps.any(axis=0))
    spots = spots[
        np.argsort(-np.hypot(spots // side - side / 2, spots % side - side / 2), kind="stable")
    ]
    for turn, spot in enumerate(spots):
        offset = spot // side * canvas.shape[1] + spot % side
        for positive in (turn % 2, 1 - turn % 2):
            if stamps[positive, spot]:
                canvas.ravel()[by_class[positive] + offset] = stamps[positive, spot]
    image = QImage(
        canvas.data, canvas.shape[1], canvas.shape[0], QImage.Format.Format_ARGB32_Premultiplied
    )
    image.setDevicePixelRatio(ratio)
    painter.drawImage(QPointF(*(origin - side / (2 * ratio))), image)
