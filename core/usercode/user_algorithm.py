"""A user's algorithm or model as an ingredient of an experiment.

It cannot be resumed halfway, so it is trained once in the child process and its steps are kept.
"""

from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from typing import NoReturn

import numpy as np

from ..algorithms import TrainingAlgorithm
from ..i18n.language import Message
from ..runs.algorithm_list import Algorithm, in_blocks
from ..runs.cost_list import MISTAKES, Cost
from ..runs.experiment import MAX_EPOCHS, SETTINGS, Experiment
from ..runs.observation import Grid, Observation, OtherCall
from ..runs.settings import OWN_PREFIX, OwnNumber
from ..support.arrays import Floats, Indices
from . import fitting, remote
from .call import CHOICES, Argument, ModelCall
from .fitting import Steps
from .signatures import HANDED_ON
from .source import ClassName, CodeError
from .statements import is_variable
from .surveying import Plan, Plane, UserTraining

_MOST_RECORDINGS = 12
_recordings: dict[Experiment, Steps] = {}
_CHANGED_AFTER_LOOP = Message(
    "Its weights change after its loop ends, so only the last line is the one that it predicts by."
)


def training_of(
    experiment: Experiment, named: ClassName, call: ModelCall, together: bool
) -> UserTraining:
    design = experiment.design
    given = {each.argument: getattr(experiment, name) for name, each in SETTINGS.items()}
    given["cost_function"] = experiment.cost.named or experiment.cost
    return UserTraining(
        named,
        call,
        design.X.copy(),
        design.classes if together else (design.y > 0).astype(np.intp),
        experiment.data.class_count if together else 2,
        experiment.seed,
        {name: given[name] for name in HANDED_ON},
    )


def _on_timeline(steps: Steps, experiment: Experiment) -> Steps:
    """Give a step to each update while there is room, and else spread them. The last stays last."""
    epochs, per_epoch = experiment.last_epoch, experiment.updates_per_epoch
    shown: Indices = np.arange(len(steps.weights))
    if not steps.by_point and len(shown) <= epochs + 1:
        shown = np.repeat(shown, per_epoch)[per_epoch - 1 :]
    room, moves = epochs * per_epoch, len(shown) - 1
    if moves <= 0 or room == 0:
        shown = shown[-1:]
    elif moves <= room:
        shown = shown.take(np.arange(-(-moves // per_epoch) * per_epoch + 1), mode="clip")
    else:
        shown = shown[np.arange(room + 1) * moves // room]
    predictions = (
        replace(each, epoch=int(np.searchsorted(shown[::per_epoch], each.epoch)))
        for each in steps.predictions
    )
    return steps._replace(weights=steps.weights[shown], predictions=tuple(predictions))


class _Elsewhere(TrainingAlgorithm):
    def get_w(self, X: object, y: object) -> NoReturn:
        raise TypeError("A user's algorithm runs only in the child process.")


@lru_cache(maxsize=256, typed=True)  # menus tell settings apart by identity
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


def _about_labels(returned: str, better: str, share: str) -> Message:
    if (returned, better) == ("zero-one", "signs"):
        return Message(
            "Its predict returns 0 and 1, but it learns from −1 and +1: those get {share} right.",
            share=share,
        )
    labels = CHOICES["labels"].options[better]
    return Message("With {labels} it gets {share} right.", labels=labels, share=share)


class UserAlgorithm(Algorithm):
    named: ClassName
    is_library: bool  # whether it is one of scikit-learn's models, in a variable
    saved_call: ModelCall  # which for those holds only the arguments that the user has changed
    slot = "algorithm"

    def __init__(self, named: ClassName, call: ModelCall) -> None:
        rule = Algorithm.rule if call.returns_weights else f"{named.name}.{call.method}(X, y)"
        super().__init__(named.unique, named.title, named.title, _Elsewhere, rule=rule)
        is_library = False
        with suppress(CodeError):  # a lesson's code may have been damaged
            is_library = is_variable(named)
        vars(self).update(
            named=named,
            is_library=is_library,
            saved_call=call.only_changes() if is_library else call,
            arguments=frozenset(call.handed_on),
        )

    @property
    def call(self) -> ModelCall:
        defaults = remote.defaults.get(self.named)
        return self.saved_call.among(defaults) if defaults else self.saved_call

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
        count = (argument and argument.value) or 0
        return int(min(count, MAX_EPOCHS)) if count > 0 else None

    @property
    def own_measure(self) -> Cost | None:
        return None if self.takes_cost else MISTAKES[self.call.zero_is_positive]

    @property
    def has_own_bias(self) -> bool:
        return self.call.ones == "none"

    @property
    def takes_all_classes(self) -> bool:
        return self.call.classes == "all"

    @property
    def own_numbers(self) -> dict[str, OwnNumber]:
        """The others count its epochs, inputs or classes, which the runs of a scene share."""
        settings = [
            _as_setting(each, each.value)
            for each in sorted(self.call.arguments, key=lambda each: not each.matters)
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
        line = self.call.line(experiment.data.many_classes, experiment.standardise)
        if self.has_epochs and (self.own_epochs or 0) > experiment.epochs:
            return Message("{call} · shown in {count} steps", call=line, count=experiment.epochs)
        return Message("{text}", text=line)

    def batch_size(self, chosen: int | None) -> int | None:
        return 1 if self.call.pace == "point" else None

    def has_weights(self, experiment: Experiment) -> bool:
        count = experiment.data.class_count if self.takes_all_classes else 2
        return self.saved_call.has_line(count)

    def recorded(self, experiment: Experiment) -> Generator[None, None, Steps]:
        """Return its steps, with the weights of this experiment's line laid on its timeline."""
        for each in filter(None, (self.named, experiment.cost.named)):
            remote.check_allowed(each)
        together, data = experiment.classes_together, experiment.data
        shared = experiment.for_class(0) if together else experiment
        if (steps := _recordings.get(shared)) is None:
            plane = Plane(shared.design, Grid.around(data), data.places)
            training = replace(training_of(shared, self.named, self.call, together), plane=plane)
            steps = yield from remote.call(self.name, fitting.steps, training)
            steps = _recordings[shared] = _on_timeline(steps, experiment)
            for old in list(_recordings)[:-_MOST_RECORDINGS]:
                _recordings.pop(old, None)
        line = experiment.target if together and len(steps.weights) else 0
        return steps._replace(weights=steps.weights[:, line])

    def observe(self, experiment: Experiment) -> Generator[None, None, Observation]:
        steps = yield from self.recorded(experiment)
        return Observation(
            steps.predictions,
            experiment.target if experiment.classes_together else 1,
            _CHANGED_AFTER_LOOP if steps.changed_after_loop else None,
            tuple(self._other_calls(steps.plan)) if steps.plan else (),
        )

    def _other_calls(self, plan: Plan) -> Iterator[OtherCall]:
        call = self.call
        if self.is_library or call.returns_weights:
            return
        if call.ones == "none" and plan.reading and plan.reading.bias is None:
            yield OtherCall(
                self.called(call.choosing(ones="first")),
                lambda share: Message(
                    "It has no bias: with a column of ones it gets {share} right.", share=share
                ),
                Message("Give it a column of ones"),
                "--call-ones first",
                lambda cause: Message(
                    "It has no bias, and with a column of ones it fails: {cause}", cause=cause
                ),
            )
        if not call.one_hot:
            other = "signs" if call.middle else "zero-one"
            words = CHOICES["labels"].options[other]
            yield OtherCall(
                self.called(call.choosing(labels=other)),
                partial(_about_labels, plan.predictor.returns if plan.predictor else "", other),
                Message("Give it {labels}", labels=words),
                f"--call-labels {other}",
            )

    def after_each_epoch(self, experiment: Experiment) -> Iterator[Floats]:
        steps = yield from remote.waiting(self.recorded(experiment))
        yield from in_blocks(steps.weights[:: experiment.updates_per_epoch], len(experiment.data))
        if steps.error:
            raise steps.error

    def after_each_update(
        self, experiment: Experiment, state: Floats, epoch: int, count: int
    ) -> Iterator[Floats]:
        steps = yield from remote.waiting(self.recorded(experiment))
        first = epoch * experiment.updates_per_epoch + 1
        rows = steps.weights if len(steps.weights) else state[np.newaxis]
        yield rows.take(np.arange(first, first + count), axis=0, mode="clip")

    def __eq__(self, other: object) -> bool:
        same_class = isinstance(other, UserAlgorithm) and other.named == self.named
        return same_class and vars(other)["saved_call"] == self.saved_call

    def __hash__(self) -> int:
        return hash(self.named)

    def __repr__(self) -> str:
        return f"UserAlgorithm({self.name!r})"
