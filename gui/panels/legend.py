"""The key to the decision boundary's marks."""

from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, QSize
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from losslab.core.i18n.language import tr
from losslab.core.scenes.frame import Frame, Trace
from losslab.core.scenes.scene import Bounds
from losslab.gui.panels import pulls
from losslab.gui.panels.names import class_title
from losslab.gui.plotting.markers import RING, draw_halo, draw_shape
from losslab.gui.plotting.sketch import Sketch
from losslab.gui.widgets.text import elided, write
from losslab.gui.widgets.theme import Themed, text_width

MOST_RINGS = 150


class LegendEntry(NamedTuple):
    text: str
    draw: Callable[[Sketch, QPointF], None]


def _marker(label: float) -> Callable[[Sketch, QPointF], None]:
    share = 0.5 if label == RING else 0.4
    return lambda sketch, at: draw_shape(
        sketch.painter, sketch.theme, at, sketch.theme.small * share, label
    )


def _halo(pull: float, colour: int) -> Callable[[Sketch, QPointF], None]:
    return lambda sketch, at: draw_halo(
        sketch.painter,
        sketch.theme,
        at,
        sketch.theme.small * 0.55,
        sketch.theme.line_colour(colour),
        pull < 0,
    )


def _in_play(sketch: Sketch, at: QPointF) -> None:
    sketch.disc(at, sketch.theme.small * 0.5, None, sketch.theme.colours.accent)


def _shades(sketch: Sketch, at: QPointF) -> None:
    colours, size = sketch.theme.colours, sketch.theme.small
    for step, colour in enumerate((colours.certain[0], colours.card, colours.certain[1])):
        sketch.painter.fillRect(
            QRectF(at.x() + size * (0.4 * step - 0.6), at.y() - size / 2, size * 0.4, size), colour
        )


def entries_for(frame: Frame, trace: Trace | None) -> list[LegendEntry]:
    data = frame.scene.experiment.data
    entries = [LegendEntry(class_title(data, label), _marker(label)) for label in (1.0, -1.0)]
    if trace is None:
        return entries
    entries.append(
        LegendEntry(
            tr("wrong") if trace.mistakes <= MOST_RINGS else tr("wrong (a sample)"), _marker(RING)
        )
    )
    if trace.update and len(trace.update.batch) < len(data):
        entries.append(LegendEntry(tr("in play"), _in_play))
    if frame.scene.view.probability and trace.experiment.cost.log_odds:
        entries.append(LegendEntry(tr("P(+1), 0 to 1"), _shades))
    if frame.scene.view.pulls:
        entries.append(
            LegendEntry(
                tr("support vector") if pulls.marks_support(trace) else tr("pull, |r|"),
                _halo(1, trace.colour),
            )
        )
        if (pulls.pull_of(trace, trace.standing(pulls.moving_rows(frame))) < 0).any():
            entries.append(LegendEntry(tr("pulls back"), _halo(-1, trace.colour)))
    return entries


def legend_size(entries: list[LegendEntry], size: int) -> tuple[float, float]:
    return max(text_width(entry.text, size) for entry in entries) + 2.5 * size, size * (
        1.4 * len(entries) + 0.4
    )


def _draw_entry(sketch: Sketch, entry: LegendEntry, box: QRectF) -> None:
    size = sketch.theme.small
    entry.draw(sketch, QPointF(box.left() + size * 0.7, box.center().y()))
    box = box.adjusted(size * 1.6, 0, 0, 0)
    write(
        sketch.painter, box, elided(entry.text, size, box.width()), size, sketch.theme.colours.ink
    )


def draw_legend(sketch: Sketch, entries: list[LegendEntry], box: QRectF) -> None:
    size = sketch.theme.small
    sketch.plate(box)
    for row, entry in enumerate(entries):
        top = box.top() + size * (0.2 + 1.4 * row)
        _draw_entry(sketch, entry, QRectF(box.left() + size * 0.3, top, box.width(), size * 1.4))


class LegendStrip(QWidget, Themed):
    """The same key in a row, for small multiples, which have no room for it inside."""

    def __init__(self) -> None:
        super().__init__()
        self._entries: list[LegendEntry] = []
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def sizeHint(self) -> QSize:
        return QSize(1, round(self.theme.small * 1.5))

    def draw(self, frame: Frame) -> None:
        entries = entries_for(frame, frame.chosen)
        if frame.scene.view.pulls or [e.text for e in entries] != [e.text for e in self._entries]:
            self.update()
        self._entries = entries

    def paintEvent(self, event: QPaintEvent) -> None:
        size, left = self.theme.small, 0.0
        widths = [text_width(entry.text, size) + 2.3 * size for entry in self._entries]
        squeeze = min(1.0, self.width() / max(1.0, sum(widths)))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            sketch = Sketch(QRectF(self.rect()), Bounds(0, 1, 0, 1), painter, self.theme)
            for entry, width in zip(self._entries, widths, strict=True):
                _draw_entry(sketch, entry, QRectF(left, 0, width * squeeze, self.height()))
                left += width * squeeze
