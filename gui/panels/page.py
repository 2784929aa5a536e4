"""Base classes for a card on the stage, and for a panel that the third card can show."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from losslab.core.scenes import staging
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.scene import Scene
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card
from losslab.gui.widgets.text import Size
from losslab.gui.widgets.theme import Theme


class PanelCard(Card):
    """A card with one panel, which takes the whole stage on a double click on its title."""

    def __init__(self, panel: str, intents: Intents) -> None:
        super().__init__()
        self.panel, self.intents = panel, intents

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        title = self.box.itemAt(0)
        if title and event.position().y() <= title.geometry().bottom():
            self.intents.edited.emit(partial(staging.zooming, name=self.panel))


class Remark(NamedTuple):
    text: str = ""
    colour: str = "muted"
    size: Size = "small"


class Page:
    view: QWidget
    buttons: Sequence[Button] = ()  # beside the remark, below the view
    enlarges = True  # whether its type grows when it has more of the stage
    share = 1.0  # of the room that it shares with the penalty panel

    def __init__(self, intents: Intents) -> None:
        self.intents = intents

    def draw(self, frame: Frame, card: Card) -> Remark:
        raise NotImplementedError

    def height_wanted(self, scene: Scene, theme: Theme, room: int) -> float:
        """Return the card's height, out of the room that it shares with the penalty panel."""
        return self.share * room
