"""Users' classes as the ingredients of an experiment."""

from collections.abc import Generator
from typing import NamedTuple, NoReturn

from ..algorithms import TrainingAlgorithm
from ..costs import PointwiseCost
from ..i18n.language import Message
from ..runs.algorithm_list import ARGUMENTS, Algorithm
from . import remote
from .host import ClassName
from .inspection import AlgorithmReport, Report
from .source import CodeError, Source
from .user_cost import UserCost, title_of

# The rest of its arguments keep their own defaults, since we cannot know what they mean.
_HANDED_ON = ("cost", "rate", "epochs", "start", "l2")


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
        rule = "w = get_w(X, y)"
        super().__init__(named.name, title, title, _Elsewhere, rules=(rule, rule), summary=summary)
        vars(self).update(named=named, report=report)

    @property
    def has_epochs(self) -> bool:
        return self.report.pace != "jump"

    def batch_size(self, chosen: int | None) -> int | None:
        return 1 if self.report.pace == "point" else None

    def takes(self, setting: str) -> bool:
        argument = ARGUMENTS.get(setting, setting)
        return setting in _HANDED_ON and argument in self.report.arguments

    def can_train(self, cost: PointwiseCost) -> bool:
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
