"""The sweep's plot: how each run fares at the cursor, against the setting that varies."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt

from losslab.core.i18n.language import number, tr, whole
from losslab.core.runs import sweep
from losslab.core.runs.settings import Number
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import SWEEP
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.view import Bounds
from losslab.core.support.arrays import Floats, Mask
from losslab.gui.plotting import symbols
from losslab.gui.plotting.axis import Ticks, epoch_ticks, round_step
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.plot import Axes, Heading, Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.text import LEFT, RIGHT, elided
from losslab.gui.widgets.theme import faded, text_width

_SIDE_ROOM = 0.045  # beyond the first run and the last, as a share of the way between them
# Heights are counted in lines of small type. A low plot names its lane's runs beside them.
_LEAST_TALL = 14
_TALL_LANE, _LOW_LANE = 3.3, 1.5
_MOST_EVEN = 999  # epochs, on an axis that is not logarithmic
_FLATTENS = 8  # a cost so many times the middle one would flatten the rest, and waits instead


class Figures(NamedTuple):
    """What is plotted of each run at the cursor.

    `values` has a column for each run, and a second row for any held-out points. Mistakes in two
    sets are percentages. A run that has not arrived has no number of epochs.
    """

    values: Floats
    diverged: Mask
    failed: Mask


def figures_of(frame: Frame) -> Figures:
    scene, traces = frame.scene, frame.traces
    outcome, data = scene.view.of(SWEEP).outcome, scene.experiment.data
    if outcome == "epochs":
        epochs = frame.arrivals.epochs if frame.arrivals else (None,) * len(traces)
        rows = [[np.nan if at is None or at > frame.cursor.epoch else at for at in epochs]]
    elif outcome == "cost":
        rows = [[trace.cost for trace in traces]]
        if scene.tested:
            rows.append([trace.held_cost for trace in traces])
    elif scene.tested:
        rows = [
            [100 * trace.mistakes / len(data) for trace in traces],
            [100 * trace.held_mistakes / data.held_count for trace in traces],
        ]
    else:
        rows = [[trace.mistakes for trace in traces]]
    diverged = np.array([trace.blown_up for trace in traces])
    failed = np.array([trace.failed for trace in traces])
    return Figures(np.array(rows, dtype=float), diverged, failed)


class _Scale(NamedTuple):
    bottom: float
    top: float
    ticks: Ticks
    logarithmic: bool = False

    def heights(self, values: Floats) -> Floats:
        """Return them from 0 at the bottom to 1 at the top."""
        with np.errstate(all="ignore"):
            levels = np.log1p(values) if self.logarithmic else values
            return np.asarray((levels - self.bottom) / (self.top - self.bottom))


def _even_scale(
    low: float, high: float, most_ticks: float, least_step: float, unit: str = ""
) -> _Scale:
    size = high - low if high - low > 1e-100 else 1.0
    step = round_step(max(size / most_ticks, least_step))
    first, last = math.floor(low / step), max(math.ceil(high / step), int(low == 0))
    ticks = tuple((each * step, number(each * step) + unit) for each in range(first, last + 1))
    return _Scale(first * step, last * step, ticks)


def _epoch_scale(frame: Frame, most_ticks: float) -> _Scale:
    """Return a scale with room for every arrival, so that it holds still during play."""
    last, known = frame.scene.experiment.epochs, frame.arrivals.epochs if frame.arrivals else ()
    arrived = [epoch for epoch in known if epoch is not None] or [0, last]
    if max(arrived) <= min(_MOST_EVEN, 10 * max(min(arrived), 1)):
        return _even_scale(0, max(arrived), most_ticks, 1)
    first = 10 ** int(math.log10(min(arrived))) if min(arrived) else 0
    last = min(last, 10 ** math.ceil(math.log10(max(arrived) + 1)))
    ticks = [(epoch, text) for epoch, text in epoch_ticks(last) if epoch >= first]
    bottom, top = math.log1p(min(first, last - 1)), math.log1p(last)
    return _Scale(bottom, top, tuple((math.log1p(at), text) for at, text in ticks), True)


def _figure_scale(frame: Frame, figures: Figures, most_ticks: float) -> _Scale:
    """Return a scale for the cost or the mistakes, ignoring the runs that diverge."""
    sound = np.array([not trace.run.diverged for trace in frame.traces])
    values = figures.values[:, sound if sound.any() else slice(None)].ravel()
    values = values[np.abs(values) < 1e100]
    counting = frame.scene.view.of(SWEEP).outcome == "mistakes"
    if len(values) and not counting:
        start = max(abs(trace.run.costs[0]) for trace in frame.traces)
        values = values[np.abs(values) <= max(start, _FLATTENS * np.median(np.abs(values)))]
    low, high = values.min(initial=0.0), values.max(initial=0.0)
    unit = "%" if counting and frame.scene.tested else ""
    return _even_scale(low, high, most_ticks, float(counting), unit)


def _round_values(setting: Number, values: list[float]) -> list[list[float]]:
    """Return sets of values that could label the axis, the fullest first."""
    low, high = values[0], values[-1]
    if not setting.logarithmic or high < 10 * low:
        steps = (round_step(max((high - low) / count, setting.whole)) for count in (10, 5, 3, 2))
        return [
            [at * step for at in range(math.ceil(low / step - 1e-9), int(high / step + 1e-9) + 1)]
            for step in steps
        ]
    least = next(value for value in values if value > 0)
    powers, sets = range(math.floor(math.log10(least)), math.floor(math.log10(high)) + 1), []
    for factors, stride in (((1, 2, 5), 1), ((1, 3), 1), ((1,), 1), ((1,), 2), ((1,), 5)):
        marks = (float(f"{factor}e{power}") for power in powers[::stride] for factor in factors)
        inside = [mark for mark in marks if least <= mark <= high]
        sets.append([0.0, *inside] if low == 0 else inside)
    return sets


def _setting_ticks(scene: Scene, pixels: float, size: int) -> Ticks:
    setting, values = scene.swept_setting, scene.swept_values
    if not isinstance(setting, Number):
        places = sweep.places(setting, values).tolist()
        return tuple((at, whole(n)) for n, at in enumerate(places, start=1) if n == 1 or n % 5 == 0)
    for marks in (*_round_values(setting, values), [values[0], values[-1]]):
        places = sweep.places(setting, values, marks)
        texts = [setting.figure(mark) for mark in marks]
        widths = np.array([text_width(text, size) + size for text in texts])
        if len(marks) > 1 and (np.diff(places) * pixels >= (widths[1:] + widths[:-1]) / 2).all():
            break
    return tuple(zip(places.tolist(), texts, strict=True))


def _title(frame: Frame) -> str:
    scene, outcome = frame.scene, frame.scene.view.of(SWEEP).outcome
    if outcome == "mistakes":
        return tr("Mistakes")
    if outcome == "cost":
        with_l2 = any(run.problem.regularised for run in scene.experiments)
        return tr("Cost, with L2 in training") if with_l2 else tr("Cost")
    if frame.arrivals is None or not scene.view.shows("numbers"):
        return tr("Epochs to arrive")
    if frame.arrivals.at_minimum:
        return tr("Epochs to arrive within 1% of the minimum")
    return tr("Epochs to arrive at no mistakes")


class SweepPlot(Plot):
    """A plot from 0 to 1 on both axes, with a lane above it for runs that are off the scale."""

    def __init__(self, intents: Intents) -> None:
        super().__init__(str(SWEEP.title), intents)
        self.places = np.empty(0)
        self._figures: Figures | None = None
        self._scale = _Scale(0, 1, ())
        self.levels: Ticks = ()
        self._lane = 1.0  # where it begins

    @property
    def _tall(self) -> bool:
        return bool(self.height() >= _LEAST_TALL * self.theme.small)

    def axes(self, frame: Frame) -> Axes:
        scene, size = frame.scene, self.theme.small
        if not (scene.swept and frame.traces):
            self._figures = None
            return Axes(Bounds(0, 1, 0, 1), numbered=False)
        self.places = sweep.places(scene.swept_setting, scene.swept_values)
        self._figures = figures_of(frame)
        lane = _TALL_LANE if self._tall else _LOW_LANE
        lines = max(2.0, self.height() / size - lane - (6.4 if self._tall else 5.2))
        most = min(5.0, max(1.0, lines / 2.2))
        if scene.view.of(SWEEP).outcome == "epochs":
            self._scale = _epoch_scale(frame, most)
        else:
            self._scale = _figure_scale(frame, self._figures, most)
        bottom, top, ticks, _ = self._scale
        line = 1 / lines
        self._lane = 1 + 0.8 * line
        if len(ticks) > 1 / (1.3 * line) + 1:
            ticks = ticks[::-2]
        self.levels = tuple(((at - bottom) / (top - bottom), text) for at, text in ticks)
        setting = scene.swept_setting
        title = setting.title if scene.swept_number else setting.plural
        return Axes(
            Bounds(-_SIDE_ROOM, 1 + _SIDE_ROOM, -0.8 * line, self._lane + lane * line),
            _setting_ticks(scene, 0.8 * self.width(), size),
            self.levels if scene.view.shows("numbers") else (),
            x_title=str(title) if self._tall else "",
            heading=1,
        )

    def heading(self, frame: Frame, box: QRectF) -> list[Heading]:
        colours, size, key = self.theme.colours, self.theme.small, ""
        if self._figures and len(self._figures.values) > 1:
            key = tr("● training   ○ held out")
        title = elided(_title(frame), size, box.width() - text_width(key, size) - size / 2, True)
        return [
            Heading(box, title, colours.ink, LEFT),
            Heading(box, key, colours.muted, RIGHT, bold=False),
        ]

    def fill(self, canvas: Canvas, frame: Frame) -> None:
        scene, theme, bounds, figures = frame.scene, self.theme, canvas.bounds, self._figures
        if figures is None:
            text = tr("Working…") if scene.swept else tr("Compare starts a sweep.")
            canvas.label(text, canvas.area.center(), theme.colours.muted)
            return
        lane = bounds._replace(bottom=self._lane)
        canvas.fill([_corners(lane)], theme.colours.shade)
        for at, _ in self.levels if scene.view.shows("numbers") else ():
            canvas.lines(
                [[(bounds.left, at), (bounds.right, at)]], theme.colours.shade, theme.hairline
            )
        here, colour = self.places[scene.chosen], theme.line_colour(scene.colour)
        row = self._lane + (0.25 if self._tall else 0.5) * lane.height
        canvas.lines([[(here, bounds.bottom), (here, row)]], faded(colour, 0.4), theme.line)
        self._draw_limit(canvas, scene)
        if not scene.view.shows("numbers"):
            self._draw_runs(canvas, frame, np.full(len(self.places), row), hollow=False)
            return
        self._draw_figures(canvas, frame, figures, row)

    def _draw_figures(self, canvas: Canvas, frame: Frame, figures: Figures, row: float) -> None:
        """Draw each run at its value, or else in the lane, at the height `row`."""
        heights = self._scale.heights(figures.values)
        broken = figures.diverged | figures.failed
        on_scale = (np.abs(heights - 0.5) <= 0.5 + 1e-9) & ~broken
        waiting = ~on_scale & ~broken
        heights[~on_scale] = np.nan
        for held_out in reversed(range(len(heights))):
            self._join(canvas, frame.scene, heights[held_out], bool(held_out))
            shown = np.where(waiting[held_out], row, heights[held_out])
            self._draw_runs(canvas, frame, shown, hollow=bool(held_out))
        self._draw_broken(canvas, frame, broken, row)
        self._name_lane(canvas, frame, figures, np.asarray(waiting.any(axis=0)))

    def _draw_limit(self, canvas: Canvas, scene: Scene) -> None:
        theme, bounds, alarm = self.theme, canvas.bounds, self.theme.colours.alarm
        limit = sweep.limit_of(scene.experiment, scene.swept)
        if limit is None or not scene.view.shows("numbers"):
            return
        (at,) = sweep.places(scene.swept_setting, scene.swept_values, [limit])
        if at < bounds.right:
            canvas.fill([_corners(bounds._replace(left=max(at, bounds.left)))], faded(alarm, 0.08))
        if bounds.left < at < bounds.right:
            canvas.lines([[(at, bounds.bottom), (at, self._lane)]], alarm, theme.line, dashed=True)
            text, foot = tr("limit {limit}", limit=limit), canvas.pixel(at, bounds.bottom)
            size = canvas.label_box(text, foot, bold=True).size()
            centre = foot - QPointF(size.width() / 2 + theme.line, 0)
            canvas.label(text, centre, alarm, bold=True)

    def _join(self, canvas: Canvas, scene: Scene, heights: Floats, held_out: bool) -> None:
        """Join the runs by a line, unless their values are only names, as seeds are."""
        if scene.swept_number and scene.swept_number.ordered:
            path = np.column_stack([self.places, heights])
            whole_steps = ~np.isnan(np.diff(heights))
            width = self.theme.hairline if held_out else self.theme.line
            ends = path[:-1][whole_steps], path[1:][whole_steps]
            canvas.segments(*ends, self.theme.colours.axis, width)

    def _radius(self, chosen: bool) -> float:
        usual, room = self.theme.small / 1.8, self.mapping.area.width() / len(self.places) / 2
        return round(1.45 * usual if chosen else min(usual, max(3, 0.9 * room)))

    def _draw_runs(self, canvas: Canvas, frame: Frame, heights: Floats, hollow: bool) -> None:
        theme, card, chosen = self.theme, self.theme.colours.card, frame.scene.chosen
        runs = sorted(np.flatnonzero(~np.isnan(heights)).tolist(), key=lambda run: run == chosen)
        marks = []
        for run in runs:
            colour, radius = (
                theme.line_colour(frame.traces[run].colour),
                self._radius(run == chosen),
            )
            if hollow:
                marks.append(symbols.hoop(theme, 0.85 * radius, colour))
            else:
                marks.append(symbols.disc(theme, radius, colour, card))
        canvas.marks(np.column_stack([self.places, heights])[runs], marks)

    def _draw_broken(self, canvas: Canvas, frame: Frame, broken: Mask, row: float) -> None:
        theme, runs = self.theme, np.flatnonzero(broken).tolist()
        marks = [
            symbols.cross(theme, 1.3 * self._radius(run == frame.scene.chosen), theme.colours.alarm)
            for run in runs
        ]
        canvas.marks([(self.places[run], row) for run in runs], marks)

    def _name_lane(self, canvas: Canvas, frame: Frame, figures: Figures, waiting: Mask) -> None:
        """Write why runs are in the lane, above the longest stretch of each kind."""
        theme, taken = self.theme, QRectF()
        why = tr("off the scale")
        if frame.scene.view.of(SWEEP).outcome == "epochs":
            why = tr("did not arrive") if frame.at_end else tr("on the way")
        for runs, text, colour in (
            (figures.diverged, tr("diverged"), theme.colours.alarm),
            (figures.failed, tr("failed"), theme.colours.alarm),
            (waiting, why, theme.colours.muted),
        ):
            if not runs.any():
                continue
            found = np.flatnonzero(runs)
            stretch = max(np.split(found, np.flatnonzero(np.diff(found) > 1) + 1), key=len)
            above = canvas.pixel(self.places[stretch].mean(), canvas.bounds.top)
            box = canvas.label_box(text, above, bold=True)
            if not self._tall:
                first = canvas.pixel(self.places[stretch[0]], 0).x() - self._radius(True)
                last = canvas.pixel(self.places[stretch[-1]], 0).x() + self._radius(True)
                box.moveLeft(first - box.width() if stretch[0] else last)
                if not canvas.area.left() <= box.left() <= canvas.area.right() - box.width():
                    continue
            if box.intersects(taken):
                box.moveRight(taken.left())
            canvas.label(text, box.center(), colour, bold=True, plate=False)
            taken = box

    def _run_at(self, at: QPointF) -> int:
        return int(np.abs(self.places - self.mapping.point(at)[0]).argmin())

    def within_reach(self, at: QPointF) -> bool:
        """Accept a click on the axis's numbers too."""
        return self._figures is not None and at.y() >= self.mapping.area.top()

    def hovered(self, at: QPointF | None) -> None:
        shape = Qt.CursorShape.ArrowCursor if at is None else Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)

    def clicked(self, at: QPointF) -> None:
        self.intents.choose(self._run_at(at))

    def dragged(self, to: QPointF) -> None:
        if self._figures is not None:
            self.clicked(to)


def _corners(box: Bounds) -> list[tuple[float, float]]:
    left, right, bottom, top = box
    return [(left, bottom), (right, bottom), (right, top), (left, top)]
