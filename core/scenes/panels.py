"""The panels and their states. The tabs, keys, exports and flags follow this list."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Generic, Literal, Self, TypeVar

from ..i18n.language import InputError, Message
from ..runs.experiment import Experiment
from .geometry import Bounds

Measure = Literal["cost", "mistakes", "norm", "updates"]
Outcome = Literal["cost", "mistakes", "epochs"]


@dataclass(frozen=True)
class PanelState:
    """What the user has set in a panel, which is kept while the panel is away.

    Its fields have defaults, and names that no other panel's have, since files list them together.
    """

    def check(self, experiment: Experiment) -> None:
        """Raise an InputError if the state makes no sense beside that experiment."""

    def after(self, old: Experiment, new: Experiment) -> Self:
        """Return what is left of the state once the chosen run has changed."""
        return self


@dataclass(frozen=True)
class PenaltyState(PanelState):
    error_terms: bool = False  # drawn in place of the penalties
    counting: bool = False  # the 0-1 loss is drawn among the penalties
    pinned: float | None = None  # a margin, or a score beside the error terms


@dataclass(frozen=True)
class LearningState(PanelState):
    measure: Measure | None = None  # None until the user chooses; see `Scene.measure`


@dataclass(frozen=True)
class SweepState(PanelState):
    outcome: Outcome = "cost"  # what is plotted against the setting

    def after(self, old: Experiment, new: Experiment) -> Self:
        if new.one_step and self.outcome == "epochs":
            return replace(self, outcome="cost")
        return self


@dataclass(frozen=True)
class WeightsState(PanelState):
    weight_bounds: Bounds | None = None  # None fits the path

    def check(self, experiment: Experiment) -> None:
        if self.weight_bounds and not self.weight_bounds.drawable():
            raise InputError(Message("The range of the axes is empty or too large."))

    def after(self, old: Experiment, new: Experiment) -> Self:
        if replace(new, start=(), extras=()) != replace(old, start=(), extras=()):
            return replace(self, weight_bounds=None)
        return self


@dataclass(frozen=True)
class CodeState(PanelState):
    loop: bool = False  # the training loop is shown, and not the cost


@dataclass(frozen=True)
class MistakesState(PanelState):
    threshold: float = 0.0  # the score above which a point is called +1
    cell: tuple[int, int] | None = None  # a true class and a predicted one, picked out
    on_training: bool = False  # the training points are counted, though some are held out
    roc: bool = False  # the ROC curve is drawn beside the matrix

    def check(self, experiment: Experiment) -> None:
        if self.cell and max(self.cell) >= experiment.data.class_count:
            raise InputError(Message("The picked cell does not exist."))

    def after(self, old: Experiment, new: Experiment) -> Self:
        if new.data.class_count != old.data.class_count:
            return replace(self, cell=None, threshold=0.0)
        return self


@dataclass(frozen=True)
class TurningState(PanelState):
    turn: float = 0.0  # in degrees


State = TypeVar("State", bound=PanelState, covariant=True)


@dataclass(frozen=True)
class Panel(Generic[State]):
    name: str  # in files and flags
    title: Message
    first_state: State
    side: bool = True  # whether it takes its turn in the third card
    for_several: bool = False  # offered only beside more than one run, but not in a sweep
    for_sweep: bool = False
    works_updates: bool = False  # it needs the update at the cursor, worked out
    maps_weights: bool = False  # it needs the cost's contours, and the weights after every update
    tabbed: bool = True  # False where it waits under "More" until it is asked for
    suits: Callable[[Experiment], bool] = lambda _: True  # whether it can show that run
    network_title: Message | None = None  # in place of `title`, for a hidden layer

    def title_for(self, experiment: Experiment) -> Message:
        return (experiment.hidden and self.network_title) or self.title


def _has_weights(experiment: Experiment) -> bool:
    return experiment.algorithm.has_weights(experiment)


def _is_linear(experiment: Experiment) -> bool:
    return experiment.model.linear and _has_weights(experiment)


def _can_turn(experiment: Experiment) -> bool:
    return _is_linear(experiment) and experiment.data.feature_count == 2


BOUNDARY = Panel("boundary", Message("Decision boundary"), PanelState(), side=False)
PENALTY = Panel(
    "penalty", Message("Penalty of one point"), PenaltyState(), side=False, suits=_has_weights
)
SCORES = Panel("scores", Message("Scoreboard"), PanelState(), for_several=True)
SWEEP = Panel("sweep", Message("Sweep"), SweepState(), for_sweep=True)
LEARNING = Panel("learning", Message("Learning curve"), LearningState())
WEIGHTS = Panel(
    "weights", Message("Weight space"), WeightsState(), maps_weights=True, suits=_is_linear
)
ARITHMETIC = Panel(
    "arithmetic", Message("Arithmetic"), PanelState(), works_updates=True, suits=_has_weights
)
CODE = Panel("code", Message("Code"), CodeState())
MISTAKES = Panel("mistakes", Message("Confusion matrix"), MistakesState(), tabbed=False)
NEURON = Panel(
    "neuron",
    Message("Neuron"),
    PanelState(),
    tabbed=False,
    network_title=Message("Network"),
    suits=_has_weights,
)
HIDDEN_SPACE = Panel(
    "hidden", Message("Hidden space"), PanelState(), suits=lambda run: run.hidden == 2
)
TURNING = Panel(
    "turning", Message("Turning the line"), TurningState(), tabbed=False, suits=_can_turn
)
PANELS: dict[str, Panel[PanelState]] = {
    panel.name: panel
    for panel in (
        BOUNDARY,
        PENALTY,
        SCORES,
        SWEEP,
        LEARNING,
        WEIGHTS,
        ARITHMETIC,
        CODE,
        MISTAKES,
        NEURON,
        HIDDEN_SPACE,
        TURNING,
    )
}
SIDE_PANELS = {name: panel for name, panel in PANELS.items() if panel.side}
WHOLE_VIEW = "all"  # in place of a panel's name, in an export
