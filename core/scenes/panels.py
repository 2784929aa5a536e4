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

    @property
    def shows_updates(self) -> bool:
        return self.works_updates or self.maps_weights


SCORES = Panel("scores", Message("Scoreboard"), for_several=True)
LEARNING = Panel("learning", Message("Learning curve"))
ARITHMETIC = Panel("arithmetic", Message("Arithmetic"), works_updates=True)
CODE = Panel("code", Message("Code"))
PANELS = {
    panel.name: panel
    for panel in (
        Panel("boundary", Message("Decision boundary"), side=False),
        Panel("penalty", Message("Penalty of one point"), side=False),
        SCORES,
        LEARNING,
        Panel("weights", Message("Weight space"), maps_weights=True),
        ARITHMETIC,
        CODE,
    )
}
SIDE_PANELS = {name: panel for name, panel in PANELS.items() if panel.side}
WHOLE_VIEW = "all"  # in place of a panel's name, in an export
