"""The perceptron's theorem: from w = 0, separable points cause at most (R/γ)² updates."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from ..data.features import Design
from ..i18n.language import Message, Precise, joined
from ..runs.experiment import Experiment
from ..runs.replay import count_changes
from ..runs.run import Run
from .optimum import pulls_at


def is_one_point_perceptron(experiment: Experiment) -> bool:
    """Whether each mistake alone adds the same multiple of y·x to w, and nothing else moves it."""
    plain = experiment.algorithm.descends and not (experiment.trainer.memory or experiment.l2)
    if not (plain and experiment.points_per_update == 1 and experiment.cost.ready):
        return False
    margins = np.geomspace(0.01, 100, 9)
    wrong, right = pulls_at(experiment, -margins), pulls_at(experiment, margins)
    return bool(wrong[0, 0] > 0 and np.allclose(wrong, wrong[0, 0]) and not right.any())


def update_bound(design: Design) -> float | None:
    """(R/γ)², or None where no line separates the points.

    1/γ is the length of the shortest w that gives every point a margin of 1. Lawson and Hanson's
    least-distance method finds that w by non-negative least squares.
    """
    from scipy.optimize import nnls

    # In units of R, so that the answer is ‖w‖².
    rows = design.y[:, np.newaxis] * design.X / np.linalg.norm(design.X, axis=1).max()
    system, wanted = np.vstack([rows.T, np.ones(len(rows))]), np.eye(rows.shape[1] + 1)[-1]
    residual = system @ nnls(system, wanted)[0] - wanted
    if residual[-1] > -1e-11:
        return None
    w = -residual[:-1] / residual[-1]
    return float(w @ w) if (rows @ w).min() > 0.999 else None


def updates_until_rest(run: Run) -> Generator[None, None, Message]:
    """For a one-point perceptron that has come to rest."""
    experiment = run.experiment
    last = int(np.flatnonzero(np.diff(run.weights, axis=0).any(axis=1)).max(initial=-1)) + 1
    if last == 0:
        return Message("No update changed w.")
    for counts in count_changes(replace(experiment, epochs=last), tuple(run.states[0])):  # noqa: B007
        yield None
    said = Message(
        "Updates that changed w: {count}, the last in epoch {epoch}.",
        count=int(counts.sum()),
        epoch=last,
    )
    bound = None if any(experiment.start) else update_bound(experiment.design)
    if bound is None:
        return said
    return joined(said, Message("The bound (R/γ)² is {bound}.", bound=Precise(bound, 4)))
