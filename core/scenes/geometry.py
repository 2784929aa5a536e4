"""The geometry of the plane: decision boundaries, margins, regions and coinciding points."""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from contourpy import ContourGenerator, FillType, LineType, SerialContourGenerator, ZInterp

from ..data.dataset import Dataset
from ..data.features import Design
from ..models import HiddenLayer, Neuron
from ..runs.observation import Prediction
from ..support.arrays import Floats, Indices
from .trace import Trace

_CURVE_GRID = 64


class Bounds(NamedTuple):
    """The part of a plane that a plot shows."""

    left: float
    right: float
    bottom: float
    top: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.top - self.bottom

    def drawable(self) -> bool:
        """Say whether floats can tell its pixels apart."""
        return all(
            max(abs(low), abs(high)) <= 1e110 and high - low >= max(1e-100, 1e-11 * abs(high))
            for low, high in (self[:2], self[2:])
        )


def contours(x: Floats, y: Floats, z: Floats) -> ContourGenerator:
    """Contour a grid directly, since `contour_generator` spends ten times as long on checks."""
    return SerialContourGenerator(
        x, y, z, np.isnan(z), corner_mask=True, line_type=LineType.Separate,
        fill_type=FillType.OuterOffset, quad_as_tri=False, z_interp=ZInterp.Linear,
    )  # fmt: skip


def level_lines(generator: ContourGenerator, level: float) -> list[Floats]:
    return [np.asarray(line, dtype=float) for line in generator.lines(level)]


class Field:
    """A value at each spot of the plane, such as the score, interpolated from a grid."""

    def __init__(self, x: Floats, y: Floats, values: Floats) -> None:
        self.values = values.reshape(x.shape)
        self._contours = contours(x, y, self.values)

    def lines(self, level: float = 0.0) -> list[Floats]:
        return level_lines(self._contours, level)

    def region(self, above: float, up_to: float) -> list[Floats]:
        """Return the outlines, holes included, of where above < s ≤ up_to."""
        outlines, offsets = self._contours.filled(above, up_to)[:2]
        return [
            np.asarray(outline, dtype=float)[first:last]
            for outline, starts in zip(outlines, offsets, strict=True)
            for first, last in pairwise(np.asarray(starts))
        ]

    def label_everywhere(self, zero_is_positive: bool, threshold: float = 0.0) -> float | None:
        """Return the one label given to the whole view, if the boundary misses it."""
        positive = self.values >= threshold if zero_is_positive else self.values > threshold
        return 1.0 if positive.all() else None if positive.any() else -1.0


@lru_cache(maxsize=12)
def _grid(design: Design, bounds: Bounds, size: int = _CURVE_GRID) -> tuple[Floats, Floats, Floats]:
    """Return a grid's coordinates, and the row x of each of its spots."""
    across = up = 2  # interpolating between four corners is exact for a straight boundary
    if design.curved:
        across, up = (size, size) if len(design.centre) == 2 else (4 * size, 2)
    x, y = np.meshgrid(np.linspace(*bounds[:2], across), np.linspace(*bounds[2:], up))
    return x, y, design.rows(np.column_stack([x.ravel(), y.ravel()]))


def score_field(design: Design, w: Floats, bounds: Bounds) -> Field:
    x, y, rows = _grid(design, bounds)
    scores = design.model.scores(rows, w)
    if not design.model.linear and scores.any() and not scores.all():
        # Where ReLUs hold the score at exactly 0, the boundary follows the grid's own steps.
        x, y, rows = _grid(design, bounds, 5 * _CURVE_GRID)
        scores = design.model.scores(rows, w)
    return Field(x, y, scores)


def field_of(trace: Trace, bounds: Bounds) -> Field:
    """Return the field whose level 0 is the run's decision boundary at the cursor."""
    if trace.prediction and trace.prediction.grid:
        return _predicted_field(trace.prediction, trace.run.observation.positive, bounds)
    return score_field(trace.experiment.design, trace.weights, bounds)


@lru_cache(maxsize=32)  # a prediction may stand for many epochs
def _predicted_field(prediction: Prediction, positive: int, bounds: Bounds) -> Field:
    assert prediction.grid is not None
    return Field(*prediction.grid.field(positive, np.reshape(bounds, (2, 2))))


def unit_lines(trace: Trace, bounds: Bounds) -> list[list[Floats]]:
    """Return for each hidden unit where its own sum u·x is 0. One neuron has none."""
    design = trace.experiment.design
    if not isinstance(design.model, HiddenLayer):
        return []
    as_neuron, (_, units) = design.for_run(1, Neuron()), design.model.layers(trace.weights)
    return [score_field(as_neuron, u, bounds).lines() for u in units]


def unit_field(trace: Trace, unit: int, bounds: Bounds) -> Field:
    """Return the output h of one hidden unit."""
    design = trace.experiment.design
    x, y, rows = _grid(design, bounds)
    return Field(x, y, design.model.features(rows, trace.weights)[:, 1 + unit])


@lru_cache(maxsize=4)
def where_length_is(design: Design, length: float, bounds: Bounds) -> list[Floats]:
    """Return where ‖x‖ has that value. For plain features it is a circle about the origin."""
    x, y = np.meshgrid(*(np.linspace(*ends, 2 * _CURVE_GRID) for ends in (bounds[:2], bounds[2:])))
    lengths = np.linalg.norm(design.rows(np.column_stack([x.ravel(), y.ravel()])), axis=1)
    return Field(x, y, lengths).lines(length)


class Territory(NamedTuple):
    """The part of the plane where one of several classes is predicted."""

    outlines: list[Floats]
    borders: list[Floats]


def territory_of(trace: Trace, own: int, bounds: Bounds) -> Territory:
    """Return where the run predicts one of its several classes, at the cursor."""
    if not trace.has_weights:
        field = field_of(trace.classes[own], bounds)
        return Territory(field.region(0, np.inf), field.lines())
    return territory(trace.experiment.design, trace.class_weights, own, bounds)


def territory(design: Design, weights: Floats, own: int, bounds: Bounds) -> Territory:
    """Return where one class is predicted. `weights` has a row for each class.

    Scores that differ by no more than rounding errors are a tie, which the earliest class wins.
    """
    x, y, rows = _grid(design, bounds)
    scores = design.model.scores(rows, weights)
    leads = scores[own] - scores  # over each class, at each spot of the grid
    tied = np.abs(leads).max(axis=1) <= design.score_noise(weights).max()
    if tied[:own].any():
        return Territory([], [])
    leads = leads[~tied]
    if design.curved and len(leads):
        field = Field(x, y, leads.min(axis=0))
        return Territory(field.region(0, np.inf), field.lines())
    # A grid would round the corners off, so the view is cut by each rival's line in turn.
    corners = [0, x.shape[1] - 1, -1, -x.shape[1]]  # anticlockwise
    vertices = list(map(tuple, np.vstack([x.ravel(), y.ravel(), leads]).T[corners].tolist()))
    for column in range(2, 2 + len(leads)):
        vertices = _cut(vertices, column)
    borders = [
        np.array([a[:2], b[:2]])
        for a, b in pairwise(vertices + vertices[:1])
        if any(first == second == 0 for first, second in zip(a[2:], b[2:], strict=True))
    ]
    return Territory([np.array(vertices)[:, :2]] if vertices else [], borders)


def _cut(vertices: list[tuple[float, ...]], column: int) -> list[tuple[float, ...]]:
    """Keep the part of a convex polygon where that column, linear along it, is at least 0."""
    kept = []
    for a, b in pairwise(vertices + vertices[:1]):
        if a[column] >= 0:
            kept.append(a)
        if (a[column] >= 0) != (b[column] >= 0):
            share = a[column] / (a[column] - b[column])
            crossing = [
                first + share * (second - first) for first, second in zip(a, b, strict=True)
            ]
            crossing[column] = 0.0
            kept.append(tuple(crossing))
    return kept


def towards_boundary(design: Design, w: Floats, bounds: Bounds) -> Floats:
    """Return the way from the view's centre to a straight boundary, in shares of its sides."""
    centre = np.array([[bounds.left + bounds.right, bounds.bottom + bounds.top]]) / 2
    slope = np.append(design.in_data_units(w)[1:], 0.0)[:2] * (bounds.width, bounds.height)
    sign = -1 if design.scores(w, design.rows(centre))[0] > 0 else 1
    direction: Floats = sign * slope / (np.abs(slope).max() or 1.0)
    return direction


def nearest_distance(design: Design, w: Floats) -> float:
    """Measure from a straight boundary to the closest point, in the data's own units."""
    return float(np.abs(design.scores(w)).min() / math.hypot(*design.in_data_units(w)[1:]))


def shifted(design: Design, w: Floats, through: Floats) -> Floats:
    """Return the same boundary with the bias that makes it pass through a point."""
    moved = w.copy()
    moved[0] -= float(design.scores(w, design.rows(through[np.newaxis]))[0])
    return moved


def turned(design: Design, w: Floats, pivot: Floats, grabbed: Floats, to: Floats) -> Floats:
    """Turn a straight boundary about `pivot` until the spot `grabbed` points at `to`."""
    origin, before, after = design.rows(np.array([pivot, grabbed, to]))[:, 1:3]
    turn = complex(*(after - origin)) * complex(*(before - origin)).conjugate()
    normal = complex(*w[1:3]) * (turn / abs(turn) if turn else 1)
    return shifted(design, np.array([0.0, normal.real, normal.imag]), pivot)


@dataclass(frozen=True, eq=False)
class Stacks:
    """The data's stacks, each of which is all the points of one class on one spot."""

    rows: Indices  # one point of each stack
    sizes: Indices  # for each point, how many its stack holds
    sides: Floats  # for each point, how far aside it stands where classes share its spot: −1, +1…
    spots: int


@lru_cache(maxsize=2)
def stacks_of(data: Dataset) -> Stacks:
    spots, spot = np.unique(data.places[:, 0] + 1j * data.places[:, 1], return_inverse=True)
    count, classes = data.class_count, data.classes
    stack = count * spot + classes
    sizes = np.bincount(stack, minlength=count * len(spots))
    rows = np.zeros(len(sizes), np.intp)
    rows[stack] = np.arange(len(data))
    present = sizes.reshape(-1, count) > 0
    sides = 2.0 * present.cumsum(axis=1)[spot, classes] - present.sum(axis=1)[spot] - 1
    return Stacks(np.sort(rows[sizes > 0]), sizes[stack], sides, len(spots))
