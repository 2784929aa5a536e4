"""Running the recipe's loop from outside: a block of epochs at a time, and only while it is sound.

An algorithm's *state* is w followed by the vectors of its `memory`. That is all it needs to carry
on from any epoch.
"""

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

_NO_WAY_BACK = 1e100  # a step so long that the cost will soon overflow


class DivergenceWarning(UserWarning):
    """Training blew up. The weights returned are the last sound ones."""


class _Unchosen(float):
    """This is a rate like any other, except that nobody chose it."""


COURSE_RATE: float = _Unchosen(0.01)


def was_chosen(rate: float) -> bool:
    return not isinstance(rate, _Unchosen)


class Descent(NamedTuple):
    history: Floats  # the start, then the weights after each epoch
    rate: float
    diverged: bool

    @property
    def weights(self) -> Floats:
        return np.array(self.history[-1])


def run(sgd: "SGD", problem: "Problem") -> Descent:
    """Train for a program, which learns of divergence by a warning and of a new rate by the log."""
    checks.descent(sgd.learning_rate, sgd.max_iter, sgd.batch_size, sgd.decay)
    first = _attempt(sgd, problem)
    if not first.diverged:
        return first
    if not was_chosen(sgd.learning_rate):
        for rate in slower_rates(problem):
            slower = copy(sgd)
            slower.learning_rate = rate
            if not (second := _attempt(slower, problem)).diverged:
                logging.getLogger("losslab").warning(
                    "The rate %g diverges on these points, so learning_rate=%g was used.",
                    first.rate,
                    second.rate,
                )
                return second
    warnings.warn(
        f"Training diverged; these are the weights after epoch {len(first.history) - 1}. "
        "Lower the learning rate or standardise the features.",
        DivergenceWarning,
        stacklevel=4,
    )
    return first


def _attempt(sgd: "SGD", problem: "Problem") -> Descent:
    d = problem.X.shape[1]
    history = np.vstack([states[:, :d] for states in after_each_epoch(sgd, problem)])
    floor = stability.noise_floor(problem.X, sgd.learning_rate)
    diverged = has_diverged(sgd, problem, history)
    return Descent(stability.denoise(history, floor), float(sgd.learning_rate), diverged)


def slower_rates(problem: "Problem") -> list[float]:
    """Return the rates to try where the course's diverges. Momentum can need less than the safe."""
    safest = min(safe_rate(problem), COURSE_RATE / 2)
    return [float(f"{safest / factor:.2g}") for factor in (1, 10, 100)]


def safe_rate(problem: "Problem") -> float:
    """Return 1 / (λmax(XᵀCX) + n·λ), rounded down to two digits so that a pencil can use it."""
    rows = problem.as_least_squares()[0][: len(problem.y)]
    return stability.rounded_down(1 / (stability.curvature(rows) + len(rows) * problem.l2))


def rate_limit(sgd: "SGD", problem: "Problem") -> float | None:
    """Return the rate above which the swings must grow, where that is known exactly."""
    step = sgd.longest_stable_step()
    full_batch = updates_per_epoch(sgd, problem) == 1
    if step and full_batch and getattr(problem.cost, "least_squares", False):
        return step / stability.curvature(problem.as_least_squares()[0])
    return None


def has_diverged(sgd: "SGD", problem: "Problem", history: Floats) -> bool:
    """Say whether these weights, the start and those after each epoch, have blown up or must."""
    if len(history) <= sgd.max_iter:
        return True
    if len(history) == 1:
        return False
    last_step = history[-1] - history[-2]
    if sgd.decay:
        # The rate may yet come under any limit, so only the size of the steps can tell.
        last_rate = sgd.rate_in(sgd.max_iter - 1)
        seen = _seen_bound(sgd, problem, history[1] - history[0]) * last_rate / sgd.learning_rate
        bound = max(_step_bound(sgd, problem, history[0], last_rate), seen)
        return bool(np.linalg.norm(last_step) > bound)
    limit = rate_limit(sgd, problem)
    floor = stability.noise_floor(problem.X, sgd.learning_rate)
    moving = stability.denoise(last_step, floor).any()
    return bool(limit is not None and sgd.learning_rate > limit and moving)


def _step_bound(sgd: "SGD", problem: "Problem", start: Floats, rate: float) -> float:
    """Return how far an epoch may move the weights before they count as blown up.

    It is 1000 times the step that the starting error terms could make, so that weights which are
    merely large, as on unscaled data, do not count.
    """
    X, y, cost = problem.X, problem.y, problem.cost
    with np.errstate(all="ignore"):
        scores = X @ start
        errors = cost.error_term(y, scores) if _can_be_asked(cost) else y - scores
        reach = (problem.importance(y) * np.linalg.norm(X, axis=1)).sum()
        pull = max(2.0, np.abs(errors).max()) * reach + len(y) * problem.l2 * np.linalg.norm(start)
        bound = 1000 * rate * sgd.persistence() * pull
    return float(min(bound, np.finfo(float).max))


def _can_be_asked(cost: Any) -> bool:
    """A program's own cost is asked only what training asks, since it may count its calls."""
    return hasattr(cost, "error_term") and is_ours(cost.error_term)


def _seen_bound(sgd: "SGD", problem: "Problem", first_step: Floats) -> float:
    """Return the like bound for a cost that cannot be asked, from the first step that it made."""
    size = float(np.linalg.norm(first_step))
    if _can_be_asked(problem.cost) or not size < _NO_WAY_BACK:
        return 0.0
    return 1000 * size * sgd.persistence() * updates_per_epoch(sgd, problem)


def updates_per_epoch(sgd: "SGD", problem: "Problem") -> int:
    points = len(problem.y)
    return -(-points // (sgd.batch_size or points))


def _updates_per_block(sgd: "SGD", problem: "Problem") -> int:
    """Return how many updates take a millisecond or two."""
    points = len(problem.y)
    return max(1, min(256, 60_000 // min(points, sgd.batch_size or points)))


def _states(sgd: "SGD", problem: "Problem", state: Floats, epoch: int) -> Iterator[Floats]:
    w, *vectors = state.reshape(-1, problem.X.shape[1])
    kept = dict(zip(sgd.memory, vectors, strict=True))
    updates = sgd.updates(problem, w, kept, epoch)
    return (np.concatenate([w, *kept.values()]) for w in updates) if kept else updates


def after_each_update(
    sgd: "SGD", problem: "Problem", state: Floats, epoch: int, count: int
) -> Iterator[Floats]:
    """Yield in blocks the states after `count` updates, from an epoch that began in `state`."""
    states, size = (
        islice(_states(sgd, problem, state, epoch), count),
        _updates_per_block(sgd, problem),
    )
    while True:
        with np.errstate(all="ignore"):
            block = list(islice(states, size))
        if not block:
            return
        yield np.array(block)


def after_each_epoch(sgd: "SGD", problem: "Problem") -> Iterator[Floats]:
    """Yield the start, then the state after each epoch, in blocks of a few rows or none.

    It ends early, at the last sound epoch, if training diverges.
    """
    d = problem.X.shape[1]
    start = checks.start(sgd.initial_weights, d)
    bound = _step_bound(sgd, problem, start, sgd.learning_rate)
    if sgd.decay:
        bound = max(bound, _NO_WAY_BACK)  # swings that grow at first may still die away
    state = np.append(start, np.zeros(d * len(sgd.memory)))
    yield state[np.newaxis]

    per_epoch, size = updates_per_epoch(sgd, problem), _updates_per_block(sgd, problem)
    states = _states(sgd, problem, state, 0)
    for done in range(0, sgd.max_iter * per_epoch, size):
        first_end = per_epoch - 1 - done % per_epoch
        with np.errstate(all="ignore"):
            block = list(islice(states, size))
            if done == 0:
                bound = max(bound, _seen_bound(sgd, problem, block[0][:d] - start))
            ends = np.array([state, *block[first_end::per_epoch]])
            sound = np.linalg.norm(np.diff(ends[:, :d], axis=0), axis=1) <= bound
        if not sound.all():
            yield ends[1 : 1 + sound.argmin()]
            return
        state = ends[-1]
        yield ends[1:]
