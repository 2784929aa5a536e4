"""What the decision boundary plot shows, from the regions at the back to the notes in front."""

from functools import lru_cache, partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from losslab.core.arrays import Floats, Indices, spread_over
from losslab.core.experiments.data import Dataset
from losslab.core.i18n.language import number, signed, tr, whole
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.geometry import ScoreField, towards_boundary
from losslab.core.scenes.stacks import stacks_of
from losslab.core.scenes.trace import Trace
from losslab.core.scenes.view import Bounds
from losslab.gui.panels import pulls
from losslab.gui.panels.legend import MOST_RINGS
from losslab.gui.panels.names import class_title
from losslab.gui.plotting import symbols
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.mapping import Mapping
from losslab.gui.widgets.theme import faded, mixed

# Fixed epochs, so that a trail line stays where it is and only fades.
_TRAIL_EPOCHS = np.unique(np.expm1(np.arange(0, 12, 0.24)).astype(np.intp))
_PROBABILITIES = np.array([0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97])
_FEW_POINTS = 200
_FEW_SPOTS = 60  # beyond this, counts would bury the points that they are about


@lru_cache(maxsize=8)
def _emptiest_corner(data: Dataset, bounds: Bounds) -> tuple[int, int]:
    """As (right, top) flags."""
    shares = (data.points[spread_over(len(data), 500)] - bounds[::2]) / (
        bounds.width,
        bounds.height,
    )
    corners = [(1, 0), (0, 1), (0, 0), (1, 1)]
    room = [np.abs(shares - corner).max(axis=1).min(initial=0.36) for corner in corners]
    return corners[int(np.argmax(room))]


def places_of(data: Dataset, rows: Indices | slice, mapping: Mapping, radius: float) -> Floats:
    """Where those points are drawn: two classes that share a spot stand side by side on it."""
    aside = stacks_of(data).sides[rows] * radius / mapping.scale[0]
    return data.points[rows] + np.outer(aside, (1, 0))


def _ringed(trace: Trace) -> Indices:
    rows = stacks_of(trace.experiment.data).rows
    wrong = rows[trace.wrong[rows]]
    # Thinning by each row's own number keeps the same points ringed from frame to frame.
    return wrong[wrong * 0.6180339887 % 1 * len(wrong) <= MOST_RINGS]


class BoundaryPicture:
    """`lead` is the run whose regions and mistakes show; `others` add only their lines."""

    def __init__(
        self, canvas: Canvas, frame: Frame, lead: Trace | None, others: list[Trace], small: bool
    ) -> None:
        self.canvas, self.frame, self.lead, self.others, self.small = (
            canvas,
            frame,
            lead,
            others,
            small,
        )
        self.theme, self.view = canvas.theme, frame.scene.view
        self.data = frame.scene.experiment.data
        self._arrow: tuple[QPointF, QPointF] | None = None
        self._labels: list[tuple[str, QPointF, str]] = []
        self._taken: list[QRectF] = []
        self.radius = self.theme.marker(len(self.data)) * (0.68 if small else 1)

    def draw(self) -> None:
        lead, canvas = self.lead, self.canvas
        if lead is None:
            self._points()
            if self.data.missing:
                canvas.label(str(self.data.missing), self._high_centre(), self.theme.colours.ink)
        else:
            field = self._field(lead, lead.weights)
            self._regions(lead, field)
            self._earlier_lines(lead)
            # A few points sit on the line; a crowd of them would bury it.
            layers = (partial(self._lines, lead, field), self._points)
            for draw in layers if len(self.data) <= _FEW_POINTS else reversed(layers):
                draw()
            if label := field.label_everywhere(lead.experiment.cost.zero_is_positive):
                self._missing_line(lead, label)
        for text, centre, colour in self._labels:
            canvas.label(text, centre, colour, bold=True)
        if not self.small:
            self._notes()
        if self._arrow and lead:
            colour = self.theme.line_colour(lead.colour)
            canvas.arrow(*self._arrow, colour, self.theme.bold_line)

    def _high_centre(self) -> QPointF:
        return QPointF(self.canvas.area.center().x(), self.canvas.area.top())

    def _field(self, trace: Trace, w: Floats) -> ScoreField:
        return ScoreField(trace.experiment.design, w, self.canvas.bounds)

    def _regions(self, trace: Trace, field: ScoreField) -> None:
        canvas, colours, cost = self.canvas, self.theme.colours, trace.experiment.cost
        everywhere = field.label_everywhere(cost.zero_is_positive)
        if self.view.probability and cost.log_odds and trace.weights.any():
            levels = np.log(_PROBABILITIES / (1 - _PROBABILITIES)) / cost.log_odds
            bands = pairwise([-np.inf, *levels, np.inf])
            for (low, high), sureness in zip(
                bands, np.linspace(-1, 1, len(levels) + 1), strict=True
            ):
                colour = mixed(colours.card, colours.certain[int(sureness > 0)], abs(sureness))
                canvas.fill(field.region(low, high), colour)
        elif everywhere != -1:
            canvas.fill(field.region(-np.inf if everywhere else 0, np.inf), colours.regions[1])
        if cost.margin_band and trace.weights[1:].any():
            colour = self.theme.line_colour(trace.colour)
            canvas.fill(field.region(-1, 1), faded(colour, 0.07))
            canvas.lines(field.lines(-1) + field.lines(1), colour, self.theme.hairline, dashed=True)

    def _earlier_lines(self, trace: Trace) -> None:
        canvas, theme = self.canvas, self.theme
        colour = theme.line_colour(trace.colour)
        colours = [shown.colour for shown in (trace, *self.others)]
        for ghost in self.frame.ghosts:
            if ghost.colour in colours:
                pale = faded(theme.line_colour(ghost.colour), 0.45)
                canvas.lines(
                    self._field(ghost, ghost.weights).lines(), pale, theme.line, dashed=True
                )
        if trace.update:
            before = self._field(trace, trace.update.before).lines()
            canvas.lines(before, theme.colours.muted, theme.line, dashed=True)
            if not self.small and (trace.update.before != trace.update.after).any():
                self._name_line(before, tr("before"), theme.colours.muted, 0.14)
        elif trace.weights[1:].any() and not (self.small or self.others or self.frame.ghosts):
            length = 4 if trace.experiment.design.curved else 12
            epochs = _TRAIL_EPOCHS[trace.cursor.epoch > _TRAIL_EPOCHS][-length:]
            for age, w in enumerate(trace.weights_at(epochs[::-1])):
                canvas.lines(
                    self._field(trace, w).lines(),
                    faded(colour, 0.3 * (1 - age / length)),
                    theme.hairline,
                )

    def _lines(self, lead: Trace, field: ScoreField) -> None:
        theme, named = self.theme, []
        for trace in (*self.others, lead):
            lines = (field if trace is lead else self._field(trace, trace.weights)).lines()
            colour = theme.line_colour(trace.colour)
            self.canvas.lines(
                lines,
                colour,
                theme.bold_line if trace is lead and not self.small else theme.line * 1.2,
            )
            named.append((lines, self.frame.name_of(trace), colour))
            if not lines and trace is not lead:
                absent = tr("{name}: no line in view", name=self.frame.name_of(trace))
                self._label_near(absent, colour, self._high_centre())
        if self.others:
            # Good lines nearly coincide, so each name takes its own stretch of its line.
            for share, (lines, title, colour) in zip(
                np.linspace(0.08, 0.92, len(named)), named, strict=True
            ):
                self._name_line(lines, title, colour, share)

    def _name_line(self, lines: list[Floats], text: str, colour: str, share: float) -> None:
        if lines:
            pixels = self.canvas.pixels(max(lines, key=len))
            pixels = pixels[
                :: 1 if pixels[0, 0] + pixels[0, 1] < pixels[-1, 0] + pixels[-1, 1] else -1
            ]
            shares = np.linspace(0.04, 0.96, 24)
            spots = np.column_stack(
                [np.interp(shares, np.linspace(0, 1, len(pixels)), axis) for axis in pixels.T]
            )
            self._label_at_best(
                text, colour, spots[np.argsort(np.abs(shares - share), kind="stable")]
            )

    def _label_at_best(self, text: str, colour: str, spots: Floats) -> None:
        """At the first of the spots that covers the fewest points and no other label."""
        canvas, data = self.canvas, self.data
        box, area = canvas.label_box(text, QPointF(), bold=True), canvas.area
        half = np.array([box.width(), box.height()]) / 2
        corners = np.array(area.getCoords()).reshape(2, 2)
        spots = np.clip(spots, corners[0] + half, corners[1] - half)
        points = canvas.pixels(data.points[spread_over(len(data), _FEW_POINTS)])
        covered = (
            (np.abs(spots[:, np.newaxis] - points) < half + 1.7 * self.radius)
            .all(axis=2)
            .sum(axis=1)
        )
        for other in self._taken:
            reach = half + np.array([other.width(), other.height()]) / 2
            covered += 1000 * (np.abs(spots - other.center().toTuple()) < reach).all(axis=1)
        centre = QPointF(*spots[covered.argmin()])
        self._taken.append(canvas.label_box(text, centre, bold=True))
        self._labels.append((text, centre, colour))

    def _points(self) -> None:
        canvas, lead, radius = self.canvas, self.lead, self.radius
        places = partial(places_of, self.data, mapping=canvas, radius=radius)
        rows = pulls.moving_rows(self.frame)
        if lead and self.view.pulls:
            colour = self.theme.line_colour(lead.colour)
            pulls.draw_pulls(
                canvas, places(rows), pulls.pull_of(lead, lead.standing(rows)), radius, colour
            )
        canvas.still("points", (self.data, radius), self._markers)
        if lead and lead.mistakes:
            ring = symbols.ring(self.theme, radius * 1.55 + self.theme.hairline)
            canvas.marks(places(_ringed(lead)), ring)
        pulls.draw_picked(canvas, self.frame, lead, places(rows), rows, radius)

    def _markers(self) -> None:
        canvas, data, stacks, theme = self.canvas, self.data, stacks_of(self.data), self.theme
        places = places_of(data, stacks.rows, canvas, self.radius)
        canvas.points(places, data.labels[stacks.rows], self.radius)
        if stacks.spots > _FEW_SPOTS:
            return
        counted = (stacks.sizes[stacks.rows] > 1) & canvas.shows(places)
        for row, place in zip(stacks.rows[counted], places[counted], strict=True):
            text, side = f"×{whole(stacks.sizes[row])}", stacks.sides[row] or 1
            reach = 1.5 * self.radius + canvas.label_box(text, QPointF()).width() / 2 - theme.px(2)
            centre = canvas.pixel(*place) + QPointF(side * reach, 0)
            canvas.label(text, centre, theme.colours.ink, plate=False)

    def _missing_line(self, trace: Trace, label: float) -> None:
        canvas, theme = self.canvas, self.theme
        colour, name = theme.line_colour(trace.colour), class_title(self.data, label)
        direction = towards_boundary(trace.experiment.design, trace.weights, canvas.bounds)
        if not trace.weights[1:].any():
            cause = tr("No boundary")
        elif trace.experiment.design.curved or not direction.any():
            cause = tr("No boundary in view")
        else:
            cause = tr("Off the plot") if self.small else tr("The line is off the plot")
        called = (
            tr("all {label}", label=signed(label))
            if self.small
            else tr("Everything is called {name}", name=name)
        )
        text, centre = f"{cause}\n{called}", self._high_centre()
        if trace.weights[1:].any() and direction.any() and not trace.experiment.design.curved:
            area, length = canvas.area, theme.px(44 if self.small else 70)
            # The line's normal in pixels, followed from the centre until it meets the edge.
            heading = direction / (area.width(), -area.height())
            heading /= np.hypot(*heading)
            reach = 1 / np.max(np.abs(heading) / (area.width(), area.height())) / 2 - theme.px(8)
            outwards = QPointF(*heading)
            tip = area.center() + outwards * reach
            centre = tip - outwards * length
            self._arrow = centre, tip
            self._taken.append(QRectF(tip, centre).normalized())
        self._label_near(text, colour, centre)

    def _label_near(self, text: str, colour: str, centre: QPointF) -> None:
        canvas = self.canvas
        across = np.linspace(canvas.area.left(), canvas.area.right(), 16)
        down = np.linspace(canvas.area.top(), canvas.area.bottom(), 12)
        spots = np.stack(np.meshgrid(across, down), axis=-1).reshape(-1, 2)
        self._label_at_best(
            text, colour, spots[np.argsort(np.hypot(*(spots - centre.toTuple()).T), kind="stable")]
        )

    def _in_corner(self, width: float, height: float) -> QRectF:
        # By the points as they were before a drag, so that nothing jumps about during one.
        data = self.frame.ghosts[0].experiment.data if self.frame.ghosts else self.data
        right, top = _emptiest_corner(data, self.canvas.bounds)
        area = self.canvas.area
        return self.canvas.kept_inside(
            QRectF(
                area.right() if right else area.left(),
                area.top() if top else area.bottom(),
                width,
                height,
            )
        )

    def _notes(self) -> None:
        canvas = self.canvas
        if self.lead and self.view.selected is not None:
            text = describe_point(self.lead, self.view.selected, "\n")
            box = canvas.label_box(text, QPointF())
            canvas.label(
                text, self._in_corner(box.width(), box.height()).center(), self.theme.colours.ink
            )


def describe_point(trace: Trace, row: int, separator: str) -> str:
    standing = trace.standing(np.array([row]))
    values = (standing.scores, standing.margins, standing.penalties, standing.errors)
    s, m, penalty, r = (number(float(value[0]), 4) for value in values)
    stacked = int(stacks_of(trace.experiment.data).sizes[row])
    return separator.join(
        [
            tr("Point {number}:  y = {label}", number=row + 1, label=signed(standing.labels[0]))
            + f"  (×{whole(stacked)})" * (stacked > 1),
            f"s = {s}   m = {m}",
            tr("penalty {penalty}   r = {r}", penalty=penalty, r=r),
        ]
    )
