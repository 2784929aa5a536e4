"""What the Code panel shows of an experiment: its cost, or its training loop, as a short class."""

import ast
from itertools import count
from typing import NamedTuple

from ..i18n.language import InputError
from ..runs.experiment import Experiment
from ..runs.loop_code import import_lines, indented, training_lines
from ..usercode.course import cost_listing, narrowed
from ..usercode.host import ClassName
from ..usercode.source import CodeError, statements_for
from ..usercode.user_classes import UserClass


class Listing(NamedTuple):
    text: str
    numbers: tuple[int, ...] = ()  # of its lines in their file, or 0 for none; empty counts from 1


def listing_of(experiment: Experiment, loop: bool) -> Listing:
    part = experiment.algorithm if loop else experiment.cost
    if isinstance(part, UserClass):
        return excerpt(part.named)
    if not loop:
        return Listing(cost_listing(experiment.cost))
    try:
        return Listing(narrowed(_jump(experiment) if experiment.one_step else _descent(experiment)))
    except InputError as error:
        return Listing(f"# {error}")


def excerpt(named: ClassName) -> Listing:
    """Return a file's class with all that it needs, or the whole of what was typed."""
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
