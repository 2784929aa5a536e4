"""The changes that might mend each trouble. They are first guesses, which `trials` puts right."""

from dataclasses import dataclass, replace

import numpy as np

from ..costs import LogLikelihood
from ..data.features import EXTRA_FACTORS, needs_scaling
from ..i18n.language import Message
from ..runs.experiment import MAX_EPOCHS, MAX_RATE, MIN_RATE, Experiment, tidy_weights
from ..support.stability import least_curvature
from .optimum import separable
from .trend import has_momentum


@dataclass(frozen=True)
class Remedy:
    experiment: Experiment
    title: Message | None = None  # of what it changes beyond the rate, the options and the epochs


def unscaled(experiment: Experiment) -> bool:
    return not experiment.standardise and needs_scaling(experiment.data)


def _narrow_valley(experiment: Experiment) -> bool:
    """Whether standardising would make the flattest direction ten times as quick to descend."""
    plain, scaled = (replace(experiment, standardise=on) for on in (False, True))
    before, after = (each.safe_rate * least_curvature(each.design.X) for each in (plain, scaled))
    return not experiment.standardise and after > 10 * before


def defined_at_start(experiment: Experiment) -> bool:
    design, start = experiment.design, np.array(experiment.start)
    pulls = experiment.cost.error_term(design.y, design.X @ start)
    return bool(np.isfinite(experiment.cost_at(start)) and np.isfinite(pulls).all())


def at_rate(experiment: Experiment, rate: float) -> Experiment:
    return replace(experiment, rate=float(f"{np.clip(rate, MIN_RATE, MAX_RATE):.2g}"))


def lengthened(experiment: Experiment) -> Experiment:
    return replace(experiment, epochs=min(MAX_EPOCHS, experiment.epochs * 10))


def with_less_momentum(experiment: Experiment) -> Experiment | None:
    """An option lowered to its default, or else halfway to its least, if that slows the run."""
    for option in experiment.algorithm.options:
        halfway = float(f"{(option.default + option.least) / 2:.1g}")
        for value in (option.default, halfway, option.least):
            calmer = experiment.changed(**{option.name: value})
            if calmer.sgd.top_speed() < experiment.sgd.top_speed():
                return calmer
    return None


def _standardised(experiment: Experiment) -> Experiment:
    """From the same starting line, and at a rate that suits the new scale."""
    scaled = replace(experiment, standardise=True)
    start = scaled.design.from_data_units(np.array(experiment.start))
    # On incomes, a weight of 1 becomes 300,000, which no run would have the time to undo.
    start /= max(1.0, np.abs(start).max())
    rate = scaled.safe_rate
    if rate / 10 <= experiment.rate <= rate:
        rate = experiment.rate
    return replace(scaled, rate=rate, start=tidy_weights(start, 4))


def _another_problem(title: Message, experiment: Experiment) -> Remedy:
    """A scale or a rate that the old cost and features put up with can defeat the new ones."""
    if experiment.one_step:
        return Remedy(experiment, title)
    if unscaled(experiment):
        return Remedy(_standardised(experiment), Message("{fix}, standardised", fix=title))
    if experiment.rate > 2 * experiment.safe_rate:
        return Remedy(at_rate(experiment, experiment.safe_rate), title)
    return Remedy(experiment, title)


def nothing(_: Experiment) -> list[Remedy]:
    return []


def standardise(experiment: Experiment) -> list[Remedy]:
    if not (unscaled(experiment) or _narrow_valley(experiment)):
        return []
    scaled = _standardised(experiment)
    return [Remedy(scaled, Message("Standardise"))] if defined_at_start(scaled) else []


def go_further(experiment: Experiment) -> list[Remedy]:
    if unscaled(experiment):
        return standardise(experiment)
    if experiment.sgd.top_speed() < experiment.safe_rate / 30:
        return [Remedy(at_rate(experiment, experiment.safe_rate))]
    return run_longer(experiment)


def run_longer(experiment: Experiment) -> list[Remedy]:
    return [Remedy(lengthened(experiment))] if experiment.epochs < MAX_EPOCHS else []


def _lower_momentum(experiment: Experiment) -> list[Remedy]:
    calmer = with_less_momentum(experiment) if has_momentum(experiment) else None
    return [Remedy(calmer)] if calmer else []


def damp(experiment: Experiment) -> list[Remedy]:
    return _lower_momentum(experiment) + go_further(experiment)


def calm(experiment: Experiment) -> list[Remedy]:
    """Two remedies at most, the likelier first."""
    if experiment.cost.repairs:
        return repair_cost(experiment)  # calming the run alone would only uncover the flaw
    if experiment.cost.scale_free:
        # Only L2 can blow such a run up, and no rate would let it rest.
        return (drop_l2 if separable(experiment.design) else separate_or_soften)(experiment)
    rate, safe = experiment.rate, experiment.safe_rate
    slower = [Remedy(at_rate(experiment, safe if safe < rate / 1.5 else rate / 4))]
    if unscaled(experiment):
        return standardise(experiment) + (slower if rate > safe else _lower_momentum(experiment))
    if experiment.rate_limit is not None and rate > experiment.rate_limit:
        return slower  # less momentum would only lower the limit
    calmer = _lower_momentum(experiment)
    remedies = slower + calmer if rate > 2 * safe else calmer + slower
    return (standardise(experiment) + remedies)[:2]


def repair_cost(experiment: Experiment) -> list[Remedy]:
    return [
        _another_problem(title, replace(experiment, cost=cost))
        for title, cost in experiment.cost.repairs
    ]


def add_l2(experiment: Experiment) -> list[Remedy]:
    return [_another_problem(Message("Add L2"), replace(experiment, l2=0.01))]


def drop_l2(experiment: Experiment) -> list[Remedy]:
    return [_another_problem(Message("Turn L2 off"), replace(experiment, l2=0.0))]


def add_bias(experiment: Experiment) -> list[Remedy]:
    return [_another_problem(Message("Switch the bias on"), replace(experiment, bias=True))]


def add_curves(experiment: Experiment) -> list[Remedy]:
    curved = experiment.with_extras(tuple(EXTRA_FACTORS))
    return [_another_problem(Message("Add quadratic features"), curved)]


def separate_or_soften(experiment: Experiment) -> list[Remedy]:
    """For a cost that rests only when every point is right, on points that it cannot separate."""
    soften = _another_problem(Message("Use logistic"), replace(experiment, cost=LogLikelihood()))
    if not separable(
        replace(experiment.with_extras(tuple(EXTRA_FACTORS)), standardise=experiment.bias).design
    ):
        return [soften]
    (curves,) = add_curves(replace(experiment, l2=0.0))
    if experiment.l2:
        curves = replace(curves, title=Message("{fix} without L2", fix=curves.title))
    return [curves, soften]
