"""The legend is the key to the decision boundary's marks."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from losslab.core.i18n.language import tr
from losslab.core.runs.experiment import NUMBERS
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.scene import Scene
from losslab.gui.panels import pulls
from losslab.gui.panels.names import class_title
from losslab.gui.plotting import symbols
from losslab.gui.plotting.symbols import Symbol
from losslab.gui.widgets.text import elided, write
from losslab.gui.widgets.theme import Theme, Themed, pen, text_width

MOST_RINGS = 150
_FEW_POINTS = 150


class _Key(NamedTuple):
    text: str
    symbol: Symbol | str | None  # a line's colour, or None for a scale of `shades`
    of_class: int | None = None  # that a click on it chooses
    chosen: bool = False
    shades: tuple[str, ...] = ()


def points_shown(scene: Scene) -> int:
    data = scene.experiment.data
    return len(data) + data.held_count if scene.tested else len(data)


def keyed_by_legend(frame: Frame) -> bool:
    """Tell whether overlaid lines are named here, for want of room between the points."""
    overlaid = len(frame.traces) > 1 and frame.scene.view.overlaid and not frame.scene.swept
    return overlaid and points_shown(frame.scene) > _FEW_POINTS


def _keys(frame: Frame, theme: Theme) -> list[_Key]:
    scene, trace, size = frame.scene, frame.chosen, theme.small
    data, view = scene.experiment.data, scene.view
    keys = [
        _Key(class_title(data, y), symbols.point(theme, 0.4 * size, y))
        for y in data.class_labels.tolist()
    ]
    if data.many_classes:
        target = scene.experiment.target if view.shows("line") else None
        keys = [key._replace(of_class=at, chosen=at == target) for at, key in enumerate(keys)]
    else:
        keys.reverse()
    if scene.tested:
        keys.append(_Key(tr("held out"), symbols.point(theme, 0.36 * size, 1.0, hollow=True)))
    if trace is None:
        return keys
    if view.shows("rings"):
        wrong = tr("wrong") if trace.mistakes <= MOST_RINGS else tr("wrong (a sample)")
        if scene.tested and trace.mistakes <= MOST_RINGS:
            wrong = tr("wrong in training")
        keys.append(_Key(wrong, symbols.ring(theme, 0.5 * size)))
    if trace.update and len(trace.update.batch) < len(data):
        keys.append(
            _Key(tr("in play"), symbols.disc(theme, 0.5 * size, None, theme.colours.accent))
        )
    if view.probability and trace.experiment.cost.log_odds and not data.many_classes:
        shades = (theme.colours.certain[0], theme.colours.card, theme.colours.certain[1])
        keys.append(_Key(tr("P(+1), 0 to 1"), None, shades=shades))
    if view.pulls:
        colour = theme.line_colour(trace.colour)
        text = tr("support vector") if pulls.marks_support(trace) else tr("pull, |r|")
        keys.append(_Key(text, symbols.halo(theme, 0.55 * size, colour, False)))
        if (pulls.pull_of(trace, trace.standing(pulls.moving_rows(frame))) < 0).any():
            keys.append(_Key(tr("pulls back"), symbols.halo(theme, 0.55 * size, colour, True)))
    if keyed_by_legend(frame) and view.shows("line"):
        keys += [_Key(frame.name_of(each), theme.line_colour(each.colour)) for each in frame.traces]
    if scene.swept and view.shows("line"):
        keys.append(
            _Key(_about_ramp(scene), None, shades=tuple(map(theme.line_colour, scene.colours)))
        )
    return keys


def _about_ramp(scene: Scene) -> str:
    if scene.swept not in NUMBERS:
        return tr("{count} runs", count=len(scene.experiments))
    last = NUMBERS[scene.swept].figure(scene.swept_values[-1])
    return tr("{first} to {last}", first=scene.names[0], last=last)


class Legend(QWidget, Themed):
    """The legend is outside the plot, where it covers no point. A click on a class chooses it."""

    class_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._keys: list[_Key] = []
        self._rows = 1
        self.setMouseTracking(True)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(1, round(self.theme.small * 1.3) * self._rows)

    def draw(self, frame: Frame, width: int) -> None:
        keys, size = _keys(frame, self.theme), self.theme.small
        # Marks that come and go during a run never add a row, so that the plot holds still.
        lasting = [key for key in keys if key.of_class is not None or isinstance(key.symbol, str)]
        needed = sum(text_width(key.text, size) + 2.2 * size for key in lasting) + 5.5 * size
        if frame.scene.tested:
            needed += 12 * size
        if keyed_by_legend(frame):
            needed += 7 * size
        rows = min(3, math.ceil(needed / max(1, width))) if lasting else 1
        if (keys, rows) != (self._keys, self._rows):
            self._keys, self._rows = keys, rows
            self.updateGeometry()
            self.update()

    def _boxes(self) -> list[QRectF]:
        """Where a row's keys do not all fit, the longest texts give way."""
        size, boxes, height = self.theme.small, [], self.height() / self._rows
        wanted = np.array(
            [text_width(key.text, size, key.chosen) + 2.2 * size for key in self._keys]
        )
        row_of = ((wanted.cumsum() - wanted / 2) * self._rows // wanted.sum()).astype(int)
        for row in range(self._rows):
            widths, left = wanted[row_of == row], 0.0
            room, most = self.width() + 0.6 * size, float("inf")
            for shorter, width in enumerate(sorted(widths)):
                if width * (len(widths) - shorter) > room:
                    most = room / (len(widths) - shorter)
                    break
                room -= width
            for width in np.minimum(widths, most):
                boxes.append(QRectF(left, row * height, width, height))
                left += width
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, size, colours = self.theme, self.theme.small, self.theme.colours
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for (text, symbol, _, chosen, shades), box in zip(
                self._keys, self._boxes(), strict=True
            ):
                at, ink = QPointF(box.left() + 0.65 * size, box.center().y()), colours.ink
                if chosen:
                    painter.setPen(pen(colours.accent, 1))
                    painter.setBrush(QColor(theme.tint(colours.accent)))
                    painter.drawRoundedRect(
                        box.adjusted(0.5, 0.5, -0.3 * size, -0.5), theme.px(8), theme.px(8)
                    )
                if isinstance(symbol, Symbol):
                    symbol.paint(painter, at)
                elif symbol:
                    ink, reach = symbol, QPointF(0.45 * size, 0)
                    painter.setPen(pen(symbol, theme.line * 1.2))
                    painter.drawLine(at - reach, at + reach)
                else:
                    for step, shade in enumerate(shades):
                        swatch = QRectF(
                            at - QPointF(0.6, 0.5) * size, at + QPointF(0.6, 0.5) * size
                        )
                        swatch.setLeft(swatch.left() + swatch.width() * step / len(shades))
                        painter.fillRect(swatch, shade)
                room = box.adjusted(1.5 * size, 0, -0.6 * size, 0)
                write(
                    painter, room, elided(text, size, room.width(), chosen), size, ink, bold=chosen
                )

    def _class_at(self, at: QPointF) -> int | None:
        keys = zip(self._keys, self._boxes(), strict=True)
        return next((key.of_class for key, box in keys if box.contains(at)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        over_class = self._class_at(event.position()) is not None
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if over_class else Qt.CursorShape.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if (chosen := self._class_at(event.position())) is not None:
            self.class_chosen.emit(chosen)
