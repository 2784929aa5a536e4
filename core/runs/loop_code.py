"""An experiment's training as a few lines of NumPy, for the Code panel and for exported scripts.

The lines read `X` and `y`, and a loop calls `gradient(X, y, s)` or `error_term(y, s)`. They are
kept short, which leaves room for larger type.
"""

import textwrap

from ..i18n.language import InputError, Message, tr
from ..support.stability import with_equal_columns
from .experiment import Experiment
from .scikit_learn import Call, asks_if_separable, call_for

_UNEQUAL = 1e3  # columns that differ in size by more than this lose digits in the pseudo-inverse
# Each activation of the sums z, and its slope in terms of its output h.
_ACTIVATIONS = {
    "tanh": ("np.tanh({z})", "(1 - h**2)"),
    "relu": ("np.maximum(0, {z})", "(h > 0)"),
    "sigmoid": ("1 / (1 + np.exp(-{z}))", "h * (1 - h)"),
    "identity": ("{z}", "np.ones_like(h)"),
}


def indented(lines: list[str], depth: int = 1) -> list[str]:
    return ["    " * depth + line if line else line for line in lines]


def import_lines(experiment: Experiment) -> list[str]:
    """Return the imports that its training lines need, beyond NumPy."""
    if not experiment.algorithm.calls_library:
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
    if not (experiment.algorithm.code or experiment.algorithm.calls_library):
        title = experiment.algorithm.title
        raise InputError(Message("{name} cannot be written as a few lines of NumPy.", name=title))
    lines = []
    if experiment.balanced:
        lines += [
            "n, positives = len(y), np.sum(y > 0)",
            "alike = np.where(y > 0, positives, n - positives)",
            "c = n / (2 * alike)",
        ]
    if experiment.algorithm.calls_library:
        return lines + _fit(experiment, w)
    if experiment.l2:
        lines.append(f"l2 = {experiment.l2!r}")
    if experiment.one_step and experiment.hidden:
        return lines + _jump_of_output_neuron(experiment, w)
    if experiment.one_step:
        return lines + _jump(experiment, w, "X")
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
    return _wrapped(f"model = {call.code}")


def _wrapped(line: str) -> list[str]:
    return textwrap.wrap(line, 48, subsequent_indent="    ", break_on_hyphens=False)


def _start(experiment: Experiment, w: str) -> list[str]:
    if experiment.draws_start:
        generator = f"draw = np.random.RandomState({experiment.seed})"
        return [generator, f"{w} = draw.uniform(-1, 1, {experiment.weight_count})"]
    line = f"{w} = np.array({experiment.initial_weights.tolist()})"
    return _wrapped(line) if experiment.hidden else [line]


def _jump_of_output_neuron(experiment: Experiment, w: str) -> list[str]:
    return [
        *_start(experiment, w),
        *_hidden_lines(experiment, w, "X"),
        "H = np.c_[np.ones(len(h)), h]",
        *_jump(experiment, "v", "H"),
        f"{w} = np.append(v, U)",
    ]


def _jump(experiment: Experiment, w: str, X: str) -> list[str]:
    problem = experiment.problem.of_output_neuron(experiment.initial_weights)
    lines, y, d = [], "y", problem.X.shape[1]
    if experiment.balanced:
        lines += [f"A = np.sqrt(c)[:, None] * {X}", "t = np.sqrt(c) * y"]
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
    _, sizes = with_equal_columns(problem.as_least_squares()[0])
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
    d = experiment.weight_count
    lines = [f"{name} = {value!r}" for name, value in experiment.particular_values.items()]
    if experiment.l2:
        lines += _wrapped(f"not_bias = np.array({(~experiment.problem.biases * 1).tolist()})")
    if experiment.balanced and not experiment.hidden:
        lines.append("cX = c[:, None] * X")
    lines += _start(experiment, w)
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
    if experiment.hidden:
        lines = _backpropagation(experiment, w, rows)
    else:
        counted = "cX" if experiment.balanced else "X"
        lines = score_lines(experiment, w, f"X{rows}")
        lines.append(f"pull = gradient({counted}{rows}, y{rows}, s)")
    if experiment.l2:
        lines.append(f"pull = pull - len(s) * l2 * not_bias * {w}")
    return lines + [line.format(w=w, rate=rate) for line in experiment.algorithm.code]


def calls_error_term(experiment: Experiment) -> bool:
    """Say whether its loop calls `error_term`. A user's cost has only a gradient to call."""
    return bool(experiment.hidden and not experiment.cost.named)


def cost_functions(experiment: Experiment) -> list[str]:
    """Return the definitions that its loop calls, for a cost that is not a user's class."""
    cost = experiment.cost
    functions = dict(cost.helpers)
    if cost.code_calls_penalty:
        functions["penalty(y, s)"] = cost.penalty_code
    functions["error_term(y, s)"] = cost.code
    if not calls_error_term(experiment):
        functions["gradient(X, y, s)"] = "X.T @ error_term(y, s)"
    return [f"def {head}:\n    return {body}" for head, body in functions.items()]


def _output_weights(experiment: Experiment) -> str:
    return "out" if "v" in experiment.algorithm.memory else "v"  # momentum has taken the letter


def _hidden_lines(experiment: Experiment, w: str, X: str) -> list[str]:
    """Return lines that split the weights into layers, and leave the units' outputs in `h`."""
    units, (activation, _) = experiment.hidden or 0, _ACTIVATIONS[experiment.activation]
    return [
        f"{_output_weights(experiment)} = {w}[:{units + 1}]",
        f"U = {w}[{units + 1}:].reshape({units}, -1)",
        "h = " + activation.format(z=f"{X} @ U.T"),
    ]


def score_lines(experiment: Experiment, w: str, X: str) -> list[str]:
    """Return lines that leave the rows' scores in `s`."""
    if not experiment.hidden:
        return [f"s = {X} @ {w}"]
    v = _output_weights(experiment)
    return [*_hidden_lines(experiment, w, X), f"s = {v}[0] + h @ {v}[1:]"]


def _backpropagation(experiment: Experiment, w: str, rows: str) -> list[str]:
    v, (_, slope) = _output_weights(experiment), _ACTIVATIONS[experiment.activation]
    lines = ["# " + tr("forwards"), *score_lines(experiment, w, f"X{rows}")]
    lines.append("# " + tr("backwards"))
    if calls_error_term(experiment):
        counted = f"c{rows} * " if experiment.balanced else ""
        return [
            *lines,
            f"r = {counted}error_term(y{rows}, s)",
            f"back = np.outer(r, {v}[1:]) * {slope}",
            f"of_U = back.T @ X{rows}",
            "pull = np.r_[r.sum(), r @ h, of_U.ravel()]",
        ]
    counted = f"c{rows}[:, None] * " if experiment.balanced else ""
    return [
        *lines,
        f"back = {v}[1:] * {slope}",
        f"of_U = [unit[:, None] * X{rows} for unit in back.T]",
        "slopes = np.column_stack([np.ones(len(s)), h, *of_U])",
        f"pull = gradient({counted}slopes, y{rows}, s)",
    ]
