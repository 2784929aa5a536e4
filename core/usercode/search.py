"""In the child process, this finds how a class expects to be called, by trying the usual ways.

Agreeing with its own predict does not prove a call right, so the user sees it and can change it.
"""

import itertools
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from . import fitting, library_models, lines, signatures, surveying
from .call import ModelCall, Pace
from .host import TooSlow, is_users
from .source import CodeError
from .surveying import NoLine, Surveyed, UserTraining

_ONE_HOT = ("one-hot-signs", "one-hot")


class _Tried(NamedTuple):
    training: UserTraining
    surveyed: Surveyed
    speaks_our_labels: (
        int  # 1 if its answers are the labels that it was given, −1 if they are others
    )
    accuracy: float

    @property
    def merit(self) -> tuple[int, float]:
        return self.speaks_our_labels, self.accuracy

    @property
    def has_bias(self) -> bool:
        return self.surveyed.plan.reading.bias is not None or self.training.call.ones != "none"


def _tried(training: UserTraining) -> _Tried:
    surveyed = surveying.survey(training)
    scores = np.nan_to_num(training.X @ surveyed.weights.T)
    accuracy = float((lines.classes_in(scores, 0, training.count) == training.classes).mean())
    speaks = 0
    if predictor := surveyed.plan.predictor:
        rows = surveying.rows_of(training)
        with suppress(CodeError), training.guarded():
            far = np.random.RandomState(0).normal(0, 30, (40, training.width))
            answers = set(predictor.answers(surveyed.model, training.call, rows).ravel())
            with suppress(ArithmeticError):
                answers |= set(predictor.answers(surveyed.model, training.call, far).ravel())
            # np.sign answers 0 on the line, so a 0 counts only where there is no −1.
            if answers <= {-1, 0, 1} and min(answers) < 1:
                speaks = 1 if min(answers) == 2 * training.call.middle - 1 else -1
    return _Tried(training, surveyed, speaks, accuracy)


def _likelier_labels(kind: Any) -> tuple[str, str]:
    """The order matters only for time: a perceptron may never end on labels that it cannot give."""
    for name in signatures.predictors(kind):
        if is_users(method := getattr(kind, name)):
            code = method.__code__
            if -1 in code.co_consts or "sign" in code.co_names:
                return "signs", "zero-one"
    return "zero-one", "signs"


def _ways(kind: Any, first: ModelCall) -> Iterator[list[ModelCall]]:
    """Yield groups of calls that differ only in their labels, and keep to what the user chose."""
    if first.returns_weights:
        ways = [("arrays", ("signs",), "first"), ("column", ("signs",), "first")]
        ways.insert(1, ("arrays", _ONE_HOT[:1], "first"))
    elif not isinstance(kind, type):  # one of scikit-learn's, which all take the same
        ways = [("arrays", ("zero-one",), "none")]
    else:
        labels = _likelier_labels(kind)
        forms: list[Any] = [(form, labels) for form in ("arrays", "column", "lists")]
        forms += [("arrays", _ONE_HOT[::-1]), ("transposed", labels)]
        if sys.modules.get("pandas"):  # a class that wants tables has imported it
            forms.append(("tables", labels))
        ways = [(*form, ones) for form, ones in itertools.product(forms, ("none", "first"))]
    seen: set[ModelCall] = set()
    for form, choices, ones in ways:
        calls = (replace(first, form=form, labels=each, ones=ones).after(first) for each in choices)
        if new := [each for each in dict.fromkeys(calls) if each not in seen]:
            seen.update(new)
            yield new


def _best_of(training: UserTraining, calls: list[ModelCall], short: bool) -> _Tried:
    found: list[_Tried] = []
    errors: list[tuple[UserTraining, CodeError]] = []
    for call in calls:
        whole = replace(training, call=call)
        try:
            found.append(_tried(whole.shortened() if short else whole))
        except CodeError as error:
            if isinstance(error, TooSlow) and not short:
                raise
            errors.append((whole, error))
        else:
            found[-1] = found[-1]._replace(training=replace(found[-1].training, call=call))
            if found[-1].speaks_our_labels > 0:
                return found[-1]
    slow = [whole for whole, error in errors if isinstance(error, TooSlow)]
    found += map(_tried, slow[:1])
    if not found:
        raise next((error for _, error in errors if isinstance(error, NoLine)), errors[0][1])
    return max(found, key=lambda each: (each.merit, each.training.call.middle == 0))


def _best(kind: Any, training: UserTraining, calls: list[ModelCall]) -> _Tried:
    """Return the first way that gives a line. One with no bias is likely to expect the ones."""
    for short in (True, False):
        errors, without_bias = [], None
        for group in (group for first in calls for group in _ways(kind, first)):
            try:
                found = _best_of(training, group, short)
            except TooSlow:
                raise
            except CodeError as error:
                if without_bias:
                    break
                errors.append(error)
                continue
            if found.has_bias:
                return found
            without_bias = found
        if without_bias:
            return without_bias
        if no_line := next((error for error in errors if isinstance(error, NoLine)), None):
            raise no_line
    raise errors[0]


def _pace(found: _Tried) -> Pace:
    plan, model, call = found.surveyed.plan, found.surveyed.model, found.training.call
    if library_models.has_epochs(model, call.method):
        return "epoch"
    training = replace(found.training, call=replace(call, pace="point")).shortened()
    with suppress(CodeError):
        steps = fitting.watched(training, plan)
        moves, visits = len(steps.weights) - 1, surveying.SURVEY_EPOCHS * len(training.X)
        if steps.by_point or ("max_iter" in call.handed_on and moves == visits):
            return "point"
        return "epoch" if moves else "jump"
    return "epoch" if plan.over_epochs else "jump"


def _zero_is_positive(found: _Tried) -> bool:
    (plan, model, _), training = found.surveyed, found.training
    if plan.predictor is None or len(plan.reading.weights) > 1:
        return False
    with suppress(CodeError), training.guarded(), lines.through_origin(model, plan.reading):
        rows = np.zeros((training.width + 2, training.width))
        return bool(plan.predictor.answers(model, training.call, rows)[0, 0] > training.call.middle)
    return False


def _takes_all_classes(found: _Tried, everything: UserTraining) -> bool:
    call, plan = found.training.call, found.surveyed.plan
    if len(plan.reading.weights) > 1:
        return True
    if everything.count == 2 and not is_users(getattr(found.surveyed.model, call.method)):
        everything = replace(everything, classes=np.arange(len(everything.X)) % 3, count=3)
    if everything.count > 2 and plan.predictor:
        with suppress(CodeError):
            training = replace(everything, call=call)
            fitting.remember(training, surveying.survey(training.shortened()).plan)
            return True
    return False


def call_for(kind: Any, calls: list[ModelCall], everything: UserTraining) -> tuple[ModelCall, bool]:
    """Return the best call for those points, and whether a predict confirms its line."""
    training = replace(everything, classes=(everything.classes == 1).astype(np.intp), count=2)
    # The user is asked for what is missing. Until then, any number will do to learn the rest.
    filled = [each.giving(dict.fromkeys(each.missing, 1)) for each in calls]
    try:
        found = _best(kind, training, filled)
    except CodeError:
        if not calls[0].missing:
            raise
        return replace(calls[0], ones="first" if calls[0].returns_weights else "none"), True
    call, plan = found.training.call, found.surveyed.plan
    fitting.remember(found.training, plan)
    first = next(each for each in calls if each.method == call.method)
    call = replace(
        call,
        classes="all" if _takes_all_classes(found, everything) else "each",
        arguments=first.arguments,
        changed=first.changed,
        pace=_pace(found),
        zero_is_positive=_zero_is_positive(found),
    )
    return call.after(first), call.returns_weights or plan.predictor is not None
