"""How a finished run ended, why, and what would mend it, judged from the run and the data."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..algorithms import PseudoInverse
from ..costs import LogLikelihood
from ..i18n.language import Message, Precise, joined
from .experiment import MIN_RATE, Experiment, tidy_weights
from .features import EXTRA_FACTORS, Design, needs_scaling
from .optimum import falls_for_ever, find_minimum, never_lets_go, separable
from .run import Run

KINDS = {
    "settled": Message("Settled"),
    "descending": Message("Descending"),
    "cycling": Message("Cycling"),
    "growing": Message("Growing"),
    "diverged": Message("Diverged"),
}
_TOO_SHORT_TO_TELL = 16


@dataclass(frozen=True)
class Fix:
    title: Message
    experiment: Experiment


@dataclass(frozen=True)
class Verdict:
    kind: str
    cause: Message
    fixes: tuple[Fix, ...] = ()
    fault: bool = False


def judge(run: Run) -> Iterator[Verdict]:
    yield verdict_of(run)


def verdict_of(run: Run) -> Verdict:
    """The first rule that matches wins."""
    experiment, design = run.experiment, run.experiment.design
    if experiment.one_step:
        return _at_minimum(run, Message("The pseudo-inverse jumps straight to the minimum."))
    w = experiment.denoise(run.weights[-1])
    if run.stopped_early or experiment.sgd.outruns_limit(design.X, design.y, run.states[-1]):
        return _diverged(run)
    pulls = experiment.cost.error_term(design.y, design.X @ run.weights[-1])
    if experiment.l2 == 0 and not pulls.any():
        return Verdict("settled", Message("Every error term is 0, so nothing pulls any more."))
    if falls_for_ever(experiment, w):
        return _growing(run)
    if experiment.cost.scale_free:
        return _unsettled_perceptron(run)
    minimum = find_minimum(experiment, w)
    if minimum is None:
        return _growing(run) if _stuck(experiment) else _without_minimum(run)
    excess = run.costs[-max(1, run.epochs // 10) :].mean() - minimum.cost
    scale = max(abs(minimum.cost), 1e-7)
    lowest = Precise(round(minimum.cost, 9), 4)
    if excess <= 0.01 * scale:
        cause = Message("The cost has reached its minimum, {cost}.", cost=lowest)
        return _at_minimum(run, cause)
    if _keeps_falling(run):
        return _descending(experiment)
    if excess <= 0.1 * scale:
        cause = Message(
            "The cost hovers near its minimum, {cost}; such noise is normal.", cost=lowest
        )
        return _at_minimum(run, cause)
    return _overshooting(experiment)


def _at_minimum(run: Run, cause: Message) -> Verdict:
    """Settled, and where the best line is a poor one that a curve would beat, say so."""
    experiment, mistakes = run.experiment, run.mistakes[-1]
    if not experiment.extras and mistakes >= len(experiment.data) / 4:
        curved = experiment.with_extras(tuple(EXTRA_FACTORS))
        best = PseudoInverse().get_w(curved.design.X, curved.design.y)
        if curved.mistakes_at(best) < mistakes / 3 and not separable(experiment.design):
            cause = joined(
                cause, Message("No line separates these points, but a curve does better.")
            )
            return Verdict(
                "settled", cause, (_at_a_stable_rate(Message("Add curved features"), curved),)
            )
    return Verdict("settled", cause)


def _keeps_falling(run: Run) -> bool:
    if run.epochs < _TOO_SHORT_TO_TELL:
        return True
    late = run.costs[run.epochs // 2 :]
    # Equal blocks of even length, so that a zigzag cannot pass for a slope.
    blocks = late[-(len(late) // 8 * 8) :].reshape(4, -1)
    blocks = blocks / (np.abs(blocks).max() or 1.0)
    means = blocks.mean(axis=1)
    # Pure noise puts four means in falling order once in 24 runs, so the fall must stand out.
    chance = 4 * np.diff(blocks).std() / np.sqrt(blocks.shape[1])
    return bool((np.diff(means) < -1e-12).all() and means[0] - means[-1] > chance)


def _unscaled(experiment: Experiment) -> bool:
    return not experiment.standardise and needs_scaling(experiment.data)


def _standardise(experiment: Experiment) -> Fix:
    """Standardise, from the same starting line and at a rate that suits the new scale."""
    scaled = replace(experiment, standardise=True)
    start = scaled.design.from_data_units(np.array(experiment.start))
    # On incomes, a weight of 1 becomes 300,000, which no run would have the time to undo.
    start /= max(1.0, np.abs(start).max())
    rate = scaled.safe_rate
    if rate / 10 <= experiment.rate <= rate:
        rate = experiment.rate
    return Fix(Message("Standardise"), replace(scaled, rate=rate, start=tidy_weights(start, 4)))


def _slow_down(experiment: Experiment) -> Fix:
    rate = experiment.safe_rate
    # The safe rate calms a smooth cost, but steps across a kink jitter in proportion to the rate.
    if not experiment.cost.smooth or rate > experiment.rate / 1.5:
        rate = max(MIN_RATE, float(f"{min(rate, experiment.rate) / 10:.2g}"))
    return Fix(Message("Use rate {rate}", rate=rate), replace(experiment, rate=rate))


def _at_a_stable_rate(title: Message, experiment: Experiment) -> Fix:
    """A rate that the old cost put up with can make the new one overshoot."""
    rate = experiment.safe_rate
    if experiment.rate <= 2 * rate:
        return Fix(title, experiment)
    return Fix(
        Message("{fix} at rate {rate}", fix=title, rate=rate), replace(experiment, rate=rate)
    )


def _calming_fixes(experiment: Experiment) -> tuple[Fix, ...]:
    if not _unscaled(experiment):
        return (_slow_down(experiment),)
    if experiment.rate <= experiment.safe_rate:
        return (_standardise(experiment),)
    return _standardise(experiment), _slow_down(experiment)


def _defined_at_start(experiment: Experiment) -> bool:
    design, start = experiment.design, np.array(experiment.start)
    pulls = experiment.cost.error_term(design.y, design.X @ start)
    return bool(np.isfinite(experiment.cost_at(start)) and np.isfinite(pulls).all())


def _diverged(run: Run) -> Verdict:
    experiment = run.experiment
    rate, limit = experiment.rate, experiment.rate_limit
    if experiment.cost.formula and not _defined_at_start(experiment):
        cause = Message("The formula is undefined or overflows on these points at the start.")
        fix = _standardise(experiment)
        helps = _unscaled(experiment) and _defined_at_start(fix.experiment)
        return Verdict("diverged", cause, (fix,) if helps else (), fault=True)
    if limit is not None and rate > limit:
        cause = Message(
            "Rate {rate} is above this data’s limit {limit}, so every step overshoots further.",
            rate=Precise(rate, 12),
            limit=Precise(
                limit, next((d for d in range(3, 12) if float(f"{limit:.{d}g}") < rate), 12)
            ),
        )
    elif experiment.cost.formula:
        cause = Message(
            "After epoch {epoch} the formula becomes undefined or blows up on these points.",
            epoch=run.epochs,
        )
    else:
        cause = Message(
            "Rate {rate} is too high for this data: the steps blew up after epoch {epoch}.",
            rate=rate,
            epoch=run.epochs,
        )
    return Verdict("diverged", cause, _calming_fixes(experiment), fault=True)


def _stuck(experiment: Experiment) -> bool:
    y = np.array([-1.0, 1.0])
    return bool((y * experiment.cost.error_term(y, y * 1e6) > 1e-3).any())


def _growing(run: Run) -> Verdict:
    experiment = run.experiment
    if experiment.cost.flaw:
        fixes = tuple(
            _at_a_stable_rate(title, replace(experiment, cost=cost))
            for title, cost in experiment.cost.repairs
        )
        return Verdict("growing", experiment.cost.flaw, fixes, fault=True)
    if _stuck(experiment):
        cause = Message("The error term never nears 0, so even correct points pull for ever.")
        return Verdict("growing", cause, fault=True)
    if run.mistakes[-1]:
        cause = Message("The cost has no minimum this way: larger weights keep lowering it.")
        return Verdict("growing", cause)
    cause = Message("Harmless: the classes are separated, and larger weights only add confidence.")
    fix = _at_a_stable_rate(Message("Add L2"), replace(experiment, l2=0.01))
    return Verdict("growing", cause, (fix,))


def _descending(experiment: Experiment) -> Verdict:
    cause = Message("The cost was still on its way down when the epochs ran out.")
    if experiment.epochs < _TOO_SHORT_TO_TELL:
        cause = Message("The run is too short to tell how it will end.")
    fixes = [_standardise(experiment)] if _unscaled(experiment) else []
    if not fixes and experiment.epochs <= 10_000:
        epochs = experiment.epochs * 10
        fixes.append(
            Fix(Message("Run {epochs} epochs", epochs=epochs), replace(experiment, epochs=epochs))
        )
    return Verdict("descending", cause, tuple(fixes))


def _without_minimum(run: Run) -> Verdict:
    if _keeps_falling(run) or not never_lets_go(run.experiment):
        return _descending(run.experiment)
    return _overshooting(run.experiment)


def _overshooting(experiment: Experiment) -> Verdict:
    if experiment.rate < experiment.safe_rate / 1000:
        return _descending(experiment)  # steps too small to measure cannot overshoot
    if _unscaled(experiment):
        cause = Message("The features are unscaled, so one rate cannot suit every weight.")
    else:
        cause = Message(
            "Rate {rate} is too high: the steps keep jumping over the minimum.",
            rate=experiment.rate,
        )
    return Verdict("cycling", cause, _calming_fixes(experiment), fault=True)


def _unsettled_perceptron(run: Run) -> Verdict:
    """Its cost is 0 at w = 0, so the minimum says nothing; it rests only when all are right."""
    experiment = run.experiment
    late = run.costs[run.epochs // 2 :]
    if run.epochs < _TOO_SHORT_TO_TELL or (_keeps_falling(run) and (np.diff(late) < 0).all()):
        return _descending(experiment)
    if not separable(experiment.design):
        return _no_line(experiment)
    if experiment.l2 > 0:
        cause = Message(
            "L2 shrinks the weights towards 0, and the perceptron has no margin to hold them."
        )
        fix = Fix(Message("Turn L2 off"), replace(experiment, l2=0.0))
        return Verdict("cycling", cause, (fix,), fault=True)
    if _unscaled(experiment):
        cause = Message(
            "A line separates the points, but unscaled features make every step overshoot."
        )
        return Verdict("cycling", cause, (_standardise(experiment),), fault=True)
    cause = Message(
        "The classes can be separated, so the perceptron will get there in more epochs."
    )
    return replace(_descending(experiment), cause=cause)


def _no_line(experiment: Experiment) -> Verdict:
    fixes = [_at_a_stable_rate(Message("Use logistic"), replace(experiment, cost=LogLikelihood()))]
    if separable(Design(experiment.data, tuple(EXTRA_FACTORS), True)):
        title = Message("Add curved features")
        if experiment.l2:
            title = Message("{fix} without L2", fix=title)
        fixes.insert(0, Fix(title, replace(experiment.with_extras(tuple(EXTRA_FACTORS)), l2=0.0)))
    if experiment.extras:
        cause = Message(
            "No curve of this kind separates these points, so some mistake always pulls."
        )
    else:
        cause = Message("No line separates these points, so some mistake always pulls.")
    return Verdict("cycling", cause, tuple(fixes), fault=True)
