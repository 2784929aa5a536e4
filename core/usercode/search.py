"""Finding a call that a class accepts, in the child process.

The plainest call that runs is taken, however badly the class then does: a call that was chosen by
its score would mend the very mistakes that a student came to see.
"""

import itertools
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..i18n.language import Message
from . import fitting, library_models, lines, signatures
from .call import Boundary, ModelCall, Pace
from .host import SECONDS_PER_CALL, TooSlow, is_users
from .source import CodeError
from .surveying import SURVEY_EPOCHS, Plan, UserTraining, survey

_ONE_HOT = ("one-hot", "one-hot-signs")


class _Tried(NamedTuple):
    training: UserTraining
    plan: Plan
    model: Any
    seconds: float

    @property
    def returns_its_labels(self) -> bool:
        """Whether its predict returns the labels that it was given, as far as that shows."""
        returns = self.plan.predictor.returns if self.plan.predictor else ""
        return returns in ("", "zero-one" if self.training.call.middle else "signs")


def _ways(kind: Any, first: ModelCall) -> Iterator[list[ModelCall]]:
    """Yield groups of calls that differ only in their labels, and keep to what the user chose."""
    ways: list[tuple[str, tuple[str, ...], str]]
    if first.returns_weights:
        forms = [("arrays", "signs"), ("arrays", "one-hot-signs"), ("column", "signs")]
        ways = [(form, (labels,), "first") for form, labels in forms]
    elif not isinstance(kind, type):  # one of scikit-learn's, which all take the same
        ways = [("arrays", ("zero-one",), "none")]
    else:
        # The likelier go first, since a perceptron may never end on labels that it cannot give.
        has_signs = signatures.mentions_signs(kind) or not signatures.predictors(kind)
        labels = ("signs", "zero-one") if has_signs else ("zero-one", "signs")
        shapes = [(form, labels) for form in ("arrays", "column", "lists")]
        shapes += [("arrays", _ONE_HOT), ("transposed", labels)]
        if sys.modules.get("pandas"):  # a class that wants tables has imported it
            shapes.append(("tables", labels))
        ways = [(*shape, ones) for shape, ones in itertools.product(shapes, ("none", "first"))]
    seen: set[ModelCall] = set()
    for form, choices, ones in ways:
        calls = (replace(first, form=form, labels=each, ones=ones).after(first) for each in choices)
        if new := [each for each in dict.fromkeys(calls) if each not in seen]:
            seen.update(new)
            yield new


def _tried(training: UserTraining, short: bool) -> _Tried:
    trial, began = training.shortened() if short else training, time.monotonic()
    return _Tried(replace(trial, call=training.call), *survey(trial), time.monotonic() - began)


def _with_its_labels(
    training: UserTraining, calls: list[ModelCall], short: bool, failures: list[CodeError]
) -> _Tried | None:
    """Return the call whose labels its predict returns, or else any that runs."""
    other, errors, slow = None, list[CodeError](), []
    for each in (replace(training, call=call) for call in calls):
        try:
            found = _tried(each, short)
        except TooSlow:
            if not short:
                raise
            slow.append(each)
        except CodeError as error:
            text = Message("{cause} (given {call})", cause=error.message, call=each.call.data_words)
            errors.append(error if each.call.returns_weights else CodeError(text, error.line))
        else:
            if found.returns_its_labels:
                return found
            other = other or found
    if slow:
        return _tried(slow[0], short=False)
    failures += errors[:1]
    return other


def _first_that_runs(
    kind: Any, training: UserTraining, calls: list[ModelCall]
) -> tuple[_Tried, list[CodeError]]:
    """Return it with the failure of the plain call, if it is another."""
    for short in (True, False):  # some classes cannot be cut short
        failures: list[CodeError] = []
        for group in (group for first in calls for group in _ways(kind, first)):
            if found := _with_its_labels(training, group, short, failures):
                return found, failures[:1]
    raise failures[0]


def _pace(found: _Tried) -> Pace:
    plan, call = found.plan, found.training.call
    if library_models.has_epochs(found.model, call.method):
        return "epoch"
    training = replace(found.training, call=replace(call, pace="point")).shortened()
    with suppress(CodeError, fitting.NoLine):
        steps = fitting.watched(training, plan)
        moves, visits = len(steps.weights) - 1, SURVEY_EPOCHS * len(training.X)
        if steps.by_point or ("max_iter" in call.handed_on and moves == visits):
            return "point"
        return "epoch" if moves else "jump"
    return "epoch" if plan.over_epochs else "jump"


def _zero_is_positive(found: _Tried) -> bool:
    training, (reading, predictor, *_), model = found[:3]
    if not (predictor and reading) or len(reading.weights) > 1:
        return False
    with suppress(CodeError), training.guarded(), lines.through_origin(model, reading):
        rows = np.zeros((training.width + 2, training.width))
        return bool(predictor.classes(model, training.call, 2, rows)[0] == 1)
    return False


def _on_three_classes(found: _Tried, failures: list[CodeError]) -> Plan | None:
    """Return its plan for three made-up classes if it takes them at once, noting any exception."""
    training, plan = found.training, found.plan
    if training.call.one_hot or not plan.predictor:
        return plan if plan.reading is None or len(plan.reading.weights) > 1 else None
    X = np.random.RandomState(0).normal(0, 1, (60, training.X.shape[1]))
    X[:, 0] = training.X[0, 0]
    classes = np.argmax([-X[:, 1], 0.4 + X[:, 2:3].sum(axis=1), X[:, 1]], axis=0)
    # A perceptron for two classes may never end on three.
    seconds = min(SECONDS_PER_CALL, 0.5 + 10 * found.seconds)
    training = replace(training, X=X, classes=classes, count=3)
    try:
        plan, model = survey(replace(training.shortened(), seconds=seconds))
        if plan.predictor and (plan.reading or not is_users(getattr(model, training.call.method))):
            return plan
        with training.guarded():
            rows = np.vstack([training.rows, 30 * training.rows])
            if plan.predictor and {0, 1, 2} <= {
                *plan.predictor.classes(model, training.call, 3, rows)
            }:
                return plan
    except TooSlow:
        pass
    except CodeError as error:
        failures.append(error)
    return None


def _without_its_arguments(name: str, call: ModelCall, error: CodeError) -> ModelCall:
    """Return the call for the user to complete, unless what it lacks is no number."""
    if "'int' object" not in str(error):
        return call
    text = Message(
        "{name} needs a default value for {names}: LossLab can only give it numbers.",
        name=name,
        names=call.missing,
    )
    raise CodeError(text, error.line)


def call_for(
    kind: Any, calls: list[ModelCall], everything: UserTraining
) -> tuple[ModelCall, list[CodeError]]:
    """Return the call for those points, and what the user should know about it."""
    training = replace(everything, classes=(everything.classes == 1).astype(np.intp), count=2)
    name = training.named.name
    # The user is asked for what is missing. Until then, any number will do to learn the rest.
    filled = [each.giving(dict.fromkeys(each.missing, 1)) for each in calls]
    try:
        found, failures = _first_that_runs(kind, training, filled)
    except CodeError as error:
        if not calls[0].missing:
            raise
        return _without_its_arguments(name, calls[0], error), []
    call, plan = found.training.call, found.plan
    fitting.remember(found.training, plan)
    refusals: list[CodeError] = []
    on_all = _on_three_classes(found, refusals)
    boundary: Boundary = "line-for-two" if on_all and not on_all.reading else "line"
    first = next(each for each in calls if each.method == call.method)
    call = replace(
        call,
        classes="all" if on_all else "each",
        arguments=first.arguments,
        changed=first.changed,
        pace=_pace(found),
        zero_is_positive=_zero_is_positive(found),
        boundary=boundary if plan.reading else "regions",
    )
    notices = []
    for each in failures:
        text = Message(
            "{cause}. It runs instead with {call}.", cause=each.message, call=call.data_words
        )
        notices.append(CodeError(text, each.line))
    for each in refusals if everything.count > 2 and not call.returns_weights else ():
        text = Message(
            "{cause}. It trains each class against the rest instead.", cause=each.message
        )
        notices.append(CodeError(text, each.line))
    if plan.reading and not (plan.predictor or call.returns_weights):
        text = Message(
            "{name} has no predict, so its line is read in the usual way from {places}.",
            name=name,
            places=[each.replace("model", "self", 1) for each in plan.reading.places],
        )
        notices.append(CodeError(text))
    return call.after(first), notices
