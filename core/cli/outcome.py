"""How one experiment ended, with all its classes."""

from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import cached_property

from ..i18n.language import Message, joined
from ..runs.experiment import MIN_RATE, Experiment
from ..runs.one_vs_rest import train_classes
from ..runs.replay import changes_by_epoch, count_changes
from ..runs.run import Cursor, Run, finish, returned_by, train
from ..runs.settings import Number
from ..runs.sweep import value_of
from ..scenes.trace import Trace
from ..support.arrays import Indices
from ..verdicts.bound import about_bound, about_updates, bound_of, is_one_point_perceptron
from ..verdicts.concerns import ignored_class, overfitting
from ..verdicts.diagnosis import diagnose
from ..verdicts.from_outside import better_call
from ..verdicts.judging import about_class
from ..verdicts.no_minimum import needs_remedy, with_remedy
from ..verdicts.verdict import Kind, Verdict


@dataclass(frozen=True)
class Trained:
    trace: Trace
    runs: tuple[Run, ...]  # one, or one for each of more than two classes
    swept: Number | None = None  # the setting in which it differs from its neighbours

    @staticmethod
    def of(experiment: Experiment) -> "Trained":
        together = finish(train_classes(experiment)) if experiment.data.many_classes else None
        runs = together.runs if together else (finish(train(experiment)),)
        each = [Trace(run, Cursor(run.epochs), experiment.denoise(run.weights[-1])) for run in runs]
        classes, first = tuple(each) if together else (), each[0]
        trace = Trace(first.run, first.cursor, first.weights, together=together, classes=classes)
        return Trained(trace, runs)

    @staticmethod
    def at_a_rate_that_works(experiment: Experiment) -> "Trained":
        """Train at the course's rate, and at a lower one only where that diverges."""
        first = Trained.of(experiment)
        if first.worst.kind is not Kind.DIVERGED or not experiment.algorithm.descends:
            return first
        for rate in min(run.experiment.slower_rates for run in first.runs):
            slower = Trained.of(replace(experiment, rate=max(rate, MIN_RATE)))
            if not slower.worst.broke_down:
                return slower
        return first

    @property
    def cost_name(self) -> str:
        cost = self.trace.experiment.cost
        return cost.formula or cost.name

    @property
    def swept_value(self) -> float:
        assert self.swept is not None
        value: float = value_of(self.trace.experiment, self.swept.name)
        return value

    @property
    def name(self) -> str:
        experiment = self.trace.experiment
        name = experiment.algorithm.name if experiment.cost.only_measures else self.cost_name
        if not self.swept:
            return name
        return f"{name}, {self.swept.phrase(self.swept_value)}"

    @cached_property
    def verdicts(self) -> list[Verdict]:
        return [diagnose(run) for run in self.runs]

    @property
    def worst(self) -> Verdict:
        return min(self.verdicts, key=lambda verdict: list(Kind).index(verdict.kind))

    @property
    def updates(self) -> int | None:
        """Count those that changed w. Where a user's class failed, they cannot be redone."""
        if any(run.failure for run in self.runs) or not self.trace.has_weights:
            return None
        return sum(int(_changes(run).sum()) for run in self.runs)

    def about_its_call(self) -> list[Message]:
        """Say which other call would do better, or else what is odd about its ending."""
        said = []
        for run, verdict in zip(self.runs, self.verdicts, strict=True):
            if found := returned_by(better_call(run)):
                reason, other = found
                flag = [Message("Try {flag}.", flag=other.flag)] if other else []
                said.append(about_class(run, joined(reason, *flag)))
            elif not verdict.fault and (verdict.kind is Kind.STOPPED or run.observation.remark):
                said.append(about_class(run, verdict.cause))
        return said[:1] if self.trace.experiment.classes_together else said

    def remarks(self) -> list[Message]:
        """Say what the figures alone would hide."""
        if self.worst.broke_down:
            return []
        ignored = ignored_class(self.trace.experiment.data, self.trace.confusion())
        remarks = [ignored] if ignored else []
        for run, verdict in zip(self.runs, self.verdicts, strict=True):
            cause = None if verdict.fault else _advice(overfitting(run, verdict))
            if cause is None and needs_remedy(run, verdict):
                cause = _advice(with_remedy(run, verdict))
            if cause:
                remarks.append(about_class(run, cause))
            if is_one_point_perceptron(run.experiment):
                bound = about_bound(run.experiment, bound_of(run.experiment.design))
                said = joined(about_updates(_changes(run)), bound)
                remarks.append(about_class(run, said))
        return remarks


def _changes(run: Run) -> Indices:
    """Return how many of each epoch's updates moved the weights."""
    if (known := changes_by_epoch(run)) is not None:
        return known
    counting = count_changes(run.experiment, tuple(run.states[0]))
    return next(counts for counts in counting if len(counts) >= run.epochs)[: run.epochs]


def _advice(job: Generator[None, None, Verdict | None]) -> Message | None:
    """Finish a job of trials, and return its verdict's cause with the fixes that worked."""
    verdict = returned_by(job)
    if verdict is None or not verdict.fixes:
        return None
    fixes = Message("What helps: {fixes}.", fixes="; ".join(str(f.title) for f in verdict.fixes))
    return fixes if verdict.fault else joined(verdict.cause, fixes)
