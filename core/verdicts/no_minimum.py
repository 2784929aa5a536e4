"""Verdicts on a run whose minimum is not known, such as a network's.

They state only what the run shows. A cause that it cannot show, such as too few units, is named
only after a trial has changed that one thing, and has at least halved the mistakes.
"""

from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from ..i18n.language import Message, Precise, joined
from ..models import HiddenLayer
from ..plumbing.limits import MAX_SEED
from ..runs.experiment import MAX_UNITS, Experiment
from ..runs.run import Run, result_of, train
from . import fixes, trend
from .verdict import Fix, Kind, Verdict

_POOR = 0.05  # the share of mistakes from which a network's result needs explaining
_OTHER_SEEDS = 3
_MOST_WORK = 300_000  # for all of one run's trials, in the units of `fixes.work`


def by_trend(run: Run) -> Verdict:
    """Judge a run by how its cost moved at the end."""
    experiment, cost = run.experiment, Precise(float(run.costs[-1]), 4)
    if run.epochs < trend.TOO_SHORT_TO_TELL:
        return Verdict(Kind.DESCENDING, Message("The run is too short to tell how it will end."))
    falling = trend.keeps_falling(run) and not trend.hardly_changes(run)
    exact = experiment.updates_per_epoch == 1 and experiment.cost.smooth
    if exact and not (falling or trend.has_momentum(experiment)) and trend.zigzags(run):
        cause = Message(
            "Rate {rate} is too high: each step undoes the one before.", rate=experiment.last_rate
        )
        if _is_poor(run):  # `with_remedy` then looks further than the rate
            return Verdict(Kind.CYCLING, cause, fault=True)
        return Verdict(Kind.CYCLING, cause, fixes.for_divergence)
    if falling:
        cause = Message("The cost was still on its way down when the epochs ran out.")
        return Verdict(Kind.DESCENDING, cause)
    if trend.hardly_changes(run) and not trend.bounces(run):
        return Verdict(Kind.SETTLED, Message("The cost has levelled off near {cost}.", cost=cost))
    cause = Message("The weights still move, and the cost is not falling steadily.")
    return Verdict(Kind.CYCLING, cause)


def _is_poor(run: Run) -> bool:
    return bool(run.mistakes[-1] >= _POOR * len(run.experiment.data))


def with_fault_of_units(run: Run, verdict: Verdict) -> Verdict:
    """Put what is plainly wrong with a poor network's hidden units in place of the cause."""
    model = run.experiment.model
    if not (isinstance(model, HiddenLayer) and _is_poor(run)):
        return verdict
    if (found := _fault_of_units(run, model)) is None:
        return verdict
    concern, cause = found
    return Verdict(verdict.kind, cause, fault=True, concern=concern)


def _fault_of_units(run: Run, model: HiddenLayer) -> tuple[Message, Message] | None:
    """Return the fault's name and its explanation."""
    X, ends = run.experiment.design.X, run.experiment.denoise(run.weights[[0, -1]])
    v, U = model.layers(ends)
    if not (v[:, 1:].any() or U.any()):
        return Message("Zero start"), Message(
            "From a start of 0 each unit gives 0 and gets no error back, so none of them moves."
        )
    if model.activation == "identity":
        return Message("Still a line"), Message(
            "With the identity, the units only add up to another straight line."
        )
    dead = int((~model.hidden(X, ends[-1]).any(axis=0)).sum())
    if dead and model.activation == "relu" and not run.experiment.one_step:
        return Message("Dead units"), Message(
            "Dead ReLUs: {dead} of {units}. Each is 0 at every point, so no error reaches it.",
            dead=dead,
            units=model.units,
        )
    for first, second in combinations(range(model.units), 2):
        if np.allclose(U[:, first], U[:, second]) and np.allclose(*v.T[[1 + first, 1 + second]]):
            return Message("Twin units"), Message(
                "Units {first} and {second} started equal, so they stay equal and act as one.",
                first=first + 1,
                second=second + 1,
            )
    return None


class _Remedy(NamedTuple):
    """A change to try, with what it shows of the run if it works and those before it did not."""

    fix: Fix
    concern: Message | None = None
    finding: Message | None = None


def _remedies(run: Run, verdict: Verdict) -> Iterator[_Remedy]:
    """Yield the changes that might mend a poor network, the least drastic first."""
    experiment = run.experiment
    if experiment.activation == "identity":
        yield _Remedy(Fix(replace(experiment, activation="tanh"), Message("Use tanh")))
    if experiment.start and not experiment.draws_start:
        random = replace(experiment, start=())
        if verdict.fault and verdict.concern:
            yield _Remedy(Fix(random, Message("Use a random start")))
        experiment = random
    if not (experiment.one_step or verdict.concern):
        yield from _remedies_of_training(run, verdict)
    stuck = Message("It is stuck: the same network does better from another start.")
    for step in range(1, 1 + _OTHER_SEEDS):
        seed = (experiment.seed + step) % MAX_SEED
        fix = Fix(replace(experiment, seed=seed), Message("Use seed {seed}", seed=str(seed)))
        yield _Remedy(fix) if experiment.one_step else _Remedy(fix, Message("Stuck"), stuck)
    too_few = Message("{count} other seeds do not mend it, but more units do.", count=_OTHER_SEEDS)
    for units in range((experiment.hidden or 0) + 1, MAX_UNITS + 1):
        fix = Fix(replace(experiment, hidden=units), Message("Use {count} units", count=units))
        yield _Remedy(fix, Message("Too few units"), too_few)


def _remedies_of_training(run: Run, verdict: Verdict) -> Iterator[_Remedy]:
    """Yield changes to the scale, rate, regularisation and epochs, which keep the start."""
    experiment = run.experiment
    if fixes.unscaled(experiment):
        yield from map(_Remedy, fixes.standardise(experiment))
    for factor in (0.3, 0.1) if verdict.kind is Kind.CYCLING or trend.zigzags(run) else (3, 30):
        other = fixes.at_rate(experiment, experiment.rate * factor)
        if factor < 1 or trend.last_speed(other) <= experiment.safe_rate:
            fix = Fix(other, Message("Use rate {rate}", rate=other.rate))
            yield _Remedy(fix, None, Message("The rate is too high.") if factor < 1 else None)
    if experiment.l2:
        yield _Remedy(Fix(replace(experiment, l2=0.0), Message("Turn L2 off")))
    if verdict.kind is Kind.DESCENDING:
        longer = fixes.lengthened(experiment)
        yield _Remedy(Fix(longer, Message("Run {epochs} epochs", epochs=longer.epochs)))


def needs_remedy(run: Run, verdict: Verdict) -> bool:
    """Say whether it is a network's poor result, for which the verdict has no guess of its own."""
    return bool(run.experiment.hidden) and _is_poor(run) and not (verdict.guess or run.failure)


def with_remedy(run: Run, verdict: Verdict) -> Generator[None, None, Verdict]:
    """Train the remedies in turn, and add to the verdict the first that halves the mistakes."""
    left, tried_all = float(_MOST_WORK), True
    for fix, concern, finding in _remedies(run, verdict):
        if fixes.work(fix.experiment) > left:
            tried_all = False
            continue
        left -= fixes.work(fix.experiment)
        if (yield from _halves_mistakes(run, fix.experiment)):
            if finding and tried_all and not verdict.fault:
                verdict = replace(verdict, cause=joined(verdict.cause, finding), concern=concern)
            return replace(verdict, fixes=(fix,))
    return verdict


def _halves_mistakes(run: Run, changed: Experiment) -> Generator[None, None, bool]:
    trial = yield from result_of(train(changed))
    sound = not (trial.failure or trial.diverged)
    return sound and bool(2 * trial.mistakes[-1] <= run.mistakes[-1])
