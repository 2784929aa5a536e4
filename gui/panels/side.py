"""The third card, which shows one panel at a time under a row of tabs."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent

from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import SIDE_PANELS
from losslab.gui.panels.arithmetic import ArithmeticPage
from losslab.gui.panels.code import CodePage
from losslab.gui.panels.learning import LearningPage
from losslab.gui.panels.page import Page
from losslab.gui.panels.scoreboard import ScoresPage
from losslab.gui.panels.weight_space import WeightsPage
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Card, Strip
from losslab.gui.widgets.text import RIGHT, Text

_PAGES: dict[str, Callable[[Intents], Page]] = {
    "scores": ScoresPage,
    "learning": LearningPage,
    "weights": WeightsPage,
    "arithmetic": ArithmeticPage,
    "code": CodePage,
}


class SideCard(Card):
    def __init__(self, intents: Intents) -> None:
        super().__init__()
        self._frame: Frame | None = None
        self.pages = {name: _PAGES[name](intents) for name in SIDE_PANELS}
        self.tabs = {
            name: Button(str(panel.title), partial(intents.view, side=name), "tab")
            for name, panel in SIDE_PANELS.items()
        }
        self.remark = Text(size="small", colour="muted")
        # With no buttons beside it, the remark moves up and leaves its line to the plot.
        self.headline = Text(size="small", colour="muted", align=RIGHT)
        self._buttons = [button for page in self.pages.values() for button in page.buttons]
        self._footer = Strip(self.remark, 1, *self._buttons, spacing=6)
        self.box.addWidget(Strip(*self.tabs.values(), self.headline, 1, spacing=4))
        for page in self.pages.values():
            self.box.addWidget(page.view, 1)
        self.box.addWidget(self._footer)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._frame is not None:
            self.draw(self._frame)  # the arithmetic shows as many terms as fit

    def draw(self, frame: Frame) -> None:
        self._frame, presenting = frame, self.theme.presenting
        shown = self.pages[frame.scene.view.side]
        for name, page in self.pages.items():
            offered = frame.scene.several or not SIDE_PANELS[name].for_several
            self.tabs[name].mark(page is shown)
            self.tabs[name].setVisible(page is shown or (offered and not presenting))
            page.view.setVisible(page is shown)
        self._footer.setVisible(bool(shown.buttons) and not presenting)
        remark = shown.draw(frame, self)
        for button in self._buttons:
            button.setVisible(button in shown.buttons)  # drawing may have left some out
        for text, used in ((self.headline, presenting), (self.remark, not presenting)):
            text.size_name = remark.size
            text.show_text(remark.text if used else "", remark.colour)
