"""The penalty panel: one point's loss or error term, with the points riding on the curve."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from losslab.core.formula.cost_table import PLOTTED_MARGINS
from losslab.core.i18n.language import number, signed, tr
from losslab.core.runs.cost_list import FOUR_COSTS
from losslab.core.scenes.colours import colour_of
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import PENALTY
from losslab.core.scenes.trace import Standing, Trace
from losslab.core.scenes.view import Bounds
from losslab.core.support.arrays import Floats, Indices
from losslab.gui.panels import pulls
from losslab.gui.panels.curves import Curve, curves_for, draw_curves, labels_shown
from losslab.gui.panels.formula_field import FormulaRow
from losslab.gui.panels.page import PanelCard
from losslab.gui.plotting import symbols
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.plot import Axes, Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Strip
from losslab.gui.widgets.text import LEFT, RIGHT, Text
from losslab.gui.widgets.text_table import LINE, TextCell, TextRow, cells_in, column_widths

_ERROR_TERMS = Bounds(-4.4, 4.4, -2.5, 2.5)


@lru_cache(maxsize=8)
def _penalty_bounds(curves: tuple[Curve, ...]) -> Bounds:
    lowest = min(
        np.nan_to_num(curve.heights(np.linspace(*PLOTTED_MARGINS, 29))).min() for curve in curves
    )
    return Bounds(*PLOTTED_MARGINS, -0.45 if lowest >= 0 else -3.4, 4.3)


def _value(value: Floats) -> str:
    return number(float(value[0]))


class PenaltyPlot(Plot):
    def __init__(self, intents: Intents) -> None:
        super().__init__(tr("Penalty of one point"), intents)
        self._hover: float | None = None
        self._curves: tuple[Curve, ...] = ()
        self._curves_key: object = None

    def axes(self, frame: Frame) -> Axes:
        scene = frame.scene
        ready = [cost.ready for cost in scene.costs]
        key = (scene.costs, scene.colours, scene.chosen, scene.view, ready, labels_shown(scene))
        if key != self._curves_key:
            self._curves_key, self._curves = key, curves_for(scene)
        titled = self.height() > 6.5 * self.theme.small  # else the curves need the line more
        if scene.view.of(PENALTY).error_terms:
            reach = 2 if self.height() > 9 * self.theme.small else 1  # ±1 is where the bug sticks
            ticks = tuple((float(r), number(r)) for r in range(-reach, reach + 1))
            title = tr("score s = v·h") if scene.experiment.hidden else tr("score s = w·x")
            return Axes(_ERROR_TERMS, y_ticks=ticks, x_title=title if titled else "")
        title = tr("← wrong      margin m = y·s      right →") if titled else ""
        return Axes(_penalty_bounds(self._curves), 1.0, x_title=title)

    def _riders(self, frame: Frame, trace: Trace) -> tuple[Indices, Standing, Floats, Floats]:
        """Return the rows shown, how they stand, where they belong, and where they are drawn."""
        rows = pulls.moving_rows(frame)
        rows = rows[np.isin(trace.experiment.design.y[rows], labels_shown(frame.scene))]
        error_terms = frame.scene.view.of(PENALTY).error_terms
        if trace.experiment.cost not in FOUR_COSTS:
            # Where it is undefined, there is no curve to ride.
            known = trace.standing(rows)
            rows = rows[~np.isnan(known.errors if error_terms else known.penalties)]
        standing, bounds, area = trace.standing(rows), self.mapping.bounds, self.mapping.area
        if error_terms:
            true = np.column_stack([standing.scores, standing.errors])
        else:
            true = np.column_stack([standing.margins, standing.penalties])
        true = np.nan_to_num(true, nan=1e300)
        inset = (
            self._radius(frame)
            * 2.3
            * np.array([bounds.width / area.width(), bounds.height / area.height()])
        )
        low, high = np.array(bounds[::2]), np.array(bounds[1::2])
        shown = np.where(true < low, low + inset, np.where(true > high, high - inset, true))
        # A point that has left by a side waits on its own curve, not at another's height.
        left, cost = shown[:, 0] != true[:, 0], trace.experiment.cost
        y, across = standing.labels[left], shown[left, 0]
        heights = (
            cost.error_term(y, across)
            if frame.scene.view.of(PENALTY).error_terms
            else cost.penalty(y, y * across)
        )
        shown[left, 1] = np.clip(
            np.nan_to_num(heights), low[1] + inset[1] / 2, high[1] - inset[1] / 2
        )
        return rows, standing, true, shown

    def _radius(self, frame: Frame) -> float:
        return self.theme.marker(min(pulls.MOST_MOVING, len(frame.scene.experiment.data))) * 0.85

    def fill(self, canvas: Canvas, frame: Frame) -> None:
        view, state = frame.scene.view, frame.scene.view.of(PENALTY)
        reserved = []
        if state.pinned is not None:
            line = QRectF(canvas.pixel(state.pinned, 0).x() - 2, 0, 4, self.height())
            reserved = [
                line,
                self._readout_box(canvas, self.readout(frame, state.pinned), state.pinned)[0],
            ]
        key = (self._curves, state.error_terms, *(box.getRect() for box in reserved))
        canvas.still("curves", key, lambda: self._backdrop(canvas, state.error_terms, reserved))
        if state.error_terms and not frame.scene.experiment.knows_its_cost:
            text = tr("This code has no error term to draw.")
            canvas.label(text, canvas.area.center(), self.theme.colours.muted)
        if (trace := frame.chosen) and view.shows("line"):  # where they ride gives the line away
            self._draw_riders(canvas, frame, trace)
        probe = self._hover if state.pinned is None else state.pinned
        if probe is not None:
            self._draw_readout(canvas, frame, probe)

    def _backdrop(self, canvas: Canvas, error_terms: bool, reserved: list[QRectF]) -> None:
        colours, bounds = self.theme.colours, canvas.bounds
        if error_terms:
            canvas.lines([[(0, bounds.bottom), (0, bounds.top)]], colours.edge, self.theme.hairline)
        else:
            left, _, bottom, top = bounds
            canvas.fill([[(left, bottom), (0, bottom), (0, top), (left, top)]], colours.shade)
        canvas.lines([[(bounds.left, 0), (bounds.right, 0)]], colours.edge, self.theme.hairline)
        draw_curves(canvas, self._curves, reserved)

    def _draw_riders(self, canvas: Canvas, frame: Frame, trace: Trace) -> None:
        rows, standing, true, shown = self._riders(frame, trace)
        theme, radius = self.theme, self._radius(frame)
        if frame.scene.view.shows_pulls:
            colour = theme.line_colour(trace.colour)
            pulls.draw_pulls(canvas, shown, pulls.pull_of(trace, standing), radius, colour)
        beyond = (true != shown).any(axis=1)
        headings = np.sign(true - shown)[beyond] * (1, -1)
        headings[headings[:, 0] != 0, 1] = 0
        # Points that have left the plot pile up at its edge, where one arrow serves them all.
        arrows = np.column_stack([canvas.pixels(shown[beyond]).round(), headings])
        kept = list({tuple(arrow): index for index, arrow in enumerate(arrows.tolist())}.values())
        heads = [
            symbols.arrowheads(theme, radius * 2.2, radius * 0.9, tuple(heading))
            for heading in headings[kept].tolist()
        ]
        canvas.marks(shown[beyond][kept], heads)
        canvas.points(shown, trace.experiment.data.labels[rows], radius)
        pulls.draw_picked(canvas, frame, trace, shown, rows, radius)

    def readout(self, frame: Frame, probe: float) -> list[TextRow]:
        theme, at, muted = self.theme, np.array([probe]), self.theme.colours.muted
        if frame.scene.view.of(PENALTY).error_terms:
            rows = [
                TextRow(
                    [TextCell(f"s = {number(probe)}", bold=True, align=LEFT), TextCell("r", muted)]
                )
            ]
        else:
            heads = [
                TextCell(tr("penalty"), muted),
                TextCell(tr("r if y = {label}", label=signed(1)), muted),
            ]
            rows = [TextRow([TextCell(f"m = {number(probe)}", bold=True, align=LEFT), *heads])]
        solid = (curve for curve in self._curves if not curve.dashed)
        for curve in sorted(solid, key=lambda curve: colour_of(curve.cost) if curve.cost else 0):
            cells = [
                TextCell(curve.title, curve.colour(theme), curve.strong, LEFT),
                TextCell(_value(curve.heights(at))),
            ]
            if not curve.error_term:
                pull = curve._replace(error_term=True).heights(at)
                cells.append(TextCell(_value(pull) if curve.label > 0 else ""))
            rows.append(TextRow(cells))
        return rows

    def _readout_box(
        self, canvas: Canvas, rows: list[TextRow], probe: float
    ) -> tuple[QRectF, int, list[float]]:
        """Return the box for the values, their font size and their columns' widths."""
        theme, area = self.theme, canvas.area
        wanted = min(theme.large, max(theme.small, int(min(area.width() / 38, area.height() / 20))))
        size = max(5, min(wanted, int((area.height() - theme.px(12)) / (len(rows) * LINE + 0.3))))
        widths, line = column_widths(rows, size), canvas.pixel(probe, 0).x()
        width, height = sum(widths), size * (len(rows) * LINE + 0.3)
        gaps = theme.px(16) * np.arange(1, 30)
        lefts = line + gaps if line < area.center().x() else line - gaps - width
        boxes = [canvas.kept_inside(QRectF(left, area.top(), width, height)) for left in lefts]
        return self._least_in_the_way(canvas, boxes), size, widths

    def _least_in_the_way(self, canvas: Canvas, boxes: list[QRectF]) -> QRectF:
        """Return the first of those that hide least of the curves."""
        across, clear = np.linspace(*canvas.bounds[:2], 200), self.theme.px(8)
        traced = [np.column_stack([across, curve.heights(across)]) for curve in self._curves]
        x, y = canvas.pixels(np.reshape(traced, (-1, 2))).T
        x = x[(y >= canvas.area.top()) & (y < boxes[0].bottom() + clear)]
        return min(
            boxes, key=lambda box: np.sum((x > box.left() - clear) & (x < box.right() + clear))
        )

    def _draw_readout(self, canvas: Canvas, frame: Frame, probe: float) -> None:
        theme, bounds = self.theme, canvas.bounds
        pinned = frame.scene.view.of(PENALTY).pinned is not None
        canvas.lines(
            [[(probe, bounds.bottom), (probe, bounds.top)]],
            theme.colours.ink,
            theme.hairline,
            not pinned,
        )
        heights = np.ravel([curve.heights(np.array([probe])) for curve in self._curves])
        crossed = np.flatnonzero(np.isfinite(heights))
        dots = [
            symbols.disc(theme, theme.px(8), theme.colours.card, self._curves[index].colour(theme))
            for index in crossed
        ]
        canvas.marks([(probe, height) for height in heights[crossed]], dots)
        if not frame.scene.view.shows("numbers"):
            return
        rows = self.readout(frame, probe)
        box, size, widths = self._readout_box(canvas, rows, probe)
        canvas.plate(box, theme.colours.axis)
        for room, cell in cells_in(
            box.adjusted(0, size * 0.15, 0, -size * 0.15), rows, widths, size
        ):
            canvas.write(
                room, cell.text, size, cell.colour or theme.colours.ink, cell.align, cell.bold
            )

    def _probe_at(self, at: QPointF) -> float:
        return round(float(self.mapping.point(at)[0]), 1) + 0.0

    def hovered(self, at: QPointF | None) -> None:
        hover = None if at is None else self._probe_at(at)
        if hover != self._hover:
            self._hover = hover
            self.redraw()

    def dragged(self, to: QPointF) -> None:
        if self.mapping.area.contains(to):
            self.intents.view(pinned=self._probe_at(to))

    def clicked(self, at: QPointF) -> None:
        assert self.frame is not None
        frame, view, probe = self.frame, self.frame.scene.view, self._probe_at(at)
        if frame.chosen and view.shows("line"):
            rows, _, _, shown = self._riders(frame, frame.chosen)
            distances = np.hypot(*(self.mapping.pixels(shown) - (at.x(), at.y())).T)
            if distances.min(initial=np.inf) <= self._radius(frame) * 1.3:
                row = int(rows[distances.argmin()])
                self.intents.view(selected=None if row == view.selected else row)
                return
        pinned = view.of(PENALTY).pinned
        on_the_pin = pinned is not None and abs(pinned - probe) < 0.15
        self.intents.view(pinned=None if on_the_pin else probe)


class PenaltyCard(PanelCard):
    def __init__(self, intents: Intents) -> None:
        super().__init__(PENALTY.name, intents)
        self.plot = PenaltyPlot(intents)
        self.modes = {
            False: Button(
                tr("Penalty of one point"),
                lambda: intents.view(error_terms=False, pinned=None),
                "tab",
            ),
            True: Button(
                tr("Error term"), lambda: intents.view(error_terms=True, pinned=None), "tab"
            ),
        }
        self._sample = Text(size="small", colour="muted", align=RIGHT)
        self.unpin = Button(tr("Unpin"), lambda: intents.view(pinned=None), "small")
        self.counting = Button(
            "0-1",
            lambda: intents.view(counting=not self.counting.isChecked()),
            "small",
            tr("Draw the 0-1 loss, which only counts mistakes"),
        )
        self.counting.setAccessibleName(tr("0-1 loss"))
        self.formula = FormulaRow(intents)
        self._head = Strip(
            *self.modes.values(), self._sample, 1, self.unpin, self.counting, spacing=4
        )
        self.box.addWidget(self._head)
        self.box.addWidget(self.plot, 1)
        self.box.addWidget(self.formula)

    def height_of_field(self) -> int:
        """Return the height at which the card holds a formula's field and nothing else."""
        return self.theme.control_height + self.theme.padding

    def draw(self, frame: Frame) -> None:
        view, experiment = frame.scene.view, frame.scene.experiment
        state, presenting = view.of(PENALTY), self.theme.presenting
        for error_terms, button in self.modes.items():
            button.mark(state.error_terms == error_terms)
            button.setVisible(state.error_terms == error_terms or not presenting)
        thinned = len(experiment.data) > pulls.MOST_MOVING
        self._sample.show_text(
            tr("a sample of {count}", count=len(pulls.moving_rows(frame))) if thinned else ""
        )
        self.unpin.setVisible(state.pinned is not None and not presenting)
        self.counting.setVisible(not (state.error_terms or presenting))
        self.counting.mark(state.counting)
        self.formula.setVisible(bool(experiment.cost.formula) and not self.theme.exporting)
        self.formula.show_formula(experiment.cost.formula or view.formula)
        for part in (self._head, self.plot):
            part.setVisible(self.height() > self.height_of_field())
        self.plot.draw(frame)
