"""A card that shows one panel, and gives it the whole stage at a double click on its title."""

from functools import partial

from PySide6.QtGui import QMouseEvent

from losslab.core.scenes import staging
from losslab.core.scenes.frame import Frame
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.card import Card


class PanelCard(Card):
    def __init__(self, panel: str, intents: Intents) -> None:
        super().__init__()
        self.panel, self.intents = panel, intents

    def draw(self, frame: Frame) -> None:
        raise NotImplementedError

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        title = self.box.itemAt(0)
        if title and event.position().y() <= title.geometry().bottom():
            self.intents.edited.emit(partial(staging.zooming, name=self.panel))
