"""In the child process, this trains a spare model to learn where its line is and what moves it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..i18n.language import Message
from ..support import review
from ..support.arrays import Floats, Indices, spread_over
from . import library_models, lines, signatures
from .call import ModelCall
from .definitions import define
from .host import SECONDS_PER_CALL, SECONDS_PER_RUN, guarded
from .lines import Reading
from .loops import Survey, Watcher
from .source import ClassName, CodeError

SURVEY_EPOCHS = 20
_SURVEY_POINTS = 200


class NoLine(CodeError):
    """The model trained, but no line that we can find agrees with its predict."""


@dataclass(frozen=True, eq=False)
class UserTraining:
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

    def shortened(self) -> "UserTraining":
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


def maker_for(
    training: UserTraining, watcher: Watcher
) -> Callable[[], tuple[Any, Callable[[], Any]]]:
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


def as_our_weights(training: UserTraining, found: Floats) -> Floats:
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


def rows_of(training: UserTraining) -> Floats:
    """Return the points as the class has them, with a row for each."""
    call = replace(training.call, form="arrays")
    rows: Floats = call.data(training.X, training.classes, training.count)[0]
    return rows


def classes_by(training: UserTraining, predictor: Predictor, model: Any, rows: Floats) -> Indices:
    answers = predictor.answers(model, training.call, rows)
    return lines.classes_in(answers, training.call.middle, training.count)


def reading_of_result(training: UserTraining, model: Any, w: Any) -> Reading:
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


def _predictors(training: UserTraining, model: Any) -> list[Predictor]:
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


def _found(
    training: UserTraining, model: Any, result: Any
) -> tuple[Reading, Predictor | None] | None:
    if training.call.returns_weights:
        return reading_of_result(training, model, result), None
    counts = [1, 2] if training.count == 2 else [training.count]
    predictors = _predictors(training, model)
    for predictor in predictors:
        classify = partial(classes_by, training, predictor, model)
        if reading := lines.find(model, classify, training.width, counts):
            return reading, predictor
    named = [name for name in signatures.predictors(type(model)) if signatures.predicts(name)]
    if named and not predictors and _only_prints(training, model, named[0]):
        named = []
    return None if named else _by_fit(training, model, result, counts)


def _only_prints(training: UserTraining, model: Any, method: str) -> bool:
    """Say whether a predict that gave no answers returns nothing. If it fails, that is raised."""
    try:
        said = Predictor(method, False).said(model, training.call, rows_of(training))
    except Exception:
        said = Predictor(method, True).said(model, training.call, rows_of(training)[:3])
    return all(each is None for each in said.ravel())


def _by_fit(
    training: UserTraining, model: Any, result: Any, counts: list[int]
) -> tuple[Reading, None] | None:
    """With no predict to ask, take the weights that get most points right."""
    places = lines.places_in(model, "model") | lines.places_in(result, "result", 1)

    def right(reading: Reading) -> int:
        scores = training.X @ as_our_weights(training, reading.among(places)).T
        return int((lines.classes_in(scores, 0, training.count) == training.classes).sum())

    guesses = [each for count in counts for each in lines.guesses(places, training.width, count)]
    arrays = [each for each in guesses if places[each.places[0]].size > 1]
    return (max(arrays or guesses, key=right), None) if guesses else None


def no_line(training: UserTraining) -> NoLine:
    return NoLine(
        Message(
            "{name} trains, but no straight line that can be read from it agrees with its "
            "predictions. Its boundary may be curved, or it may keep no weights.",
            name=training.named.name,
        )
    )


def survey(training: UserTraining) -> Surveyed:
    watcher = Survey()
    make = maker_for(training, watcher)
    with training.guarded():
        model, train = make()
        watcher.begin(lambda frame: lines.places_among(frame.f_locals, model))
        result = train()
        watcher.end()
        found = _found(training, model, result)
        final = found[0].of({"model": model, "result": result}) if found else None
    if found is None or final is None:
        raise no_line(training)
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
    return Surveyed(plan, model, as_our_weights(training, final))
