"""Everything that the panels draw at one cursor position."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..arrays import Floats, Indices, Mask
from ..experiments.experiment import Experiment
from ..experiments.replay import Replay, Update, count_changes, replay, work_out
from ..experiments.run import Cursor, Result, Run, train
from ..experiments.verdict import Verdict, judge
from .panels import LEARNING
from .scene import Scene
from .surface import Surface, survey

MOST_WANDERED = 200_000  # the updates of one run that weight space draws
SUPPORT_MARGIN = 1.05  # support vectors jitter around m = 1, so exactly 1 would flicker


class Fetch(Protocol):
    """Gives the latest result of a job, or None if it has none yet."""

    def __call__(
        self, job: Callable[..., Iterator[Result | None]], *arguments: Hashable
    ) -> Result | None: ...


class Standing(NamedTuple):
    """How some points fare under the current weights."""

    labels: Floats
    scores: Floats
    penalties: Floats
    errors: Floats

    @property
    def margins(self) -> Floats:
        return self.labels * self.scores + 0.0


class Wander(NamedTuple):
    """The weights after every update, from the start of `epoch` towards the cursor."""

    epoch: int
    replay: Replay
    due: int  # how many updates lie between there and the cursor

    @property
    def ready(self) -> int:
        return min(self.due, len(self.replay.states) - 1)


@dataclass(frozen=True, eq=False)
class Trace:
    """One run at the cursor, or at its own end if that comes first."""

    run: Run
    cursor: Cursor
    weights: Floats
    update: Update | None = None
    verdict: Verdict | None = None
    wander: Wander | None = None
    changes: Indices | None = None  # for each epoch so far, how many updates moved the weights
    colour: int = 0

    @property
    def experiment(self) -> Experiment:
        return self.run.experiment

    @property
    def counted(self) -> int:
        """How many of the epochs up to the cursor have had their changes counted."""
        return 0 if self.changes is None else min(len(self.changes), self.cursor.epoch)

    @property
    def at_end(self) -> bool:
        return self.run.finished and self.cursor.epoch == self.run.epochs

    @cached_property
    def wrong(self) -> Mask:
        experiment = self.experiment
        return np.logical_xor(experiment.called_positive(self.weights), experiment.design.y > 0)

    @cached_property
    def mistakes(self) -> int:
        if self.cursor.update:
            return int(np.count_nonzero(self.wrong))
        return int(self.run.mistakes[self.cursor.epoch])

    @property
    def accuracy(self) -> float:
        return 1 - self.mistakes / len(self.experiment.data)

    @cached_property
    def cost(self) -> float:
        if self.cursor.update:
            return float(self.experiment.cost_at(self.weights))
        return float(self.run.costs[self.cursor.epoch])

    @property
    def norm(self) -> float:
        return math.hypot(*self.weights)

    def standing(self, rows: Indices) -> Standing:
        design, cost = self.experiment.design, self.experiment.cost
        labels, scores = design.y[rows], design.scores(self.weights, design.X[rows])
        return Standing(
            labels, scores, cost.penalty(labels, scores), cost.error_term(labels, scores) + 0.0
        )

    def weights_at(self, epochs: Indices) -> Floats:
        return self.experiment.denoise(self.run.weights[epochs])


@dataclass(frozen=True, eq=False)
class Frame:
    scene: Scene
    traces: tuple[Trace, ...] = ()  # in the scene's order; empty while there is nothing to train
    cursor: Cursor = Cursor()  # noqa: RUF009 (a tuple)
    surface: Surface | None = None
    caught_up: bool = True  # False while some run has yet to reach the scene's cursor
    ghosts: tuple[Trace, ...] = ()  # the lines from before a drag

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
        panel, chosen = self.scene.view.panel, self.chosen
        if not self.caught_up or chosen is None:
            return self.caught_up
        if panel.maps_weights and not (self.surface and self.surface.final):
            return False
        worked, counted = _needs(self.scene)
        if counted and any(trace.counted < trace.cursor.epoch for trace in self.traces):
            return False
        if worked and any(chosen.cursor) and chosen.update is None:
            return False
        return all(
            (trace.verdict or trace.cursor.epoch < trace.run.epochs)
            and (trace.wander is None or trace.wander.ready == trace.wander.due)
            for trace in self.traces
        )


def _needs(scene: Scene) -> tuple[bool, bool]:
    """Whether the update at the cursor must be worked out, and each epoch's changes counted."""
    view = scene.view
    worked = view.panel.works_updates and scene.experiment.algorithm.descends
    return worked, view.panel is LEARNING and view.measure == "updates"


def _changes(run: Run, fetch: Fetch) -> Indices | None:
    if run.experiment.updates_per_epoch == 1 or run.epochs == 0:
        return np.asarray(np.diff(run.weights, axis=0).any(axis=1), dtype=np.intp)
    return fetch(count_changes, run.experiment, tuple(run.states[0]))


def same_features(first: Experiment, second: Experiment) -> bool:
    """Whether their weights mean the same, and so can share one weight space."""
    return (first.extras, first.standardise) == (second.extras, second.standardise)


def compose(scene: Scene, fetch: Fetch, previews: bool = True) -> Frame:
    """Build the frame from what `fetch` has so far, asking it for all that is needed.

    `previews` asks for contours before the runs have ended, too.
    """
    if scene.experiment.data.missing:
        return Frame(scene)
    fetched = [fetch(train, experiment) for experiment in scene.experiments]
    runs = [run for run in fetched if run is not None]
    if len(runs) < len(fetched):
        return Frame(scene, caught_up=False)
    wanted = min(scene.cursor, Cursor(scene.last_epoch))
    # Every run waits for the slowest, so that all are seen at one epoch.
    cursor = min([wanted, *(Cursor(run.epochs) for run in runs if not run.finished)])
    caught_up, traces, panel = cursor == wanted, [], scene.view.panel
    worked, counted = _needs(scene)
    for position, run in enumerate(runs):
        # Inside an epoch, each run has made the same share of its own updates.
        share = cursor.update * run.experiment.updates_per_epoch
        reached = Cursor(cursor.epoch, share // scene.experiment.updates_per_epoch)
        reached = min(reached, Cursor(run.epochs))
        trace = _trace(run, reached, position == scene.chosen and worked, fetch)
        caught_up = caught_up and trace.cursor == reached
        mapped = panel.maps_weights and same_features(run.experiment, scene.experiment)
        traces.append(
            replace(
                trace,
                verdict=fetch(judge, run) if trace.at_end else None,
                wander=_wander(run, reached, fetch) if mapped else None,
                changes=_changes(run, fetch) if counted else None,
                colour=scene.colours[position],
            )
        )
    surface = _surface(scene, runs, fetch, previews) if panel.maps_weights else None
    cursor = min(cursor if caught_up else Cursor(cursor.epoch), Cursor(max(r.epochs for r in runs)))
    return Frame(scene, tuple(traces), cursor, surface, caught_up)


def _trace(run: Run, cursor: Cursor, worked: bool, fetch: Fetch) -> Trace:
    experiment = run.experiment
    if cursor.update or (worked and cursor.epoch):
        per_epoch = experiment.updates_per_epoch
        epoch, index = divmod(cursor.count(per_epoch) - 1, per_epoch)
        replayed = fetch(replay, experiment, epoch, tuple(run.states[epoch]))
        if replayed is not None and index + 1 < len(replayed.states):
            update = work_out(experiment, epoch, index, replayed) if worked else None
            weights = replayed.states[index + 1, : len(experiment.start)]
            return Trace(run, cursor, experiment.denoise(weights), update)
    return Trace(run, Cursor(cursor.epoch), experiment.denoise(run.weights[cursor.epoch]))


def _wander(run: Run, cursor: Cursor, fetch: Fetch) -> Wander | None:
    """A long run is replayed a stretch at a time, and only the cursor's stretch is held."""
    experiment, per_epoch = run.experiment, run.experiment.updates_per_epoch
    if per_epoch == 1 or not any(cursor):
        return None
    stretch = max(1, MOST_WANDERED // per_epoch)
    first = (cursor.count(per_epoch) - 1) // per_epoch // stretch * stretch
    epochs = min(stretch, experiment.epochs - first)
    replayed = fetch(replay, experiment, first, tuple(run.states[first]), epochs)
    due = cursor.count(per_epoch) - first * per_epoch
    return Wander(first, replayed or Replay(run.states[first : first + 1]), due)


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
    return fetch(survey, tuple(mapped), scene.view.weight_bounds)


def frames_of(
    scenes: list[Scene], known: dict[Hashable, Any] | None = None
) -> Iterator[list[Frame] | None]:
    """A job that gives each scene's complete frame. `known` holds finished jobs' results."""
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
