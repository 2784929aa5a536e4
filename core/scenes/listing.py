"""What the Code panel shows of an experiment: its cost, or its training loop, as a short class."""

import ast
import re
from itertools import count
from typing import NamedTuple

from ..runs.experiment import Experiment
from ..usercode.course import cost_listing, narrowed
from ..usercode.host import ClassName
from ..usercode.source import CodeError, statements_for
from ..usercode.user_classes import UserClass

_OWN_NAMES = {"w": "self.w_", "rate": "self.rate"}


class Listing(NamedTuple):
    text: str
    numbers: tuple[int, ...] = ()  # of its lines in their file, or 0 for none; empty counts from 1


def listing_of(experiment: Experiment, loop: bool) -> Listing:
    part = experiment.algorithm if loop else experiment.cost
    if isinstance(part, UserClass):
        return excerpt(part.named)
    if not loop:
        return Listing(cost_listing(experiment.cost))
    return Listing(narrowed(_jump(experiment) if experiment.one_step else _descent(experiment)))


def excerpt(named: ClassName) -> Listing:
    """A file's class with all that it needs, as written. What was typed in the window, whole."""
    source, lines = named.source, named.source.text.split("\n")
    try:
        statements = statements_for(source, [named.name]) if source.origin else []
    except CodeError:
        statements = []
    shown: list[tuple[str, int]] = []
    for statement in statements:
        first = min(node.lineno for node in (statement, *getattr(statement, "decorator_list", ())))
        written = "\n".join(lines[first - 1 : statement.end_lineno])
        alone = statement.col_offset == 0 and len(ast.parse(written).body) == 1
        if shown and isinstance(statement, ast.ClassDef | ast.FunctionDef):
            shown.append(("", 0))
        start = source.cell_and_line(first)[1]
        shown += zip((written if alone else ast.unparse(statement)).split("\n"), count(start))
    if not shown:
        return Listing(source.text)
    texts, numbers = zip(*shown, strict=True)
    return Listing("\n".join(texts), numbers)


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
    # Short lines leave room for larger type.
    update = [f"s = {X} @ self.w_", f"pull = gradient({X}, {y}, s)"]
    if experiment.l2:
        update.append(f"decay = self.w_ * {_not_bias(experiment)}")
        update.append(f"pull -= len(s) * {experiment.l2!r} * decay")
    for line in experiment.algorithm.code:
        line = line.replace("({pull})", "pull").format(pull="pull")
        update.append(re.sub(r"\b(w|rate)\b", lambda name: _OWN_NAMES[name[0]], line))
    if batched:
        shuffled = [
            f"np.random.seed([{experiment.seed}, epoch])",
            "order = np.random.permutation(len(y))",
        ]
        update = [
            *(shuffled if experiment.shuffle else ["order = np.arange(len(y))"]),
            f"for first in range(0, len(y), {size}):",
            *_indented([f"b = order[first : first + {size}]", *update], 1),
        ]
    body = [
        "gradient = self.cost.get_gradient",
        f"self.w_ = np.array({[float(weight) for weight in experiment.start]})",
        *(f"{name} = {value!r}" for name, value in experiment.option_values.items()),
        *(f"{name} = np.zeros(len(self.w_))" for name in experiment.algorithm.trainer.memory),
        "for epoch in range(self.max_iter):",
        *_indented(update, 1),
        "return self.w_",
    ]
    return [
        f"class {experiment.algorithm.trainer.__name__}:",
        "    def __init__(self, cost_function,",
        " " * 30 + "learning_rate, max_iter):",
        "        self.cost = cost_function",
        "        self.rate = learning_rate",
        "        self.max_iter = max_iter",
        "",
        "    def get_w(self, X, y):",
        *_indented(body, 2),
    ]


def _indented(lines: list[str], depth: int) -> list[str]:
    return ["    " * depth + line for line in lines]
