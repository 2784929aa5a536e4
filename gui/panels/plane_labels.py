"""Finding room in the plane for words, clear of the points, the lines and each other."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from losslab.core.support.arrays import Floats
from losslab.gui.plotting.canvas import Canvas

_SAMPLES = np.linspace(0, 1, 64)  # shares of each line's length
_STOPS = np.linspace(0.04, 0.96, 16)  # and those where its name may stand
_AROUND = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)])
_SAMPLES_PER_POINT = 10  # a point hides whole letters, where a line only strikes through them


def _along(pixels: Floats, shares: Floats) -> Floats:
    places = np.arange(len(pixels)) / max(1, len(pixels) - 1)
    return np.stack([np.interp(shares, places, axis) for axis in pixels.T], axis=-1)


class Labels:
    """The labels of one plot. They are drawn before the points, and so never cover one."""

    def __init__(self, canvas: Canvas, points: Floats, radius: float) -> None:
        self._canvas, self._points, self._radius = canvas, points, radius
        self._lines: list[Floats] = []
        self._ink: Floats | None = None
        self._taken: list[QRectF] = []

    def avoid(self, pixels: Floats) -> None:
        """Keep labels off this line. Give all the lines before the first label."""
        self._lines.append(pixels)

    def beside(self, pixels: Floats, text: str, colour: str, share: float) -> None:
        """Write next to a line, as near as possible to that share of its length."""
        tip, half = pixels[-1], self._half(text)
        pixels = pixels[:: 1 if pixels[0].sum() < pixels[-1].sum() else -1]
        shares = _STOPS[np.argsort(np.abs(_STOPS - share), kind="stable")]
        behind, spots, ahead = _along(pixels, np.add.outer((-0.02, 0, 0.02), shares))
        heading = ahead - behind
        normal = heading[:, ::-1] * (1, -1) / (np.hypot(*heading.T)[:, np.newaxis] + 1e-9)
        reach = np.abs(normal) @ half + self._canvas.theme.bold_line + 1
        aside = normal * reach[:, np.newaxis]
        sides = np.stack([spots + aside, spots - aside], axis=1).reshape(-1, 2)
        # A short arrow among points may have room only past its tip.
        past_tip = [tip + _AROUND * (half + gap) for gap in (2, 2 * self._radius, 4 * self._radius)]
        self._place(text, colour, np.vstack([sides, *past_tip]))

    def around(self, centre: QPointF, text: str, colour: str, gap: float) -> None:
        """Write next to a spot, that many pixels clear of it."""
        self._place(text, colour, centre.toTuple() + _AROUND * (self._half(text) + gap))

    def near(self, centre: QPointF, text: str, colour: str) -> None:
        area = self._canvas.area
        across, down = (
            np.linspace(area.left(), area.right(), 16),
            np.linspace(area.top(), area.bottom(), 12),
        )
        spots = np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)
        self._place(
            text, colour, spots[np.argsort(np.hypot(*(spots - centre.toTuple()).T), kind="stable")]
        )

    def _half(self, text: str) -> Floats:
        box = self._canvas.label_box(text, QPointF(), bold=True)
        return np.array([box.width() / 2, box.height() / 2])

    def _place(self, text: str, colour: str, spots: Floats) -> None:
        """Write at the first spot that covers least, or nowhere if each meets another label."""
        canvas, half = self._canvas, self._half(text)
        if self._ink is None:
            lines = [_along(line, _SAMPLES) for line in self._lines]
            self._ink = np.vstack([canvas.pixels(self._points), *lines])
        inset, corners = canvas.theme.px(6), np.array(canvas.area.getCoords()).reshape(2, 2)
        spots = np.clip(spots, corners[0] + half + inset, corners[1] - half - inset)
        is_point = np.arange(len(self._ink)) < len(self._points)
        clearance = np.where(is_point, 1.7 * self._radius, 1.0)
        across, down = (
            np.abs(spots[:, axis, np.newaxis] - self._ink[:, axis]) < half[axis] + clearance
            for axis in (0, 1)
        )
        met = (across & down) @ np.where(is_point, _SAMPLES_PER_POINT, 1.0)
        for other in self._taken:
            reach = half + np.array([other.width(), other.height()]) / 2
            met[(np.abs(spots - other.center().toTuple()) < reach).all(axis=1)] = np.inf
        if np.isfinite(met.min()):
            centre = QPointF(*spots[met.argmin()])
            self._taken.append(canvas.label_box(text, centre, bold=True))
            canvas.label(text, centre, colour, bold=True)
