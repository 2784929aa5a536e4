"""Judging a finished run in full: its diagnosis, its concerns, and the fixes that work."""

from collections.abc import Generator, Iterator
from dataclasses import replace

from ..i18n.language import Message, joined
from ..runs.confusion import Confusion
from ..runs.observation import predicted_after
from ..runs.one_vs_rest import OneVsRest, deciding_observations, weights_after
from ..runs.run import Run
from ..support.arrays import Indices
from .bound import is_one_point_perceptron, updates_until_rest
from .concerns import ignored_class, overfitting
from .diagnosis import diagnose
from .from_outside import with_better_call
from .no_minimum import needs_remedy, with_remedy
from .trials import tried
from .verdict import Fix, Kind, Verdict


def judge_training(run: Run, tested: bool) -> Iterator[Verdict | None]:
    """Judge all but the predictions, which depend on the threshold.

    Unless `tested`, it says nothing of the held-out points.
    """
    verdict = yield from _of_training(run, tested)
    yield verdict


def judge_classes(classes: OneVsRest, tested: bool = True) -> Iterator[tuple[Verdict, ...] | None]:
    """Each class gets its own run's verdict, unless another's has a fault and its own has none."""
    first, verdicts = classes.runs[0], []
    experiment = first.experiment
    for run in classes.runs:
        verdict = yield from _of_training(run, tested)
        verdicts.append(replace(verdict, cause=about_class(run, verdict.cause)))
    faulty = next((verdict for verdict in verdicts if verdict.fault), None)
    weights, seen = weights_after(classes.runs, classes.epochs), deciding_observations(classes.runs)
    called = experiment.highest_class(weights, experiment.design.X)
    if seen and (predicted := predicted_after(seen, classes.epochs)) is not None:
        called = predicted[: len(called)].clip(0)
    yield tuple(
        with_predictions(verdict if verdict.fault else faulty or verdict, first, called)
        for verdict in verdicts
    )


def about_class(run: Run, cause: Message) -> Message:
    """Say which class it is about, where there are more than two."""
    data = run.experiment.data
    if not data.many_classes or run.experiment.classes_together:
        return cause
    name = data.class_names[run.experiment.target]
    return Message("{name} against the rest: {cause}", name=name, cause=cause)


def _of_training(run: Run, tested: bool) -> Generator[None, None, Verdict]:
    verdict = diagnose(run)
    if miscalled := (yield from with_better_call(run, verdict)):
        return miscalled
    if tested and not verdict.fault and (overfit := (yield from overfitting(run, verdict))):
        return overfit
    if needs_remedy(run, verdict):
        return (yield from with_remedy(run, verdict))
    fixes: list[Fix] = []
    for guess in verdict.guesses(run.experiment):
        yield None
        fix = yield from tried(run, guess)
        if fix and fix not in fixes:
            fixes.append(fix)
    rested = verdict.kind is Kind.SETTLED and not run.mistakes[-1]
    if rested and is_one_point_perceptron(run.experiment):
        cause = joined(verdict.cause, (yield from updates_until_rest(run)))
        verdict = replace(verdict, cause=cause)
    return replace(verdict, fixes=tuple(fixes))


def with_predictions(verdict: Verdict, run: Run, called: Indices) -> Verdict:
    """Add to the verdict that a class is ignored, if the points are given these classes."""
    data = run.experiment.data
    ignored = ignored_class(data, Confusion.of(data.classes, called, data.class_count))
    if ignored is None or verdict.broke_down:
        return verdict
    weights = run.experiment.denoise(run.weights[-1])[~run.experiment.problem.biases]
    no_line = not (data.many_classes or weights.any() or run.observation.has_regions)
    if verdict.alarming or no_line:  # which is then the greater news
        return replace(verdict, cause=joined(verdict.cause, ignored))
    return replace(verdict, cause=joined(ignored, verdict.cause), concern=Message("Misses a class"))
