"""The points in the plane, with their rings, halos and counts."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from losslab.core.data.dataset import Dataset
from losslab.core.i18n.language import whole
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.geometry import stacks_of
from losslab.core.scenes.panels import MISTAKES
from losslab.core.scenes.trace import Trace
from losslab.core.support.arrays import Floats, Indices, spread_over
from losslab.gui.panels import pulls
from losslab.gui.panels.legend import MOST_RINGS
from losslab.gui.plotting import symbols
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.mapping import Mapping
from losslab.gui.plotting.symbols import Symbol
from losslab.gui.widgets.theme import mixed

FEW_POINTS = 200
_MOST_PICKED = 2000
_FEW_SPOTS = 60  # beyond this, counts would bury the points that they are about


def places_of(data: Dataset, rows: Indices | slice, mapping: Mapping, radius: float) -> Floats:
    """Return where those points are drawn. Classes that share a spot stand side by side on it."""
    aside = stacks_of(data).sides[rows] * radius / mapping.scale[0]
    return data.places[rows] + np.outer(aside, (1, 0))


def _ringed(trace: Trace) -> Indices:
    rows = stacks_of(trace.experiment.data).rows
    wrong = rows[trace.wrong[rows]]
    # Thinning by each row's own number keeps the same points ringed from frame to frame.
    return wrong[wrong * 0.6180339887 % 1 * len(wrong) <= MOST_RINGS]


class PointLayer:
    """The points of one plot, marked by how they fare under the run `lead`."""

    def __init__(self, canvas: Canvas, frame: Frame, lead: Trace | None, small: bool) -> None:
        self.canvas, self.frame, self.lead = canvas, frame, lead
        self.left_out: int | None = None  # the row of a point that is being dragged
        self.theme, self.view = canvas.theme, frame.scene.view
        self.data = frame.scene.experiment.data
        side = min(canvas.area.width(), canvas.area.height())
        self._shrink = min(1.0, max(0.68, round(side / self.theme.px(600), 1))) if small else 1.0
        self.radius = self.theme.marker(len(self.data)) * self._shrink

    def _in_place(self, rows: Indices) -> Indices:
        return rows if self.left_out is None else rows[rows != self.left_out]

    def draw(self) -> None:
        canvas, lead, radius, theme = self.canvas, self.lead, self.radius, self.theme
        places = partial(places_of, self.data, mapping=canvas, radius=radius)
        rows = self._in_place(pulls.moving_rows(self.frame))
        if lead and self.view.shows_pulls:
            colour = theme.line_colour(lead.colour)
            pulls.draw_pulls(
                canvas, places(rows), pulls.pull_of(lead, lead.standing(rows)), radius, colour
            )
        cell = self.view.of(MISTAKES).cell if self.view.judging else None
        if lead and cell:
            self._picked_cell(lead, *cell)
        if self.frame.ghosts and len(self.data) + self.data.held_count <= FEW_POINTS:
            self._markers()  # during a drag, pixels that were kept would last one frame
        else:
            key = (self.data, radius, self.frame.scene.tested, self.left_out)
            canvas.still("points", key, self._markers)
        if lead and lead.mistakes and self.view.shows("rings") and not cell:
            wrong = places(self._in_place(_ringed(lead)))
            rings = symbols.rings(theme, radius * 1.55 + theme.hairline, canvas.pixels(wrong))
            canvas.marks(wrong, rings)
        pulls.draw_picked(canvas, self.frame, lead, places(rows), rows, radius)
        if self.view.probe is not None:
            canvas.marks(self.view.probe, symbols.cross(theme))

    def _picked_cell(self, trace: Trace, true: int, called: int) -> None:
        design, held = trace.experiment.design, self.data.held_out
        if held and self.frame.scene.counts_held_out:
            points = held.places[(design.held_classes == true) & (trace.held_called == called)]
            radius = self._held_radius()
        else:
            rows = np.flatnonzero((design.classes == true) & (trace.called == called))
            points, radius = places_of(self.data, rows, self.canvas, self.radius), self.radius
        accent = self.theme.colours.accent
        mark = symbols.disc(
            self.theme, 2 * radius + 1, mixed(self.theme.colours.card, accent, 0.25), accent
        )
        self.canvas.marks(points[spread_over(len(points), _MOST_PICKED)], mark)

    def _held_radius(self) -> float:
        return min(
            0.85 * self.radius,
            self.theme.marker(self.data.held_count) * 0.9 * self._shrink,
        )

    def _markers(self) -> None:
        canvas, data, stacks, theme = self.canvas, self.data, stacks_of(self.data), self.theme
        if data.held_out and self.frame.scene.tested:
            canvas.points(
                data.held_out.places, data.held_out.labels, self._held_radius(), hollow=True
            )
        rows = self._in_place(stacks.rows)
        places = places_of(data, rows, canvas, self.radius)
        counted = (stacks.sizes[rows] > 1) & canvas.shows(places) & (stacks.spots <= _FEW_SPOTS)
        taken: list[QRectF] = []
        for row, place in zip(rows[counted], places[counted], strict=True):
            text, side = f"×{whole(stacks.sizes[row])}", stacks.sides[row]
            # Where classes share a spot, their counts go above and below by turns.
            across, up = (0, 1 - 2 * (round((side + 9) / 2 + 0.1) % 2)) if side else (1, 0)
            box = canvas.label_box(text, QPointF())
            offset = QPointF(
                across * (1.5 * self.radius + box.width() / 2 - theme.px(4)),
                up * (self.radius + box.height() / 2),
            )
            box = canvas.label_box(text, canvas.pixel(*place) + offset)
            if not any(box.adjusted(2, 2, -2, -2).intersects(other) for other in taken):
                taken.append(box)
                canvas.label(text, box.center(), theme.colours.ink, plate=False)
        canvas.points(places, data.labels[rows], self.radius)


class DraggedPoint(QWidget):
    """The point being dragged, painted over the plot so that it need not wait for its lines."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.row: int | None = None  # which the plot leaves out meanwhile
        self._symbol: Symbol | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()

    def hold(self, row: int, symbol: Symbol, at: QPointF) -> None:
        self.row, self._symbol = row, symbol
        side = symbol.size + 2
        self.setGeometry(round(at.x() - side / 2), round(at.y() - side / 2), side, side)
        self.show()

    def let_go(self) -> None:
        self.row = None
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._symbol is not None:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._symbol.paint(painter, QRectF(self.rect()).center())
