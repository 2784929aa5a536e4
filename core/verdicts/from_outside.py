"""Verdicts on users' code that has no cost we know, from its mistakes and its weights."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from ..i18n.language import Message, joined, percent
from ..runs.observation import OtherCall
from ..runs.one_vs_rest import train_classes
from ..runs.replay import replay
from ..runs.run import Run, finish, result_of, train
from ..support.arrays import Floats, Indices
from .optimum import separable
from .verdict import Fix, Kind, Verdict

_EXPLOSION = 1000  # times the first step
_CLEAR_GAIN = 0.05  # the share of the points that another call must put right, at the least


def cycles_within_epochs(run: Run) -> Verdict | None:
    """Judge weights that rest at each epoch's end, if they still move in between."""
    experiment, last = run.experiment, run.epochs - 1
    if experiment.updates_per_epoch == 1 or last < 0 or not run.mistakes[-1]:
        return None
    path = finish(replay(experiment, last, tuple(run.states[last]))).states
    if np.ptp(experiment.mistakes_at(path[:, : experiment.weight_count])) == 0:
        return None
    cause = Message("The line moves within each epoch, and ends every one where it began.")
    return Verdict(Kind.CYCLING, cause)


def by_mistakes(run: Run) -> Verdict:
    verdict, last = _by_its_path(run), run.observation.at(run.epochs)
    remarks = [run.observation.remark] if run.observation.remark else []
    if last and (count := last.unlabelled(len(run.experiment.data))) and not verdict.broke_down:
        remarks.append(
            Message("Points for which its predict gives neither label: {count}.", count=count)
        )
    return replace(verdict, cause=joined(verdict.cause, *remarks))


def _by_its_path(run: Run) -> Verdict:
    experiment, wrong = run.experiment, run.mistakes
    if experiment.classes_together:  # one line alone says nothing of which class wins
        wrong = finish(train_classes(experiment)).mistakes
    count, steps = int(wrong[-1]), np.linalg.norm(np.diff(run.weights, axis=0), axis=1)
    if _goes_uphill(run, wrong):
        cause = Message(
            "It gets worse, and ends with {count} wrong. Check the sign of its update.", count=count
        )
        return Verdict(Kind.GROWING, cause, fault=True, concern=Message("Gets worse"))
    moves = steps[steps > 0]
    exploding = len(moves) > 1 and steps[-1] > max(_EXPLOSION * moves[0], moves.max() / 2)
    if run.blew_up or exploding or (run.stopped_early and experiment.algorithm.descends):
        return Verdict(Kind.DIVERGED, Message("The weights blew up."), fault=True)
    if run.epochs == 0:
        cause = Message("It gave its answer in one step, with {count} wrong.", count=count)
        return Verdict(Kind.SETTLED, cause)
    if run.observation.has_regions:
        return _by_predictions(run, wrong)
    if steps[-1] <= 1e-12 * steps.max() and (cycling := cycles_within_epochs(run)):
        return _stopped_itself(run, count) or cycling
    if count and not len(moves):
        return Verdict(Kind.STOPPED, Message("Its weights never moved."), fault=True)
    return _by_weights(run, steps, wrong)


def _late(run: Run) -> int:
    """Return the epoch from which a run's ending is judged."""
    return max(0, run.epochs - max(2, run.epochs // 10))


@np.errstate(all="ignore")
def _logistic_cost(run: Run, epoch: int) -> float:
    """Measure a line more finely than its mistakes do. What the class descends is unknown."""
    design = run.experiment.design
    return float(np.logaddexp(0, -design.y * design.scores(run.weights[epoch])).mean())


def _goes_uphill(run: Run, wrong: Indices) -> bool:
    """Say whether it heads steadily away from the labels, and does no better than one guess.

    Too high a rate also makes a run worse, but its steps swing to and fro.
    """
    data, late = run.experiment.data, _late(run)
    sizes = data.class_sizes if run.experiment.classes_together else None
    positives = int((run.experiment.design.y > 0).sum())
    guessed = len(data) - (max(positives, len(data) - positives) if sizes is None else sizes.max())
    if run.epochs < 2 or wrong[-1] < max(1, guessed):
        return False
    if run.observation.has_regions:
        return bool(wrong[late:].min() > max(wrong[0], guessed))
    path = run.weights[late:] / (np.abs(run.weights[late:]).max() or 1.0)
    travel = np.linalg.norm(np.diff(path, axis=0), axis=1).sum()
    steady = np.linalg.norm(path[-1] - path[0]) > 0.95 * travel
    first, before, last = (_logistic_cost(run, epoch) for epoch in (0, late, run.epochs))
    return bool(steady and last > max(before, 1.05 * first))


def _stopped_itself(run: Run, count: int) -> Verdict | None:
    experiment = run.experiment
    if not (run.stopped_early and run.epochs < (experiment.algorithm.own_epochs or 0) - 1):
        return None
    cause = Message("It stopped by its own rule, with {count} wrong.", count=count)
    if count and not experiment.classes_together and separable(experiment.design):
        cause = Message(
            "It stopped by its own rule, with {count} wrong, though a line separates the points.",
            count=count,
        )
    return Verdict(Kind.STOPPED, cause)


def _cannot_tell(count: int) -> Verdict:
    cause = Message(
        "It ended with {count} wrong. LossLab cannot tell whether more training would help.",
        count=count,
    )
    return Verdict(Kind.STOPPED, cause)


def _by_predictions(run: Run, wrong: Indices) -> Verdict:
    count = int(wrong[-1])
    if count == 0:
        return Verdict(Kind.SETTLED, Message("Every point is right at the end."))
    if stopped := _stopped_itself(run, count):
        return stopped
    if count < wrong[: _late(run) + 1].min():
        cause = Message("The mistakes were still falling at the end, to {count}.", count=count)
        return Verdict(Kind.DESCENDING, cause)
    return _cannot_tell(count)


def _by_weights(run: Run, steps: Floats, wrong: Indices) -> Verdict:
    late, count, weights = _late(run), int(wrong[-1]), run.weights
    just_separated = count == 0 and wrong[:-1].all()
    if not wrong[late:].any() or just_separated or (count == 0 and steps[-1] == 0):
        since = int(np.flatnonzero(wrong).max(initial=-1)) + 1
        cause = Message("Every point has been right since epoch {epoch}.", epoch=since)
        return Verdict(Kind.SETTLED, cause)
    travel, whole_way = steps[late:].sum(), np.linalg.norm(weights[-1] - weights[0])
    converged = 0 < steps[-1] < min(1e-3 * whole_way, steps[late] / 2)
    if not converged and (stopped := _stopped_itself(run, count)):
        return stopped
    if converged or steps[-1] == 0 or travel <= 1e-3 * whole_way:
        cause = Message("The weights have all but stopped, with {count} wrong.", count=count)
        return Verdict(Kind.SETTLED, cause)
    if np.linalg.norm(weights[-1] - weights[late]) > 0.8 * travel:
        if _logistic_cost(run, run.epochs) >= _logistic_cost(run, late):
            return _cannot_tell(count)
        cause = Message(
            "The weights were still on their way at the end, with {count} wrong.", count=count
        )
        return Verdict(Kind.DESCENDING, cause)
    least, most = int(wrong[late:].min()), int(wrong[late:].max())
    cause = Message("The weights go to and fro, with {count} wrong.", count=count)
    if least < most:
        cause = Message(
            "The weights go to and fro, with between {least} and {most} wrong.",
            least=least,
            most=most,
        )
    return Verdict(Kind.CYCLING, cause)


def better_call(run: Run) -> Generator[None, None, tuple[Message, OtherCall | None] | None]:
    """Try the other calls of a class, and say what one that does clearly better means.

    The call comes too, unless the news is that the class fails under it.
    """
    wrong, total = int(run.mistakes[-1]), len(run.experiment.data)
    if run.failure or wrong < _CLEAR_GAIN * total or run.experiment.classes_together:
        return None
    for other in run.observation.other_calls:
        trial = yield from result_of(train(replace(run.experiment, algorithm=other.algorithm)))
        if trial.failure and other.if_it_fails:
            return other.if_it_fails(trial.failure.message), None
        left = int(trial.mistakes[-1])
        sound = not (trial.failure or _by_its_path(trial).fault)
        if sound and left <= min(wrong / 2, wrong - _CLEAR_GAIN * total):
            return other.reason(percent(1 - left / total)), other
    return None


def with_better_call(run: Run, verdict: Verdict) -> Generator[None, None, Verdict | None]:
    if (found := (yield from better_call(run))) is None:
        return None
    reason, other = found
    fixes = (Fix(replace(run.experiment, algorithm=other.algorithm), other.title),) if other else ()
    return replace(verdict, cause=reason, fixes=fixes, concern=Message("Check the call"))
