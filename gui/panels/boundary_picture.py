"""Drawing the plane, from the regions behind to the points in front."""

from functools import partial
from itertools import pairwise

import numpy as np
from PySide6.QtCore import QPointF
from PySide6.QtGui import QColor

from losslab.core.i18n.language import number, signed, tr, vector
from losslab.core.models import ACTIVATIONS
from losslab.core.scenes import geometry
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.geometry import Field
from losslab.core.scenes.trace import Trace
from losslab.core.support.arrays import Floats, spread_over
from losslab.gui.panels import pulls
from losslab.gui.panels.legend import (
    fans_out,
    keyed_by_legend,
    points_shown,
    unit_shades,
)
from losslab.gui.panels.names import class_title, extra_digits, subscripted
from losslab.gui.panels.plane_guides import Guides, Stroke
from losslab.gui.panels.plane_labels import Labels
from losslab.gui.panels.plane_output import output_curve
from losslab.gui.panels.plane_points import FEW_POINTS, PointLayer, places_of
from losslab.gui.panels.weight_arrow import Arrow, arrows_for
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.widgets.theme import faded, mixed

# Fixed epochs, so that a trail line stays where it is and only fades.
_TRAIL_EPOCHS = np.array(sorted({int(each) for each in np.expm1(np.arange(0, 12, 0.24))}))
_PROBABILITIES = np.array([0.03, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.97])
_FEW_THRESHOLDS = 4  # the names of more would crowd each other
_FEW_UNITS = 4  # more are named in the legend alone


class BoundaryPicture:
    """One plot of the plane. `lead` gives the regions and mistakes; `others` add only lines."""

    def __init__(
        self, canvas: Canvas, frame: Frame, lead: Trace | None, others: list[Trace], small: bool
    ) -> None:
        self.canvas, self.frame, self.lead = canvas, frame, lead
        self.others, self.small = others, small
        self.theme, self.view = canvas.theme, frame.scene.view
        self.data = frame.scene.experiment.data
        self.points = PointLayer(canvas, frame, lead, small)
        self.one_feature = self.data.feature_count == 1
        self.unit = self.view.unit_of(lead.experiment.hidden) if lead else None
        sample = self.data.places[spread_over(len(self.data), FEW_POINTS)]
        self.labels = Labels(canvas, sample, self.points.radius)

    def draw(self) -> None:
        lead = self.lead
        if lead is None and self.data.missing:
            self.labels.near(self._high_centre(), str(self.data.missing), self.theme.colours.ink)
        field = lead and geometry.field_of(lead, self.canvas.bounds)
        if lead and field and self.view.shows("regions"):
            if self.unit is not None:
                self._unit_output(lead, self.unit)
            elif lead.classes:
                self._territories(lead)
            else:
                self._regions(lead, field)
        guides = Guides(self.canvas, self.frame, named=not self.small)
        strokes, arrows, everywhere = guides.strokes, guides.arrows, None
        if lead and field and self.view.shows("line"):
            self._margins(lead, field)
            if self.view.shows("trail"):
                self._trail(lead)
            strokes = [*self._strokes(lead, field), *self._unit_strokes(lead), *strokes]
            arrows = [*arrows, *self._arrows(lead, field)]
            if not lead.classes:
                ties = lead.experiment.cost.zero_is_positive
                everywhere = field.label_everywhere(ties, lead.threshold)
        lines = partial(self._lines, strokes, arrows)
        names = partial(self._name, strokes, arrows, everywhere)
        # A few points sit on the line; a crowd of them would bury it.
        crowd = points_shown(self.frame.scene) > FEW_POINTS
        for draw in (names, self.points.draw, lines) if crowd else (lines, names, self.points.draw):
            draw()

    def _high_centre(self) -> QPointF:
        return QPointF(self.canvas.area.center().x(), self.canvas.area.top())

    def _lines_of(self, trace: Trace, w: Floats | None = None) -> list[Floats]:
        """Return a run's boundary, or with one feature its output, now or at other weights."""
        bounds = self.canvas.bounds
        if self.one_feature:
            return [output_curve(trace, trace.weights if w is None else w, bounds)]
        if w is None:
            return geometry.field_of(trace, bounds).lines()
        return geometry.score_field(trace.experiment.design, w, bounds).lines()

    def _unit_output(self, trace: Trace, unit: int) -> None:
        """Shade the plane from the least output of a hidden unit to its greatest."""
        field = geometry.unit_field(trace, unit, self.canvas.bounds)
        shades = unit_shades(self.theme, unit)
        limits = ACTIVATIONS[trace.experiment.activation].function(np.array([-np.inf, np.inf]))
        low, high = np.where(np.isfinite(limits), limits, (field.values.min(), field.values.max()))
        levels = np.linspace(low, high if high > low else low + 1, len(shades) + 1)[1:-1]
        for band, shade in zip(pairwise([-np.inf, *levels, np.inf]), shades, strict=True):
            if band[0] < band[1]:
                self.canvas.fill(field.region(*band), shade)

    def _unit_strokes(self, trace: Trace) -> list[Stroke]:
        """Return each hidden unit's line. Many are faint, so that the boundary stands out."""
        strokes, theme, units = [], self.theme, geometry.unit_lines(trace, self.canvas.bounds)
        few = self.unit is None and len(units) <= _FEW_UNITS
        for unit, lines in enumerate(units):
            colour, picked = theme.unit_colour(unit), unit == self.unit
            named = lines and (picked or few) and not self.small
            strokes.append(
                Stroke(
                    lines,
                    colour if picked or few else faded(colour, 0.45),
                    1.2 * theme.line if picked else max(theme.hairline, 0.7 * theme.line),
                    not picked,
                    subscripted("h", unit + 1) if named else "",
                )
            )
        return strokes

    def _regions(self, trace: Trace, field: Field) -> None:
        canvas, colours, cost = self.canvas, self.theme.colours, trace.experiment.cost
        everywhere = field.label_everywhere(cost.zero_is_positive, trace.threshold)
        if self.view.probability and cost.log_odds and trace.weights.any():
            levels = np.log(_PROBABILITIES / (1 - _PROBABILITIES)) / cost.log_odds
            bands = pairwise([-np.inf, *levels, np.inf])
            for (low, high), sureness in zip(
                bands, np.linspace(-1, 1, len(levels) + 1), strict=True
            ):
                colour = mixed(colours.card, colours.certain[int(sureness > 0)], abs(sureness))
                canvas.fill(field.region(low, high), colour)
        elif everywhere != -1:
            above = -np.inf if everywhere else trace.threshold
            canvas.fill(field.region(above, np.inf), colours.regions[1])

    def _territories(self, trace: Trace) -> None:
        """Shade each class's territory. The first has the background, and shares its borders."""
        canvas, colours, borders = self.canvas, self.theme.colours, []
        # Models with no scores, each trained against the rest, can leave places that none claims.
        has_gaps = not (trace.has_weights or trace.experiment.classes_together)
        if has_gaps:
            left, right, bottom, top = canvas.bounds
            canvas.fill(
                [[(left, bottom), (right, bottom), (right, top), (left, top)]], colours.shade
            )
        for own in range(0 if has_gaps else 1, len(trace.classes)):
            found = geometry.territory_of(trace, own, canvas.bounds)
            canvas.fill(found.outlines, colours.regions[own])
            borders += found.borders
        canvas.lines(borders, colours.muted, self.theme.hairline)

    def _margins(self, trace: Trace, field: Field) -> None:
        run = trace.experiment
        # Among a network's own lines, two more would only confuse.
        if run.cost.margin_band and not run.hidden and trace.weights[1:].any():
            canvas, colour = self.canvas, self.theme.line_colour(trace.colour)
            if not trace.classes:  # it would muddy their colours
                canvas.fill(field.region(-1, 1), faded(colour, 0.07))
            canvas.lines(field.lines(-1) + field.lines(1), colour, self.theme.hairline, dashed=True)

    def _trail(self, trace: Trace) -> None:
        alone = not (
            self.small
            or self.others
            or self.frame.ghosts
            or trace.classes
            or trace.experiment.hidden
        )
        if not alone or trace.update or self.view.turning or not trace.weights[1:].any():
            return
        colour = self.theme.line_colour(trace.colour)
        length = 4 if trace.experiment.design.curved or self.one_feature else 12
        epochs = _TRAIL_EPOCHS[trace.cursor.epoch > _TRAIL_EPOCHS][-length:]
        for age, w in enumerate(trace.weights_at(epochs[::-1])):
            pale = faded(colour, 0.3 * (1 - age / length))
            self.canvas.lines(self._lines_of(trace, w), pale, self.theme.hairline)

    def _strokes(self, lead: Trace, field: Field) -> list[Stroke]:
        """Return the lines to draw, from the back to the front."""
        theme, scene = self.theme, self.frame.scene
        strokes, others = [], self.others
        if fans_out(scene):
            strokes, others = self._fan(), []
        elif scene.swept:  # its two ends stand for it, where its values have an order
            ordered = scene.swept_number is None or scene.swept_number.ordered
            ends = (self.frame.traces[0], self.frame.traces[-1]) if ordered else ()
            others = [trace for trace in others if trace in ends and not trace.blown_up]
        shown = [trace.colour for trace in (lead, *others)]
        for ghost in self.frame.ghosts:
            if ghost.colour in shown:
                pale = faded(theme.line_colour(ghost.colour), 0.45)
                strokes.append(Stroke(self._lines_of(ghost), pale, theme.line, True))
        earlier = lead.update.before if lead.update and not lead.turn else lead.unturned
        if earlier is not None and self.view.shows("trail"):
            moved = not np.allclose(earlier, lead.weights, 0.01, 0)
            name = tr("before") if moved and not self.small else ""
            strokes.append(
                Stroke(self._lines_of(lead, earlier), theme.colours.muted, theme.line, True, name)
            )
        named = others and not keyed_by_legend(self.frame)
        if self.one_feature and not lead.classes:
            strokes += [stroke for trace in (*others, lead) for stroke in self._thresholds(trace)]
        for trace in (*others, lead):
            lines = (
                field.lines() if trace is lead and not self.one_feature else self._lines_of(trace)
            )
            bold = trace is lead and (trace.experiment.hidden or not self.small)
            width = theme.bold_line if bold else theme.line * 1.2
            name = self.frame.name_of(trace) if named else ""
            strokes.append(Stroke(lines, theme.line_colour(trace.colour), width, False, name))
        if lead.threshold:
            name = "" if self.small else f"s = {number(lead.threshold, 6)}"
            strokes.append(
                Stroke(field.lines(lead.threshold), theme.colours.ink, theme.line, True, name)
            )
        return strokes

    def _thresholds(self, trace: Trace) -> list[Stroke]:
        """Return a vertical line at each value of the one feature where the prediction changes."""
        colour, digits = self.theme.line_colour(trace.colour), 3 + extra_digits(self.data)
        lines = geometry.field_of(trace, self.canvas.bounds).lines()
        names = (f"x = {number(line[0, 0], digits)}" for line in lines)
        told = self.view.shows("numbers") and len(lines) * (1 + len(self.others)) <= _FEW_THRESHOLDS
        return [
            Stroke([line], colour, self.theme.line, True, name if told else "")
            for line, name in zip(lines, names, strict=True)
        ]

    def _fan(self) -> list[Stroke]:
        """Return a thin line for each other run of a sweep, unless it has blown up or failed."""
        theme = self.theme
        return [
            Stroke(
                self._lines_of(trace),
                faded(theme.line_colour(trace.colour), 0.8),
                max(theme.hairline, 0.7 * theme.line),
                False,
            )
            for trace in self.others
            if not (trace.blown_up or trace.failed)
        ]

    def _arrows(self, lead: Trace, field: Field) -> list[Arrow]:
        wanted = self.view.arrow or (lead.update is not None and not self.small)
        straight = not (lead.experiment.design.curved or self.one_feature)
        if not (wanted and straight) or not (lines := field.lines()):
            return []
        return arrows_for(self.canvas, lead, lines[0][[0, -1]])

    def _name(self, strokes: list[Stroke], arrows: list[Arrow], label: float | None) -> None:
        """Write the names. `label` is given to the whole view, if the lead's line misses it."""
        canvas, labels, lead = self.canvas, self.labels, self.lead
        named = [stroke for stroke in strokes if stroke.name]
        upcoming = None if self.small else pulls.next_row(self.frame)
        if not (named or arrows or label) and upcoming is None:
            return
        for pixels in (
            *(canvas.pixels(line) for stroke in strokes for line in stroke.lines),
            *(arrow.pixels for arrow in arrows),
        ):
            labels.avoid(pixels)
        if upcoming is not None:
            self._mark_next(upcoming)
        if lead and label:
            self._missing_line(lead, label)
        for arrow in reversed(arrows):
            labels.beside(arrow.pixels, arrow.name, arrow.colour, 0.5)
        # Where every run is at w = 0, the lead's label speaks for them all.
        begun = any(trace.weights.any() for trace in self.frame.traces)
        # Good lines nearly coincide, so each name takes its own stretch of its line.
        for share, stroke in zip(np.linspace(0.1, 0.9, len(named)), named, strict=True):
            colour = QColor(stroke.colour).name()
            if stroke.lines:
                labels.beside(canvas.pixels(max(stroke.lines, key=len)), stroke.name, colour, share)
            elif lead and not stroke.dashed and stroke.name != self.frame.name_of(lead) and begun:
                labels.near(
                    self._high_centre(), tr("{name}: no line in view", name=stroke.name), colour
                )

    def _mark_next(self, row: int) -> None:
        canvas = self.canvas
        (place,) = places_of(self.data, np.array([row]), canvas, self.points.radius)
        text = tr("next: {point}", point=vector(map(number, self.data.points[row].tolist())))
        pulls.draw_pointers(canvas, place, 1.25 * self.points.radius)
        self.labels.around(
            canvas.pixel(*place), text, self.theme.colours.ink, 3.2 * self.points.radius
        )

    def _lines(self, strokes: list[Stroke], arrows: list[Arrow]) -> None:
        for stroke in strokes:
            self.canvas.lines(*stroke[:4])
        for (tail, tip), _, colour, past in arrows:
            shade = mixed(self.theme.colours.card, colour, 0.55) if past else colour
            self.canvas.arrow(QPointF(*tail), QPointF(*tip), shade, 1.4 * self.theme.line)

    def _missing_line(self, trace: Trace, label: float) -> None:
        canvas, theme = self.canvas, self.theme
        colour, name = theme.line_colour(trace.colour), class_title(self.data, label)
        design, direction = trace.experiment.design, np.zeros(2)
        if not (design.curved or trace.threshold):
            direction = geometry.towards_boundary(design, trace.weights, canvas.bounds)
        straight = bool(direction.any())
        if not trace.weights[1:].any():
            cause = tr("No boundary")
        elif not straight:
            cause = tr("No boundary in view")
        else:
            cause = tr("Off the plot") if self.small else tr("The line is off the plot")
        if self.small:
            called = tr("all {label}", label=signed(label))
        elif (trace.called == (label > 0)).all():
            called = tr("Everything is called {name}", name=name)
        else:
            called = tr("All in view is called {name}", name=name)
        centre = self._high_centre()
        if straight:
            area, length = canvas.area, theme.px(44 if self.small else 70)
            # The line's normal in pixels, followed from the centre until it meets the edge.
            heading = direction / (area.width(), -area.height())
            heading /= np.hypot(*heading)
            reach = 1 / np.max(np.abs(heading) / (area.width(), area.height())) / 2 - theme.px(8)
            outwards = QPointF(*heading)
            tip = area.center() + outwards * reach
            centre = tip - outwards * length
            self.labels.avoid(np.array([centre.toTuple(), tip.toTuple()]))
            canvas.arrow(centre, tip, colour, theme.bold_line)
        cramped = straight and canvas.label_box(cause, centre).width() > 0.55 * canvas.area.width()
        self.labels.near(centre, called if self.small and cramped else f"{cause}\n{called}", colour)
