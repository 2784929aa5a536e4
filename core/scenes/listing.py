"""What the Code panel shows of an experiment: its cost, or its training loop, as a short class."""

import ast
from itertools import count
from typing import NamedTuple

from ..i18n.language import InputError
from ..runs.experiment import Experiment
from ..runs.loop_code import cost_functions, import_lines, indented, score_lines, training_lines
from ..usercode.course import cost_listing, narrowed
from ..usercode.remote import carried
from ..usercode.source import ClassName, CodeError


class Listing(NamedTuple):
    text: str
    numbers: tuple[int, ...] = ()  # of its lines in their file, or 0 for none; empty counts from 1


def listing_of(experiment: Experiment, loop: bool) -> Listing:
    part = experiment.algorithm if loop else experiment.cost
    if part.named or experiment.cost.only_measures:
        return _of_class(carried(part.named or experiment.algorithm.named))
    if not loop:
        return Listing(cost_listing(experiment.cost))
    write = _network if experiment.hidden else _jump if experiment.one_step else _descent
    try:
        return Listing(narrowed(write(experiment)))
    except InputError as error:
        return Listing(f"# {error}")


def _of_class(named: ClassName) -> Listing:
    """List a class as it travels, with its definitions numbered as in their file or cell.

    Code that has not been packed may hold private lines, so only its definitions are shown.
    """
    source, lines = named.source, named.source.text.split("\n")
    try:
        statements = source.tree().body if source.origin else []
    except CodeError:
        statements = []
    shown: list[tuple[str, int]] = []
    for node in statements:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            first = min(each.lineno for each in (node, *node.decorator_list))
            shown += [("", 0)] if shown else []
            shown += zip(lines[first - 1 : node.end_lineno], count(source.cell_and_line(first)[1]))
        elif source.is_packed:
            shown.append((lines[node.lineno - 1], 0))
    if not shown:
        return Listing(source.text)
    texts, numbers = zip(*shown, strict=True)
    return Listing("\n".join(texts), numbers)


def _jump(experiment: Experiment) -> list[str]:
    body = [*training_lines(experiment), "return w"]
    name = experiment.algorithm.trainer.__name__
    return [
        *import_lines(experiment),
        f"class {name}:",
        "    def get_w(self, X, y):",
        *indented(body, 2),
    ]


def _descent(experiment: Experiment) -> list[str]:
    body = [
        "gradient = self.cost.get_gradient",
        *training_lines(experiment, w="self.w_", rate="self.rate", epochs="self.max_iter"),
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
        *indented(body, 2),
    ]


def _network(experiment: Experiment) -> list[str]:
    """Write a whole model with `fit` and `predict`, since `get_w` could only return a line."""
    cost, with_ones = experiment.cost, "X = include_bias(X)"
    before, head = list[str](), ["def fit(self, X, y):"]
    training = training_lines(experiment, w="self.w")
    if not experiment.one_step:
        head = [f"def fit(self, X, y, rate={experiment.rate!r}, epochs={experiment.epochs}):"]
        before = [_of_class(carried(cost.named)).text] if cost.named else cost_functions(experiment)
        if cost.named:
            training.insert(0, f"gradient = {cost.named.name}().get_gradient")
    scoring = [with_ones, *score_lines(experiment, "self.w", "X"), "return np.where(s > 0, 1, -1)"]
    methods = [
        *head,
        *indented([with_ones, *training]),
        "",
        "def predict(self, X):",
        *indented(scoring),
    ]
    return [*(f"{each}\n" for each in before), "class Network:", *indented(methods)]
