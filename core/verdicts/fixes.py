"""The changes that might mend each trouble. They are first guesses, which `trials` puts right."""

from dataclasses import replace

import numpy as np

from ..data.features import extras_for, needs_scaling
from ..i18n.language import Message
from ..runs.cost_list import LOGISTIC
from ..runs.defaults import default_rate
from ..runs.experiment import MAX_EPOCHS, MAX_RATE, MIN_RATE, Experiment, tidy_weights
from ..support.stability import least_curvature
from .optimum import separable
from .trend import has_momentum, last_speed
from .verdict import Fix

_CALMER = (0.9, 0.5, 0.0)
_GENTLE_FALL = 10  # how many times a decaying rate may fall over a run, and still get somewhere


def work(experiment: Experiment) -> float:
    """Estimate its training time in small updates, not seconds, so that every machine agrees."""
    shuffling = 4 if experiment.shuffles or experiment.algorithm.named else 0
    per_epoch = experiment.updates_per_epoch + shuffling + len(experiment.data) / 100
    return experiment.last_epoch * per_epoch


def unscaled(experiment: Experiment) -> bool:
    return not experiment.standardise and needs_scaling(experiment.data)


def _narrow_valley(experiment: Experiment) -> bool:
    """Say whether standardising would make the flattest direction ten times as quick."""
    plain, scaled = (replace(experiment, standardise=on) for on in (False, True))
    before, after = (each.safe_rate * least_curvature(each.design.X) for each in (plain, scaled))
    return not experiment.standardise and after > 10 * before


def defined_at_start(experiment: Experiment) -> bool:
    start = experiment.initial_weights
    pulls = experiment.error_terms(start)
    return bool(np.isfinite(experiment.cost_at(start)) and np.isfinite(pulls).all())


def at_rate(experiment: Experiment, rate: float) -> Experiment:
    return replace(experiment, rate=float(f"{np.clip(rate, MIN_RATE, MAX_RATE):.2g}"))


def lengthened(experiment: Experiment) -> Experiment:
    return replace(experiment, epochs=min(MAX_EPOCHS, experiment.epochs * 10))


def with_less_momentum(experiment: Experiment) -> Experiment | None:
    """Lower β to the next of its usual values, if the run has any momentum."""
    if not has_momentum(experiment):
        return None
    return replace(experiment, beta=next(beta for beta in _CALMER if beta < experiment.beta))


def _standardised(experiment: Experiment) -> Experiment:
    """Standardise, at a rate that suits the new scale. One neuron starts from the same line."""
    scaled = replace(experiment, standardise=True)
    if experiment.hidden:
        return replace(scaled, rate=default_rate(scaled))
    start = scaled.design.from_data_units(np.array(experiment.start))
    # On incomes, a weight of 1 becomes 300,000, which no run would have the time to undo.
    start /= max(1.0, np.abs(start).max())
    rate = scaled.safe_rate
    if rate / 10 <= experiment.rate <= rate:
        rate = experiment.rate
    return replace(scaled, rate=rate, start=tidy_weights(start, 4))


def _another_problem(title: Message, experiment: Experiment) -> Fix:
    """Return a fix that changes the cost or features, with a scale and rate to suit them."""
    if experiment.one_step:
        return Fix(experiment, title)
    if unscaled(experiment):
        return Fix(_standardised(experiment), Message("{fix}, standardised", fix=title))
    if experiment.rate > 2 * experiment.safe_rate:
        return Fix(at_rate(experiment, experiment.safe_rate), title)
    return Fix(experiment, title)


def standardise(experiment: Experiment) -> list[Fix]:
    if not (unscaled(experiment) or _narrow_valley(experiment)):
        return []
    scaled = _standardised(experiment)
    return [Fix(scaled, Message("Standardise"))] if defined_at_start(scaled) else []


def has_stalled(experiment: Experiment) -> bool:
    """Say whether decay has brought the rate down to where it hardly moves the weights."""
    steep = experiment.decay * experiment.epochs > 2 * _GENTLE_FALL
    return steep and last_speed(experiment) < experiment.safe_rate / 30


def go_further(experiment: Experiment) -> list[Fix]:
    if unscaled(experiment):
        return standardise(experiment)
    if has_stalled(experiment):
        # Ten times the epochs would add next to nothing, so the rate must stay up for longer.
        return [Fix(replace(experiment, decay=float(f"{_GENTLE_FALL / experiment.epochs:.1g}")))]
    if last_speed(experiment) < experiment.safe_rate / 30:
        return [Fix(at_rate(experiment, experiment.safe_rate))]
    return run_longer(experiment)


def run_longer(experiment: Experiment) -> list[Fix]:
    return [Fix(lengthened(experiment))] if experiment.epochs < MAX_EPOCHS else []


def _lower_momentum(experiment: Experiment) -> list[Fix]:
    calmer = with_less_momentum(experiment)
    return [Fix(calmer)] if calmer else []


def for_swings(experiment: Experiment) -> list[Fix]:
    return _lower_momentum(experiment) + go_further(experiment)


def for_divergence(experiment: Experiment) -> list[Fix]:
    """Guess at two fixes at most for steps that are too long, the likelier first."""
    if experiment.cost.repairs:
        return repair_cost(experiment)  # calming the run alone would only uncover the flaw
    if experiment.cost.scale_free and experiment.problem.has_known_minimum:
        # Only L2 can blow such a run up, and no rate would let it rest.
        return (drop_l2 if separable(experiment.design) else separate_or_soften)(experiment)
    rate, safe = experiment.rate, experiment.safe_rate
    slower = [Fix(at_rate(experiment, safe if safe < rate / 1.5 else rate / 4))]
    if unscaled(experiment):
        return standardise(experiment) + (slower if rate > safe else _lower_momentum(experiment))
    if experiment.rate_limit is not None and rate > experiment.rate_limit:
        return slower  # less momentum would only lower the limit
    calmer = _lower_momentum(experiment)
    guesses = slower + calmer if rate > 2 * safe else calmer + slower
    return (standardise(experiment) + guesses)[:2]


def for_l2_divergence(experiment: Experiment) -> list[Fix]:
    if experiment.cost.repairs or experiment.cost.scale_free:
        return for_divergence(experiment)  # such a cost has a worse trouble than L2
    return for_divergence(experiment)[:1] + drop_l2(experiment)


def repair_cost(experiment: Experiment) -> list[Fix]:
    return [
        _another_problem(title, replace(experiment, cost=cost))
        for title, cost in experiment.cost.repairs
    ]


def add_l2(experiment: Experiment) -> list[Fix]:
    return [_another_problem(Message("Add L2"), replace(experiment, l2=0.01))]


def drop_l2(experiment: Experiment) -> list[Fix]:
    return [_another_problem(Message("Turn L2 off"), replace(experiment, l2=0.0))]


def add_bias(experiment: Experiment) -> list[Fix]:
    return [_another_problem(Message("Switch the bias on"), replace(experiment, bias=True))]


def add_curves(experiment: Experiment) -> list[Fix]:
    curved = experiment.with_extras(extras_for(experiment.data))
    return [_another_problem(Message("Add quadratic features"), curved)]


def separate_or_soften(experiment: Experiment) -> list[Fix]:
    """Guess at fixes for a cost that cannot rest until every point is right."""
    soften = _another_problem(Message("Use logistic"), replace(experiment, cost=LOGISTIC))
    if not separable(
        replace(
            experiment.with_extras(extras_for(experiment.data)), standardise=experiment.bias
        ).design
    ):
        return [soften]
    (curves,) = add_curves(replace(experiment, l2=0.0))
    if experiment.l2:
        curves = replace(curves, title=Message("{fix} without L2", fix=curves.title))
    return [curves, soften]
