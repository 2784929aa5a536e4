"""Weight space: the cost as contours over two weights, with each run's path so far."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QWheelEvent

from losslab.core.i18n.language import steady, tr
from losslab.core.runs.experiment import tidy_weights
from losslab.core.runs.replay import Replay
from losslab.core.runs.run import Run
from losslab.core.runs.sweep import MOST_SWEPT
from losslab.core.scenes import edits
from losslab.core.scenes.frame import Frame, same_features
from losslab.core.scenes.panels import BOUNDARY, WEIGHTS
from losslab.core.scenes.scene import MOST_KEPT, Scene
from losslab.core.scenes.surface import Path, Surface, path_through, plotted_weights
from losslab.core.scenes.trace import Trace
from losslab.core.scenes.view import Bounds
from losslab.gui.panels.page import Page, Remark
from losslab.gui.plotting import symbols
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.plotting.plot import Axes, Heading, Plot
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import LEFT, elided
from losslab.gui.widgets.theme import mixed, text_width

_MOST_BOLD_STEPS = 600
_MOST_FINE_STEPS = 12_000
_LATEST_UPDATES = 150
_MOST_DOTTED = 40


def about_slice(frame: Frame) -> str:
    surface = frame.surface
    if surface is None:
        return ""
    bias = steady(float(surface.held[0])) if frame.scene.view.shows("numbers") else "?"
    whole_cost = len(surface.held) == 2
    parts = [tr("the whole cost") if whole_cost else tr("slice at bias {bias}", bias=bias)]
    if len(surface.held) > 3:
        parts.append(tr("other weights held"))
    if frame.scene.view.shows("line"):
        parts.append(tr("no single minimum") if surface.minimum is None else tr("★ minimum"))
    if frame.chosen and frame.chosen.update_path and frame.chosen.update_path.epoch:
        parts.append(tr("every update since epoch {epoch}", epoch=frame.chosen.update_path.epoch))
    if len(_mapped(frame)) < len(frame.traces):
        parts.append(tr("runs with other features are left out"))
    if surface.points_used < len(frame.scene.experiment.data):
        parts.append(tr("a sample of {count}", count=surface.points_used))
    return " · ".join(parts)


def _mapped(frame: Frame) -> list[Trace]:
    """Return the runs that have a path here, with the chosen one last."""
    traces = (t for t in frame.traces if same_features(t.experiment, frame.scene.experiment))
    return sorted(traces, key=lambda trace: trace is frame.chosen)


@lru_cache(maxsize=MOST_SWEPT + 1)
def _by_epoch(run: Run, bounds: Bounds) -> Path:
    return path_through(run.weights[:, plotted_weights(run.experiment)], bounds, _MOST_BOLD_STEPS)


@lru_cache(maxsize=MOST_KEPT + 1)
def _by_update(replay: Replay, first: int, bounds: Bounds) -> Path:
    return path_through(replay.states[:, first : first + 2], bounds, _MOST_FINE_STEPS)


class WeightPlot(Plot):
    def __init__(self, intents: Intents) -> None:
        super().__init__(tr("Weight space"), intents)
        self.setToolTip(tr("Click to start from there. The wheel zooms."))
        self._pair = slice(1, 3)  # the weights on the axes

    def axes(self, frame: Frame) -> Axes:
        view, self._pair = frame.scene.view, plotted_weights(frame.scene.experiment)
        asked_for = view.of(WEIGHTS).weight_bounds
        bounds = frame.surface.bounds if frame.surface else asked_for
        # Beside the plane, the paths have the colours of lines that are named there.
        named = len(frame.traces) > 1 and BOUNDARY not in view.panels
        numbered = bounds is not None and view.shows("numbers") and view.shows("line")
        return Axes(bounds or Bounds(0, 1, 0, 1), numbered=numbered, heading=int(named))

    def heading(self, frame: Frame, box: QRectF) -> list[Heading]:
        traces, size = [each for each in frame.traces if each in _mapped(frame)], self.theme.small
        if frame.scene.swept:
            traces = _mapped(frame)[-1:]
        left, pieces = self.mapping.area.left(), []
        for position, trace in enumerate(traces):
            room = (box.right() - left) / (len(traces) - position)
            name = elided(frame.name_of(trace), size, room - size, True)
            place = QRectF(left, box.top(), room, box.height())
            pieces.append(Heading(place, name, self.theme.line_colour(trace.colour), LEFT))
            left += text_width(name, size, True) + size
        return pieces

    def fill(self, canvas: Canvas, frame: Frame) -> None:
        surface, chosen, theme = frame.surface, frame.chosen, self.theme
        if not frame.scene.view.shows_curves:  # the contours are framed around the run's path
            return
        if surface is None or chosen is None:
            if chosen is not None:
                canvas.label(tr("Working…"), canvas.area.center(), theme.colours.muted)
            return
        # Beside several paths, the contours take no run's colour.
        traces = _mapped(frame)
        colour = theme.colours.muted if len(traces) > 1 else theme.line_colour(chosen.colour)
        canvas.still("contours", (surface, colour), lambda: self._backdrop(canvas, surface, colour))
        if not frame.scene.view.shows("line"):  # each spot here is a line
            return
        if frame.scene.swept:
            self._draw_fan(canvas, [trace for trace in traces[:-1] if not trace.run.diverged])
            traces = [chosen]
        for trace in traces:
            self._draw_path(canvas, trace)
        self._draw_pull(canvas, frame, chosen)
        for trace in traces:
            colour, here = theme.line_colour(trace.colour), trace.weights[self._pair]
            canvas.marks(here, symbols.disc(theme, theme.px(11), colour, theme.colours.card))
            if surface.minimum is not None:
                gap = canvas.pixel(*here) - canvas.pixel(*surface.minimum[self._pair])
                if gap.manhattanLength() < theme.px(10):  # the star would hide the dot
                    radius = theme.px(24 + 5 * (len(traces) - 1 - traces.index(trace)))
                    canvas.marks(here, symbols.disc(theme, radius, None, colour))
        if surface.minimum is not None:
            canvas.marks(surface.minimum[self._pair], symbols.star(theme))

    def _draw_fan(self, canvas: Canvas, traces: list[Trace]) -> None:
        theme = self.theme
        colours = [theme.line_colour(trace.colour) for trace in traces]
        for trace, colour in zip(traces, colours, strict=True):
            steps = _by_epoch(trace.run, canvas.bounds).steps_until(trace.cursor.epoch)
            canvas.segments(*steps, mixed(theme.colours.card, colour, 0.7), theme.hairline)
        dots = [symbols.disc(theme, theme.px(7), colour, theme.colours.card) for colour in colours]
        canvas.marks([trace.weights[self._pair] for trace in traces], dots)

    def _draw_path(self, canvas: Canvas, trace: Trace) -> None:
        theme, updates = self.theme, trace.update_path
        colour = theme.line_colour(trace.colour)
        if trace.experiment.one_step:
            return
        by_epoch = _by_epoch(trace.run, canvas.bounds)
        if updates is None or updates.ready < updates.due:
            canvas.segments(*by_epoch.steps_until(trace.cursor.epoch), colour, theme.line)
        elif updates.epoch:
            canvas.segments(*by_epoch.steps_until(updates.epoch), colour, theme.hairline)
        if updates is not None:
            # Qt draws thousands of steps quickly only if they are one pixel wide.
            path, pale = (
                _by_update(updates.replay, self._pair.start, canvas.bounds),
                mixed(theme.colours.card, colour, 0.75),
            )
            canvas.segments(*path.steps_until(updates.ready), pale, 1 / canvas.density)
            latest = path.points[max(0, updates.ready - _LATEST_UPDATES) : updates.ready + 1]
            canvas.segments(latest[:-1], latest[1:], colour, max(theme.hairline, 0.75 * theme.line))
        # Steps that go to and fro along one line can be told apart only by where they land.
        ends = trace.run.weights[: min(trace.cursor.epoch, _MOST_DOTTED) + 1, self._pair]
        long = np.hypot(*np.diff(canvas.pixels(ends), axis=0).T) > theme.px(40)
        if updates is None:
            canvas.marks(
                ends[1:][long], symbols.disc(theme, theme.px(8), colour, theme.colours.card)
            )
        start = symbols.disc(theme, theme.px(7), theme.colours.card, colour)
        canvas.marks(trace.run.weights[0, self._pair], start)

    def _backdrop(self, canvas: Canvas, surface: Surface, colour: str) -> None:
        theme, area = self.theme, canvas.area
        for rank, lines in enumerate(surface.lines):
            canvas.lines(
                lines, mixed(theme.colours.card, colour, 0.5 - 0.04 * rank), theme.hairline
            )
        across, up = ("w₀", "w₁", "w₂")[self._pair]
        canvas.label(across, area.bottomRight(), theme.colours.muted)
        canvas.label(up, area.topLeft(), theme.colours.muted)

    def _draw_pull(self, canvas: Canvas, frame: Frame, trace: Trace) -> None:
        """Draw the direction r·x in which the selected point drags the weights."""
        row = frame.scene.view.selected
        if row is None:
            return
        pull = np.nan_to_num(trace.standing(np.array([row])).errors[0])
        bounds, area = canvas.bounds, canvas.area
        heading = (
            np.sign(pull)
            * trace.experiment.design.X[row, self._pair]
            * (area.width() / bounds.width, -area.height() / bounds.height)
        )
        if heading.any():
            length = self.theme.px(20 + 30 * min(abs(pull), 2))
            here = canvas.pixel(*trace.weights[self._pair])
            canvas.arrow(
                here,
                here + QPointF(*(heading / np.hypot(*heading) * length)),
                self.theme.colours.ink,
                self.theme.line,
            )

    def wheelEvent(self, event: QWheelEvent) -> None:
        if self.frame is not None and self.frame.surface is not None:
            bounds = self.zoomed(event)
            if bounds.drawable():
                self.intents.view(weight_bounds=bounds)

    def clicked(self, at: QPointF) -> None:
        if self.frame is None or self.frame.surface is None:
            return
        # The whole spot on the slice, so that the start has the cost that the contours show there.
        w, bounds = self.frame.surface.held.copy(), self.mapping.bounds
        w[self._pair] = self.mapping.point(at)

        def start_there(scene: Scene) -> Scene:
            return edits.with_view(
                edits.with_start(scene, tidy_weights(w, 3)), weight_bounds=bounds
            )

        self.intents.edited.emit(start_there)


class WeightsPage(Page):
    view: WeightPlot
    enlarges = False
    share = 0.56

    def __init__(self, intents: Intents) -> None:
        super().__init__(intents)
        self.view = WeightPlot(intents)
        self.take_over = Button(
            tr("Continue from here"),
            lambda: intents.continue_from(self.view.frame),
            "small",
            tr("Make the current weights the start"),
        )
        self.buttons = [self.take_over]

    def draw(self, frame: Frame, card: Card) -> Remark:
        self.view.draw(frame)
        self.take_over.setEnabled(not frame.scene.experiment.data.many_classes)
        return Remark(about_slice(frame))
