"""The key to the decision boundary's marks."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from losslab.core.i18n.language import tr
from losslab.core.scenes.frame import Frame
from losslab.gui.panels import pulls
from losslab.gui.panels.names import class_title
from losslab.gui.plotting import symbols
from losslab.gui.plotting.symbols import Symbol
from losslab.gui.widgets.text import elided, write
from losslab.gui.widgets.theme import Theme, Themed, text_width

MOST_RINGS = 150


class _Key(NamedTuple):
    text: str
    symbol: Symbol | None  # None is the scale of probabilities


def _keys(frame: Frame, theme: Theme) -> list[_Key]:
    data, trace, size = frame.scene.experiment.data, frame.chosen, theme.small
    keys = [_Key(class_title(data, y), symbols.point(theme, 0.4 * size, y)) for y in (1.0, -1.0)]
    if trace is None:
        return keys
    wrong = tr("wrong") if trace.mistakes <= MOST_RINGS else tr("wrong (a sample)")
    keys.append(_Key(wrong, symbols.ring(theme, 0.5 * size)))
    if trace.update and len(trace.update.batch) < len(data):
        keys.append(
            _Key(tr("in play"), symbols.disc(theme, 0.5 * size, None, theme.colours.accent))
        )
    if frame.scene.view.probability and trace.experiment.cost.log_odds:
        keys.append(_Key(tr("P(+1), 0 to 1"), None))
    if frame.scene.view.pulls:
        colour = theme.line_colour(trace.colour)
        text = tr("support vector") if pulls.marks_support(trace) else tr("pull, |r|")
        keys.append(_Key(text, symbols.halo(theme, 0.55 * size, colour, False)))
        if (pulls.pull_of(trace, trace.standing(pulls.moving_rows(frame))) < 0).any():
            keys.append(_Key(tr("pulls back"), symbols.halo(theme, 0.55 * size, colour, True)))
    return keys


class Legend(QWidget, Themed):
    """A row outside the plot, where it can cover no point."""

    def __init__(self) -> None:
        super().__init__()
        self._keys: list[_Key] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(1, round(self.theme.small * 1.3))

    def draw(self, frame: Frame) -> None:
        keys = _keys(frame, self.theme)
        if keys != self._keys:
            self._keys = keys
            self.update()

    def _widths(self) -> list[float]:
        """Where they do not all fit, the longest texts give way."""
        size = self.theme.small
        widths = [text_width(key.text, size) + 2.2 * size for key in self._keys]
        room, most = self.width() + 0.6 * size, float("inf")
        for shorter, width in enumerate(sorted(widths)):
            if width * (len(widths) - shorter) > room:
                most = room / (len(widths) - shorter)
                break
            room -= width
        return [min(width, most) for width in widths]

    def paintEvent(self, event: QPaintEvent) -> None:
        size, left, colours = self.theme.small, 0.0, self.theme.colours
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (text, symbol), width in zip(self._keys, self._widths(), strict=True):
                at = QPointF(left + 0.65 * size, self.height() / 2)
                if symbol:
                    symbol.paint(painter, at)
                else:
                    shades = (colours.certain[0], colours.card, colours.certain[1])
                    for step, shade in enumerate(shades):
                        corner = at + QPointF(0.4 * step - 0.6, -0.5) * size
                        painter.fillRect(QRectF(corner.x(), corner.y(), 0.4 * size, size), shade)
                box = QRectF(left + 1.5 * size, 0, width - 2.1 * size, self.height())
                write(painter, box, elided(text, size, box.width()), size, colours.ink)
                left += width
