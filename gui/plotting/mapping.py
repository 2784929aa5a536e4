"""Conversion between a plot's coordinates and pixels."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF

from losslab.core.scenes.view import Bounds
from losslab.core.support.arrays import Floats, Mask

_FAR_PIXELS = 20_000  # Qt's rasteriser gives up beyond ±32,767


@dataclass(frozen=True)
class Units:
    """The origin and scale that a ViewBox counts in, usually the data's own.

    Qt takes a transform that is very small for a singular one, and loses the digits of an origin
    that is very far, so such a range is rescaled and moved first.
    """

    origin: tuple[float, float] = (0.0, 0.0)
    size: tuple[float, float] = (1.0, 1.0)

    @staticmethod
    def suiting(bounds: Bounds) -> "Units":
        corner, sides = np.array(bounds[::2]), np.array([bounds.width, bounds.height])
        origin = np.where(np.abs(corner) > 1e4 * sides, corner, 0.0)
        size = np.where((sides < 1e-3) | (sides > 1e4), sides, 1.0)
        return Units(tuple(origin.tolist()), tuple(size.tolist()))

    def of(self, points: ArrayLike) -> Floats:
        return np.asarray((np.asarray(points, dtype=float) - self.origin) / self.size)

    def bounds_of(self, ranges: list[list[float]]) -> Bounds:
        """Return the bounds that a ViewBox's pair of ranges stands for."""
        edges = np.transpose(ranges) * self.size + self.origin
        return Bounds(*edges.T.ravel().tolist())


@dataclass(frozen=True)
class Mapping:
    """The part of the plane that a ViewBox shows, and the pixels that it fills."""

    area: QRectF
    bounds: Bounds
    units: Units = Units()

    @cached_property
    def _origin(self) -> Floats:
        return np.array([self.area.left(), self.area.bottom()])

    @cached_property
    def scale(self) -> Floats:
        """Return the pixels in a unit across and up. Pixels count down, so up is negative."""
        area, bounds = self.area, self.bounds
        return np.array([area.width() / bounds.width, -area.height() / bounds.height])

    def pixels(self, points: ArrayLike) -> Floats:
        with np.errstate(over="ignore"):
            offsets = (np.asarray(points, dtype=float) - self.bounds[::2]) * self.scale
        return np.asarray((self._origin + offsets).clip(-_FAR_PIXELS, _FAR_PIXELS))

    def pixel(self, x: float, y: float) -> QPointF:
        return QPointF(*self.pixels([x, y]))

    def point(self, pixel: QPointF) -> Floats:
        offset = np.array([pixel.x(), pixel.y()]) - self._origin
        return np.asarray(offset / self.scale + self.bounds[::2])

    @cached_property
    def _reach(self) -> Floats:
        return self.units.of(self.bounds[::2]) + np.outer(
            (-_FAR_PIXELS, _FAR_PIXELS), 1 / np.abs(self.scale) / self.units.size
        )

    def for_items(self, points: ArrayLike) -> Floats:
        """Return the points in the ViewBox's units, and no further off than Qt can draw."""
        with np.errstate(over="ignore"):
            return np.asarray(self.units.of(points).clip(*self._reach))

    def shows(self, points: Floats) -> Mask:
        bounds, (x, y) = self.bounds, points.T
        inside: Mask = (
            (x >= bounds.left) & (x <= bounds.right) & (y >= bounds.bottom) & (y <= bounds.top)
        )
        return inside
