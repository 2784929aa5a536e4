"""Labelled points with one or two features, and the ways to change them."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import compress
from string import ascii_uppercase
from typing import Any, Literal, cast

import numpy as np
from numpy.typing import ArrayLike

from ..i18n.language import InputError, Message, translate
from ..support.arrays import Floats, Indices

MAX_POINTS = 100_000
MAX_CLASSES = 6
# Squares of squares of coordinates are summed over every point, and must stay finite.
MAX_COORDINATE = 1e15


@dataclass(frozen=True)
class Sample:
    """The settings with which a generated data set was drawn."""

    size: int = 100
    noise: float = 0.15
    seed: int = 0


def _frozen(values: ArrayLike, shape: tuple[int, ...]) -> Floats:
    """Return a view of bytes, which cannot change, so data sets can share and hash it in place."""
    array = np.asarray(values, dtype=float)
    base, shape = cast(object, array.base), array.reshape(shape).shape
    whole = isinstance(base, bytes) and len(base) == array.nbytes and array.flags.c_contiguous
    return array if whole and shape == array.shape else np.ndarray(shape, float, array.tobytes())


def _bytes_of(array: Floats) -> object:
    return _frozen(array, array.shape).base  # unpickled, an array owns its memory again


def labels_for(classes: Indices, count: int) -> Floats:
    """Return the labels of classes given by their positions among `count`."""
    return 2.0 * classes - 1 if count == 2 else np.asarray(classes, dtype=float)


def _places(points: Floats, labels: Floats) -> Floats:
    return np.column_stack([points, labels]) if points.shape[1] == 1 else points


@dataclass(frozen=True)
class LabelNoise:
    """The share of the training labels that are flipped at random, and the seed that picks them."""

    share: float
    seed: int


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The test set: points that training never sees."""

    points: Floats
    labels: Floats
    source: Literal["share", "fresh", "table"] = "table"
    share: float = 0.0  # of a split
    rows: Floats = field(default_factory=lambda: np.empty(0))  # where a split took each from
    name: str = ""  # of a second table

    def __post_init__(self) -> None:
        width = np.shape(self.points)[1] if np.ndim(self.points) == 2 else 2
        for name, shape in (("points", (-1, width)), ("labels", (-1,)), ("rows", (-1,))):
            object.__setattr__(self, name, _frozen(getattr(self, name), shape))
        if len(self.rows) != (len(self) if self.source == "share" else 0):
            raise InputError(Message("Each held-out point of a split needs its row."))

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def places(self) -> Floats:
        """Where each point is drawn, as for `Dataset.places`."""
        return _places(self.points, self.labels)

    @property
    def identity(self) -> tuple[object, ...]:
        arrays = self.points, self.labels, self.rows
        return (self.source, self.share, self.name, *map(_bytes_of, arrays))


@dataclass(frozen=True, eq=False)
class Dataset:
    """An immutable data set, equal to any other that holds the same points and names.

    `points`, `labels` and its length are those of the training points. The methods that change a
    point count the held-out ones after them.
    """

    name: str  # a built-in name, or the user's own text
    points: Floats  # a row for each point and a column for each feature, in the data's own units
    labels: Floats  # −1 or +1; with more than two classes, 0, 1, 2 and so on
    axis_names: tuple[str, ...] = ("x₁", "x₂")  # one for each feature
    class_names: tuple[str, ...] = ("−1", "+1")  # from the lowest label
    built_in: bool = False  # whether the names are ours, and so are translated
    sample: Sample | None = None
    edited: bool = False
    held_out: HeldOut | None = None
    label_name: str = ""  # the table's label column, or its number if it had no name
    label_noise: LabelNoise | None = None
    true_labels: Floats = field(default_factory=lambda: np.empty(0))  # before any label noise

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", _frozen(self.points, (-1, self.feature_count)))
        for name in ("labels", "true_labels"):
            values = getattr(self, name)
            object.__setattr__(self, name, _frozen(values, np.shape(values)))
        if not 2 <= self.class_count <= MAX_CLASSES:
            raise InputError(Message("There must be from 2 to {most} classes.", most=MAX_CLASSES))
        if self.held_out is not None and len(self.held_out) == 0:
            object.__setattr__(self, "held_out", None)
        self._check(self.points, self.labels)
        if self.label_noise:
            self._check(self.points, self.true_labels)
        if self.held_out:
            self._check(self.held_out.points, self.held_out.labels)

    def _check(self, points: Floats, labels: Floats) -> None:
        if points.shape[1:] != (self.feature_count,):
            raise InputError(Message("Each point needs one coordinate for each named axis."))
        if len(points) > MAX_POINTS:
            raise InputError(Message("The limit is {limit} points.", limit=MAX_POINTS))
        if not (np.abs(points) <= MAX_COORDINATE).all():
            raise InputError(Message("Coordinates must lie within ±{limit}.", limit=MAX_COORDINATE))
        if labels.shape == (len(points),) and np.isin(labels, self.class_labels).all():
            return
        if self.many_classes:
            last = self.class_count - 1
            raise InputError(Message("Each point needs one label, from 0 to {last}.", last=last))
        raise InputError(Message("Each point needs one label, −1 or +1."))

    @cached_property
    def _identity(self) -> tuple[object, ...]:
        names = (self.name, self.axis_names, self.label_name, self.class_names, self.built_in)
        content = (
            *map(_bytes_of, (self.points, self.labels, self.true_labels)),
            self.held_out and self.held_out.identity,
        )
        return (*names, self.sample, self.edited, self.label_noise, *content)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Dataset) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def feature_count(self) -> int:
        return len(self.axis_names)

    @cached_property
    def places(self) -> Floats:
        """Where each point is drawn: at its two features, or at its one feature and its label."""
        return _places(self.points, self.labels)

    @property
    def held_count(self) -> int:
        return len(self.held_out or ())

    @property
    def class_count(self) -> int:
        return len(self.class_names)

    @property
    def class_titles(self) -> tuple[str, ...]:
        """The classes' names as they are shown, which for built-in data is translated."""
        return tuple(map(translate, self.class_names)) if self.built_in else self.class_names

    @property
    def many_classes(self) -> bool:
        return self.class_count > 2

    @property
    def class_labels(self) -> Floats:
        return labels_for(np.arange(self.class_count), self.class_count)

    def classes_of(self, labels: Floats) -> Indices:
        """Return each label's position in `class_names`."""
        return np.asarray(labels if self.many_classes else labels > 0, dtype=np.intp)

    @property
    def classes(self) -> Indices:
        return self.classes_of(self.labels)

    @cached_property
    def class_sizes(self) -> Indices:
        return np.bincount(self.classes, minlength=self.class_count)

    @cached_property
    def missing(self) -> Message | None:
        """What must be added before there is anything to train."""
        if self.class_sizes.all():
            return None
        absent = self.class_titles[self.class_sizes.argmin()]
        if self.many_classes:
            return Message("Add a training point of class {name}.", name=absent)
        if len(self) == 0:
            return Message("Add points of both classes to start training.")
        return Message("Two classes are needed: add a point of class {name}.", name=absent)

    def _edit(self, index: int, change: Callable[[Any, int], dict[str, Any]]) -> "Dataset":
        """Apply `change` to the part that holds the point, training or held out, and its row."""
        if self.held_out and index >= len(self):
            held = replace(self.held_out, **change(self.held_out, index - len(self)))
            return replace(self, edited=True, held_out=held)
        return replace(self, edited=True, **change(self, index))

    def moved(self, index: int, to: tuple[float, float]) -> "Dataset":
        """Move a point to a spot of the plane. With one feature, the height is ignored."""
        point = to[: self.feature_count]
        return self._edit(index, lambda part, row: {"points": _with(part.points, row, point)})

    def added(self, at: tuple[float, float], label: float) -> "Dataset":
        """Add a training point at a spot of the plane. With one feature, the height is ignored."""
        return replace(
            self,
            edited=True,
            points=np.vstack([self.points, at[: self.feature_count]]),
            labels=np.append(self.labels, label),
            true_labels=np.append(self.true_labels, [label] if self.label_noise else []),
        )

    def removed(self, index: int) -> "Dataset":
        def without(part: Any, row: int) -> dict[str, Floats]:
            names = "points", "labels", "true_labels", "rows"
            arrays = {name: getattr(part, name, ()) for name in names}
            return {
                name: np.delete(each, row, axis=0) for name, each in arrays.items() if len(each)
            }

        return self._edit(index, without)._without_empty_class()

    def flipped(self, index: int) -> "Dataset":
        """Move the point to the other class, or the next of several."""

        def next_class(part: Any, row: int) -> dict[str, Floats]:
            label = np.roll(self.class_labels, -1)[self.classes_of(part.labels[row])]
            names = ["labels", "true_labels"] if part is self and self.label_noise else ["labels"]
            return {name: _with(getattr(part, name), row, label) for name in names}

        return self._edit(index, next_class)._without_empty_class()

    def with_new_class(self, at: tuple[float, float]) -> "Dataset":
        """Add a class with one point. Classes that had only a sign for a name get a letter."""
        names = ("A", "B") if self.class_names == Dataset.class_names else self.class_names
        letter = next(letter for letter in ascii_uppercase[len(names) :] if letter not in names)
        return self._renumbered((*names, letter), np.arange(len(names))).added(at, len(names))

    def _without_empty_class(self) -> "Dataset":
        """Drop any of several classes that has lost its last point."""
        used = self.class_sizes > 0
        used[self.classes_of(self.true_labels)] = True
        if self.held_out:
            used[self.classes_of(self.held_out.labels)] = True
        if used.all() or used.sum() < 2:
            return self
        return self._renumbered(tuple(compress(self.class_names, used)), np.cumsum(used) - 1)

    def _renumbered(self, names: tuple[str, ...], positions: Indices) -> "Dataset":
        def renumbered(labels: Floats) -> Floats:
            return labels_for(positions[self.classes_of(labels)], len(names))

        held = self.held_out and replace(self.held_out, labels=renumbered(self.held_out.labels))
        labels, true = renumbered(self.labels), renumbered(self.true_labels)
        return replace(self, class_names=names, labels=labels, true_labels=true, held_out=held)


def with_label_noise(data: Dataset, noise: LabelNoise | None) -> Dataset:
    """Restore the true training labels, then move that share of them to another class.

    At least one label is flipped. With the same seed, a larger share flips the same ones and more.
    """
    true = data.true_labels if data.label_noise else data.labels
    if noise is None:
        return replace(data, labels=true, true_labels=np.empty(0), label_noise=None)
    random, classes = np.random.RandomState(noise.seed), data.classes_of(true)
    rows = random.permutation(len(data))[: max(1, int(noise.share * len(data) + 0.5))]
    classes[rows] += random.randint(1, data.class_count, len(data))[rows]
    labels = labels_for(classes % data.class_count, data.class_count)
    return replace(data, labels=labels, true_labels=true, label_noise=noise)


def _with(array: Floats, row: int, value: ArrayLike) -> Floats:
    changed = array.copy()
    changed[row] = value
    return changed
