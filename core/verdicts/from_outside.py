"""This judges a run of users' code that has no cost we know, by its mistakes and its weights."""

import numpy as np

from ..i18n.language import Message
from ..runs.one_vs_rest import train_classes
from ..runs.replay import replay
from ..runs.run import Run, finish
from ..support.arrays import Floats, Indices
from .verdict import Kind, Verdict

_EXPLOSION = 1000  # times the first step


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
    steps = np.linalg.norm(np.diff(run.weights, axis=0), axis=1)
    moves = steps[steps > 0]
    exploding = len(moves) > 1 and steps[-1] > max(_EXPLOSION * moves[0], moves.max() / 2)
    if run.blew_up or exploding or (run.stopped_early and run.experiment.algorithm.descends):
        return Verdict(Kind.DIVERGED, Message("The weights blew up."), fault=True)
    if run.epochs == 0:
        return Verdict(Kind.SETTLED, Message("The class gave these weights in one step."))
    if steps[-1] <= 1e-12 * steps.max() and (cycling := cycles_within_epochs(run)):
        return cycling
    wrong = run.mistakes
    if run.experiment.classes_together:  # one line alone says nothing of which class wins
        wrong = finish(train_classes(run.experiment)).mistakes
    return _by_its_end(run, steps, wrong)


def _by_its_end(run: Run, steps: Floats, wrong: Indices) -> Verdict:
    late = max(2, run.epochs // 10)
    mistakes, count = wrong[-late - 1 :], int(wrong[-1])
    just_separated = count == 0 and wrong[:-1].all()
    if not mistakes.any() or just_separated or (count == 0 and steps[-1] == 0):
        since = int(np.flatnonzero(wrong).max(initial=-1)) + 1
        cause = Message("Every point has been right since epoch {epoch}.", epoch=since)
        return Verdict(Kind.SETTLED, cause)
    if run.stopped_early and run.epochs < (run.experiment.algorithm.own_epochs or 0) - 1:
        cause = Message("It stopped by its own rule, with {count} wrong.", count=count)
        return Verdict(Kind.SETTLED, cause)
    travel, gain = (
        steps[-late:].sum(),
        np.linalg.norm(run.weights[-1] - run.weights[-len(mistakes)]),
    )
    if steps[-1] == 0 or travel <= 1e-3 * np.linalg.norm(run.weights[-1] - run.weights[0]):
        cause = Message("The weights have all but stopped, with {count} wrong.", count=count)
        return Verdict(Kind.SETTLED, cause)
    if gain > 0.8 * travel:
        cause = Message(
            "The weights were still on their way at the end, with {count} wrong.", count=count
        )
        return Verdict(Kind.DESCENDING, cause)
    least, most = int(mistakes.min()), int(mistakes.max())
    cause = Message("The weights go to and fro, with {count} wrong.", count=count)
    if least < most:
        cause = Message(
            "The weights go to and fro, with between {least} and {most} wrong.",
            least=least,
            most=most,
        )
    return Verdict(Kind.CYCLING, cause)
