"""One run at the cursor: its weights, and how each point fares under them."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..runs.confusion import Confusion
from ..runs.experiment import Experiment
from ..runs.observation import NEITHER, Prediction, class_among, predicted_after
from ..runs.one_vs_rest import OneVsRest, deciding_observations
from ..runs.replay import Replay, Update
from ..runs.run import Cursor, Run
from ..support.arrays import Floats, Indices, Mask
from ..support.stability import probabilities
from ..verdicts.verdict import Verdict


class Standing(NamedTuple):
    """How some points fare under the current weights."""

    labels: Floats
    scores: Floats
    penalties: Floats
    errors: Floats
    importances: Floats  # c, by which both of those count

    @property
    def margins(self) -> Floats:
        return self.labels * self.scores + 0.0


class UpdatePath(NamedTuple):
    """The weights after every update, from the start of `epoch` towards the cursor."""

    epoch: int
    replay: Replay
    due: int  # how many updates lie between there and the cursor

    @property
    def ready(self) -> int:
        return min(self.due, len(self.replay.states) - 1)


@dataclass(frozen=True, eq=False)
class Trace:
    """One run at the cursor, or at its own end if that comes first.

    With more than two classes it is the chosen class's run, and its counts are those of them all.
    """

    run: Run
    cursor: Cursor
    weights: Floats
    update: Update | None = None
    verdict: Verdict | None = None
    update_path: UpdatePath | None = None
    changes: Indices | None = None  # for each epoch so far, how many updates moved the weights
    colour: int = 0
    threshold: float = 0.0
    turn: float = 0.0  # the degrees by which `weights` are turned from the run's own
    unturned: Floats | None = None
    together: OneVsRest | None = None
    classes: tuple["Trace", ...] = ()  # the run of each, where there are more than two

    @property
    def experiment(self) -> Experiment:
        return self.run.experiment

    @property
    def has_weights(self) -> bool:
        """Whether its weights mean anything. Otherwise its boundary is that of `prediction`."""
        return not self.run.observation.has_regions

    @property
    def prediction(self) -> Prediction | None:
        return self.run.observation.at(self.cursor.epoch)

    @property
    def counted(self) -> int:
        """Return how many of the epochs up to the cursor have had their changes counted."""
        return 0 if self.changes is None else min(len(self.changes), self.cursor.epoch)

    @property
    def whole(self) -> Run | OneVsRest:
        """The run that holds the counts of mistakes after each epoch."""
        return self.together or self.run

    @property
    def reached(self) -> int:
        """The last epoch that any class has been trained to."""
        return max(each.cursor.epoch for each in self.classes or (self,))

    @property
    def at_end(self) -> bool:
        return self.whole.finished and self.reached == self.whole.epochs

    @property
    def blown_up(self) -> bool:
        """Say whether the run diverges, and has by now got worse than it began."""
        return self.run.diverged and (self.at_end or not self.cost <= self.run.costs[0])

    @property
    def failed(self) -> bool:
        """Say whether a user's class has by now stopped the run with an error."""
        return any(each.run.failure and each.at_end for each in self.classes or (self,))

    @property
    def _as_recorded(self) -> bool:
        """Say whether the run's own figures for an epoch's end are those to show."""
        inside = any(each.cursor.update for each in self.classes or (self,))
        return not (inside or self.threshold or self.turn)

    @cached_property
    def class_weights(self) -> Floats:
        return np.array([each.weights for each in self.classes])

    def call(self, X: Floats) -> Indices:
        """Return the class that each row is given. With no weights, it is the nearest node's."""
        if not self.has_weights:
            design = self.experiment.design
            features = design.centre + design.spread * X[:, 1 : 1 + len(design.centre)]
            spots = np.column_stack([features, np.zeros(len(X))])[:, :2]
            return class_among([each._calls_at(spots) for each in self.classes or (self,)])
        if self.classes:
            return self.experiment.highest_class(self.class_weights, X)
        return self.experiment.called_positive(self.weights, X, self.threshold).astype(np.intp)

    def _calls_at(self, spots: Floats) -> Indices:
        assert self.prediction and self.prediction.grid
        return self.run.observation.as_calls(self.prediction.grid.at(spots))

    def probability(self, x: Floats, of: int) -> float | None:
        """Return the probability that the row x is of that class, where the cost gives one."""
        odds = self.experiment.cost.log_odds
        if not odds:
            return None
        weights = self.class_weights if self.classes else self.weights
        scores = self.experiment.model.scores(x[np.newaxis], weights)[..., 0]
        if not self.classes:
            scores = np.array([-scores, scores])
        return float(probabilities(odds * scores)[of])

    @cached_property
    def called(self) -> Indices:
        design = self.experiment.design
        return self._called(design.X, design.classes, slice(len(design.X)))

    @cached_property
    def held_called(self) -> Indices:
        design = self.experiment.design
        return self._called(design.held_X, design.held_classes, slice(len(design.X), None))

    def _called(self, X: Floats, classes: Indices, part: slice) -> Indices:
        """Go by a user's own predict where it was recorded. An answer that is no label is wrong."""
        seen = deciding_observations([each.run for each in self.classes or (self,)])
        applies = seen and (self._as_recorded or not self.has_weights)
        if applies and (called := predicted_after(seen, self.reached)) is not None:
            wrong = (classes + 1) % self.experiment.data.class_count
            return np.where(called[part] == NEITHER, wrong, called[part])
        return self.call(X)

    @property
    def wrong(self) -> Mask:
        return np.not_equal(self.called, self.experiment.design.classes)

    @property
    def held_wrong(self) -> Mask:
        return np.not_equal(self.held_called, self.experiment.design.held_classes)

    def confusion(self, held_out: bool = False) -> Confusion:
        design, count = self.experiment.design, self.experiment.data.class_count
        if held_out:
            return Confusion.of(design.held_classes, self.held_called, count)
        return Confusion.of(design.classes, self.called, count)

    @cached_property
    def mistakes(self) -> int:
        return int(self.whole.mistakes[self.reached] if self._as_recorded else self.wrong.sum())

    @cached_property
    def held_mistakes(self) -> int:
        recorded = self.whole.held_mistakes[self.reached]
        return int(recorded if self._as_recorded else self.held_wrong.sum())

    @property
    def accuracy(self) -> float:
        return 1 - self.mistakes / len(self.experiment.data)

    @property
    def held_accuracy(self) -> float:
        return 1 - self.held_mistakes / self.experiment.data.held_count

    @cached_property
    def cost(self) -> float:
        if self.cursor.update or self.turn:
            return float(self.experiment.cost_at(self.weights))
        return float(self.run.costs[self.cursor.epoch])

    @cached_property
    def held_cost(self) -> float:
        if self.cursor.update or self.turn:
            return float(self.experiment.held_cost_at(self.weights))
        return float(self.run.held_costs[self.cursor.epoch])

    @property
    def norm(self) -> float:
        return math.hypot(*self.weights)

    def standing(self, rows: Indices) -> Standing:
        design, cost = self.experiment.design, self.experiment.cost
        labels, scores = design.y[rows], design.scores(self.weights, design.X[rows])
        penalties, errors = cost.penalty(labels, scores), cost.error_term(labels, scores) + 0.0
        return Standing(
            labels, scores, penalties, errors, self.experiment.problem.importance(labels)
        )

    def weights_at(self, epochs: Indices) -> Floats:
        return self.experiment.denoise(self.run.weights[epochs])
