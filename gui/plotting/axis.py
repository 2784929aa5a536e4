"""Axes that write their numbers in the user's language, and never crowd them."""

import math
from collections.abc import Sequence

import pyqtgraph as pg
from PySide6.QtCore import QRectF

from losslab.core.i18n.language import number, whole
from losslab.gui.plotting.items import cache_afresh
from losslab.gui.widgets.theme import Theme, font, pen, text_width

Ticks = tuple[tuple[float, str], ...]


def round_step(at_least: float) -> float:
    """Return the next of 1, 2, 5, 10, 20, ... at any power of ten."""
    power = 10.0 ** math.floor(math.log10(at_least))
    return next(
        power * factor for factor in (1, 2, 5, 10) if power * factor >= at_least * (1 - 1e-9)
    )


def tick_labels(values: Sequence[float], digits: int = 3) -> list[str]:
    """Write the values in one style: if any of them needs an exponent, each has one."""
    if all(1e-4 <= abs(value) < max(1e6, 10**digits) for value in values if value):
        return [number(value, digits) for value in values]
    return [_with_exponent(value, digits) if value else "0" for value in values]


def _with_exponent(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{number(float(mantissa), digits)}e{number(int(exponent))}"


def epoch_ticks(last: int) -> list[tuple[int, str]]:
    """Return 0, 1, 10, 100, ... and the last epoch, for an axis in ln(1 + epoch)."""
    powers = [10**power for power in range(6) if math.log1p(10**power) < 0.87 * math.log1p(last)]
    return [(epoch, whole(epoch)) for epoch in (0, *powers, last)]


class Axis(pg.AxisItem):  # type: ignore[misc]
    _overhang = QRectF()

    def __init__(self, side: str) -> None:
        super().__init__(side)
        self._size = 1
        self.enableAutoSIPrefix(False)

    def restyle(self, theme: Theme) -> None:
        self._size = theme.small
        self.setPen(pen(theme.colours.axis, theme.hairline))
        self.setTextPen(pen(theme.colours.muted, 1))
        self.setStyle(
            tickFont=font(theme.small), tickLength=theme.px(7), tickTextOffset=theme.px(4),
            tickAlpha=255, autoExpandTextSpace=False, autoReduceTextSpace=False,
        )  # fmt: skip

    def span(self, low: float, high: float, pixels: float, ticks: Ticks | float | None) -> int:
        """Show a range with these ticks, this step, or one that fits. Return the labels' width."""
        self.setRange(low, high)
        self.setTicks([list(ticks)] if isinstance(ticks, tuple) else None)
        if isinstance(ticks, tuple):
            return self._widest([text for _, text in ticks])
        most = pixels / (3 * self._size)
        if self.orientation == "left":
            most = max(most, min(4, pixels / (1.8 * self._size)))
        widest = self._space(ticks or round_step((high - low) / max(most, 2.5)))
        if self.orientation == "bottom" and not ticks:
            most = min(most, pixels / (widest + 1.5 * self._size))
            widest = self._space(round_step((high - low) / max(most, 2.5)))
        return widest

    def _space(self, step: float) -> int:
        self.setTickSpacing(levels=[(step, 0)])
        ((_, values),) = self.tickValues(*self.range, 0)
        return self._widest(self.tickStrings(values, 1, step))

    def _widest(self, labels: Sequence[str]) -> int:
        return max((text_width(text, self._size) for text in labels), default=0)

    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        steps = [round(value / spacing) for value in values]
        digits = max(3, len(str(max(map(abs, steps), default=0))) + 1)
        return tick_labels([count * spacing for count in steps], digits)

    def place(self, box: QRectF, room: QRectF) -> None:
        """Put the axis in `box`. Labels may overhang it as far as `room`, or are left out."""
        self.prepareGeometryChange()
        self._overhang = room.translated(-box.topLeft())
        self.setWidth(box.width())
        self.setHeight(box.height())
        self.setGeometry(box)
        cache_afresh(self)  # it borders on what moves

    def boundingRect(self) -> QRectF:
        return self._overhang
