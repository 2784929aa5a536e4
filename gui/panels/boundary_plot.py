"""The plot of the plane, where the pointer edits the points, the line and the view."""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QWheelEvent
from PySide6.QtWidgets import QMenu

from losslab.core.data.dataset import MAX_CLASSES, MAX_COORDINATE, Dataset
from losslab.core.data.features import needs_scaling
from losslab.core.i18n.language import tr
from losslab.core.runs.experiment import tidy_weights
from losslab.core.scenes import edits, geometry
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.scenes.view import Bounds, bounds_around, plane_is_drawable
from losslab.core.scenes.your_line import YourLine
from losslab.core.support.arrays import Floats
from losslab.gui.panels.boundary_picture import BoundaryPicture
from losslab.gui.panels.names import axis_title, class_title
from losslab.gui.panels.plane_output import height_title, label_ticks
from losslab.gui.panels.plane_points import DraggedPoint, places_of
from losslab.gui.plotting import symbols
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.plot import Axes, Heading, Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.text import LEFT, RIGHT, elided
from losslab.gui.widgets.theme import text_width

Tool = Literal["move", "positive", "negative", "new", "flip", "delete"]
Drag = Callable[[QPointF], None]
_BETWEEN = " · "


def _compares_margins(scene: Scene) -> bool:
    return all(run.cost.margin_band and not run.design.curved for run in scene.experiments)


def _score(scene: Scene, wrong: int, held_wrong: int, nearest: float | None) -> str:
    if not scene.tested:
        said = [tr("{count} wrong", count=wrong)]
        if nearest is not None and _compares_margins(scene):
            said.append(tr("nearest point {distance}", distance=nearest))
        return _BETWEEN.join(said)
    training = tr("training: {count} wrong", count=wrong)
    return training + _BETWEEN + tr("held out: {count} wrong", count=held_wrong)


class BoundaryPlot(Plot):
    pointed = Signal(object, object)  # its `position`, and a spot of the plane or None

    def __init__(self, intents: Intents) -> None:
        super().__init__(tr("Decision boundary"), intents)
        self.position: int | None = None  # set in a small multiple, which shows that run alone
        self.tool: Tool = "move"
        self._drag: Drag | None = None
        self.held = DraggedPoint(self.viewport())

    def _lead(self) -> Trace | None:
        assert self.frame is not None
        if self.position is None or not self.frame.traces:
            return self.frame.chosen
        return self.frame.traces[self.position]

    @property
    def _small(self) -> bool:
        return self.position is not None

    def axes(self, frame: Frame) -> Axes:
        bounds, data, small = frame.scene.view.bounds, frame.scene.experiment.data, self._small
        titled = not small and data.axis_names != Dataset.axis_names
        if data.feature_count == 1:
            return Axes(
                bounds,
                y_ticks=label_ticks(frame.scene),
                x_title=axis_title(data, 0) if titled else "",
                y_title=height_title(frame.scene) if titled else "",
                heading=self._heading_lines(frame) if small else 0,
            )
        return Axes(
            bounds,
            x_title=axis_title(data, 0) if titled else "",
            y_title=axis_title(data, 1) if titled else "",
            square=1 / 2.2 < bounds.width / bounds.height < 2.2,
            heading=self._heading_lines(frame) if small else 0,
        )

    def fill(self, canvas: Canvas, frame: Frame) -> None:
        lead = self._lead()
        others = [] if self._small else [trace for trace in frame.traces if trace is not lead]
        picture = BoundaryPicture(canvas, frame, lead, others, small=self._small)
        picture.points.left_out = self.held.row
        picture.draw()

    def background(self, frame: Frame) -> str:
        shaded = frame.traces and frame.scene.view.shows("regions")
        return self.theme.colours.regions[0] if shaded else self.theme.colours.shade

    def _heading_lines(self, frame: Frame) -> int:
        """Count the lines above a small plot. All have their counts beside their names, or none."""
        scene, size = frame.scene, self.theme.small
        longest = max(text_width(name, size, True) for name in scene.names)
        data = scene.experiment.data
        count = text_width(_score(scene, len(data), data.held_count, 0.0888), size, True)
        if longest + count + 1.2 * size <= self.width() or not scene.view.shows("numbers"):
            return 1
        in_parts = scene.tested or _compares_margins(scene)
        return 3 if in_parts and count + size > self.width() else 2

    def heading(self, frame: Frame, box: QRectF) -> list[Heading]:
        lead, theme, size = self._lead(), self.theme, self.theme.small
        if lead is None:
            return []
        told, lines = frame.scene.view.shows("numbers"), self._heading_lines(frame)
        nearest = None
        if (
            _compares_margins(frame.scene)
            and lead.has_weights
            and not (lead.mistakes or lead.classes)
        ):
            nearest = geometry.nearest_distance(lead.experiment.design, lead.weights)
        score = _score(frame.scene, lead.mistakes, lead.held_mistakes, nearest) if told else ""
        counts = score.split(_BETWEEN) if lines == 3 else [score]
        widths = [text_width(name, size, True) for name in frame.scene.names]
        counted = max(text_width(each, size, True) for each in counts)
        needed = max(widths) + counted + size if lines == 1 else max(*widths, counted)
        box.setLeft(max(box.left(), min(self.mapping.area.left(), box.right() - needed)))
        title = elided(frame.name_of(lead), size, box.width(), True)
        name = Heading(box, title, theme.line_colour(lead.colour), LEFT)
        if lines == 1:
            return [name, Heading(box, score, theme.colours.ink, RIGHT)]
        below = (box.translated(0, 1.25 * size * line) for line in range(1, lines))
        return [
            name,
            *(Heading(*each, theme.colours.ink, LEFT) for each in zip(below, counts, strict=False)),
        ]

    @property
    def _drawing(self) -> bool:
        return bool(self.frame and self.frame.scene.view.drawing)

    @property
    def _one_feature(self) -> bool:
        return self._data().feature_count == 1

    def _data(self) -> Dataset:
        assert self.frame is not None
        return self.frame.scene.experiment.data

    def _point_at(self, at: QPointF) -> int | None:
        """Return the row under the pointer. Held-out points are numbered after the rest."""
        data = self._data()
        radius = self.theme.marker(len(data))
        pixels = self.mapping.pixels(places_of(data, slice(None), self.mapping, radius))
        distances, reach = np.hypot(*(pixels - (at.x(), at.y())).T), 1.5 * radius + 2
        if distances.min(initial=np.inf) <= reach:
            return int(distances.argmin())
        if data.held_out and self.frame and self.frame.scene.tested:
            distances = np.hypot(*(self.mapping.pixels(data.held_out.places) - at.toTuple()).T)
            if distances.min() <= self.theme.marker(data.held_count):
                return len(data) + int(distances.argmin())
        return None

    def _place(self, at: QPointF) -> tuple[float, float]:
        """Return the spot under the pointer, kept in view and rounded to what a pixel can tell."""
        area, bounds = self.mapping.area, self.mapping.bounds
        inside = QPointF(
            np.clip(at.x(), area.left() + 4, area.right() - 4),
            np.clip(at.y(), area.top() + 4, area.bottom() - 4),
        )
        x, y = self.mapping.point(inside).tolist()
        return round(x, 2 - math.floor(math.log10(bounds.width))), round(
            y, 2 - math.floor(math.log10(bounds.height))
        )

    def _distance(self, line: Floats, at: QPointF) -> float:
        """Measure from the pointer to a line, in pixels."""
        pixels = self.mapping.pixels(line) - (at.x(), at.y())
        starts, spans = pixels[:-1], np.diff(pixels, axis=0)
        shares = np.clip(-(starts * spans).sum(axis=1) / ((spans**2).sum(axis=1) + 1e-9), 0, 1)
        return float(np.hypot(*(starts + shares[:, np.newaxis] * spans).T).min())

    def _line_at(self, at: QPointF) -> Floats | None:
        """Return the stretch of the boundary under the pointer."""
        lead = self._lead()
        if lead and lead.has_weights and self.frame and self.frame.scene.view.shows("line"):
            for line in geometry.field_of(lead, self.mapping.bounds).lines():
                if self._distance(line, at) <= self.theme.px(14):
                    return line
        return None

    def _unit_at(self, at: QPointF) -> int | None:
        """Return the hidden unit whose line is nearest, if that is under the pointer."""
        lead = self._lead()
        if not (lead and self.frame and self.frame.scene.view.shows("line")):
            return None
        units = enumerate(geometry.unit_lines(lead, self.mapping.bounds))
        found = [(self._distance(line, at), unit) for unit, lines in units for line in lines]
        distance, unit = min(found, default=(math.inf, None))
        return unit if distance <= self.theme.px(10) else None

    def _edit(self, seen: Dataset, change: Callable[[Dataset], Dataset]) -> None:
        """Change a row that was read from `seen`, unless rows have come or gone since."""

        def shape(data: Dataset) -> object:
            return data.name, len(data), data.held_count

        self.intents.data(lambda data: change(data) if shape(data) == shape(seen) else data)

    def _add(self, place: tuple[float, float], label: float) -> None:
        self.intents.data(lambda data: data.added(place, label))

    def _add_class(self, place: tuple[float, float]) -> None:
        self.intents.edited.emit(partial(edits.with_new_class, at=place))

    def hovered(self, at: QPointF | None) -> None:
        shape = Qt.CursorShape.ArrowCursor
        if at is not None and (self._drawing or self.tool in ("positive", "negative", "new")):
            shape = Qt.CursorShape.CrossCursor
        elif at is not None and (self._point_at(at) is not None or self._line_at(at) is not None):
            shape = Qt.CursorShape.OpenHandCursor
        elif at is not None and self._unit_at(at) is not None:
            shape = Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)
        self.pointed.emit(self.position, None if at is None else np.array(self._place(at)))

    def clicked(self, at: QPointF) -> None:
        assert self.frame is not None
        row, place = self._point_at(at), self._place(at)
        if self.tool == "new":
            self._add_class(place)
        elif self.tool in ("positive", "negative"):
            self._add(place, self.frame.scene.experiment.target if self.tool == "positive" else -1)
        elif row is not None and self.tool != "move":
            self._edit(
                self._data(),
                lambda data: data.flipped(row) if self.tool == "flip" else data.removed(row),
            )
        elif row is None and (unit := self._unit_at(at)) is not None:
            self.intents.view(unit=None if unit == self.frame.scene.view.unit else unit)
            self._choose()
        else:
            self._ask(row if row is not None and row < len(self._data()) else None, at)
            self._choose()

    def _ask(self, row: int | None, at: QPointF) -> None:
        """Select a point or pin a spot. A second click on either lets it go."""
        assert self.frame is not None
        scene, view, probe = self.frame.scene, self.frame.scene.view, None
        on_pin = view.probe and (
            self.mapping.pixel(*view.probe) - at
        ).manhattanLength() < self.theme.px(24)
        if self.position not in (None, scene.chosen) and row is None:
            return  # the click only chooses this run
        if row is None and view.selected is None and not on_pin:
            x, y = np.clip(self._place(at), -MAX_COORDINATE, MAX_COORDINATE).tolist()
            probe = x, y
        self.intents.view(selected=None if row == view.selected else row, probe=probe)

    def _choose(self) -> None:
        if self.position is not None:
            self.intents.choose(self.position)

    def begin_drag(self, at: QPointF) -> None:
        row, line, lead = self._point_at(at), self._line_at(at), self._lead()
        self.pointed.emit(self.position, None)
        if line is not None and row is not None and row >= len(self._data()):
            row = None  # or among hundreds of held-out points the line could not be caught
        if self._drawing:
            self._drag = self._draw_from(at)
        elif row is not None:
            self._drag = self._point_drag(row)
        elif line is not None and lead is not None:
            self._choose()
            self._drag = self._line_drag(lead, line, self.mapping.point(at))
        else:
            self._drag = self._pan(at)
            return
        self.intents.drag_began.emit()

    def _draw_from(self, at: QPointF) -> Drag:
        first = self._place(at)

        def follow(to: QPointF) -> None:
            spots = np.clip([*first, *self._place(to)], -MAX_COORDINATE, MAX_COORDINATE)
            if self._one_feature:  # a threshold, which follows the pointer
                spots = np.array([spots[2], 0.0, spots[2], 1.0])
            if (line := YourLine(*spots.tolist())).drawable:
                self.intents.edited.emit(partial(edits.with_your_line, line=line))

        return follow

    def _point_drag(self, row: int) -> Drag:
        seen = self._data()

        def follow(to: QPointF) -> None:
            place = self._place(to)
            if row < len(seen):
                if self._one_feature:  # its height is its label
                    place = place[0], float(seen.labels[row])
                if self.held.row is None:
                    self.redraw()
                radius = 1.25 * self.theme.marker(len(seen))
                symbol = symbols.point(self.theme, radius, float(seen.labels[row]))
                self.held.hold(row, symbol, self.mapping.pixel(*place))
            self._edit(seen, lambda data: data.moved(row, place))

        return follow

    def _line_drag(self, lead: Trace, line: Floats, grabbed: Floats) -> Drag:
        """Slide the line by its middle, or turn it by either end. A curve or a threshold slides."""
        experiment, pivot = lead.experiment, (line[0] + line[-1]) / 2
        end, middle, hand = self.mapping.pixels([line[0], pivot, grabbed])
        can_turn = not (experiment.design.curved or self._one_feature)
        turning = can_turn and np.hypot(*(hand - middle)) > np.hypot(*(end - middle)) / 3
        if can_turn and not experiment.bias:
            pivot, turning = experiment.design.centre, True  # it cannot leave the origin
        # Few digits suit a pencil, but far from the origin they would make the line jump.
        digits = 9 if needs_scaling(experiment.data) and not experiment.standardise else 3

        def follow(to: QPointF) -> None:
            design, target = experiment.design, self.mapping.point(to)
            if turning:
                w = geometry.turned(design, lead.weights, pivot, grabbed, target)
            else:
                w = geometry.shifted(design, lead.weights, target)
            self.intents.start(tidy_weights(w, digits))

        return follow

    def _pan(self, at: QPointF) -> Drag:
        grabbed = self.mapping.point(at)
        return lambda to: self._look_at(self.panned(self.mapping.pixel(*grabbed), to))

    def _look_at(self, bounds: Bounds) -> None:
        if self._one_feature:  # the labels stay in view
            bounds = Bounds(*bounds[:2], *bounds_around(self._data())[2:])
        if plane_is_drawable(bounds):
            self.intents.view(bounds=bounds)

    def dragged(self, to: QPointF) -> None:
        if self._drag:
            self._drag(to)

    def end_drag(self) -> None:
        self._drag = None
        self.held.let_go()
        self.redraw()
        self.intents.drag_ended.emit()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.frame is not None and self._drag is None:
            self._look_at(self.zoomed(event))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self.frame is None:
            return
        self.let_go()
        at, seen, menu = QPointF(event.pos()), self._data(), QMenu(self)
        row, place = self._point_at(at), self._place(at)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        if row is not None:
            menu.addAction(
                tr("Flip the label"), lambda: self._edit(seen, lambda data: data.flipped(row))
            )
            menu.addAction(
                tr("Delete the point"), lambda: self._edit(seen, lambda data: data.removed(row))
            )
        for label in seen.class_labels[:: 1 if seen.many_classes else -1].tolist():
            title = tr("Add a point of class {name}", name=class_title(seen, label)).replace(
                "&", "&&"
            )
            menu.addAction(title, partial(self._add, place, label))
        if seen.class_count < MAX_CLASSES and not seen.missing:
            menu.addAction(tr("Add a point of a new class"), partial(self._add_class, place))
        menu.addSeparator()
        menu.addAction(
            tr("Fit the axes to the points"), lambda: self.intents.edited.emit(edits.fitted)
        )
        menu.popup(event.globalPos())
