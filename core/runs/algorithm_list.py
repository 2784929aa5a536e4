"""The algorithms on offer, and what the app may say of each. Dropdowns and flags follow this.

An entry claims nothing that it does not declare. With a name, titles and a class alone, it trains
and steps, and is judged only by the weights that it passes through.
"""

from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from ..algorithms import SGD, Momentum, PseudoInverse, TrainingAlgorithm
from ..i18n.language import Message
from ..plumbing.limits import check_names
from ..support.arrays import Floats
from ..support.parameters import arguments_of
from . import scikit_learn, stepping
from .cost_list import Cost
from .observation import Observation
from .settings import OwnNumber

if TYPE_CHECKING:
    from .experiment import Experiment

_SCORES_PER_BLOCK = 60_000


@dataclass(frozen=True, eq=False)
class Working:
    """One update laid out for a pencil: opening lines, the batch's terms, and closing lines."""

    opening: list[tuple[Message, Floats]]
    closing: list[tuple[Message, Floats]]
    times_rate: bool  # whether the terms are η·r·x, and not r·x


# It takes the trainer, the rate of that epoch, and the state's vectors before and after.
WorkOut = Callable[[Any, float, list[Floats], list[Floats]], Working]


def _plain_working(_: SGD, rate: float, before: list[Floats], after: list[Floats]) -> Working:
    return Working([(Message("old w"), before[0])], [(Message("new w"), after[0])], True)


def _momentum_working(
    momentum: Momentum, rate: float, before: list[Floats], after: list[Floats]
) -> Working:
    (old_w, old_v), (w, v) = before, after
    closing = [
        (Message("new v"), v),
        (Message("old w"), old_w),
        (Message("+ η·v"), rate * v),
        (Message("new w"), w),
    ]
    return Working([(Message("β · old v"), momentum.beta * old_v)], closing, False)


@dataclass(frozen=True, eq=False)
class Algorithm:
    name: str  # in files and flags
    title: Message  # in the dropdown
    label: Message  # as the name of a run
    trainer: type[TrainingAlgorithm]
    fixed: Mapping[str, Any] = field(default_factory=dict)  # arguments that it decides itself
    usual_batch: int | None = None  # where the user has chosen none; None is every point
    summary: Message | None = None  # in place of the cost's
    rule: str = "w = get_w(X, y)"  # as on the board; `notation.rule_of` fills its blanks
    code: tuple[str, ...] = ()  # one update, in the Code panel and in scripts
    working: WorkOut | None = None
    # Verdicts may then reason from how it works: it solves least squares at once, or each of its
    # steps is the rate times a fading sum of the pulls.
    understood: bool = False
    calls_library: bool = False  # it hands the problem to scikit-learn's matching estimator
    # A user's class has its `ClassName`, and the `ModelCall` by which it is trained.
    named: Any = field(default=None, init=False)
    call: Any = field(default=None, init=False)

    @cached_property
    def arguments(self) -> frozenset[str]:
        """The trainer's arguments that the user's settings can reach."""
        return frozenset(arguments_of(self.trainer).keys() - self.fixed.keys())

    @property
    def descends(self) -> bool:
        """Say whether it trains by our own loop, so that any epoch can be redone."""
        return issubclass(self.trainer, SGD)

    @property
    def has_epochs(self) -> bool:
        return self.descends

    @property
    def memory(self) -> tuple[str, ...]:
        return getattr(self.trainer, "memory", ())

    @property
    def takes_cost(self) -> bool:
        return "cost_function" in self.arguments

    @property
    def takes_model(self) -> bool:
        return "model" in self.arguments

    @property
    def has_own_model(self) -> bool:
        """Whether it is a user's model, which turns points into classes in a way of its own."""
        return bool(self.call) and not self.call.returns_weights

    @property
    def follows_cost(self) -> bool:
        """Say whether the experiment's cost is the one that it trains, and no mere measure."""
        return self.takes_cost or self.understood

    @property
    def own_measure(self) -> Cost | None:
        """The measure to plot when the algorithm takes no cost and none is known."""
        return None

    @property
    def own_epochs(self) -> int | None:
        """The number of epochs that it trains for, if the experiment cannot set that."""
        return None

    @property
    def has_own_bias(self) -> bool:
        """Say whether it keeps a bias whatever the first column of X is."""
        return False

    @property
    def takes_all_classes(self) -> bool:
        """Say whether it trains on more than two classes at once, and not each against the rest."""
        return False

    @property
    def own_numbers(self) -> dict[str, OwnNumber]:
        """The arguments of a user's class that a sweep can vary."""
        return {}

    def with_own_number(self, name: str, value: float) -> "Algorithm":
        raise KeyError(name)

    def has_weights(self, experiment: "Experiment") -> bool:
        """Say whether weights give its boundary. Otherwise only its predictions are known."""
        return True

    def observe(self, experiment: "Experiment") -> Generator[None, None, Observation]:
        """Return what its training shows besides the weights."""
        yield from ()
        return Observation()

    def particulars(self, experiment: "Experiment") -> dict[str, str]:
        """Return the words for whatever it is told beyond the experiment's settings."""
        return {}

    def summary_of(self, experiment: "Experiment") -> Message:
        return self.summary or experiment.cost.summary

    def can_train(self, cost: Cost) -> bool:
        if self.own_measure or cost.only_measures:
            return cost == self.own_measure
        return self.takes_cost or cost.least_squares

    def refusal(self, cost: Cost) -> Message:
        """Say why it cannot train that cost."""
        return Message("The pseudo-inverse exists for Widrow-Hoff only.")

    def batch_size(self, chosen: int | None) -> int | None:
        """Return the points in one update, given the user's choice. None is all of them."""
        if "batch_size" in self.arguments:
            return chosen or self.usual_batch
        return self.fixed.get("batch_size")

    def after_each_epoch(self, experiment: "Experiment") -> Iterator[Floats]:
        """Yield the start and each epoch's last state, a few rows at a time, or none to wait."""
        problem = experiment.problem
        if not self.descends:
            yield experiment.trainer.get_w(problem.X, problem.y)[np.newaxis]
            return
        # A full batch that leaves the state as it was will always do so, and need not be redone.
        can_rest = self.understood and experiment.cost.repeatable
        can_rest = can_rest and experiment.updates_per_epoch == 1
        left = experiment.last_epoch + 1
        for states in experiment.cost.run(stepping.after_each_epoch, experiment.sgd, problem):
            yield states
            left -= len(states)
            if can_rest and len(states) > 1 and (states[-1] == states[-2]).all():
                rest = np.broadcast_to(states[-1], (left, states.shape[1]))
                yield from in_blocks(rest, len(problem.y))
                return

    def after_each_update(
        self, experiment: "Experiment", state: Floats, epoch: int, count: int
    ) -> Iterator[Floats]:
        """Yield likewise the states after `count` updates, from an epoch that began in `state`."""
        sgd, problem = experiment.sgd, experiment.problem
        return experiment.cost.run(stepping.after_each_update, sgd, problem, state, epoch, count)

    def __repr__(self) -> str:
        return f"ALGORITHMS[{self.name!r}]"


class _ScikitLearn(Algorithm):
    def can_train(self, cost: Cost) -> bool:
        return cost in scikit_learn.COUNTERPARTS

    def refusal(self, cost: Cost) -> Message:
        return Message(
            "scikit-learn has no solver for the cost “{cost}”.", cost=cost.formula or cost.title
        )

    def after_each_epoch(self, experiment: "Experiment") -> Iterator[Floats]:
        with closing(scikit_learn.solve(experiment.trainer, experiment.problem)) as solving:
            for w in solving:
                yield np.empty((0, 0)) if w is None else w[np.newaxis]


def in_blocks(states: Floats, points: int) -> Iterator[Floats]:
    """Yield them in blocks that take a millisecond or two to score."""
    size = max(1, _SCORES_PER_BLOCK // points)
    for first in range(0, len(states), size):
        yield states[first : first + size]


def _plain_descent(name: str, title: Message, label: Message, **batches: Any) -> Algorithm:
    return Algorithm(
        name,
        title,
        label,
        SGD,
        rule="w ← w + {rate} {bracketed_pull}",
        code=("{w} = {w} + {rate} * pull",),
        working=_plain_working,
        understood=True,
        **batches,
    )


PSEUDO_INVERSE = Algorithm(
    "pinv",
    Message("Pseudo-inverse"),
    Message("pseudo-inverse"),
    PseudoInverse,
    summary=Message("Solves at once for the weights where all the pulls cancel."),
    rule="{solved} = {solution}",
    code=("{w} = np.linalg.pinv({X}) @ {y}",),
    understood=True,
)
FULL_BATCH = _plain_descent(
    "batch", Message("SGD: full batch"), Message("full batch"), fixed={"batch_size": None}
)
MINI_BATCH = _plain_descent(
    "minibatch", Message("SGD: mini-batch"), Message("mini-batch"), usual_batch=4
)
ONE_POINT = _plain_descent(
    "single", Message("SGD: one point"), Message("one point"), fixed={"batch_size": 1}
)
MOMENTUM = Algorithm(
    "momentum",
    Message("Momentum"),
    Message("momentum"),
    Momentum,
    rule="v ← β v + {pull};  w ← w + {rate} v",
    code=("v = beta * v + pull", "{w} = {w} + {rate} * v"),
    working=_momentum_working,
    understood=True,
)
SCIKIT_LEARN: Algorithm = _ScikitLearn(
    "sklearn",
    Message("scikit-learn"),
    Message("scikit-learn"),
    scikit_learn.ScikitLearn,
    summary=Message("The library’s own solver, given the same points, cost and λ."),
    calls_library=True,
)
ALGORITHMS = {
    each.name: each
    for each in (PSEUDO_INVERSE, FULL_BATCH, MINI_BATCH, ONE_POINT, MOMENTUM, SCIKIT_LEARN)
}


def algorithm_named(name: str) -> Algorithm:
    check_names((name,), ALGORITHMS)
    return ALGORITHMS[name]
