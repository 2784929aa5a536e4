"""The verdict on a finished run: its diagnosis, and the fixes that were seen to work."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

from ..i18n.language import Message, joined
from ..runs.confusion import Confusion
from ..runs.one_vs_rest import OneVsRest, weights_after
from ..runs.run import Run
from ..support.arrays import Indices
from .bound import is_one_point_perceptron, updates_until_rest
from .concerns import ignored_class, overfitting
from .diagnosis import diagnose
from .trials import Fix, tried

__all__ = ["KINDS", "Fix", "Verdict", "judge", "judge_classes"]

KINDS = {
    "settled": Message("Settled"),
    "descending": Message("Descending"),
    "cycling": Message("Cycling"),
    "growing": Message("Growing"),
    "diverged": Message("Diverged"),
    "failed": Message("Failed"),
}


@dataclass(frozen=True)
class Verdict:
    kind: str
    cause: Message
    fixes: tuple[Fix, ...] = ()
    fault: bool = False
    concern: Message | None = None  # in a word or two, where training went well and still failed

    @property
    def title(self) -> Message:
        return self.concern or KINDS[self.kind]

    @property
    def alarming(self) -> bool:
        return self.fault or self.concern is not None


def judge(run: Run, tested: bool = True) -> Iterator[Verdict | None]:
    """Unless `tested`, it says nothing of the held-out points."""
    verdict = yield from _of_training(run, tested)
    called = run.experiment.called_positive(run.experiment.denoise(run.weights[-1]))
    yield _with_predictions(verdict, run, called.astype(int))


def judge_classes(classes: OneVsRest, tested: bool = True) -> Iterator[tuple[Verdict, ...] | None]:
    """For each class its own run's verdict, unless another's has a fault that its own has not."""
    first, verdicts = classes.runs[0], []
    experiment = first.experiment
    for run, name in zip(classes.runs, experiment.data.class_names, strict=True):
        verdict = yield from _of_training(run, tested)
        cause = Message("{name} against the rest: {cause}", name=name, cause=verdict.cause)
        verdicts.append(replace(verdict, cause=cause))
    faulty = next((verdict for verdict in verdicts if verdict.fault), None)
    weights = weights_after(classes.runs, classes.epochs)
    called = experiment.highest_class(weights, experiment.design.X)
    yield tuple(
        _with_predictions(verdict if verdict.fault else faulty or verdict, first, called)
        for verdict in verdicts
    )


def _of_training(run: Run, tested: bool) -> Generator[None, None, Verdict]:
    diagnosis = diagnose(run)
    kind, cause = diagnosis.kind, diagnosis.cause
    if tested and not diagnosis.fault and (concern := (yield from overfitting(run))):
        return Verdict(kind, concern.cause, concern.fixes, concern=concern.title)
    fixes: list[Fix] = []
    for remedy in diagnosis.remedies(run.experiment):
        yield None
        fix = yield from tried(run, remedy)
        if fix and fix not in fixes:
            fixes.append(fix)
    if kind == "settled" and not run.mistakes[-1] and is_one_point_perceptron(run.experiment):
        cause = joined(cause, (yield from updates_until_rest(run)))
    return Verdict(kind, cause, tuple(fixes), diagnosis.fault)


def _with_predictions(verdict: Verdict, run: Run, called: Indices) -> Verdict:
    data = run.experiment.data
    concern = ignored_class(data, Confusion.of(data.classes, called, data.class_count))
    if concern is None or verdict.kind in ("diverged", "failed"):
        return verdict
    no_line = not (data.many_classes or run.experiment.denoise(run.weights[-1])[1:].any())
    if verdict.alarming or no_line:  # which is then the greater news
        return replace(verdict, cause=joined(verdict.cause, concern.cause))
    return replace(verdict, cause=joined(concern.cause, verdict.cause), concern=concern.title)
