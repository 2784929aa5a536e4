"""In the child process, this trains a user's algorithm or model, and records its line as it moves.

The training is a fresh one, in which only the loops that a survey has found are watched.
"""

import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from ..algorithms import SGD
from ..i18n.language import Message
from ..runs import stepping
from ..support import review
from ..support.arrays import Floats, spread_over
from . import library_models, lines
from .lines import Reading
from .loops import Recorder, TooManySteps, Watcher
from .source import CodeError
from .surveying import (
    NoLine,
    Plan,
    UserTraining,
    as_our_weights,
    classes_by,
    maker_for,
    no_line,
    reading_of_result,
    rows_of,
    survey,
)

_CHECKED_POINTS = 2000
_MOST_STEPS = 3_000_000
_MOST_PLANS = 256
_SECONDS_OF_REFITS = 8


class Steps(NamedTuple):
    """These are the weights that a training passed through, with a row for each of its lines."""

    weights: Floats
    by_point: bool = False  # whether each epoch has a step for every point, and not just one
    reading: Reading | None = None
    error: CodeError | None = None


_plans: dict[object, Plan] = {}


def _key(training: UserTraining) -> object:
    call = training.call
    arguments = [each for each in call.arguments if each.role not in ("rate", "epochs")]
    shape = call.method, call.labels, call.ones, call.form, training.X.shape[1], training.count
    return training.named, shape, tuple(arguments)


def remember(training: UserTraining, plan: Plan) -> None:
    if len(_plans) >= _MOST_PLANS:
        _plans.clear()
    _plans[_key(training)] = plan


def steps(training: UserTraining) -> Steps:
    """Train for real. A failure comes back together with the steps that were made before it."""
    try:
        if _key(training) not in _plans:
            with suppress(CodeError):  # only the real training's failure counts
                remember(training, survey(training.shortened()).plan)
        if _key(training) in _plans:
            with suppress(NoLine):
                return watched(training, _plans[_key(training)])
        remember(training, survey(training).plan)
        return watched(training, _plans[_key(training)])
    except CodeError as error:
        return Steps(np.empty((0, 1, training.X.shape[1])), error=error)


def _reader(live: Reading, model: Any) -> Callable[[FrameType], bytes]:
    """Return what reads the weights at a loop's head. It gives NaNs while they do not exist."""
    get = eval(f"lambda model, local: [{', '.join(live.places)}]", {"np": np})
    blank, asarray = np.full(live.size, np.nan).tobytes(), np.asarray

    def read(frame: FrameType) -> bytes:
        numbers = b""
        try:
            for each in get(model, frame.f_locals if live.is_local else None):
                numbers += asarray(each, float).tobytes()
        except Exception:
            return blank
        return numbers if len(numbers) == len(blank) else blank

    return read


def watched(training: UserTraining, plan: Plan) -> Steps:
    call, d = training.call, training.X.shape[1]
    over_points = plan.over_points if call.pace == "point" else frozenset()
    recorder = Recorder(plan.over_epochs, over_points, _MOST_STEPS)
    make, final, failure, sound = maker_for(training, recorder), None, None, True
    try:
        with training.guarded():
            model, train = make()
            if isinstance(model, SGD) and type(model).get_w is SGD.get_w and not call.one_hot:
                problem = model.problem(*call.data(training.X, training.classes, 2))
                states = np.vstack(list(stepping.after_each_epoch(model, problem)))
                return Steps(states[:, np.newaxis, :d], reading=plan.reading)
            recorder.begin(_reader(plan.live, model))
            try:
                result = train()
            except TooManySteps:
                text = Message("it made more than {limit} steps.", limit=_MOST_STEPS)
                raise review.ClassError(training.named.name, text) from None
            finally:
                recorder.end()
            if call.returns_weights:
                reading_of_result(training, model, result)
            final = _checked(training, plan, model, result)
            sound = final is not None
    except CodeError as error:
        failure = error
    if not sound:
        raise no_line(training)
    numbers, by_point = recorder.rows(plan.live.size, len(training.X))
    path = plan.live.lines(numbers)
    if final is not None:
        if library_models.has_epochs(model, call.method):
            path = _refitted(training, plan, model, final)
        path = np.concatenate([path[:-1], final[np.newaxis]])
    return Steps(as_our_weights(training, path), by_point, plan.reading, failure)


def _checked(training: UserTraining, plan: Plan, model: Any, result: Any) -> Floats | None:
    """Return the trained model's lines, if its predict agrees with them on the points."""
    try:
        final = plan.reading.of({"model": model, "result": result})
    except (AttributeError, LookupError, ValueError, TypeError):
        return None
    if plan.predictor and np.isfinite(final).all():
        rows = rows_of(training)[spread_over(len(training.X), _CHECKED_POINTS)]
        with suppress(ArithmeticError):  # huge weights overflow `math.exp`, and are still a line
            if not lines.agrees(final, rows, classes_by(training, plan.predictor, model, rows)):
                return None
    return final


def _refitted(training: UserTraining, plan: Plan, model: Any, final: Floats) -> Floats:
    """Return a library model's line after each epoch, from a new fit that stops there.

    Its loop is compiled, and cannot be watched. Where the fits would take too long, it jumps.
    """
    epochs, path = library_models.epochs_of(model), [np.zeros_like(final)]
    data = training.call.data(training.X, training.classes, training.count)
    began = time.monotonic()
    with suppress(CodeError):
        unfitted = maker_for(training, Watcher())
        # Each fit that is cut short would warn that it has not converged.
        with training.guarded(), warnings.catch_warnings(action="ignore"):
            fresh, _ = unfitted()
            random_state = np.random.get_state()
            for epoch in range(1, epochs + 1):
                np.random.set_state(random_state)
                library_models.last_step(fresh).set_params(max_iter=epoch)
                path.append(plan.reading.of({"model": fresh.fit(*data)}))
                if (time.monotonic() - began) * epochs / max(epoch, 20) > _SECONDS_OF_REFITS:
                    break
    is_whole = len(path) > epochs and np.array_equal(path[-1], final)
    return np.array(path) if is_whole else final[np.newaxis]
