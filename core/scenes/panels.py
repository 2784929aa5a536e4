"""The panels on offer. The tabs, the keys, the files, the exports and the flags follow this."""

from dataclasses import dataclass

from ..i18n.language import Message


@dataclass(frozen=True)
class Panel:
    name: str  # in files and flags
    title: Message
    side: bool = True  # whether it takes its turn in the third card
    for_several: bool = False  # offered only beside more than one run
    works_updates: bool = False  # it needs the update at the cursor, worked out
    maps_weights: bool = False  # it needs the cost's contours, and the weights after every update
    tabbed: bool = True  # False where it waits under "More" until it is asked for


BOUNDARY = Panel("boundary", Message("Decision boundary"), side=False)
PENALTY = Panel("penalty", Message("Penalty of one point"), side=False)
SCORES = Panel("scores", Message("Scoreboard"), for_several=True)
LEARNING = Panel("learning", Message("Learning curve"))
ARITHMETIC = Panel("arithmetic", Message("Arithmetic"), works_updates=True)
CODE = Panel("code", Message("Code"))
MISTAKES = Panel("mistakes", Message("Which mistakes"), tabbed=False)
NEURON = Panel("neuron", Message("Neuron"), tabbed=False)
TURNING = Panel("turning", Message("Turning the line"), tabbed=False)
PANELS = {
    panel.name: panel
    for panel in (
        BOUNDARY,
        PENALTY,
        SCORES,
        LEARNING,
        Panel("weights", Message("Weight space"), maps_weights=True),
        ARITHMETIC,
        CODE,
        MISTAKES,
        NEURON,
        TURNING,
    )
}
SIDE_PANELS = {name: panel for name, panel in PANELS.items() if panel.side}
WHOLE_VIEW = "all"  # in place of a panel's name, in an export
