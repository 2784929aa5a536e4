"""What was seen of a user's model as it trained: the classes that its own `predict` gave."""

import time
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from ..data.dataset import Dataset
from ..i18n.language import Message
from ..support.arrays import Floats, Indices

NEITHER = -1  # the class of a point for which `predict` gives no label
_COARSEST = 33  # nodes along each side of a grid before it is refined
_STRETCH = 3.0  # nodes crowd around the points, and thin out towards the edges
_REACH = 8.0  # how far a grid goes, in half-widths of the points


class Grid(NamedTuple):
    """The predicted class at each node of a grid over the plane, compressed."""

    centre: Floats
    reach: Floats
    packed: bytes = b""

    @staticmethod
    def around(data: Dataset) -> "Grid":
        low, high = data.places.min(axis=0), data.places.max(axis=0)
        half = np.where(high > low, (high - low) / 2, np.maximum(np.abs(high), 1.0))
        if half.max() < 5 * half.min():  # the plot may well give both axes one scale
            half[:] = half.max()
        return Grid((low + high) / 2, _REACH * half)

    def axes(self, size: int) -> Floats:
        """Return a row of the nodes' x and a row of their y, for so many along each side."""
        shares = np.sinh(np.linspace(-_STRETCH, _STRETCH, size)) / np.sinh(_STRETCH)
        return np.asarray(self.centre[:, np.newaxis] + np.outer(self.reach, shares))

    def nodes_near(self, spots: Floats, size: int) -> tuple[Indices, Indices]:
        """Return the row and the column of the node that is nearest to each spot."""
        shares = np.arcsinh((spots - self.centre) / self.reach * np.sinh(_STRETCH)) / _STRETCH
        columns, rows = np.rint((shares.clip(-1, 1) + 1) / 2 * (size - 1)).astype(np.intp).T
        return rows, columns

    def classes(self) -> Indices:
        flat = np.frombuffer(zlib.decompress(self.packed), np.int8)
        return flat.reshape(round(len(flat) ** 0.5), -1)  # type: ignore[return-value]

    def at(self, spots: Floats) -> Indices:
        classes = self.classes()
        return classes[self.nodes_near(spots, len(classes))]

    def field(self, positive: int, box: Floats) -> tuple[Floats, Floats, Floats]:
        """Return x, y and a value that is above 0 at just the nodes of that class, within a box.

        The box has a row of limits for each axis. Averaging rounds off the grid's steps.
        """
        classes = self.classes()
        axes, parts = self.axes(len(classes)), []
        for axis, limits in zip(axes, box, strict=True):
            first, last = np.searchsorted(axis[1:-1], limits)
            parts.append(slice(first, last + 2))
        inside = classes[parts[1], parts[0]] == positive
        mean = sum(_neighbours(sum(_neighbours(inside.astype(np.int8))))) / 81 - 0.5
        x, y = np.meshgrid(*(a[p].clip(*b) for a, p, b in zip(axes, parts, box, strict=True)))
        return x, y, np.where(inside, np.maximum(mean, 0.02), np.minimum(mean, -0.02))

    def filled(
        self,
        classify: Callable[[Floats], Indices],
        spots: Floats,
        called: Indices,
        halvings: int,
        seconds: float,
    ) -> "Grid":
        """Ask about a coarse grid, and then only near its borders, halving the cells each time.

        Spots whose class is known to be `called` reveal islands that lie between the nodes. A slow
        `classify` gets fewer halvings, so that they end within about `seconds`.
        """
        size, asked, began = _COARSEST, 0, time.monotonic()
        classes, unknown = np.zeros((size, size), np.int8), np.ones((size, size), bool)
        while True:
            (x, y), (rows, columns) = self.axes(size), unknown.nonzero()
            if len(rows):
                classes[rows, columns] = classify(np.column_stack([x[columns], y[rows]]))
            hinted, nodes = classes.copy(), self.nodes_near(spots, size)
            hinted[tuple(each[classes[nodes] != called] for each in nodes)] = NEITHER - 1
            unknown = _doubled(np.any([each != classes for each in _neighbours(hinted)], axis=0))
            unknown[::2, ::2] = False
            asked += len(rows)
            foreseen = (time.monotonic() - began) * (1 + unknown.sum() / asked)
            if size > (_COARSEST - 1) << halvings or foreseen >= seconds:
                return self._replace(packed=zlib.compress(classes.tobytes(), 1))
            classes, size = _doubled(classes), 2 * size - 1


def _neighbours(grid: Any) -> list[Any]:
    """Return the grid shifted by a node in each of the eight directions, and unshifted."""
    padded, (height, width) = np.pad(grid, 1, "edge"), grid.shape
    return [padded[i : i + height, j : j + width] for i in range(3) for j in range(3)]


def _doubled(grid: Any) -> Any:
    return grid.repeat(2, axis=0).repeat(2, axis=1)[:-1, :-1]


@dataclass(frozen=True, eq=False)
class Prediction:
    """What `predict` said at one moment. A model with a straight line needs no grid."""

    epoch: int
    called: Indices  # for the training points, and then for those held out
    grid: Grid | None = None

    def unlabelled(self, among_first: int) -> int:
        return int(np.count_nonzero(self.called[:among_first] == NEITHER))


class OtherCall(NamedTuple):
    """Another way to call a class, to be suggested only if it does clearly better."""

    algorithm: Any
    reason: Callable[[str], Message]  # given the share that it then gets right
    title: Message
    flag: str
    if_it_fails: Callable[[Message], Message] | None = None


@dataclass(frozen=True, eq=False)
class Observation:
    """All that a training showed besides its weights. One of our own algorithms shows nothing."""

    predictions: tuple[Prediction, ...] = ()  # at the end, and on the way if it has no line
    positive: int = 1  # the class among those that is this run's +1
    remark: Message | None = None
    other_calls: tuple[OtherCall, ...] = ()

    @property
    def has_regions(self) -> bool:
        """Whether its boundary is known only from its predictions."""
        return bool(self.predictions) and self.predictions[-1].grid is not None

    @cached_property
    def _epochs(self) -> Indices:
        return np.array([each.epoch for each in self.predictions], np.intp)

    def moments(self, epochs: Indices) -> Indices:
        """Return the place of the prediction that stands for each epoch, or −1 if none does."""
        latest = np.searchsorted(self._epochs, epochs, "right") - 1
        return np.maximum(latest, 0) if self.has_regions else latest

    def at(self, epoch: int) -> Prediction | None:
        moment = int(self.moments(np.array(epoch)))
        return self.predictions[moment] if moment >= 0 else None

    def as_calls(self, classes: Indices) -> Indices:
        """Return 1 where the run calls a point +1, 0 where it calls it −1, or NEITHER."""
        return np.where(classes == NEITHER, NEITHER, classes == self.positive)


def class_among(calls: Sequence[Indices]) -> Indices:
    """Return each point's class, given the calls of the only run or of each class's own."""
    if len(calls) == 1:
        return calls[0]
    claims = np.equal(calls, 1)
    return np.where(claims.sum(axis=0) == 1, claims.argmax(axis=0), NEITHER)


def predicted_after(observations: Sequence[Observation], epoch: int) -> Indices | None:
    """Return each point's class by `predict`, where every one of those runs has a record of it."""
    calls = [each.as_calls(known.called) for each in observations if (known := each.at(epoch))]
    return class_among(calls) if len(calls) == len(observations) else None


def count_mistakes(
    observations: Sequence[Observation],
    epochs: Indices,
    classes: Sequence[Any],
    counts: Sequence[Indices],
) -> None:
    """Write `predict`'s mistakes into `counts`, at those of the epochs that have a record.

    `classes` and `counts` each have a part for the training points, and one for those held out.
    """
    moments = np.sum([each.moments(epochs) for each in observations], axis=0)
    for alike in np.split(epochs, np.flatnonzero(np.diff(moments)) + 1):
        if (called := predicted_after(observations, alike[0])) is not None:
            parts = np.split(called, [len(classes[0])])
            for count, part, true in zip(counts, parts, classes, strict=True):
                count[alike] = np.count_nonzero(part != true)
