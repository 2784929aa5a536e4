"""The updates inside an epoch, redone on demand so that no run has to store them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ..support.arrays import Floats, Indices
from ..support.shuffling import Shuffler
from .algorithm_list import Working
from .experiment import Experiment
from .run import Cursor, Run


@dataclass(frozen=True, eq=False)
class Replay:
    """The states of a redone stretch of training, with row u after u updates."""

    states: Floats


def replay(
    experiment: Experiment, epoch: int, state: tuple[float, ...], epochs: int = 1
) -> Iterator[Replay]:
    """Redo some epochs, from the whole `state` with which the first of them began."""
    count, end = epochs * experiment.updates_per_epoch, 1
    states = np.empty((count + 1, len(state)))
    states[0] = state
    for rows in experiment.algorithm.after_each_update(experiment, states[0], epoch, count):
        if len(rows):
            states[end : end + len(rows)], end = rows, end + len(rows)
        yield Replay(states[:end])


@lru_cache(maxsize=2)
def _order(experiment: Experiment, epoch: int) -> Indices:
    if not experiment.shuffles:
        return np.arange(len(experiment.data))
    return Shuffler(experiment.seed).order(len(experiment.data), epoch)


@dataclass(frozen=True, eq=False)
class Update:
    """One update, worked as a student would work it."""

    epoch: int  # this and `number` count from 1
    number: int
    batch: Indices
    rows: Floats
    labels: Floats
    scores: Floats
    errors: Floats
    importances: Floats  # c
    rate: float  # in this epoch
    working: Working
    terms: Floats  # c·r·x for each point; this and `shrinkage` times η if the working says so
    shrinkage: Floats  # −b·λ·w
    before: Floats
    after: Floats
    on_a_kink: bool  # rounding, not the rule, decided some error term


def work_out(experiment: Experiment, epoch: int, index: int, replayed: Replay) -> Update:
    """Lay out that update of an algorithm that declares its working."""
    assert experiment.algorithm.working is not None
    design, cost, size = experiment.design, experiment.cost, experiment.points_per_update
    problem, rate = experiment.problem, experiment.sgd.rate_in(epoch)
    batch = _order(experiment, epoch)[index * size : (index + 1) * size]
    raw = replayed.states[index : index + 2].reshape(2, -1, experiment.weight_count)
    before, after = ([*state] for state in experiment.denoise(raw))
    rows, labels = design.X[batch], design.y[batch]
    scores = design.scores(before[0], rows)
    with np.errstate(all="ignore"):
        errors = cost.error_term(labels, design.model.scores(rows, raw[0, 0])) + 0.0
        by_pencil = cost.error_term(
            labels, np.where(abs(abs(scores) - 1) < 1e-12, scores.round(), scores)
        )
        on_a_kink = not np.allclose(errors, by_pencil, atol=1e-6, equal_nan=True)
    working = experiment.algorithm.working(experiment.trainer, rate, before, after)
    factor = rate if working.times_rate else 1.0
    importances, slopes = problem.importance(labels), design.model.slopes(rows, before[0])
    return Update(
        epoch + 1,
        index + 1,
        batch,
        rows,
        labels,
        scores,
        errors,
        importances,
        rate,
        working,
        terms=factor * (importances * errors)[:, np.newaxis] * slopes + 0.0,
        shrinkage=factor * problem.shrinkage(len(batch), before[0]) + 0.0,
        before=before[0],
        after=after[0],
        on_a_kink=on_a_kink,
    )


def _rests_in_any_order(run: Run, epoch: int) -> bool:
    """Say whether every epoch from this one's state would be idle, given that this one was.

    In a shuffled mini-batch, pulls that cancel in one order need not cancel in the next.
    """
    experiment = run.experiment
    if not experiment.algorithm.understood or (run.states[epoch] != run.states[epoch + 1]).any():
        return False
    if not experiment.shuffles:
        return True
    w = run.weights[epoch]
    if experiment.points_per_update == 1 and not experiment.algorithm.memory:
        return True
    return not (experiment.problem.shrinkage(1, w).any() or experiment.error_terms(w).any())


def find_change(run: Run, cursor: Cursor, direction: int) -> Iterator[Cursor | None]:
    """Find the nearest cursor that way whose update moved the weights.

    With none left, it is the end of the run or its start.
    """
    per_epoch, d = run.experiment.updates_per_epoch, run.experiment.weight_count
    here = cursor.count(per_epoch)
    # The epoch that is still in training can be replayed too.
    epochs = min(run.epochs + (not run.finished), run.experiment.last_epoch)
    epoch = min(cursor.epoch, epochs - 1)
    while 0 <= epoch < epochs:
        for replayed in replay(run.experiment, epoch, tuple(run.states[epoch])):  # noqa: B007
            yield None
        moved = np.diff(replayed.states[:, :d], axis=0).any(axis=1)
        counts = epoch * per_epoch + 1 + np.flatnonzero(moved)
        beyond = counts[direction * counts > direction * here]
        if len(beyond):
            yield Cursor.after(int(beyond[0 if direction > 0 else -1]), per_epoch)
            return
        if moved.any() or epoch == run.epochs or not _rests_in_any_order(run, epoch):
            epoch += direction
        elif direction > 0:
            break
        else:
            differing = (run.states[:epoch] != run.states[epoch]).any(axis=1)
            epoch = int(np.flatnonzero(differing).max(initial=-1))
    yield Cursor(epochs if direction > 0 else 0)


def changes_by_epoch(run: Run) -> Indices | None:
    """Return what `count_changes` would give, where the run's own rows tell it."""
    if run.experiment.updates_per_epoch > 1 and run.epochs:
        return None
    return np.asarray(np.diff(run.weights, axis=0).any(axis=1), dtype=np.intp)


def count_changes(experiment: Experiment, start: tuple[float, ...]) -> Iterator[Indices]:
    """Count for each epoch so far how many of its updates moved the weights."""
    per_epoch, d = experiment.updates_per_epoch, experiment.weight_count
    counts, done, last = np.zeros(experiment.epochs, np.intp), 0, np.array(start)
    for rows in experiment.algorithm.after_each_update(
        experiment, last, 0, experiment.epochs * per_epoch
    ):
        if len(rows):
            path = np.vstack([last, rows])[:, :d]
            moved = np.flatnonzero((path[1:] != path[:-1]).any(axis=1))
            np.add.at(counts, (done + moved) // per_epoch, 1)
            done, last = done + len(rows), rows[-1]
        yield counts[: done // per_epoch]
