"""From points in their own units to the rows x = [1, x1, x2, ...] that are trained on."""

from copy import copy
from functools import cached_property, lru_cache

import numpy as np

from ..i18n.language import Message
from ..models import Model, Neuron
from ..support.arrays import Floats, Indices, Mask
from ..support.stability import NOISE, column_sizes
from .dataset import Dataset, HeldOut

# Every column is a product of two of (1, x1, x2).
EXTRA_FACTORS = {"x1*x2": (1, 2), "x1^2": (1, 1), "x2^2": (2, 2)}
EXTRA_SYMBOLS = {"x1*x2": "x₁·x₂", "x1^2": "x₁²", "x2^2": "x₂²"}


def extras_for(data: Dataset) -> tuple[str, ...]:
    """Return the names of the extra features that can be made from the data's own."""
    return tuple(name for name, pair in EXTRA_FACTORS.items() if max(pair) <= data.feature_count)


def constant_columns(points: Floats) -> Mask:
    # The standard deviation of 0.1, 0.1, 0.1 is 1.4e-17, not 0.
    constant: Mask = points.std(axis=0) <= np.maximum(1e-14 * np.abs(points).max(axis=0), 1e-100)
    return constant


def needs_scaling(data: Dataset) -> bool:
    """Say whether the features are far from unit size, from each other or from the origin."""
    if len(data) < 2:
        return False
    points = data.points[:, ~constant_columns(data.points)]
    if points.size == 0:
        return False
    spread = points.std(axis=0)
    off_centre = (np.abs(points.mean(axis=0)) > 4 * spread).any()
    return bool(off_centre or spread.max() > min(6, 5 * spread.min()) or spread.min() < 0.15)


def _signs(classes: Indices, target: int) -> Floats:
    return np.where(classes == target, 1.0, -1.0)


class Design:
    """The design matrix X of a data set, with its labels and the model that scores it.

    Standardising comes first, and extra features after. With no bias, the first column is 0 in
    place of 1, so that nothing ever moves its weight.
    """

    def __init__(
        self, data: Dataset, extras: tuple[str, ...], standardise: bool, bias: bool = True
    ) -> None:
        self._bias, self._extras = bias, extras
        self.model: Model = Neuron()
        plain = [(0, column) for column in range(1 + data.feature_count)]
        self.factors = (*plain, *(EXTRA_FACTORS[name] for name in extras))
        self.centre, self.spread = np.zeros(data.feature_count), np.ones(data.feature_count)
        if standardise and len(data):
            constant = constant_columns(data.points)
            self.centre = np.where(constant, data.points[0], data.points.mean(axis=0))
            self.spread = np.where(constant, 1.0, data.points.std(axis=0))
        self.X = self.rows(data.points)
        self.classes = data.classes
        self.y = _signs(self.classes, 1)
        self.sizes = column_sizes(self.X)
        held = data.held_out or HeldOut(np.empty(0), np.empty(0))
        self.held_X, self.held_classes = self.rows(held.points), data.classes_of(held.labels)
        self.held_y = _signs(self.held_classes, 1)
        self._variants: dict[tuple[int, Model], Design] = {}

    @property
    def curved(self) -> bool:
        """Whether the decision boundary can be other than a straight line."""
        return bool(self._extras) or not self.model.linear

    def for_run(self, target: int, model: Model) -> "Design":
        """Return the same rows for that model, with y = +1 for that class and −1 for the rest."""
        if (target, model) not in self._variants:
            other = copy(self)
            other.y, other.held_y = _signs(self.classes, target), _signs(self.held_classes, target)
            other.model, other._variants = model, {}
            self._variants[target, model] = other
        return self._variants[target, model]

    def rows(self, points: Floats) -> Floats:
        """Return the row x of each point. With one feature, a spot's height is ignored."""
        features = (points[:, : len(self.centre)] - self.centre) / self.spread
        base = [np.ones(len(points)), *features.T]
        rows = np.column_stack([base[i] * base[j] for i, j in self.factors])
        rows[:, 0] = self._bias
        return rows

    def score_noise(self, w: Floats) -> Floats:
        """Return the size under which a score is 0, so that its point is on the boundary."""
        return NOISE * self.model.scores(self.sizes[np.newaxis], np.abs(w))[..., 0]

    def scores(self, w: Floats, rows: Floats | None = None) -> Floats:
        """Return the rows' scores, with no rounding noise, for one w or for each row of w."""
        scores = self.model.scores(self.X if rows is None else rows, w)
        return np.where(np.abs(scores) <= self.score_noise(w)[..., np.newaxis], 0.0, scores)

    @cached_property
    def _to_data_units(self) -> Floats:
        # (1, z1, z2) = change · (1, x1, x2), so each column expands into our own columns.
        change = np.diag([1.0, *(1 / self.spread)])
        change[1:, 0] = -self.centre / self.spread
        matrix = np.zeros((len(self.factors), len(self.factors)))
        for column, (i, j) in enumerate(self.factors):
            product = np.outer(change[i], change[j])
            for row, (a, b) in enumerate(self.factors):
                matrix[row, column] = product[a, b] + (product[b, a] if a != b else 0.0)
        return matrix

    def in_data_units(self, w: Floats) -> Floats:
        """Convert a neuron's weights, or a hidden unit's, to the features as they were given."""
        return self._to_data_units @ w

    def from_data_units(self, w: Floats) -> Floats:
        return np.asarray(np.linalg.solve(self._to_data_units, w), dtype=float)


@lru_cache(maxsize=6)
def design_of(data: Dataset, extras: tuple[str, ...], standardise: bool, bias: bool) -> Design:
    return Design(data, extras, standardise, bias)


def remarks(data: Dataset) -> list[Message]:
    """Return what the user should know about features that add no information."""
    if len(data) == 0:
        return []
    constant = constant_columns(data.points)
    if constant.any():
        return [
            Message(
                "The column {name} is constant, so it cannot tell the classes apart.", name=name
            )
            for name, flat in zip(data.axis_names, constant, strict=True)
            if flat
        ]
    if np.linalg.matrix_rank(Design(data, (), True).X, rtol=1e-10) <= data.feature_count:
        return [Message("The points lie on one straight line, so the answer is one of many.")]
    return []
