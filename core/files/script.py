"""An experiment as a script that a student could have written, needing only NumPy.

Users' text reaches the script only through `repr`, inside a comment, so it cannot become code.
A class of their own is copied in only once they have chosen to run it.
"""

import ast
from typing import NamedTuple

import numpy as np

from ..costs import PointwiseCost
from ..data.dataset import Dataset, HeldOut
from ..data.features import EXTRA_FACTORS, constant_columns
from ..i18n.language import tr
from ..runs.experiment import Experiment
from ..runs.one_vs_rest import OneVsRest
from ..runs.run import Run
from ..runs.states import arguments_for
from ..usercode.course import assumed_by, cost_listing
from ..usercode.host import ClassName
from ..usercode.source import statements_for
from ..usercode.user_classes import UserAlgorithm
from ..usercode.user_cost import UserCost


class _Part(NamedTuple):
    """Some training, which leaves its result in `w`."""

    once: list[str]  # definitions and settings
    each: list[str]  # what every class repeats, where there are more than two


def script_for(trained: Run | OneVsRest, name: str = "") -> str:
    runs = trained.runs if isinstance(trained, OneVsRest) else (trained,)
    experiment, data = runs[0].experiment, runs[0].experiment.data
    for run in runs:
        if run.failure:
            raise run.failure
    if isinstance(experiment.algorithm, UserAlgorithm):
        part = _users_algorithm(experiment, experiment.algorithm)
    else:
        part = _jump(experiment) if experiment.one_step else _loop(runs)
    training = [*part.each, "", "print(w.tolist())"]
    if data.many_classes:
        training = [
            "# " + tr("Each class against the rest; the highest score wins."),
            "W = []",
            f"for c in range({data.class_count}):",
            "    y = np.where(labels == c, 1.0, -1.0)",
            *(line and f"    {line}" for line in part.each),
            "    W.append(w.tolist())",
            "",
            "print(W)",
        ]
    lines = [
        "# " + tr("Made by LossLab. Prints the final weights, bias first."),
        *["# " + tr("The run: {name}", name=repr(name))] * bool(name),
        *["import sys", ""] * bool(data.held_out),
        "import numpy as np",
        "",
        *_data(experiment),
        *part.once,
        "",
        *training,
        *(_test(experiment) if data.held_out else []),
    ]
    return "\n".join(lines) + "\n"


def _array(name: str, part: Dataset | HeldOut) -> list[str]:
    rows = zip(part.points.tolist(), part.labels.tolist(), strict=True)
    lines = (f"    [{x1!r}, {x2!r}, {label:.0f}]," for (x1, x2), label in rows)
    return [f"{name} = np.array([", *lines, "])"]


def _data(experiment: Experiment) -> list[str]:
    data = experiment.data
    labels, form = ("labels", ".0f") if data.many_classes else ("y", "+.0f")
    pairs = zip(data.class_labels, data.class_names, strict=True)
    lines = [
        f"# {data.axis_names!r}; " + ", ".join(f"{label:{form}} = {n!r}" for label, n in pairs),
        *_array("data", data),
        f"x1, x2, {labels} = data.T",
    ]
    if data.held_out:
        lines += ["# " + tr("Training never sees these."), *_array("held_out", data.held_out)]
        lines.append(f"t1, t2, test_{labels} = held_out.T")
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


def _rows(experiment: Experiment, letter: str, counted: str) -> str:
    factors = ((1,), (2,), *(EXTRA_FACTORS[name] for name in experiment.extras))
    columns = ", ".join(" * ".join(f"{letter}{axis}" for axis in each) for each in factors)
    first = "ones" if experiment.bias else "zeros"
    return f"np.column_stack([np.{first}(len({counted})), {columns}])"


def _test(experiment: Experiment) -> list[str]:
    """On standard error, so that standard output is the weights and nothing else."""
    side = ">=" if experiment.cost.zero_is_positive else ">"
    right = f"(test_X @ w {side} 0) == (test_y > 0)"
    if experiment.data.many_classes:
        right = "(test_X @ np.transpose(W)).argmax(axis=1) == test_labels"
    return [
        f"right = {right}",
        f"print({tr('Held-out accuracy:')!r}, right.mean(), file=sys.stderr)",
    ]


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


def _users_algorithm(experiment: Experiment, algorithm: UserAlgorithm) -> _Part:
    written = {
        "cost_function": "Cost()",
        "initial_weights": f"np.array({list(map(float, experiment.start))})",
    }
    given = ", ".join(
        f"{name}={written.get(name) or repr(value)}"
        for name, value in arguments_for(experiment).items()
    )
    definitions = [
        *(_cost_class(experiment.cost) if experiment.uses("cost") else []),
        *_definition(algorithm.name, _needed(algorithm.named), "Algorithm"),
    ]
    training = [
        f"np.random.seed({experiment.seed})",
        f"w = np.ravel(Algorithm({given}).get_w(X, y))",
        *["w[0] = 0  # " + tr("no bias")] * (not experiment.bias),
    ]
    return _Part(definitions, training)


def _jump(experiment: Experiment) -> _Part:
    if experiment.l2:
        solved = "w = np.linalg.solve(X.T @ X + len(y) * l2 * np.diag(not_bias), X.T @ y)"
        return _Part(_l2(experiment), [solved])
    X, sizes = experiment.design.X, experiment.design.sizes
    if sizes.max() > 1e6 * sizes.min() and np.linalg.matrix_rank(X / sizes) == len(sizes):
        reason = tr("Columns of equal size keep the small ones from being lost in rounding.")
        once = ["", f"# {reason}", "sizes = np.abs(X).max(axis=0)"]
        return _Part(once, ["w = np.linalg.pinv(X / sizes) @ y / sizes"])
    return _Part([], ["w = np.linalg.pinv(X) @ y"])


def _l2(experiment: Experiment) -> list[str]:
    # With no bias, charging its weight too keeps the equations solvable.
    mask = [int(not experiment.bias)] + [1] * (len(experiment.start) - 1)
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


def _loop(runs: tuple[Run, ...]) -> _Part:
    experiment, epochs = runs[0].experiment, [run.epochs for run in runs]
    early, alike = any(run.stopped_early for run in runs), len(set(epochs)) == 1
    stopped = "  # " + tr("training diverges after this epoch") if early else ""
    once = [
        *_error_term(experiment),
        f"rate = {experiment.rate!r}",
        *(f"{name} = {value!r}" for name, value in experiment.option_values.items()),
        f"epochs = {epochs[0] if alike else epochs}{stopped}",
        *(_l2(experiment) if experiment.l2 else []),
    ]
    start = [
        f"w = np.array({list(map(float, experiment.start))})",
        *(f"{name} = np.zeros(len(w))" for name in experiment.trainer.memory),
        f"for epoch in range({'epochs' if alike else 'epochs[c]'}):",
    ]
    if experiment.updates_per_epoch == 1:
        return _Part(once, [*start, *_update(experiment, "X", "y", "y", 1)])
    shuffled = f"np.random.RandomState([{experiment.seed}, epoch]).permutation(len(y))"
    size = experiment.points_per_update
    batches = [
        f"    order = {shuffled if experiment.shuffle else 'np.arange(len(y))'}",
        f"    for first in range(0, len(y), {size}):",
        f"        batch = order[first : first + {size}]",
        *_update(experiment, "X[batch]", "y[batch]", "batch", 2),
    ]
    return _Part(once, [*start, *batches])


def _update(experiment: Experiment, X: str, y: str, batch: str, depth: int) -> list[str]:
    lines, pull = [f"r = error_term({y}, {X} @ w)"], f"r @ {X}"
    if isinstance(experiment.cost, UserCost):
        lines, pull = [], f"cost.get_gradient({X}, {y}, {X} @ w)"
    if experiment.l2:
        pull += f" - len({batch}) * l2 * not_bias * w"
    lines += [line.format(pull=pull) for line in experiment.algorithm.code]
    return ["    " * depth + line for line in lines]
