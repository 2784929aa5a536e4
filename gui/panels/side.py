"""The third card, which shows one panel at a time under a row of tabs."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QMenu

from losslab.core.i18n.language import tr
from losslab.core.scenes import staging
from losslab.core.scenes.frame import Frame
from losslab.core.scenes.panels import HIDDEN_SPACE, LEARNING, NEURON, SIDE_PANELS
from losslab.gui.panels.arithmetic import ArithmeticPage
from losslab.gui.panels.code import CodePage
from losslab.gui.panels.hidden_space import HiddenSpacePage
from losslab.gui.panels.learning import LearningPage
from losslab.gui.panels.mistakes import MistakesPage
from losslab.gui.panels.neuron import NeuronPage
from losslab.gui.panels.page import Page, PanelCard
from losslab.gui.panels.scoreboard import ScoresPage
from losslab.gui.panels.sweep_page import SweepPage
from losslab.gui.panels.turning import TurningPage
from losslab.gui.panels.weight_space import WeightsPage
from losslab.gui.state.intents import Intents
from losslab.gui.widgets.buttons import Button
from losslab.gui.widgets.card import Strip
from losslab.gui.widgets.text import RIGHT, Text
from losslab.gui.widgets.theme import Themed, apply_theme

_PAGES: dict[str, Callable[[Intents], Page]] = {
    "scores": ScoresPage,
    "sweep": SweepPage,
    "learning": LearningPage,
    "weights": WeightsPage,
    "arithmetic": ArithmeticPage,
    "code": CodePage,
    "mistakes": MistakesPage,
    "neuron": NeuronPage,
    "hidden": HiddenSpacePage,
    "turning": TurningPage,
}
# By the number of cards on the stage. A plot grows with its card, and text has to be told.
_ENLARGED = {1: 1.8, 2: 1.35, 3: 1.0}


class SideCard(PanelCard):
    def __init__(self, intents: Intents) -> None:
        super().__init__(LEARNING.name, intents)
        self._frame: Frame | None = None
        self._sharing, self._tabbed = 3, True
        self.pages: dict[str, Page] = {}  # each is made when it is first shown
        self.tabs = {
            name: Button(str(panel.title), partial(self._show, name), "tab")
            for name, panel in SIDE_PANELS.items()
        }
        self.more = Button(tr("More…"), self._offer_more, "tab", tr("The other panels"))
        self.remark = Text(size="small", colour="muted")
        # With no buttons beside it, the remark moves up and leaves its line to the plot.
        self.headline = Text(size="small", colour="muted", align=RIGHT)
        self._buttons: list[Button] = []
        self._footer = Strip(self.remark, 1, spacing=6)
        self.box.addWidget(Strip(*self.tabs.values(), self.more, self.headline, 1, spacing=4))
        self.box.addWidget(self._footer)

    @property
    def page(self) -> Page:
        return self.pages[self.panel]

    def take(self, panel: str, sharing: int, tabbed: bool = True) -> None:
        """Show that panel from the next frame on, as one of so many cards."""
        self.panel, self._sharing, self._tabbed = panel, sharing, tabbed
        if panel not in self.pages:
            page = self.pages[panel] = _PAGES[panel](self.intents)
            self.box.insertWidget(1, page.view, 1)
            for button in page.buttons:
                self._footer.box.addWidget(button)
            self._buttons += page.buttons
            for widget in (page.view, *page.buttons):
                apply_theme(widget, self.theme)

    def _show(self, name: str) -> None:
        self.intents.edited.emit(partial(staging.swapping, old=self.panel, new=name))

    def _offered(self) -> list[str]:
        assert self._frame is not None
        return [name for name in staging.offered(self._frame.scene) if name in SIDE_PANELS]

    def _offer_more(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for name in self._offered():
            if self.tabs[name].isHidden():
                menu.addAction(self.tabs[name].text(), partial(self._show, name))
        menu.popup(self.more.mapToGlobal(self.more.rect().bottomLeft()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._frame is not None:
            self._draw_tabs()

    def _draw_tabs(self) -> None:
        """Show the tab of the panel on show, and as many others as fit."""
        assert self._frame is not None
        theme, shown, experiment = self.theme, [self.panel], self._frame.scene.experiment
        for name, tab in self.tabs.items():
            tab.relabel(str(SIDE_PANELS[name].title_for(experiment)))
        first = (LEARNING.name, NEURON.name, HIDDEN_SPACE.name) if experiment.hidden else ()
        room = self.width() - 2 * theme.padding - self.more.sizeHint().width()
        choosing = self._tabbed and not theme.presenting
        for name in sorted(self._offered(), key=lambda name: name not in first) if choosing else ():
            widths = (self.tabs[each].sizeHint().width() + theme.px(4) for each in {*shown, name})
            if (SIDE_PANELS[name].tabbed or name in first) and sum(widths) <= room:
                shown.append(name)
        for name, tab in self.tabs.items():
            tab.mark(name == self.panel)
            tab.setVisible(name in shown)
        self.more.setVisible(choosing)

    def draw(self, frame: Frame) -> None:
        self._frame, theme, shown = frame, self.theme, self.page
        self._draw_tabs()
        for page in self.pages.values():
            page.view.setVisible(page is shown)
        larger = replace(theme, scale=theme.scale * _ENLARGED[self._sharing])
        if shown.enlarges and isinstance(shown.view, Themed) and shown.view.theme != larger:
            apply_theme(shown.view, larger)
        remark = shown.draw(frame, self)
        for button in self._buttons:
            # Drawing may have left some out.
            button.setVisible(button in shown.buttons and not theme.presenting)
        below = bool(shown.buttons or remark.text) and self._tabbed and not theme.presenting
        self._footer.setVisible(below)
        for text, used in ((self.headline, not below), (self.remark, below)):
            text.size_name = remark.size
            text.least = None if theme.presenting else theme.px(14)  # two lines, beside buttons
            text.show_text(remark.text if used else "", remark.colour)
