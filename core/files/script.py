"""An experiment as a script that a student could have written, needing only NumPy.

Users' text reaches the script only through `repr`, inside a comment, so it cannot become code.
"""

import numpy as np

from ..experiments.experiment import Experiment
from ..experiments.features import EXTRA_FACTORS, constant_columns
from ..experiments.run import Run
from ..i18n.language import tr


def script_for(run: Run) -> str:
    experiment = run.experiment
    training = _jump(experiment) if experiment.one_step else [*_error_term(experiment), *_loop(run)]
    lines = [
        "# " + tr("Made by LossLab. Prints the final weights, bias first."),
        "import numpy as np",
        "",
        *_data(experiment),
        *training,
        "",
        "print(w.tolist())",
    ]
    return "\n".join(lines) + "\n"


def _data(experiment: Experiment) -> list[str]:
    data = experiment.data
    rows = zip(data.points.tolist(), data.labels.tolist(), strict=True)
    lines = [
        f"# {data.axis_names!r}; -1 = {data.class_names[0]!r}, +1 = {data.class_names[1]!r}",
        "data = np.array([",
        *(f"    [{x1!r}, {x2!r}, {label:.0f}]," for (x1, x2), label in rows),
        "])",
        "x1, x2, y = data.T",
    ]
    if experiment.standardise:
        for name, constant in zip(("x1", "x2"), constant_columns(data.points), strict=True):
            scaled = f"0 * {name}" if constant else f"({name} - {name}.mean()) / {name}.std()"
            lines.append(f"{name} = {scaled}")
    extras = [" * ".join(f"x{i}" for i in EXTRA_FACTORS[name]) for name in experiment.extras]
    return [*lines, f"X = np.column_stack([{', '.join(['np.ones(len(y))', 'x1', 'x2', *extras])}])"]


def _jump(experiment: Experiment) -> list[str]:
    if not experiment.l2:
        X, sizes = experiment.design.X, experiment.design.sizes
        if sizes.max() > 1e6 * sizes.min() and np.linalg.matrix_rank(X / sizes) == len(sizes):
            return [
                "",
                "# " + tr("Columns of equal size keep the small ones from being lost in rounding."),
                "sizes = np.abs(X).max(axis=0)",
                "w = np.linalg.pinv(X / sizes) @ y / sizes",
            ]
        return ["", "w = np.linalg.pinv(X) @ y"]
    return [
        *_l2(experiment),
        "",
        "w = np.linalg.solve(X.T @ X + len(y) * l2 * np.diag(not_bias), X.T @ y)",
    ]


def _l2(experiment: Experiment) -> list[str]:
    mask = [0] + [1] * (len(experiment.start) - 1)
    return [f"l2 = {experiment.l2!r}", f"not_bias = np.array({mask})"]


def _error_term(experiment: Experiment) -> list[str]:
    cost, functions = experiment.cost, []
    if "penalty(" in cost.code:
        functions.append(("penalty(y, s)", cost.penalty_code))
    elif "sigmoid" in cost.code:
        functions.append(("sigmoid(s)", "0.5 + 0.5 * np.tanh(s / 2)  # 1 / (1 + exp(-s))"))
    functions.append(("error_term(y, s)", cost.code))
    return [f"\n\ndef {head}:\n    return {body}" for head, body in functions] + ["", ""]


def _loop(run: Run) -> list[str]:
    experiment = run.experiment
    stopped = "  # " + tr("training diverges after this epoch") if run.stopped_early else ""
    lines = [
        f"rate = {experiment.rate!r}",
        *(f"{name} = {value!r}" for name, value in experiment.option_values.items()),
        f"epochs = {run.epochs}{stopped}",
        *(_l2(experiment) if experiment.l2 else []),
        f"w = np.array({list(map(float, experiment.start))})",
        *(f"{name} = np.zeros(len(w))" for name in experiment.trainer.memory),
        "",
        "for epoch in range(epochs):",
    ]
    if experiment.updates_per_epoch == 1:
        pull = "r @ X - len(y) * l2 * not_bias * w" if experiment.l2 else "r @ X"
        return [*lines, "    r = error_term(y, X @ w)", *_update(experiment, pull, 1)]
    shuffled = f"np.random.RandomState([{experiment.seed}, epoch]).permutation(len(y))"
    size = experiment.points_per_update
    pull = "r @ X[batch] - len(batch) * l2 * not_bias * w" if experiment.l2 else "r @ X[batch]"
    return [
        *lines,
        f"    order = {shuffled if experiment.shuffle else 'np.arange(len(y))'}",
        f"    for first in range(0, len(y), {size}):",
        f"        batch = order[first : first + {size}]",
        "        r = error_term(y[batch], X[batch] @ w)",
        *_update(experiment, pull, 2),
    ]


def _update(experiment: Experiment, pull: str, depth: int) -> list[str]:
    return ["    " * depth + line.format(pull=pull) for line in experiment.algorithm.code]
