"""Everything that the panels draw at one cursor position."""

import math
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Protocol

import numpy as np

from ..algorithms import without_bias
from ..arrays import Floats, Indices, Mask
from ..costs import PointwiseCost
from ..experiments.experiment import Experiment
from ..experiments.run import Cursor, Replay, Result, Run, finish, replay, train
from ..experiments.verdict import Verdict, judge
from .scene import Scene
from .surface import Surface, survey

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


@dataclass(frozen=True, eq=False)
class Update:
    """One update, worked as a student would."""

    epoch: int  # this and `number` count from 1
    number: int
    batch: Indices
    rows: Floats
    labels: Floats
    scores: Floats
    errors: Floats
    terms: Floats  # η·r·x, a row for each point
    decay: Floats  # −η·b·λ·w
    before: Floats
    after: Floats
    on_a_kink: bool  # rounding, not the rule, decided some error term


def _work_out(experiment: Experiment, epoch: int, index: int, replayed: Replay) -> Update:
    design, cost, rate = experiment.design, experiment.cost_function, experiment.rate
    batch, raw = replayed.batch(index), replayed.weights[index]
    rows, labels, before = design.X[batch], design.y[batch], experiment.denoise(raw)
    scores = design.scores(before, rows)
    with np.errstate(all="ignore"):
        errors = cost.error_term(labels, rows.dot(raw)) + 0.0
        by_pencil = cost.error_term(
            labels, np.where(abs(abs(scores) - 1) < 1e-12, scores.round(), scores)
        )
        on_a_kink = not np.allclose(errors, by_pencil, atol=1e-6)
    terms = rate * errors[:, np.newaxis] * rows + 0.0
    decay = -rate * len(batch) * experiment.l2 * without_bias(before) + 0.0
    after = experiment.denoise(replayed.weights[index + 1])
    return Update(
        epoch + 1,
        index + 1,
        batch,
        rows,
        labels,
        scores,
        errors,
        terms,
        decay,
        before,
        after,
        on_a_kink,
    )


@dataclass(frozen=True, eq=False)
class Trace:
    """One run at the cursor, or at its own end if that comes first."""

    run: Run
    cursor: Cursor
    weights: Floats
    update: Update | None = None
    verdict: Verdict | None = None

    @property
    def experiment(self) -> Experiment:
        return self.run.experiment

    @property
    def cost_function(self) -> PointwiseCost:
        return self.experiment.cost_function

    @property
    def at_end(self) -> bool:
        return self.run.finished and self.cursor.epoch == self.run.epochs

    @cached_property
    def wrong(self) -> Mask:
        design = self.experiment.design
        positive = design.X @ self.weights > design.score_noise(self.weights)
        return np.logical_xor(positive, design.y > 0)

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
        design, cost = self.experiment.design, self.cost_function
        labels, scores = design.y[rows], design.scores(self.weights, design.X[rows])
        return Standing(
            labels, scores, cost.penalty(labels, scores), cost.error_term(labels, scores) + 0.0
        )

    def weights_at(self, epochs: Indices) -> Floats:
        return self.experiment.denoise(self.run.weights[epochs])


@dataclass(frozen=True, eq=False)
class Frame:
    scene: Scene
    traces: tuple[Trace, ...] = ()  # empty while there is nothing to train
    surface: Surface | None = None
    caught_up: bool = True  # False while some run has yet to reach the scene's cursor
    ghosts: tuple[Trace, ...] = ()  # the lines from before a drag

    @property
    def chosen(self) -> Trace | None:
        return next(
            (t for t in self.traces if t.experiment.cost == self.scene.experiment.cost), None
        )

    @property
    def cursor(self) -> Cursor:
        return max((trace.cursor for trace in self.traces), default=Cursor())

    @property
    def at_end(self) -> bool:
        return self.caught_up and all(trace.at_end for trace in self.traces)

    @property
    def complete(self) -> bool:
        """Whether no further work could change the picture."""
        side, chosen = self.scene.view.side, self.chosen
        if not self.caught_up or chosen is None:
            return self.caught_up
        if side == "weights" and self.surface is None:
            return False
        if side == "arithmetic" and any(chosen.cursor) and chosen.update is None:
            return False
        return all(t.verdict or t.cursor.epoch < t.run.epochs for t in self.traces)


def experiments_of(scene: Scene) -> list[Experiment]:
    if scene.experiment.data.missing:
        return []
    return [scene.experiment.with_cost(cost) for cost in scene.costs]


def compose(scene: Scene, experiments: list[Experiment], fetch: Fetch) -> Frame:
    """Build the frame from what `fetch` has so far, asking it for all that is needed."""
    fetched = [fetch(train, experiment) for experiment in experiments]
    runs = [run for run in fetched if run is not None]
    if len(runs) < len(fetched):
        return Frame(scene, caught_up=False)
    wanted = min(scene.cursor, Cursor(scene.experiment.last_epoch))
    # Every run waits for the slowest, so that all are seen at one epoch.
    cursor = min([wanted, *(Cursor(run.epochs) for run in runs if not run.finished)])
    caught_up, traces, surface = cursor == wanted, [], None
    for run in runs:
        chosen = run.experiment.cost == scene.experiment.cost
        reached = min(cursor, Cursor(run.epochs))
        trace = _trace(run, reached, chosen and scene.view.side == "arithmetic", fetch)
        caught_up = caught_up and trace.cursor == reached
        traces.append(replace(trace, verdict=fetch(judge, run)) if trace.at_end else trace)
        if chosen and run.finished and scene.view.side == "weights":
            surface = fetch(survey, run, scene.view.weight_bounds)
    return Frame(scene, tuple(traces), surface, caught_up)


def _trace(run: Run, cursor: Cursor, worked: bool, fetch: Fetch) -> Trace:
    experiment = run.experiment
    if cursor.update or (worked and cursor.epoch):
        per_epoch = experiment.updates_per_epoch
        epoch, index = divmod(cursor.count(per_epoch) - 1, per_epoch)
        replayed = fetch(replay, experiment, epoch, tuple(run.weights[epoch]))
        if replayed is not None:
            update = _work_out(experiment, epoch, index, replayed) if worked else None
            return Trace(run, cursor, experiment.denoise(replayed.weights[index + 1]), update)
    return Trace(run, Cursor(cursor.epoch), experiment.denoise(run.weights[cursor.epoch]))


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
        experiments = experiments_of(scene)
        while not (frame := compose(scene, experiments, fetch)).complete:
            yield None
        frames.append(frame)
    yield frames


def frame_of(scene: Scene) -> Frame:
    return finish(frames_of([scene]))[0]
