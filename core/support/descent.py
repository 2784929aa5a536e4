"""Watching gradient descent for divergence, and the learning rates that avoid it."""

import logging
import warnings
from collections.abc import Iterator
from copy import copy
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from . import checks, stability
from .arrays import Floats
from .parameters import is_ours

if TYPE_CHECKING:
    from ..algorithms import SGD, Problem

USUAL_RATE = 0.01
_NO_WAY_BACK = 1e100  # a step so long that the cost will soon overflow


class DivergenceWarning(UserWarning):
    """Warning that training blew up. The weights returned are the last sound ones.

    Examples
    --------
    >>> warnings.simplefilter("error", DivergenceWarning)  # to raise it instead
    >>> SGD(learning_rate=10).get_w(include_bias([[0], [2]]), [-1, 1])
    Traceback (most recent call last):
    DivergenceWarning: Training diverged
    """


class Descent(NamedTuple):
    """The record of one training."""

    history: Floats  # the start, then the weights after each epoch
    rate: float
    diverged: bool

    @property
    def weights(self) -> Floats:
        return np.array(self.history[-1])


def at_each_rate(sgd: "SGD", problem: "Problem", start: Floats) -> Iterator["SGD"]:
    """Yield the algorithm, and then copies with lower and lower rates if its rate is "auto"."""
    checks.descent(sgd.learning_rate, sgd.max_iter, sgd.batch_size, sgd.decay)
    yield sgd
    if sgd.learning_rate == "auto":
        for rate in slower_rates(problem, start):
            slower = copy(sgd)
            slower.learning_rate = rate
            yield slower


def record(sgd: "SGD", problem: "Problem", start: Floats, updates: Iterator[Floats]) -> Descent:
    """Keep the weights at the end of each epoch, for as long as they are sound."""
    history, rate = np.vstack(list(epoch_ends(sgd, problem, start, updates))), sgd.rate_in(0)
    floor = stability.noise_floor(problem.model.slopes(problem.X, start), rate)
    diverged = has_diverged(sgd, problem, history)
    return Descent(stability.denoise(history, floor), float(rate), diverged)


def report(attempts: list[Descent]) -> Descent:
    """Return the attempt that worked and log its lower rate, or else warn and return the first."""
    first, last = attempts[0], attempts[-1]
    if last.diverged:
        warnings.warn(
            f"Training diverged; these are the weights after epoch {len(first.history) - 1}. "
            "Lower the learning rate or standardise the features.",
            DivergenceWarning,
            stacklevel=5,
        )
        return first
    if last is not first:
        logging.getLogger("losslab").warning(
            "The rate %g diverges on these points, so learning_rate=%g was used.",
            first.rate,
            last.rate,
        )
    return last


def slower_rates(problem: "Problem", start: Floats) -> list[float]:
    """Return the rates to try where the usual one diverges. Momentum can need the lower two."""
    safest = min(safe_rate(problem, start), USUAL_RATE / 2)
    return [float(f"{safest / factor:.2g}") for factor in (1, 10, 100)]


def safe_rate(problem: "Problem", start: Floats) -> float:
    """Return 1 / (λmax(XᵀCX) + n·λ), rounded down to two digits so that a pencil can use it.

    A hidden layer's slopes take the place of X. They change as it trains, so that is only a guide.
    """
    roots = np.sqrt(problem.importance(problem.y))
    rows = roots[:, np.newaxis] * problem.model.slopes(problem.X, start)
    return stability.rounded_down(1 / (stability.curvature(rows) + len(rows) * problem.l2))


def rate_limit(sgd: "SGD", problem: "Problem") -> float | None:
    """Return the rate above which training must diverge, where that is known exactly."""
    step = sgd.longest_stable_step()
    full_batch = updates_per_epoch(sgd, problem) == 1
    parabola = problem.has_known_minimum and getattr(problem.cost, "least_squares", False)
    if step and full_batch and parabola:
        return step / stability.curvature(problem.as_least_squares()[0])
    return None


def has_diverged(sgd: "SGD", problem: "Problem", history: Floats) -> bool:
    """Say whether these weights, the start and those after each epoch, have blown up or must."""
    if len(history) <= sgd.max_iter:
        return True
    if len(history) == 1:
        return False
    last_step, rate = history[-1] - history[-2], sgd.rate_in(0)
    if sgd.decay:
        # The rate may yet come under any limit, so only the size of the steps can tell.
        last_rate = sgd.rate_in(sgd.max_iter - 1)
        seen = _threshold_from_first_step(sgd, problem, history[1] - history[0]) * last_rate / rate
        threshold = max(_divergence_threshold(sgd, problem, history[0], last_rate), seen)
        return bool(np.linalg.norm(last_step) > threshold)
    limit = rate_limit(sgd, problem)
    if limit is None or rate <= limit:
        return False
    return bool(stability.denoise(last_step, stability.noise_floor(problem.X, rate)).any())


def _divergence_threshold(sgd: "SGD", problem: "Problem", start: Floats, rate: float) -> float:
    """Return how far an epoch may move the weights before they count as blown up.

    It is 1000 times the step that the starting error terms could make, so that weights which are
    merely large, as on unscaled data, do not count.
    """
    X, y, cost, model = problem.X, problem.y, problem.cost, problem.model
    with np.errstate(all="ignore"):
        scores = model.scores(X, start)
        errors = cost.error_term(y, scores) if _is_built_in(cost) else y - scores
        reach = (problem.importance(y) * np.linalg.norm(model.slopes(X, start), axis=1)).sum()
        pull = max(2.0, np.abs(errors).max()) * reach + len(y) * problem.l2 * np.linalg.norm(start)
        threshold = 1000 * rate * sgd.persistence() * pull
    return float(min(threshold, np.finfo(float).max))


def _is_built_in(cost: Any) -> bool:
    """Say whether a cost may be called outside training. A user's may count its calls."""
    return hasattr(cost, "error_term") and is_ours(cost.error_term)


def _threshold_from_first_step(sgd: "SGD", problem: "Problem", first_step: Floats) -> float:
    """Estimate the divergence threshold for a user-defined cost."""
    size = float(np.linalg.norm(first_step))
    if _is_built_in(problem.cost) or not size < _NO_WAY_BACK:
        return 0.0
    return 1000 * size * sgd.persistence() * updates_per_epoch(sgd, problem)


def updates_per_epoch(sgd: "SGD", problem: "Problem") -> int:
    points = len(problem.y)
    return -(-points // (sgd.batch_size or points))


def updates_per_block(sgd: "SGD", problem: "Problem") -> int:
    """Return how many updates take a millisecond or two."""
    points, work = len(problem.y), 1 if problem.model.linear else 8
    return max(1, min(256, 60_000 // min(points, sgd.batch_size or points)) // work)


def epoch_ends(
    sgd: "SGD", problem: "Problem", state: Floats, updates: Iterator[Floats]
) -> Iterator[Floats]:
    """Yield the first state, then that after each epoch, in blocks of a few rows or none.

    A state is the weights, followed by anything else. The blocks end at the last sound epoch.
    """
    d = len(problem.biases)
    start = state[:d]
    threshold = _divergence_threshold(sgd, problem, start, sgd.rate_in(0))
    if sgd.decay:
        threshold = max(threshold, _NO_WAY_BACK)  # swings that grow at first may still die away
    yield state[np.newaxis]

    per_epoch, size = updates_per_epoch(sgd, problem), updates_per_block(sgd, problem)
    for done in range(0, sgd.max_iter * per_epoch, size):
        first_end = per_epoch - 1 - done % per_epoch
        with np.errstate(all="ignore"):
            block = list(islice(updates, size))
            if done == 0:
                seen = _threshold_from_first_step(sgd, problem, block[0][:d] - start)
                threshold = max(threshold, seen)
            ends = np.array([state, *block[first_end::per_epoch]])
            sound = np.linalg.norm(np.diff(ends[:, :d], axis=0), axis=1) <= threshold
        if not sound.all():
            yield ends[1 : 1 + sound.argmin()]
            return
        state = ends[-1]
        yield ends[1:]
