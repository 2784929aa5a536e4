"""Everything that the panels draw at one cursor position."""

import math
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any, Protocol

from ..i18n.language import Message, joined
from ..runs.confusion import load_metrics
from ..runs.experiment import Experiment
from ..runs.one_vs_rest import OneVsRest, train_classes
from ..runs.replay import Replay, changes_by_epoch, count_changes, replay, work_out
from ..runs.run import Cursor, Result, Run, train
from ..runs.sweep import train_sweep
from ..support.arrays import Indices
from ..verdicts.arrival import Arrivals, arrivals
from ..verdicts.bound import Bound, find_bound
from ..verdicts.judging import judge_classes, judge_training, with_predictions
from ..verdicts.verdict import Verdict
from .panels import LEARNING, MISTAKES, SWEEP, TURNING, WEIGHTS
from .scene import Scene
from .surface import Surface, survey
from .trace import Trace, UpdatePath
from .your_line import turned_by

MOST_PATH_UPDATES = 200_000  # the updates of one run that weight space draws


class Fetch(Protocol):
    """A function that returns a job's latest result, or None if it has none yet."""

    def __call__(
        self, job: Callable[..., Iterator[Result | None]], *arguments: Hashable
    ) -> Result | None: ...


@dataclass(frozen=True, eq=False)
class Frame:
    scene: Scene
    traces: tuple[Trace, ...] = ()  # in the scene's order; empty while there is nothing to train
    cursor: Cursor = Cursor()  # noqa: RUF009 (a tuple)
    surface: Surface | None = None
    caught_up: bool = True  # False while some run has yet to reach the scene's cursor
    ghosts: tuple[Trace, ...] = ()  # the lines from before a drag
    arrivals: Arrivals | None = None  # of a sweep's runs, once they have all finished
    bound: Bound | None = None  # the perceptron's, where the scene shows it
    metrics_loaded: bool = False  # ROC curves can be worked out with no slow import

    @property
    def chosen(self) -> Trace | None:
        return self.traces[self.scene.chosen] if self.traces else None

    def name_of(self, trace: Trace) -> str:
        return self.scene.names[self.traces.index(trace)]

    @property
    def at_end(self) -> bool:
        return self.caught_up and all(trace.at_end for trace in self.traces)

    @property
    def complete(self) -> bool:
        """Whether no further work could change the picture."""
        view, chosen = self.scene.view, self.chosen
        if not self.caught_up or chosen is None:
            return self.caught_up
        if view.maps_weights and not (self.surface and self.surface.final):
            return False
        if self.scene.swept and not all(trace.whole.finished for trace in self.traces):
            return False  # only then is it known which of them diverge
        if _times_arrivals(self.scene) and self.arrivals is None:
            return False
        if self.scene.shows_bound and self.bound is None:
            return False
        if self.scene.shows_roc and not self.metrics_loaded:
            return False
        worked, counted = _needs(self.scene)
        if counted and any(trace.counted < trace.cursor.epoch for trace in self.traces):
            return False
        if worked and any(chosen.cursor) and chosen.update is None:
            return False
        judged = [chosen] if self.scene.swept else self.traces
        return all(
            trace.verdict or trace.reached < trace.whole.epochs or trace.turn for trace in judged
        ) and all(
            not each.update_path or each.update_path.ready == each.update_path.due
            for each in self.traces
        )


def _needs(scene: Scene) -> tuple[bool, bool]:
    """Say whether the update at the cursor must be worked out, and the changes counted."""
    view = scene.view
    worked = view.works_updates and scene.experiment.algorithm.working is not None
    return worked, view.of(LEARNING).measure == "updates" and LEARNING in scene.panels


def _times_arrivals(scene: Scene) -> bool:
    timed = scene.swept and scene.view.of(SWEEP).outcome == "epochs"
    return bool(timed) and SWEEP in scene.panels


def _changes(run: Run, fetch: Fetch) -> Indices | None:
    if (known := changes_by_epoch(run)) is not None:
        return known
    return fetch(count_changes, run.experiment, tuple(run.states[0]))


def same_features(first: Experiment, second: Experiment) -> bool:
    """Say whether their weights mean the same, and so can share one weight space."""
    meaning = attrgetter("extras", "standardise", "model")
    return bool(meaning(first) == meaning(second))


def compose(scene: Scene, fetch: Fetch, previews: bool = True) -> Frame:
    """Build the frame from what `fetch` has so far, asking it for all that is needed.

    `previews` asks for contours before the runs have ended, too.
    """
    if scene.experiment.data.missing:
        return Frame(scene)
    trained = _trained(scene, fetch)
    if len(trained) < len(scene.experiments):
        return Frame(scene, caught_up=False)
    wanted = min(scene.cursor, Cursor(scene.last_epoch))
    # Every run waits for the slowest, so that all are seen at one epoch.
    slowest = min((each.epochs for each in trained if not each.finished), default=wanted.epoch)
    # The updates of the epoch in training are replayed from its start, and need not wait for it.
    cursor = wanted if wanted.epoch <= slowest else Cursor(slowest)
    traces, ready = zip(
        *(_traced(scene, position, each, cursor, fetch) for position, each in enumerate(trained)),
        strict=True,
    )
    caught_up, surface = cursor == wanted and all(ready), None
    if scene.view.maps_weights:
        surface = _surface(scene, [trace.run for trace in traces], fetch, previews)
    last = max(Cursor(each.epochs) if each.finished else cursor for each in trained)
    shown, arrived = min(cursor if caught_up else Cursor(cursor.epoch), last), None
    if _times_arrivals(scene) and all(each.finished for each in trained):
        arrived = fetch(arrivals, tuple(trace.run for trace in traces))
    bound = fetch(find_bound, scene.experiment.design) if scene.shows_bound else None
    loaded = scene.shows_roc and bool(fetch(load_metrics))
    return Frame(
        scene,
        traces,
        shown,
        surface,
        caught_up,
        arrivals=arrived,
        bound=bound,
        metrics_loaded=loaded,
    )


def _trained(scene: Scene, fetch: Fetch) -> Sequence[Run | OneVsRest]:
    """Return the runs that have begun."""
    experiments = scene.experiments
    job: Callable[[Experiment], Iterator[Run | OneVsRest | None]] = train
    if scene.experiment.data.many_classes:
        # All the classes are trained, whichever is being looked at.
        job, experiments = train_classes, tuple(each.for_class(0) for each in experiments)
    if scene.swept:
        return fetch(train_sweep, experiments) or ()
    return [run for each in experiments if (run := fetch(job, each)) is not None]


def _traced(
    scene: Scene, position: int, trained: Run | OneVsRest, cursor: Cursor, fetch: Fetch
) -> tuple[Trace, bool]:
    """Return one of the scene's runs, and whether it has reached the cursor."""
    experiment, view = scene.experiments[position], scene.view
    together = trained if isinstance(trained, OneVsRest) else None
    runs, own = (
        (trained.runs, experiment.target) if isinstance(trained, OneVsRest) else ((trained,), 0)
    )
    worked, counted = _needs(scene)
    # Inside an epoch, each run has made the same share of its own updates.
    share = cursor.update * experiment.updates_per_epoch // scene.experiment.updates_per_epoch
    here = Cursor(cursor.epoch, share)
    due = [min(here, Cursor(run.epochs)) if run.finished else here for run in runs]
    each = [
        _trace(run, at, worked and (position, index) == (scene.chosen, own), fetch)
        for index, (run, at) in enumerate(zip(runs, due, strict=True))
    ]
    trace, run = each[own], runs[own]
    in_full = position == scene.chosen or not scene.swept  # the rest of a sweep are only lines
    turn = view.of(TURNING).turn if view.turning and not together else 0.0
    mapped = view.maps_weights and same_features(experiment, scene.experiment)
    trace = replace(
        trace,
        weights=turned_by(experiment, trace.weights, turn) if turn else trace.weights,
        unturned=trace.weights if turn else None,
        turn=turn,
        update_path=_update_path(run, due[own], fetch) if mapped and in_full else None,
        changes=_changes(run, fetch) if counted else None,
        colour=scene.colours[position],
        threshold=view.of(MISTAKES).threshold if view.judging and scene.has_threshold else 0.0,
        together=together,
        classes=tuple(each) if together else (),
    )
    judged = in_full and trace.at_end
    if judged and together:
        verdicts = fetch(judge_classes, together, scene.tested)
        trace = replace(trace, verdict=verdicts[own] if verdicts else None)
    elif judged and not turn and (verdict := fetch(judge_training, run, scene.tested)):
        trace = replace(trace, verdict=_at_threshold(verdict, trace))
    return trace, [one.cursor for one in each] == due


def _at_threshold(verdict: Verdict, trace: Trace) -> Verdict:
    """Complete the verdict with the predictions on screen, so that it agrees with their counts."""
    if trace.threshold and not verdict.broke_down:
        aside = Message("The threshold plays no part in training.")
        verdict = replace(verdict, cause=joined(verdict.cause, aside))
    return with_predictions(verdict, trace.run, trace.called)


def _trace(run: Run, cursor: Cursor, worked: bool, fetch: Fetch) -> Trace:
    experiment = run.experiment
    if cursor.update or (worked and cursor.epoch):
        per_epoch = experiment.updates_per_epoch
        epoch, index = divmod(cursor.count(per_epoch) - 1, per_epoch)
        replayed = fetch(replay, experiment, epoch, tuple(run.states[epoch]))
        if replayed is not None and index + 1 < len(replayed.states):
            update = work_out(experiment, epoch, index, replayed) if worked else None
            weights = replayed.states[index + 1, : experiment.weight_count]
            return Trace(run, cursor, experiment.denoise(weights), update)
    return Trace(run, Cursor(cursor.epoch), experiment.denoise(run.weights[cursor.epoch]))


def _update_path(run: Run, cursor: Cursor, fetch: Fetch) -> UpdatePath | None:
    """Return the weights after each update, for the stretch of epochs that holds the cursor."""
    experiment, per_epoch = run.experiment, run.experiment.updates_per_epoch
    if per_epoch == 1 or not any(cursor):
        return None
    stretch = max(1, MOST_PATH_UPDATES // per_epoch)
    first = (cursor.count(per_epoch) - 1) // per_epoch // stretch * stretch
    epochs = min(stretch, experiment.epochs - first)
    replayed = fetch(replay, experiment, first, tuple(run.states[first]), epochs)
    due = cursor.count(per_epoch) - first * per_epoch
    return UpdatePath(first, replayed or Replay(run.states[first : first + 1]), due)


def _surface(scene: Scene, runs: list[Run], fetch: Fetch, previews: bool) -> Surface | None:
    chosen = runs[scene.chosen]
    others = [run for run in runs if run is not chosen]
    mapped = [chosen, *(run for run in others if same_features(run.experiment, chosen.experiment))]
    if training := [run.epochs for run in mapped if not run.finished]:
        if not previews:
            return None
        # Mapped afresh each time the runs have gone four times as far, which is seldom.
        milestone = 4 ** int(math.log(min(training), 4)) if min(training) else 0
        mapped = [run.up_to(min(milestone, run.epochs)) for run in mapped]
    return fetch(survey, tuple(mapped), scene.view.of(WEIGHTS).weight_bounds)


def frames_of(
    scenes: list[Scene], known: dict[Hashable, Any] | None = None
) -> Iterator[list[Frame] | None]:
    """Compose each scene's complete frame, as a job. `known` holds finished jobs' results."""
    results, working = dict(known or {}), {}

    def fetch(job: Callable[..., Iterator[Any]], *arguments: Hashable) -> Any:
        key = (job, *arguments)
        if key not in results:
            results[key], working[key] = None, job(*arguments)
        if key in working:
            results[key] = next(working[key], results[key])
        return results[key]

    frames = []
    for scene in scenes:
        while not (frame := compose(scene, fetch, previews=False)).complete:
            yield None
        frames.append(frame)
    yield frames
