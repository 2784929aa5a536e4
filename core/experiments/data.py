"""A set of labelled points in the plane, and the ways to change one."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Floats
from ..i18n.language import InputError, Message

MAX_POINTS = 100_000
# Squares of squares of coordinates are summed over every point, and must stay finite.
MAX_COORDINATE = 1e15


@dataclass(frozen=True)
class Sample:
    """How a generated data set was drawn."""

    size: int = 100
    noise: float = 0.15
    seed: int = 0


def _frozen(array: Floats) -> Floats:
    """A view of bytes, which nothing can change, so data sets can share it and hash it in place."""
    base: object = array.base
    if isinstance(base, bytes) and len(base) == array.nbytes and array.flags.c_contiguous:
        return array
    return np.ndarray(array.shape, float, array.tobytes())


@dataclass(frozen=True, eq=False)
class Dataset:
    """Immutable, and equal to any other that holds the same points and names."""

    name: str  # a built-in name, or the user's own text
    points: Floats  # n × 2, in the data's own units
    labels: Floats  # −1 or +1
    axis_names: tuple[str, str] = ("x₁", "x₂")
    class_names: tuple[str, str] = ("−1", "+1")  # of −1, then +1
    built_in: bool = False  # whether the names are ours, and so are translated
    sample: Sample | None = None
    edited: bool = False

    def __post_init__(self) -> None:
        points, labels = np.asarray(self.points, dtype=float), np.asarray(self.labels, dtype=float)
        if points.shape[1:] != (2,):
            points = points.reshape(-1, 2)
        if len(points) > MAX_POINTS:
            raise InputError(Message("The limit is {limit} points.", limit=MAX_POINTS))
        if not (np.abs(points) <= MAX_COORDINATE).all():
            raise InputError(Message("Coordinates must lie within ±{limit}.", limit=MAX_COORDINATE))
        if labels.shape != (len(points),) or not (np.abs(labels) == 1).all():
            raise InputError(Message("Each point needs one label, −1 or +1."))
        for field, array in (("points", points), ("labels", labels)):
            object.__setattr__(self, field, _frozen(array))

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        names = (self.name, self.axis_names, self.class_names, self.built_in)
        # Unpickled, the arrays own their memory again.
        content = (_frozen(array).base for array in (self.points, self.labels))
        return (*names, self.sample, self.edited, *content)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __len__(self) -> int:
        return len(self.labels)

    @cached_property
    def missing(self) -> Message | None:
        """What must be added before there is anything to train."""
        if len(self) == 0:
            return Message("Add points of both classes to start training.")
        if (self.labels == self.labels[0]).all():
            absent = self.class_names[int(self.labels[0] < 0)]
            return Message("Two classes are needed: add a point of class {name}.", name=absent)
        return None

    def _edit(self, **changes: Any) -> "Dataset":
        return replace(self, edited=True, **changes)

    def moved(self, index: int, to: tuple[float, float]) -> "Dataset":
        points = self.points.copy()
        points[index] = to
        return self._edit(points=points)

    def added(self, at: tuple[float, float], label: float) -> "Dataset":
        return self._edit(points=np.vstack([self.points, at]), labels=np.append(self.labels, label))

    def removed(self, index: int) -> "Dataset":
        return self._edit(
            points=np.delete(self.points, index, axis=0), labels=np.delete(self.labels, index)
        )

    def flipped(self, index: int) -> "Dataset":
        labels = self.labels.copy()
        labels[index] *= -1
        return self._edit(labels=labels)
