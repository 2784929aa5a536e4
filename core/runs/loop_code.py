"""An experiment's training as a few lines of NumPy, for the Code panel and for exported scripts.

The lines read `X` and `y`, and a loop calls `gradient(X, y, s)`. They are kept short, which leaves
room for larger type.
"""

import textwrap

from ..i18n.language import InputError, Message, tr
from ..support.stability import with_equal_columns
from .algorithm_list import SCIKIT_LEARN
from .experiment import Experiment
from .scikit_learn import Call, asks_if_separable, call_for

_UNEQUAL = 1e3  # columns that differ in size by more than this lose digits in the pseudo-inverse


def indented(lines: list[str], depth: int = 1) -> list[str]:
    return ["    " * depth + line if line else line for line in lines]


def import_lines(experiment: Experiment) -> list[str]:
    """Return the imports that its training lines need, beyond NumPy."""
    if experiment.algorithm is not SCIKIT_LEARN:
        return []
    call = call_for(experiment.problem, separable=False)
    lines = [f"from sklearn.{call.module} import {call.estimator}"]
    if asks_if_separable(experiment.problem):
        lines.insert(0, "from scipy.optimize import linprog")
    return lines


def training_lines(
    experiment: Experiment, w: str = "w", rate: str = "rate", epochs: str = "epochs"
) -> list[str]:
    """Return lines that leave the weights in `w`. The three texts are the names that they use."""
    if not (experiment.algorithm.code or experiment.algorithm is SCIKIT_LEARN):
        title = experiment.algorithm.title
        raise InputError(Message("{name} cannot be written as a few lines of NumPy.", name=title))
    lines = []
    if experiment.balanced:
        lines += [
            "n, positives = len(y), np.sum(y > 0)",
            "alike = np.where(y > 0, positives, n - positives)",
            "c = n / (2 * alike)",
        ]
    if experiment.algorithm is SCIKIT_LEARN:
        return lines + _fit(experiment, w)
    if experiment.l2:
        lines.append(f"l2 = {experiment.l2!r}")
    if experiment.one_step:
        return lines + _jump(experiment, w)
    return lines + _descent(experiment, w, rate, epochs)


def _fit(experiment: Experiment, w: str) -> list[str]:
    call = call_for(experiment.problem, separable=False)
    lines = _made(call)
    if asks_if_separable(experiment.problem):
        lines = [
            "m = y[:, None] * X / np.abs(X).max(0).clip(1e-200)",
            "separable = linprog(0 * m[0], -m, -np.ones(len(y)),",
            "    bounds=(None, None)).success",
            "if separable:  # " + tr("the widest margin"),
            *indented(_made(call_for(experiment.problem, separable=True))),
            "else:",
            *indented(_made(call)),
        ]
    features, bias = "X[:, 1:]", "model.intercept_"
    if call.centres:
        lines.append("centre = X[:, 1:].mean(axis=0)")
        features, bias = f"{features} - centre", f"{bias} - coef @ centre"
    counted = ", sample_weight=c" if experiment.balanced else ""
    share = "" if call.divisor == 1 else f" / {call.divisor:g}"
    return [
        *lines,
        f"model.fit({features}, y{counted})",
        "coef = model.coef_.ravel()",
        f"{w} = np.append({bias}, coef){share}",
    ]


def _made(call: Call) -> list[str]:
    return textwrap.wrap(
        f"model = {call.code}", 48, subsequent_indent="    ", break_on_hyphens=False
    )


def _jump(experiment: Experiment, w: str) -> list[str]:
    lines, X, y, d = [], "X", "y", len(experiment.start)
    if experiment.balanced:
        lines += ["A = np.sqrt(c)[:, None] * X", "t = np.sqrt(c) * y"]
        X, y = "A", "t"
    if experiment.l2:
        lines += [
            "# " + tr("Each extra row asks one weight to be 0."),
            f"extra = np.sqrt(len(y) * l2) * np.eye({d})[1:]",
            f"A = np.vstack([{X}, extra])",
            f"t = np.append({y}, np.zeros({d - 1}))",
        ]
        X, y = "A", "t"
    code = experiment.algorithm.code
    _, sizes = with_equal_columns(experiment.problem.as_least_squares()[0])
    if sizes.max() < _UNEQUAL * sizes.min():
        return lines + [line.format(w=w, X=X, y=y) for line in code]
    return [
        *lines,
        "# " + tr("Columns of equal size keep the small ones from being lost in rounding."),
        f"sizes = np.abs({X}).max(axis=0)",
        "sizes[sizes == 0] = 1",
        *(line.format(w=w, X=f"{X} / sizes", y=y) + " / sizes" for line in code),
    ]


def _descent(experiment: Experiment, w: str, rate: str, epochs: str) -> list[str]:
    d = len(experiment.start)
    lines = [f"{name} = {value!r}" for name, value in experiment.particular_values.items()]
    if experiment.l2:
        lines.append(f"not_bias = np.array({[0] + [1] * (d - 1)})")
    if experiment.balanced:
        lines.append("cX = c[:, None] * X")
    lines.append(f"{w} = np.array({[float(weight) for weight in experiment.start]})")
    lines += [f"{name} = np.zeros({d})" for name in experiment.algorithm.memory]

    epoch = []
    if experiment.decay:
        epoch.append(f"eta = {rate} / (1 + {experiment.decay!r} * epoch)")
        rate = "eta"
    if experiment.updates_per_epoch == 1:
        epoch += _update(experiment, w, rate, rows="")
    else:
        size = experiment.points_per_update
        epoch += _order(experiment)
        epoch.append(f"for first in range(0, len(y), {size}):")
        epoch += indented([f"b = order[first : first + {size}]"])
        epoch += indented(_update(experiment, w, rate, rows="[b]"))
    return [*lines, f"for epoch in range({epochs}):", *indented(epoch)]


def _order(experiment: Experiment) -> list[str]:
    if not experiment.shuffle:
        return ["order = np.arange(len(y))"]
    return [f"np.random.seed([{experiment.seed}, epoch])", "order = np.random.permutation(len(y))"]


def _update(experiment: Experiment, w: str, rate: str, rows: str) -> list[str]:
    counted = "cX" if experiment.balanced else "X"
    lines = [f"s = X{rows} @ {w}", f"pull = gradient({counted}{rows}, y{rows}, s)"]
    if experiment.l2:
        lines.append(f"pull = pull - len(s) * l2 * not_bias * {w}")
    return lines + [line.format(w=w, rate=rate) for line in experiment.algorithm.code]
