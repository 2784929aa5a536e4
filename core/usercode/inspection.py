"""In the child process: finding a source's costs and algorithms, and trying each of them."""

import io
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np

from ..costs import WidrowHoff
from ..formula.cost_table import CostTable
from ..i18n.language import Message
from ..support import review
from ..support.arrays import Floats
from ..support.parameters import arguments_of
from .host import SECONDS_PER_CALL, ClassName, check_constructor, definitions_of, guarded, in_words
from .running import steps
from .source import CodeError, Source

Pace = Literal["jump", "epoch", "point"]  # how often an algorithm assigns to self.w_
_SECONDS_PER_TABLE = 20
_TRIAL_EPOCHS = 3
# Unlike any number of weights, so that a gradient with a number for each point cannot pass.
_TRIAL_POINTS = 11
# Whoever edits the gradient in front of a class leaves get_cost as it was, and has made no mistake.
_LEFT_BEHIND = Message("get_cost no longer matches r, so the cost shown is the integral of r.")


@dataclass(frozen=True)
class CostReport:
    table: CostTable
    k: float
    sums_over_points: bool  # whether the gradient is Σ r·x, as the arithmetic lays it out
    flaw: Message | None


@dataclass(frozen=True)
class AlgorithmReport:
    arguments: tuple[str, ...]
    pace: Pace


@dataclass
class Report:
    classes: dict[str, CostReport | AlgorithmReport] = field(default_factory=dict)
    refused: dict[str, CodeError] = field(default_factory=dict)  # the classes that cannot train
    doubts: dict[str, list[CodeError]] = field(default_factory=dict)  # of those that can
    printed: str = ""  # the first line, if any

    @property
    def errors(self) -> list[CodeError]:
        return list(self.refused.values())


def _has(kind: type, method: str) -> bool:
    found = getattr(kind, method, None)
    return callable(found) and not getattr(found, "__isabstractmethod__", False)


def _trial_points(d: int) -> tuple[Floats, Floats]:
    """A line separates them, so that a perceptron's `while` loop can end."""
    X = np.random.RandomState(0).uniform(-1, 1, (_TRIAL_POINTS, d))
    y = np.resize([1.0, -1.0], _TRIAL_POINTS)
    X[:, 0], X[:, 1] = 1, y * (0.3 + np.abs(X[:, 1]))
    return X, y


class _FirstWords(io.StringIO):
    def write(self, text: str) -> int:
        return super().write(text) if self.tell() < 200 else len(text)


def inspect_source(source: Source, d: int) -> Report:
    """`d` is the number of weights to try each class with."""
    report = Report()
    with redirect_stdout(_FirstWords()) as printed:
        found = definitions_of(source)
        report.refused |= found.errors
        bases = {base for kind in found.classes.values() for base in kind.__mro__[1:]}
        for name, kind in found.classes.items():
            named = ClassName(source, name)
            try:
                if _has(kind, "get_gradient"):
                    report.classes[name], report.doubts[name] = _inspect_cost(named, kind, d)
                elif _has(kind, "get_w"):
                    report.classes[name] = _inspect_algorithm(named, kind, d)
            except CodeError as error:
                if kind not in bases:  # one that only lists the methods is not meant to train
                    report.refused[name] = error
    report.printed = printed.getvalue().strip().partition("\n")[0][:80]
    return report


def _inspect_cost(named: ClassName, kind: Any, d: int) -> tuple[CostReport, list[CodeError]]:
    X, y = _trial_points(d)
    X.flags.writeable = y.flags.writeable = False
    scores = np.linspace(-1.9, 2.3, len(y))
    with guarded(named.name, named.source):
        check_constructor(kind)
        cost = kind()
        gradient = review.gradient_of(cost, X, y, scores.copy())
        errors = [review.error_terms(cost, y[i], scores[i : i + 1])[0] for i in range(len(y))]
        flaw = review.wrong_way(cost)
        k = None
        if _has(kind, "get_cost"):
            review.check_arguments(cost, "get_cost")
            k = review.slope_factor(cost, None if named.source.origin else _LEFT_BEHIND)
    with guarded(named.name, named.source, _SECONDS_PER_TABLE):
        # Where get_cost is not what is descended, a verdict that went by it would be false.
        penalty = partial(review.penalties, cost) if isinstance(k, float) else None
        table = CostTable(partial(review.error_terms, cost), penalty)
    doubts = [
        in_words(each, named.source) for each in (flaw, k) if isinstance(each, review.Finding)
    ]
    sums = bool(np.allclose(gradient, np.dot(errors, X)))
    return CostReport(
        table, k if isinstance(k, float) else 1.0, sums, doubts[0].message if flaw else None
    ), doubts


def _inspect_algorithm(named: ClassName, kind: Any, d: int) -> AlgorithmReport:
    arguments = tuple(arguments_of(kind))
    given = {
        "cost_function": WidrowHoff(),
        "learning_rate": 0.01,
        "max_iter": _TRIAL_EPOCHS,
        "initial_weights": np.zeros(d),
    }
    used = {name: value for name, value in given.items() if name in arguments}
    reply = steps(named, used, *_trial_points(d), 0, SECONDS_PER_CALL)
    if reply.error:
        raise reply.error
    moves = len(reply.rows) - 1
    each_point = "max_iter" in used and abs(moves - _TRIAL_EPOCHS * _TRIAL_POINTS) <= 1
    return AlgorithmReport(arguments, "point" if each_point else "epoch" if moves else "jump")
