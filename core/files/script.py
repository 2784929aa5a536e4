"""An experiment as a script that a student could have written, needing only NumPy.

Users' text reaches the script only through `repr`, inside a comment, so it cannot become code.
A class of their own is copied in only once they have chosen to run it.
"""

import ast

import numpy as np

from ..classes.course import assumed_by, cost_listing
from ..classes.host import ClassName
from ..classes.source import statements_for
from ..classes.user_cost import UserCost
from ..costs import PointwiseCost
from ..experiments.experiment import Experiment
from ..experiments.features import EXTRA_FACTORS, constant_columns
from ..experiments.run import Run
from ..experiments.states import arguments_for
from ..experiments.user_classes import UserAlgorithm
from ..i18n.language import tr


def script_for(run: Run) -> str:
    experiment = run.experiment
    if run.failure:
        raise run.failure
    if isinstance(experiment.algorithm, UserAlgorithm):
        training = _users_algorithm(experiment, experiment.algorithm)
    elif experiment.one_step:
        training = _jump(experiment)
    else:
        training = [*_error_term(experiment), *_loop(run)]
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


def _definition(name: str, code: str, variable: str) -> list[str]:
    """A class with all that it needs, and then under a name of ours."""
    statements = ast.parse(code).body
    made = [f"{variable} = {name}"]
    if "abstract" in code:
        made.append(f"{variable}.__abstractmethods__ = ()  # " + tr("only one method is needed"))
    return ["", *filter(None, [assumed_by(statements), code]), "", *made]


def _cost_class(cost: PointwiseCost) -> list[str]:
    if isinstance(cost, UserCost):
        return _definition(cost.name, _needed(cost.named), "Cost")
    code = cost_listing(cost)
    return _definition(ast.parse(code).body[-1].name, code, "Cost")  # type: ignore[attr-defined]


def _needed(named: ClassName) -> str:
    statements = statements_for(named.source, [named.name])
    future = (each for each in statements if getattr(each, "module", "") != "__future__")
    return "\n\n".join(map(ast.unparse, future))


def _users_algorithm(experiment: Experiment, algorithm: UserAlgorithm) -> list[str]:
    written = {
        "cost_function": "Cost()",
        "initial_weights": f"np.array({list(map(float, experiment.start))})",
    }
    given = ", ".join(
        f"{name}={written.get(name) or repr(value)}"
        for name, value in arguments_for(experiment).items()
    )
    return [
        *(_cost_class(experiment.cost) if experiment.uses("cost") else []),
        *_definition(algorithm.name, _needed(algorithm.named), "Algorithm"),
        "",
        f"np.random.seed({experiment.seed})",
        f"w = np.ravel(Algorithm({given}).get_w(X, y))",
    ]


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
    if isinstance(cost, UserCost):
        return [*_cost_class(cost), "cost = Cost()"]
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
        return [*lines, *_update(experiment, "X", "y", "y", 1)]
    shuffled = f"np.random.RandomState([{experiment.seed}, epoch]).permutation(len(y))"
    size = experiment.points_per_update
    return [
        *lines,
        f"    order = {shuffled if experiment.shuffle else 'np.arange(len(y))'}",
        f"    for first in range(0, len(y), {size}):",
        f"        batch = order[first : first + {size}]",
        *_update(experiment, "X[batch]", "y[batch]", "batch", 2),
    ]


def _update(experiment: Experiment, X: str, y: str, batch: str, depth: int) -> list[str]:
    lines, pull = [f"r = error_term({y}, {X} @ w)"], f"r @ {X}"
    if isinstance(experiment.cost, UserCost):
        lines, pull = [], f"cost.get_gradient({X}, {y}, {X} @ w)"
    if experiment.l2:
        pull += f" - len({batch}) * l2 * not_bias * w"
    lines += [line.format(pull=pull) for line in experiment.algorithm.code]
    return ["    " * depth + line for line in lines]
