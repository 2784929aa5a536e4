"""The lines in the plane that no run trained: the user's own, and those of R and γ."""

from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QColor

from losslab.core.data.features import design_of
from losslab.core.i18n.language import number, tr
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.geometry import score_field, where_length_is
from losslab.core.scenes.your_line import YourLine
from losslab.core.support.arrays import Floats, spread_over
from losslab.gui.panels.names import class_title
from losslab.gui.panels.weight_arrow import Arrow
from losslab.gui.plotting.canvas import Canvas
from losslab.gui.widgets.theme import faded


class Stroke(NamedTuple):
    lines: list[Floats]
    colour: str | QColor
    width: float
    dashed: bool
    name: str = ""


class Guides:
    """The guides' strokes and arrows, for the picture to draw. Their bands are filled at once."""

    def __init__(self, canvas: Canvas, frame: Frame, named: bool) -> None:
        self._canvas, self._frame, self._named = canvas, frame, named
        self.strokes: list[Stroke] = []
        self.arrows: list[Arrow] = []
        self._add_bound()
        if line := frame.scene.view.your_line:
            self._add_your_line(line)

    def _add(self, lines: list[Floats], colour: str, width: float, name: str = "") -> None:
        if lines:
            self.strokes.append(Stroke(lines, colour, width, True, name if self._named else ""))

    def _add_bound(self) -> None:
        """Add R and γ, named as equations: counting the bias, neither is a length in the plane."""
        canvas, scene, bound = self._canvas, self._frame.scene, self._frame.bound
        if bound is None:
            return
        design, theme = scene.experiment.design, canvas.theme
        colour, width = theme.colours.muted, theme.hairline
        radius, margin = "‖x‖ = R", "u·x = γ"
        if scene.view.shows("numbers"):
            radius += f" = {number(bound.radius, 4)}"
            margin += f" = {number(bound.margin, 4)}"
        self._add(where_length_is(design, bound.radius, canvas.bounds), colour, width, radius)
        if bound.direction is not None:
            field = score_field(design, bound.direction, canvas.bounds)
            canvas.fill(field.region(-bound.margin, bound.margin), faded(colour, 0.1))
            self._add(field.lines(bound.margin), colour, width, margin)
            self._add(field.lines(-bound.margin), colour, width, "u·x = −γ")

    def _add_your_line(self, line: YourLine) -> None:
        canvas, scene, theme = self._canvas, self._frame.scene, self._canvas.theme
        experiment, colour = scene.experiment, theme.colours.accent
        plain = design_of(experiment.data, (), False, True)
        w = np.array([-line.normal @ line.spots[0], *line.normal[: experiment.data.feature_count]])
        field = score_field(plain, w, canvas.bounds)
        if scene.view.shows("numbers") and (margin := line.score(experiment).margin):
            canvas.fill(field.region(-margin, margin), faded(colour, 0.12))
        lines = field.lines()
        self._add(lines, colour, 1.3 * theme.line, tr("your line"))
        if lines and self._named:
            side = class_title(experiment.data, experiment.target)
            self.arrows.append(Arrow(self._towards_positive(line, lines[0]), side, colour))

    def _towards_positive(self, line: YourLine, shown: Floats) -> Floats:
        """Return the tail and tip of an arrow from the line, where the points leave most room."""
        canvas, points = self._canvas, self._frame.scene.experiment.data.places
        first, last = canvas.pixels(shown[[0, -1]])
        heading = line.normal / canvas.scale
        shaft = canvas.theme.px(48) * heading / np.hypot(*heading)
        tails = first + np.outer(np.linspace(0.15, 0.85, 8), last - first)
        offsets = (tails + shaft)[:, np.newaxis] - canvas.pixels(
            points[spread_over(len(points), 200)]
        )
        tail = tails[np.linalg.norm(offsets, axis=2).min(axis=1, initial=np.inf).argmax()]
        return np.array([tail, tail + shaft])
