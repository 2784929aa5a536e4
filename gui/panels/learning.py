"""A measure of each run against the epoch, up to the cursor and no further."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF

from losslab.core.i18n.language import Message, number, tr
from losslab.core.runs.run import Cursor
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.scenes.view import Bounds, Measure
from losslab.core.support.arrays import Floats
from losslab.gui.panels.names import class_name
from losslab.gui.panels.page import Page, Remark
from losslab.gui.plotting import symbols
from losslab.gui.plotting.axis import Ticks, epoch_ticks, round_step
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.plot import Axes, Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import elided
from losslab.gui.widgets.theme import Theme, faded, text_width

MEASURES: dict[Measure, Message] = {
    "cost": Message("cost"),
    "mistakes": Message("mistakes"),
    "norm": Message("‖w‖"),
    "updates": Message("updates"),
}
_BUCKETS = 110
_NAMES_SHARE = 0.42  # of the plot's width, at most


def value_now(trace: Trace, measure: Measure, held_out: bool = False) -> float:
    if measure != "updates":
        return float(getattr(trace, f"held_{measure}" if held_out else measure))
    return (
        float(trace.changes[trace.counted - 1])
        if trace.changes is not None and trace.counted
        else 0.0
    )


def _sets(scene: Scene) -> tuple[bool, ...]:
    """Whether each of a run's curves is that of the held-out points."""
    return (
        (False, True) if scene.tested and scene.view.measure in ("cost", "mistakes") else (False,)
    )


def _unit(scene: Scene, held_out: bool) -> float:
    """Mistakes in sets of different sizes can be compared only as percentages."""
    data = scene.experiment.data
    if scene.view.measure != "mistakes" or not scene.tested:
        return 1.0
    return 100 / (data.held_count if held_out else len(data))


@dataclass(frozen=True)
class _Series:
    """A history in buckets of equal width on screen, however long it is."""

    trace: Trace
    held_out: bool
    across: Floats
    middle: Floats
    low: Floats
    high: Floats


def _history(trace: Trace, measure: Measure, held_out: bool) -> Floats:
    run, count = trace.run, trace.cursor.epoch + 1
    if measure == "norm":
        return np.asarray(np.hypot.reduce(run.weights[:count], axis=1))
    if measure == "updates":
        # Epoch 0 is the start, which no update made.
        return np.append(0.0, () if trace.changes is None else trace.changes[: trace.counted])
    if measure == "cost":
        return (run.held_costs if held_out else run.costs)[:count]
    return (trace.whole.held_mistakes if held_out else trace.whole.mistakes)[:count].astype(float)


def _series(frame: Frame, trace: Trace, held_out: bool) -> _Series:
    measure, unit, run = frame.scene.view.measure, _unit(frame.scene, held_out), trace.run
    latest = value_now(trace, measure, held_out)
    if trace.experiment.one_step:  # a level for the others to reach
        level = np.full(2, unit * latest).clip(-1e300, 1e300)
        return _Series(trace, held_out, np.log1p([0.0, frame.cursor.epoch]), level, level, level)
    values = _history(trace, measure, held_out)
    count = len(values)
    edges = np.expm1(np.linspace(0, math.log1p(run.experiment.epochs), _BUCKETS)).astype(np.intp)
    # They rise, so this drops the repeats. `np.unique` would import numpy.ma at the start.
    edges = edges[(np.diff(edges, prepend=-1) > 0) & (edges < count)]
    sizes = np.diff(edges, append=count)
    now = trace.cursor.epoch + trace.cursor.update / trace.experiment.updates_per_epoch
    columns = (
        np.log1p(np.append(edges + (sizes - 1) / 2, now)),
        *(
            unit * np.append(reduced, latest)
            for reduced in (
                np.add.reduceat(values, edges) / sizes,
                np.minimum.reduceat(values, edges),
                np.maximum.reduceat(values, edges),
            )
        ),
    )
    return _Series(trace, held_out, *(np.clip(column, -1e300, 1e300) for column in columns))


def _dashes(canvas: Canvas, path: Floats) -> tuple[Floats, Floats]:
    """As separate segments, which Qt draws far quicker than one thick dashed line."""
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
        self._series: list[_Series] = []
        self._unit: float | None = None  # set where the axis is logarithmic beyond it

    def _height(self, values: Floats) -> Floats:
        if self._unit is None:
            return values
        return np.asarray(np.sign(values) * np.log10(1 + 9 * np.abs(values) / self._unit))

    def axes(self, frame: Frame) -> Axes:
        measure, last = frame.scene.view.measure, frame.scene.experiment.epochs
        series = [
            _series(frame, trace, held) for trace in frame.traces for held in _sets(frame.scene)
        ]
        self._series = sorted(
            (s for s in series if not np.isnan(s.middle).any()),
            key=lambda s: s.trace is frame.chosen,
        )
        low = min([0.0, *(s.low.min() for s in self._series)])
        high = max([0.0, *(s.high.max() for s in self._series)])
        first = max([0.0, *(abs(s.middle[0]) for s in self._series)])
        bottom, top, ticks = self._scale(low, high, first, measure)
        room, right = 0.09 * (top - bottom), math.log1p(last)
        # Compared curves are named beside the cursor, so the last epoch needs room after it.
        names = [text_width(self._name(frame, each), self.theme.small) for each in series]
        share = (
            min(_NAMES_SHARE, (max(names) + 1.6 * self.theme.small) / (0.85 * self.width() + 1))
            if len(names) > 1
            else 0.02
        )
        bounds = Bounds(-0.015 * right, right / (1 - share), bottom - room, top + room)
        epochs = tuple((math.log1p(epoch), text) for epoch, text in epoch_ticks(last))
        # Only a plot with the stage to itself has the room to name its axes.
        roomy, shares = self.height() > 22 * self.theme.small, _unit(frame.scene, False) != 1
        title = tr("% wrong") if shares else str(MEASURES[measure])
        return Axes(bounds, epochs, ticks, tr("epoch") * roomy, title * (roomy or shares))

    def _name(self, frame: Frame, series: _Series) -> str:
        part = tr("held out") if series.held_out else tr("training")
        if len(frame.traces) == 1:
            return part
        return frame.name_of(series.trace) + f", {part}" * series.held_out

    def _scale(
        self, low: float, high: float, first: float, measure: Measure
    ) -> tuple[float, float, Ticks | float]:
        """Round limits, so that the axis moves seldom; logarithmic once a cost has exploded."""
        most = min(8.0, max(2.0, (self.height() / self.theme.small - 3) / 1.7))
        if measure == "cost" and first > 1e-50 and max(high, -low) > 30 * max(first, 0.5):
            self._unit = 10.0 ** round(math.log10(max(first, 0.5)))
            down, up = (
                math.ceil(math.log10(max(0.1, size / self._unit))) + 1 for size in (-low, high)
            )
            powers = [p for p in range(-down, up + 1) if p % math.ceil((down + up) / most) == 0]
            values = np.array([np.sign(p) * self._unit * 10.0 ** (abs(p) - 1) for p in powers])
            return (
                -down,
                up + 0.1,
                tuple(zip(self._height(values).tolist(), map(number, values), strict=True)),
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
        for series in self._series:
            colour = theme.line_colour(series.trace.colour)
            middle, low, high = (
                np.column_stack([series.across, self._height(v)])
                for v in (series.middle, series.low, series.high)
            )
            if series.held_out:
                canvas.segments(*_dashes(canvas, middle), colour, 0.85 * theme.line)
                canvas.marks(
                    middle[-1], symbols.disc(theme, theme.px(8), theme.colours.card, colour)
                )
                continue
            if (series.high - series.low).any():
                canvas.fill([np.vstack([low, high[::-1]])], faded(colour, 0.3))
            width = theme.line * (1.3 if series.trace is frame.chosen else 1)
            canvas.segments(middle[:-1], middle[1:], colour, width)
            canvas.marks(middle[-1], symbols.disc(theme, theme.px(9), colour, theme.colours.card))
        if len(self._series) > 1:
            self._name_curves(canvas, frame)

    def _name_curves(self, canvas: Canvas, frame: Frame) -> None:
        """Beside the cursor, stacked in the curves' own order."""
        size, area = self.theme.small, canvas.area
        # With too little room for every name, those of the chosen run come first.
        edge, line = 0.75 * size + self.theme.px(6), 1.1 * size
        named = self._series[-max(1, int((area.height() - 2 * edge) / line) + 1) :]
        ends = [
            (canvas.pixel(s.across[-1], float(self._height(s.middle[-1:])[0])), s) for s in named
        ]
        ends.sort(key=lambda end: -end[0].y())
        floor = area.bottom() - edge
        for above, (end, series) in zip(range(len(ends) - 1, -1, -1), ends, strict=True):
            title = elided(
                self._name(frame, series), size, _NAMES_SHARE * area.width() - 1.2 * size
            )
            reach = canvas.label_box(title, end).width() / 2 + size * 0.4
            x = max(other.x() for other, _ in ends) + reach
            y = max(min(end.y(), floor), area.top() + edge + line * above)
            canvas.label(
                title, QPointF(x, y), self.theme.line_colour(series.trace.colour), plate=False
            )
            floor = y - line

    def clicked(self, at: QPointF) -> None:
        across = np.clip(self.mapping.point(at)[0], 0, self.mapping.bounds.right)
        self.intents.sought.emit(Cursor(round(math.expm1(across))))

    def dragged(self, to: QPointF) -> None:
        self.clicked(to)


def _figures(trace: Trace, scene: Scene) -> str:
    measure = scene.view.measure
    now = [number(value_now(trace, measure, held), 4 - scene.tested) for held in _sets(scene)]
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
        measure, trace = frame.scene.view.measure, frame.chosen
        for name, button in self.measures.items():
            button.mark(name == measure)
        # A full batch makes one update in an epoch, so there is nothing to count.
        countable = any(run.updates_per_epoch > 1 for run in frame.scene.experiments)
        self.buttons = [
            b
            for name, b in self.measures.items()
            if name != "updates" or countable or name == measure
        ]
        self.view.draw(frame)
        text = _figures(trace, frame.scene) if trace and frame.scene.view.shows("numbers") else ""
        return Remark(text, self.view.theme.line_colour(frame.scene.colour), "body")

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        return (0.52 if scene.kept else 0.46) * room
