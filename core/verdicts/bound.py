"""The perceptron's theorem: from w = 0, separable points cause at most (R/γ)² updates."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..data.features import Design
from ..i18n.language import Message, Precise, joined
from ..runs.experiment import Experiment
from ..runs.replay import count_changes
from ..runs.run import Run, result_of
from ..support.arrays import Floats, Indices
from .optimum import inseparable, pulls_at, separable


def is_one_point_perceptron(experiment: Experiment) -> bool:
    """Say whether each mistake alone adds the same multiple of y·x to w, and nothing else does."""
    if experiment.decay or experiment.balanced or experiment.algorithm.memory:
        return False
    if experiment.problem.regularised or not experiment.model.linear:
        return False
    one_at_a_time = experiment.points_per_update == 1 and not experiment.one_step
    if not (experiment.algorithm.understood and one_at_a_time and experiment.cost.ready):
        return False
    margins = np.geomspace(0.01, 100, 9)
    wrong, right = pulls_at(experiment, -margins), pulls_at(experiment, margins)
    return bool(wrong[0, 0] > 0 and np.allclose(wrong, wrong[0, 0]) and not right.any())


@dataclass(frozen=True, eq=False)
class Bound:
    """The two lengths in the perceptron's theorem. Both count the bias's coordinate of x."""

    radius: float  # R, the largest ‖x‖
    separable: bool
    margin: float = 0.0  # γ, or 0 where none was found
    direction: Floats | None = None  # the unit w that gives every point that margin

    @property
    def updates(self) -> float | None:
        return (self.radius / self.margin) ** 2 if self.margin else None


def bound_of(design: Design) -> Bound:
    """Measure R and γ.

    1/γ is the length of the shortest w that gives every point a margin of 1. Lawson and Hanson's
    least-distance method finds that w by non-negative least squares.
    """
    from scipy.optimize import nnls

    radius = float(np.linalg.norm(design.X, axis=1).max())
    rows = design.y[:, np.newaxis] * design.X / (radius or 1.0)  # in units of R
    system, wanted = np.vstack([rows.T, np.ones(len(rows))]), np.eye(rows.shape[1] + 1)[-1]
    residual = system @ nnls(system, wanted)[0] - wanted
    if residual[-1] > -1e-11:
        return Bound(radius, separable(design))
    w = -residual[:-1] / residual[-1]
    if (rows @ w).min() <= 0.999:
        return Bound(radius, separable(design))
    length = float(np.linalg.norm(w))
    return Bound(radius, True, radius / length, w / length)


def find_bound(design: Design) -> Iterator[Bound]:
    """Measure R and γ as a job, which keeps SciPy's import off the window's thread."""
    yield bound_of(design)


def updates_until_rest(run: Run) -> Generator[None, None, Message]:
    """Count the updates of a one-point perceptron that has come to rest."""
    experiment = run.experiment
    last = int(np.flatnonzero(np.diff(run.weights, axis=0).any(axis=1)).max(initial=-1)) + 1
    if last == 0:
        return Message("No update changed w.")
    counting = count_changes(replace(experiment, epochs=last), tuple(run.states[0]))
    said = about_updates((yield from result_of(counting)))
    return joined(said, about_bound(experiment, bound_of(experiment.design)))


def about_updates(counts: Indices) -> Message:
    """Say how many updates moved the weights, given their count in each epoch."""
    if not counts.any():
        return Message("No update changed w.")
    return Message(
        "Updates that changed w: {count}, the last in epoch {epoch}.",
        count=int(counts.sum()),
        epoch=int(np.flatnonzero(counts)[-1]) + 1,
    )


def about_bound(experiment: Experiment, bound: Bound) -> Message:
    if bound.updates is None and bound.separable:
        return Message("The margin γ is too narrow to measure, so the bound (R/γ)² is not known.")
    if bound.updates is None:
        return Message("{none}, so there is no bound (R/γ)².", none=inseparable(experiment))
    if any(experiment.start):
        return Message("The bound (R/γ)² needs a start of 0.")
    return Message("The bound (R/γ)² is {bound}.", bound=Precise(bound.updates, 4))
