"""How a scene is being looked at. None of this changes a run."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from ..data.dataset import MAX_COORDINATE, Dataset
from ..formula.cost import FIRST_FORMULA, typed_cost
from ..i18n.language import InputError, Message
from ..support.limits import check_names
from .panels import BOUNDARY, LEARNING, MISTAKES, PANELS, PENALTY, SIDE_PANELS, TURNING, Panel

Measure = Literal["cost", "mistakes", "norm", "updates"]
# What can be hidden, down to the bare training points.
LAYERS = {
    "line": Message("The line"),
    "regions": Message("The regions"),
    "rings": Message("The rings on mistakes"),
    "trail": Message("The trail"),
    "numbers": Message("The numbers"),
    "held-out": Message("The held-out points"),
}
FULL_TURN = 360.0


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


def bounds_around(data: Dataset) -> Bounds:
    if len(data) == 0:
        return Bounds(-3.0, 3.0, -3.0, 3.0)
    points = np.vstack([data.points, data.held_out.points]) if data.held_out else data.points
    low, high = points.min(axis=0), points.max(axis=0)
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
    stage: tuple[str, ...] = ()  # one panel alone, or two side by side, in place of the three cards
    across: float | None = None  # the left card's share of the width, once it has been dragged
    down: float | None = None  # likewise, the penalty card's share of the height
    hidden: tuple[str, ...] = ()  # of LAYERS
    arrow: bool = False  # the weight vector
    counting: bool = False  # the 0-1 loss, among the penalties
    probe: tuple[float, float] | None = None  # a pinned spot of the plane
    threshold: float = 0.0  # the score above which a point is called +1, beside the Mistakes panel
    cell: tuple[int, int] | None = None  # a true class and a predicted one, picked out
    on_training: bool = False  # the Mistakes panel counts those, though some points are held out
    turn: float = 0.0  # in degrees, beside the Turning panel
    before_zoom: tuple[str, ...] = field(default=(), compare=False)  # the stage that Z returns to

    def __post_init__(self) -> None:
        check_names(self.stage, tuple(PANELS))
        check_names(self.hidden, tuple(LAYERS))
        if len(self.stage) > 2:
            raise InputError(Message("The stage holds one panel, or two side by side."))
        check_names((self.side,), tuple(SIDE_PANELS))
        typed_cost(self.formula)
        if not (plane_is_drawable(self.bounds) and (self.weight_bounds or self.bounds).drawable()):
            raise InputError(Message("The range of the axes is empty or too large."))

    @property
    def panel(self) -> Panel:
        return SIDE_PANELS[self.side]

    @property
    def panels(self) -> tuple[Panel, ...]:
        """These are the panels on the stage."""
        return tuple(PANELS[name] for name in self.stage) or (BOUNDARY, PENALTY, self.panel)

    @property
    def works_updates(self) -> bool:
        return self.arrow or any(panel.works_updates for panel in self.panels)

    @property
    def maps_weights(self) -> bool:
        return any(panel.maps_weights for panel in self.panels)

    @property
    def turning(self) -> bool:
        return TURNING in self.panels

    @property
    def judging(self) -> bool:
        """Whether the threshold and the picked cell apply: only while their controls show."""
        return MISTAKES in self.panels

    def shows(self, layer: str) -> bool:
        return layer not in self.hidden


def plane_is_drawable(bounds: Bounds) -> bool:
    return bounds.drawable() and max(map(abs, bounds)) <= 1000 * MAX_COORDINATE
