"""What the Code panel shows of an experiment: its cost, or its training loop, as a short class."""

import ast
import re

from ..classes.course import cost_listing, narrowed
from ..classes.host import ClassName
from ..classes.source import CodeError, statements_for
from ..classes.user_cost import UserCost
from ..experiments.experiment import Experiment
from ..experiments.user_classes import UserAlgorithm

_OWN_NAMES = {"w": "self.w_", "rate": "self.learning_rate"}


def listing_of(experiment: Experiment, loop: bool) -> str:
    cost, algorithm = experiment.cost, experiment.algorithm
    if not loop:
        return excerpt(cost.named) if isinstance(cost, UserCost) else cost_listing(cost)
    if isinstance(algorithm, UserAlgorithm):
        return excerpt(algorithm.named)
    return narrowed(_descent(experiment) if algorithm.has_epochs else _jump(experiment))


def excerpt(named: ClassName) -> str:
    """A file's class with all that it needs, as written. What was typed in the window, whole."""
    source, lines = named.source, named.source.text.split("\n")
    try:
        statements = statements_for(source, [named.name]) if source.origin else []
    except CodeError:
        statements = []
    parts = []
    for statement in statements:
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        written = "\n".join(lines[first - 1 : statement.end_lineno])
        alone = statement.col_offset == 0 and len(ast.parse(written).body) == 1
        gap = "\n" * isinstance(statement, ast.ClassDef | ast.FunctionDef)
        parts.append(gap + (written if alone else ast.unparse(statement)))
    return "\n".join(parts).strip("\n") or source.text


def _not_bias(experiment: Experiment) -> str:
    return str([0] + [1] * (len(experiment.start) - 1))


def _jump(experiment: Experiment) -> list[str]:
    body = ["return np.linalg.pinv(X) @ y"]
    if experiment.l2:
        body = [
            f"decay = len(y) * {experiment.l2!r} * np.diag({_not_bias(experiment)})",
            "return np.linalg.solve(X.T @ X + decay, X.T @ y)",
        ]
    return ["class PseudoInverse:", "    def get_w(self, X, y):", *_indented(body, 2)]


def _descent(experiment: Experiment) -> list[str]:
    batched, size = experiment.updates_per_epoch > 1, experiment.points_per_update
    X, y = ("X[b]", "y[b]") if batched else ("X", "y")
    update = [f"pull = self.cost.get_gradient({X}, {y}, {X} @ self.w_)"]
    if experiment.l2:
        update.append(f"pull -= len({y}) * {experiment.l2!r} * self.w_ * {_not_bias(experiment)}")
    for line in experiment.algorithm.code:
        line = line.replace("({pull})", "pull").format(pull="pull")
        update.append(re.sub(r"\b(w|rate)\b", lambda name: _OWN_NAMES[name[0]], line))
    if batched:
        shuffled = f"np.random.RandomState([{experiment.seed}, epoch]).permutation"
        update = [
            f"order = {shuffled if experiment.shuffle else 'np.arange'}(len(y))",
            f"for first in range(0, len(y), {size}):",
            *_indented([f"b = order[first : first + {size}]", *update], 1),
        ]
    body = [
        f"self.w_ = np.array({[float(weight) for weight in experiment.start]})",
        *(f"{name} = {value!r}" for name, value in experiment.option_values.items()),
        *(f"{name} = np.zeros(len(self.w_))" for name in experiment.algorithm.trainer.memory),
        "for epoch in range(self.max_iter):",
        *_indented(update, 1),
        "return self.w_",
    ]
    return [
        f"class {experiment.algorithm.trainer.__name__}:",
        "    def __init__(self, cost_function, learning_rate, max_iter):",
        "        self.cost, self.max_iter = cost_function, max_iter",
        "        self.learning_rate = learning_rate",
        "",
        "    def get_w(self, X, y):",
        *_indented(body, 2),
    ]


def _indented(lines: list[str], depth: int) -> list[str]:
    return ["    " * depth + line for line in lines]
