"""The plane with one feature: the label is the height, and the model's output is a curve."""

import numpy as np

from losslab.core.i18n.language import number, signed, tr
from losslab.core.runs.cost_list import Cost
from losslab.core.scenes.geometry import Bounds
from losslab.core.scenes.scene import Scene
from losslab.core.scenes.trace import Trace
from losslab.core.support.arrays import Floats
from losslab.core.support.stability import sigmoid
from losslab.gui.panels.names import class_name
from losslab.gui.panels.neuron import output_function
from losslab.gui.plotting.axis import Ticks

_SAMPLES = 400  # enough for a step to look upright


def _aims_at_zero_and_one(cost: Cost) -> bool:
    """Tell whether the output is σ(s) and the lower label counts as 0, so that it can be met."""
    if output_function(cost).apply is not sigmoid:
        return False
    return bool(np.isclose(cost.error_term(np.array([-1.0]), np.array([-20.0]))[0], 0, atol=1e-4))


def output_curve(trace: Trace, w: Floats, bounds: Bounds) -> Floats:
    """Return the output at each x, as the cost compares it with the label.

    Of several classes it is the predicted one, at the cursor.
    """
    design, cost = trace.experiment.design, trace.experiment.cost
    x = np.linspace(bounds.left, bounds.right, _SAMPLES)
    rows = design.rows(x[:, np.newaxis])
    if trace.classes:
        return np.column_stack([x, trace.call(rows)])
    if not trace.has_weights:
        return np.column_stack([x, np.where(trace.call(rows) == 1, 1.0, -1.0)])
    with np.errstate(all="ignore"):
        heights = output_function(cost).apply(design.scores(w, rows))
    curve = np.column_stack([x, 2 * heights - 1 if _aims_at_zero_and_one(cost) else heights])
    # Cut to the stretch in view, along which its name is written.
    seen = np.flatnonzero((bounds.bottom <= curve[:, 1]) & (curve[:, 1] <= bounds.top))
    return curve[max(0, seen[0] - 1) : seen[-1] + 2] if len(seen) else curve


def label_ticks(scene: Scene) -> Ticks:
    data = scene.experiment.data
    if data.many_classes:
        return tuple((float(each), class_name(data, each)) for each in range(data.class_count))
    if all(map(_aims_at_zero_and_one, scene.costs)):
        return (-1.0, "0"), (0.0, number(0.5)), (1.0, "1")
    return (-1.0, signed(-1)), (0.0, "0"), (1.0, signed(1))


def height_title(scene: Scene) -> str:
    if scene.experiment.data.many_classes:
        return tr("class")
    outputs = {
        tr("output") if run.algorithm.has_own_model else output_function(run.cost).text
        for run in scene.experiments
    }
    return tr("label y, and {output}", output=outputs.pop() if len(outputs) == 1 else tr("output"))
