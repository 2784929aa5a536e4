"""The readout gives what a run says of the selected point, or of any spot in the plane."""

import numpy as np

from losslab.core.i18n.language import number, percent, signed, tr, vector, whole
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.stacks import stacks_of
from losslab.core.scenes.trace import Trace
from losslab.core.support.arrays import Floats
from losslab.gui.panels.names import class_name, extra_digits

LEAST_PROBABILITY = 0.001  # that is given in figures


def spot_of(scene: Scene) -> Floats | None:
    """Return the selected point, or else the pinned spot."""
    view = scene.view
    if view.selected is not None:
        return np.asarray(scene.experiment.data.points[view.selected])
    return None if view.probe is None else np.array(view.probe)


def describe_point(trace: Trace, row: int) -> str:
    standing = trace.standing(np.array([row]))
    values = (standing.scores, standing.margins, standing.penalties, standing.errors)
    s, m, penalty, r = (number(float(value[0]), 4) for value in values)
    stacked = int(stacks_of(trace.experiment.data).sizes[row])
    point = tr("Point {number}:  y = {label}", number=row + 1, label=signed(standing.labels[0]))
    if stacked > 1:
        point += f"  (×{whole(stacked)})"
    charge = tr("penalty {penalty}   r = {r}", penalty=penalty, r=r)
    return f"{point}   s = {s}   m = {m}   {charge}"


def _equal_to(probability: float) -> str:
    """A probability is never 0 or 1, though a float may round it to that."""
    if probability < LEAST_PROBABILITY:
        return f"< {percent(LEAST_PROBABILITY)}"
    if probability > 1 - LEAST_PROBABILITY:
        return f"> {percent(1 - LEAST_PROBABILITY)}"
    return f"= {percent(probability)}"


def describe_spot(trace: Trace, spot: Floats) -> str:
    data, design = trace.experiment.data, trace.experiment.design
    rows = design.rows(spot[np.newaxis])
    called = int(trace.call(rows)[0])
    scores = [
        number(float(design.scores(each.weights, rows)[0])) for each in trace.classes or [trace]
    ]
    name = class_name(data, called)
    said = [
        vector(number(x, 4 + extra_digits(data)) for x in spot.tolist()),
        f"s = {scores[0]}   → {name}"
        if not trace.classes
        else tr("highest score: {name}, s = {score}", name=name, score=scores[called]),
    ]
    of = called if trace.classes else 1
    if (probability := trace.probability(rows[0], of)) is not None:
        symbol = tr("normalised P") if trace.classes else f"P({class_name(data, 1)})"
        said.append(f"{symbol} {_equal_to(probability)}")
    return "   ".join(said)
