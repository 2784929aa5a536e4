"""This is a user's algorithm or model as an ingredient of an experiment."""

from collections.abc import Iterator
from functools import cached_property
from typing import NoReturn

import numpy as np

from ..algorithms import TrainingAlgorithm
from ..i18n.language import Message
from ..runs.algorithm_list import Algorithm, in_blocks
from ..runs.cost_list import MISTAKES, Cost
from ..runs.experiment import MAX_EPOCHS, Experiment
from ..runs.settings import OWN_PREFIX, OwnNumber
from ..support.arrays import Floats
from .call import Argument, ModelCall
from .recording import recorded
from .source import ClassName


class _Elsewhere(TrainingAlgorithm):
    def get_w(self, X: object, y: object) -> NoReturn:
        raise TypeError("A user's algorithm runs only in the child process.")


def _as_setting(argument: Argument, value: float) -> OwnNumber:
    """Nothing is known of its range, so a sweep tries a hundred times less and more."""
    is_rate = argument.role == "rate"
    whole = isinstance(value, int) and not is_rate
    span = (value / 100, value * 100) if value else (0, 1)
    if whole:
        span = (min(value, 1), max(20, value * 10))
    return OwnNumber(
        value,
        Message("{text}", text=argument.name),
        plural=Message("Learning rates: {name}", name=argument.name) if is_rate else None,
        name=OWN_PREFIX + argument.name,
        symbol=argument.name,
        least=0,
        most=1e15,
        whole=whole,
        span=lambda _: span,
        logarithmic=True,
        instead_of="rate" if is_rate else "",
    )


class UserAlgorithm(Algorithm):
    named: ClassName
    call: ModelCall
    slot = "algorithm"

    def __init__(self, named: ClassName, call: ModelCall) -> None:
        rule = Algorithm.rule if call.returns_weights else f"{named.name}.{call.method}(X, y)"
        super().__init__(named.unique, named.title, named.title, _Elsewhere, rule=rule)
        vars(self).update(named=named, call=call, arguments=frozenset(call.handed_on))

    def called(self, call: ModelCall) -> "UserAlgorithm":
        return UserAlgorithm(self.named, call)

    def succeeding(self, earlier: Algorithm) -> "UserAlgorithm":
        """Return it with the changes that the user made to the call of its earlier self."""
        return self.called(self.call.after(earlier.call)) if earlier.call else self

    @property
    def has_epochs(self) -> bool:
        return self.call.pace != "jump"

    @property
    def own_epochs(self) -> int | None:
        argument = self.call.having("epochs")
        return argument and int(np.clip(argument.value or 1, 1, MAX_EPOCHS))

    @property
    def own_measure(self) -> Cost | None:
        return None if self.takes_cost else MISTAKES[self.call.zero_is_positive]

    @property
    def has_own_bias(self) -> bool:
        return self.call.ones == "none"

    @property
    def takes_all_classes(self) -> bool:
        return self.call.classes == "all"

    @cached_property
    def own_numbers(self) -> dict[str, OwnNumber]:
        """The others count its epochs, inputs or classes, which the runs of a scene share."""
        settings = [
            _as_setting(each, each.value)
            for each in self.call.arguments
            if each.role in ("", "rate") and each.value is not None and 0 <= each.value <= 1e15
        ]
        return {setting.name: setting for setting in settings}

    def with_own_number(self, name: str, value: float) -> "UserAlgorithm":
        return self.called(self.call.giving({self.own_numbers[name].symbol: value}))

    def particulars(self, experiment: Experiment) -> dict[str, str]:
        return self.call.phrases(experiment.data.many_classes)

    def summary_of(self, experiment: Experiment) -> Message:
        if self.takes_cost and self.call.goes_without_saying:
            return experiment.cost.summary
        line = self.call.line(experiment.data.many_classes)
        if self.has_epochs and (self.own_epochs or 0) > experiment.epochs:
            return Message("{call} · shown in {count} steps", call=line, count=experiment.epochs)
        return Message("{text}", text=line)

    def batch_size(self, chosen: int | None) -> int | None:
        return 1 if self.call.pace == "point" else None

    def after_each_epoch(self, experiment: Experiment) -> Iterator[Floats]:
        steps = yield from recorded(experiment, self.named, self.call)
        yield from in_blocks(steps.weights[:: experiment.updates_per_epoch], len(experiment.data))
        if steps.error:
            raise steps.error

    def after_each_update(
        self, experiment: Experiment, state: Floats, epoch: int, count: int
    ) -> Iterator[Floats]:
        steps = yield from recorded(experiment, self.named, self.call)
        first = epoch * experiment.updates_per_epoch + 1
        rows = steps.weights if len(steps.weights) else state[np.newaxis]
        yield rows.take(np.arange(first, first + count), axis=0, mode="clip")

    def __eq__(self, other: object) -> bool:
        same_class = isinstance(other, UserAlgorithm) and other.named == self.named
        return same_class and vars(other)["call"] == self.call

    def __hash__(self) -> int:
        return hash(self.named)

    def __repr__(self) -> str:
        return f"UserAlgorithm({self.name!r})"
