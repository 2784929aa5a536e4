"""Training a user's algorithm or model in the child process, and recording how it moves.

The training is a fresh one, in which only the loops that a survey has found are watched. A model
with a line gives its weights at every step. Any other gives its predictions at some of them.
"""

import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from ..algorithms import SGD
from ..i18n.language import Message
from ..runs import stepping
from ..runs.observation import Prediction
from ..support import review
from ..support.arrays import Floats, Indices, spread_over
from . import library_models, lines
from .lines import Reading
from .loops import Copier, Recorder, TooManySteps, Watcher
from .source import CodeError
from .surveying import Plan, UserTraining, as_our_weights, maker_for, reading_of_result, survey

_MOST_STEPS = 3_000_000
_MOST_PLANS = 256
_SECONDS_OF_REFITS = 8  # for a line, which needs one for every epoch
_SECONDS_OF_MOMENTS = 0.6  # for regions: of refits, and again of asking about the plane
_FEWEST_MOMENTS = 8
# How often a grid's cells are halved, and in how many seconds at most.
_IN_PLAY = 3, 0.1
_AT_REST = 4, 2.0


class Steps(NamedTuple):
    """The weights that a training passed through, with a row for each of its lines."""

    weights: Floats  # zeros, for a model with no line
    by_point: bool = False  # whether each epoch has a step for every point, and not just one
    plan: Plan | None = None
    error: CodeError | None = None
    predictions: tuple[Prediction, ...] = ()  # their epochs count steps
    changed_after_loop: bool = False


class NoLine(Exception):
    """The line that was read is not the one that the model's predict follows."""


_plans: dict[object, Plan] = {}


def _key(training: UserTraining) -> object:
    call = training.call
    arguments = [each for each in call.arguments if each.role not in ("rate", "epochs")]
    shape = (
        call.method,
        call.labels,
        call.ones,
        call.form,
        call.boundary,
        training.X.shape[1],
        training.count,
    )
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
        with suppress(NoLine):
            return watched(training, _plans.get(_key(training)) or survey(training).plan)
        with suppress(NoLine):  # on these points it may keep its weights in another way
            return watched(training, survey(training).plan)
        curved = replace(training, call=replace(training.call, boundary="regions"))
        return watched(curved, survey(curved).plan)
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
    if plan.reading is None or plan.live is None:
        return _regions(training, plan)
    call, d = training.call, training.X.shape[1]
    over_points = plan.over_points if call.pace == "point" else frozenset()
    recorder = Recorder(plan.over_epochs, over_points, _MOST_STEPS)
    make, final, called, failure = maker_for(training, recorder), None, None, None
    try:
        with training.guarded():
            model, train = make()
            if isinstance(model, SGD) and type(model).get_w is SGD.get_w and not call.one_hot:
                problem = model.problem(*call.data(training.X, training.classes, 2))
                states = np.vstack(list(stepping.after_each_epoch(model, problem)))
                return Steps(states[:, np.newaxis, :d], plan=plan)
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
            with suppress(AttributeError, LookupError, ValueError, TypeError):
                final = plan.reading.of({"model": model, "result": result})
            if final is not None and plan.predictor and np.isfinite(final).all():
                with suppress(ArithmeticError):  # huge weights overflow `math.exp`
                    called = _predicted(training, plan, model, 0).called
    except CodeError as error:
        failure = error
    numbers, by_point = recorder.rows(plan.live.size, len(training.X))
    path = plan.live.lines(numbers)
    if failure:
        return Steps(as_our_weights(training, path), by_point, plan, failure)
    rows = training.rows
    if final is None or (called is not None and not lines.agrees(final, rows, called[: len(rows)])):
        raise NoLine
    changed = len(path) > 1 and not np.allclose(path[-1], final, equal_nan=True)
    if library_models.has_epochs(model, call.method):
        path = _refitted_lines(training, plan.reading, library_models.epochs_of(model), final)
    path = np.concatenate([path[:-1], final[np.newaxis]])
    last = () if called is None else (Prediction(len(path) - 1, called),)
    return Steps(as_our_weights(training, path), by_point, plan, None, last, changed)


def _predicted(
    training: UserTraining,
    plan: Plan,
    model: Any,
    step: int,
    detail: tuple[int, float] | None = None,
) -> Prediction:
    """Ask the model about the points, and about the plane too if its grid is given a `detail`."""
    assert plan.predictor is not None
    call, plane = training.call, training.plane
    ask = partial(plan.predictor.classes, model, call, training.count)
    if plane is None:
        return Prediction(step, ask(training.rows))
    rows = call.columns_of(np.vstack([training.X, plane.design.held_X]))
    called: Any = ask(rows).astype(np.int8)  # hundreds of moments are kept

    def classify(spots: Floats) -> Indices:
        return ask(call.columns_of(plane.design.rows(spots)))

    own = called[: len(plane.spots)]
    grid = plane.grid.filled(classify, plane.spots, own, *detail) if detail else None
    return Prediction(step, called, grid)


def _regions(training: UserTraining, plan: Plan) -> Steps:
    """Ask copies of the model, so that asking cannot disturb its training."""
    copier = Copier(plan.over_epochs)
    make = maker_for(training, copier)
    with training.guarded():
        model, train = make()
        copier.model, began = model, time.monotonic()
        train()
        copier.model, seconds = None, time.monotonic() - began
    copies, last = copier.copies, copier.rounds
    if library_models.has_epochs(model, training.call.method):
        last = library_models.epochs_of(model)
        # Fits that each go `growth` times as far as the one before take this long in all.
        growth = min(2.0, 1.04 + seconds / _SECONDS_OF_MOMENTS)
        epochs = np.unique(np.floor(last / growth ** np.arange(1, 200))).astype(int)
        copies = dict(_refits(training, epochs[epochs > 0].tolist()))
    with training.guarded():
        began = time.monotonic()
        final = _predicted(training, plan, model, last, _AT_REST)
        affordable = int(3 * _SECONDS_OF_MOMENTS / (time.monotonic() - began + 1e-6))
    earlier = []
    chosen = np.array(list(copies))[spread_over(len(copies), max(affordable, _FEWEST_MOMENTS))]
    with suppress(CodeError), training.guarded():
        for step in chosen.tolist():
            with suppress(Exception):  # it may keep its weights elsewhere until it ends
                earlier.append(_predicted(training, plan, copies[step], step, _IN_PLAY))
    predictions = (*earlier, final) if earlier else (replace(final, epoch=0),)
    count = training.count if training.count > 2 else 1
    zeros = np.zeros((predictions[-1].epoch + 1, count, training.X.shape[1]))
    return Steps(zeros, plan=plan, predictions=predictions)


def _refits(training: UserTraining, epochs: Iterable[int]) -> Iterator[tuple[int, Any]]:
    """Yield a library model after each of those epochs, from a new fit that stops there.

    Its loop cannot be watched. The fits stop at the first that fails, or if they take too long.
    """
    data = training.call.data(training.X, training.classes, training.count)
    with suppress(CodeError):
        make = maker_for(training, Watcher())
        # Each fit that is cut short would warn that it has not converged.
        with training.guarded(), warnings.catch_warnings(action="ignore"):
            (model, _), random_state = make(), np.random.get_state()
            for epoch in epochs:
                np.random.set_state(random_state)
                yield epoch, library_models.with_settings(model, {"max_iter": epoch}).fit(*data)


def _refitted_lines(training: UserTraining, reading: Reading, last: int, final: Floats) -> Floats:
    """Return a library model's line after every epoch, or only its last if that is too slow."""
    began, path = time.monotonic(), [np.zeros_like(final)]

    def epochs() -> Iterator[int]:
        for epoch in range(1, last + 1):
            if (time.monotonic() - began) * last / max(epoch, 20) > _SECONDS_OF_REFITS:
                return
            yield epoch

    path += [reading.of({"model": model}) for _, model in _refits(training, epochs())]
    is_whole = len(path) > last and np.array_equal(path[-1], final)
    return np.array(path) if is_whole else final[np.newaxis]
