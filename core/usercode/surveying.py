"""Training a spare model in the child process, to learn where its line is and what moves it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..data.features import Design
from ..i18n.language import Message
from ..runs.observation import Grid
from ..support import review
from ..support.arrays import Floats, Indices, spread_over
from . import library_models, lines, signatures
from .call import ModelCall
from .definitions import define
from .host import SECONDS_PER_CALL, SECONDS_PER_RUN, guarded
from .lines import Reading
from .loops import Survey, Watcher
from .predictors import Predictor, predictors_of, raise_if_broken
from .source import ClassName, CodeError

SURVEY_EPOCHS = 20
_SURVEY_POINTS = 200


class Plane(NamedTuple):
    """Where a model is asked for its predictions."""

    design: Design
    grid: Grid
    spots: Floats  # of the training points


@dataclass(frozen=True, eq=False)
class UserTraining:
    """All that the child process needs to train a user's algorithm or model."""

    named: ClassName
    call: ModelCall
    X: Floats  # ours, with the ones first
    classes: Indices  # of each point, from 0
    count: int = 2  # of the classes
    seed: int = 0
    settings: dict[str, Any] = field(default_factory=dict)  # for the call's `handed_on`
    seconds: float = SECONDS_PER_RUN
    plane: Plane | None = None  # with none, only the training points are asked about

    @property
    def width(self) -> int:
        return self.call.width(self.X.shape[1])

    @property
    def rows(self) -> Floats:
        """The points with the class's own columns."""
        return self.call.columns_of(self.X)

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


class Plan(NamedTuple):
    """What a survey has learned. A model with no reading is drawn from its predictions."""

    reading: Reading | None  # of the trained model
    predictor: Predictor | None
    live: Reading | None = None  # while it trains
    over_epochs: str = ""
    over_points: frozenset[str] = frozenset()


class Surveyed(NamedTuple):
    plan: Plan
    model: Any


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
            model = library_models.with_settings(kind, call.only_changes().values(False, d, 0))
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
        # Each column of a get_w is fitted to ±1, and so is half of their difference.
        halved = 2 if training.call.returns_weights else 1
        return np.asarray(ours[..., 1:, :] - ours[..., :1, :]) / halved
    return ours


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


def _without_loops(
    training: UserTraining, model: Any, result: Any, untrained: lines.Places
) -> Plan:
    """Find how the model is asked, and the line that its answers follow if there is one."""
    call, count = training.call, training.count
    if call.returns_weights:
        return Plan(reading_of_result(training, model, result), None)
    counts = [1, 2] if count == 2 else [count]
    predictors = list(predictors_of(model, call, training.rows))
    for each in predictors if call.has_line(count) else ():
        classify = partial(each.classes, model, call, count)
        if reading := lines.find(model, classify, training.width, counts, each.positive is None):
            return Plan(reading, each)
    for each in predictors:
        if signatures.may_predict(each.method):
            return Plan(None, each)
    raise_if_broken(model, call, training.rows)
    places = lines.places_in(model, "model") | lines.places_in(result, "result", 1)
    trained = {
        place: numbers
        for place, numbers in places.items()
        if numbers.size > 1 or not np.array_equal(numbers, untrained.get(place, np.nan))
    }
    if reading := lines.usual_reading(trained, training.width, counts):
        return Plan(reading, None)
    text = Message("it trains, but has no predict(X) to ask, and no weights to read.")
    raise review.ClassError(training.named.name, text)


def _loop_of(plan: Plan, final: Floats, watcher: Survey, training: UserTraining) -> Plan:
    """Find the loop over the epochs, and where the weights are while it runs."""
    assert plan.reading is not None
    usual = plan.reading
    if training.call.returns_weights:
        usual = replace(usual, places=("model.w_",))
    found = {
        loop: live
        for loop, places in watcher.left.items()
        if watcher.rounds[loop] and (live := lines.the_same_among(places, final, usual))
    }
    # A loop that only fills in the start leaves the same, where the start needed no change.
    longer = (loop for loop in found if watcher.work(loop) > training.width + 1)
    loop = next(longer, next(iter(found), ""))
    if not found:  # what it ends with, such as an average, need not be what any loop left
        found = {
            loop: live
            for loop, places in watcher.left.items()
            if (live := lines.namesake_among(places, usual))
        }
        loop = max(found, key=watcher.work, default="")
    over_points = watcher.over_points(loop, len(training.X))
    return plan._replace(live=found.get(loop, usual), over_epochs=loop, over_points=over_points)


def survey(training: UserTraining) -> Surveyed:
    watcher = Survey()
    make = maker_for(training, watcher)
    with training.guarded():
        model, train = make()
        untrained = lines.places_in(model, "model")
        watcher.begin(lambda frame: lines.places_among(frame.f_locals, model))
        result = train()
        watcher.end()
        plan = _without_loops(training, model, result, untrained)
        if plan.reading is None:
            epochs = training.call.having("epochs")
            few = max(training.count, training.width)
            loop = watcher.main_loop(epochs.value if epochs else None, len(training.X), few)
            return Surveyed(plan._replace(over_epochs=loop), model)
        final = plan.reading.of({"model": model, "result": result})
    return Surveyed(_loop_of(plan, final, watcher, training), model)
