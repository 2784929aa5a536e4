"""A cost known by its values: for an error term with no penalty, or code that runs elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..i18n.language import Message
from ..runs.cost_list import COSTS, Cost
from ..support.arrays import Floats

OfScores = Callable[[float, Floats], Floats]  # for one label
PLOTTED_MARGINS = (-2.2, 3.4)
_MOST_JUMPS = 20
_HALVINGS = 60
_PROBE = np.array([-7.3, -2.3, -0.7, -0.3, -0.01, 0.01, 0.4, 0.8, 1.6, 2.7, 7.3])


def _scores() -> Floats:
    """Return scores close enough for five digits where the plots are, and ever wider beyond."""
    far = np.append(np.geomspace(12, 1e3, 450), np.geomspace(1e3, 1e12, 300)[1:])
    side = np.concatenate([np.arange(1, 2048) / 512, np.arange(512, 1536) / 128, far])
    side = np.append(side, np.logspace(13, 150, 138))
    return np.concatenate([-side[::-1], [0.0], side])


@dataclass(frozen=True, eq=False)
class _Curve:
    scores: Floats
    values: Floats
    jumps: int = 0

    def __call__(self, scores: Floats) -> Floats:
        return np.interp(scores, self.scores, self.values)

    def integral(self) -> "_Curve":
        """Integrate outwards from s = 0, so that an overflow spoils only what lies beyond it."""
        areas = np.diff(self.scores) * (self.values[1:] + self.values[:-1]) / 2
        zero = int(np.searchsorted(self.scores, 0.0))
        below = -np.cumsum(areas[:zero][::-1])[::-1]
        return _Curve(self.scores, np.concatenate([below, [0.0], np.cumsum(areas[zero:])]))


def _sampled(function: OfScores, y: float) -> _Curve:
    """Tabulate the function, with a score as close as floats allow on each side of every jump."""
    scores = _scores()
    values = function(y, scores)
    slopes = np.abs(np.diff(values) / np.diff(scores))
    # A jump with a middle value, as sign has, spans two intervals.
    around = np.maximum(np.roll(slopes, 2), np.roll(slopes, -2))
    steep = np.flatnonzero((slopes > 20 * around) & (np.abs(np.diff(values)) > 1e-6))[:_MOST_JUMPS]
    ends, heights = (
        np.array([scores[steep], scores[steep + 1]]),
        np.array([values[steep], values[steep + 1]]),
    )
    for _ in range(_HALVINGS if len(steep) else 0):
        middle = ends.mean(axis=0)
        height, each = function(y, middle), np.arange(len(steep))
        moved = (np.abs(height - heights[0]) > np.abs(height - heights[1])).astype(int)
        ends[moved, each], heights[moved, each] = middle, height
    scores, first = np.unique(np.append(scores, ends), return_index=True)
    return _Curve(scores, np.append(values, heights)[first], len(steep))


def _penalty_from(errors: _Curve, y: float) -> _Curve:
    """Return minus the integral of r, with 0 as its least value, or as its least on the plot."""
    area = errors.integral()
    margins, values = y * area.scores, -area.values
    near, least = (np.fmin.reduce(values[np.abs(margins) <= reach]) for reach in (1e6, 1e12))
    if not near - least < 1e-3:  # it falls for ever
        least = np.fmin.reduce(
            values[(margins >= PLOTTED_MARGINS[0]) & (margins <= PLOTTED_MARGINS[1])]
        )
    return _Curve(area.scores, values - least)


def _continued(penalties: _Curve, errors: _Curve, k: float) -> _Curve:
    """Replace penalties that round to infinity, as ln(1 − σ) does, by the integral of r."""
    scores, known = penalties.scores, np.isfinite(penalties.values)
    if known.all() or not known.any():
        return penalties
    integral = -errors.integral()(scores) / k
    offsets = np.interp(scores, scores[known], (penalties.values - integral)[known])
    return _Curve(scores, np.where(known, penalties.values, integral + offsets))


class CostTable:
    @np.errstate(all="ignore")
    def __init__(
        self, error_term: OfScores, penalty: OfScores | None = None, k: float = 1.0
    ) -> None:
        self._integrated = penalty is None
        self._errors = {y: _sampled(error_term, y) for y in (-1.0, 1.0)}
        self._penalties = {
            y: _continued(_sampled(penalty, y), errors, k) if penalty else _penalty_from(errors, y)
            for y, errors in self._errors.items()
        }

    def error_term(self, y: Floats, score: Floats) -> Floats:
        return np.where(y > 0, self._errors[1](score), self._errors[-1](score))

    def penalty(self, y: Floats, score: Floats) -> Floats:
        return np.where(y > 0, self._penalties[1](score), self._penalties[-1](score))

    @cached_property
    def origin(self) -> Message | None:
        """A note that the cost on screen was found by integration, if it was."""
        if not self._integrated:
            return None
        if any((curve.values < -1e-3).any() for curve in self._penalties.values()):
            return Message("The cost shown is the integral of your r, and can fall below 0.")
        return Message("The cost shown is the integral of your r, with 0 as its least.")

    @property
    def smooth(self) -> bool:
        return not any(curve.jumps for curve in self._errors.values())

    @cached_property
    def scale_free(self) -> bool:
        """Say whether mistakes pull with a constant force, and correct points not at all."""
        for y, errors in self._errors.items():
            wrong, right = np.split(y * errors(y * _PROBE), [np.searchsorted(_PROBE, 0)])
            if right.any() or not (wrong[0] > 0 and np.allclose(wrong, wrong[0])):
                return False
        return True

    @cached_property
    def twin(self) -> Cost | None:
        """The built-in cost that has the same error term, if any."""
        y, scores = np.repeat([-1.0, 1.0], len(_PROBE)), np.tile(_PROBE, 2)
        errors = self.error_term(y, scores)
        same = (
            c for c in COSTS.values() if np.allclose(errors, c.error_term(y, scores), atol=1e-4)
        )
        return next(same, None)

    @cached_property
    def zero_is_positive(self) -> bool:
        """Say whether a point on the line is content to be +1, and not to be −1."""
        negative, positive = (errors(np.zeros(1))[0] for errors in self._errors.values())
        return bool(positive == 0 and negative != 0)
