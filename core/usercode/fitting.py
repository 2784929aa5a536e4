"""In the child process, this trains a user's algorithm or model, and records its line as it moves.

A short first training, the survey, learns where the weights are kept and which loops move them.
The real training is then a fresh one, in which those loops alone are watched.
"""

import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from types import FrameType
from typing import Any, NamedTuple

import numpy as np

from ..algorithms import SGD
from ..i18n.language import Message
from ..support import descent, review
from ..support.arrays import Floats, Indices, spread_over
from . import library_models, lines, signatures
from .call import ModelCall
from .definitions import define
from .host import SECONDS_PER_CALL, SECONDS_PER_RUN, guarded
from .lines import Reading
from .loops import Recorder, Survey, TooManySteps, Watcher
from .source import ClassName, CodeError

SURVEY_EPOCHS = 20
_SURVEY_POINTS = 200
_CHECKED_POINTS = 2000
_MOST_STEPS = 3_000_000
_MOST_PLANS = 256
_SECONDS_OF_REFITS = 8


class NoLine(CodeError):
    """The model trained, but no line that we can find agrees with its predict."""


@dataclass(frozen=True, eq=False)
class Training:
    named: ClassName
    call: ModelCall
    X: Floats  # ours, with the ones first
    classes: Indices  # of each point, from 0
    count: int = 2  # of the classes
    seed: int = 0
    settings: dict[str, Any] = field(default_factory=dict)  # for the call's `handed_on`
    seconds: float = SECONDS_PER_RUN

    @property
    def width(self) -> int:
        return self.call.width(self.X.shape[1])

    def guarded(self) -> Any:
        return guarded(self.named.name, self.named.source, self.seconds, self.call.returns_weights)

    def shortened(self) -> "Training":
        """Return the same on some of the points, for a few epochs where it can be told so."""
        call, rows = self.call, spread_over(len(self.X), _SURVEY_POINTS)
        rows = np.union1d(rows, np.unique(self.classes, return_index=True)[1])
        if (epochs := call.having("epochs")) and (epochs.value or 0) > SURVEY_EPOCHS:
            call = call.giving({epochs.name: SURVEY_EPOCHS})
        return replace(
            self,
            call=call,
            X=self.X[rows],
            classes=self.classes[rows],
            settings=self.settings | {"max_iter": SURVEY_EPOCHS},
            seconds=SECONDS_PER_CALL,
        )


class Predictor(NamedTuple):
    method: str
    one_by_one: bool
    positive: str | None = None  # the word for the second class, where it answers in words

    def said(self, model: Any, call: ModelCall, rows: Floats) -> Any:
        method = getattr(model, self.method)
        if not self.one_by_one:
            return np.array(method(call.as_inputs(rows)))
        given = rows.tolist() if call.form == "lists" else rows.copy()
        return np.array([np.ravel(method(row)) for row in given])

    def answers(self, model: Any, call: ModelCall, rows: Floats) -> Floats:
        said = self.said(model, call, rows)
        if self.positive is not None:
            said = call.middle + np.where(said == self.positive, 0.25, -0.25)
        answers = np.array(said, dtype=float)
        if np.isnan(answers).all() and said.dtype == object:
            raise ValueError("It has returned nothing.")
        if answers.ndim == 2 and len(answers) != len(rows):
            answers = answers.T
        if len(answers) != len(rows) or answers.size > len(rows) * lines.MOST_LINES:
            raise ValueError("It has not answered for each row.")
        return answers.reshape(len(rows), -1)


class Plan(NamedTuple):
    """This is what a survey has learned."""

    reading: Reading  # of the trained model
    predictor: Predictor | None
    live: Reading  # while it trains
    over_epochs: str = ""
    over_points: frozenset[str] = frozenset()


class Surveyed(NamedTuple):
    plan: Plan
    model: Any
    weights: Floats  # a row for each line


class Steps(NamedTuple):
    """These are the weights that a training passed through, with a row for each of its lines."""

    weights: Floats
    by_point: bool = False  # whether each epoch has a step for every point, and not just one
    reading: Reading | None = None
    error: CodeError | None = None


def _maker(training: Training, watcher: Watcher) -> Callable[[], tuple[Any, Callable[[], Any]]]:
    """Define the class, and return what makes a model together with the call that trains it."""
    call, d = training.call, training.X.shape[1]
    if call.missing:
        text = Message(
            "{name} needs a value for {names}. Give it in Settings, or with --argument.",
            name=training.named.name,
            names=call.missing,
        )
        raise CodeError(text)
    given = {name: training.settings[name] for name in call.handed_on if name in training.settings}
    cost = given.get("cost_function")
    cost_class = define(cost, training.seed) if isinstance(cost, ClassName) else None
    kind = define(training.named, training.seed, watcher)

    def make() -> tuple[Any, Callable[[], Any]]:
        data = call.data(training.X, training.classes, training.count)
        arguments = given | call.values(False, d, training.count)
        if "initial_weights" in given:
            arguments["initial_weights"] = np.array(given["initial_weights"])
        if cost_class:
            arguments["cost_function"] = cost_class()
        if not isinstance(kind, type):
            model = library_models.with_settings(kind, arguments)
        else:
            model = kind(*data, **arguments) if call.data_first else kind(**arguments)
        if call.returns_weights:
            review.check_arguments(model, call.method)
        method, more = getattr(model, call.method), call.values(True, d, training.count)
        return model, partial(method, *(() if call.data_first else data), **more)

    return make


def _ours(training: Training, found: Floats) -> Floats:
    """Turn lines over the class's own columns into weights for our X."""
    bias, weights = found[..., :1], found[..., 1:]
    if training.call.ones == "none":
        ours = found
    else:
        ours = np.roll(weights, 1, axis=-1) if training.call.ones == "last" else weights.copy()
        ours[..., :1] += bias
    if training.count == 2 and ours.shape[-2] == 2:
        return np.asarray(ours[..., 1:, :] - ours[..., :1, :])
    return ours


def rows_of(training: Training) -> Floats:
    """Return the points as the class has them, with a row for each."""
    call = replace(training.call, form="arrays")
    rows: Floats = call.data(training.X, training.classes, training.count)[0]
    return rows


def _classes(training: Training, predictor: Predictor, model: Any, rows: Floats) -> Indices:
    answers = predictor.answers(model, training.call, rows)
    return lines.classes_in(answers, training.call.middle, training.count)


def _returned(training: Training, model: Any, w: Any) -> Reading:
    """Return the reading of what get_w has returned."""
    d, count = training.width, training.count if training.call.one_hot else 1
    if w is None:
        text = Message("get_w returns nothing. Is a return missing?")
    elif np.size(w) != d * count or (training.count > 2 and count == 1):
        text = Message(
            "get_w returns the shape {shape}, and must return {count} weights.",
            shape=review.shape_of(w, training.X),
            count=d,
        )
    else:
        at = np.arange(d * count)
        return Reading(("result",), at.reshape(d, -1).T if len(w) == d else at.reshape(-1, d))
    raise review.found_in(model, "get_w", text)


def _predictors(training: Training, model: Any) -> list[Predictor]:
    """Return the ways of asking the model that get an answer."""
    call, able = training.call, []
    rows = np.random.RandomState(0).normal(0, 2, (13, training.width))
    for name in signatures.predictors(type(model)):
        for way in (Predictor(name, False), Predictor(name, True)) if name != call.method else ():
            with suppress(Exception):
                said = way.said(model, call, rows)
                words = np.unique(said).tolist() if said.dtype.kind == "U" else [None]
                for predictor in (way._replace(positive=word) for word in words[:2]):
                    predictor.answers(model, call, rows)
                    able.append(predictor)
    return able


def _found(training: Training, model: Any, result: Any) -> tuple[Reading, Predictor | None] | None:
    if training.call.returns_weights:
        return _returned(training, model, result), None
    counts = [1, 2] if training.count == 2 else [training.count]
    predictors = _predictors(training, model)
    for predictor in predictors:
        classify = partial(_classes, training, predictor, model)
        if reading := lines.find(model, classify, training.width, counts):
            return reading, predictor
    named = [name for name in signatures.predictors(type(model)) if signatures.predicts(name)]
    if named and not predictors and _only_prints(training, model, named[0]):
        named = []
    return None if named else _by_fit(training, model, result, counts)


def _only_prints(training: Training, model: Any, method: str) -> bool:
    """Say whether a predict that gave no answers returns nothing. If it fails, that is raised."""
    try:
        said = Predictor(method, False).said(model, training.call, rows_of(training))
    except Exception:
        said = Predictor(method, True).said(model, training.call, rows_of(training)[:3])
    return all(each is None for each in said.ravel())


def _by_fit(
    training: Training, model: Any, result: Any, counts: list[int]
) -> tuple[Reading, None] | None:
    """With no predict to ask, take the weights that get most points right."""
    places = lines.places_in(model, "model") | lines.places_in(result, "result", 1)

    def right(reading: Reading) -> int:
        scores = training.X @ _ours(training, reading.among(places)).T
        return int((lines.classes_in(scores, 0, training.count) == training.classes).sum())

    guesses = [each for count in counts for each in lines.guesses(places, training.width, count)]
    arrays = [each for each in guesses if places[each.places[0]].size > 1]
    return (max(arrays or guesses, key=right), None) if guesses else None


def _no_line(training: Training) -> NoLine:
    return NoLine(
        Message(
            "{name} trains, but no straight line that can be read from it agrees with its "
            "predictions. Its boundary may be curved, or it may keep no weights.",
            name=training.named.name,
        )
    )


def survey(training: Training) -> Surveyed:
    watcher = Survey()
    make = _maker(training, watcher)
    with training.guarded():
        model, train = make()
        watcher.begin(lambda frame: lines.places_among(frame.f_locals, model))
        result = train()
        watcher.end()
        found = _found(training, model, result)
        final = found[0].of({"model": model, "result": result}) if found else None
    if found is None or final is None:
        raise _no_line(training)
    reading, predictor = found
    usual = replace(reading, places=("model.w_",)) if training.call.returns_weights else reading
    plan = Plan(reading, predictor, usual)
    ending = {
        loop: live
        for loop, places in watcher.left.items()
        if watcher.rounds[loop] and (live := lines.the_same_among(places, final, usual))
    }
    if ending:
        # A loop that only fills in the start leaves the same, where the start needed no change.
        longer = (loop for loop in ending if watcher.work(loop) > training.width + 1)
        loop = next(longer, next(iter(ending)))
        plan = plan._replace(live=ending[loop], over_epochs=loop)
    else:
        # What it ends with, such as an average, need not be what any loop left.
        holding = {
            loop: live
            for loop, places in watcher.left.items()
            if (live := lines.namesake_among(places, usual))
        }
        if loop := max(holding, key=watcher.work, default=""):
            plan = plan._replace(live=holding[loop], over_epochs=loop)
    plan = plan._replace(over_points=watcher.over_points(plan.over_epochs, len(training.X)))
    return Surveyed(plan, model, _ours(training, final))


_plans: dict[object, Plan] = {}


def _key(training: Training) -> object:
    call = training.call
    arguments = [each for each in call.arguments if each.role not in ("rate", "epochs")]
    shape = call.method, call.labels, call.ones, call.form, training.X.shape[1], training.count
    return training.named, shape, tuple(arguments)


def remember(training: Training, plan: Plan) -> None:
    if len(_plans) >= _MOST_PLANS:
        _plans.clear()
    _plans[_key(training)] = plan


def steps(training: Training) -> Steps:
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


def watched(training: Training, plan: Plan) -> Steps:
    call, d = training.call, training.X.shape[1]
    over_points = plan.over_points if call.pace == "point" else frozenset()
    recorder = Recorder(plan.over_epochs, over_points, _MOST_STEPS)
    make, final, failure, sound = _maker(training, recorder), None, None, True
    try:
        with training.guarded():
            model, train = make()
            if isinstance(model, SGD) and type(model).get_w is SGD.get_w and not call.one_hot:
                problem = model.problem(*call.data(training.X, training.classes, 2))
                states = np.vstack(list(descent.after_each_epoch(model, problem)))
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
                _returned(training, model, result)
            final = _checked(training, plan, model, result)
            sound = final is not None
    except CodeError as error:
        failure = error
    if not sound:
        raise _no_line(training)
    numbers, by_point = recorder.rows(plan.live.size, len(training.X))
    path = plan.live.lines(numbers)
    if final is not None:
        if library_models.has_epochs(model, call.method):
            path = _refitted(training, plan, model, final)
        path = np.concatenate([path[:-1], final[np.newaxis]])
    return Steps(_ours(training, path), by_point, plan.reading, failure)


def _checked(training: Training, plan: Plan, model: Any, result: Any) -> Floats | None:
    """Return the trained model's lines, if its predict agrees with them on the points."""
    try:
        final = plan.reading.of({"model": model, "result": result})
    except (AttributeError, LookupError, ValueError, TypeError):
        return None
    if plan.predictor and np.isfinite(final).all():
        rows = rows_of(training)[spread_over(len(training.X), _CHECKED_POINTS)]
        with suppress(ArithmeticError):  # huge weights overflow `math.exp`, and are still a line
            if not lines.agrees(final, rows, _classes(training, plan.predictor, model, rows)):
                return None
    return final


def _refitted(training: Training, plan: Plan, model: Any, final: Floats) -> Floats:
    """Return a library model's line after each epoch, from a new fit that stops there.

    Its loop is compiled, and cannot be watched. Where the fits would take too long, it jumps.
    """
    epochs, path = library_models.epochs_of(model), [np.zeros_like(final)]
    data = training.call.data(training.X, training.classes, training.count)
    began = time.monotonic()
    with suppress(CodeError):
        unfitted = _maker(training, Watcher())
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
