"""Turning a guess into a fix: train it, adjust it until it works, and name what it changes."""

from collections.abc import Generator
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from ..data.dataset import Dataset
from ..i18n.language import Message
from ..runs.experiment import MAX_RATE, NUMBERS, Experiment
from ..runs.run import Run, result_of, train
from ..support.arrays import Floats
from . import trend
from .diagnosis import diagnose
from .fixes import at_rate, lengthened, with_less_momentum, work
from .verdict import NUMBERS_ALONE, Fix, Kind

_WORK_PER_TRIAL = 250_000
_WORK_PER_GUESS = 500_000
_MOST_TRIALS = 8
_MOST_POINTS = 2000


class _Trial(Enum):
    MENDED = auto()
    TOO_FAST = auto()
    TOO_SLOW = auto()
    HOPELESS = auto()


def tried(run: Run, guess: Fix) -> Generator[None, None, Fix | None]:
    """Return the guess at settings that work, or None if a few trials find none."""
    old, new = run.experiment, guess.experiment
    if new == lengthened(old) and not affordable(new):
        # A shorter trial would only repeat the run, so its own trend must vouch for this.
        return _named(old, new, guess) if trend.keeps_falling(run) else None
    slowed = new.rate < old.rate and new.standardise == old.standardise
    too_slow, too_fast, spent = 0.0, old.rate if slowed else 30 * new.rate, 0.0
    for _ in range(_MOST_TRIALS):
        trial = _cut_down(new)
        spent += work(trial)
        if spent > _WORK_PER_GUESS:
            break
        ending = yield from _try(run, new, trial)
        if ending is _Trial.MENDED:
            return _named(old, new, guess)
        if ending is _Trial.HOPELESS:
            break
        if ending is _Trial.TOO_SLOW:
            too_slow = new.rate
        elif new.rate <= new.safe_rate and (calmer := with_less_momentum(new)):
            new, too_slow = calmer, 0.0
            continue
        else:
            too_fast = new.rate
        if not too_slow:
            new = at_rate(new, new.rate / 4)
        elif too_fast > 4 * too_slow and not new.cost.scale_free:
            new = at_rate(new, np.sqrt(too_slow * too_fast))
        elif new.epochs < lengthened(new).epochs and affordable(lengthened(new)):
            # No rate is both stable and quick enough.
            new, too_slow, too_fast = replace(lengthened(new), rate=too_slow), 0.0, too_slow
        else:
            break
    return None


def _try(run: Run, new: Experiment, trial: Experiment) -> Generator[None, None, _Trial]:
    after = yield from result_of(train(trial))
    verdict = diagnose(after)
    yield None
    # A sample's limit is not quite that of all the points.
    over_limit = new.rate_limit is not None and new.last_rate >= new.rate_limit
    sound = not (verdict.fault or verdict.kind is Kind.CYCLING or over_limit)
    if sound and _no_worse(run, new, after.weights[-1]):
        return _Trial.MENDED
    rate_is_idle = new.cost.scale_free and new.model.linear
    if new.one_step or (verdict.fault and (rate_is_idle or verdict.kind is Kind.GROWING)):
        return _Trial.HOPELESS  # no rate changes these
    # A run that settled and is still the worse has too much noise.
    if verdict.fault or verdict.kind is Kind.SETTLED or over_limit:
        return _Trial.TOO_FAST
    return _Trial.TOO_SLOW


def _no_worse(run: Run, new: Experiment, w: Floats) -> bool:
    """Say whether `w` does as well as the run's last boundary, both by the new cost."""
    old, before = run.experiment, run.weights[-1]
    if new.hidden:  # its weights cannot be carried over to other features
        return run.diverged or bool(new.mistakes_at(w) <= run.mistakes[-1])
    if new.standardise != old.standardise:
        before = replace(old, standardise=True).design.from_data_units(before)
    before = np.array(old.weights_for(new.extras, before.tolist()))
    bar, saved = new.cost_at(before), run.mistakes[-1] - new.mistakes_at(w)
    cheaper = new.cost_at(w) <= bar + 1e-9 * abs(bar)
    if new.cost != old.cost:
        # Weights that a flawed cost has blown up can flatter a line under any other.
        return bool(cheaper or saved >= 0)
    if new.extras != old.extras:
        return bool(cheaper and saved > 0)
    # Smaller weights lower a scale-free cost with no better a line.
    return bool(cheaper and (saved >= 0 or not new.cost.scale_free))


def affordable(experiment: Experiment) -> bool:
    """Say whether it can be trained in full, just to see how it ends."""
    return work(experiment) <= _WORK_PER_TRIAL


def _cut_down(experiment: Experiment) -> Experiment:
    """Return the experiment, or else a likeness of it with fewer points and then fewer epochs."""
    if not affordable(experiment) and len(experiment.data) > _MOST_POINTS:
        experiment = _on_a_sample(experiment)
    if affordable(experiment):
        return experiment
    # Short enough to leave room for a few trials.
    share = _WORK_PER_GUESS / 5 / work(experiment)
    return replace(experiment, epochs=int(experiment.epochs * share))


def _on_a_sample(experiment: Experiment) -> Experiment:
    """Return the experiment on a stratified sample, at a rate that keeps its steps' length."""
    X, y = experiment.design.X, experiment.design.y
    classes = (np.flatnonzero(y == label) for label in (-1, 1))
    stride = -(-len(y) // _MOST_POINTS)
    rows = np.sort(np.concatenate([each[::stride] for each in classes]))
    names = experiment.data.axis_names
    data = Dataset("", X[rows, 1 : 1 + len(names)], y[rows], names)
    sample = replace(experiment, data=data, standardise=False)
    return replace(
        sample,
        rate=min(MAX_RATE, sample.rate * experiment.points_per_update / sample.points_per_update),
    )


def _named(old: Experiment, new: Experiment, guess: Fix) -> Fix:
    title = None if guess.title == NUMBERS_ALONE else guess.title
    rate, epochs = new.rate, new.epochs
    # A rate in other units cannot be compared with the old one.
    if rate != old.rate and new.standardise == old.standardise:
        alone = Message("Use rate {rate}", rate=rate)
        title = Message("{fix} at rate {rate}", fix=title, rate=rate) if title else alone
    for name in ("decay", *new.particular_values):
        symbol, value = NUMBERS[name].symbol, getattr(new, name)
        if value != getattr(old, name):
            alone = Message("Use {symbol} = {value}", symbol=symbol, value=value)
            added = Message("{fix} with {symbol} = {value}", fix=title, symbol=symbol, value=value)
            title = added if title else alone
    alone = Message("Run {epochs} epochs", epochs=epochs)
    if title and epochs != old.epochs:
        title = Message("{fix} for {epochs} epochs", fix=title, epochs=epochs)
    return Fix(new, title or alone)
