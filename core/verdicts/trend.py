"""Where a run is heading, read from its costs and weights."""

import numpy as np

from ..runs.experiment import Experiment
from ..runs.run import Run
from ..support.arrays import Floats

TOO_SHORT_TO_TELL = 16


def has_momentum(experiment: Experiment) -> bool:
    return experiment.sgd.persistence() > 1


def last_speed(experiment: Experiment) -> float:
    """Return how far an update of the last epoch moves w for each unit of a steady pull."""
    return experiment.last_rate * experiment.sgd.persistence()


def _epochs_remembered(experiment: Experiment) -> float:
    return experiment.sgd.persistence() / experiment.updates_per_epoch


def _second_half(run: Run) -> Floats:
    return run.costs[(run.epochs + 1) // 2 :]


def _in_blocks(rows: Floats, count: int) -> Floats:
    """Cut the last rows into blocks of even length, so that a zigzag cannot pass for a slope."""
    length = len(rows) // (2 * count) * 2
    return rows[-count * length :].reshape(count, length, *rows.shape[1:])


def final_level(run: Run) -> float:
    """Return the mean cost at the end, over long enough that a swing through a low one is lost."""
    epochs = max(1, run.epochs // 10, round(_epochs_remembered(run.experiment)))
    return float(run.costs[-epochs:].mean())


def bounces(run: Run) -> bool:
    """Say whether the cost is far above its start at any time in the second half."""
    start = run.costs[0]
    if run.experiment.cost.scale_free and not run.weights[0].any():
        start = run.costs[1]  # such a cost is 0 at w = 0, where there is no line yet
    return bool(_second_half(run).max() > start + abs(start) / 2 + 1e-12)


def is_past_its_peak(run: Run) -> bool:
    """Say whether the cost once rose a thousandfold, and has lately stayed far below that peak."""
    peak, late = run.costs.max(), run.costs[-max(2, run.epochs // 10) :].max()
    return bool(peak > 1000 * max(1.0, run.costs[0]) and late < peak / 100)


def keeps_falling(run: Run) -> bool:
    """Say whether the cost fell through the second half by more than its noise."""
    if run.epochs < TOO_SHORT_TO_TELL:
        return never_rises(run)
    blocks = _in_blocks(_second_half(run), 4)
    blocks = blocks / (np.abs(blocks).max() or 1.0)
    means = blocks.mean(axis=1)
    # Pure noise puts four means in falling order once in 24 runs, so the fall must stand out.
    chance = 4 * np.diff(blocks).std() / np.sqrt(blocks.shape[1])
    return bool((np.diff(means) < -1e-12).all() and means[0] - means[-1] > chance)


def never_rises(run: Run) -> bool:
    """Say whether every epoch of the second half lowered the cost."""
    return bool((np.diff(run.costs[run.epochs // 2 :]) < 0).all())


def hardly_changes(run: Run) -> bool:
    """Say whether the mean cost of the last tenth of the run is within 1% of the tenth before."""
    before, after = _in_blocks(run.costs[-max(4, run.epochs // 5) :], 2).mean(axis=1)
    return bool(abs(before - after) <= 0.01 * abs(before) + 1e-12)


def zigzags(run: Run) -> bool:
    """Say whether most late epochs undo the step before, by enough to change the scores."""
    late = run.weights[-TOO_SHORT_TO_TELL:]
    steps = np.diff(run.experiment.design.scores(late), axis=0)
    reversing = (steps[1:] * steps[:-1]).sum(axis=1) < 0
    return bool(2 * reversing.sum() > len(reversing) and np.abs(steps).max() > 0.05)


def falls_beneath_noise(run: Run, lowest: float) -> bool:
    """Say whether the averaged weights keep improving, with more to gain than the noise costs."""
    if run.epochs < 2 * TOO_SHORT_TO_TELL:
        return False
    costs = run.experiment.cost_at(_in_blocks(run.weights[run.epochs // 2 :], 8).mean(axis=1))
    return bool((np.diff(costs) < 0).all() and costs[-1] - lowest > final_level(run) - costs[-1])


def swings_down(run: Run, lowest: float) -> bool:
    """Say whether momentum swings the cost below its start, in swings that shrink or still may."""
    experiment = run.experiment
    if not has_momentum(experiment) or _second_half(run).max() >= run.costs[0]:
        return False
    if run.epochs < max(TOO_SHORT_TO_TELL, 8 * _epochs_remembered(experiment)):
        return True
    _, middle, last = _in_blocks(run.costs, 3).max(axis=1) - lowest
    # Among mini-batches, one peak is lower than another by chance.
    return experiment.updates_per_epoch == 1 and bool(last < middle / 2)


def coasts(run: Run) -> bool:
    """Say whether, with nothing pulling, momentum will move w noticeably or into a new pull."""
    experiment, design, w = run.experiment, run.experiment.design, run.weights[-1]
    kept = dict(
        zip(experiment.algorithm.memory, run.states[-1].reshape(-1, len(w))[1:], strict=True)
    )
    direction = experiment.sgd.direction(np.zeros_like(w), kept)
    scores = experiment.model.scores(design.X, w)
    travel = experiment.model.scores(design.X, w + direction * last_speed(experiment)) - scores
    noticeable = np.abs(travel).max() > 1e-3 * np.abs(scores).max()
    return bool(noticeable or experiment.cost.error_term(design.y, scores + travel).any())
