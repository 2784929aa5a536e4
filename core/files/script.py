"""An experiment as a script that a student could have written, needing only NumPy.

A run by scikit-learn needs that too.

Users' text reaches the script only through `repr`, inside a comment, so it cannot become code.
A class of their own is copied in only once they have chosen to run it.
"""

from typing import NamedTuple

from ..data.dataset import Dataset, HeldOut
from ..data.features import constant_columns
from ..i18n.language import tr
from ..runs.experiment import Experiment
from ..runs.loop_code import cost_functions, import_lines, indented, score_lines, training_lines
from ..runs.one_vs_rest import OneVsRest
from ..runs.run import Run
from ..usercode import script_lines


class _Part(NamedTuple):
    """The lines of one training, which leave its result in `w`."""

    once: list[str]  # definitions and settings
    each: list[str]  # what every class repeats, where there are more than two


def script_for(trained: Run | OneVsRest, name: str = "") -> str:
    runs = trained.runs if isinstance(trained, OneVsRest) else (trained,)
    experiment, data = runs[0].experiment, runs[0].experiment.data
    for run in runs:
        if run.failure:
            raise run.failure
    has_weights = not runs[0].observation.has_regions
    if experiment.algorithm.named:
        part = _Part([], script_lines.algorithm_lines(experiment))
    elif experiment.one_step:
        part = _Part([], training_lines(experiment))
    else:
        part = _loop(runs)
    training = [*part.each, "", "print(w.tolist())"]
    if experiment.classes_together:
        training = [*part.each, "", "print(W)"]
    elif data.many_classes:
        training = [
            "# " + tr("Each class against the rest; the highest score wins."),
            "W = []",
            f"for target in range({data.class_count}):",
            "    y = np.where(labels == target, 1.0, -1.0)",
            *indented(part.each),
            "    W.append(w.tolist())",
            "",
            "print(W)",
        ]
    lines = ["# " + tr("Made by LossLab. Prints the final weights, bias first.")]
    if not has_weights:
        lines = ["# " + tr("Made by LossLab. Prints what the model predicts for each point.")]
    if name:
        lines.append("# " + tr("The run: {name}", name=repr(name)))
    lines += script_lines.future_imports(experiment)
    if data.held_out:
        lines += ["import sys", ""]
    lines += [
        "import numpy as np",
        *import_lines(experiment),
        "",
        *_data(experiment),
        *part.once,
        "",
        *training,
    ]
    if data.held_out and has_weights:
        lines += _test(experiment)
    return "\n".join(lines) + "\n"


def _array(name: str, part: Dataset | HeldOut) -> list[str]:
    rows = zip(part.points.tolist(), part.labels.tolist(), strict=True)
    lines = (f"    [{', '.join(map(repr, point))}, {label:.0f}]," for point, label in rows)
    return [f"{name} = np.array([", *lines, "])"]


def _data(experiment: Experiment) -> list[str]:
    data = experiment.data
    labels, form = ("labels", ".0f") if data.many_classes else ("y", "+.0f")
    pairs = zip(data.class_labels, data.class_names, strict=True)
    lines = [
        f"# {data.axis_names!r}; " + ", ".join(f"{label:{form}} = {n!r}" for label, n in pairs),
        *_array("data", data),
        f"{_features(data, 'x')}, {labels} = data.T",
    ]
    if data.held_out:
        lines += ["# " + tr("Training never sees these."), *_array("held_out", data.held_out)]
        lines.append(f"{_features(data, 't')}, test_{labels} = held_out.T")
    if experiment.standardise:
        for axis, constant in enumerate(constant_columns(data.points), start=1):
            x, t = f"x{axis}", f"t{axis}"
            if data.held_out:
                scaled = f"{t} - {x}[0]" if constant else f"({t} - {x}.mean()) / {x}.std()"
                lines.append(f"{t} = {scaled}")
            lines.append(
                f"{x} = " + (f"0 * {x}" if constant else f"({x} - {x}.mean()) / {x}.std()")
            )
    if not experiment.bias:
        lines.append("# " + tr("No bias: with zeros in place of ones, its weight stays 0."))
    lines.append(f"X = {_rows(experiment, 'x', labels)}")
    if data.held_out:
        lines.append(f"test_X = {_rows(experiment, 't', 'held_out')}")
    return lines


def _features(data: Dataset, letter: str) -> str:
    return ", ".join(f"{letter}{axis + 1}" for axis in range(data.feature_count))


def _rows(experiment: Experiment, letter: str, counted: str) -> str:
    factors = experiment.design.factors[1:]
    columns = ", ".join(" * ".join(f"{letter}{axis}" for axis in each if axis) for each in factors)
    first = "ones" if experiment.bias else "zeros"
    return f"np.column_stack([np.{first}(len({counted})), {columns}])"


def _test(experiment: Experiment) -> list[str]:
    """Return lines that print the test accuracy on standard error, apart from the weights."""
    scoring = score_lines(experiment, "w", "test_X")
    side = ">=" if experiment.cost.zero_is_positive else ">"
    lines = [*scoring, f"right = (s {side} 0) == (test_y > 0)"]
    if experiment.data.many_classes:
        lines = [
            "scores = []",
            "for w in np.array(W):",
            *indented([*scoring, "scores.append(s)"]),
            "right = np.argmax(scores, axis=0) == test_labels",
        ]
    return [*lines, f"print({tr('Held-out accuracy:')!r}, right.mean(), file=sys.stderr)"]


def _loop(runs: tuple[Run, ...]) -> _Part:
    experiment, epochs = runs[0].experiment, [run.epochs for run in runs]
    alike = len(set(epochs)) == 1
    count = f"epochs = {epochs[0] if alike else epochs}"
    if any(run.stopped_early for run in runs):
        count += "  # " + tr("training diverges after this epoch")
    once = [f"rate = {experiment.rate!r}", count]
    each = training_lines(experiment, epochs="epochs" if alike else "epochs[target]")
    if not experiment.cost.named:
        return _Part([*(f"\n\n{each}" for each in cost_functions(experiment)), "", "", *once], each)
    # A user's cost may remember its calls, so each class gets it afresh.
    defined = script_lines.cost_lines(experiment.cost, experiment.seed)
    return _Part(once, [*defined, "gradient = Cost().get_gradient", "", *each])
