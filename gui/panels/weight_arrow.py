"""The weight vector as an arrow normal to the line, with an update added tip to tail."""

import math
from typing import NamedTuple

import numpy as np

from losslab.core.i18n.language import tr, whole
from losslab.core.runs.notation import term_of
from losslab.core.scenes.trace import Trace
from losslab.core.support.arrays import Floats
from losslab.gui.plotting.canvas import Canvas

_LONGEST = 0.42  # of the plot's shorter side
_SHORTEST_STEP = 36  # pixels, at full scale; a shorter one is magnified
_MAGNIFICATIONS = [digit * 10**power for power in range(5) for digit in (2, 5, 10)]


class Arrow(NamedTuple):
    pixels: Floats  # its tail and its tip
    name: str
    colour: str
    past: bool = False


def _step_name(trace: Trace) -> str:
    experiment = trace.experiment
    if experiment.l2 or experiment.algorithm.memory or not experiment.cost.sums_over_points:
        return "Δw"
    term = term_of(experiment)
    return f"η·{term}" if experiment.points_per_update == 1 else f"η·Σ {term}"


def _magnified_step(canvas: Canvas, trace: Trace, tips: Floats) -> list[Arrow]:
    """Return the update's arrow magnified, with the factor in its name, or none if it is tiny."""
    step = tips[1] - tips[0]
    for times in _MAGNIFICATIONS:
        if times * np.hypot(*step) >= 1.5 * canvas.theme.px(_SHORTEST_STEP):
            name = f"{whole(times)} × {_step_name(trace)}"
            pixels = np.array([tips[0], tips[0] + times * step])
            return [Arrow(pixels, name, canvas.theme.colours.alarm)]
    return []


def arrows_for(canvas: Canvas, trace: Trace, line: Floats) -> list[Arrow]:
    """Return arrows from the middle of the line, whose ends are given. The last is w itself.

    Each points the way that its score rises fastest on screen. That is linear in w, so the sum
    holds, and it is square to the line whatever the scales of the axes.
    """
    design, update, colours = trace.experiment.design, trace.update, canvas.theme.colours
    stepped = update is not None and not trace.turn and (update.before != update.after).any()
    ends = [update.before, trace.weights] if update and stepped else [trace.weights]
    slopes = np.array([design.in_data_units(w)[1:3] for w in ends]) / canvas.scale
    longest = float(np.hypot(*slopes.T).max())
    if not 1e-200 < longest < 1e200:
        return []
    # True to scale where that fits and can be seen, and else doubled or halved until it does.
    true, room = abs(canvas.scale.prod()), _LONGEST * min(canvas.area.width(), canvas.area.height())
    scale = true * 2.0 ** math.floor(math.log2(room / (longest * true)))
    foot = canvas.pixels(line).mean(axis=0)
    tips = foot + scale * slopes
    own = Arrow(np.array([foot, tips[-1]]), "w", canvas.theme.line_colour(trace.colour))
    if not stepped:
        return [own]
    if np.hypot(*(tips[1] - tips[0])) < canvas.theme.px(_SHORTEST_STEP):
        return [*_magnified_step(canvas, trace, tips), own]
    old = Arrow(np.array([foot, tips[0]]), tr("old w"), colours.muted, past=True)
    arrows = (old, Arrow(tips, _step_name(trace), colours.alarm), own)
    return [arrow for arrow in arrows if np.hypot(*np.diff(arrow.pixels, axis=0)[0]) >= 1]
