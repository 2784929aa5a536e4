"""Where the score takes a given value: boundaries, margins and shaded regions."""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from contourpy import ContourGenerator, FillType, LineType, SerialContourGenerator, ZInterp

from ..data.features import Design
from ..support.arrays import Floats

_CURVE_GRID = 64


class Bounds(NamedTuple):
    """Bounds are the part of a plane that a plot shows."""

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
    """All three are grids. `contour_generator` would spend ten times as long checking them."""
    return SerialContourGenerator(
        x, y, z, np.isnan(z), corner_mask=True, line_type=LineType.Separate,
        fill_type=FillType.OuterOffset, quad_as_tri=False, z_interp=ZInterp.Linear,
    )  # fmt: skip


def level_lines(generator: ContourGenerator, level: float) -> list[Floats]:
    return [np.asarray(line, dtype=float) for line in generator.lines(level)]


@lru_cache(maxsize=8)
def _grid(design: Design, bounds: Bounds) -> tuple[Floats, Floats, Floats]:
    # Interpolating between four corners is exact for a straight boundary.
    size = _CURVE_GRID if design.curved else 2
    x, y = np.meshgrid(np.linspace(*bounds[:2], size), np.linspace(*bounds[2:], size))
    return x, y, design.rows(np.column_stack([x.ravel(), y.ravel()]))


class ScoreField:
    """A field is one w's score within some bounds, or the lead of the first of several."""

    def __init__(self, design: Design, w: Floats, bounds: Bounds) -> None:
        x, y, rows = _grid(design, bounds)
        scores = rows @ w.T
        if w.ndim == 2:
            scores = scores[:, 0] - scores[:, 1:].max(axis=1)
        self._scores = scores.reshape(x.shape)
        self._contours = contours(x, y, self._scores)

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
        positive = self._scores >= threshold if zero_is_positive else self._scores > threshold
        return 1.0 if positive.all() else None if positive.any() else -1.0


@lru_cache(maxsize=4)
def where_length_is(design: Design, length: float, bounds: Bounds) -> list[Floats]:
    """Return where ‖x‖ has that value. For plain features it is a circle about the origin."""
    x, y = np.meshgrid(*(np.linspace(*ends, 2 * _CURVE_GRID) for ends in (bounds[:2], bounds[2:])))
    lengths = np.linalg.norm(design.rows(np.column_stack([x.ravel(), y.ravel()])), axis=1)
    return level_lines(contours(x, y, lengths.reshape(x.shape)), length)


class Territory(NamedTuple):
    """A territory is where one class has the highest score."""

    outlines: list[Floats]
    borders: list[Floats]


def territory(design: Design, weights: Floats, own: int, bounds: Bounds) -> Territory:
    """Return where one class is predicted. `weights` has a row for each class.

    Scores that differ by no more than rounding errors are a tie, which the earliest class wins.
    """
    tied = design.sizes @ np.abs(weights - weights[own]).T <= design.score_noise(weights).max()
    if tied[:own].any():
        return Territory([], [])
    rivals = weights[~tied]
    if design.curved and len(rivals):
        field = ScoreField(design, np.vstack([weights[own], rivals]), bounds)
        return Territory(field.region(0, np.inf), field.lines())
    # A grid would round the corners off, so the view is cut by each rival's line in turn.
    left, right, bottom, top = bounds
    corners = [(left, bottom), (right, bottom), (right, top), (left, top)]
    leads = design.rows(np.array(corners)) @ (weights[own] - rivals).T
    vertices = [(*corner, *lead) for corner, lead in zip(corners, leads.tolist(), strict=True)]
    for column in range(2, 2 + len(rivals)):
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
    """Return the way from the view's centre to s = 0, in shares of its width and height."""
    centre = np.array([bounds.left + bounds.right, bounds.bottom + bounds.top]) / 2
    steps = np.diag([bounds.width, bounds.height]) / 4
    scores = design.rows(np.vstack([centre, centre + steps, centre - steps])) @ w
    slope = scores[1:3] - scores[3:5]
    if not design.curved:
        slope = design.in_data_units(w)[1:] * steps.diagonal()  # no cancellation beside a huge bias
    largest = np.abs(slope).max()
    direction: Floats = (-1 if scores[0] > 0 else 1) * slope / (largest or 1.0)
    return direction


def nearest_distance(design: Design, w: Floats) -> float:
    """Measure from a straight boundary to the closest point, in the data's own units."""
    return float(np.abs(design.X @ w).min() / np.hypot(*design.in_data_units(w)[1:3]))


def shifted(design: Design, w: Floats, through: Floats) -> Floats:
    """Return the same boundary with the bias that makes it pass through a point."""
    moved = w.copy()
    moved[0] -= float(design.rows(through[np.newaxis])[0] @ w)
    return moved


def turned(design: Design, w: Floats, pivot: Floats, grabbed: Floats, to: Floats) -> Floats:
    """Turn a straight boundary about `pivot` until the spot `grabbed` points at `to`."""
    origin, before, after = design.rows(np.array([pivot, grabbed, to]))[:, 1:3]
    turn = complex(*(after - origin)) * complex(*(before - origin)).conjugate()
    normal = complex(*w[1:3]) * (turn / abs(turn) if turn else 1)
    return shifted(design, np.array([0.0, normal.real, normal.imag]), pivot)
