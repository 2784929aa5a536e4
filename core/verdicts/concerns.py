"""What a run's own cost cannot tell: that it overfits, or that it ignores a class."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from ..data.dataset import Dataset
from ..i18n.language import Message
from ..runs.confusion import Confusion
from ..runs.run import Run, result_of, train
from .diagnosis import diagnose
from .trials import affordable
from .verdict import Fix, Verdict

_HARDLY_EVER = 0.2  # predictions of a class, for each of its points
_CLEAR_RISE = 0.1
_STRENGTHS = (0.01, 0.1, 0.3)


def ignored_class(data: Dataset, confusion: Confusion) -> Message | None:
    predicted = confusion.counts.sum(axis=0)
    rarest = int((predicted / data.class_sizes).argmin())
    size, caught = int(data.class_sizes[rarest]), int(confusion.counts[rarest, rarest])
    if predicted[rarest] > _HARDLY_EVER * size:
        return None
    name = data.class_names[rarest]
    if not predicted[rarest]:
        return Message("Class {name} is never predicted: 0 of {size} caught.", name=name, size=size)
    return Message(
        "Class {name} is hardly ever predicted: {caught} of {size} caught.",
        name=name,
        caught=caught,
        size=size,
    )


def _turning_point(run: Run) -> int | None:
    """Return the epoch since which the held-out cost has clearly risen, as training's fell."""
    # Smaller weights lower a scale-free cost on any points, with no better a line.
    if not run.experiment.data.held_out or run.epochs < 2 or run.experiment.cost.scale_free:
        return None
    held, late = run.held_costs, slice(-max(1, run.epochs // 10), None)
    if not np.isfinite(held).all():
        return None
    best = 1 + int(held[1:].argmin())
    # Even the lowest of the late costs must be higher, or noise would pass for a rise.
    risen = held[late].min() > held[best] + _CLEAR_RISE * max(abs(held[best]), 0.01)
    # Held-out points that do better than the training ones, or that lack a class, show nothing.
    telling = held[-1] > run.costs[-1] and np.ptp(run.experiment.design.held_y) > 0
    return best if risen and telling and run.costs[late].mean() < run.costs[best] else None


def overfitting(run: Run, verdict: Verdict) -> Generator[None, None, Verdict | None]:
    """Return the verdict as it must be if the run overfits, and else None."""
    best = _turning_point(run)
    if best is None:
        return None
    cause = Message(
        "The held-out cost was lowest at epoch {epoch}, and has risen from {lowest} to {last} "
        "while the training cost fell.",
        epoch=best,
        lowest=float(run.held_costs[best]),
        last=float(run.held_costs[-1]),
    )
    stop = Fix(replace(run.experiment, epochs=best), Message("Stop at epoch {epoch}", epoch=best))
    stronger = yield from _stronger_l2(run)
    return Verdict(verdict.kind, cause, fixes=(*stronger, stop), concern=Message("Overfits"))


def _stronger_l2(run: Run) -> Generator[None, None, list[Fix]]:
    """Offer the λ with the lowest held-out cost, if one beats the run's and trains soundly."""
    experiment, lowest, fixes = run.experiment, run.held_costs[-1], []
    if not (experiment.takes("l2") and affordable(experiment)):
        return []
    for l2 in (each for each in _STRENGTHS if each > experiment.l2):
        trial = yield from result_of(train(replace(experiment, l2=l2)))
        if trial.held_costs[-1] < lowest and not diagnose(trial).fault:
            lowest = trial.held_costs[-1]
            fixes = [Fix(trial.experiment, Message("Add L2, λ = {l2}", l2=l2))]
    return fixes
