"""Users' classes as the ingredients of an experiment."""

from collections.abc import Generator, Iterator
from typing import NamedTuple, NoReturn

import numpy as np

from ..algorithms import TrainingAlgorithm
from ..i18n.language import Message
from ..runs.algorithm_list import Algorithm, in_blocks
from ..runs.cost_list import Cost
from ..runs.experiment import Experiment
from ..support.arrays import Floats
from . import remote
from .host import ClassName
from .inspection import AlgorithmReport, Report
from .recording import recorded
from .source import CodeError, Source
from .user_cost import UserCost, title_of

# The rest of its arguments keep their own defaults, since we cannot know what they mean.
_HANDED_ON = frozenset(("cost_function", "learning_rate", "max_iter", "initial_weights", "l2"))


class _Elsewhere(TrainingAlgorithm):
    def get_w(self, X: object, y: object) -> NoReturn:
        raise TypeError("A user's algorithm runs only in the child process.")


class UserAlgorithm(Algorithm):
    named: ClassName
    report: AlgorithmReport

    def __init__(self, named: ClassName, report: AlgorithmReport) -> None:
        title = title_of(named)
        summary = Message("Each assignment to self.w_ is a step.")
        if report.pace == "jump":
            summary = Message("It never assigns to self.w_ on the way, so it jumps.")
        super().__init__(named.name, title, title, _Elsewhere, summary=summary)
        vars(self).update(named=named, report=report, arguments=_HANDED_ON & set(report.arguments))

    @property
    def has_epochs(self) -> bool:
        return self.report.pace != "jump"

    def batch_size(self, chosen: int | None) -> int | None:
        return 1 if self.report.pace == "point" else None

    def after_each_epoch(self, experiment: Experiment) -> Iterator[Floats]:
        reply = yield from recorded(experiment, self.named)
        yield from in_blocks(reply.rows[:: experiment.updates_per_epoch], len(experiment.data))
        if reply.error:
            raise reply.error

    def after_each_update(
        self, experiment: Experiment, state: Floats, epoch: int, count: int
    ) -> Iterator[Floats]:
        reply = yield from recorded(experiment, self.named)
        first = epoch * experiment.updates_per_epoch + 1
        yield reply.rows.take(np.arange(first, first + count), axis=0, mode="clip")

    def can_train(self, cost: Cost) -> bool:
        return True  # one that takes no cost is still measured by it

    def __eq__(self, other: object) -> bool:
        return isinstance(other, UserAlgorithm) and other.named == self.named

    def __hash__(self) -> int:
        return hash(self.named)

    def __repr__(self) -> str:
        return f"UserAlgorithm({self.name!r})"


UserClass = UserCost | UserAlgorithm


class Loaded(NamedTuple):
    source: Source
    classes: list[UserClass]  # the last to be defined comes last
    report: Report


def load_classes(source: Source, d: int) -> Generator[Loaded | None, None, None]:
    """A job that runs the source. It fails if that leaves no class which can train."""
    report = yield from remote.load(source, d)
    classes: list[UserClass] = []
    for name, found in report.classes.items():
        named = ClassName(source, name)
        classes.append(
            UserAlgorithm(named, found) if isinstance(found, AlgorithmReport) else UserCost(named)
        )
    if not classes:
        none = Message("There is no class here with get_gradient(X, y, y_pred) or get_w(X, y).")
        raise next(iter(report.errors), CodeError(none))
    yield Loaded(source, classes, report)
