"""How a finished run ended and why, judged from the run and the data, with no more training."""

from dataclasses import replace

import numpy as np

from ..data.features import extras_for
from ..i18n.language import Message, Precise, joined
from ..runs.experiment import Experiment
from ..runs.run import Run
from ..support import descent
from . import fixes, no_minimum, trend
from .fixes import unscaled
from .from_outside import by_mistakes, cycles_within_epochs
from .optimum import (
    FAR,
    Minimum,
    best_fit,
    falls_for_ever,
    find_lowest,
    find_minimum,
    inseparable,
    pulls_at,
    pulls_for_ever,
    separable,
)
from .solution import judge_solution
from .verdict import Kind, Verdict

_TINY_SCORE = 0.1


def diagnose(run: Run) -> Verdict:
    """Return the verdict of the first rule that matches."""
    experiment, design = run.experiment, run.experiment.design
    if run.failure:
        return Verdict(Kind.FAILED, run.failure.message, fault=True)
    if experiment.algorithm.calls_library:
        return judge_solution(run)
    # An algorithm that subtracts a textbook's gradient makes no mistake, unless the run says so.
    subtracted = experiment.cost.uphill and not experiment.algorithm.descends
    if not experiment.knows_its_cost or (subtracted and 2 * run.mistakes[-1] < len(design.y)):
        return by_mistakes(run)
    if not experiment.algorithm.understood:
        return _seen_from_outside(run)
    if experiment.one_step and experiment.hidden:
        cause = Message("The pseudo-inverse solves the output neuron. The units stay as drawn.")
        return no_minimum.with_fault_of_units(run, Verdict(Kind.SETTLED, cause))
    if experiment.one_step:
        return _settled(run, Message("The pseudo-inverse jumps straight to the minimum."))
    w = experiment.denoise(run.weights[-1])
    if experiment.decay and (recovering := _recovering(run)):
        return recovering
    if descent.has_diverged(experiment.sgd, experiment.problem, run.weights):
        return _diverged(run)
    if not (experiment.problem.regularised or experiment.error_terms(run.weights[-1]).any()):
        return no_minimum.with_fault_of_units(run, _unpulled(run))
    if not experiment.problem.has_known_minimum:
        return _with_no_known_minimum(run)
    if falls_for_ever(experiment, w) or (experiment.cost.flaw and not experiment.cost.repairs):
        return _growing(run)
    if experiment.cost.scale_free:
        return _explaining_tiny_cost(run, _unsettled_perceptron(run))
    lowest = find_lowest(experiment, w)
    if lowest and lowest.finite:
        return _beside(run, lowest)
    if pulls_for_ever(experiment):
        return _growing(run)
    return _beside(run, lowest) if lowest else _under_way(run, 0.0) or _cycling(run)


def _with_no_known_minimum(run: Run) -> Verdict:
    experiment = run.experiment
    if experiment.cost.flaw:
        kind = Kind.GROWING if trend.keeps_falling(run) else no_minimum.by_trend(run).kind
        return Verdict(kind, experiment.cost.flaw, fixes.repair_cost, fault=True)
    verdict = _explaining_tiny_cost(run, no_minimum.by_trend(run))
    return no_minimum.with_fault_of_units(run, verdict)


def _explaining_tiny_cost(run: Run, verdict: Verdict) -> Verdict:
    """Explain a cost near 0 beside many mistakes, which a cost with no margin allows."""
    experiment, count = run.experiment, int(run.mistakes[-1])
    scores = experiment.design.scores(run.weights[-1])
    many = count >= len(scores) / 10
    if not (experiment.cost.scale_free and many and np.abs(scores).mean() < _TINY_SCORE):
        return verdict
    why = Message(
        "The cost is only {cost} with {count} wrong, because small weights make every score small.",
        cost=Precise(float(run.costs[-1]), 2),
        count=count,
    )
    return replace(verdict, cause=joined(verdict.cause, why))


def _seen_from_outside(run: Run) -> Verdict:
    """Judge a user's algorithm by the weights that it passed through, and guess no fix.

    One that is not told the number of epochs has steps, which the timeline may have spread out.
    """
    experiment, w = run.experiment, run.weights[-1]
    cost, takes, takes_cost = experiment.cost, experiment.takes, experiment.algorithm.takes_cost
    flaw = cost.flaw if takes_cost and not cost.repairs else None
    # Our own loop ends early only where it blows up.
    stopped = run.blew_up or (run.stopped_early and experiment.algorithm.descends)
    if stopped or run.costs[-1] > 1000 * max(1.0, abs(run.costs[0])):
        cause = Message("The weights had blown up by epoch {epoch}.", epoch=run.epochs)
        cause = cause if takes("epochs") else Message("The weights blew up.")
        return Verdict(Kind.DIVERGED, flaw or cause, fault=True)
    if experiment.one_step:
        return Verdict(Kind.SETTLED, Message("The class gave these weights in one step."))
    last_move = int(np.flatnonzero((run.weights != w).any(axis=1)).max(initial=-1)) + 1
    if last_move <= 0.9 * run.epochs:
        if cycling := cycles_within_epochs(run):
            return cycling
        cause = Message("The weights made their last move in epoch {epoch}.", epoch=last_move)
        rested = Message("The weights came to rest before the class’s own loop ended.")
        return Verdict(Kind.SETTLED, cause if takes("epochs") else rested)
    wrong_way = takes_cost and (cost.flaw or pulls_for_ever(experiment))
    if flaw or (wrong_way and falls_for_ever(experiment, w)):
        return replace(_growing(run), guess=None)
    own_end = run.stopped_early or not takes("epochs")
    if own_end and run.mistakes[-1] == 0 and run.mistakes[:last_move].all():
        cause = Message("The class stopped as soon as every point was right.")
        return Verdict(Kind.SETTLED, cause)
    return _still_moving(run, own_end)


def _still_moving(run: Run, own_end: bool) -> Verdict:
    """Judge a user's algorithm that moved to the end. `own_end` means that it chose to stop."""
    experiment, w, late = run.experiment, run.weights[-1], max(1, run.epochs // 10)
    lowest = None if experiment.cost.scale_free else find_minimum(experiment, w)
    if lowest and run.costs[-late:].max() - lowest.cost <= 0.01 * max(abs(lowest.cost), 1e-7):
        return Verdict(Kind.SETTLED, _at_minimum(run.costs[-1], lowest))
    distances = np.abs(run.weights - w).max(axis=1)
    if distances[-late - 1 :].max() <= 1e-4 * distances[0]:
        return Verdict(Kind.SETTLED, Message("The weights have all but stopped moving."))
    if not trend.keeps_falling(run) or trend.bounces(run):
        cause = Message("The weights still move, and the cost is not falling steadily.")
        return Verdict(Kind.CYCLING, cause)
    cause = Message("The cost was still on its way down when the epochs ran out.")
    if own_end:
        cause = Message("The cost was still on its way down when the class’s own loop ended.")
    return Verdict(Kind.DESCENDING, cause)


def _at_minimum(reached: float, lowest: Minimum) -> Message:
    """Say that the cost is at its minimum, or within 1% if the figures on screen differ."""
    cost = Precise(round(lowest.cost, 9), 4)
    if reached - lowest.cost > 5e-4 * max(abs(lowest.cost), 1e-5):
        return Message("The cost is within 1% of its minimum, {cost}.", cost=cost)
    return Message("The cost has reached its minimum, {cost}.", cost=cost)


def _beside(run: Run, lowest: Minimum) -> Verdict:
    """Judge by how far the run ended above the lowest cost."""
    experiment, level = run.experiment, trend.final_level(run)
    scale, cost = max(abs(lowest.cost), 1e-7), Precise(round(lowest.cost, 9), 4)
    noisy = experiment.updates_per_epoch > 1 or not experiment.cost.smooth
    hovering = Message("The cost hovers near its minimum, {cost}; such noise is normal.", cost=cost)
    if max(level, run.costs[-1]) - lowest.cost <= 0.01 * scale:
        late = run.costs[-max(1, run.epochs // 10) :]
        hovers = noisy and late.max() - lowest.cost > 0.01 * scale and (np.diff(late) > 0).any()
    elif under_way := _under_way(run, lowest.cost):
        return under_way
    elif not (hovers := noisy and level - lowest.cost <= 0.1 * scale):
        return _cycling(run)
    if not lowest.finite:
        return _growing(run)
    cause = hovering if hovers else _at_minimum(max(level, run.costs[-1]), lowest)
    return replace(_settled(run, cause), hovers=bool(hovers))


def _settled(run: Run, cause: Message) -> Verdict:
    """Return the verdict “settled”, adding that a curve or a bias would do better if so."""
    experiment, mistakes = run.experiment, run.mistakes[-1]
    poor = mistakes >= len(experiment.data) / 4
    if poor and not experiment.bias:
        free = replace(experiment, bias=True)
        if free.mistakes_at(best_fit(replace(free, l2=0.0))) <= mistakes / 2:
            better = Message("With a bias it could leave the origin, and would do better.")
            return Verdict(Kind.SETTLED, joined(cause, better), fixes.add_bias)
    elif poor and not experiment.extras:
        curved = experiment.with_extras(extras_for(experiment.data))
        best = best_fit(replace(curved, l2=0.0))
        if curved.mistakes_at(best) <= mistakes / 2 and not separable(experiment.design):
            better = Message("{none}, but a curve does better.", none=inseparable(experiment))
            return Verdict(Kind.SETTLED, joined(cause, better), fixes.add_curves)
    return Verdict(Kind.SETTLED, cause)


def _unpulled(run: Run) -> Verdict:
    if trend.coasts(run):
        cause = Message("Every error term is 0 for now, but momentum still carries the weights on.")
        return Verdict(_unfinished(run), cause, fixes.run_longer)
    cause = Message("Every error term is 0, so nothing pulls any more.")
    cost, design = run.experiment.cost, run.experiment.design
    if cost.error_term(design.y, design.scores(run.weights[-1])).any():
        cause = Message(
            "Nothing pulls any more. A point lies on the line, where the computer’s rounding"
            " made its error term 0."
        )
    return Verdict(Kind.SETTLED, cause)


def _unfinished(run: Run) -> Kind:
    """Return the kind for a run that is sound and needs longer."""
    return Kind.CYCLING if trend.bounces(run) else Kind.DESCENDING


def _diverged(run: Run) -> Verdict:
    experiment, rate, epoch = run.experiment, run.experiment.rate, run.epochs
    if experiment.cost.flaw and not experiment.cost.repairs:
        return Verdict(Kind.DIVERGED, experiment.cost.flaw, fault=True)
    if not fixes.defined_at_start(experiment):
        cause = Message("The formula is undefined or overflows on these points at the start.")
        return Verdict(Kind.DIVERGED, cause, fixes.standardise, fault=True)
    if blamed := _l2_to_blame(run):
        return Verdict(Kind.DIVERGED, blamed, fixes.for_l2_divergence, fault=True)
    if experiment.decay and not experiment.cost.formula:
        cause = Message(
            "Rate {rate} starts too high: the steps blew up before decay could bring it down.",
            rate=rate,
        )
    elif experiment.rate_limit is not None and rate > experiment.rate_limit:
        cause = _above_limit(run, experiment.rate_limit)
    elif experiment.cost.formula:
        cause = Message(
            "After epoch {epoch} the formula becomes undefined or blows up on these points.",
            epoch=epoch,
        )
    elif trend.has_momentum(experiment):
        cause = Message(
            "Rate {rate} is too high for this momentum: the steps blew up after epoch {epoch}.",
            rate=rate,
            epoch=epoch,
        )
    else:
        cause = Message(
            "Rate {rate} is too high for this data: the steps blew up after epoch {epoch}.",
            rate=rate,
            epoch=epoch,
        )
    return Verdict(Kind.DIVERGED, cause, fixes.for_divergence, fault=True)


def _l2_to_blame(run: Run) -> Message | None:
    """Name λ where the rate would do without it, or where L2 alone makes each step overshoot."""
    experiment = run.experiment
    rate, l2, limit = experiment.rate, experiment.l2, experiment.rate_limit
    free_limit = replace(experiment, l2=0.0).rate_limit
    if limit and free_limit and limit < rate <= free_limit:
        return Message(
            "λ = {l2} lowers this data’s limit from {free} to {limit}, below rate {rate}.",
            l2=l2,
            free=_told_apart(free_limit, limit),
            limit=_told_apart(limit, rate),
            rate=Precise(rate, 12),
        )
    if run.stopped_early and rate * experiment.points_per_update * l2 > 1:
        return Message(
            "Rate {rate} is too high for λ = {l2}: L2 alone overshoots, and the steps blew up.",
            rate=rate,
            l2=l2,
        )
    return None


def _told_apart(value: float, other: float) -> Precise:
    """Give the value as many digits as show that it is not the other."""
    telling = (digits for digits in range(3, 12) if f"{value:.{digits}g}" != f"{other:.{digits}g}")
    return Precise(value, next(telling, 12))


def _recovering(run: Run) -> Verdict | None:
    """Judge a decaying rate that began too high, while the swings that it made are still large."""
    experiment, limit = run.experiment, run.experiment.rate_limit
    if run.stopped_early or not trend.bounces(run):
        return None
    if limit and experiment.last_rate > limit:
        if descent.has_diverged(experiment.sgd, experiment.problem, run.weights):
            return None
        cause = Message(
            "The rate has decayed to {rate}, and is still above this data’s limit {limit}.",
            rate=_told_apart(experiment.last_rate, limit),
            limit=_told_apart(limit, experiment.last_rate),
        )
        return Verdict(Kind.CYCLING, cause, fixes.for_divergence, fault=True)
    if trend.is_past_its_peak(run) or (limit and experiment.rate > limit):
        cause = Message("The swings grew while the rate was high, and now they will die away.")
        return Verdict(Kind.CYCLING, cause, fixes.run_longer)
    return None


def _above_limit(run: Run, limit: float) -> Message:
    rate = run.experiment.rate
    numbers = {"rate": Precise(rate, 12), "limit": _told_apart(limit, rate)}
    if trend.has_momentum(run.experiment):
        return Message(
            "Rate {rate} is above this data’s limit {limit} with momentum, so the swings grow.",
            **numbers,
        )
    if (np.diff(run.costs[run.epochs // 2 :]) > 0).all():
        return Message(
            "Rate {rate} is above this data’s limit {limit}, so every step overshoots further.",
            **numbers,
        )
    return Message(
        "Rate {rate} is above this data’s limit {limit}, so the steps will blow up.", **numbers
    )


def _growing(run: Run) -> Verdict:
    experiment = run.experiment
    if experiment.cost.flaw:
        return Verdict(Kind.GROWING, experiment.cost.flaw, fixes.repair_cost, fault=True)
    if pulls_for_ever(experiment):
        cause = Message("The error term never nears 0, so even correct points pull for ever.")
        return Verdict(Kind.GROWING, cause, fault=True)
    if run.mistakes[-1]:
        cause = Message("The cost has no minimum this way: larger weights keep lowering it.")
    else:
        cause = Message(
            "Harmless: the classes are separated, and larger weights only add confidence."
        )
    return Verdict(Kind.GROWING, cause, None if experiment.problem.regularised else fixes.add_l2)


def _under_way(run: Run, lowest: float) -> Verdict | None:
    """Return the verdict on a run that only needs longer, if it is one."""
    experiment, limit = run.experiment, run.experiment.rate_limit
    must_converge = limit is not None and experiment.last_rate < limit
    if not trend.bounces(run):
        if run.epochs < trend.TOO_SHORT_TO_TELL:
            return _descending(run)
        if trend.swings_down(run, lowest) and not trend.never_rises(run):
            cause = Message("Momentum swings the cost up and down, but it is on its way down.")
            return Verdict(Kind.DESCENDING, cause, fixes.for_swings)
        if trend.keeps_falling(run) or _crawls(run, lowest):
            return _descending(run)
    if must_converge and trend.has_momentum(experiment):
        cause = Message("Momentum swings the cost up and down, but the swings will die away.")
        return Verdict(_unfinished(run), cause, fixes.for_swings)
    return _descending(run) if must_converge else None


def _crawls(run: Run, lowest: float) -> bool:
    experiment = run.experiment
    if trend.last_speed(experiment) < experiment.safe_rate / 1000:
        return True  # steps too small to measure cannot overshoot
    return not unscaled(experiment) and trend.falls_beneath_noise(run, lowest)


def _descending(run: Run) -> Verdict:
    cause = Message("The cost was still on its way down when the epochs ran out.")
    if run.epochs < trend.TOO_SHORT_TO_TELL:
        cause = Message("The run is too short to tell how it will end.")
    elif fixes.has_stalled(run.experiment) and trend.hardly_changes(run):
        cause = Message(
            "The rate has decayed to {rate}, so the cost now hardly falls.",
            rate=run.experiment.last_rate,
        )
    return Verdict(Kind.DESCENDING, cause, fixes.go_further)


def _cycling(run: Run) -> Verdict:
    experiment = run.experiment
    if unscaled(experiment):
        cause = Message("The features are unscaled, so one rate cannot suit every weight.")
    elif trend.has_momentum(experiment) and experiment.last_rate <= 2 * experiment.safe_rate:
        cause = Message("There is too much momentum: it keeps carrying the weights too far.")
    elif _will_separate(experiment):
        return _separating(run)
    elif experiment.decay:
        cause = Message(
            "The rate has decayed only to {rate}: the steps still jump over the minimum.",
            rate=experiment.last_rate,
        )
    else:
        cause = Message(
            "Rate {rate} is too high: the steps keep jumping over the minimum.",
            rate=experiment.rate,
        )
    return Verdict(Kind.CYCLING, cause, fixes.for_divergence, fault=True)


def _will_separate(experiment: Experiment) -> bool:
    """Say whether the perceptron's theorem applies, so that no rate is too high.

    It takes separable points, mistakes that pull with a bounded force, and nothing that pulls back.
    """
    wrong = pulls_at(experiment, np.array([-FAR, -10.0]))
    right = pulls_at(experiment, np.geomspace(0.01, FAR, 50))
    bounded = (wrong > 0).all() and np.allclose(wrong[:, 0], wrong[:, 1], rtol=0.1)
    pulled_back = experiment.problem.regularised or not (right >= 0).all()
    return bool(bounded) and not pulled_back and separable(experiment.design)


def _separating(run: Run) -> Verdict:
    if trend.bounces(run):
        cause = Message("The cost still jumps about, but more epochs will separate the classes.")
    else:
        cause = Message("The classes can be separated, so more epochs will get there.")
    return Verdict(_unfinished(run), cause, fixes.go_further)


def _unsettled_perceptron(run: Run) -> Verdict:
    """Explain why a perceptron has not come to rest. Its minimum, at w = 0, says nothing."""
    experiment = run.experiment
    steady = trend.keeps_falling(run) and trend.never_rises(run)
    if (steady or run.epochs < trend.TOO_SHORT_TO_TELL) and not trend.bounces(run):
        return _descending(run)
    if not (experiment.bias or separable(experiment.design)):
        cause = Message(
            "With no bias it cannot separate these points, so some mistake always pulls."
        )
        mend = fixes.add_bias if separable(replace(experiment, bias=True).design) else None
        return Verdict(Kind.CYCLING, cause, mend or fixes.separate_or_soften, fault=True)
    if not separable(experiment.design):
        cause = Message("{none}, so some mistake always pulls.", none=inseparable(experiment))
        return Verdict(Kind.CYCLING, cause, fixes.separate_or_soften, fault=True)
    if experiment.problem.regularised:
        cause = Message(
            "L2 shrinks the weights towards 0, and the perceptron has no margin to hold them."
        )
        return Verdict(Kind.CYCLING, cause, fixes.drop_l2, fault=True)
    if unscaled(experiment):
        cause = Message("A line separates the points, but unscaled features make it hard to find.")
        return Verdict(Kind.CYCLING, cause, fixes.standardise, fault=True)
    return _separating(run)
