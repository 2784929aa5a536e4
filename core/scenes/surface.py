"""Weight space: the cost over two of the weights, and the paths of runs across it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..runs.experiment import Experiment
from ..runs.run import Run
from ..support.arrays import Floats, Indices, spread_over
from ..verdicts.optimum import falls_for_ever, find_minimum
from .geometry import contours, level_lines
from .view import Bounds

_MOST_SAMPLED = 500
_GRID = 72
_LEVELS = 9


@dataclass(frozen=True, eq=False)
class Surface:
    bounds: Bounds
    held: Floats  # the slice passes through these weights
    minimum: Floats | None
    lines: list[list[Floats]]  # for each level, from the lowest
    points_used: int
    final: bool  # False where it was made for runs that were still training


def plotted_weights(experiment: Experiment) -> slice:
    """Return which two weights are the axes: w₁ and w₂, or the bias and w₁ if those are all."""
    return slice(0, 2) if len(experiment.start) == 2 else slice(1, 3)


def _single_minimum(run: Run) -> Floats | None:
    experiment = run.experiment
    if experiment.cost.scale_free or falls_for_ever(experiment, run.weights[-1]):
        return None
    minimum = find_minimum(experiment, run.weights[-1])
    if minimum is None:
        return None
    on_a_plateau = (
        minimum.weights.any() and experiment.cost_at(2 * minimum.weights) <= minimum.cost + 1e-12
    )
    return None if on_a_plateau else experiment.denoise(minimum.weights)


def _bounds_for(runs: tuple[Run, ...], minimum: Floats | None) -> Bounds:
    pair = plotted_weights(runs[0].experiment)
    path = np.vstack(
        [run.weights[:, pair] for run in runs if run is runs[0] or not run.stopped_early]
    )
    starts = np.array([run.weights[0, pair] for run in runs])
    if minimum is not None:
        # A path that blows up would shrink the valley to a dot, so it may leave the plot.
        reach = 4 * max(np.abs(starts - minimum[pair]).max(), np.abs(minimum[pair]).max())
        path = np.vstack([path[np.abs(path - minimum[pair]).max(axis=1) <= reach], minimum[pair]])
    path = np.vstack([path, starts])
    low, high = path.min(axis=0), path.max(axis=0)
    room = np.maximum(0.3 * (high - low).max(), 0.3 * np.abs(path).max())
    (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
    bounds = Bounds(left, right, bottom, top)
    return bounds if bounds.drawable() else Bounds(-1.0, 1.0, -1.0, 1.0)


def survey(runs: tuple[Run, ...], bounds: Bounds | None) -> Iterator[Surface]:
    """Map the first run's cost, with room for every run's path.

    The slice passes through the minimum, or through that run's end where there is none.
    """
    run = runs[0]
    experiment, minimum = run.experiment, _single_minimum(run)
    held = experiment.denoise(run.weights[-1]) if minimum is None else minimum
    bounds = bounds or _bounds_for(runs, minimum)
    rows = spread_over(len(experiment.data), _MOST_SAMPLED)
    w1, w2 = np.linspace(*bounds[:2], _GRID), np.linspace(*bounds[2:], _GRID)
    weights, first = np.tile(held, (_GRID, 1)), plotted_weights(experiment).start
    weights[:, first] = w1
    costs = np.empty((_GRID, _GRID))
    for row, value in enumerate(w2):
        weights[:, first + 1] = value
        costs[row] = experiment.cost_at(weights, rows)
    costs[~(np.abs(costs) < 1e300)] = np.nan
    lines = []
    if not np.isnan(costs).all():
        # Levels by area rather than by height keep steep and flat costs equally readable.
        levels = np.unique(np.nanquantile(costs, np.linspace(0.08, 0.95, _LEVELS) ** 2))
        generator = contours(*np.meshgrid(w1, w2), costs)
        lines = [level_lines(generator, level) for level in levels]
    yield Surface(bounds, held, minimum, lines, len(rows), all(run.finished for run in runs))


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
