"""How one experiment ended, with all its classes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..i18n.language import Message, Precise, joined
from ..runs.experiment import Experiment
from ..runs.one_vs_rest import train_classes
from ..runs.replay import changes_by_epoch, count_changes
from ..runs.run import Cursor, Run, finish, train
from ..scenes.trace import Trace
from ..support.arrays import Indices
from ..verdicts.bound import is_one_point_perceptron, update_bound
from ..verdicts.concerns import ignored_class, overfitting
from ..verdicts.diagnosis import Diagnosis, diagnose

_WORST_FIRST = ("failed", "diverged", "cycling", "growing", "descending", "settled")


@dataclass(frozen=True)
class Outcome:
    trace: Trace
    runs: tuple[Run, ...]  # one, or one for each of more than two classes

    @staticmethod
    def of(experiment: Experiment) -> "Outcome":
        together = finish(train_classes(experiment)) if experiment.data.many_classes else None
        runs = together.runs if together else (finish(train(experiment)),)
        each = [Trace(run, Cursor(run.epochs), experiment.denoise(run.weights[-1])) for run in runs]
        classes, first = tuple(each) if together else (), each[0]
        trace = Trace(first.run, first.cursor, first.weights, together=together, classes=classes)
        return Outcome(trace, runs)

    @property
    def name(self) -> str:
        cost = self.trace.experiment.cost
        return cost.formula or cost.name

    @cached_property
    def diagnoses(self) -> list[Diagnosis]:
        return [diagnose(run) for run in self.runs]

    @property
    def verdict(self) -> str:
        """Of the class that fared worst."""
        return min((each.kind for each in self.diagnoses), key=_WORST_FIRST.index)

    @property
    def updates(self) -> int | None:
        """Those that changed w. Where a user's class has failed, they cannot be gone over again."""
        if any(run.failure for run in self.runs):
            return None
        return sum(int(_changes(run).sum()) for run in self.runs)

    def about(self, run: Run, cause: Message) -> Message:
        if len(self.runs) == 1:
            return cause
        name = run.experiment.data.class_names[run.experiment.target]
        return Message("{name} against the rest: {cause}", name=name, cause=cause)

    def remarks(self) -> list[Message]:
        """What the figures alone would hide."""
        if self.verdict in ("failed", "diverged"):
            return []
        ignored = ignored_class(self.trace.experiment.data, self.trace.confusion())
        remarks = [ignored.cause] if ignored else []
        for run, diagnosis in zip(self.runs, self.diagnoses, strict=True):
            if not diagnosis.fault and (cause := _overfitting(run)):
                remarks.append(self.about(run, cause))
            if is_one_point_perceptron(run.experiment):
                remarks.append(self.about(run, joined(_updates(run), _bound(run.experiment))))
        return remarks


def _changes(run: Run) -> Indices:
    """How many of each epoch's updates moved the weights."""
    if (known := changes_by_epoch(run)) is not None:
        return known
    counting = count_changes(run.experiment, tuple(run.states[0]))
    return next(counts for counts in counting if len(counts) >= run.epochs)[: run.epochs]


def _overfitting(run: Run) -> Message | None:
    job = overfitting(run)
    try:
        while True:
            next(job)
    except StopIteration as end:
        concern = end.value
    if concern is None:
        return None
    fixes = "; ".join(str(fix.title) for fix in concern.fixes)
    return joined(concern.cause, Message("What helps: {fixes}.", fixes=fixes))


def _updates(run: Run) -> Message:
    counts = _changes(run)
    if not counts.any():
        return Message("No update changed w.")
    return Message(
        "Updates that changed w: {count}, the last in epoch {epoch}.",
        count=int(counts.sum()),
        epoch=int(np.flatnonzero(counts)[-1]) + 1,
    )


def _bound(experiment: Experiment) -> Message:
    if any(experiment.start):
        return Message("The bound (R/γ)²: – (it needs a start of 0).")
    if (bound := update_bound(experiment.design)) is None:
        return Message("The bound (R/γ)²: – (no line was found that separates the points).")
    return Message("The bound (R/γ)² is {bound}.", bound=Precise(bound, 4))
