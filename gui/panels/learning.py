"""The learning curve: a measure of each run against the epoch, up to the cursor."""

import math
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from losslab.core.i18n.language import Message, number, tr, whole
from losslab.core.runs.run import Cursor
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import Measure
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.scenes.view import Bounds
from losslab.core.support.arrays import Floats
from losslab.gui.panels.curve_names import NamedPath, name_merged
from losslab.gui.panels.learning_series import (
    Series,
    curves_in,
    epoch_at,
    in_fan,
    is_linear,
    position_of,
    series_of,
    sets_of,
    unit_of,
    value_now,
)
from losslab.gui.panels.names import class_name
from losslab.gui.panels.page import Page, Remark
from losslab.gui.plotting import symbols
from losslab.gui.plotting.axis import Ticks, epoch_ticks, round_step, tick_labels
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.plot import Axes, Heading, Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import CENTRE, RIGHT, elided
from losslab.gui.widgets.theme import Theme, faded, mixed, text_width

MEASURES: dict[Measure, Message] = {
    "cost": Message("cost"),
    "mistakes": Message("mistakes"),
    "norm": Message("‖w‖"),
    "updates": Message("updates"),
}
_EXPLOSION = 30  # times the first cost
_NAMES_SHARE = 0.42  # of the plot's width, at most


def _explodes(trace: Trace) -> bool:
    """Tell whether the cost blows up at any time, so that the axis holds still during play."""
    sizes = np.abs(trace.run.costs)
    return bool(trace.run.diverged or sizes.max() > _EXPLOSION * max(sizes[0], 0.5))


def _differ_by_l2(scene: Scene) -> bool:
    """Tell whether a training curve includes a term that its held-out curve leaves out."""
    costs_of_both = scene.tested and scene.measure == "cost"
    return costs_of_both and any(run.problem.regularised for run in scene.experiments)


def _bound_on_updates(frame: Frame) -> float | None:
    """Return the perceptron's bound, where it is on show and holds for the curve."""
    scene = frame.scene
    holds = scene.measure == "updates" and not any(scene.experiment.start)
    return frame.bound.updates if frame.bound and holds else None


def _epoch_ticks(scene: Scene) -> Ticks:
    last = scene.experiment.epochs
    if is_linear(scene):
        step = round(round_step(max(1, last / 4)))
        return tuple((float(epoch), whole(epoch)) for epoch in range(0, last + 1, step))
    return tuple((math.log1p(epoch), text) for epoch, text in epoch_ticks(last))


def _title(scene: Scene) -> str:
    if unit_of(scene, False) != 1:
        return tr("% wrong")
    if scene.measure == "updates":
        return tr("updates so far") if scene.shows_bound else tr("updates in each epoch")
    return str(MEASURES[scene.measure])


def _dashes(canvas: Canvas, path: Floats) -> tuple[Floats, Floats]:
    """Cut a path into dashes, which Qt draws far quicker than one thick dashed line."""
    lengths = np.append(0, np.hypot(*np.diff(canvas.pixels(path), axis=0).T).cumsum())
    period = max(canvas.theme.px(16), lengths[-1] / 400)
    starts = np.arange(0, lengths[-1], period)
    first, last = (
        np.column_stack([np.interp(along, lengths, axis) for axis in path.T])
        for along in (starts, starts + 0.45 * period)
    )
    return first, last


class LearningPlot(Plot):
    def __init__(self, intents: Intents) -> None:
        super().__init__(tr("Learning curve"), intents)
        self._series: list[Series] = []
        self._unit: float | None = None  # set where the axis is logarithmic beyond it
        self._limits = 0.0, 1.0  # the heights at which a curve that leaves the plot waits

    def _height(self, values: Floats) -> Floats:
        if self._unit is None:
            return values
        return np.asarray(np.sign(values) * np.log10(1 + 9 * np.abs(values) / self._unit))

    def _placed(self, path: Floats) -> Floats:
        return np.column_stack([path[:, 0], self._height(path[:, 1]).clip(*self._limits)])

    def _leaves(self, series: Series) -> int:
        """Return 1 if the curve has gone out at the top, −1 if at the bottom, and else 0."""
        height, (bottom, top) = float(self._height(series.upper[-1:, 1])[0]), self._limits
        slack = 1e-6 * (top - bottom)
        return (height > top + slack) - (height < bottom - slack)

    def _drawn(self, series: Series) -> tuple[Floats, Floats]:
        """Return the upper and lower paths. They stop at the edge, if they leave for good."""
        upper, lower = self._placed(series.upper), self._placed(series.lower)
        if not self._leaves(series):
            return upper, lower
        edge = upper[-1, 1]
        inside = np.flatnonzero((upper[:, 1] != edge) | (lower[:, 1] != edge))
        out = int(inside.max(initial=-1)) + 1
        upper, lower = upper[: out + 1], lower[: out + 1]
        if 0 < out < len(upper):
            for path, uncut in ((upper, series.upper), (lower, series.lower)):
                before, after = self._height(uncut[out - 1 : out + 1, 1])
                share = np.clip((edge - before) / (after - before or 1.0), 0, 1)
                path[out, 0] = path[out - 1, 0] + share * (path[out, 0] - path[out - 1, 0])
        return upper, lower

    def axes(self, frame: Frame) -> Axes:
        scene, measure = frame.scene, frame.scene.measure
        series = [series_of(frame, trace, held) for trace, held in curves_in(frame)]
        self._series = sorted(
            (s for s in series if not np.isnan(s.upper).any()),
            key=lambda s: s.trace is frame.chosen,
        )
        # Beside sound runs, one that explodes leaves the plot, or it would flatten them.
        unbounded = measure in ("cost", "norm")
        sound = [s for s in self._series if not (unbounded and _explodes(s.trace))] or self._series
        low = min([0.0, *(s.lower[:, 1].min() for s in sound)])
        high = max([1.1 * (_bound_on_updates(frame) or 0.0), *(s.upper[:, 1].max() for s in sound)])
        first = max([0.0, *(abs(s.upper[0, 1]) for s in sound)])
        if len(sound) < len(self._series):
            high *= 1.3  # room to see the others take off
        bottom, top, ticks = self._scale(low, high, first, measure)
        self._limits = bottom, top
        room, right = 0.09 * (top - bottom), float(position_of(scene, scene.experiment.epochs))
        # Compared curves are named beside the cursor, so the last epoch needs room after it.
        named = (each for each in series if not in_fan(frame, each.trace))
        names = [text_width(self._name(frame, each), self.theme.small) for each in named]
        share = (
            min(_NAMES_SHARE, (max(names) + 1.6 * self.theme.small) / (0.85 * self.width() + 1))
            if len(series) > 1
            else 0.02
        )
        bounds = Bounds(-0.015 * right, right / (1 - share), bottom - room, top + room)
        # Only a plot with the stage to itself has the room to name its axes.
        roomy, shares = self.height() > 22 * self.theme.small, unit_of(scene, False) != 1
        return Axes(
            bounds,
            _epoch_ticks(scene),
            ticks if scene.view.shows("numbers") else (),
            x_title=tr("epoch") if roomy else "",
            y_title=_title(scene) if roomy or shares else "",
            heading=int(_differ_by_l2(frame.scene)),
        )

    def heading(self, frame: Frame, box: QRectF) -> list[Heading]:
        text = tr("Training cost includes L2; held-out cost does not.")
        text = elided(text, self.theme.small, box.width())
        return [Heading(box, text, self.theme.colours.muted, RIGHT, bold=False)]

    def _name(self, frame: Frame, series: Series) -> str:
        part = tr("held out") if series.held_out else tr("training")
        if len(frame.traces) == 1:
            return part
        name = frame.name_of(series.trace)
        return f"{name}, {part}" if series.held_out else name

    def _scale(
        self, low: float, high: float, first: float, measure: Measure
    ) -> tuple[float, float, Ticks | float]:
        """Choose round limits, which seldom move. The axis is logarithmic once a cost explodes."""
        most = min(8.0, max(2.0, (self.height() / self.theme.small - 3) / 1.7))
        if measure == "cost" and first > 1e-50 and max(high, -low) > _EXPLOSION * max(first, 0.5):
            self._unit = 10.0 ** round(math.log10(max(first, 0.5)))
            down, up = (
                math.ceil(math.log10(max(0.1, size / self._unit))) + 1 for size in (-low, high)
            )
            powers = [p for p in range(-down, up + 1) if p % math.ceil((down + up) / most) == 0]
            values = np.array([np.sign(p) * self._unit * 10.0 ** (abs(p) - 1) for p in powers])
            return (
                -down,
                up + 0.1,
                tuple(
                    zip(self._height(values).tolist(), tick_labels(values.tolist()), strict=True)
                ),
            )
        self._unit = None
        step = round_step(
            max((high - low) / 5, float(measure in ("mistakes", "updates")))
            if high - low > 1e-100
            else 1.0
        )
        bottom, top = (
            step * math.floor(low / step),
            step * max(math.ceil(high / step), int(low == 0)),
        )
        return (
            bottom,
            top,
            round_step(max((top - bottom) / max(most, 2.5), measure in ("mistakes", "updates"))),
        )

    def fill(self, canvas: Canvas, frame: Frame) -> None:
        theme, bounds = self.theme, canvas.bounds
        if frame.traces and frame.scene.last_epoch == 0:
            canvas.label(
                tr("{name} has no epochs: it jumps.", name=frame.scene.experiment.algorithm.title),
                canvas.area.center(),
                theme.colours.muted,
            )
            return
        canvas.lines([[(bounds.left, 0), (bounds.right, 0)]], theme.colours.edge, theme.hairline)
        if (bound := _bound_on_updates(frame)) and frame.scene.view.shows("numbers"):
            self._draw_bound(canvas, bound)
        for series in self._series:
            if in_fan(frame, series.trace):
                path, colour = self._placed(series.upper), theme.line_colour(series.trace.colour)
                canvas.segments(
                    path[:-1], path[1:], mixed(theme.colours.card, colour, 0.6), theme.hairline
                )
            else:
                self._draw_series(canvas, series, chosen=series.trace is frame.chosen)
        if len(self._series) > 1:
            self._name_curves(canvas, frame)

    def _draw_bound(self, canvas: Canvas, bound: float) -> None:
        theme, (left, right, *_) = self.theme, canvas.bounds
        canvas.lines([[(left, bound), (right, bound)]], theme.colours.ink, theme.line, dashed=True)
        start = canvas.pixel(left, bound)
        above = QRectF(start.x(), start.y(), canvas.area.width(), 1.7 * theme.large)
        above.moveBottom(start.y())
        text = f"(R/γ)² = {number(bound, 4)}"
        canvas.write(canvas.kept_inside(above), text, theme.large, theme.colours.ink, CENTRE, True)

    def _draw_series(self, canvas: Canvas, series: Series, chosen: bool) -> None:
        theme = self.theme
        colour, card = theme.line_colour(series.trace.colour), theme.colours.card
        upper, lower = self._drawn(series)
        swings = (upper != lower).any(axis=1)
        end = symbols.disc(theme, theme.px(9), colour, card)
        if series.held_out:
            end = symbols.disc(theme, theme.px(8), card, colour)
        if way := self._leaves(series):
            end = symbols.pointer(theme, colour, way)
        if series.held_out:
            canvas.segments(*_dashes(canvas, upper), colour, 0.85 * theme.line)
            starts, ends = _dashes(canvas, lower)
            apart = np.interp(starts[:, 0], lower[:, 0], swings) > 0
            canvas.segments(starts[apart], ends[apart], colour, 0.85 * theme.line)
            canvas.marks(upper[-1], end)
            return
        if swings.any():
            canvas.fill([np.vstack([lower, upper[::-1]])], faded(colour, 0.3))
        width = theme.line * (1.3 if chosen else 1)
        apart = swings[:-1] | swings[1:]
        canvas.segments(upper[:-1], upper[1:], colour, width)
        canvas.segments(lower[:-1][apart], lower[1:][apart], colour, width)
        canvas.marks(upper[-1], end)

    def _name_curves(self, canvas: Canvas, frame: Frame) -> None:
        """Write the names beside the cursor, stacked in the curves' own order."""
        size, area = self.theme.small, canvas.area
        # With too little room for every name, those of the chosen run come first.
        edge, line = 0.75 * size + self.theme.px(6), 1.1 * size
        named = [each for each in self._series if not in_fan(frame, each.trace)]
        named = named[-max(1, int((area.height() - 2 * edge) / line) + 1) :]
        if frame.at_end:  # During play, the names would leap about.
            curves = [
                NamedPath(self._drawn(each)[0], self._name(frame, each), each.trace.colour)
                for each in named
            ]
            named = [named[index] for index in name_merged(canvas, curves)]
        ends = [(canvas.pixel(*self._drawn(each)[0][-1]), each) for each in named]
        ends.sort(key=lambda end: -end[0].y())
        floor = area.bottom() - edge
        for above, (end, series) in zip(range(len(ends) - 1, -1, -1), ends, strict=True):
            title = elided(
                self._name(frame, series), size, _NAMES_SHARE * area.width() - 1.2 * size
            )
            reach = canvas.label_box(title, end).width() / 2 + size * 0.4
            furthest = end.x() if self._leaves(series) else max(other.x() for other, _ in ends)
            x = furthest + reach
            y = max(min(end.y(), floor), area.top() + edge + line * above)
            canvas.label(
                title, QPointF(x, y), self.theme.line_colour(series.trace.colour), plate=False
            )
            floor = y - line

    def clicked(self, at: QPointF) -> None:
        assert self.frame is not None
        across = np.clip(self.mapping.point(at)[0], 0, self.mapping.bounds.right)
        self.intents.sought.emit(Cursor(round(float(epoch_at(self.frame.scene, across)))))

    def dragged(self, to: QPointF) -> None:
        self.clicked(to)


def _figures(trace: Trace, scene: Scene) -> str:
    measure = scene.measure
    now = [
        number(value_now(trace, scene, held), 3 if scene.tested else 4) for held in sets_of(scene)
    ]
    text = f"{MEASURES[measure]} {now[0]}"
    if measure == "updates" and trace.changes is not None:
        text = tr("{count} updates so far", count=int(trace.changes[: trace.counted].sum()))
    elif len(now) > 1:
        text = tr("training {training} · held out {held}", training=now[0], held=now[1])
    # The mistakes are those of all the classes, and the rest belong to one.
    one_class = trace.classes and measure != "mistakes"
    return (
        f"{class_name(trace.experiment.data, trace.experiment.target)}: {text}"
        if one_class
        else text
    )


class LearningPage(Page):
    view: LearningPlot
    enlarges = False

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = LearningPlot(intents)
        self.measures = {
            name: Button(str(title), partial(intents.view, measure=name), "small")
            for name, title in MEASURES.items()
        }
        self.buttons = list(self.measures.values())

    def draw(self, frame: Frame, card: Card) -> Remark:
        measure, trace = frame.scene.measure, frame.chosen
        for name, button in self.measures.items():
            button.mark(name == measure)
        # A full batch makes one update in an epoch, so there is nothing to count.
        countable = any(run.updates_per_epoch > 1 for run in frame.scene.experiments)
        offered = {"updates": countable, "norm": frame.scene.has_scores}
        self.buttons = [
            button
            for name, button in self.measures.items()
            if offered.get(name, True) or name == measure
        ]
        self.view.draw(frame)
        text = _figures(trace, frame.scene) if trace and frame.scene.view.shows("numbers") else ""
        return Remark(text, self.view.theme.line_colour(frame.scene.colour), "body")

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        return (0.52 if scene.kept else 0.46) * room
