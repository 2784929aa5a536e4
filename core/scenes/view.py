"""How a scene is being looked at. None of this changes a run."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ..data.dataset import MAX_COORDINATE, Dataset
from ..formula.cost import FIRST_FORMULA, typed_cost
from ..i18n.language import InputError, Message
from ..plumbing.limits import check_names
from .geometry import Bounds as Bounds
from .panels import (
    BOUNDARY,
    LEARNING,
    MISTAKES,
    PANELS,
    PENALTY,
    SIDE_PANELS,
    TURNING,
    Panel,
    PanelState,
    State,
)
from .your_line import YourLine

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


def bounds_around(data: Dataset) -> Bounds:
    if len(data) == 0:
        return Bounds(-3.0, 3.0, -3.0, 3.0)
    points = np.vstack([data.places, data.held_out.places]) if data.held_out else data.places
    low, high = points.min(axis=0), points.max(axis=0)
    size = np.maximum(np.abs(low), np.abs(high))
    flat = high - low <= np.maximum(1e-10 * size, 1e-90)
    room = np.where(flat, np.where(size > 1e-90, size / 2, 1.0), 0.12 * (high - low))
    (left, bottom), (right, top) = (low - room).tolist(), (high + room).tolist()
    if data.feature_count == 1:  # every class has its height, even before it has a point
        bottom, top = (data.class_labels[[0, -1]] + (-0.6, 0.6)).tolist()
    return Bounds(left, right, bottom, top)


@dataclass(frozen=True)
class View:
    """The layout and the plane, which all panels share, and each panel's own state."""

    bounds: Bounds
    overlaid: bool = False  # several runs in one plot rather than one each
    pulls: bool = False
    probability: bool = False
    arrow: bool = False  # the weight vector
    hidden: tuple[str, ...] = ()  # of LAYERS
    selected: int | None = None
    probe: tuple[float, float] | None = None  # a pinned spot of the plane
    drawing: bool = False  # a drag across the plane draws the user's own line
    your_line: YourLine | None = None
    bound: bool = False  # the perceptron's R and γ are drawn
    unit: int | None = None  # the picked hidden unit, from 0; one that a run lacks counts as none

    side: str = LEARNING.name  # the panel in the third card
    stage: tuple[str, ...] = ()  # one panel alone, or two side by side, in place of the three cards
    before_zoom: tuple[str, ...] = field(default=(), compare=False)  # the stage that Z returns to
    across: float | None = None  # the left card's share of the width, once it has been dragged
    down: float | None = None  # likewise, the penalty card's share of the height

    skip_idle: bool = False  # a step passes over the updates that change nothing
    formula: str = FIRST_FORMULA  # the last one typed, which the dropdown brings back
    states: tuple[PanelState, ...] = tuple(panel.first_state for panel in PANELS.values())

    def __post_init__(self) -> None:
        check_names(self.stage, tuple(PANELS))
        check_names(self.hidden, tuple(LAYERS))
        if len(self.stage) > 2:
            raise InputError(Message("The stage holds one panel, or two side by side."))
        check_names((self.side,), tuple(SIDE_PANELS))
        typed_cost(self.formula)
        if not plane_is_drawable(self.bounds):
            raise InputError(Message("The range of the axes is empty or too large."))
        if self.your_line and not self.your_line.drawable:
            raise InputError(Message("Your line needs two different spots."))

    def of(self, panel: Panel[State]) -> State:
        """Return the panel's state."""
        kind = type(panel.first_state)
        return next(state for state in self.states if type(state) is kind)

    @property
    def values(self) -> dict[str, Any]:
        """Return the view's own fields and those of its panels together, by name."""
        values = dict(vars(self))
        for state in values.pop("states"):
            values |= vars(state)
        return values

    def changed(self, **values: Any) -> "View":
        """Return a view with these values, each given to the panel that declares it, if any."""
        states = []
        for state in self.states:
            own = {name: values.pop(name) for name in vars(state) if name in values}
            states.append(replace(state, **own))
        return replace(self, states=tuple(states), **values)

    @property
    def panel(self) -> Panel[PanelState]:
        return SIDE_PANELS[self.side]

    @property
    def panels(self) -> tuple[Panel[PanelState], ...]:
        """The panels on the stage."""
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
        """Whether the threshold and the picked cell apply, as they do while their controls show."""
        return MISTAKES in self.panels

    def unit_of(self, units: int | None) -> int | None:
        """Return the picked hidden unit, if a run with so many units has it."""
        return self.unit if self.unit is not None and self.unit < (units or 0) else None

    def shows(self, layer: str) -> bool:
        return layer not in self.hidden

    @property
    def shows_curves(self) -> bool:
        """Whether to plot costs and mistakes, whose shapes tell how a run goes without a figure."""
        return self.shows("numbers") or self.shows("line")

    @property
    def shows_pulls(self) -> bool:
        """Whether points wear halos. They hide with the line, whose place they would give away."""
        return self.pulls and self.shows("line")


def plane_is_drawable(bounds: Bounds) -> bool:
    return bounds.drawable() and max(map(abs, bounds)) <= 1000 * MAX_COORDINATE
