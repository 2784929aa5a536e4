"""An experiment together with the way it is being looked at, and lessons made of such scenes."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from ..experiments.data import MAX_COORDINATE, Dataset
from ..experiments.experiment import COST_NAMES, Experiment, check_names
from ..experiments.run import Cursor
from ..i18n.language import InputError, Message, current_language

SidePanel = Literal["learning", "weights", "arithmetic", "scores"]
Measure = Literal["cost", "mistakes", "norm"]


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
        """Whether floats can tell its pixels apart."""
        return all(
            max(abs(low), abs(high)) <= 1e110 and high - low >= max(1e-100, 1e-11 * abs(high))
            for low, high in (self[:2], self[2:])
        )


def bounds_around(data: Dataset) -> Bounds:
    if len(data) == 0:
        return Bounds(-3.0, 3.0, -3.0, 3.0)
    low, high = data.points.min(axis=0), data.points.max(axis=0)
    size = np.maximum(np.abs(low), np.abs(high))
    flat = high - low <= np.maximum(1e-10 * size, 1e-90)
    room = np.where(flat, np.where(size > 1e-90, size / 2, 1.0), 0.12 * (high - low))
    (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
    return Bounds(left, right, bottom, top)


@dataclass(frozen=True)
class View:
    bounds: Bounds
    compared: tuple[str, ...] = ()  # the costs side by side; empty outside Compare
    overlaid: bool = False  # in one plot rather than one each
    error_terms: bool = False  # the penalty panel's second mode
    side: SidePanel = "learning"
    measure: Measure = "cost"
    pulls: bool = False
    probability: bool = False
    skip_idle: bool = False
    selected: int | None = None
    pinned: float | None = None  # a margin, or a score in the second mode
    weight_bounds: Bounds | None = None  # None fits the path

    def __post_init__(self) -> None:
        check_names(self.compared, COST_NAMES)
        if not (plane_is_drawable(self.bounds) and (self.weight_bounds or self.bounds).drawable()):
            raise InputError(Message("The range of the axes is empty or too large."))


def plane_is_drawable(bounds: Bounds) -> bool:
    return bounds.drawable() and max(map(abs, bounds)) <= 1000 * MAX_COORDINATE


@dataclass(frozen=True)
class Caption:
    title: str = ""
    question: str = ""
    answer: str = ""


@dataclass(frozen=True)
class Scene:
    experiment: Experiment
    view: View
    cursor: Cursor = field(default_factory=Cursor)
    mark: Cursor = field(default_factory=Cursor)  # where a lesson plays to
    captions: dict[str, Caption] = field(default_factory=dict)  # by language

    def __post_init__(self) -> None:
        compared, selected = self.view.compared, self.view.selected
        if compared and (self.experiment.one_step or self.experiment.cost not in compared):
            raise InputError(Message("Compared costs need SGD, and must include the chosen cost."))
        if selected is not None and not 0 <= selected < len(self.experiment.data):
            raise InputError(Message("The selected point does not exist."))

    @property
    def costs(self) -> tuple[str, ...]:
        return self.view.compared or (self.experiment.cost,)

    @property
    def caption(self) -> Caption:
        """In the user's language if it was written in it, else in any."""
        written = {code: text for code, text in self.captions.items() if text != Caption()}
        return written.get(current_language()) or next(iter(written.values()), Caption())


def scene_of(experiment: Experiment) -> Scene:
    return Scene(experiment, View(bounds_around(experiment.data)))
