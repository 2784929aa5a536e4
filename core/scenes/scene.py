"""Some experiments on the same points, together with the way they are being looked at."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import numpy as np

from ..classes.user_cost import UserCost
from ..costs import COSTS, PointwiseCost
from ..experiments.data import MAX_COORDINATE, Dataset
from ..experiments.experiment import (
    FIRST_FORMULA,
    Experiment,
    check_names,
)
from ..experiments.run import Cursor
from ..experiments.user_classes import UserAlgorithm, UserClass
from ..formula.cost import typed_cost
from ..i18n.language import InputError, Message, current_language
from .colours import COLOURS, colour_of, colours_for
from .naming import names_of
from .panels import LEARNING, SIDE_PANELS, Panel

MOST_KEPT = 6
Measure = Literal["cost", "mistakes", "norm", "updates"]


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
    overlaid: bool = False  # several runs in one plot rather than one each
    error_terms: bool = False  # the penalty panel's second mode
    side: str = LEARNING.name  # the panel in the third card
    measure: Measure = "cost"
    pulls: bool = False
    probability: bool = False
    skip_idle: bool = False
    selected: int | None = None
    pinned: float | None = None  # a margin, or a score in the second mode
    weight_bounds: Bounds | None = None  # None fits the path
    formula: str = FIRST_FORMULA  # the last one typed, which the dropdown brings back
    loop: bool = False  # the Code panel shows the training loop, and not the cost

    def __post_init__(self) -> None:
        check_names((self.side,), tuple(SIDE_PANELS))
        typed_cost(self.formula)
        if not (plane_is_drawable(self.bounds) and (self.weight_bounds or self.bounds).drawable()):
            raise InputError(Message("The range of the axes is empty or too large."))

    @property
    def panel(self) -> Panel:
        return SIDE_PANELS[self.side]


def plane_is_drawable(bounds: Bounds) -> bool:
    return bounds.drawable() and max(map(abs, bounds)) <= 1000 * MAX_COORDINATE


@dataclass(frozen=True)
class Caption:
    title: str = ""
    question: str = ""
    answer: str = ""


@dataclass(frozen=True)
class Scene:
    """A run is known by its position in `experiments`. All share the points and the epochs."""

    experiments: tuple[Experiment, ...]
    view: View
    cursor: Cursor = field(default_factory=Cursor)  # its updates are those of the chosen run
    mark: Cursor = field(default_factory=Cursor)  # where a lesson plays to
    captions: dict[str, Caption] = field(default_factory=dict)  # by language
    chosen: int = 0  # the run that the controls change
    linked: bool = False  # Compare: the runs differ by cost alone, and a change reaches them all
    colours: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        runs, selected = self.experiments, self.view.selected
        if not 0 <= self.chosen < len(runs):
            raise InputError(Message("The chosen run does not exist."))
        chosen = self.experiment
        if any((run.data, run.epochs) != (chosen.data, chosen.epochs) for run in runs):
            raise InputError(Message("The runs of a scene share their points and their epochs."))
        if self.linked:
            names = tuple(cost.name for cost in self.costs)
            check_names(names, names)
            if not chosen.uses("cost") or any(
                replace(chosen, cost=run.cost) != run for run in runs
            ):
                raise InputError(Message("Compared costs need SGD, and share every other setting."))
        limit = COLOURS if self.linked else MOST_KEPT
        if len(runs) > limit:
            raise InputError(Message("{limit} runs is the limit. Remove one first.", limit=limit))
        if selected is not None and not 0 <= selected < len(chosen.data):
            raise InputError(Message("The selected point does not exist."))
        object.__setattr__(self, "colours", colours_for(self.costs, self.colours))

    @property
    def experiment(self) -> Experiment:
        return self.experiments[self.chosen]

    @property
    def colour(self) -> int:
        return self.colours[self.chosen]

    @property
    def costs(self) -> tuple[PointwiseCost, ...]:
        return tuple(run.cost for run in self.experiments)

    def colour_of(self, cost: PointwiseCost) -> int:
        """Of a cost's curve. One that is not built in has no colour but that of its run."""
        if cost in COSTS.values() or cost not in self.costs:
            return colour_of(cost)
        return self.colours[self.costs.index(cost)]

    @property
    def user_classes(self) -> list[UserClass]:
        parts = (part for run in self.experiments for part in (run.cost, run.algorithm))
        return [part for part in dict.fromkeys(parts) if isinstance(part, UserCost | UserAlgorithm)]

    @property
    def names(self) -> tuple[str, ...]:
        return names_of(self.experiments)

    @property
    def several(self) -> bool:
        """Whether runs are being compared, even if only one is left in Compare."""
        return self.linked or len(self.experiments) > 1

    @property
    def kept(self) -> bool:
        """Whether it holds several runs that can each be changed alone."""
        return self.several and not self.linked

    @property
    def work(self) -> tuple[tuple[Experiment, ...], bool]:
        """What the user has made, as opposed to how they are looking at it."""
        return self.experiments, self.linked

    @property
    def last_epoch(self) -> int:
        return max(run.last_epoch for run in self.experiments)

    @property
    def caption(self) -> Caption:
        """In the user's language if it was written in it, else in any."""
        written = {code: text for code, text in self.captions.items() if text != Caption()}
        return written.get(current_language()) or next(iter(written.values()), Caption())


def scene_of(experiment: Experiment) -> Scene:
    return Scene((experiment,), View(bounds_around(experiment.data)))
