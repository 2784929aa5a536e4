"""The training algorithms on offer. The dropdown, settings, flags, files and scripts follow this.

To add one, write its class and give it an entry in `ALGORITHMS`.
"""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..algorithms import SGD, Momentum, PseudoInverse, TrainingAlgorithm
from ..costs import PointwiseCost
from ..i18n.language import Message
from ..support.arrays import Floats

# An experiment's settings, and the argument that each fills where the class has it.
ARGUMENTS = {
    "cost": "cost_function",
    "rate": "learning_rate",
    "epochs": "max_iter",
    "start": "initial_weights",
    "seed": "random_state",
}


@dataclass(frozen=True)
class Option:
    """A number that only some algorithms have."""

    name: str  # of the class's argument, the flag and the file's field
    title: Message
    symbol: str
    default: float
    least: float
    most: float


@dataclass(frozen=True, eq=False)
class Working:
    """How one update is laid out for a pencil: some lines, the batch's terms, and more lines."""

    opening: list[tuple[Message, Floats]]
    closing: list[tuple[Message, Floats]]
    times_rate: bool  # whether the terms are η·r·x, and not r·x


def _plain_working(_: Any, before: list[Floats], after: list[Floats]) -> Working:
    return Working([(Message("old w"), before[0])], [(Message("new w"), after[0])], True)


def _momentum_working(momentum: Momentum, before: list[Floats], after: list[Floats]) -> Working:
    (old_w, old_v), (w, v) = before, after
    closing = [
        (Message("new v"), v),
        (Message("old w"), old_w),
        (Message("+ η·v"), momentum.learning_rate * v),
        (Message("new w"), w),
    ]
    return Working([(Message("β · old v"), momentum.beta * old_v)], closing, False)


@dataclass(frozen=True, eq=False)
class Algorithm:
    name: str  # in files and flags
    title: Message  # in the dropdown
    label: Message  # as the name of a run
    trainer: type[TrainingAlgorithm]
    fixed: Mapping[str, Any] = field(default_factory=dict)  # settings that it decides itself
    usual_batch: int | None = None  # where the user has chosen none; None is every point
    options: tuple[Option, ...] = ()
    # As written on the board, with no L2 and with it. {sum} is Σ and {b} is b, or nothing.
    rules: tuple[str, str] = ("w ← w + η {sum}r x", "w ← w + η ({sum}r x − {b}λ w)")
    code: tuple[str, ...] = ("w = w + rate * ({pull})",)  # one update, in an exported script
    working: Callable[[Any, list[Floats], list[Floats]], Working] = _plain_working
    summary: Message | None = None  # in place of the cost's

    @cached_property
    def _arguments(self) -> frozenset[str]:
        return frozenset(inspect.signature(self.trainer).parameters)

    @property
    def descends(self) -> bool:
        """Whether it trains by our own loop, whose every update can be worked out."""
        return issubclass(self.trainer, SGD)

    @property
    def has_epochs(self) -> bool:
        return self.descends

    def batch_size(self, chosen: int | None) -> int | None:
        """The points in one update, given the user's choice. None is all of them."""
        if self.takes("batch_size"):
            return chosen or self.usual_batch
        fixed: int | None = self.fixed.get("batch_size")
        return fixed

    def takes(self, setting: str) -> bool:
        """Whether the user's choice of that setting reaches it."""
        return ARGUMENTS.get(setting, setting) in self._arguments and setting not in self.fixed

    def can_train(self, cost: PointwiseCost) -> bool:
        return self.takes("cost") or cost.least_squares

    def build(self, settings: Mapping[str, Any]) -> TrainingAlgorithm:
        given = {name: value for name, value in settings.items() if self.takes(name)}
        given.update(self.fixed)
        return self.trainer(**{ARGUMENTS.get(name, name): value for name, value in given.items()})

    def __repr__(self) -> str:
        return f"ALGORITHMS[{self.name!r}]"


FULL_BATCH = Algorithm(
    "batch", Message("SGD: full batch"), Message("full batch"), SGD, {"batch_size": None}
)
ALGORITHMS = {
    algorithm.name: algorithm
    for algorithm in (
        Algorithm(
            "pinv",
            Message("Pseudo-inverse"),
            Message("pseudo-inverse"),
            PseudoInverse,
            rules=("w = X⁺ y", "w = (X′X + n·λ·I₀)⁻¹ X′y"),
            summary=Message("Solves at once for the weights where all the pulls cancel."),
        ),
        FULL_BATCH,
        Algorithm(
            "minibatch", Message("SGD: mini-batch"), Message("mini-batch"), SGD, usual_batch=4
        ),
        Algorithm(
            "single", Message("SGD: one point"), Message("one point"), SGD, {"batch_size": 1}
        ),
        Algorithm(
            "momentum",
            Message("Momentum"),
            Message("momentum"),
            Momentum,
            options=(Option("beta", Message("Momentum β"), "β", 0.9, 0, 0.9999),),
            rules=(
                "v ← β v + {sum}r x;  w ← w + η v",
                "v ← β v + {sum}r x − {b}λ w;  w ← w + η v",
            ),
            code=("v = beta * v + ({pull})", "w = w + rate * v"),
            working=_momentum_working,
        ),
    )
}


def all_options() -> dict[str, Option]:
    return {option.name: option for entry in ALGORITHMS.values() for option in entry.options}
