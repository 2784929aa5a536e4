"""A long path through weight space, reduced to the steps that can be told apart on a screen."""

from dataclasses import dataclass

import numpy as np

from ..support.arrays import Floats, Indices
from .view import Bounds

_LONGEST_STEP = 2  # in widths or heights of the plot
_FINEST_GRID = 512


@dataclass(frozen=True, eq=False)
class Path:
    points: Floats
    turns: Indices  # the points at which it enters another cell of a grid
    novel: Indices  # the turns that start a step unlike any before it

    def steps_until(self, last: int) -> tuple[Floats, Floats]:
        """Return where each step starts and ends, as far as that point."""
        last = min(last, len(self.points) - 1)
        passed = int(np.searchsorted(self.turns, last, side="right")) - 1
        novel = self.novel[: np.searchsorted(self.novel, passed)]
        starts, ends = self.turns[np.append(novel, passed)], np.append(self.turns[novel + 1], last)
        return self.points[starts], self.points[ends]


def _until_lost(points: Floats, bounds: Bounds) -> Floats:
    """Cut a diverging path after the step that takes it far away, and shorten that step."""
    with np.errstate(all="ignore"):
        steps = np.diff(points, axis=0)
        lengths = np.abs(steps / (bounds.width, bounds.height)).max(axis=1)
    lost = ~(lengths <= _LONGEST_STEP)
    if not lost.any():
        return points
    last = int(lost.argmax())
    if not np.isfinite(lengths[last]):
        return points[: last + 1]
    shortened = steps[last] * (_LONGEST_STEP / lengths[last])
    return np.vstack([points[: last + 1], points[last] + shortened])


def path_through(points: Floats, bounds: Bounds, most_steps: int) -> Path:
    points = _until_lost(points, bounds)
    with np.errstate(over="ignore"):
        shares = ((points - bounds[::2]) / (bounds.width, bounds.height)).clip(-2, 3) + 2
    grid = _FINEST_GRID
    while True:
        side = 5 * grid + 1
        cells = (shares * grid).astype(np.int64) @ np.array([side, 1])
        turns = np.flatnonzero(np.diff(cells, prepend=-1))
        steps = cells[turns[:-1]] * side**2 + cells[turns[1:]]
        novel = np.sort(np.unique(steps, return_index=True)[1])
        if len(novel) <= most_steps or grid == 1:
            return Path(points, turns, novel)
        grid //= 2
